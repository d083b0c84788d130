/** Paints what lies over the cells: arrows, marks and the selection. */
import { NONE } from '../../sim/trace/trace';
import { sideOf, traceSquare, type Scene } from './drawCells';
import type { Emphasis } from './emphasis';
import { ITEMS, type Spot } from './grids';
import type { Block } from './layout';
import { placeOf, placeOfSlot, type Place, type Point } from './places';

const FEW_ARROWS = 8;
const MOST_UNCOVERED = 2048;

const isTiny = ({ block }: Place): boolean => block.pitch < 11;

type Curve = [Point, Point, Point, Point];

/** `progress` runs from 0 to 1 as the arrows grow. */
export function drawArrows(
  context: CanvasRenderingContext2D,
  scene: Scene,
  { arrows, tone, marked, isHint }: Emphasis,
  selected: Spot | undefined,
  progress: number,
): void {
  const { layout, palette, trace, colouring } = scene;
  const colourOf = ({ block: { region } }: Place): string => {
    if (tone !== 'flow') return tone === 'finding' ? palette.error : palette.accent;
    if (colouring !== 'value') return palette.text;
    return palette[region === ITEMS ? 'private' : trace.regions[region].space].strong;
  };
  const ring = (spot: Spot, colour: string, width: number, outset: number): void => {
    const place = placeOf(layout, spot);
    if (place) drawRing(context, place, colour, width, outset);
  };

  const widthAt = (pitch: number): number =>
    tone === 'finding' ? layout.rem * 0.15 : Math.min(layout.rem * 0.11, Math.max(1, pitch / 15));
  const placed = arrows.flatMap(({ from, to }) => {
    const [start, end] = [placeOf(layout, from), placeOf(layout, to)];
    return start && end ? { start, end } : [];
  });

  drawOutline(context, placed.flatMap(({ start, end }) => [start, end]).filter(isTiny), palette.text);
  context.lineCap = 'round';
  context.globalAlpha = 0.85;
  for (const [index, { start, end }] of placed.entries()) {
    // Among tiny cells a few arrows show the way, and more would hide the cells.
    if ((isTiny(start) || isTiny(end)) && index % Math.ceil(placed.length / FEW_ARROWS) !== 0) continue;
    const width = widthAt(Math.min(start.block.pitch, end.block.pitch));
    drawArrow(context, curveBetween(start, end, layout.rem), colourOf(start), colourOf(end), width, progress);
  }
  context.globalAlpha = 1;
  if (tone !== 'finding') uncoverText(context, layout.blocks);

  const touched = placed.flatMap(({ start, end }) => [start, end]).filter(({ block }) => block.region !== ITEMS);
  for (const place of touched)
    if (!isTiny(place)) drawRing(context, place, colourOf(place), widthAt(place.block.pitch), 0);

  for (const spot of marked) {
    ring(spot, palette.surface, layout.rem * 0.3, layout.rem * 0.1);
    ring(spot, isHint ? palette.warning : palette.error, layout.rem * 0.18, layout.rem * 0.1);
  }
  if (selected) {
    ring(selected, palette.surface, layout.rem * 0.3, layout.rem * 0.06);
    ring(selected, palette.accent, layout.rem * 0.18, layout.rem * 0.06);
  }
}

/** Arrows all but vanish where they cross a number. */
function uncoverText(context: CanvasRenderingContext2D, blocks: Block[]): void {
  context.save();
  context.globalCompositeOperation = 'destination-out';
  context.fillStyle = 'rgb(0 0 0 / 85%)';
  for (const block of blocks) {
    if (block.pitch < 18 || block.slots.length > MOST_UNCOVERED) continue;
    for (const [slot, index] of block.slots.entries()) {
      const { x, y } = placeOfSlot(block, slot);
      if (index !== NONE)
        context.fillRect(x - block.pitch * 0.34, y - block.pitch * 0.3, block.pitch * 0.68, block.pitch * 0.56);
    }
  }
  context.restore();
}

/** One line round each patch of cells, so that their own colours stay in sight. */
function drawOutline(context: CanvasRenderingContext2D, places: Place[], colour: string): void {
  const square = ({ x, y, block: { pitch } }: Place, outset: number): [number, number, number, number] => [
    x - pitch / 2 - outset,
    y - pitch / 2 - outset,
    pitch + 2 * outset,
    pitch + 2 * outset,
  ];
  context.fillStyle = colour;
  for (const place of places) context.fillRect(...square(place, 1));
  for (const place of places) context.clearRect(...square(place, 0));
}

