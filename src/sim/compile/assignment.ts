/** Assignment of any type. Arrays and structs go from place to place in the heap, with their unset bytes. */
import { load, variablePlace } from '../../ir/build';
import type { Expression, ExpressionOf, Place, StatementOf, Variable } from '../../ir/tree';
import { sizeOf, type ArrayType, type StructType, type Type } from '../../ir/types';
import { BYTE } from '../machine/heap';
import { valueMask } from '../machine/padding';
import { SCRATCH_SIZE, SINK, ZEROS } from '../machine/registers';
import type { Part } from '../machine/sites';
import { choose, copyBytes, fillBytes, jumpIf, load as loadFrom, Local, loop, set, store, when } from '../wasm/code';
import type { Code, Value } from '../wasm/code';
import { allOf, anyOf, apply, compare, convert, int, literal, unsigned, ZERO } from '../wasm/numbers';
import {
  emitAccess,
  finishWrite,
  showAccess,
  unsetAddressOf,
  WIDTHS,
  writeMemory,
  type Access,
  type Location,
} from './access';
import type { Emitter } from './emitter';
import { emitDecision, emitExpression } from './expressions';
import { copyMarks } from './marks';
import { emitLoad, emitStore, locate, registerIn, shifted } from './places';
import { callRoutine } from './routines';
import type { Holder } from './usedParts';
import { isAggregate, pickLanes } from './values';

/** So much is moved piece by piece. It fits the scratch area, so a stray access needs no care. */
const SMALL = SINK - ZEROS;

const stepsToFill = (bytes: number): number => 20 + (bytes >> 3);

const hasWideScalar = (type: Type): boolean =>
  type.kind === 'struct'
    ? type.members.some((member) => hasWideScalar(member.type))
    : 'element' in type
      ? hasWideScalar(type.element)
      : sizeOf(type) === 8;

/** A processor stalls on a load that spans two recent stores, so a short struct moves in pieces as wide as its scalars. */
const piecesToRead = (type: Type): Part[] =>
  piecesOf(sizeOf(type), sizeOf(type) > SMALL / 2 || hasWideScalar(type) ? 8 : 4);

function piecesOf(bytes: number, widest = 8): Part[] {
  const pieces = [];
  for (let [offset, size] = [0, widest]; offset < bytes; offset += size) {
    while (offset + size > bytes) size /= 2;
    pieces.push({ offset, size });
  }
  return pieces;
}

function fill(address: Value, bytes: number, byte: number): Code {
  if (bytes > SMALL) return fillBytes(address, int(byte), int(bytes));
  const pattern = BigInt(byte) * 0x0101010101010101n;
  return piecesOf(bytes).map(({ offset, size }) =>
    store(WIDTHS[size], address, offset, literal(size === 8 ? 'long' : 'int', pattern)),
  );
}

/** Whether an access was allowed. */
const isInHeap = (address: Value): Value => compare(unsigned(address), '>=', SCRATCH_SIZE);

/** As `Heap.clear`. */
export function emitClear(emitter: Emitter, address: Value, size: number, isSet: boolean): void {
  const code = [fill(address, size, 0)];
  if (emitter.mode.isChecked)
    code.push(fill(unsetAddressOf(emitter, address), size, isSet ? BYTE.set : BYTE.neverWritten));
  emitter.line(size > SMALL ? when(isInHeap(address), code) : code, stepsToFill(size));
}

/** Whether any of eight or more `unset` bytes is marked. */
function hasMarks(marks: Value, size: number): Value {
  return callRoutine('has marks', [marks, int(size)], 'int', (start, count) => {
    const [at, last, found, again] = [new Local('int'), new Local('int'), new Local('long'), {}];
    return [
      set(at, start),
      set(last, apply(apply(start, '+', count), '-', 8)),
      set(found, loadFrom('long', last)),
      loop(again, [
        set(found, apply(found, '|', loadFrom('long', at))),
        set(at, apply(at, '+', 8)),
        jumpIf(compare(unsigned(at), '<', last), again),
      ]),
      compare(found, '!=', 0).code,
    ];
  });
}

function copyTaints({ bridge, monitor, machine }: Emitter, to: Access, from: Access): Code {
  const { size, type } = to.site;
  const tell = (target: number, record: number, source: number, start: number): void =>
    monitor.copyTaints(target, to.site, machine.tables.regionAt(record), source, from.site, start);
  const rest = (start: Value): Code => bridge.run(tell, [to.address, from.location.record, from.address, start]);
  if (size === 0) return rest(ZERO);
  const done = new Local('int');
  const general =
    to.site.space === 'global'
      ? rest(ZERO)
      : [set(done, copyMarks(to, from)), when(compare(done, '<', size), rest(done))];
  const markSet = fill(to.unsetAddress, size, BYTE.set);
  if (size > SMALL) {
    const areInHeap = allOf([isInHeap(to.address), isInHeap(from.address)]);
    return when(choose(areInHeap, hasMarks(from.unsetAddress, size), int(1)), general, markSet);
  }
  const marks = piecesToRead(type).map(({ offset, size: width }) => {
    const found = convert(loadFrom(WIDTHS[width], from.unsetAddress, offset), 'long');
    const mask = valueMask(type).subarray(offset, offset + width);
    return mask.includes(0)
      ? apply(
          found,
          '&',
          mask.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n),
        )
      : found;
  });
  return when(compare(anyOf(marks), '!=', 0), general, markSet);
}

