/** Paints the cells and work-items as they stand after a step. */
import { volume } from '../../ir/launch';
import type { Scalar } from '../../ir/tree';
import { BANKS } from '../../sim/checks/warps';
import { contentReader, originAt, type Content } from '../../sim/trace/cells';
import { rowsOf } from '../../sim/trace/columns';
import { statusAt, type ItemStatus } from '../../sim/trace/items';
import { fieldOf, offsetOf } from '../../sim/trace/regions';
import { EVENT, NONE, type Region, type Trace } from '../../sim/trace/trace';
import { isOutside, ITEMS } from './grids';
import { INDEXED_PITCH, type Block, type Layout } from './layout';
import type { Colouring, Palette } from './palette';
import { bankOf } from './wording';

export interface Scene {
  trace: Trace;
  layout: Layout;
  palette: Palette;
  step: number;
  colouring: Colouring;
  bright?: Set<number>;
}

/** In rem. Smaller text is not worth reading. */
const SMALLEST_TEXT = 0.5;
/** In pixels. A smaller cell, or work-item, is a plain square of colour. */
const SMALLEST_DETAILED_SIDE = 12;
const SMALLEST_SHAPED_SIDE = 4;
const FADED = 0.22;

/** A cell's side: its pitch, less the gap between cells. */
export const sideOf = (pitch: number): number => pitch - (pitch >= 28 ? 3 : pitch >= 16 ? 2 : pitch >= 6 ? 1 : 0);

export function traceSquare(context: CanvasRenderingContext2D, x: number, y: number, side: number): void {
  context.beginPath();
  context.roundRect(x - side / 2, y - side / 2, side, side, side * 0.14);
}

function shortText(value: Scalar): string {
  const number = Number(value);
  if (!Number.isFinite(number)) return `${number}`.replace('Infinity', '∞');
  if (Number.isInteger(number) && Math.abs(number) < 1e6) return `${number}`;
  if (Math.abs(number) >= 1e6 || Math.abs(number) < 0.001) return number.toExponential(0).replace('+', '');
  return `${Math.abs(number) >= 100 ? Math.round(number) : Number(number.toPrecision(Math.abs(number) < 1 ? 2 : 3))}`;
}

const ranges = new WeakMap<Region, { low: number; high: number }>();

/** Over the whole recording, so that a cell changes colour only when its value does. */
function rangeOf(trace: Trace, region: Region): { low: number; high: number } {
  let range = ranges.get(region);
  if (!range) {
    const read = contentReader(trace);
    range = { low: Infinity, high: -Infinity };
    for (const id of region.ids) {
      for (const event of rowsOf(trace.events.byCell, id)) {
        const value = trace.events.flags[event] & EVENT.read ? NaN : Number(read(event));
        if (Number.isFinite(value)) range = { low: Math.min(range.low, value), high: Math.max(range.high, value) };
      }
    }
    ranges.set(region, range);
  }
  return range;
}

export function drawCells(context: CanvasRenderingContext2D, scene: Scene, visible: DOMRect): void {
  const painter = new CellPainter(context, scene);
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  for (const block of scene.layout.blocks) {
    const { x, y, pitch, columns, rows } = block;
    const lastRow = Math.min(rows, Math.ceil((visible.bottom - y) / pitch));
    const lastColumn = Math.min(columns, Math.ceil((visible.right - x) / pitch));
    for (let row = Math.max(0, Math.floor((visible.top - y) / pitch)); row < lastRow; row++) {
      for (let column = Math.max(0, Math.floor((visible.left - x) / pitch)); column < lastColumn; column++) {
        painter.paint(block, row * columns + column, x + (column + 0.5) * pitch, y + (row + 0.5) * pitch);
      }
    }
  }
  context.globalAlpha = 1;
}

