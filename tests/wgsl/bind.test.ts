/** One shader for many launches, sub-buffers, and slices of a launch. */
import { expect, test } from 'vitest';
import type { Launch } from '../../src/ir/launch';
import { generateShader } from '../../src/wgsl';
import { bind, fits } from '../../src/wgsl/bind';
import { DEFAULT_LIMITS, type Shader } from '../../src/wgsl/shader';
import { USUAL_TUNING } from '../../src/wgsl/tuning';
import { testGpu } from '../support/gpu';
import { Bench, int, launchOf } from './bench';
import { range } from './support';

const shaderFor = (launch, options = {}) =>
  generateShader(launch.program, launch, { limits: DEFAULT_LIMITS, ...options });

const SERIES = `typedef struct { int scale; } Settings;
kernel void k(global int *out, int n, Settings settings) {
  int sum = get_global_size(0);
  for (int i = 0; i < n; i++) sum += settings.scale;
  out[get_global_id(0)] = sum;
}`;

test('launches with other values, sizes and buffers share a few shaders and one text', async () => {
  const bench = await Bench.open();
  const first = launchOf(SERIES, [], [1]);
  const shaders: Shader[] = [];
  for (const n of [1, 2, 16, 17, 200, 3000, 5, 10_000]) {
    const size = 1 + (n % 7);
    const out = bench.buffer(range(size, () => 0));
    const launch = { ...first, globalSize: [size, 1, 1], args: [out, int(n), int(n % 5)] } as Launch;
    if (!shaders.some((shader) => fits(shader, launch))) shaders.push(shaderFor(launch));
    const shader = shaders.find((each) => fits(each, launch))!;
    await bench.dispatch(shader, bind(shader, launch));
    expect(await bench.read(out)).toEqual(range(size, () => size + n * (n % 5)));
  }
  expect(shaders.length).toBeLessThanOrEqual(4);
  expect(new Set(shaders.map(({ wgsl }) => wgsl)).size).toBe(1);
});

test('a shader does not fit a launch that changes what its code relies on', () => {
  const source = `kernel void k(global int *a, global int *b, local int *c, int step) {
    global int *p = step ? a : b;
    for (int i = 0; i < 9; i += step) p[i] = c[i];
  }`;
  const buffer = (size) => ({ kind: 'buffer', buffer: { name: 'x', size } });
  const [a, b, local] = [buffer(64), buffer(64), { kind: 'local', size: 64 }];
  const launch = launchOf(source, [a, b, local, int(1)], [4]);
  const shader = shaderFor(launch);
  expect(fits(shader, { ...launch, args: [b, a, local, int(3)] })).toBe(true);
  for (const change of [
    { args: [a, b, local, int(0)] },
    { args: [a, a, local, int(1)] },
    { args: [buffer(128), b, local, int(1)] },
    { args: [a, { kind: 'buffer', buffer: null }, local, int(1)] },
    { args: [a, b, { kind: 'local', size: 128 }, int(1)] },
    { localSize: [2, 1, 1] },
    { globalOffset: [1, 0, 0] },
    { globalSize: [70_000, 1, 1] },
  ]) {
    expect(fits(shader, { ...launch, ...change } as Launch), JSON.stringify(change)).toBe(false);
  }
  expect(fits(shaderFor(launch, { tuned: true }), { ...launch, args: [a, b, local, int(3)] })).toBe(false);
});

test.each([false, true])('overlapping sub-buffers share memory (tuned: %s)', async (tuned) => {
  const source = `typedef struct { int x, y, z; } Triple;
  kernel void k(global int *low, global Triple *high) { low[33] = 7; high[1].x = high->y + 1; }`;
  const bench = await Bench.open();
  const whole = bench.buffer(range(128, () => 0));
  const view = (origin) => ({
    kind: 'buffer',
    buffer: { name: 'view', size: 256, parent: { buffer: whole.buffer, origin } },
  });
  const launch = launchOf(source, [view(128), view(256)], [1]);
  const shader = shaderFor(launch, { tuned });
  await bench.dispatch(shader, shader);
  expect(await bench.read(whole)).toEqual(range(128, (i) => ({ 65: 7, 67: 8 })[i] ?? 0));
  expect(fits(shader, { ...launch, args: [view(0), view(128)] })).toBe(!tuned);
});

test('a uniform buffer may be a sub-buffer, and serves only buffers of its size', async () => {
  const source = 'kernel void k(global int *out, constant int *view) { out[0] = view[get_group_id(0) + 2] + view[4]; }';
  const bench = await Bench.open();
  const out = bench.buffer([0, 2]);
  const viewIn = ({ buffer }) => ({
    kind: 'buffer',
    buffer: { name: 'view', size: 20, parent: { buffer, origin: 128 } },
  });
  const launch = launchOf(source, [out, viewIn(bench.buffer(range(37)))], [1]);
  const { uniformBufferSize } = (await testGpu()).description;
  const shader = shaderFor(launch, {
    tuned: true,
    tuning: { ...USUAL_TUNING, hasUniformBuffers: true },
    uniformBufferSize,
  });
  await bench.dispatch(shader, shader);
  expect(await bench.read(out)).toEqual([34 + 36, 2]);
  const fitsIn = (count) => fits(shader, { ...launch, args: [out, viewIn(bench.buffer(range(count)))] } as Launch);
  expect([fitsIn(37), fitsIn(38)]).toEqual([true, !uniformBufferSize]);
});

test('an image can be a view of a buffer that the kernel also writes', async () => {
  const source = `kernel void k(global int *all, read_only image1d_buffer_t row) { all[0] = read_imagei(row, 2).x; }`;
  const bench = await Bench.open();
  const whole = bench.buffer(range(64));
  const image = { width: 8, height: 1, depth: 1, channelOrder: 'R', channelType: 'SIGNED_INT32' };
  const row = { name: 'row', size: 32, image, parent: { buffer: whole.buffer, origin: 128 } };
  const shader = shaderFor(launchOf(source, [whole, { kind: 'buffer', buffer: row }], [1]));
  await bench.dispatch(shader, shader);
  expect((await bench.read(whole))[0]).toBe(34);
});

test.each([false, true])('slices of a launch run each group once (tuned: %s)', async (tuned) => {
  const source = `kernel void k(global int *out) {
    local int shared;
    if (get_local_id(0) == 0) shared = 100 * get_group_id(2) + 10 * get_group_id(1) + get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(get_global_id(2) * 5 + get_global_id(1)) * 6 + get_global_id(0)] += 1000 + shared;
  }`;
  const bench = await Bench.open();
  const out = bench.buffer(range(60, () => 0));
  const launch = launchOf(source, [out], [6, 5, 2], [2, 1, 1]);
  const limits = { ...DEFAULT_LIMITS, maxComputeWorkgroupsPerDimension: 6 };
  const shader = shaderFor(launch, { tuned, limits, sliceable: true });
  const value = (i) => 1000 + 100 * Math.floor(i / 30) + 10 * (Math.floor(i / 6) % 5) + ((i % 6) >> 1);
  for (const [first, count] of [
    [0, 1],
    [1, 13],
    [14, 16],
  ]) {
    await bench.dispatch(shader, bind(shader, launch, { groups: { first, count } }));
    expect(await bench.read(out)).toEqual(range(60, (i) => (i < 2 * (first + count) ? value(i) : 0)));
  }
});
