import { expect, test } from 'vitest';
import { laneImplementationOf } from '../../src/ir/arithmetic';
import { scalar } from '../../src/ir/types';
import { outputOfC } from '../export/native';
import { runKernel } from '../support/run';

/** Each with OpenCL's limit in ulps, and its value in C's `long double` where that has no function of the name. */
const ACCURACY: Record<string, [number, string?]> = {
  ...Object.fromEntries('acos acosh asin asinh cos cosh sin sinh'.split(' ').map((name) => [name, [4]])),
  ...Object.fromEntries('exp exp2 exp10 expm1 log log2 log10'.split(' ').map((name) => [name, [3]])),
  ...Object.fromEntries('ceil floor logb rint round trunc'.split(' ').map((name) => [name, [0]])),
  ...Object.fromEntries('atan atanh tan tanh'.split(' ').map((name) => [name, [5]])),
  ...Object.fromEntries('erf erfc tgamma'.split(' ').map((name) => [name, [16]])),
  cbrt: [2],
  log1p: [2],
  sqrt: [0, 'OWN(sqrt, x)'],
  rsqrt: [2, '1 / sqrtl(x)'],
  // OpenCL sets no limit for it, and none can hold near its zeros below -2.
  lgamma: [16, 'x < -2 && x > -12 ? SKIP : lgammal(x)'],
  atan2: [6, 'atan2l(x, y)'],
  acospi: [5, 'acosl(x) / M_PIl'],
  asinpi: [5, 'asinl(x) / M_PIl'],
  atanpi: [5, 'atanl(x) / M_PIl'],
  atan2pi: [6, 'atan2l(x, y) / M_PIl'],
  sinpi: [4, 'sine(x)'],
  cospi: [4, 'cosine(x)'],
  tanpi: [6, 'cosine(x) == 0 ? SKIP : sine(x) / cosine(x)'],
  hypot: [4, 'hypotl(x, y)'],
  pow: [16, 'powl(x, y)'],
  pown: [16, 'powl(x, y = n)'],
  rootn: [16, '(y = n) == 0 || (x < 0 && n % 2 == 0) ? NAN : copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1)'],
  ldexp: [0, 'OWN(ldexp, x, y = n * 40)'],
  fdim: [0, 'OWN(fdim, x, y)'],
  fmod: [0, 'fmodl(x, y)'],
  remainder: [0, 'remainderl(x, y)'],
  nextafter: [0, 'OWN(nextafter, x, y)'],
  fma: [0, 'OWN(fma, x, y, z = i % 2 ? -x * y : z)'],
};

const FORMATS = {
  float: { bits: 24, minExponent: -149, maxExponent: 128, suffix: '##f' },
  double: { bits: 53, minExponent: -1074, maxExponent: 1024, suffix: '' },
};

function referenceProgram(type: string) {
  const { minExponent, maxExponent, suffix } = FORMATS[type];
  const rows = Object.entries(ACCURACY).map(([name, [, value = `${name}l(x)`]]) => `ROWS("${name}", ${value})`);
  return `#define _GNU_SOURCE
    #include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    #define OWN(name, ...) name${suffix}(__VA_ARGS__)
    #define SKIP 123456789
    long double sine(long double x) { long double whole = rintl(x); return sinl(M_PIl * (x - whole)) * (fmodl(whole, 2) ? -1 : 1); }
    long double cosine(long double x) { return sine(0.5 - fabsl(fmodl(x, 2))); }
    ${type} sample(int kind) {
      double edges[] = {0, INFINITY, NAN, 1, 0.5}, share = drand48(), sign = lrand48() % 2 ? 1 : -1;
      double choices[] = {share, share * 8, share * 200, lrand48() % 40 / 4.0, ldexp(1 + share, lrand48() % 60 - 30),
        ldexp(1 + share, lrand48() % ${maxExponent - minExponent} + ${minExponent}), edges[lrand48() % 5]};
      return sign * choices[kind % 7];
    }
    #define ROWS(name, value) for (int i = 0; i < 700; i++) { \\
      ${type} x = sample(i), y = sample(i / 7), z = sample(i / 49); int n = lrand48() % 41 - 20; long double exact = value; \\
      if (exact != SKIP) printf(name " %.17g %.17g %.17g %.17g\\n", x, y, z, (${type})exact); }
    int main(void) { ${rows.join('\n')} }`;
}

const parse = (text: string) => Number(text.replace(/-?nan/, 'NaN').replace('inf', 'Infinity'));

