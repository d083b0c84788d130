import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultsOf, runSource } from './support';

/** Each `«code: text»` is needed: without its text, the kernel has one mistake with that code. */
const BARRIER = '«data-race: barrier(CLK_LOCAL_MEM_FENCE);»';
const KERNELS = {
  reduction: `
    s[l] = «out-of-bounds: g >= COUNT ? 0 :» in[g];
    ${BARRIER}
    for (int gap = SIZE / 2; gap > 0; gap /= 2) {
      if (l < gap) s[l] += s[l + gap];
      ${BARRIER}
    }
    if (l == 0) out[get_group_id(0)] = s[0];`,
  tiles: `
    T sum «uninitialized-read: = 0»;
    for (int t = 0; t < COUNT; t += SIZE) {
      s[l] = 0;
      «out-of-bounds: if (t + l < COUNT)» s[l] = in[t + l];
      ${BARRIER}
      for (int k = 0; k < SIZE; k++) sum += s[k];
      ${BARRIER}
    }
    «out-of-bounds: if (g < COUNT)» out[g] = sum;`,
  scan: `
    «uninitialized-read: s[l] = 0;»
    «out-of-bounds: if (g < COUNT)» s[l] = in[g];
    for (int gap = 1; gap < SIZE; gap *= 2) {
      ${BARRIER}
      T left = «out-of-bounds: l < gap ? 0 :» s[l - gap];
      ${BARRIER}
      s[l] += left;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) out[get_group_id(0)] = s[SIZE - 1];`,
  histogram: `
    local int bins[SIZE];
    «uninitialized-read: bins[l] = 0;»
    ${BARRIER}
    «out-of-bounds: if (g < COUNT)» atomic_inc(&bins[((int)in[g] * 3 + 1) % SIZE]);
    ${BARRIER}
    «out-of-bounds: if (g < COUNT)» out[g] = bins[l];`,
  stencil: `
    local T row[SIZE + 2];
    row[l + 1] = in[«out-of-bounds: g >= COUNT ? 0 :» g];
    «uninitialized-read: if (l == 0) row[0] = 0;»
    «uninitialized-read: if (l == 0) row[SIZE + 1] = 0;»
    ${BARRIER}
    «out-of-bounds: if (g < COUNT)» out[g] = row[l] + row[l + 1] + row[l + 2];`,
  'private window': `
    T window[3] «uninitialized-read: = {0}»;
    for (int k = 0; k < 3; k++) «out-of-bounds: if (g + k < COUNT)» window[k] = in[g + k];
    «out-of-bounds: if (g < COUNT)» out[g] = window[0] + window[1] + window[2];`,
};

const NEEDED = /«([\w-]+): ([^»]*)»/g;

const scenarios = fc.record({
  body: fc.constantFrom(...Object.values(KERNELS)),
  type: fc.constantFrom('uchar', 'short', 'int', 'long', 'float', 'double'),
  size: fc.constantFrom(8, 16, 32, 64, 128),
  groups: fc.integer({ min: 2, max: 4 }),
  missing: fc.integer({ min: 1, max: 7 }),
  isArgument: fc.boolean(),
  choice: fc.nat(),
});

test('a correct kernel is clean, and without one needed part it has just the finding for that', async () => {
  const property = fc.asyncProperty(scenarios, async ({ body, type, size, groups, missing, isArgument, choice }) => {
    const count = size * groups - missing;
    const run = (text: string) =>
      runSource(
        `kernel void k(global const T *in, global T *out${isArgument ? ', local T *s) {' : ') { local T s[SIZE];'}
          int g = get_global_id(0), l = get_local_id(0); ${text} }`,
        {
          options: `-DT=${type} -DSIZE=${size} -DCOUNT=${count}`,
          buffers: { in: { type, count, init: 'i % 100 + 1' }, out: { type, count } },
          args: [{ buffer: 'in' }, { buffer: 'out' }, ...(isArgument ? [{ local: size * 8 }] : [])],
          global: [size * groups],
          local: [size],
          simulation: { proof: false },
        },
      );
    const parts = [...body.matchAll(NEEDED)];
    const removed = parts[choice % parts.length];
    const without = (start: number) => body.replace(NEEDED, (_, __, text, at) => (at === start ? '' : text));
    expect(faultsOf(await run(without(-1)))).toEqual([]);
    expect(faultsOf(await run(without(removed.index))).map((fault) => fault.split(' ')[0])).toEqual([removed[1]]);
  });
  await fc.assert(property, { seed: 3, numRuns: 150 });
});
