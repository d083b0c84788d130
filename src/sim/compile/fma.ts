/** `fma` of doubles, for which WebAssembly has no instruction, by the method of Boldo and Melquiond. */
import { choose, leave, select, when, type Value } from '../wasm/code';
import { allOf, anyOf, apply, compare, literal, not, reinterpret, unary } from '../wasm/numbers';
import type { Emitter } from './emitter';

/** Within this and its inverse, no step overflows and the product loses no digit. */
const LARGEST = 2 ** 900;

/** Two doubles whose sum is exact. The first is that sum rounded, or its upper half. */
type Pair = [Value, Value];

function halves(emitter: Emitter, x: Value): Pair {
  const scaled = emitter.temporary(apply(x, '*', 2 ** 27 + 1));
  const high = emitter.temporary(apply(scaled, '-', apply(scaled, '-', x)));
  return [high, emitter.temporary(apply(x, '-', high))];
}

function exactSum(emitter: Emitter, a: Value, b: Value): Pair {
  const sum = emitter.temporary(apply(a, '+', b));
  const addend = emitter.temporary(apply(sum, '-', a));
  return [sum, emitter.temporary(apply(apply(a, '-', apply(sum, '-', addend)), '+', apply(b, '-', addend)))];
}

/** An inexact sum is made odd, so that rounding it again is right. */
function toOdd([sum, error]: Pair): Value {
  const bits = reinterpret(sum, 'long');
  const truncated = apply(bits, '+', apply(apply(bits, '^', reinterpret(error, 'long')), '>>', 63));
  return select(compare(error, '==', 0), sum, reinterpret(apply(truncated, '|', 1), 'double'));
}

/** `general` is worked out only for operands that are very large or small. */
export function fusedProduct(emitter: Emitter, operands: Value[], general: Value): Value {
  const fused = emitter.shared('fma', operands, 'double', (a, b, c) => {
    const product = emitter.temporary(apply(a, '*', b));
    emitter.line(when(anyOf([compare(a, '==', 0), compare(b, '==', 0)]), leave(apply(product, '+', c))));
    const fit = [a, b, c, product].map((value) => compare(unary('fabs', value), '<', LARGEST));
    const isSound = allOf([...fit, compare(unary('fabs', product), '>', 1 / LARGEST)]);
    emitter.line(when(not(isSound), leave(literal('double', NaN))));
    const [first, second] = [halves(emitter, a), halves(emitter, b)];
    const parts = first.flatMap((x) => second.map((y) => apply(x, '*', y)));
    const lost = emitter.temporary(parts.reduce((sum, part) => apply(sum, '+', part), unary('negate', product)));
    const [high, low] = exactSum(emitter, c, product);
    return apply(high, '+', toOdd(exactSum(emitter, low, lost)));
  });
  const result = emitter.temporary(fused, 0);
  return choose(compare(result, '==', result), result, general);
}
