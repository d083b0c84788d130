import { expect, test } from 'vitest';
import { knownFactor } from '../../src/ir/analysis/alignment';
import { integerArguments, launchFacts } from '../../src/ir/analysis/facts';
import { analyseRanges } from '../../src/ir/analysis/ranges';
import { estimateWork } from '../../src/ir/analysis/work';
import { visit } from '../../src/ir/walk';
import { launchOf } from './interpret';

/** Gives the value of the kernel's last store to `out`, and its first loop. */
function analysed(body, n = 100, helpers = '') {
  const source = `${helpers} kernel void k(global long* out, global int* in, uint n) { int i = get_global_id(0); ${body} }`;
  const launch = launchOf(source, { n });
  const found = { ranges: analyseRanges(launch.kernel, launchFacts(launch, integerArguments(launch))) };
  visit(launch.kernel.body, {
    statement(node) {
      if (node.kind === 'loop') found.loop ??= node;
      if (node.kind === 'store' && node.place.kind === 'deref') found.value = node.value;
    },
  });
  return found;
}

test.each([
  ['*out = i * 2 - 1;', -1, 2045],
  ['if (i < n) *out = i;', 0, 99],
  ['if (i == 0 || i + 1 >= n) return; *out = i;', 1, 98],
  ['int v = in[i]; if (v < get_global_size(0)) *out = v;', 0, 1023],
  ['*out = in[i] & 15;', 0, 15],
  ['for (int j = 0; j < n; j += 8) *out = j;', 0, 96],
  ['int v = 0; for (int j = 0; j < 4; j++) { *out = v; v += 2; if (in[j]) v -= 1; v++; }', -3, 9],
  ['int v = 1; if (in[i]) v = 5; *out = v;', 1, 5],
  ['*out = twice(i) + twice(3);', 6, 2052],
  ['int v = 1; int* p = &v; *p = 7; out[0] = v;', -(2 ** 31), 2 ** 31 - 1],
])('the range in `%s`', (body, low, high) => {
  const { ranges, value } = analysed(body, 100, 'int twice(int x) { return 2 * x; }');
  expect(ranges.of(value)).toEqual({ low: BigInt(low), high: BigInt(high) });
});

test.each([
  ['for (int j = 0; j < n; j++);', 100, 100],
  ['for (uint j = 0; j < n - 1; j++);', 0, 2 ** 32 - 1],
  ['for (int j = n; j >= 0; j -= 10);', 100, 11],
  ['for (int j = 1; j <= n; j *= 2);', 100, 7],
  ['for (uint j = n; j; j >>= 1);', 100, 7],
  ['for (int j = 0; j != n; j++);', 100, 100],
  ['while (n--);', 100, 100],
  ['for (int j = 0; in[j] && j < n; j++);', 100, 100],
  ['for (uint j = n; j >= 0; j--);', 100, undefined],
  ['for (uchar j = 0; j < n; j++);', 256, undefined],
  ['for (int j = 0; j < n; j *= 2);', 100, undefined],
  ['for (int j = 0; j < n; j += i);', 100, undefined],
  ['for (int j = 0; j != n; j += 3);', 100, undefined],
  ['for (int j = 0; j < n;) { if (in[j]) continue; j++; }', 100, undefined],
  ['for (int j = 0; j < n; j++) if (in[j]) j--;', 100, undefined],
])('the turns of `%s` with n = %i', (body, n, turns) => {
  const { ranges, loop } = analysed(body, n);
  expect(ranges.counted(loop)?.turns).toBe(turns);
});

test('calls that fan out and loops that nest are not walked once for each path', () => {
  const helper = (depth) => `int f${depth + 1}(int x) { return f${depth}(2 * x) / 2 + f${depth}(2 * x + 1) / 2; }`;
  const helpers = `int f0(int x) { return 1; } ${Array.from({ length: 40 }, (_, depth) => helper(depth)).join('\n')}`;
  const { ranges, value } = analysed(`${'for (int j = 0; j < n; j++) '.repeat(40)} *out = f40(j);`, 100, helpers);
  expect(ranges.of(value)).toEqual({ low: 0n, high: 0n });
});

test.each([
  ['i * 12 + 8', 4],
  ['(i << 3) - 16', 8],
  ['i & ~3', 4],
  ['get_global_id(0) * 2', 2],
  ['i * 4 / 2', 1],
])('`%s` is known to be a multiple of %i', (value, factor) => {
  expect(knownFactor(analysed(`*out = ${value};`).value)).toBe(factor);
});

function workOf(body, n = 100) {
  const source = `void f(global int* p, int n) { for (int j = 0; j < n; j++) p[j]++; }
    kernel void k(global int* p, int n) { ${body} }`;
  const launch = launchOf(source, { n });
  return estimateWork(launch.kernel, launch, integerArguments(launch));
}

test('the estimate of work grows with the turns of loops, also across calls', () => {
  const [small, large] = [100, 1000].map((n) => workOf('for (size_t j = 0; j < n; j++) f(p, n);', n));
  expect([small.isBounded, large.isBounded, Math.round(large.steps / small.steps / 10)]).toEqual([true, true, 10]);
});

test.each([
  'for (int s = 32; s >= 0; s >>= 1);',
  'for (int s = 0; s < n; s *= 2);',
  'for (uint j = n; j >= 0; j--);',
  'for (int j = 0; j < p[0] / 4; j++);',
  'for (int j = p[0]; j > 0; j -= 64);',
  'f(p, p[0]);',
])('the work of `%s` has no known bound', (body) => expect(workOf(body).isBounded).toBe(false));
