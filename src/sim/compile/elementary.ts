/**
 * The commonest math functions on floats, without the call to JavaScript. Each is a series in doubles, far more exact
 * than a float. Only where its error could change the rounding is `ir/arithmetic` asked, so the two always agree.
 */
import { choose, select, type Value } from '../wasm/code';
import { allOf, anyOf, apply, asWhole, compare, convert, literal, reinterpret, unary } from '../wasm/numbers';
import type { Emitter } from './emitter';

/** Far above the relative error of any series here. */
const DOUBT = 2 ** -36;
/** π/2 in two parts, of which the first is short enough to be multiplied exactly. */
const QUARTER_TURN = [1.5707963267341256, 6.077100506506192e-11];
const ERF_SERIES_END = 1.5;
const [NAN, ONE] = [literal('double', NaN), literal('double', 1)];

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** By Estrin's scheme, whose steps need not wait for each other as those of Horner's do. */
function series(emitter: Emitter, x: Value, count: number, coefficient: (power: number) => number): Value {
  let terms = Array.from({ length: count }, (_, power) => literal('double', coefficient(power)));
  for (let power = x; ; power = emitter.temporary(apply(power, '*', power))) {
    const pairs: Value[] = [];
    for (let at = 0; at < terms.length; at += 2)
      pairs.push(terms[at + 1] ? apply(terms[at], '+', apply(terms[at + 1], '*', power)) : terms[at]);
    if (pairs.length === 1) return pairs[0];
    terms = pairs;
  }
}

const unless = (isUnsound: Value, result: Value): Value => select(isUnsound, NAN, result);
/** Where a difference from 1 would have lost too many digits. */
const isNearZero = (x: Value): Value => compare(unary('fabs', x), '<', 2 ** -12);

// Each gives NaN outside the range that it is good for.

/** Far beyond the range of a float, any result that is as far serves. */
function exp(emitter: Emitter, operand: Value): Value {
  return emitter.shared('exp', [operand], 'double', (given) => {
    const farthest = apply(literal('double', 200), 'copysign', given);
    const x = emitter.temporary(choose(compare(unary('fabs', given), '>', 200), farthest, given));
    const twos = emitter.temporary(unary('rint', apply(x, '*', Math.LOG2E)));
    const rest = emitter.temporary(apply(x, '-', apply(twos, '*', Math.LN2)));
    const scale = reinterpret(apply(apply(asWhole(twos), '+', 1023), '<<', 52), 'double');
    const sum = series(emitter, rest, 12, (power) => 1 / factorial(power));
    return apply(sum, '*', scale);
  });
}

function log(emitter: Emitter, operand: Value): Value {
  return emitter.shared('log', [operand], 'double', (x) => {
    const shifted = reinterpret(apply(x, '*', Math.SQRT2), 'long');
    const twos = emitter.temporary(apply(apply(shifted, '>>', 52), '-', 1023));
    const near1 = emitter.temporary(reinterpret(apply(reinterpret(x, 'long'), '-', apply(twos, '<<', 52)), 'double'));
    const ratio = emitter.temporary(apply(apply(near1, '-', 1), '/', apply(near1, '+', 1)));
    const sum = series(emitter, emitter.temporary(apply(ratio, '*', ratio)), 10, (power) => 2 / (2 * power + 1));
    const result = apply(apply(convert(twos, 'double'), '*', Math.LN2), '+', apply(sum, '*', ratio));
    const otherwise = unless(compare(reinterpret(x, 'long'), '!=', 0), literal('double', -Infinity));
    return choose(allOf([compare(x, '>', 0), compare(x, '<', Infinity)]), result, otherwise);
  });
}

/** Of the angle plus so many quarter turns. */
function sine(emitter: Emitter, angle: Value, quarters: number): Value {
  return emitter.shared('sine', [angle, literal('int', quarters)], 'double', (x, extra) => {
    const turns = emitter.temporary(unary('rint', apply(x, '*', 2 / Math.PI)));
    const isExact = emitter.temporary(compare(turns, '==', 0));
    const reduced = QUARTER_TURN.reduce((left, part) => apply(left, '-', apply(turns, '*', part)), x);
    const rest = emitter.temporary(select(isExact, x, reduced));
    const square = emitter.temporary(unary('negate', apply(rest, '*', rest)));
    const quadrant = emitter.temporary(apply(convert(asWhole(turns), 'int'), '+', extra));
    const [even, odd] = [0, 1].map((first) => series(emitter, square, 8, (power) => 1 / factorial(2 * power + first)));
    const size = emitter.temporary(choose(apply(quadrant, '&', 1), even, apply(odd, '*', rest)));
    const isSound = allOf([compare(unary('fabs', x), '<', 2 ** 16), compare(unary('fabs', size), '>', 2 ** -20)]);
    return select(anyOf([isExact, isSound]), select(apply(quadrant, '&', 2), unary('negate', size), size), NAN);
  });
}

