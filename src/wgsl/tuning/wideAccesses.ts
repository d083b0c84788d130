/**
 * Moves a buffer's structs and long vectors 16 or 8 bytes at a time. A driver would move them number by number, since
 * each of WGSL's accesses has its own bounds check.
 */
import { gcd, knownFactor } from '../../ir/analysis/alignment';
import { functionsOf } from '../../ir/analysis/calls';
import { variableOf } from '../../ir/analysis/variables';
import { convert, declare, load, read, store, temporary, variablePlace } from '../../ir/build';
import { fold } from '../../ir/fold';
import { bottomUp, hoisting, rewriteFunctions } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Place, Statement, StatementOf, Variable } from '../../ir/tree';
import { elementOf, isNumeric, laneCount, sameType, sizeOf, UINT, withLanes } from '../../ir/types';
import type { ArrayType, NumericType, Type } from '../../ir/types';
import { visit } from '../../ir/walk';
import type { Lowering } from '../lowering';
import { elementSize, type Storage } from '../memory/storage';
import { isNative } from '../numeric/types';
import { arithmetic, partsOf, uint } from '../passes/nodes';

const WIDTHS = [16, 8];
const LARGEST_MOVED = 256;

/** So many bytes past the storage's element with this index. */
interface Location {
  index: Expression;
  offset: number;
}

function locate(place: Place): Location | undefined {
  if (!('base' in place)) return undefined;
  if (place.base.kind === 'variable') return place.kind === 'element' ? { index: place.index, offset: 0 } : undefined;
  const outer = locate(place.base);
  const step = place.kind === 'element' ? place.index : undefined;
  if (!outer || (step && step.kind !== 'constant')) return undefined;
  if (place.kind === 'member') return { ...outer, offset: outer.offset + place.member.offset };
  if (place.kind === 'lanes' && place.lanes.length > 1) return undefined;
  const count = place.kind === 'lanes' ? place.lanes[0] : Number((step as Expression & { kind: 'constant' }).value);
  const isInside = count >= 0 && count * sizeOf(place.type) < sizeOf(place.base.type);
  return isInside ? { ...outer, offset: outer.offset + count * sizeOf(place.type) } : undefined;
}

/** Whether it consists of numbers that fill words and that lie where they naturally would. */
function isMovable(type: Type, offset: number): boolean {
  if (isNumeric(type)) return sizeOf(type) >= 4 && offset % Math.min(sizeOf(type), 16) === 0;
  if (type.kind === 'array') return type.length > 0 && isMovable(type.element, offset);
  return (
    type.kind === 'struct' &&
    !type.isUnion &&
    type.size > 0 &&
    type.members.every((member) => isMovable(member.type, offset + member.offset))
  );
}

/** Its bytes, less the padding, which a store must leave as it is. */
function filledBytes(type: Type): number {
  if (type.kind === 'array') return type.length * filledBytes(type.element);
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + filledBytes(member.type), 0);
  return laneCount(type as NumericType) * sizeOf(elementOf(type as NumericType));
}

function widthFor(storage: Storage, accesses: { place: Place; isStore: boolean }[]): number | undefined {
  const { form, bases } = storage;
  const isBuffer = [...bases.keys()].every((root) => root.isBuffer && !root.image);
  if (!isBuffer || form.kind === 'declared' || (form.kind === 'words' && (form.isAtomic || form.isUnaligned)))
    return undefined;
  let grain = 0;
  for (const { place, isStore } of accesses) {
    const [{ type }, location] = [place, locate(place)];
    if (!location || sizeOf(type) > LARGEST_MOVED || !isMovable(type, location.offset)) return undefined;
    if (isStore && filledBytes(type) < sizeOf(type)) return undefined;
    grain = gcd(grain, elementSize(form) * knownFactor(location.index));
    if (isStore) grain = gcd(grain, gcd(location.offset, sizeOf(type)));
  }
  const width = WIDTHS.find((each) => grain % each === 0);
  const gains = ({ type }: Place): boolean =>
    sizeOf(type) >= width! && !(form.kind === 'typed' && isNumeric(type) && (type.kind === 'scalar' || isNative(type)));
  return width && accesses.some(({ place }) => gains(place)) ? width : undefined;
}

const asType = (value: Expression, type: NumericType): Expression =>
  sameType(value.type, type) ? value : { kind: 'reinterpret', type, operands: [value], span: value.span };

function lanesOf(vector: Expression, first: number, count: number): Expression {
  const type = vector.type as NumericType;
  if (count === laneCount(type)) return vector;
  const lanes = Array.from({ length: count }, (_, lane) => first + lane);
  return { kind: 'swizzle', type: withLanes(elementOf(type), count), vector, lanes, span: vector.span };
}

