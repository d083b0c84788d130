/** Constructors for the statements that passes add. */
import { assign, binary, compare, constant, declare, read, temporary } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import { fold } from '../../ir/fold';
import type { BinaryOperator, Expression, Place, Statement, StatementOf, Variable, WorkItemQuery } from '../../ir/tree';
import { BOOL, elementOf, INT, isNumeric, sizeOf, UINT, type ArrayType, type ScalarType } from '../../ir/types';

/** A statement may carry an explanation for the WGSL view. Passes copy it along with the rest of the node. */
export type Noted = Statement & { note?: string };

export const withNote = (statement: Statement, note: string): Noted => ({ ...statement, note });

export const int = (value: number, span: Span): Expression => constant(INT, value | 0, span);
export const uint = (value: number, span: Span): Expression => constant(UINT, value >>> 0, span);
export const bool = (value: boolean, span: Span): Expression => constant(BOOL, Number(value), span);

export function choose(condition: Expression, ifTrue: Expression, ifFalse: Expression): Expression {
  return fold({ kind: 'conditional', type: ifTrue.type, condition, ifTrue, ifFalse, span: condition.span });
}

export function loop(parts: Partial<StatementOf<'loop'>> & { span: Span }): StatementOf<'loop'> {
  return {
    kind: 'loop',
    form: 'for',
    init: [],
    test: [],
    condition: bool(true, parts.span),
    body: [],
    step: [],
    ...parts,
  };
}

/** Runs the body with `counter` at 0, 1 and so on, up to `count`. */
export function countingLoop(counter: Variable, count: Expression, body: Statement[]): StatementOf<'loop'> {
  const { span } = count;
  const number = (value: number): Expression => constant(counter.type as ScalarType, value, span);
  const step = [assign(counter, binary('+', read(counter, span), number(1)))];
  return loop({
    init: [declare(counter, number(0))],
    condition: compare('<', read(counter, span), count),
    step,
    body,
    span,
  });
}

/** Runs the body `count` times. Tint adds an exit of its own to a loop that counts up to anything but a constant. */
export function repeating(count: Expression, body: Statement[]): StatementOf<'loop'> {
  const { span } = count;
  const left = temporary('turns_left', UINT, span);
  const step = [assign(left, binary('-', read(left), uint(1, span)))];
  return loop({ init: [declare(left, count)], condition: compare('>', read(left), uint(0, span)), step, body, span });
}

/** The members or elements of a place, each with its offset there. */
export function partsOf(base: Place): [Place, number][] {
  const { type, space, span } = base;
  if (type.kind === 'struct')
    return type.members.map((member) => [
      { kind: 'member', base, member, type: member.type, space, span },
      member.offset,
    ]);
  const { element, length } = type as ArrayType;
  return Array.from({ length }, (_, at) => [
    { kind: 'element', base, index: int(at, span), type: element, space, span },
    at * sizeOf(element),
  ]);
}

/** A block that `break` leaves and `continue` passes through. */
export function breakable(body: Statement[], span: Span): Statement {
  return { kind: 'switch', value: int(0, span), cases: [{ values: [], isDefault: true, body }], span };
}

const isConstant = (expression: Expression, value: number): boolean =>
  expression.kind === 'constant' && expression.value === value;

/** A folded operation on 32-bit integers, without the additions of 0 and multiplications by 1. */
export function arithmetic(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  const neutral = { '+': 0, '-': 0, '*': 1, '/': 1 }[operator as string];
  if (neutral !== undefined && isConstant(right, neutral)) return left;
  if ((operator === '+' || operator === '*') && isConstant(left, neutral!)) return right;
  if (operator === '%' && isConstant(right, 1)) return { ...right, value: 0 } as Expression;
  return fold(binary(operator, left, right));
}

export function workItem(query: WorkItemQuery, dimension: number, span: Span): Expression {
  return { kind: 'workItem', type: UINT, query, dimension: uint(dimension, span), span };
}

/** The work-item's linear local id, and how many its group has. */
export function groupShape(span: Span): { index: Expression; size: Expression } {
  let [index, size] = [uint(0, span), uint(1, span)];
  for (const dimension of [0, 1, 2]) {
    index = arithmetic('+', index, arithmetic('*', workItem('get_local_id', dimension, span), size));
    size = arithmetic('*', size, workItem('get_local_size', dimension, span));
  }
  return { index, size };
}

/** Equal for places that are written alike. */
export function spellingOf(place: Place): string {
  return JSON.stringify(place, (key, value: unknown) => {
    if (key === 'span' || key === 'type') return undefined;
    return typeof value === 'bigint' ? String(value) : value;
  });
}

/** What a node counts as in estimates of size and time. One that becomes a routine counts as several. */
export function costOfNode({ kind, type }: Expression): number {
  const isRoutine = kind === 'builtin' || kind === 'imageRead' || (isNumeric(type) && sizeOf(elementOf(type)) > 4);
  return isRoutine ? 12 : 1;
}
