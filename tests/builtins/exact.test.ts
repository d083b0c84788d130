/** Floating-point operations whose result OpenCL fixes to the last bit. */
import { describe, expect, test } from 'vitest';
import { checksOf, FLOATING, mismatches, valuesOf } from './evaluate';
import { copysign, exponentOf, fma, isNegative, narrow, remquo, rint, roundTo, ticks } from './references';
import { samples } from './samples';

const isOrdinary = (x) => Number.isFinite(x) && x !== 0;
const hasNan = (...values) => values.some(Number.isNaN);

function extreme(pick) {
  // Either zero may be the larger.
  return (a, b) => (a === 0 && b === 0 ? undefined : hasNan(a) ? b : hasNan(b) ? a : pick(a, b));
}

function nextafter(type, x, y) {
  if (hasNan(x, y)) return NaN;
  if (x === y) return y;
  if (!Number.isFinite(x)) return roundTo(type, BigInt(Math.sign(x)), 2000, 'rtz');
  return roundTo(type, 2n * ticks(x) + (y > x ? 1n : -1n), -1075, y > x ? 'rtp' : 'rtn');
}

const ARITHMETIC = {
  'a + b': (a, b) => a + b,
  'a - b': (a, b) => a - b,
  'a * b': (a, b) => a * b,
  'a / b': (a, b) => a / b,
  '-a': (a) => -a,
  'sqrt(a)': (a) => Math.sqrt(a),
  'sqrt(a * a)': (a) => Math.sqrt(a * a),
  'a * b / b': (a, b) => (a * b) / b,
};

test('double arithmetic is correctly rounded, with denormals, infinities and NaN', async () => {
  expect(await mismatches(samples({ a: 'double', b: 'double' }, 16384), checksOf('double', ARITHMETIC))).toEqual([]);
});

test('double arithmetic works on vectors', async () => {
  const inputs = samples({ a: 'double', b: 'double' }, 384);
  expect(await mismatches(inputs, checksOf('double', ARITHMETIC), { lanes: 3 })).toEqual([]);
});

describe.each(FLOATING)('%s', (type) => {
  const belowOne = type === 'float' ? 1 - 2 ** -24 : 1 - 2 ** -53;
  const smallestNormal = type === 'float' ? 2 ** -126 : 2 ** -1022;

  test('rounding, remainders and parts', async () => {
    const checks = checksOf(type, {
      'floor(a)': Math.floor,
      'ceil(a)': Math.ceil,
      'trunc(a)': Math.trunc,
      'rint(a)': rint,
      'round(a)': (a) => copysign(Math.round(Math.abs(a)), a),
      'fabs(a)': Math.abs,
      'sign(a)': (a) => (hasNan(a) ? 0 : Math.sign(a)),
      'copysign(a, b)': (a, b) => (hasNan(b) ? undefined : copysign(a, b)),
      'fmin(a, b)': extreme(Math.min),
      'fmax(a, b)': extreme(Math.max),
      'minmag(a, b)': extreme((a, b) => (a === -b ? -Math.abs(a) : Math.abs(a) < Math.abs(b) ? a : b)),
      'maxmag(a, b)': extreme((a, b) => (a === -b ? Math.abs(a) : Math.abs(a) > Math.abs(b) ? a : b)),
      'fdim(a, b)': (a, b) => (a <= b ? 0 : a - b),
      'step(a, b)': (a, b) => (b < a ? 0 : 1),
      'fma(a, b, c)': (a, b, c) => fma(type, a, b, c),
      'fma(a, b, -(a * b))': (a, b) =>
        Math.abs(a * b) < smallestNormal ? undefined : fma(type, a, b, -narrow(type, a * b)),
      'fmod(a, b)': (a, b) => a % b,
      'remainder(a, b)': (a, b) => remquo(a, b)[0],
      'nextafter(a, b)': (a, b) => nextafter(type, a, b),
      'ldexp(a, n)': (a, b, c, n) =>
        isOrdinary(a) ? roundTo(type, ticks(a), Math.max(Math.min(Number(n), 3000), -3000) - 1074) : a,
      'logb(a)': (a) => (isOrdinary(a) ? exponentOf(a) : Math.log(Math.abs(a))),
      'frexp(a, &n)': (a) => (isOrdinary(a) ? roundTo(type, ticks(a), -1075 - exponentOf(a)) : a),
      'modf(a, &c)': (a) => copysign(Math.abs(a) === Infinity ? 0 : a % 1, a),
      'fract(a, &c)': (a) => (isOrdinary(a) ? Math.min(a - Math.floor(a), belowOne) : hasNan(a) ? a : copysign(0, a)),
    });
    const wholeChecks = checksOf('int', {
      'ilogb(a)': (a) => (isOrdinary(a) ? exponentOf(a) : a === 0 ? -(2 ** 31) : 2 ** 31 - 1),
      '(frexp(a, &n), n)': (a) => (isOrdinary(a) ? exponentOf(a) + 1 : 0),
      '(remquo(a, b, &n), n)': (a, b) => remquo(a, b)[1],
    });
    const inputs = samples({ a: type, b: type, c: type, n: 'int' }, 2048);
    expect(await mismatches(inputs, [...checks, ...wholeChecks])).toEqual([]);
  });

  test.each([1, 4, 8])('tests on %i lanes', async (lanes) => {
    const table = {
      'a == b': (a, b) => a === b,
      'a != b': (a, b) => a !== b,
      'a != a': (a) => hasNan(a),
      'a < b': (a, b) => a < b,
      'a >= b': (a, b) => a >= b,
      'isgreater(a, b)': (a, b) => a > b,
      'islessequal(a, b)': (a, b) => a <= b,
      'isnotequal(a, b)': (a, b) => a !== b,
      'islessgreater(a, b)': (a, b) => a < b || a > b,
      'isordered(a, b)': (a, b) => !hasNan(a, b),
      'isunordered(a, b)': hasNan,
      'isnan(a)': (a) => hasNan(a),
      'isinf(a)': (a) => Math.abs(a) === Infinity,
      'isfinite(a)': Number.isFinite,
      'isnormal(a)': (a) => Number.isFinite(a) && Math.abs(a) >= smallestNormal,
      'signbit(a)': (a) => (hasNan(a) ? undefined : isNegative(a)),
    };
    const checks = checksOf(type === 'double' && lanes > 1 ? 'long' : 'int', table).map((check) => ({
      ...check,
      reference: (a, b) => check.reference(a, b) && (lanes > 1 ? -1 : 1),
    }));
    expect(await mismatches(samples({ a: type, b: type }, 1024), checks, { lanes })).toEqual([]);
  });
});

test('powers and logarithms that learners expect to be exact are', async () => {
  const expressions = ['pow(10 * one, 2 * one)', 'pow(-2 * one, 3 * one)', 'pow(2 * one, 30 * one)', 'pow(zero, zero)'];
  const more = ['log2(1024 * one)', 'log10(1000 * one)', 'exp(zero)', 'cbrt(27 * one)', 'pow(10 * (double)one, 15.0)'];
  expect(await valuesOf('double', [...expressions, ...more])).toEqual([100, -8, 2 ** 30, 1, 10, 3, 1, 3, 1e15]);
});
