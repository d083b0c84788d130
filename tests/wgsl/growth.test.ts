/** Writing out helpers and taking structs apart must not make a shader that is too deep, too large or slow to write. */
import { expect, test } from 'vitest';
import { generateShader } from '../../src/wgsl';
import { DEFAULT_LIMITS } from '../../src/wgsl/shader';
import { USUAL_TUNING } from '../../src/wgsl/tuning';
import { errorsOf, runKernel } from '../support/run';
import { launchOf } from './bench';
import { ints, range } from './support';

const lines = (count, line) => range(count, line).join('\n');
const kernelWith = (helpers, body) => `${helpers}
  kernel void test(global const int *in, global int *out) { int id = get_global_id(0); ${body} }`;

function tunedShader(source) {
  const args = range(2, () => ({ kind: 'buffer', buffer: { name: 'buffer', size: 256 } }));
  const launch = launchOf(source, args, [8], [8]);
  return generateShader(launch.program, launch, { limits: DEFAULT_LIMITS, tuned: true });
}

async function expectAsSimulated(source, change = {}) {
  const run = { buffers: { in: ints(64, 'i * 37 % 29'), out: ints(8) }, global: [8], local: [8] };
  const outcome = await runKernel(source, 'gpu', { ...run, tuned: true, tuning: { ...USUAL_TUNING, ...change } });
  expect(errorsOf(outcome)).toEqual([]);
  expect(outcome.values.out).toEqual((await runKernel(source, 'sim', run)).values.out);
}

const withReturns = (count) =>
  kernelWith(
    `int pick(int x, int y) { ${lines(count, (i) => `if (x == ${i}) { if (y & 1) return ${i % 13}; }`)} return -1; }`,
    'for (int i = 0; i < in[1]; i++) out[id] += pick(in[id + i], id + i);',
  );

test.each([1, 2])('a helper may have many returns, with a coarsening of %i', async (coarsening) => {
  await expectAsSimulated(withReturns(70), { coarsening });
});

test('a helper with thousands of returns is written out flat', () => {
  expect(tunedShader(withReturns(2500)).wgsl).not.toContain('fn pick');
});

test('helpers that would be nested too deeply are not coarsened', async () => {
  const helper = (i) => `int f${i + 1}(int x) { if (x != ${i}) { if (x != ${i + 20}) x = f${i}(x) + 1; } return x; }`;
  await expectAsSimulated(kernelWith(`int f0(int x) { return x; } ${lines(35, helper)}`, 'out[id] = f35(in[id]);'), {
    coarsening: 2,
  });
});

test('the calls of a helper share its arrays and structs, where each would have no room for its own', () => {
  const source = kernelWith(
    'typedef struct { int items[400]; } List; int at(List list, int i) { return list.items[i]; }',
    `List list; for (int i = 0; i < 400; i++) list.items[i] = i + id; ${lines(30, (i) => `out[id] += at(list, in[${i}]);`)}`,
  );
  expect(tunedShader(source).bindings.map(({ kind }) => kind)).toEqual(['buffer', 'buffer']);
});

test('structs that are often copied whole stay whole', () => {
  const source = kernelWith(
    'typedef struct { int items[64]; } List;',
    `List a = { { id, in[id] } }, b = { { 1, 2 } }, spare;
    for (int i = 0; i < 61; i++) { spare = a; if (in[i] & 1) a = b; b = spare; }
    out[id] = 100 * a.items[1] + b.items[0];`,
  );
  expect(tunedShader(source).wgsl.split('\n').length).toBeLessThan(1000);
});

test('loops whose steps call helpers with such loops', async () => {
  const helper = (i) => `int f${i + 1}(int x) { for (int i = 0; i < 40; i++, x = f${i}(x)) x ^= i; return x; }`;
  const mix = `int f0(int x) { ${lines(8, (i) => `x = (x * 3 + ${i}) & 1023;`)} return x; }`;
  await expectAsSimulated(kernelWith(mix + lines(3, helper), 'out[id] = f3(in[id]);'));
});
