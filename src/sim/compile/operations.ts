/** Arithmetic, and what becomes of the taints of its operands. What has no instructions is a call to `ir/arithmetic`. */
import { implementationOf, laneImplementationOf, mayFlush } from '../../ir/arithmetic';
import { operandElement } from '../../ir/arithmetic/lanes';
import type { BinaryOperator, Operation } from '../../ir/tree';
import { elementOf, isFloating, sizeOf, type NumericType } from '../../ir/types';
import { choose, load, select, store, when, type Value, type Width } from '../wasm/code';
import { allOf, anyOf, apply, compare, isWide, not, unary, ZERO } from '../wasm/numbers';
import { callPure, type Operand } from './bridge';
import { inlineBuiltin, isChosen } from './builtins';
import { bySeries } from './elementary';
import type { Emitter } from './emitter';
import { fusedProduct } from './fma';
import { bitsOfHalf, decodeHalf } from './halves';
import { inlineOperator } from './inline';
import { inlineWhole, shuffled } from './vectors';
import { CLEAN, kindOf, lanesOf, register, type Lanes } from './values';

const CALL_STEPS = 12;

const typeOfOperand = (operation: Operation, index = 0): NumericType => operation.operands[index].type as NumericType;
const isDivision = (operator: BinaryOperator): boolean => operator === '/' || operator === '%';
const isNonZero = (value: Value): Value => compare(value, '!=', 0);

/** Whether it uses each lane of an operand just once, so that the lane needs no local. */
export const readsOnce = (operation: Operation): boolean =>
  operation.kind === 'binary' && operation.operator !== '&' && !isDivision(operation.operator);

/** An operand that cannot change the result does not taint it. */
function laneTaint(emitter: Emitter, operation: Operation, slots: Value[], taints: Value[]): Value {
  if (taints.every((taint) => taint === CLEAN)) return CLEAN;
  if (operation.kind === 'builtin' && operation.name === 'select') {
    const chosen = select(isChosen(operation, slots[2]), taints[1], taints[0]);
    return emitter.temporary(select(taints[2], taints[2], chosen));
  }
  if (operation.kind === 'binary' && operation.operator === '&') {
    const [[a, b], [taintA, taintB]] = [slots, taints];
    const ofA = select(anyOf([taintB, isNonZero(b)]), taintA, ZERO);
    return emitter.temporary(choose(taintA, ofA, select(isNonZero(a), taintB, ZERO)));
  }
  return emitter.anyTaint(taints);
}

function checkDivisor(emitter: Emitter, operation: Operation, operands: Lanes[]): void {
  if (operation.kind !== 'binary' || !isDivision(operation.operator) || isFloating(operation.type)) return;
  const { slots, taints } = operands[1];
  const tests = slots.flatMap((slot, lane) => (slot.constant ? [] : allOf([not(slot), not(taints[lane])])));
  const { bridge, monitor } = emitter;
  const tell = (): void => monitor.divideByZero(operation);
  if (tests.length > 0) emitter.line(when(anyOf(tests), bridge.run(tell)), 3);
}

/** The same for any two operations that compute the same. */
function nameOf(operation: Operation): string {
  const how =
    operation.kind === 'convert'
      ? [operation.saturate, operation.rounding]
      : operation.kind === 'builtin' && operation.name;
  return `${how} ${operandElement(operation)} ${elementOf(operation.type).name} ${operation.type.kind}`;
}

/** For a built-in or a conversion. */
function byRoutine(emitter: Emitter, operation: Operation, slots: Value[], general: () => unknown): Value {
  const kind = kindOf(operation.type);
  const ask = (): Value => emitter.bridge.ask(kind, general, slots);
  if (isWide(kind) || slots.some((slot) => isWide(slot.kind))) return ask();
  const name = operation.kind === 'builtin' ? operation.name : '';
  if (name === 'fma' && kind === 'double') return fusedProduct(emitter, slots, ask());
  return (kind === 'float' && bySeries(emitter, name, slots, ask)) || callPure(nameOf(operation), general, slots, kind);
}

