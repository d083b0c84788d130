/**
 * A literal such as `0.5` is a `double` in C, and doubles are slow on WebGPU. So what is `double` only because of such
 * literals is built twice. The `float` form stands in the tree, and the `double` form takes its place wherever the
 * value meets a declared `double`.
 */
import { constant } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import type { Expression } from '../../ir/tree';
import { FLOAT } from '../../ir/types';
import { DOUBLE, holds } from './classify';

const SMALLEST_FLOAT = 2 ** -126;

const doubleForms = new WeakMap<Expression, Expression>();

export const doubleFormOf = (expression: Expression): Expression | undefined => doubleForms.get(expression);

export function withDoubleForm(asFloat: Expression, asDouble: Expression): Expression {
  const marked = { ...asFloat };
  doubleForms.set(marked, asDouble);
  return marked;
}

/** A number that no `float` comes near, such as `1e300`, stays a `double`. */
export function bareDouble(value: number, span: Span): Expression {
  const size = Math.abs(value);
  const isOutOfRange = size > 0 && size < Infinity && (size < SMALLEST_FLOAT || Math.fround(size) === Infinity);
  const asDouble = constant(DOUBLE, value, span);
  return isOutOfRange ? asDouble : withDoubleForm(constant(FLOAT, value, span), asDouble);
}

/** `build` must emit nothing, since it may run twice. */
export function inBothPrecisions(operands: Expression[], build: (operands: Expression[]) => Expression): Expression {
  const isDecided = ({ type }: Expression): boolean => type.kind !== 'scalar' || type.name === 'double';
  if (!operands.some(doubleFormOf) || operands.some(isDecided)) return build(operands);
  const asDouble = build(operands.map((operand) => doubleFormOf(operand) ?? operand));
  const isDouble = holds(asDouble.type, 'double');
  if (asDouble.kind === 'constant') return isDouble ? bareDouble(asDouble.value as number, asDouble.span) : asDouble;
  return isDouble ? withDoubleForm(build(operands), asDouble) : build(operands);
}
