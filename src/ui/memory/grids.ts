/** The shape in which each region, and the group's work-items, are drawn. */
import { volume } from '../../ir/launch';
import { rowsOf } from '../../sim/trace/columns';
import { cellAtOffset, idOf } from '../../sim/trace/regions';
import { EVENT, NONE, type Cell, type Region, type Trace } from '../../sim/trace/trace';

/** Stands for a region in a `Spot`, whose index is then a work-item's linear local id. */
export const ITEMS = -2;
/** Something that can be pointed at: a cell, or a work-item. */
export type Spot = Cell;

export interface Grid {
  region: number;
  columns: number;
  rows: number;
  /** Row by row, the index of the cell or work-item in each place, or `NONE`. */
  slots: Int32Array;
  /** Likewise, each cell's id in the trace. */
  ids: Int32Array;
  /** Present for a matrix. The rows of any other grid are one long line, wrapped. */
  axes?: { rows: number[]; columns: number[] };
}

/** A line may run this much past the wrap, so that a halo does not get a row to itself. */
const SLACK = 1.3;
const LONGEST_MATRIX_SIDE = 160;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** A place past the end of a region, drawn because a work-item reaches for it. */
export function isOutside({ regions }: Trace, { region, index }: Spot): boolean {
  return region !== ITEMS && regions[region].space !== 'private' && index >= regions[region].cellCount;
}

/** Where an access out of bounds would have landed, if that lies past the end of a region. */
export function spotOfStray(trace: Trace, stray: number): Spot | undefined {
  const [region, offset] = [trace.strays.region[stray], trace.strays.offset[stray]];
  if (region === NONE || offset < 0) return undefined;
  const spot = { region, index: cellAtOffset(trace.regions[region], offset) };
  return isOutside(trace, spot) ? spot : undefined;
}

/** The nearest such places, at most one for each work-item. */
function placesOutside(trace: Trace, region: number): number[] {
  const indices = new Set<number>();
  trace.strays.region.forEach((other, stray) => {
    const spot = other === region && spotOfStray(trace, stray);
    if (spot) indices.add(spot.index);
  });
  return [...indices].sort((a, b) => a - b).slice(0, volume(trace.localSize));
}

type Shape = Pick<Grid, 'columns' | 'slots' | 'axes'>;

function line(indices: ArrayLike<number>, wrap: number, lanes = 1): Shape {
  const columns = indices.length <= wrap * SLACK ? indices.length : Math.max(1, Math.floor(wrap / lanes)) * lanes;
  const slots = new Int32Array(Math.ceil(indices.length / columns) * columns).fill(NONE);
  slots.set(indices);
  return { columns, slots };
}

function matrix(rows: number, columns: number, lanes = 1): Shape {
  const axes = { rows: range(rows), columns: range(columns).map((column) => Math.floor(column / lanes)) };
  return { columns, slots: Int32Array.from(range(rows * columns)), axes };
}

function itemShape({ localSize }: Trace, wrap: number): Shape {
  const count = volume(localSize);
  const [width] = localSize;
  return width === count || width === 1 ? line(range(count), wrap) : matrix(count / width, width);
}

function localShape({ lengths, fields, cellCount }: Region, outside: number[], wrap: number): Shape {
  const columns = lengths.length > 1 ? lengths.at(-1)! * fields.length : 0;
  if (columns > 0 && columns <= LONGEST_MATRIX_SIDE) return matrix(cellCount / columns, columns, fields.length);
  return line([...range(cellCount), ...outside], wrap, fields.length);
}

/** The touched cells as a piece of a matrix of this width, if they fill most of one. */
function matrixPiece({ touched, fields }: Region, width: number): Shape | undefined {
  const sorted = (values: Int32Array): number[] => [...new Set(values)].sort((a, b) => a - b);
  const rows = sorted(touched.map((index) => index / width));
  const columns = sorted(touched.map((index) => index % width));
  const isMatrix = Math.min(rows.length, columns.length) > 1 && rows.length * columns.length <= 1.5 * touched.length;
  if (!isMatrix || Math.max(rows.length, columns.length) > LONGEST_MATRIX_SIDE) return undefined;
  const slots = new Int32Array(rows.length * columns.length).fill(NONE);
  for (const index of touched) {
    slots[rows.indexOf(Math.floor(index / width)) * columns.length + columns.indexOf(index % width)] = index;
  }
  const axes = { rows, columns: columns.map((column) => Math.floor(column / fields.length)) };
  return { columns: columns.length, slots, axes };
}

/** A buffer has no declared shape. In a launch of two dimensions, the way it is touched usually shows one. */
function globalShape(trace: Trace, region: Region, outside: number[], wrap: number): Shape {
  const { touched, fields } = region;
  const runStarts = touched.filter((index, at) => touched[at - 1] !== index - 1);
  if (trace.workDim > 1) {
    const piece =
      matrixPiece(region, trace.globalSize[0] * fields.length) ??
      (runStarts.length > 1 ? matrixPiece(region, runStarts[1] - runStarts[0]) : undefined);
    if (piece) return piece;
  }
  // An empty place marks each break, unless breaks are everywhere, or it would push rows out of line.
  const marksBreaks = runStarts.length * 4 <= touched.length && touched.length <= wrap * SLACK;
  const breaks = new Set(marksBreaks ? runStarts.subarray(1) : []);
  const indices = [...touched].flatMap((index) => (breaks.has(index) ? [NONE, index] : index));
  return line([...indices, ...outside], wrap, fields.length);
}

function shapeOf(trace: Trace, id: number, wrap: number): Shape {
  if (id === ITEMS) return itemShape(trace, wrap);
  const region = trace.regions[id];
  if (region.space === 'local') return localShape(region, placesOutside(trace, id), wrap);
  if (region.space !== 'private') return globalShape(trace, region, placesOutside(trace, id), wrap);
  return region.cellCount === 1 ? itemShape(trace, wrap) : matrix(volume(trace.localSize), region.cellCount);
}

export function gridOf(trace: Trace, region: number, wrap: number): Grid {
  const shape = shapeOf(trace, region, wrap);
  const ids = shape.slots.map((index) => (region === ITEMS ? NONE : idOf(trace, { region, index })));
  return { region, ...shape, rows: shape.slots.length / shape.columns, ids };
}

/** The regions to draw, in the order in which data flows: inputs, local memory, work-items, watched variables, outputs. */
export function bandsOf(trace: Trace, watched: number[]): number[][] {
  const { regions, events } = trace;
  const isWritten = ({ ids }: Region): boolean =>
    ids.some((id) => rowsOf(events.byCell, id).some((event) => events.flags[event] & EVENT.write));
  const where = (test: (region: Region) => boolean): number[] =>
    range(regions.length).filter((id) => test(regions[id]));
  const buffers = where(({ space, touched }) => (space === 'global' || space === 'constant') && touched.length > 0);
  const outputs = buffers.filter((id) => isWritten(regions[id]));
  return [
    buffers.filter((id) => !outputs.includes(id)),
    where(({ space, cellCount }) => space === 'local' && cellCount > 0),
    [ITEMS],
    watched,
    outputs,
  ].filter((band) => band.length > 0);
}
