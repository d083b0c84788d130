/** Several work-items in one invocation must give what the simulator gives. */
import { expect, test } from 'vitest';
import { generateShader } from '../../src/wgsl';
import { bind } from '../../src/wgsl/bind';
import { DEFAULT_LIMITS } from '../../src/wgsl/shader';
import { USUAL_TUNING } from '../../src/wgsl/tuning';
import { errorsOf, runKernel } from '../support/run';
import { Bench, launchOf } from './bench';
import { ints, range } from './support';

const BY_FOUR = { ...USUAL_TUNING, coarsening: 4 };
const COARSE = /invocation_id: vec3u/;

const bytes = (count, init = 'i * 2654435761u >> 24') => ({ type: 'uchar', count, init });

/** Gives the WGSL for four work-items. */
async function expectAsSimulated(source, run, first = BY_FOUR) {
  const simulated = await runKernel(source, 'sim', run);
  expect(errorsOf(simulated)).toEqual([]);
  const texts = [];
  for (const tuning of [first, { coarsening: 2, unrolling: 0, groupsPerWorkgroup: 4 }]) {
    const outcome = await runKernel(source, 'gpu', { ...run, tuned: true, tuning });
    expect([errorsOf(outcome), outcome.values], JSON.stringify(tuning)).toEqual([[], simulated.values]);
    texts.push(outcome.shaders[0].wgsl);
  }
  return texts[0];
}

test.each([
  { global: [12, 6], local: [4, 2], offset: [5, 1] },
  { global: [6, 24], local: [3, 8] },
  { global: [2, 6, 12], local: [2, 3, 4], offset: [0, 0, 7] },
])('every work-item has its own ids in %j', async (sizes) => {
  const wgsl = await expectAsSimulated(
    `kernel void k(global int *out) {
      int at = 0, ids = 0;
      for (int d = 2; d >= 0; d--) {
        at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
        ids = ids * 512 + get_group_id(d) * 64 + get_local_id(d) * 8 + get_local_size(d);
      }
      out[at] += ids;
    }`,
    { ...sizes, buffers: { out: ints(144, '1') } },
  );
  expect(wgsl).toMatch(COARSE);
});

test.each([
  { width: 24, offset: [0, 0], isWhole: true },
  { width: 24, offset: [1, 0], isWhole: false },
  { width: 25, offset: [0, 0], isWhole: false },
])('neighbours store whole words where their bytes fill them: %j', async ({ width, offset, isWhole }) => {
  const wgsl = await expectAsSimulated(
    `kernel void k(global const uchar *in, global uchar *out) {
      int x = get_global_id(0), y = get_global_id(1), at = y * ${width} + x;
      if (x == 0 || y == 3) { out[at] = 0; return; }
      out[at] = in[at - 1] + 3 * in[at + 2] + in[(x - 3) & 15] + 5 * in[(x + 6) % 12] + in[(x - 2 & 14) + 4] + in[(x - 9) % 8 + 8];
    }`,
    { global: [24, 4], local: [8, 2], offset, buffers: { in: bytes(103), out: bytes(103, '9') } },
  );
  expect(wgsl.includes('atomicOr')).toBe(!isWhole);
});

test('bytes are stored only by the work-items that get there', async () => {
  const wgsl = await expectAsSimulated(
    `uchar limited(int v) { if (v > 255) return 255; return v; }
    kernel void k(global const uchar *in, global uchar *rgb, global short *marks) {
      int id = get_global_id(0);
      if (id >= 37) return;
      for (int c = 0; c < 3; c++) rgb[3 * id + c] = limited(rgb[3 * id + c] + in[id]);
      if (in[id] > 60) marks[id] = -in[id];
    }`,
    {
      global: [40],
      local: [8],
      buffers: { in: bytes(37), rgb: bytes(120), marks: { type: 'short', count: 40, init: '5' } },
    },
  );
  expect(wgsl).toMatch(/cl_store_uchar4_in_rgb[^]*cl_store_short2_in_marks/);
});

test('a work-item reads back its own bytes, also through another argument', async () => {
  const args = ['data', 'data', 'out'].map((buffer) => ({ buffer }));
  await expectAsSimulated(
    `kernel void k(global uchar *a, global uchar *b, global int *out) {
      int id = get_global_id(0);
      a[2 * id] = id;
      out[id] = b[2 * id] + 256 * b[2 * id + 1];
      b[2 * id + 1] = a[2 * id + (out[id] >> 8 & 1)] + 1;
      a[2 * id] += b[2 * id + 1];
    }`,
    { global: [20], local: [4], args, buffers: { data: bytes(41), out: ints(20) } },
  );
});

test('work-items part ways in loops, switches and helpers, and keep their own private memory', async () => {
  const wgsl = await expectAsSimulated(
    `int find(global const int *in, int wanted, int *looks) {
      for (int row = 0; row < 4; row++)
        for (int i = 0; i < 6; i++) {
          ++*looks;
          switch (in[6 * row + i] - wanted) { case 0: return 6 * row + i; case 1: continue; case 2: if (i > 3) return -2; }
          if (i > wanted) break;
        }
      return -1;
    }
    kernel void k(global const int *in, global int *out, global int *count) {
      int id = get_global_id(0), looks = 0, shared = 1, seen[3] = { 0 };
      out += 4 * id;
      if (in[id] & 1) {
        int twice = 0;
        for (int i = 0; i < in[0] + 3; i++) { if (i == id) continue; twice += 2; seen[(id + i) % 3] += in[i]; if (in[i] == 14) break; }
        shared = twice;
        if (in[id] > 9) { atomic_add(count, id); if (id > 15) return; } else shared += in[id + 1];
      }
      out[0] = find(in, id, &looks);
      out[1] = looks;
      out[2] = shared;
      out[3] = seen[0] + 100 * seen[1];
    }`,
    { global: [24], local: [8], buffers: { in: ints(25, 'i * 7 % 23'), out: ints(96, '-9'), count: ints(1, '0') } },
  );
  expect(wgsl).toMatch(COARSE);
});