/** `sinpi` or `cospi`. Taking off whole half turns first is exact. */
function ofHalfTurns(emitter: Emitter, x: Value, isCosine: boolean): Value {
  const whole = emitter.temporary(unary('rint', x), 0);
  const rest = apply(x, '-', whole);
  const acute = emitter.temporary(isCosine ? apply(literal('double', 0.5), '-', unary('fabs', rest)) : rest, 0);
  const size = emitter.temporary(sine(emitter, apply(acute, '*', Math.PI), 0), 0);
  const isOdd = apply(convert(asWhole(whole), 'int'), '&', 1);
  const isUnsound = anyOf([compare(acute, '==', 0), compare(unary('fabs', x), '>', 2 ** 40)]);
  return unless(isUnsound, select(isOdd, unary('negate', size), size));
}

/** The angle of the point `(x, y)`. */
function angle(emitter: Emitter, rise: Value, run: Value): Value {
  return emitter.shared('angle', [rise, run], 'double', (y, x) => {
    const [height, width] = [y, x].map((side) => emitter.temporary(unary('fabs', side)));
    const slope = emitter.temporary(apply(apply(height, 'min', width), '/', apply(height, 'max', width)));
    const isTurned = emitter.temporary(compare(slope, '>', Math.SQRT2 - 1));
    const rest = emitter.temporary(select(isTurned, apply(apply(slope, '-', 1), '/', apply(slope, '+', 1)), slope));
    const square = emitter.temporary(unary('negate', apply(rest, '*', rest)));
    const sum = apply(
      series(emitter, square, 16, (power) => 1 / (2 * power + 1)),
      '*',
      rest,
    );
    const mirrored = (isMirrored: Value, whole: number, part: Value): Value =>
      select(isMirrored, apply(literal('double', whole), '-', part), part);
    const eighth = emitter.temporary(apply(sum, '+', apply(convert(isTurned, 'double'), '*', Math.PI / 4)));
    const quarter = emitter.temporary(mirrored(compare(height, '>', width), Math.PI / 2, eighth));
    return apply(mirrored(compare(x, '<', 0), Math.PI, quarter), 'copysign', y);
  });
}

/** The other side of a right triangle whose longest is 1. */
const otherSide = (x: Value): Value => unary('sqrt', apply(ONE, '-', apply(x, '*', x)));

function tanh(emitter: Emitter, x: Value): Value {
  const power = emitter.temporary(exp(emitter, apply(x, '*', 2)), 0);
  return unless(isNearZero(x), apply(apply(power, '-', 1), '/', apply(power, '+', 1)));
}

/** `cosh` or `sinh`. */
function hyperbolic(emitter: Emitter, x: Value, operator: '+' | '-'): Value {
  const power = emitter.temporary(exp(emitter, x), 0);
  return apply(apply(power, operator, apply(ONE, '/', power)), '*', 0.5);
}

/** Maclaurin's series, for a size below `ERF_SERIES_END`. */
function erfOfSmall(emitter: Emitter, operand: Value): Value {
  return emitter.shared('erf', [operand], 'double', (x) => {
    const square = emitter.temporary(unary('negate', apply(x, '*', x)));
    return apply(
      x,
      '*',
      series(emitter, square, 22, (n) => 2 / Math.sqrt(Math.PI) / (factorial(n) * (2 * n + 1))),
    );
  });
}

/** The trapezoid rule of `ir/arithmetic`, in fewer terms. */
function erfcOfLarge(emitter: Emitter, operand: Value): Value {
  return emitter.shared('erfc', [operand], 'double', (x) => {
    const step = 0.55;
    const square = emitter.temporary(apply(x, '*', x));
    let sum = apply(literal('double', 0.5), '/', square);
    for (let t = step; t < 5.6; t += step)
      sum = apply(sum, '+', apply(literal('double', Math.exp(-t * t)), '/', apply(square, '+', t * t)));
    const integral = apply(apply(sum, '*', x), '*', (2 * step) / Math.PI);
    const poles = apply(literal('double', 2), '/', apply(exp(emitter, apply(x, '*', (2 * Math.PI) / step)), '-', 1));
    const excess = choose(compare(x, '<', Math.PI / step), poles, literal('double', 0));
    return apply(apply(integral, '*', exp(emitter, unary('negate', square))), '-', excess);
  });
}

function erf(emitter: Emitter, x: Value): Value {
  const large = apply(apply(ONE, '-', erfcOfLarge(emitter, apply(unary('fabs', x), 'min', 6))), 'copysign', x);
  return choose(compare(unary('fabs', x), '<', ERF_SERIES_END), erfOfSmall(emitter, x), large);
}

