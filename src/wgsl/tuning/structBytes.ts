/** Stores a small struct or array that holds bytes or shorts piece by piece, so that `joinWords` can make words of them. */
import { variableOf } from '../../ir/analysis/variables';
import { convert, declare, load, read, store, temporary, variablePlace } from '../../ir/build';
import { fold } from '../../ir/fold';
import { rewriteFunctions } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Place } from '../../ir/tree';
import { isInteger, scalar, sizeOf, UINT, type Type } from '../../ir/types';
import type { Lowering } from '../lowering';
import { fillsWords } from '../memory/layout';
import { arithmetic, partsOf, uint } from '../passes/nodes';
import { holdsBytes } from './wordJoiner';

const LARGEST_SPLIT = 64;
const BYTE = scalar('uchar');

const hasParts = (type: Type): boolean => type.kind === 'array' || (type.kind === 'struct' && !type.isUnion);

/** The parts that fill words, and the smaller ones, each with its offset. */
function piecesOf(place: Place, offset: number): [Place, number][] {
  if (fillsWords(place.type) || !hasParts(place.type)) return [[place, offset]];
  return partsOf(place).flatMap(([part, within]) => piecesOf(part, offset + within));
}

const isSplittable = (type: Type): boolean =>
  fillsWords(type) || (type.kind === 'scalar' && isInteger(type) && type.name !== 'bool');

export function splitStructStores(kernel: FunctionDefinition, { memory }: Lowering): FunctionDefinition {
  return rewriteFunctions(kernel, (node) => {
    if (node.kind !== 'store' || node.place.kind !== 'element') return node;
    const { place, span } = node;
    const [storage, size] = [memory.storageOf(variableOf(place)!), sizeOf(place.type)];
    if (!storage || !holdsBytes(storage) || size > LARGEST_SPLIT) return node;
    if (!hasParts(place.type) || fillsWords(place.type)) return node;
    const [whole, start] = [temporary('value', place.type, span), temporary('start', UINT, span)];
    const pieces = piecesOf(variablePlace(whole, span), 0);
    if (!pieces.every(([{ type }]) => isSplittable(type))) return node;

    const at = (offset: number, type: Type): Place => ({
      ...place,
      type,
      index: arithmetic('+', read(start), uint(offset, span)),
    });
    const body = [declare(whole, node.value), declare(start, fold(convert(place.index, UINT)))];
    const bytes = new Map<number, Expression>();
    for (const [piece, offset] of pieces) {
      if (fillsWords(piece.type)) body.push(store(at(offset, piece.type), load(piece)));
      for (let byte = 0; !fillsWords(piece.type) && byte < sizeOf(piece.type); byte++)
        bytes.set(offset + byte, convert(arithmetic('>>', convert(load(piece), UINT), uint(8 * byte, span)), BYTE));
    }
    for (let offset = 0; offset < size; offset++) {
      const sharesWord = [0, 1, 2, 3].some((lane) => bytes.has((offset & ~3) + lane));
      // Padding keeps what it held.
      if (sharesWord) body.push(store(at(offset, BYTE), bytes.get(offset) ?? load(at(offset, BYTE))));
    }
    return body;
  });
}
