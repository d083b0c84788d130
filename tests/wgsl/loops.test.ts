import { expect, test } from 'vitest';
import { runKernel } from '../support/run';
import { expectEverywhere, ints } from './support';

const kernel = (loop) => `void spin(global int *p) { while (*p >= 0) {} }
kernel void k(global int *out, uint zero) { int sum = 0;
${loop}
out[1] = sum; }`;
const run = { buffers: { out: ints(2, '0') }, args: [{ buffer: 'out' }, { type: 'uint', value: 0 }] };

test.each([
  'while (1) sum++;',
  'for (;;) barrier(CLK_LOCAL_MEM_FENCE);',
  'for (uint i = 5; i >= 0; i--) sum++;',
  'for (uint i = 0; i <= zero - 1; i++) sum++;',
  'for (uchar i = 0; i < 300; i++) sum++;',
  'for (int i = 0; i < 9; i += zero) sum++;',
  'for (int i = 0; i < 9; i *= 2) sum++;',
  'for (int i = -1; i != 0; i >>= 1) sum++;',
  'for (int i = 0, n = 1; i < n; i++) { n = i + 2; i &= 255; }',
  'for (int i = 0; i < 9;) { if (out[0] == 0) continue; i++; }',
  'for (int i = 0; i < 10000; i++) while (out[0] == 0) barrier(CLK_GLOBAL_MEM_FENCE);',
  'back: sum++; if (out[0] == 0) goto back;',
])('%s stops at the step limit', async (loop) => {
  for (const tuned of [false, true]) {
    const { diagnostics } = await runKernel(kernel(loop), 'gpu', {
      ...run,
      global: [256],
      local: [4],
      stepLimit: 50_000,
      tuned,
    });
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([
      { code: 'step-limit', span: { line: 3 } },
    ]);
  }
});

test('an endless helper is blamed, however often it is called', async () => {
  const source = kernel('for (int i = 0; i < 1000000; i++) spin(out);');
  const { diagnostics } = await runKernel(source, 'gpu', { ...run, stepLimit: 50_000 });
  expect(diagnostics).toMatchObject([{ code: 'step-limit', span: { line: 1 } }]);
});

test.each([
  ['for (int i = get_global_id(0); i < 10 + zero; i += get_global_size(0)) sum++;', 10],
  ['for (int i = 9; i >= 0; --i) sum++;', 10],
  ['for (uint gap = 64; gap; gap >>= 1) sum++;', 7],
  ['for (int gap = 1; gap <= 64; gap *= 2) sum++;', 7],
  ['for (char c = 0; c < 100 && sum < 5; c++) sum++;', 5],
])('%s is known to end, and counts nothing', async (loop, sum) => {
  expect(await expectEverywhere(kernel(loop), run, { out: [0, sum] })).not.toContain('status');
});

test('a long loop that is not known to end runs to its end', async () => {
  const collatz =
    'for (uint n = 837799; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) sum++; while (sum < 100000) sum += 1 + (sum & 0);';
  await expectEverywhere(kernel(collatz), run, { out: [0, 100000] });
});