function drawRing(
  context: CanvasRenderingContext2D,
  { x, y, block }: Place,
  colour: string,
  width: number,
  outset: number,
): void {
  const side = outset > 0 ? sideOf(block.pitch) + 2 * outset + 1 : sideOf(block.pitch) - width;
  traceSquare(context, x, y, side);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/** From edge to edge. Within a row it swings below, so that it covers no cell. */
function curveBetween(from: Place, to: Place, rem: number): Curve {
  const edge = ({ x, y, block }: Place, toward: Point): Point => {
    const reach = sideOf(block.pitch) / 2 + 1;
    return { x: x + toward.x * reach, y: y + toward.y * reach };
  };
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  if (from.block === to.block && dy === 0) {
    const [start, end] = [edge(from, { x: Math.sign(dx) * 0.35, y: 1 }), edge(to, { x: -Math.sign(dx) * 0.35, y: 1 })];
    const depth = Math.min(2.4 * rem, 0.7 * rem + Math.abs(dx) * 0.12);
    return [start, { x: start.x + dx * 0.1, y: start.y + depth }, { x: end.x - dx * 0.1, y: end.y + depth }, end];
  }
  const bottomOf = ({ block }: Place): number => block.y + block.rows * block.pitch;
  const rightOf = ({ block }: Place): number => block.x + block.columns * block.pitch;
  const areApartSideways = rightOf(from) <= to.block.x || rightOf(to) <= from.block.x;
  const areApartDownwards = bottomOf(from) <= to.block.y || bottomOf(to) <= from.block.y;
  const isSideways = areApartSideways && (!areApartDownwards || (!!from.block.axes && Math.abs(dx) > Math.abs(dy)));
  if (isSideways) {
    // Thrown over the cells that lie between, or under them on the way back.
    const lift = Math.sign(dx) * Math.min(2.2 * rem, Math.abs(dx) * 0.22);
    const [start, end] = [
      edge(from, { x: Math.sign(dx) * 0.6, y: -Math.sign(dx) * 0.9 }),
      edge(to, { x: -Math.sign(dx) * 0.6, y: -Math.sign(dx) * 0.9 }),
    ];
    return [
      start,
      { x: start.x + dx * 0.3, y: start.y + dy * 0.2 - lift },
      { x: end.x - dx * 0.3, y: end.y - dy * 0.2 - lift },
      end,
    ];
  }
  const [start, end] = [edge(from, { x: 0, y: Math.sign(dy) }), edge(to, { x: 0, y: -Math.sign(dy) })];
  const middle = (start.y + end.y) / 2;
  return [start, { x: start.x, y: middle }, { x: end.x, y: middle }, end];
}

/** The part of a Bézier curve from its start to `t`. */
function startOf([a, b, c, d]: Curve, t: number): Curve {
  const between = (p: Point, q: Point): Point => ({ x: p.x + (q.x - p.x) * t, y: p.y + (q.y - p.y) * t });
  const [ab, bc, cd] = [between(a, b), between(b, c), between(c, d)];
  const abc = between(ab, bc);
  return [a, ab, abc, between(abc, between(bc, cd))];
}

function drawArrow(
  context: CanvasRenderingContext2D,
  curve: Curve,
  fromColour: string,
  toColour: string,
  width: number,
  progress: number,
): void {
  const gradient = context.createLinearGradient(curve[0].x, curve[0].y, curve[3].x, curve[3].y);
  gradient.addColorStop(0, fromColour);
  gradient.addColorStop(1, toColour);
  const drawn = startOf(curve, progress);
  const [start, first, second, tip] = drawn;
  context.strokeStyle = context.fillStyle = gradient;
  context.lineWidth = width;
  context.beginPath();
  context.moveTo(start.x, start.y);
  context.bezierCurveTo(first.x, first.y, second.x, second.y, tip.x, tip.y);
  context.stroke();

  const behind = startOf(drawn, 0.94)[3];
  const angle = Math.atan2(tip.y - behind.y, tip.x - behind.x);
  const length = 1.5 + width * 3.6;
  context.beginPath();
  context.moveTo(tip.x + Math.cos(angle) * width, tip.y + Math.sin(angle) * width);
  for (const spread of [0.48, -0.48]) {
    context.lineTo(tip.x - length * Math.cos(angle + spread), tip.y - length * Math.sin(angle + spread));
  }
  context.fill();
}
