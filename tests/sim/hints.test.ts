import { expect, test } from 'vitest';
import { hintsOf, LOCAL, runBody, runSource } from './support';

const buffers = {
  in: { type: 'int', count: 4096, init: 'i' },
  data: { type: 'int', count: 4096, init: 'i' },
  total: { type: 'int', count: 1 },
  out: { type: 'int', count: 4096 },
} as const;

const strided = (type: string, stride: number) =>
  `local ${type} s[256]; s[l * ${stride}] = g; ${LOCAL} ${type} x = s[(l ^ 1) * ${stride}]; out[g] = *(char *)&x;`;

test.each([
  ['a stride of 2 in local memory', strided('int', 2), ['bank-conflict']],
  ['a stride of 3', strided('int', 3), []],
  ['neighbouring bytes', strided('char', 1), []],
  ['neighbouring vectors', strided('int4', 1), []],
  ['a broadcast', `local int s[1]; if (l == 0) s[0] = 1; ${LOCAL} out[g] = s[0];`, []],
  ['a stride in global memory', 'out[g] = in[g * 16];', ['uncoalesced-access']],
  ['a run for each work-item', 'for (int i = 0; i < 8; i++) data[g * 8 + i]++;', ['uncoalesced-access']],
  ['a reversed, shifted run', 'out[g] = in[200 - g];', []],
  ['vload4', 'vstore4(vload4(g, in), g, out);', []],
  ['members of one vector', 'global const int4 *p = (global const int4 *)in; int4 v = p[g]; out[g] = v.x;', []],
  ['own cells', `local int s[64]; s[l] = g; ${LOCAL} out[g] = s[l];`, ['local-not-shared']],
  ["others' cells", `local int s[64]; s[l] = g; ${LOCAL} out[g] = s[l ^ 1];`, []],
])('%s', async (_, body, hints) => {
  expect(hintsOf(await runBody(body, { buffers }))).toEqual(hints);
});

test('the lines that read one buffer wastefully share a hint, which is expected on any of them', async () => {
  const outcome = await runSource(
    `kernel void k(global int *in, global int *out) {
      int g = get_global_id(0), a = in[g * 16];
      int b = in[g * 16 + 1];
      out[g * 16] = a + b; }`,
    {
      buffers: { in: { type: 'int', count: 1024, init: 'i' }, out: { type: 'int', count: 1024, init: '0' } },
      global: [64],
      local: [64],
      expect: { diagnostics: [2, 3, 4].map((line) => ({ code: 'uncoalesced-access', line })) },
    },
  );
  const lines = outcome.diagnostics.map(({ span, related = [] }) => [span, ...related.map((note) => note.span)]);
  expect(lines.map((spans) => spans.map(({ line }) => line))).toEqual([[2, 3], [4]]);
  expect(outcome.ok).toBe(true);
});

test('a group that wastes part of a warp', async () => {
  expect(hintsOf(await runBody('out[g] = 1;', { global: [96], local: [48] }))).toEqual(['partial-warp']);
  expect(hintsOf(await runBody('out[g] = 1;', { global: [96], local: [96] }))).toEqual([]);
});

test('accesses that a jump passes over are not counted', async () => {
  const { simulation } = await runBody(
    `int a[2] = {0, 0};
    for (int j = 0; j < 4; j++) {
      a[0] += j;
      if (j == 2) break;
      a[1] += g & 1 ? a[0] : 1;
    }
    if (l >= 16) return;
    out[g] = a[1];`,
  );
  expect(simulation!.counts.slice(1)).toMatchObject([
    { line: 3, private: { reads: 384, writes: 384 } },
    { line: 5, private: { reads: 256 + 128, writes: 256 } },
    { line: 8, private: { reads: 32 }, global: { writes: 32 } },
  ]);
});

test('each line has its counts', async () => {
  const { simulation } = await runBody(
    `local int s[256];
    s[l * 4] = in[g] + in[g + 1];
    ${LOCAL}
    if (l < 2) atomic_add(data, s[l * 4]);
    data[1 + in[g] * 8] += 1;`,
    { buffers },
  );
  expect(simulation!.counts).toMatchObject([
    { line: 2, local: { writes: 128, bytes: 512 }, global: { reads: 256, writes: 0 }, bankConflictWays: 4 },
    { line: 3, barriers: 128 },
    { line: 4, local: { reads: 4 }, global: { atomics: 4 } },
    { line: 5, global: { reads: 256, writes: 128 }, coalescing: 1 / 8 },
  ]);
});