const erfc = (emitter: Emitter, x: Value): Value =>
  choose(compare(x, '<', ERF_SERIES_END), apply(ONE, '-', erf(emitter, x)), erfcOfLarge(emitter, x));

/** A short quotient leaves the product exact. */
function fmod(emitter: Emitter, x: Value, y: Value): Value {
  const times = emitter.temporary(unary('trunc', apply(x, '/', y)), 0);
  const rest = apply(apply(x, '-', apply(times, '*', y)), 'copysign', x);
  return select(compare(unary('fabs', times), '<', 2 ** 24), rest, NAN);
}

function smoothstep(emitter: Emitter, low: Value, high: Value, x: Value): Value {
  const share = apply(apply(x, '-', low), '/', apply(high, '-', low));
  const t = emitter.temporary(apply(apply(share, 'max', 0), 'min', 1), 0);
  return apply(apply(t, '*', t), '*', apply(literal('double', 3), '-', apply(t, '*', 2)));
}

const powr = (emitter: Emitter, x: Value, y: Value): Value => exp(emitter, apply(y, '*', log(emitter, x)));

/** A small whole exponent is the commonest, and its base may be negative. */
function pow(emitter: Emitter, x: Value, y: Value): Value {
  const times = Number(y.constant);
  if (![2, 3, 4, 5].includes(times)) return powr(emitter, x, y);
  return new Array<Value>(times).fill(x).reduce((product) => apply(product, '*', x));
}

const SERIES: Record<string, (emitter: Emitter, x: Value, y: Value, z: Value) => Value> = {
  fma: (_, x, y, z) => apply(apply(x, '*', y), '+', z),
  exp,
  exp2: (emitter, x) => exp(emitter, apply(x, '*', Math.LN2)),
  exp10: (emitter, x) => exp(emitter, apply(x, '*', Math.LN10)),
  expm1: (emitter, x) => unless(isNearZero(x), apply(exp(emitter, x), '-', 1)),
  log,
  log1p: (emitter, x) => unless(isNearZero(x), log(emitter, apply(x, '+', 1))),
  log10: (emitter, x) => apply(log(emitter, x), '*', Math.LOG10E),
  log2: (emitter, x) => apply(log(emitter, x), '*', Math.LOG2E),
  sin: (emitter, x) => sine(emitter, x, 0),
  sincos: (emitter, x) => sine(emitter, x, 0),
  cos: (emitter, x) => sine(emitter, x, 1),
  sinpi: (emitter, x) => ofHalfTurns(emitter, x, false),
  cospi: (emitter, x) => ofHalfTurns(emitter, x, true),
  tan: (emitter, x) => apply(sine(emitter, x, 0), '/', sine(emitter, x, 1)),
  asin: (emitter, x) => angle(emitter, x, otherSide(x)),
  acos: (emitter, x) => angle(emitter, otherSide(x), x),
  atan: (emitter, x) => angle(emitter, x, ONE),
  atan2: angle,
  sinh: (emitter, x) => unless(isNearZero(x), hyperbolic(emitter, x, '-')),
  cosh: (emitter, x) => hyperbolic(emitter, x, '+'),
  tanh,
  erf,
  erfc,
  cbrt: (emitter, x) => apply(exp(emitter, apply(log(emitter, unary('fabs', x)), '/', 3)), 'copysign', x),
  hypot: (_, x, y) => unary('sqrt', apply(apply(x, '*', x), '+', apply(y, '*', y))),
  fmod,
  smoothstep,
  pow,
  pown: pow,
  powr,
  degrees: (_, x) => apply(x, '*', 180 / Math.PI),
  radians: (_, x) => apply(x, '*', Math.PI / 180),
  sign: (_, x) => apply(x, '/', unary('fabs', x)),
  modf: (_, x) => apply(apply(x, '-', unary('trunc', x)), 'copysign', x),
  fract: (_, x) => unless(compare(x, '==', 0), apply(apply(x, '-', unary('floor', x)), 'min', 1 - 2 ** -24)),
};

/** Nothing if the function has no series. `general` is worked out only where there is doubt. */
export function bySeries(emitter: Emitter, name: string, operands: Value[], general: () => Value): Value | undefined {
  const [x, y, z] = operands.map((operand) => convert(operand, 'double'));
  const estimate = SERIES[name.replace(/^(native|half)_/, '')]?.(emitter, x, y, z);
  if (!estimate) return undefined;
  const kept = emitter.temporary(estimate, 0);
  const [low, high] = [1 - DOUBT, 1 + DOUBT].map((factor) => convert(apply(kept, '*', factor), 'float'));
  return choose(compare(low, '==', high), low, general());
}