/** As `Heap.copy`. */
function move(emitter: Emitter, to: Value, from: Value, type: Type): Code {
  const size = sizeOf(type);
  if (size > SMALL) return when(isInHeap(to), when(isInHeap(from), copyBytes(to, from, int(size)), fill(to, size, 0)));
  const pieces = piecesToRead(type);
  // The two may overlap, so all is read first.
  const held = pieces.map((piece) => emitter.temporary(loadFrom(WIDTHS[piece.size], from, piece.offset), 0));
  return pieces.map((piece, index) => store(WIDTHS[piece.size], to, piece.offset, held[index]));
}

function copy(emitter: Emitter, target: Location, source: Location): void {
  const size = sizeOf(target.place.type);
  const from = emitAccess(emitter, source, 'read');
  showAccess(emitter, from, 'load', []);
  const to = emitAccess(emitter, target, 'write');
  if (emitter.mode.isChecked) emitter.line(copyTaints(emitter, to, from), size);
  emitter.line(move(emitter, to.address, from.address, target.place.type), stepsToFill(size));
  finishWrite(emitter, to, []);
}

function clear(emitter: Emitter, target: Location): void {
  const access = emitAccess(emitter, target, 'write');
  emitClear(emitter, access.address, sizeOf(target.place.type), true);
  finishWrite(emitter, access, []);
}

function build(emitter: Emitter, target: Location, { type, parts, unionMember }: ExpressionOf<'compose'>): void {
  clear(emitter, target);
  parts.forEach((part, index) => {
    const offset =
      type.kind === 'array'
        ? index * sizeOf((type as ArrayType).element)
        : (unionMember ?? (type as StructType).members[index]).offset;
    const location = shifted(emitter, target, { ...target.place, type: part.type }, offset);
    if (isAggregate(part.type)) assignAggregate(emitter, location, part, true);
    else writeMemory(emitter, location, emitExpression(emitter, part));
  });
}

function assignAggregate(emitter: Emitter, target: Location, value: Expression, isNew: boolean): void {
  if (value.kind === 'load') return copy(emitter, target, locate(emitter, value.place));
  if (value.kind === 'conditional') {
    const decision = emitDecision(emitter, value.condition);
    const [first, second] = [value.ifTrue, value.ifFalse].map((arm) =>
      emitter.fragment(() => assignAggregate(emitter, target, arm, isNew)),
    );
    return emitter.line(when(decision, first.code, second.code), first.steps + second.steps);
  }
  if (value.kind !== 'compose') return clear(emitter, target);
  if (isNew) return build(emitter, target, value);
  // The parts may be read from the target.
  const whole: Variable = { name: '', type: value.type, space: 'private', span: value.span, isTemporary: true };
  const place = variablePlace(whole, value.span);
  build(emitter, locate(emitter, place), value);
  assignAggregate(emitter, target, load(place), false);
}

function copyUsedParts(emitter: Emitter, target: Place, source: Place, usedParts: Part[]): void {
  if (isAggregate(target.type)) copy(emitter, locate(emitter, target), { ...locate(emitter, source), usedParts });
  else emitStore(emitter, target, () => emitLoad(emitter, source, usedParts));
}

/** `vstore4` and its kin come as a store for each lane, each with the span of the whole call. */
export function emitStoreStatement(emitter: Emitter, { place, value }: StatementOf<'store'>): void {
  const isCall = emitter.program.files.get(place.span.file)?.startsWith('vstore', place.span.start);
  const lane = isCall && value.kind === 'load' && value.place.kind === 'lanes' && value.place;
  if (!lane || !registerIn(emitter, lane)) return emitAssignment(emitter, place, value);
  emitStore(emitter, place, () => {
    const vector = emitLoad(emitter, lane.base);
    return { ...pickLanes(vector, lane.lanes, lane.type), vectorTaints: vector.taints };
  });
}

/** `isNew` promises that the value does not depend on the place. `holder` is what the place stands for. */
export function emitAssignment(
  emitter: Emitter,
  place: Place,
  value: Expression,
  isNew = false,
  holder: Holder | undefined = place.kind === 'variable' ? place.variable : undefined,
): void {
  const usedParts = value.kind === 'load' && holder ? emitter.facts.usedPartsOf(holder) : undefined;
  if (value.kind === 'load' && usedParts) copyUsedParts(emitter, place, value.place, usedParts);
  else if (isAggregate(place.type)) assignAggregate(emitter, locate(emitter, place), value, isNew);
  else emitStore(emitter, place, () => emitExpression(emitter, value));
}
