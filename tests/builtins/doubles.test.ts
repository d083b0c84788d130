/** The built-ins on doubles where their short polynomials and reductions are weakest, in both forms of a shader. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { USUAL_TUNING } from '../../src/wgsl/tuning';
import { runKernel } from '../support/run';
import { bufferOf, ulpError } from './evaluate';
import { copysign, fma, rint, wholePower } from './references';
import { samples } from './samples';

const COUNT = Number(process.env.RANDOM_DOUBLES ?? 4096);

const between = (min, max) =>
  fc.noBias(fc.bigInt({ min: 0n, max: 2n ** 64n })).map((bits) => min + ((max - min) * Number(bits)) / 2 ** 64);
const whole = (min, max) => between(min, max + 1).map(Math.floor);
/** Either sign, and a size between two powers of two. */
const sized = (min, max) =>
  fc.tuple(between(-1, 1), between(min, max)).map(([sign, power]) => copysign(2 ** power, sign));
/** Each value itself, or off it by anything from an ulp up. */
const near = (values) => fc.tuple(values, sized(-58, -4)).map(([value, part]) => value + value * part);
const alone = (...kinds) => kinds.map((kind) => fc.tuple(kind));

/** The results that are too far from their references or differ between the forms. The table is as for `checksOf`. */
async function faults(kinds, table) {
  const usual = samples({ a: 'double', b: 'double', c: 'double' }, COUNT / 8);
  const rows = [
    ...fc.sample(fc.noBias(fc.oneof(...kinds)), { seed: 1, numRuns: COUNT }).map(([a, b = 0, c = 0]) => [a, b, c]),
    ...usual.a[1].map((a, at) => [a, usual.b[1][at], usual.c[1][at]]),
  ];
  const checks = Object.entries(table);
  const source = `kernel void k(global const double *in, global double *out) {
    int i = get_global_id(0);
    double a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
    ${checks.map(([text], slot) => `out[i + ${slot * rows.length}] = ${text};`).join('\n')}
  }`;
  const buffers = {
    in: bufferOf(['double', rows.flat()]),
    out: { type: 'double', count: checks.length * rows.length },
  };
  const run = { buffers, global: [rows.length] };
  const plain = (await runKernel(source, 'gpu', { ...run, tuned: false })).values.out;
  const tuned = await runKernel(source, 'gpu', { ...run, tuned: true, tuning: USUAL_TUNING });
  expect(tuned.shaders[0].tuned).toBe(true);
  return checks.flatMap(([text, [ulps, reference]], slot) =>
    rows
      .map((row, at) => [row, plain[slot * rows.length + at], tuned.values.out[slot * rows.length + at]])
      .filter(([row, got, quick]) => !Object.is(got, quick) || ulpError('double', got, reference(...row)) > ulps)
      .slice(0, 2)
      .map(([row, got, quick]) => `${text} at (${row}) is ${got}, tuned ${quick}, not ${reference(...row)}`),
  );
}

// JavaScript's functions and ours each give a neighbour of the true value. ulpError counts two across a power of two.
test('angles near multiples of pi / 4, and on both sides of the short reduction', async () => {
  const eighths = fc.oneof(whole(-16, 16), whole(0, 100_000)).map((count) => (count * Math.PI) / 4);
  const kinds = alone(near(eighths), between(-7, 7), sized(-30, 18), near(fc.constantFrom(0.5, 65536)));
  expect(await faults(kinds, { 'sin(a)': [1, Math.sin], 'cos(a)': [1, Math.cos], 'tan(a)': [1, Math.tan] })).toEqual(
    [],
  );
});

test('exponentials over their range, near 0 and where the power of two changes', async () => {
  const halves = whole(-2200, 2200).map((count) => count / 2);
  const kinds = alone(between(-1100, 1100), sized(-60, 14), near(halves), near(halves.map((x) => x * Math.LN2)));
  const table = {
    'exp(a)': [1, Math.exp],
    'exp2(a)': [1, (a) => 2 ** a],
    'exp10(a)': [1, (a) => 10 ** a],
    'expm1(a)': [2, Math.expm1],
  };
  expect(await faults(kinds, table)).toEqual([]);
});