test('a group with barriers takes fewer invocations, unless they would part ways at one', async () => {
  const kernel = (first) => `int total(local int *cells, int value) {
    int me = get_local_id(0);
    cells[me] = value;
    for (int gap = ${first}; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (me < gap) cells[me] += cells[me + gap];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = cells[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
  }
  kernel void k(global int *out) {
    local int cells[16];
    int id = get_global_id(0);
    out[id] = total(cells, id * total(cells, out[id]));
  }`;
  const run = { global: [48], local: [16], buffers: { out: ints(48, 'i % 5') } };
  expect(await expectAsSimulated(kernel('8'), run)).toContain('@workgroup_size(4)');
  expect(await expectAsSimulated(kernel('8 + me / 16'), run)).toContain('@workgroup_size(16)');
});

test('images pass through helpers, and large private arrays stay apart in their buffer', async () => {
  const row = (init) => ({ type: 'uchar', image: { width: 7, channelOrder: 'R', channelType: 'UNSIGNED_INT8' }, init });
  const wgsl = await expectAsSimulated(
    `uint pixel(read_only image1d_t row, int x) { return x < 0 ? 0 : read_imageui(row, x).x; }
    kernel void k(read_only image1d_t in, write_only image1d_t out) {
      int x = get_global_id(0), table[600];
      if (x >= 7) return;
      for (int i = 0; i < 600; i++) table[i] = i * x;
      write_imageui(out, x, table[pixel(in, x - 1)] % 251);
    }`,
    { global: [8], local: [4], buffers: { in: row('30 * i + 1'), out: row('0') } },
  );
  expect(wgsl).toMatch(/item_number[^]*invocation_id: vec3u/);
});

test('Kahan summation through memory keeps its correction', async () => {
  const source = `kernel void k(global float *sums, global const float *terms) {
    int id = get_global_id(0);
    float lost = 0;
    for (int i = 0; i < 4; i++) {
      float term = terms[i] - lost, sum = sums[id];
      sums[id] = sum + term;
      lost = (sums[id] - sum) - term;
    }
  }`;
  const buffers = {
    sums: { type: 'float', count: 4, init: '16777216' },
    terms: { type: 'float', count: 4, init: '1' },
  };
  expect(await expectAsSimulated(source, { global: [4], local: [4], buffers })).toContain('cl_opaque');
});

test('groups side by side keep to a slice, and to their sub-buffer', async () => {
  const bench = await Bench.open();
  const whole = bench.buffer(range(48, () => 0));
  const view = { kind: 'buffer', buffer: { name: 'view', size: 52, parent: { buffer: whole.buffer, origin: 128 } } };
  const launch = launchOf('kernel void k(global uchar *out) { out[get_global_id(0)] += 1; }', [view], [52], [4]);
  const limits = { ...DEFAULT_LIMITS, maxComputeWorkgroupsPerDimension: 4 };
  const shader = generateShader(launch.program, launch, { limits, tuned: true, tuning: BY_FOUR, sliceable: true });
  expect(shader.wgsl).not.toContain('atomicOr');
  for (const groups of [
    { first: 0, count: 3 },
    { first: 3, count: 10 },
  ]) {
    await bench.dispatch(shader, bind(shader, launch, { groups }));
    const end = 32 + groups.first + groups.count;
    expect(await bench.read(whole)).toEqual(range(48, (i) => (i >= 32 && i < end ? 0x01010101 : 0)));
  }
});

test.each([0, 1])('neighbours in dimension %i transpose bytes', async (neighboursIn) => {
  const wgsl = await expectAsSimulated(
    `kernel void k(global const uchar *in, global uchar *out) {
      int x = get_global_id(0), y = get_global_id(1);
      out[x * 16 + y] = in[y * 24 + x] + y / 4 + x % 8 + (x >> 2);
    }`,
    { buffers: { in: bytes(384), out: bytes(384) }, global: [24, 16], local: [8, 8] },
    { ...BY_FOUR, neighboursIn },
  );
  expect(wgsl.includes('atomicOr')).toBe(neighboursIn === 0);
});

test.each([
  ['', true],
  ['if (x == 5) tile[y][x] = 7;', false],
])('neighbours in x keep a tile in vectors, unless one of its words is stored: %s', async (store, isWide) => {
  const wgsl = await expectAsSimulated(
    `kernel void k(global const int *in, global int *out) {
      local int tile[4][8];
      int x = get_local_id(0), y = get_local_id(1), at = get_global_id(1) * 16 + get_global_id(0), sum = 0;
      tile[y][x] = in[at];
      ${store}
      int before = tile[y][x];
      tile[y][x] = before * 3;
      sum += tile[y][x] - before;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = 0; k < 4; k++) sum += tile[y][k] * tile[k][x] + tile[k][in[at] & 7];
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[y][x] = sum;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[at] = tile[y][1] + tile[2][x];
    }`,
    { buffers: { in: ints(128, 'i * 7 % 23'), out: ints(128) }, global: [16, 8], local: [8, 4] },
    { ...BY_FOUR, neighboursIn: 0 },
  );
  expect(wgsl.includes('tile: array<vec4i, 8>')).toBe(isWide);
});
