/** Paints what lies over the cells: arrows, marks and the selection. */
import { sideOf, traceSquare, type Scene } from './drawCells';
import type { Emphasis } from './emphasis';
import { ITEMS, type Spot } from './grids';
import { placeOf, type Place, type Point } from './places';

type Curve = [Point, Point, Point, Point];

/** `progress` runs from 0 to 1 as the arrows grow. */
export function drawArrows(
  context: CanvasRenderingContext2D,
  scene: Scene,
  { arrows, tone, marked }: Emphasis,
  selected: Spot | undefined,
  progress: number,
): void {
  const { layout, palette, trace, colouring } = scene;
  const colourOf = (spot: Spot): string => {
    if (tone !== 'flow') return tone === 'finding' ? palette.error : palette.accent;
    if (colouring !== 'value') return palette.text;
    return palette[spot.region === ITEMS ? 'private' : trace.regions[spot.region].space].strong;
  };
  const ring = (spot: Spot, colour: string, width: number, outset: number): void => {
    const place = placeOf(layout, spot);
    if (place) drawRing(context, place, colour, width, outset);
  };

  context.lineCap = 'round';
  for (const { from, to } of arrows) {
    const [start, end] = [placeOf(layout, from), placeOf(layout, to)];
    if (!start || !end) continue;
    const pitch = Math.min(start.block.pitch, end.block.pitch);
    const width = tone === 'finding' ? layout.rem * 0.15 : Math.min(layout.rem * 0.11, Math.max(0.75, pitch / 16));
    for (const spot of [from, to]) if (spot.region !== ITEMS) ring(spot, colourOf(spot), width, 0);
    context.globalAlpha = pitch < layout.rem && tone !== 'finding' ? 0.55 : 0.9;
    drawArrow(context, curveBetween(start, end, layout.rem), colourOf(from), colourOf(to), width, progress);
    context.globalAlpha = 1;
  }
  for (const spot of marked) {
    ring(spot, palette.surface, layout.rem * 0.3, layout.rem * 0.1);
    ring(spot, palette.error, layout.rem * 0.18, layout.rem * 0.1);
  }
  if (selected) {
    ring(selected, palette.surface, layout.rem * 0.3, layout.rem * 0.06);
    ring(selected, palette.accent, layout.rem * 0.18, layout.rem * 0.06);
  }
}

function drawRing(
  context: CanvasRenderingContext2D,
  { x, y, block }: Place,
  colour: string,
  width: number,
  outset: number,
): void {
  const side = sideOf(block.pitch) + (outset > 0 ? 2 * outset + 1 : -width);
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
  const along = isSideways ? { x: Math.sign(dx), y: 0 } : { x: 0, y: Math.sign(dy) };
  const [start, end] = [edge(from, along), edge(to, { x: -along.x, y: -along.y })];
  const pull = { x: Math.abs(along.x) * (end.x - start.x) * 0.5, y: Math.abs(along.y) * (end.y - start.y) * 0.5 };
  return [start, { x: start.x + pull.x, y: start.y + pull.y }, { x: end.x - pull.x, y: end.y - pull.y }, end];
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
