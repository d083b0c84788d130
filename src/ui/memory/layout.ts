/** Places the grids so that cells are as large as the room allows. All lengths are CSS pixels. */
import { volume } from '../../ir/launch';
import type { Trace } from '../../sim/trace/trace';
import { gridOf, ITEMS, type Grid } from './grids';

export interface Block extends Grid {
  /** The corner of its first cell, and the distance from one cell to the next. */
  x: number;
  y: number;
  pitch: number;
  title: { x: number; y: number; width: number; isBeside: boolean };
}

export interface Layout {
  blocks: Block[];
  width: number;
  height: number;
  rem: number;
}

export interface Room {
  width: number;
  height: number;
  rem: number;
  zoom: number;
}

/** Bands one under another with titles beside, side by side with titles above, or all grids in reading order. */
type Arrangement = 'down' | 'across' | 'flow';

/** These are in rem. */
const LARGEST_PITCH = 3.4;
const LEGIBLE_PITCH = 1.2;

const MARGIN = 0.7;
const TITLE_WIDTH = 5.6;
const TITLE_HEIGHT = 1.5;
const TITLE_BESIDE_HEIGHT = 1.1;
const AXIS_HEIGHT = 0.95;
const DIGIT_WIDTH = 0.42;
const GAP = 0.9;
const BAND_GAP = 1.3;
const LARGEST_EXTRA_BAND_GAP = 2.6;
/** From this pitch, a cell in a line has room for its own index. */
export const INDEXED_PITCH = 2.1;

/** In a square group no columns line up, so all else gives way a little to local memory. */
const PLANAR_SHARE = 0.66;
/** In pixels. */
const SMALLEST_PITCH = 2;
const WRAPS = [64, 32, 16, 128, 256];
/** How much larger the cells must get for a later choice to displace an earlier one. */
const WORTHWHILE_GAIN = { line: 1.25, square: 1.1 };

interface Box {
  grid: Grid;
  pitch: number;
  /** From the box's corner to the first cell. */
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A line whose cells carry their indices needs none, nor does a single row that starts at 0. */
export function hasRowLabels({ axes, rows, slots }: Grid, pitch: number, rem: number): boolean {
  return axes !== undefined || (pitch < INDEXED_PITCH * rem && (rows > 1 || slots[0] > 0));
}

const isSquare = ({ localSize: [width, height] }: Trace): boolean => width > 3 && height > 1;

export function layOut(trace: Trace, bands: number[][], room: Room): Layout {
  let best: { placer: Placer; pitch: number } | undefined;
  const isPlanar = isSquare(trace);
  for (const wrap of isPlanar ? [trace.localSize[0], ...WRAPS] : WRAPS) {
    const grids = bands.map((band) => band.map((region) => gridOf(trace, region, wrap)));
    const withItems = bands.findIndex((band) => band.includes(ITEMS));
    const itemsAboveOutputs = [...grids.slice(0, withItems), grids.slice(withItems).flat()];
    const choices: [Arrangement, Grid[][]][] = isPlanar
      ? [
          ['across', grids],
          ['across', itemsAboveOutputs],
          ['flow', grids],
          ['down', grids],
        ]
      : [['down', grids]];
    for (const [arrangement, arranged] of choices) {
      const placer = new Placer(trace, arranged, arrangement, room);
      const pitch = placer.largestPitch();
      const gain = isPlanar ? WORTHWHILE_GAIN.square : WORTHWHILE_GAIN.line;
      if (!best || pitch > best.pitch * gain) best = { placer, pitch };
    }
  }
  return best!.placer.finish(Math.floor(Math.max(best!.pitch, best!.placer.smallestPitch()) * room.zoom));
}

class Placer {
  /** Grids with far more cells than this are drawn smaller, so that a large input does not shrink everything. */
  private readonly usualSlots: number;
  /** The size of cells that are not local, beside those that are. */
  private readonly otherShare: number;

  constructor(
    private readonly trace: Trace,
    private readonly bands: Grid[][],
    private readonly arrangement: Arrangement,
    private readonly room: Room,
  ) {
    const locals = bands.flat().filter(({ region }) => trace.regions[region]?.space === 'local');
    this.otherShare = isSquare(trace) && locals.some(({ rows }) => rows > 1) ? PLANAR_SHARE : 1;
    this.usualSlots = 4 * Math.max(16, volume(trace.localSize), ...locals.map(({ slots }) => slots.length));
  }

  /** Where it is the labels and gaps that do not fit, scrolling is better than shrinking the cells to nothing. */
  smallestPitch(): number {
    const { width, height, rem } = this.room;
    const slots = this.bands.flat().reduce((count, grid) => count + grid.slots.length, 0);
    return Math.max(SMALLEST_PITCH, Math.min(0.4 * Math.sqrt((width * height) / slots), LEGIBLE_PITCH * rem));
  }