class CellPainter {
  private readonly read: (event: number) => Content;
  private readonly hatching: CanvasPattern;
  private readonly itemCount: number;
  /** What the context is set to. Setting either anew for each cell is slow. */
  private font = '';
  private fill: string | CanvasPattern = '';

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly scene: Scene,
  ) {
    this.read = contentReader(scene.trace);
    this.hatching = hatchingOf(context, `${scene.palette.muted}80`, scene.layout.rem);
    this.itemCount = volume(scene.trace.localSize);
  }

  paint(block: Block, slot: number, x: number, y: number): void {
    const { context, scene } = this;
    const index = block.slots[slot];
    context.globalAlpha = scene.bright && !scene.bright.has(block.ids[slot]) ? FADED : 1;
    if (index === NONE) {
      const isBreak = !block.axes && (block.slots[slot + 1] ?? NONE) !== NONE;
      if (isBreak) this.write('…', x, y, block.pitch * 0.4, scene.palette.muted);
    } else if (block.region === ITEMS) {
      this.paintItem(index, statusAt(scene.trace, index, scene.step), x, y, block);
    } else if (isOutside(scene.trace, { region: block.region, index })) {
      this.paintOutside(x, y, sideOf(block.pitch));
    } else {
      this.paintCell(block, slot, x, y);
    }
  }

  private paintCell(block: Block, slot: number, x: number, y: number): void {
    const { trace, palette, layout, step } = this.scene;
    const region = trace.regions[block.region];
    const index = block.slots[slot];
    const origin = originAt(trace, block.ids[slot], step);
    const content = this.read(origin);
    const side = sideOf(block.pitch);
    const { fill, text: shown } = this.lookOf(region, index, origin, content);
    if (fill) this.fillSquare(x, y, side, fill);
    if (typeof content === 'string') this.fillSquare(x, y, side, this.hatching);
    if (side < SMALLEST_DETAILED_SIDE) return;
    if (!fill) {
      traceSquare(this.context, x, y, side - 1);
      this.stroke(palette.line, 1);
    }

    const text = shown === undefined || shown === '?' ? shown : shortText(shown);
    const isIndexed = !block.axes && block.pitch >= INDEXED_PITCH * layout.rem && region.space !== 'private';
    const label = isIndexed ? indexLabel(region, index) : '';
    const fitted = (content: string, share: number): number => Math.min(side * share, (side * 1.5) / content.length);
    if (label)
      this.write(
        label,
        x,
        y - side * 0.3,
        Math.max(fitted(label, 0.22), SMALLEST_TEXT * layout.rem),
        palette.text,
        400,
      );
    if (text)
      this.write(
        text,
        x,
        y + side * (label ? 0.12 : 0.02),
        fitted(text, label || side > 32 ? 0.42 : side > 20 ? 0.5 : 0.6),
        palette.text,
      );
  }

  private paintOutside(x: number, y: number, side: number): void {
    const { error } = this.scene.palette;
    traceSquare(this.context, x, y, side - 1);
    this.context.setLineDash([3, 3]);
    this.stroke(error, 1);
    this.context.setLineDash([]);
    this.write('!', x, y, side * 0.42, error);
  }

  /** Colour never stands alone: the cell's text says the same thing. */
  private lookOf(
    region: Region,
    index: number,
    origin: number,
    content: Content,
  ): { fill?: string; text?: Scalar | '?' } {
    const { trace, palette, colouring } = this.scene;
    if (colouring === 'bank' && region.space === 'local') {
      const bank = bankOf(offsetOf(region, index));
      return { fill: palette.nth(bank, BANKS), text: bank };
    }
    if (content === 'never-written') return {};
    if (colouring === 'writer') {
      const writer = trace.events.item[origin];
      return writer === NONE ? { fill: palette.plain } : { fill: palette.nth(writer, this.itemCount), text: writer };
    }
    const { ramp, soft } = palette[region.space];
    if (content === 'garbage') return { fill: soft, text: '?' };

    const { low, high } = rangeOf(trace, region);
    const share = high > low ? (Number(content) - low) / (high - low) : 0.3;
    return { fill: ramp[Math.round(share * (ramp.length - 1))] ?? soft, text: content };
  }

  /** Each status has a shape of its own: a disc, a ring, a block against a bar, a cross. */
  private paintItem(item: number, status: ItemStatus, x: number, y: number, { pitch, axes }: Block): void {
    const { context } = this;
    const { palette, colouring } = this.scene;
    const side = sideOf(pitch);
    const own = colouring === 'writer' ? palette.nth(item, this.itemCount) : undefined;
    const { strong, soft } = palette.private;
    if (side < SMALLEST_SHAPED_SIDE) {
      const fills = { active: own ?? strong, idle: soft, waiting: palette.private.ramp[12], left: palette.plain };
      return this.fillSquare(x, y, side, fills[status]);
    }
    context.beginPath();
    if (status === 'left') {
      const reach = side * 0.16;
      for (const slope of [1, -1]) {
        context.moveTo(x - reach, y - reach * slope);
        context.lineTo(x + reach, y + reach * slope);
      }
      return this.stroke(palette.line, Math.max(1, side * 0.05));
    }
    if (status === 'waiting') {
      const bar = Math.max(1, Math.round(side * 0.11));
      context.roundRect(x - side * 0.44, y - side * 0.44, side * 0.88, side * 0.94, [side * 0.44, side * 0.44, 0, 0]);
      this.fillWith(own ?? palette.private.ramp[8]);
      context.fill();
      this.fillWith(palette.text);
      context.fillRect(x - pitch / 2, y + side / 2 - bar, pitch, bar);
    } else {
      context.arc(x, y, side * 0.45, 0, 2 * Math.PI);
      this.fillWith(status === 'active' ? (own ?? strong) : soft);
      context.fill();
      if (side >= 8 && (own || status === 'idle')) this.stroke(own && status === 'idle' ? own : strong, 1.25);
    }
    if (axes && !own) return;
    const size = Math.min(side * 0.42, (side * 1.2) / `${item}`.length);
    this.write(`${item}`, x, y + side * 0.02, size, status === 'active' && !own ? palette.surface : palette.text);
  }

  private fillSquare(x: number, y: number, side: number, fill: string | CanvasPattern): void {
    const { context } = this;
    this.fillWith(fill);
    if (side < SMALLEST_DETAILED_SIDE)
      return context.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), side, side);
    traceSquare(context, x, y, side);
    context.fill();
  }

  private fillWith(fill: string | CanvasPattern): void {
    if (fill !== this.fill) this.context.fillStyle = this.fill = fill;
  }

  private stroke(colour: string, width: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  private write(text: string, x: number, y: number, size: number, colour: string, weight = 600): void {
    if (size < SMALLEST_TEXT * this.scene.layout.rem) return;
    const font = `${weight} ${Math.floor(size)}px ${this.scene.palette.font}`;
    if (font !== this.font) this.context.font = this.font = font;
    this.fillWith(colour);
    this.context.fillText(text, x, y);
  }
}

/** The first cell of an element carries the element's index, and the others their own names. */
function indexLabel(region: Region, index: number): string {
  const { fields, lengths } = region;
  if (lengths.length > 0 && index % fields.length === 0) return `[${index / fields.length}]`;
  return fieldOf(region, index).path.slice(0, 6);
}

function hatchingOf(context: CanvasRenderingContext2D, colour: string, rem: number): CanvasPattern {
  const scale = devicePixelRatio;
  const size = Math.round(rem * 0.4 * scale);
  const tile = new OffscreenCanvas(size, size);
  const pen = tile.getContext('2d')!;
  pen.strokeStyle = colour;
  pen.lineWidth = scale;
  for (const shift of [-size, 0, size]) {
    pen.moveTo(shift - 1, size + 1);
    pen.lineTo(shift + size + 1, -1);
  }
  pen.stroke();
  const pattern = context.createPattern(tile, 'repeat')!;
  pattern.setTransform(new DOMMatrix().scale(1 / scale));
  return pattern;
}
