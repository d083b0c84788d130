/** Every `Operation` of the IR as WGSL. docs/numbers.md describes the mapping. */
import { constantValue } from '../../ir/fold';
import type { Expression, Operation, Scalar } from '../../ir/tree';
import type { NumericType } from '../../ir/types';
import type { Code } from '../code';
import type { Library } from '../library/library';
import { emitBuiltin } from './builtins';
import { emitConstant } from './constants';
import { emitConvert } from './conversions';
import { emitBinary, emitCompare, emitUnary } from './operators';
import { emitReinterpret } from './reinterpret';
import { typed, type Operand, type Site } from './site';
import { isNativeVector } from './types';

export { emitConstant } from './constants';
export { isNativeVector, numericTypeText } from './types';

/** The scalar inside `vec4f(scalar)`, in parentheses unless it is plainly a name, a literal, an access or a call. */
function spreadScalar(code: Code): Code | undefined {
  const text = /^vec[234][fiu]\((.+)\)$/.exec(code.text)?.[1];
  if (text === undefined || code.operator) return undefined;
  let depth = 0;
  for (const character of text) {
    if ('(['.includes(character)) depth++;
    if (')]'.includes(character)) depth--;
    if (depth === 0 && ' -~*'.includes(character)) return { text, operator: 'any' };
  }
  return { text };
}

function describeOperand(expression: Expression, code: Code, library: Library): Operand {
  const type = expression.type as NumericType;
  const value = constantValue(expression);
  const values = value === undefined ? undefined : ([value].flat() as Scalar[]);
  const operand = { ...typed(code, type), values };
  if (type.kind !== 'vector' || !isNativeVector(type)) return operand;
  if (values?.every((lane) => Object.is(lane, values[0]))) {
    return { ...operand, spread: emitConstant(type.element, values[0], library) };
  }
  const isSpread =
    expression.kind === 'compose' && expression.parts.every((part, i) => !i && part.type.kind === 'scalar');
  return isSpread ? { ...operand, spread: spreadScalar(code) } : operand;
}

/** At least one operand must be a run-time value, except in an integer division by zero. */
export function emitOperation(op: Operation, operands: Code[], library: Library): Code {
  const described = op.operands.map((expression, index) => describeOperand(expression, operands[index], library));
  const { text, operator } = emit(op, { type: op.type, operands: described, library });
  return { text, operator };
}

function emit(op: Operation, site: Site): Code {
  switch (op.kind) {
    case 'unary':
      return emitUnary(op.operator, site);
    case 'binary':
      return emitBinary(op.operator, site);
    case 'compare':
      return emitCompare(op.operator, site);
    case 'convert':
      return emitConvert(op, site);
    case 'reinterpret':
      return emitReinterpret(site);
    case 'builtin':
      return emitBuiltin(op.name, site);
  }
}
