import { expect, test } from 'vitest';
import { applyFix } from '../../src/pad/edits';
import { compilePad } from '../../src/runner';
import { errorsOf, loadCase, runKernel, runPad } from '../support/run';
import { inKernel } from './support';

/** Applies the first fix on offer, until there is none. */
function fixed(pad) {
  for (let round = 0; round < 10; round++) {
    const [fix] = compilePad(pad).diagnostics.flatMap(({ fixes }) => fixes ?? []);
    if (!fix) break;
    pad = applyFix(pad, fix);
  }
  expect(compilePad(pad).diagnostics).toEqual([]);
  return pad;
}

const fixedSource = (source) => fixed({ version: 1, source, buffers: {}, launches: [] }).source;

test.each([
  ['__kernel k(void) {}', '__kernel void k(void) {}'],
  ['__kernel void k(float *a) {}', '__kernel void k(__global float *a) {}'],
  ['const int N = 4;', '__constant const int N = 4;'],
  ['#include <math.h>\n#defin A 1', '\n#define A 1'],
  ['struct s { int a; }; int f(s *p) { return p.a; }', 'struct s { int a; }; int f(struct s *p) { return p->a; }'],
  [
    'int f(void) { return g(1); }\nint g(int x) { return x; }',
    'int g(int x);\n\nint f(void) { return g(1); }\nint g(int x) { return x; }',
  ],
  [
    '__global__ void k(void) { __shared__ int t[4]; t[threadIdx.y] = 1; }',
    '__kernel void k(void) { __local int t[4]; t[get_local_id(1)] = 1; }',
  ],
  ['__kernel void k() { extern __local int t[]; }', '__kernel void k(__local int *t) {  }'],
  [inKernel('char *p = (char *)out;'), inKernel('__global char *p = (__global char *)out;')],
  [inKernel('n = get_globl_id(0)\nn++;'), inKernel('n = get_global_id(0);\nn++;')],
  [inKernel('printf(“%d”,\u00a0n\u00a0– 1);'), inKernel('printf("%d", n - 1);')],
  [
    '__kernel void k(int n) {\r\n  if (n) {\r\n    __local int a, b;\r\n    __local int c;\r\n  }\r\n}',
    '__kernel void k(int n) {\r\n  __local int a, b;\r\n  __local int c;\r\n  if (n) {\r\n  }\r\n}',
  ],
])('%s', (source, expected) => expect(fixedSource(source)).toBe(expected));

test('a replaced initialiser gives the whole group its values', async () => {
  const source = fixedSource(`
    struct pair { int a, b; };
    __kernel void k(__global int *out) {
      __local int count = 3, bins[2][2] = {0};
      __local int table[3] = {5, 6};
      __local struct pair pair = {.b = 2};
      out[get_global_id(1) * 2 + get_global_id(0)] = count * 100 + table[1] * 10 + table[2] + bins[1][1] + pair.b;
    }`);
  const outcome = await runKernel(source, 'sim', {
    buffers: { out: { type: 'int', count: 4 } },
    global: [2, 2],
    local: [2, 2],
  });
  expect(outcome.diagnostics.filter(({ code }) => code === 'data-race')).toEqual([]);
  expect(errorsOf(outcome)).toEqual([]);
  expect(outcome.values.out).toEqual([362, 362, 362, 362]);
});

test('an array sized at run time becomes an argument, and the launch gets its size', async () => {
  const outcome = await runPad(fixed(loadCase('basics/local-array-sized-by-argument')), 'sim');
  expect(errorsOf(outcome)).toEqual([]);
  expect(new Set(outcome.values.out)).toEqual(new Set([1]));
});

test('tiles moved out of an if give the same product as tiles declared in the loop', async () => {
  const moved = await runPad(fixed(loadCase('basics/tiles-declared-in-if')), 'sim');
  expect(errorsOf(moved)).toEqual([]);
  expect(moved.values.c).toEqual((await runPad(loadCase('basics/tiles-declared-in-loop'), 'sim')).values.c);
});

test('no fix edits what a macro wrote', () => {
  const source = inKernel(
    'if (n) { TILE } COUNT',
    '#define TILE __local int t[4];\n#define COUNT __local int c = 0;\n',
  );
  expect(compilePad({ version: 1, source }).diagnostics.map(({ code, fixes }) => [code, fixes])).toEqual([
    ['local-scope', undefined],
    ['local-initializer', undefined],
  ]);
});
