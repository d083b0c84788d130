/** The built-ins on one lane that are written out as instructions. They must agree with `ir/arithmetic`, bit for bit. */
import { INTEGER_RANGES, isIntegerName } from '../../ir/arithmetic/integers';
import { operandElement } from '../../ir/arithmetic/lanes';
import type { ExpressionOf } from '../../ir/tree';
import { elementOf, type IntegerName, type ScalarName } from '../../ir/types';
import { select, type Value } from '../wasm/code';
import { anyOf, apply, asInteger, compare, convert, literal, reinterpret, unary, unsigned } from '../wasm/numbers';
import type { Emitter } from './emitter';
import { decodeHalf, encodeHalf } from './halves';
import { answer, bitsOf, negated, saturated, wrap } from './inline';

type Builtins = Record<string, (a: Value, b: Value, c: Value) => Value>;

/** By the type of the operands. Each table is made when a kernel first needs it. */
export type InlineBuiltins = Partial<Record<ScalarName, Builtins>>;

const TESTS: Builtins = {
  isequal: (a, b) => compare(a, '==', b),
  isnotequal: (a, b) => compare(a, '!=', b),
  isgreater: (a, b) => compare(a, '>', b),
  isgreaterequal: (a, b) => compare(a, '>=', b),
  isless: (a, b) => compare(a, '<', b),
  islessequal: (a, b) => compare(a, '<=', b),
  signbit: (a) => compare(asInteger(a), '<', 0),
  isnan: (a) => compare(a, '!=', a),
  isinf: (a) => compare(unary('fabs', a), '==', Infinity),
  isfinite: (a) => compare(unary('fabs', a), '<', Infinity),
};

/** The high half of the product of two 64-bit numbers. */
function highProduct(emitter: Emitter, first: Value, second: Value): Value {
  return emitter.shared(`high ${first.kind}`, [first, second], first.kind, (a, b) => {
    const [low, high] = [(x: Value): Value => apply(x, '&', 0xffffffffn), (x: Value): Value => apply(x, '>>', 32)];
    const carry = high(unsigned(apply(low(a), '*', low(b))));
    const middle = emitter.temporary(apply(apply(high(a), '*', low(b)), '+', carry));
    const other = apply(apply(low(a), '*', high(b)), '+', low(middle));
    return apply(apply(apply(high(a), '*', high(b)), '+', high(middle)), '+', high(other));
  });
}

function integerBuiltins(emitter: Emitter, name: IntegerName): Builtins {
  const { bits, isSigned, min: least, max: most } = INTEGER_RANGES[name];
  const keep = (value: Value): Value => emitter.temporary(value, 0);
  const wide = (value: Value): Value => convert(value, 'long');
  const min = (a: Value, b: Value): Value => select(compare(b, '<', a), b, a);
  const max = (a: Value, b: Value): Value => select(compare(a, '<', b), b, a);
  const mean = (a: Value, b: Value, odd: '&' | '|'): Value =>
    apply(apply(apply(a, '>>', 1), '+', apply(b, '>>', 1)), '+', apply(apply(a, odd, b), '&', 1));
  const high = (a: Value, b: Value): Value =>
    bits === 64 ? highProduct(emitter, a, b) : convert(apply(apply(wide(a), '*', wide(b)), '>>', bits), a.kind);
  const anyWidth: Builtins = {
    min,
    max,
    clamp: (value, low, high) => min(keep(max(value, low)), high),
    abs: (a) => select(compare(a, '<', 0), negated(a), a),
    abs_diff: (a, b) => select(compare(a, '<', b), apply(b, '-', a), apply(a, '-', b)),
    bitselect: (a, b, mask) => apply(a, '^', apply(apply(a, '^', b), '&', mask)),
    hadd: (a, b) => mean(a, b, '&'),
    rhadd: (a, b) => mean(a, b, '|'),
    mul24: (a, b) => apply(a, '*', b),
    mad24: (a, b, c) => apply(apply(a, '*', b), '+', c),
    mul_hi: high,
    mad_hi: (a, b, c) => apply(high(a, b), '+', c),
    decode_half: (a) => decodeHalf(emitter, a),
  };
  const belowLong: Builtins = {
    add_sat: (a, b) => saturated(emitter, keep(apply(wide(a), '+', wide(b))), 'long', name),
    sub_sat: (a, b) => saturated(emitter, keep(apply(wide(a), '-', wide(b))), 'long', name),
    mad_sat: (a, b, c) => {
      const kind = isSigned ? 'long' : 'ulong';
      return saturated(emitter, keep(convert(apply(apply(wide(a), '*', wide(b)), '+', wide(c)), kind)), kind, name);
    },
    upsample: (a, b) => apply(apply(wide(a), '<<', bits), '|', wide(b)),
  };
  /** `signs` is negative where a signed result has overflowed. */
  const unlessOver = (signs: Value, a: Value, result: Value): Value =>
    select(compare(signs, '<', 0), apply(apply(a, '>>', 63), '^', most), result);
  const onLong: Builtins = {
    add_sat: (a, b) => {
      const sum = keep(apply(a, '+', b));
      if (!isSigned) return select(compare(sum, '<', a), literal(a.kind, most), sum);
      return unlessOver(apply(apply(a, '^', sum), '&', apply(b, '^', sum)), a, sum);
    },
    sub_sat: (a, b) => {
      const rest = keep(apply(a, '-', b));
      if (!isSigned) return select(compare(a, '<', b), literal(a.kind, least), rest);
      return unlessOver(apply(apply(a, '^', b), '&', apply(a, '^', rest)), a, rest);
    },
  };
  const fromInt: Builtins = {
    clz: (a) => unary('clz', a),
    popcount: (a) => unary('popcount', a),
    rotate: (a, b) => apply(a, 'rotate', b),
  };
  const ownBits = (a: Value): Value => apply(a, '&', 2 ** bits - 1);
  const belowInt: Builtins = {
    clz: (a) => apply(unary('clz', ownBits(a)), '-', 32 - bits),
    popcount: (a) => unary('popcount', ownBits(a)),
    rotate: (a, b) => apply(apply(ownBits(a), '*', 0xffffffff / (2 ** bits - 1)), 'rotate', b),
  };
  return { ...anyWidth, ...(bits < 64 ? belowLong : onLong), ...(bits < 32 ? belowInt : fromInt) };
}