test.each(['float', 'double'] as const)("the %s math functions meet OpenCL's accuracy", async (name) => {
  const type = scalar(name);
  const { bits, minExponent } = FORMATS[name];
  const rows = await outputOfC(referenceProgram(name));
  const misses = rows.flatMap((row) => {
    const [builtin, ...numbers] = row.split(' ');
    const [x, y, z, expected] = numbers.map(parse);
    const actual = laneImplementationOf({ kind: 'builtin', name: builtin, type, operands: [{ type }] } as never)!(
      x,
      y,
      z,
    ) as number;
    const ulp = 2 ** Math.max(Math.floor(Math.log2(Math.abs(expected))) + 1 - bits, minExponent);
    const isClose = Number.isFinite(expected) && Math.abs(actual - expected) <= ACCURACY[builtin][0] * ulp;
    return Object.is(actual, expected) || isClose ? [] : `${row}, but we give ${actual}`;
  });
  expect(rows.length).toBeGreaterThan(30_000);
  expect(misses).toEqual([]);
});

test('`pow` of a base near 1 keeps its accuracy under exponents of billions', async () => {
  const rows = await outputOfC(`#include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    int main(void) {
      for (int i = 0; i < 400; i++) {
        double y = rint(ldexp(1 + drand48(), 29 + i % 5)) * (i % 3 ? 1 : -1), x = exp((drand48() - 0.5) * 1400 / y);
        printf("%.17g %.17g %.17g\\n", i % 2 ? x : -x, y, (double)powl(i % 2 ? x : -x, y));
      }
    }`);
  const type = scalar('double');
  const pow = laneImplementationOf({ kind: 'builtin', name: 'pow', type, operands: [{ type }] } as never)!;
  const errors = rows.map((row) => row.split(' ').map(parse)).map(([x, y, exact]) => Math.abs(pow(x, y) / exact - 1));
  expect(errors).toHaveLength(400);
  expect(Math.max(...errors)).toBeLessThan(16 * 2 ** -53);
});

/** From section 7.5 of the specification. `z` is 0, which the compiler does not know. */
const EDGE_CASES: [string, number][] = [
  ['sinpi(z + 3)', 0],
  ['sinpi(z - 3)', -0],
  ['cospi(z + 1.5f)', 0],
  ['tanpi(z + 1)', -0],
  ['tanpi(z - 2)', -0],
  ['tanpi(z + 0.5f)', Infinity],
  ['tanpi(z + 1.5f)', -Infinity],
  ['atanpi(z - INFINITY)', -0.5],
  ['atan2pi(-z, -z)', -1],
  ['atan2pi(z + INFINITY, z - INFINITY)', 0.75],
  ['ceil(z - 0.5f)', -0],
  ['round(z - 0.25f)', -0],
  ['rint(z - 0.5f)', -0],
  ['pow(z + 1, z + NAN)', 1],
  ['pow(z - 1, z + INFINITY)', 1],
  ['pown(z + NAN, 0)', 1],
  ['pown(-z, -3)', -Infinity],
  ['powr(z, z)', NaN],
  ['powr(z - 2, z + 2)', NaN],
  ['powr(-z, z - 1)', Infinity],
  ['powr(z + 1, z + INFINITY)', NaN],
  ['rootn(-z, -3)', -Infinity],
  ['rootn(-z, 2)', 0],
  ['fdim(z + NAN, z)', NaN],
  ['fmax(z + NAN, z + 2)', 2],
  ['maxmag(z - 3, z + 2)', -3],
  ['minmag(z - 2, z + 2)', -2],
  ['fract(z - 0x1p-60f, &whole) < 1', 1],
  ['fract(z - INFINITY, &whole)', -0],
  ['modf(z - 3, &whole)', -0],
  ['(modf(z - 3.5f, &whole), whole)', -3],
  ['frexp(z + 0x1.8p-140f, &part)', 0.75],
  ['(frexp(z + 0x1.8p-140f, &part), part)', -139],
  ['(frexp(z + INFINITY, &part), part)', 0],
  ['(remquo(z - 261, z + 2, &part), part)', -2],
  ['remquo(z - 261, z + 2, &part)', -1],
  ['(lgamma_r(z - 0.5f, &part), part)', -1],
  ['(lgamma_r(z - 2, &part), part)', 0],
  ['ilogb(z) == FP_ILOGB0 && ilogb(z + NAN) == FP_ILOGBNAN', 1],
  ['nextafter(-z, z + 1) > 0', 1],
  ['sign(z + NAN)', 0],
  ['sign(-z)', -0],
  ['normalize((T2)(z - INFINITY, 5)).x', -1],
  ['normalize((T2)(z)).y', 0],
  ['length((T2)(z + 0x3p100f, 0x4p100f))', 5 * 2 ** 100],
  ['tgamma(z + 6)', 120],
];

test.each(['float', 'double'])("the %s built-ins have the specification's edge cases", async (type) => {
  const source = `typedef ${type}2 T2;
    __kernel void test(__global ${type}* zero, __global ${type}* out) {
      ${type} z = *zero, whole; int part;
      ${EDGE_CASES.map(([call], index) => `out[${index}] = ${call};`).join('\n')}
    }`;
  const buffers = { zero: { type, count: 1, init: [0] }, out: { type, count: EDGE_CASES.length } };
  const { values } = await runKernel(source, 'sim', { buffers });
  expect(EDGE_CASES.map(([call], index) => [call, values.out[index]])).toEqual(EDGE_CASES);
});
