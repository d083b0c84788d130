/** Seeded inputs that mix edge cases with values of every size. */
import fc from 'fast-check';
import { FLOATING, wrap } from './evaluate';

const withNegatives = (values) => values.flatMap((value) => [value, -value]);

const COMMON = withNegatives([0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 10, Infinity, NaN]);
const RARE = withNegatives([
  ...[Math.PI / 2, Math.PI, 1.5 * Math.PI, 252.898208618164, 0.49999999999999994, 87.3, 88.7, 89.4, 709.7, 744],
  ...[127.5, 255.5, 65504, 65520, 2 ** -14, 2 ** -25, 2 ** 24, 2 ** 31, 2 ** 32, 2 ** 53, 2 ** 63, 2 ** 64],
  ...[2 ** -126, (2 - 2 ** -23) * 2 ** 127, Number.MIN_VALUE, 1e-310, 2 ** -1022, Number.MAX_VALUE],
  // The double that lies closest to a multiple of pi / 2.
  6381956970095103 * 2 ** 797,
]);

const word = fc.noBias(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }));
const between = (min, max) => fc.noBias(fc.integer({ min, max }));
const unit = word.map((bits) => Number(bits) / 2 ** 63);
const scaled = (min, max) => fc.tuple(unit, between(min, max)).map(([value, power]) => value * 2 ** power);

function floating(type) {
  const reach = type === 'float' ? 128 : 1023;
  const values = fc.oneof(
    fc.constantFrom(...COMMON),
    fc.constantFrom(...COMMON, ...RARE),
    unit,
    scaled(0, 7),
    scaled(-20, 20),
    scaled(-reach, reach),
    scaled(-30, 0).map((value) => 1 + value),
  );
  // Float denormals are left out, since WebGPU may flush them.
  return type === 'double'
    ? values
    : values.map((value) => Math.fround(Math.abs(value) < 2 ** -126 ? value * 0 : value));
}

function integer(type) {
  const limits = withNegatives([7n, 8n, 15n, 16n, 24n, 31n, 32n, 53n, 63n].map((bit) => 1n << bit));
  const values = fc.oneof(
    word,
    between(-10, 10).map(BigInt),
    fc.tuple(fc.constantFrom(...limits), between(-1, 1)).map(([limit, step]) => limit + BigInt(step)),
    fc.tuple(word, between(0, 63)).map(([bits, shift]) => bits >> BigInt(shift)),
  );
  return values.map((value) => wrap(type, value));
}

/** The inputs of `mismatches`, from `{ name: type }`. */
export function samples(types, count) {
  return Object.fromEntries(
    Object.entries(types).map(([name, type], seed) => {
      const values = FLOATING.includes(type) ? floating(type) : integer(type);
      return [name, [type, fc.sample(fc.noBias(values), { seed, numRuns: count })]];
    }),
  );
}