function realBuiltins(emitter: Emitter): Builtins {
  const fmin = (a: Value, b: Value): Value => select(anyOf([compare(b, '<', a), compare(a, '!=', a)]), b, a);
  const fmax = (a: Value, b: Value): Value => select(anyOf([compare(a, '<', b), compare(a, '!=', a)]), b, a);
  const direct = (['fabs', 'ceil', 'floor', 'trunc', 'rint', 'sqrt'] as const).map((name) => [
    name,
    (a: Value) => unary(name, a),
  ]);
  return {
    ...Object.fromEntries(direct),
    fmin,
    fmax,
    min: fmin,
    max: fmax,
    clamp: (value, low, high) => fmin(emitter.temporary(fmax(value, low), 0), high),
    copysign: (a, b) => apply(a, 'copysign', b),
    encode_half_rte: (a) => encodeHalf(emitter, a),
    round: (a) => {
      const belowHalf = literal(a.kind, 0.5 - 2 ** (a.kind === 'float' ? -25 : -54));
      return unary('trunc', apply(a, '+', apply(belowHalf, 'copysign', a)));
    },
    divide: (a, b) => apply(a, '/', b),
    recip: (a) => apply(literal(a.kind, 1), '/', a),
    rsqrt: (a) => convert(apply(literal('double', 1), '/', unary('sqrt', convert(a, 'double'))), a.kind),
    mad: (a, b, c) => apply(apply(a, '*', b), '+', c),
    mix: (a, b, weight) => apply(a, '+', apply(apply(b, '-', a), '*', weight)),
    step: (edge, x) => select(compare(x, '<', edge), literal(x.kind, 0), literal(x.kind, 1)),
    bitselect: (...operands) => {
      const [a, b, mask] = operands.map((value) => reinterpret(value, value.kind === 'float' ? 'int' : 'long'));
      return reinterpret(apply(a, '^', apply(apply(a, '^', b), '&', mask)), operands[0].kind);
    },
  };
}

export const hasTopBit = (lane: Value, name: ScalarName): Value =>
  convert(apply(apply(unsigned(lane), '>>', bitsOf(name) - 1), '&', 1), 'int');

/** Whether `select` takes its second operand. */
export function isChosen(call: ExpressionOf<'builtin'>, condition: Value): Value {
  if (call.type.kind === 'scalar') return compare(condition, '!=', 0);
  return hasTopBit(condition, operandElement(call, 2));
}

export function inlineBuiltin(emitter: Emitter, call: ExpressionOf<'builtin'>, [a, b, c]: Value[]): Value | undefined {
  const [name, element] = [call.name.replace(/^(native|half)_/, ''), operandElement(call)];
  if (name === 'select') return select(isChosen(call, c), b, a);
  if (name in TESTS) return answer(TESTS[name](a, b, c), call.type);
  if (element === 'float' || element === 'double')
    return (emitter.builtins.float ??= realBuiltins(emitter))[name]?.(a, b, c);
  if (!isIntegerName(element)) return undefined;
  const result = (emitter.builtins[element] ??= integerBuiltins(emitter, element))[name]?.(a, b, c);
  return result && wrap(result, elementOf(call.type).name);
}