function laneByLane(
  emitter: Emitter,
  operation: Operation,
  operands: Lanes[],
  general: () => unknown,
  isReadOnce: boolean,
): Lanes {
  const result: Lanes = { slots: [], taints: [] };
  for (const lane of lanesOf(operation.type)) {
    const slots = operands.map((operand) => operand.slots[lane]);
    const taints = operands.map((operand) => operand.taints[lane]);
    const inline =
      operation.kind === 'builtin'
        ? inlineBuiltin(emitter, operation, slots)
        : inlineOperator(emitter, operation, slots);
    const value = inline ?? byRoutine(emitter, operation, slots, general);
    result.slots.push(
      inline && isReadOnce ? emitter.inPlace(inline) : emitter.temporary(value, inline ? 1 : CALL_STEPS),
    );
    result.taints.push(laneTaint(emitter, operation, slots, taints));
  }
  return result;
}

/** A value as `ir/arithmetic` and `printf` take it. */
export const wholeValue = (slots: Value[]): Operand => (slots.length === 1 ? slots[0] : slots);

function wholeTaints(emitter: Emitter, operation: Operation, operands: Lanes[]): Value[] {
  const lanes = lanesOf(operation.type);
  const all = operands.flatMap(({ taints }) => taints);
  if (all.every((taint) => taint === CLEAN)) return lanes.map(() => CLEAN);
  if (operation.kind === 'reinterpret') {
    const ratio = sizeOf(elementOf(operation.type)) / sizeOf(elementOf(typeOfOperand(operation)));
    return lanes.map((lane) => emitter.anyTaint(all.slice(Math.floor(lane * ratio), Math.ceil((lane + 1) * ratio))));
  }
  const name = operation.kind === 'builtin' ? operation.name : '';
  if (name.startsWith('shuffle')) {
    const mask = operands.at(-1)!;
    const chosen = shuffled(
      emitter,
      operands.slice(0, -1).flatMap(({ taints }) => taints),
      mask.slots,
      1,
    );
    return lanes.map((lane) => emitter.temporary(select(mask.taints[lane], mask.taints[lane], chosen[lane])));
  }
  const taint = emitter.anyTaint(name === 'cross' ? operands.flatMap(({ taints }) => taints.slice(0, 3)) : all);
  return lanes.map(() => taint);
}

/** Through a cell, in which the padding of a three-wide vector stays zero. */
function regrouped(emitter: Emitter, slots: Value[], from: NumericType, to: NumericType): Value[] {
  const [cell, tables] = [emitter.bridge.takeCell(Math.max(8, sizeOf(from))), register('tables')];
  const [source, target] = [elementOf(from), elementOf(to)];
  const [written, read] = [source, target].map(({ name }) => (name === 'half' ? 'ushort' : name) as Width);
  slots.forEach((slot, lane) => {
    const value = source.name === 'half' ? bitsOfHalf(emitter, slot) : slot;
    emitter.line(store(written, tables, cell + lane * sizeOf(source), value), 1);
  });
  return lanesOf(to).map((lane) => {
    const value = load(read, tables, cell + lane * sizeOf(target));
    return emitter.temporary(target.name === 'half' ? decodeHalf(emitter, value) : value);
  });
}

function wholeSlots(emitter: Emitter, operation: Operation, operands: Lanes[]): Value[] {
  const [from, to] = [typeOfOperand(operation), operation.type];
  if (operation.kind === 'reinterpret') return regrouped(emitter, operands[0].slots, from, to);
  const slots = operands.map((operand) => operand.slots);
  if (operation.kind === 'builtin' && operation.name.startsWith('shuffle'))
    return shuffled(emitter, slots.slice(0, -1).flat(), slots.at(-1)!, 5 * CALL_STEPS);
  const general = (): Value[] => emitter.fetch(to, implementationOf(operation), slots.map(wholeValue), 5 * CALL_STEPS);
  return (operation.kind === 'builtin' && inlineWhole(emitter, operation, slots, general)) || general();
}

export function emitOperation(emitter: Emitter, operation: Operation, operands: Lanes[], isReadOnce: boolean): Lanes {
  if (emitter.mode.isChecked) checkDivisor(emitter, operation, operands);
  const implementation = laneImplementationOf(operation);
  const { slots, taints } = implementation
    ? laneByLane(emitter, operation, operands, implementation, isReadOnce && !emitter.program.flushesDenormals)
    : { slots: wholeSlots(emitter, operation, operands), taints: wholeTaints(emitter, operation, operands) };
  if (!emitter.program.flushesDenormals || !mayFlush(operation)) return { slots, taints };
  const flush = (slot: Value): Value => select(compare(unary('fabs', slot), '<', 2 ** -126), apply(slot, '*', 0), slot);
  return { slots: slots.map((slot) => emitter.temporary(flush(slot))), taints };
}
