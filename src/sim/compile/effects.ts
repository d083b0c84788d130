/** Code for the built-in statements: atomics, fences, async copies and `printf`. */
import { variablePlace } from '../../ir/build';
import { parseFormat } from '../../ir/printf';
import type { AtomicOperator, Expression, Place, StatementOf, Variable } from '../../ir/tree';
import type { PointerType } from '../../ir/types';
import type { Output } from '../machine/output';
import type { Region } from '../machine/region';
import type { Site } from '../machine/sites';
import { select, type Value } from '../wasm/code';
import { apply, compare, ZERO } from '../wasm/numbers';
import { emitAccess, readCells, writeCells } from './access';
import type { Operand } from './bridge';
import type { Emitter } from './emitter';
import { emitExpression, emitForAddress, requireSet } from './expressions';
import { wholeValue } from './operations';
import { emitStore, locate } from './places';
import { clean, zeroOf, type Lanes } from './values';

const STEPS = { printf: 1500, asyncCopy: 200 };

const ATOMICS: Record<Exclude<AtomicOperator, 'load' | 'store'>, (old: Value, a: Value, b: Value) => Value> = {
  add: (old, a) => apply(old, '+', a),
  sub: (old, a) => apply(old, '-', a),
  xchg: (_, a) => a,
  cmpxchg: (old, a, b) => select(compare(old, '==', a), b, old),
  min: (old, a) => select(compare(a, '<', old), a, old),
  max: (old, a) => select(compare(a, '>', old), a, old),
  and: (old, a) => apply(old, '&', a),
  or: (old, a) => apply(old, '|', a),
  xor: (old, a) => apply(old, '^', a),
};

/** Reaches JavaScript as a region and an offset. */
const pointerOperand = ({ slots }: Lanes): Operand => [{ regionOf: slots }, slots[1]];
type Pointer = [Region, number];

export function giveResult(emitter: Emitter, result: Variable | undefined, value: Lanes): void {
  if (result) emitStore(emitter, variablePlace(result, emitter.statement!.span), () => value);
}

export function emitAtomic(emitter: Emitter, { operator, pointer, operands, result }: StatementOf<'atomic'>): void {
  const { target: type, space } = pointer.type as PointerType;
  const span = pointer.span;
  const place: Place = pointer.kind === 'address' ? pointer.place : { kind: 'deref', pointer, type, space, span };
  const location = locate(emitter, place);
  const values = operands.map((operand) => emitExpression(emitter, operand));
  const [a, b] = values.map(({ slots }) => slots[0]);
  const access = emitAccess(emitter, location, 'atomic', operator === 'cmpxchg' ? a : undefined);
  if (operator === 'store') return writeCells(emitter, access, values[0]);
  const old = readCells(emitter, access);
  if (operator === 'load') return giveResult(emitter, result, old);
  const sources = operator === 'xchg' ? values : [old, ...values];
  const taints = [emitter.anyTaint(sources.flatMap((source) => source.taints))];
  writeCells(emitter, access, { slots: [emitter.temporary(ATOMICS[operator](old.slots[0], a, b))], taints });
  giveResult(emitter, result, old);
}

export function emitFence(emitter: Emitter, { fences, ordering }: StatementOf<'fence'>): void {
  const { bridge, monitor, mode } = emitter;
  if (ordering && mode.isChecked)
    emitter.line(
      bridge.run(() => monitor.fence(fences, ordering)),
      20,
    );
}

export function emitAsyncCopy(emitter: Emitter, statement: StatementOf<'asyncCopy'>): void {
  const { destination, source, count, stride, event, span } = statement;
  const operands = [destination, source, count, stride, event].map((operand) => emitForAddress(emitter, operand));
  requireSet(emitter, operands, 'index', span);
  const siteOf = (pointer: Expression, kind: 'read' | 'write'): Site => {
    const { target: type, space } = pointer.type as PointerType;
    return emitter.site({ kind, space, span, type });
  };
  const [toSite, fromSite, { machine }] = [siteOf(destination, 'write'), siteOf(source, 'read'), emitter];
  const start = (to: Pointer, from: Pointer, length: number, step: number, joined: number): number => {
    const target = { site: toSite, region: to[0], offset: to[1] };
    return machine.copies.start(target, { site: fromSite, region: from[0], offset: from[1] }, length, step, joined);
  };
  const all = operands.map((operand, index) => (index < 2 ? pointerOperand(operand) : operand.slots[0]));
  const { kind } = zeroOf(event.type).slots[0];
  const started = emitter.temporary(emitter.bridge.ask(kind, start, all), STEPS.asyncCopy);
  giveResult(emitter, statement.result, clean([started]));
}

/** What comes before the wait itself, which is a barrier with no fence. */
export function emitEventList(emitter: Emitter, statement: StatementOf<'waitEvents'>): void {
  const [events, count] = [statement.events, statement.count].map((operand) => emitForAddress(emitter, operand));
  requireSet(emitter, [events, count], 'index', statement.span);
  const { target: type, space } = statement.events.type as PointerType;
  const [site, { machine }] = [emitter.site({ kind: 'read', space, span: statement.span, type }), emitter];
  const wait = (list: Pointer, length: number): void => machine.copies.waitFor(site, list[0], list[1], length);
  emitter.line(emitter.bridge.run(wait, [pointerOperand(events), count.slots[0]]), STEPS.asyncCopy);
}

export function emitPrintf(emitter: Emitter, statement: StatementOf<'printf'>): void {
  const { args, span } = statement;
  const values = args.map((argument) =>
    typeof argument === 'string' ? clean([ZERO]) : emitExpression(emitter, argument),
  );
  requireSet(emitter, values, 'print', span);
  const list = args.map((argument, index) =>
    typeof argument !== 'string' && argument.type.kind === 'pointer'
      ? pointerOperand(values[index])
      : wholeValue(values[index].slots),
  );
  const { output } = emitter.machine;
  const parts = parseFormat(statement.format);
  const print = (printed: Parameters<Output['print']>[2]): void => output.print(statement, parts, printed);
  emitter.line(emitter.bridge.run(print, [list]), STEPS.printf);
}
