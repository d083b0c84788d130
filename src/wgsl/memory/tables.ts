/** The program's own `__constant` tables, which to a driver are buffers like any other. */
import { readScalar, readValue, viewOf } from '../../ir/bytes';
import { constantExpression } from '../../ir/fold';
import type { Expression, Place } from '../../ir/tree';
import { isInteger, isNumeric, sizeOf, type ScalarType, type Type } from '../../ir/types';
import type { Root } from './roots';
import type { Form, Storage } from './storage';

/** No host sees a table, so each of its chars and shorts can have a word to itself. */
export const isNarrow = (cell: Type): cell is ScalarType =>
  cell.kind === 'scalar' && cell.name !== 'bool' && isInteger(cell) && sizeOf(cell) < 4;

export function inWords(bytes: Uint8Array, cell: ScalarType): Uint8Array {
  const [view, size] = [viewOf(bytes), sizeOf(cell)];
  const words = Int32Array.from({ length: bytes.length / size }, (_, at) =>
    Number(readScalar(view, at * size, cell.name)),
  );
  return new Uint8Array(words.buffer);
}

function byteOffsetOf(place: Place, form: Form): number {
  if (!('base' in place)) return 0;
  const outer = byteOffsetOf(place.base, form);
  if (place.kind === 'member') return outer + place.member.offset;
  if (place.kind === 'lanes') return place.lanes.length === 1 ? outer + place.lanes[0] * sizeOf(place.type) : NaN;
  const step = form.kind === 'words' && place.base.kind === 'variable' ? form.granule : sizeOf(place.type);
  return place.index.kind === 'constant' ? outer + Number(place.index.value) * step : NaN;
}

/** What a load gives where the index is a constant. */
export function valueInTable(
  place: Place,
  { bases, form }: Storage,
  bytesOf: (root: Root) => Uint8Array | undefined,
): Expression | undefined {
  const { type, span } = place;
  const offset = byteOffsetOf(place, form);
  if (!isNumeric(type) || Number.isNaN(offset)) return undefined;
  for (const [root, base] of bases) {
    const bytes = bytesOf(root);
    if (!bytes || offset < base || offset + sizeOf(type) > base + bytes.length) continue;
    const value = readValue(viewOf(bytes), offset - base, type);
    // A constant cannot hold the bits of a NaN.
    return [value].flat().some(Number.isNaN) ? undefined : constantExpression(type, value, span);
  }
  return undefined;
}