  /** Where not even the smallest fits, a fraction of it that tells how nearly. */
  largestPitch(): number {
    for (let pitch = Math.floor(LARGEST_PITCH * this.room.rem); ; pitch--) {
      const { width, height } = this.place(pitch, 0);
      const fit = Math.min(this.room.width / width, this.room.height / height);
      if (fit >= 1) return pitch;
      if (pitch <= SMALLEST_PITCH) return pitch * fit;
    }
  }

  /** Spreads the bands into any room that is left, and centres the whole. */
  finish(pitch: number): Layout {
    const { room } = this;
    const tight = this.place(pitch, 0);
    const spare = this.arrangement === 'across' ? room.width - tight.width : room.height - tight.height;
    const extraGap = Math.min(Math.max(0, spare) / this.bands.flat().length, LARGEST_EXTRA_BAND_GAP * room.rem);
    const layout = this.place(pitch, Math.floor(extraGap));
    const right = Math.max(0, Math.floor((room.width - layout.width) / 2));
    const down = Math.max(0, Math.floor((room.height - layout.height) / 2));
    for (const block of layout.blocks) {
      for (const corner of [block, block.title]) {
        corner.x += right;
        corner.y += down;
      }
    }
    return layout;
  }

  private place(pitch: number, extraGap: number): Layout {
    const { rem } = this.room;
    const [margin, gap] = [Math.round(MARGIN * rem), Math.round(GAP * rem)];
    const bandGap = Math.round(Math.min(BAND_GAP * rem, gap + pitch / 6)) + extraGap;
    const bands = this.measure(pitch);
    const blocks: Block[] = [];
    let [right, bottom] = [margin, margin];
    const put = ({ grid, pitch, left, top, width, height }: Box, x: number, y: number): void => {
      const isBeside = this.arrangement === 'down';
      const title = { x, y, width: isBeside ? (TITLE_WIDTH - 0.4) * rem : width, isBeside };
      blocks.push({ ...grid, pitch, x: x + left, y: y + top, title });
      [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
    };

    if (this.arrangement === 'across') {
      const heightOf = (band: Box[]): number => band.reduce((sum, box) => sum + box.height + gap, -gap);
      const tallest = Math.max(...bands.map(heightOf));
      for (const band of bands) {
        const x = blocks.length > 0 ? right + bandGap : margin;
        let y = margin + Math.floor((tallest - heightOf(band)) / 2);
        for (const box of band) {
          put(box, x, y);
          y += box.height + gap;
        }
      }
    } else {
      for (const band of this.arrangement === 'flow' ? [bands.flat()] : bands) {
        let [x, y] = [margin, blocks.length > 0 ? bottom + bandGap : margin];
        for (const box of band) {
          if (x > margin && x + box.width + margin > this.room.width) [x, y] = [margin, bottom + gap];
          put(box, x, y);
          x += box.width + Math.round(BAND_GAP * rem);
        }
      }
    }
    return { blocks, width: right + margin, height: bottom + margin, rem };
  }

  /** Grids that stand one under another get the same room for labels, so that their columns line up. */
  private measure(usualPitch: number): Box[][] {
    const { rem } = this.room;
    const pitchOf = ({ slots, region }: Grid): number => {
      const share = this.trace.regions[region]?.space === 'local' ? 1 : this.otherShare;
      return Math.max(
        SMALLEST_PITCH,
        Math.round(usualPitch * Math.min(share, Math.sqrt(this.usualSlots / slots.length))),
      );
    };
    const gutterOf = (grid: Grid): number => {
      if (!hasRowLabels(grid, pitchOf(grid), rem)) return 0;
      const largest = grid.axes?.rows.at(-1) ?? grid.slots[(grid.rows - 1) * grid.columns];
      return (`${largest}`.length * DIGIT_WIDTH + 0.35) * rem;
    };
    const widestGutter = Math.max(...this.bands.flat().map(gutterOf));
    const isBeside = this.arrangement === 'down';
    return this.bands.map((band) =>
      band.map((grid) => {
        const pitch = pitchOf(grid);
        const left = Math.round(isBeside ? TITLE_WIDTH * rem + widestGutter : gutterOf(grid));
        const top = Math.round(((isBeside ? 0 : TITLE_HEIGHT) + (grid.axes ? AXIS_HEIGHT : 0)) * rem);
        const name = grid.region === ITEMS ? '' : this.trace.regions[grid.region].name;
        const titleWidth = Math.round(Math.max(TITLE_WIDTH, 3.6 + Math.min(name.length, 12) * 0.55) * rem);
        const width = Math.max(left + grid.columns * pitch, isBeside ? 0 : titleWidth);
        const height = Math.max(top + grid.rows * pitch, isBeside ? Math.round(TITLE_BESIDE_HEIGHT * rem) : 0);
        return { grid, pitch, left, top, width, height };
      }),
    );
  }
}
