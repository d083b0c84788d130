/**
 * One direction of a table that scrolls by whole cells. Browsers cannot lay out an element of more than about 17
 * million pixels, so past a safe length a pixel of the scroll bar stands for more than a pixel of the table.
 */
import { clamp } from '../cursor';

const MAX_TRAVEL = 4_000_000;

export class Axis {
  /** How many cells fit whole. */
  readonly fitting: number;
  /** How far the scroll position can go, in pixels. */
  readonly travel: number;
  private readonly lastFirst: number;

  constructor(
    private readonly cells: number,
    readonly cellSize: number,
    room: number,
  ) {
    this.fitting = Math.max(1, Math.floor(room / cellSize));
    this.lastFirst = Math.max(0, cells - this.fitting);
    this.travel = Math.min(this.lastFirst * cellSize, MAX_TRAVEL);
  }

  get isCompressed(): boolean {
    return this.travel === MAX_TRAVEL;
  }

  clamp(first: number): number {
    return clamp(first, 0, this.lastFirst);
  }

  firstAt(position: number): number {
    return this.travel && this.clamp(Math.round((position / this.travel) * this.lastFirst));
  }

  positionOf(first: number): number {
    return this.lastFirst && (this.clamp(first) / this.lastFirst) * this.travel;
  }

  /** The first cell nearest to `first` from which `cell` is in view. */
  revealing(cell: number, first: number): number {
    return this.clamp(clamp(first, cell - this.fitting + 1, cell));
  }

  shownFrom(first: number): number[] {
    const start = this.clamp(first);
    return Array.from({ length: Math.min(this.fitting + 1, this.cells - start) }, (_, step) => start + step);
  }
}