/** A value from the vectors of words that `chunk` gives by their number. */
function assembled(place: Place, offset: number, width: number, chunk: (at: number) => Expression): Expression {
  const { type, span } = place;
  if (!isNumeric(type)) {
    const parts = partsOf(place).map(([part, within]) => assembled(part, offset + within, width, chunk));
    return { kind: 'compose', type, parts, span };
  }
  const size = Math.min(sizeOf(type), width);
  const pieceType = withLanes(elementOf(type), size / sizeOf(elementOf(type)));
  const parts = Array.from({ length: sizeOf(type) / size }, (_, piece) => {
    const at = offset + piece * size;
    return asType(lanesOf(chunk(Math.floor(at / width)), (at % width) / 4, size / 4), pieceType);
  });
  const padded = withLanes(elementOf(type), sizeOf(type) / sizeOf(elementOf(type)));
  return lanesOf(parts.length > 1 ? { kind: 'compose', type: padded, parts, span } : parts[0], 0, laneCount(type));
}

/** The words of a value without padding, in pieces of at most `width` bytes. */
function piecesOf(place: Place, width: number): Expression[] {
  const { type } = place;
  if (!isNumeric(type)) return partsOf(place).flatMap(([part]) => piecesOf(part, width));
  const size = Math.min(sizeOf(type), width);
  const count = size / sizeOf(elementOf(type));
  return Array.from({ length: sizeOf(type) / size }, (_, piece) =>
    asType(lanesOf(load(place), piece * count, count), withLanes(UINT, size / 4)),
  );
}

export function widenAccesses(kernel: FunctionDefinition, { memory }: Lowering): FunctionDefinition {
  const storageAt = (place: Place): Storage | undefined => memory.storageOf(variableOf(place)!);
  const accesses = new Map(memory.storages.map((storage) => [storage, [] as { place: Place; isStore: boolean }[]]));
  const note = (place: Place, isStore: boolean): unknown => accesses.get(storageAt(place)!)?.push({ place, isStore });
  for (const { body } of functionsOf(kernel)) {
    visit(body, {
      expression: (node) => node.kind === 'load' && note(node.place, false),
      statement: (node) => node.kind === 'store' && note(node.place, true),
    });
  }
  const widened = new Map<Storage | undefined, Variable>();
  for (const [storage, all] of accesses) {
    const width = widthFor(storage, all);
    const type = width && {
      kind: 'array',
      element: withLanes(UINT, width / 4),
      length: Math.ceil(storage.size / width),
    };
    if (type) widened.set(storage, { ...storage.variable, type: type as ArrayType });
  }
  if (widened.size === 0) return kernel;

  /** Declares where the place's element starts, and gives the vectors from there on. */
  const chunksAt = (
    place: Place,
    before: Statement[],
  ): { offset: number; width: number; chunk: (at: number) => Place } => {
    const [{ space, span }, storage] = [place, storageAt(place)!];
    const [wide, { index, offset }] = [widened.get(storage)!, locate(place)!];
    const type = (wide.type as ArrayType).element;
    const [size, width] = [elementSize(storage.form), sizeOf(type)];
    const common = gcd(size, width);
    const whole = arithmetic('/', fold(convert(index, UINT)), uint(width / common, span));
    const first = temporary('first', UINT, span);
    before.push(declare(first, arithmetic('*', whole, uint(size / common, span))));
    const base = variablePlace(wide, span);
    const chunk = (at: number): Place => {
      return { kind: 'element', base, index: arithmetic('+', read(first), uint(at, span)), type, space, span };
    };
    return { offset, width, chunk };
  };

  const loaded = (place: Place, before: Statement[]): Expression => {
    const { offset, width, chunk } = chunksAt(place, before);
    const held = new Map<number, Variable>();
    return assembled(place, offset, width, (at) => {
      if (!held.has(at)) {
        held.set(at, temporary('words', chunk(at).type, place.span));
        before.push(declare(held.get(at)!, load(chunk(at))));
      }
      return read(held.get(at)!);
    });
  };

  const stored = ({ place, value, span }: StatementOf<'store'>): Statement[] => {
    const whole = temporary('value', place.type, span);
    const body = [declare(whole, value)];
    const { offset, width, chunk } = chunksAt(place, body);
    const pieces = piecesOf(variablePlace(whole, span), width);
    for (let at = offset / width; pieces.length > 0; at++) {
      const parts: Expression[] = [];
      for (let size = 0; size < width; size += sizeOf(parts.at(-1)!.type)) parts.push(pieces.shift()!);
      body.push(store(chunk(at), parts.length > 1 ? { kind: 'compose', type: chunk(at).type, parts, span } : parts[0]));
    }
    return body;
  };

  const hoisted = hoisting(kernel, (before) =>
    bottomUp({
      expression: (node) =>
        node.kind === 'load' && widened.has(storageAt(node.place)) ? loaded(node.place, before) : node,
    }),
  );
  const result = rewriteFunctions(hoisted, (node) =>
    node.kind === 'store' && widened.has(storageAt(node.place)) ? stored(node) : node,
  );
  widened.forEach((variable, storage) => memory.retype(storage!, variable));
  return result;
}
