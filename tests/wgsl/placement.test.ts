/** Where the tuned forms keep things: in scalars, uniform buffers or workgroup memory. Values come from PoCL. */
import { expect, test } from 'vitest';
import { USUAL_TUNING } from '../../src/wgsl/tuning';
import { padWith, runNatively } from '../export/native';
import { testGpu } from '../support/gpu';
import { errorsOf, runKernel } from '../support/run';
import { ints } from './support';

/** Checks `out` in the plain form and in the given one, also coarsened. Gives the given one's WGSL. */
async function expectAsNative(source, run, change = {}) {
  const pad = padWith(source, run.buffers, run.global);
  const { values } = await runNatively({ ...pad, launches: [{ ...pad.launches[0], local: run.local }] });
  const tuning = { ...USUAL_TUNING, ...change };
  const texts = [];
  for (const form of [
    { tuned: true, tuning },
    { tuned: true, tuning: { ...tuning, coarsening: 2 } },
    { tuned: false },
  ]) {
    const outcome = await runKernel(source, 'gpu', { ...run, ...form });
    expect([errorsOf(outcome), outcome.values.out], JSON.stringify(form)).toEqual([[], values.out]);
    texts.push(outcome.shaders[0].wgsl);
  }
  return texts[0];
}

const RUN = { buffers: { in: ints(64, 'i * 37 % 29'), out: ints(16) }, global: [16], local: [8] };

test('structs, arrays and coordinates become scalars, whose constants reach helpers', async () => {
  const wgsl = await expectAsNative(
    `typedef struct { int2 at; int steps[3]; } Walk;
    int along(global const int *in, Walk walk) {
      int sum = 0;
      for (int i = 0; i < walk.steps[1]; i++) sum += in[walk.at.x + 2 * walk.at.y + i * walk.steps[0] + walk.steps[2]];
      return sum;
    }
    kernel void test(global const int *in, global int *out) {
      int id = get_global_id(0);
      Walk walk = { (int2)(id, 1), { 2, 4 } }, other = walk;
      walk.at = (int2)(walk.at.y, walk.at.x);
      other.at = clamp(other.at.yx * 3 - 2, 0, 9);
      if (id & 1) other.at.y++;
      out[id] = along(in, walk) * 1000 + along(in, other);
    }`,
    RUN,
  );
  expect(wgsl).not.toMatch(/\bfor \(|fn along/);
});

test('a variable is set from its own parts, and one that is indexed at run time stays whole', async () => {
  await expectAsNative(
    `typedef struct { int a, b; } Pair;
    kernel void test(global const int *in, global int *out) {
      int id = get_global_id(0), list[4] = { id, 5 };
      Pair pair = { id, in[id] }, pairs[2] = { pair, { 3, 4 } };
      int4 v = (int4)(pair.a, (int2)(1, 2), pair.b);
      for (int i = 0; i < in[id] % 5; i++) {
        pair = (Pair){ pair.b, pair.a + pair.b };
        pairs[0] = id & 2 ? pairs[1] : pair;
        v = v + (int4)(v.w, v.x, v.y, v.z);
        list[i & 3] += pair.a;
      }
      out[id] = pair.a + 3 * pair.b + 5 * pairs[0].b + v.x - v.y + 7 * v.w + list[0] + 11 * list[3];
    }`,
    RUN,
  );
});

test('neighbours in a local array share a clamp, also across the turns of a loop with a barrier', async () => {
  const wgsl = await expectAsNative(
    `kernel void test(global const int *in, global int *out) {
      local int tile[310];
      int lid = get_local_id(0), sum = 0;
      for (int i = lid; i < 310; i += 8) tile[i] = in[i & 63] + i;
      for (int t = 0; t < 301; t++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[lid + t] * 3 - tile[lid + t + 2];
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[lid + t] ^= sum & 15;
      }
      out[get_global_id(0)] = sum;
    }`,
    RUN,
  );
  const limits = [...wgsl.slice(wgsl.indexOf('workgroupBarrier')).matchAll(/tile\[min\(.*?, (\d+)u\)/g)];
  expect(limits.length).toBeGreaterThan(12);
  // One for the batches, and one for the turn that is left.
  expect(new Set(limits.map(([, limit]) => limit)).size).toBeLessThanOrEqual(2);
});

test('tables of chars and shorts have a word for each', async () => {
  const wgsl = await expectAsNative(
    `constant char SIGNED[2][3] = { { -128, 5, -1 }, { 127, 0, -77 } };
    constant ushort WIDE[] = { 65535, 1, 40000 };
    constant uchar PUNNED[8] __attribute__((aligned(4))) = { 1, 2, 3, 4, 250, 6, 7, 8 };
    int after(constant ushort *p) { return p[1]; }
    kernel void test(global const int *in, global int *out) {
      int id = get_global_id(0);
      out[id] = SIGNED[id & 1][in[id] % 3] + after(WIDE + id % 2) + WIDE[0] + ((constant int *)PUNNED)[id & 1] + PUNNED[id & 7];
    }`,
    RUN,
  );
  expect(wgsl).toContain('SIGNED: array<i32, 6>');
  expect(wgsl).toContain('WIDE: array<u32, 3>');
});

test('small buffers that a group reads in step become uniform ones, of any size and type', async () => {
  const wgsl = await expectAsNative(
    `typedef struct { int a, b[2]; } Triple;
    constant short TAPS[] = { 3, -4, 5 };
    kernel void test(global const int *in, global int *out, constant Triple *triples, constant uchar *bytes) {
      int id = get_global_id(0), sum = 0;
      for (int i = 0; i < triples[0].a; i++) sum += triples[i % 3].b[i & 1] * in[id + i] + bytes[i] * TAPS[i % 3];
      out[id] = sum;
    }`,
    {
      ...RUN,
      buffers: { ...RUN.buffers, triples: ints(9, '5 + i'), bytes: { type: 'uchar', count: 5, init: '250 + i' } },
    },
    { hasUniformBuffers: true },
  );
  const uniform = [...wgsl.matchAll(/var<uniform> (\w+)/g)].map(([, name]) => name).filter((name) => name !== 'launch');
  expect(uniform).toEqual((await testGpu()).description.uniformBufferSize ? ['triples', 'bytes', 'TAPS'] : []);
});

test('private arrays that are indexed at run time move to workgroup memory, as far as there is room', async () => {
  const wgsl = await expectAsNative(
    `void push(int *stack, int *top, int value) { stack[(*top)++] = value; }
    kernel void test(global const int *in, global int *out) {
      int id = get_global_id(0), top = 0, stack[8], large[1500], sum = 0;
      int2 counts[2][3] = { { (int2)(1, 2) } };
      for (int i = 0; i <= in[id] % 7; i++) push(stack, &top, in[id + i]);
      large[in[id] * 50] = id;
      while (top > 0) counts[top & 1][stack[top - 1] % 3].y += top, top--;
      for (int i = 0; i < 6; i++) sum = sum * 7 + counts[i / 3][i % 3].y + counts[id & 1][0].x;
      out[id] = sum + large[in[id] * 50];
    }`,
    RUN,
    { hasWorkgroupArrays: true },
  );
  expect([...wgsl.matchAll(/var<workgroup> (\w+)/g)].map(([, name]) => name).sort()).toEqual(['counts', 'stack']);
});
