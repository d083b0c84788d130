import { describe, expect, test } from 'vitest';
import { expectEverywhere, expectOnGpu, ints, range } from './support';

/** Passes every work-item's value to its lower neighbour, which takes two barriers. */
const ROTATE = `
  int rotated(local int *ring, int value) {
    size_t me = get_local_id(0);
    ring[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    int next = ring[(me + 1) % get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    return next;
  }`;

// 1000 items need four turns of 250 invocations on a device with the default limits.
describe.each([8, 1000])('in groups of %i', (size) => {
  /** `turns` is writable, so WGSL cannot know that the whole group reads the same number from it. */
  const check = (body, rotations) =>
    expectEverywhere(
      `${ROTATE}
      kernel void k(global int *out, global int *turns) {
        local int ring[${size}];
        int value = get_local_id(0), n = turns[get_group_id(0)];
        ${body}
        out[get_global_id(0)] = value;
        if (value < 0) turns[0] = 0;
      }`,
      {
        buffers: { out: ints(3 * size), turns: ints(3, [0, 2, 5]) },
        global: [3 * size],
        local: [size],
        defaultLimits: true,
      },
      { out: range(3 * size, (i) => (i + rotations[Math.floor(i / size)]) % size) },
    );

  test('a loop bounded by memory', () => check('for (int i = 0; i < n; i++) value = rotated(ring, value);', [0, 2, 5]));

  test('do, break and continue', () =>
    check(
      'int i = 0; do { if (i == 1) continue; value = rotated(ring, value); if (i == 3) break; } while (++i < n);',
      [1, 1, 3],
    ));

  test('both arms of a branch', () =>
    check(
      'if (n > 2) value = rotated(ring, value); else for (int i = 0; i < 3; i++) value = rotated(ring, value);',
      [3, 3, 1],
    ));

  test('a switch that falls through', () =>
    check(
      'switch (n) { case 5: value = rotated(ring, value); case 2: value = rotated(ring, value); break; default: ; }',
      [0, 1, 2],
    ));

  test('a barrier in the condition of a loop', () =>
    check('while ((value = rotated(ring, value)), n-- > 0) {}', [1, 3, 6]));

  test('a backward goto', () => check('again: value = rotated(ring, value); if (n-- > 3) goto again;', [1, 1, 3]));

  test('a return from a nested loop', () =>
    check(
      `for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 3; j++) if (3 * i + j == n) { out[get_global_id(0)] = value; return; } else if (j) value += 0;
        value = rotated(ring, value);
      }`,
      [0, 0, 1],
    ));

  test('private arrays and pointers outlive a barrier', () =>
    check(
      'int kept[2] = { value, 0 }, *p = kept + 1; *p = rotated(ring, p[-1]); value = rotated(ring, kept[1]);',
      [2, 2, 2],
    ));
});

test('barriers after an early return run, and the loop around them keeps its own condition', async () => {
  const source = `kernel void k(global int *out, int n) {
    local int part[8];
    int me = get_local_id(0);
    part[me] = 0;
    if (get_global_id(0) >= n) return;
    part[me] = get_global_id(0);
    for (int gap = 4; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (me < gap) part[me] += part[me + gap];
    }
    if (me == 0) out[get_group_id(0)] = part[0];
  }`;
  const run = {
    buffers: { out: ints(3, '-1') },
    global: [24],
    local: [8],
    args: [{ buffer: 'out' }, { type: 'int', value: 13 }],
  };
  const wgsl = await expectOnGpu(source, run, { out: [28, 8 + 9 + 10 + 11 + 12, -1] });
  expect(wgsl).toMatch(/while \(gap > 0i\)/);
});

test('a counter that was divergent earlier needs no repair once it is set again', async () => {
  const source = `${ROTATE} kernel void k(global int *out) {
    local int ring[4];
    int i, value = 0;
    for (i = 0; i < get_local_id(0); i++) value++;
    for (i = 0; i < 3; i++) value = rotated(ring, value);
    out[get_global_id(0)] = value;
  }`;
  const wgsl = await expectEverywhere(
    source,
    { buffers: { out: ints(4) }, global: [4], local: [4] },
    { out: [3, 0, 1, 2] },
  );
  expect(wgsl).not.toContain('skip');
});

test.each([
  [
    [1, 1, 100],
    [2, 1, 1],
  ],
  [
    [9, 9, 9],
    [1, 2, 1],
  ],
  [
    [2, 1, 1],
    [1, 65537, 1],
  ],
])('ids are right in groups of %j, %j of them, with an offset', async (local, groups) => {
  const source = `kernel void k(global int *wrong, global int *seen) {
    for (uint d = 0; d < 3; d++)
      if (get_global_id(d) != get_group_id(d) * get_local_size(d) + get_local_id(d) + d + 1) atomic_inc(wrong);
    size_t x = get_global_id(0) - 1, y = get_global_id(1) - 2, z = get_global_id(2) - 3;
    seen[(z * get_global_size(1) + y) * get_global_size(0) + x] += 1;
  }`;
  const global = local.map((size, d) => size * groups[d]);
  const count = global[0] * global[1] * global[2];
  const run = {
    buffers: { wrong: ints(1, '0'), seen: ints(count, '0') },
    global,
    local,
    offset: [1, 2, 3],
    defaultLimits: true,
  };
  await expectEverywhere(source, run, { wrong: [0], seen: range(count, () => 1) });
});

test('many small groups keep their own local memory, also with an early return', async () => {
  const source = `${ROTATE} kernel void k(global int *out) {
    local int ring[4];
    if (out[get_group_id(0) * 4] < 0 && get_group_id(0) % 3 == 0) return;
    int next = rotated(ring, get_global_id(0));
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = next;
  }`;
  const count = 4 * 32771;
  const out = range(count, (i) => ((i >> 2) % 3 === 0 ? -1 : (i & ~3) + ((i + 1) & 3)));
  await expectEverywhere(source, { buffers: { out: ints(count, '-1') }, global: [count], local: [4] }, { out });
});