test('logarithms and roots near 1 and near powers of sqrt(2)', async () => {
  const kinds = alone(near(whole(-4, 4).map((count) => Math.SQRT2 ** count)), between(0, 4), sized(-1074, 1024));
  const table = {
    'log(a)': [1, Math.log],
    'log2(a)': [2, Math.log2],
    'log10(a)': [2, Math.log10],
    'log1p(a)': [1, Math.log1p],
    'cbrt(a)': [1, Math.cbrt],
    'rsqrt(a)': [1, (a) => 1 / Math.sqrt(a)],
  };
  expect(await faults(kinds, table)).toEqual([]);
});

test('powers out to the ends of the range, also of bases near 1', async () => {
  const bases = fc.oneof(near(fc.constantFrom(1, Math.SQRT2, Math.SQRT1_2)), between(0, 4));
  const kinds = [fc.tuple(bases, between(-1080, 1030)).map(([a, power]) => [a, Math.round(power / Math.log2(a))])];
  expect(await faults(kinds, { 'pow(a, b)': [7, wholePower] })).toEqual([]);
});

test('whole powers that a double holds are exact', async () => {
  const rows = [2, 3, 5, 7, 10, 11, 63, 1000].flatMap((base) =>
    Array.from({ length: Math.floor(53 / Math.log2(base)) }, (_, at) => [base, at + 1]),
  );
  const outcome = await runKernel(
    'kernel void k(global double2 *io) { double2 v = io[get_global_id(0)]; io[get_global_id(0)].x = pow(v.x, v.y); }',
    'gpu',
    { buffers: { io: bufferOf(['double', rows.flat()]) }, global: [rows.length] },
  );
  expect(outcome.values.io).toEqual(rows.flatMap(([base, power]) => [Number(BigInt(base) ** BigInt(power)), power]));
});

test('the angles of slopes near eighths, in every quadrant', async () => {
  const slopes = fc.oneof(near(whole(-8, 8).map((count) => count / 8)), between(-1, 1));
  const flat = fc.tuple(slopes, sized(-8, 8)).map(([slope, run]) => [slope * run, run]);
  const table = { 'atan2(a, b)': [1, Math.atan2], 'atan(a / b)': [1, (a, b) => Math.atan(a / b)] };
  expect(await faults([flat, flat.map((row) => row.toReversed())], table)).toEqual([]);
});

// NVIDIA's compiler sees other code where an operand's low word is a constant zero.
test('a constant is divided exactly', async () => {
  const table = { '1 / a': [0, (a) => 1 / a], '255 / a': [0, (a) => 255 / a], '0.1 / a': [0, (a) => 0.1 / a] };
  expect(await faults(alone(sized(-30, 30), near(whole(1, 300))), table)).toEqual([]);
});

test('fma rounds once, through ties and cancellation, and mad twice', async () => {
  const factor = fc.oneof(sized(-3, 3), whole(-40, 40), near(fc.constant(1)), sized(505, 515), sized(-515, -505));
  const ratio = fc.oneof(sized(-60, 60), near(fc.constant(-1)), whole(-2, 2));
  const kinds = [fc.tuple(factor, factor, ratio).map(([a, b, times]) => [a, b, a * b * times])];
  const table = {
    'fma(a, b, c)': [0, (a, b, c) => fma('double', a, b, c)],
    'mad(a, b, c)': [0, (a, b, c) => a * b + c],
  };
  expect(await faults(kinds, table)).toEqual([]);
});

test('rounding to whole numbers near halves of every size', async () => {
  const kinds = alone(near(sized(-2, 55).map((x) => Math.round(2 * x) / 2)));
  const table = {
    'floor(a)': [0, Math.floor],
    'ceil(a)': [0, Math.ceil],
    'trunc(a)': [0, Math.trunc],
    'rint(a)': [0, rint],
    'round(a)': [0, (a) => copysign(Math.round(Math.abs(a)), a)],
  };
  expect(await faults(kinds, table)).toEqual([]);
});
