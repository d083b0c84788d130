import { expect, onTestFinished, test, vi } from 'vitest';
import { GpuEngine } from '../../src/gpu/engine';
import { Pace } from '../../src/gpu/pace';
import { parsePad } from '../../src/pad/file';
import { framesOf, runPad as run, shadersOf, timeOnGpu } from '../../src/runner';
import { DEFAULT_LIMITS, type Shader } from '../../src/wgsl/shader';
import { testGpu, watchedEngine } from '../support/gpu';
import { errorsOf, loadCase, runKernel, runPad, unmetOf, valuesOf } from '../support/run';

const PAD = loadCase('basics/local-argument');
const codesOf = (outcome: { diagnostics: { code: string }[] }) => outcome.diagnostics.map(({ code }) => code);

test('without WebGPU or an adapter, it says which is missing', async () => {
  await expect(GpuEngine.open(undefined)).rejects.toThrow(/WebGPU is missing/);
  await expect(GpuEngine.open({ requestAdapter: async () => null } as GPU)).rejects.toThrow(/no adapter/);
});

test('a device lost during a run is reported, and the next run has a new one', async () => {
  const { gpu, devices } = await watchedEngine();
  vi.spyOn(devices[0], 'createCommandEncoder').mockImplementationOnce(() => {
    devices[0].destroy();
    return devices[0].createCommandEncoder();
  });
  const lost = await run(PAD, { gpu });
  expect([codesOf(lost), lost.buffers]).toEqual([['device-lost'], undefined]);
  expect([(await run(PAD, { gpu })).ok, devices.length]).toEqual([true, 2]);
  gpu.close();
});

test('a failed allocation is reported, and the device still works', async () => {
  const { gpu, devices } = await watchedEngine();
  await run(PAD, { gpu });
  const pop = devices[0].popErrorScope.bind(devices[0]);
  vi.spyOn(devices[0], 'popErrorScope').mockImplementationOnce(() =>
    pop().then(() => ({ message: 'out of memory' }) as GPUError),
  );
  expect(codesOf(await run(PAD, { gpu }))).toEqual(['CL_MEM_OBJECT_ALLOCATION_FAILURE']);
  expect((await run(PAD, { gpu })).ok).toBe(true);
  gpu.close();
});

test('WGSL that WebGPU refuses is called our fault', async () => {
  const { gpu, devices } = await watchedEngine();
  const create = devices[0].createShaderModule.bind(devices[0]);
  vi.spyOn(devices[0], 'createShaderModule').mockImplementation(({ code }) => create({ code: `${code} nonsense` }));
  expect(errorsOf(await run(PAD, { gpu }))).toEqual([expect.stringMatching(/^internal: This is a fault in Kernelpad/)]);
  await expect(
    gpu.validate({ ...shadersOf(PAD).shaders[0], bindings: [], entryPoint: 'mirror' } as unknown as Shader),
  ).rejects.toThrow(/refused/);
  gpu.close();
});

test('a pipeline is built once, and hundreds of launches take few submits', async () => {
  const { gpu, devices } = await watchedEngine();
  const [pipelines, submits] = [
    vi.spyOn(devices[0], 'createComputePipelineAsync'),
    vi.spyOn(devices[0].queue, 'submit'),
  ];
  const repeated = { ...PAD, launches: [{ ...PAD.launches[0], repeat: 500 }] };
  const outcomes = await Promise.all([run(PAD, { gpu }), run(repeated, { gpu })]);
  expect(outcomes.map(({ ok }) => ok)).toEqual([true, true]);
  expect(pipelines).toHaveBeenCalledTimes(1);
  expect(submits.mock.calls.length).toBeLessThan(10);
  gpu.close();
});

test('brief launches that share a pass keep their order and their own arguments', async () => {
  const source = `kernel void left(global uint *a, global uint *b, uint n) { int i = get_global_id(0); b[i] = 3 * a[(i + 1) % 8] + n; }
    kernel void say(global uint *a, global uint *b, uint n) { if (get_global_id(0) == 0) printf("%u,", n); }
    kernel void twice(global uint *a, global uint *b, uint n) { b[get_global_id(0)] ^= 2 * a[get_global_id(0)] + n; }`;
  const launches = Array.from({ length: 200 }, (_, n) => ({
    kernel: n % 50 === 49 ? 'say' : n % 3 ? 'left' : 'twice',
    global: [8],
    args: [{ buffer: 'ab'[n % 2] }, { buffer: 'ba'[n % 2] }, { type: 'uint', value: n }],
  }));
  const cells = [Uint32Array.from({ length: 8 }, (_, i) => i), new Uint32Array(8)];
  launches.forEach(({ kernel }, n) => {
    const [a, b] = [cells[n % 2], cells[1 - (n % 2)]];
    if (kernel !== 'say') b.set(b.map((old, i) => (kernel === 'left' ? 3 * a[(i + 1) % 8] + n : old ^ (2 * a[i] + n))));
  });
  const buffers = { a: { type: 'uint', count: 8, init: 'i' }, b: { type: 'uint', count: 8 } };
  const { values, stdout, timings } = await runPad(parsePad({ version: 1, source, buffers, launches }), 'gpu');
  expect([values.a, values.b, stdout]).toEqual([[...cells[0]], [...cells[1]], '49,99,149,199,']);
  expect(timings.launchMs).toHaveLength(200);
});

test('a device with default limits says so, and refuses more local memory than it has', async () => {
  const { description } = await testGpu({ defaultLimits: true });
  expect(description).toMatchObject({ limits: DEFAULT_LIMITS, hasTimestamps: false });
  expect(description.info).toContainEqual(expect.objectContaining({ name: 'CL_DEVICE_LOCAL_MEM_SIZE', value: 16384 }));
  const roomy = { ...PAD, launches: [{ ...PAD.launches[0], args: PAD.launches[0].args.with(2, { local: 20000 }) }] };
  expect(errorsOf(await runPad(roomy, 'gpu', { defaultLimits: true }))).toEqual([
    expect.stringMatching(/^CL_OUT_OF_RESOURCES.*20,000.*16,384/),
  ]);
  expect((await runPad(roomy, 'gpu')).ok).toBe(true);
});

test('more buffers than bindings, of odd sizes, in a group of 1024', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `b${index}`);
  const source = `__kernel void k(${names.map((name) => `__global uchar* ${name}`)}) {
    int i = get_global_id(0) - 1021;
    if (i >= 0) { ${names
      .slice(10)
      .map((name, index) => `${name}[i] += b${index}[i];`)
      .join(' ')} } }`;
  const outcome = await runKernel(source, 'gpu', {
    defaultLimits: true,
    global: [1024],
    local: [1024],
    repeat: 2,
    buffers: Object.fromEntries(names.map((name, index) => [name, { type: 'uchar', count: 3, init: `i + ${index}` }])),
    expect: {
      buffers: Object.fromEntries(
        names.map((name, index) => [name, index < 10 ? `i + ${index}` : `3 * i + ${3 * index - 20}`]),
      ),
    },
  });
  expect([...errorsOf(outcome), ...unmetOf(outcome)]).toEqual([]);
});

test('each launch prints in order, and an endless loop stops the launches after it', async () => {
  const buffers = { n: { type: 'int', count: 1, init: [0] } };
  const printing = await runKernel('__kernel void k(__global int* n) { printf("%d,", n[0]++); }', 'gpu', {
    buffers,
    repeat: 40,
  });
  expect(printing.stdout).toBe(`${[...Array(40).keys()]},`);
  const endless = await runKernel('__kernel void k(__global int* n) { n[0]++; while (n[0]) {} }', 'gpu', {
    buffers,
    repeat: 1000,
    stepLimit: 100,
  });
  expect([codesOf(endless), endless.values.n]).toEqual([['step-limit'], [1]]);
});

test('light launches run plain WGSL, heavy ones tuned, and either can be forced', async () => {
  const run = (repeat: number, tuned?: boolean) =>
    runKernel('__kernel void k(int n) { if (n) for (int i = 0; i < 100000; i++) {} }', 'gpu', {
      args: [{ type: 'int', value: 0 }],
      repeat,
      tuned,
    });
  const outcomes = [await run(1), await run(1000), await run(1, true), await run(1000, false)];
  expect(outcomes.map(({ shaders }) => shaders![0].tuned)).toEqual([false, true, true, false]);
});

test.each([
  ['leaves no trace in memory or in the output', false],
  ['goes on without a form that the driver never finishes', true],
])('a trial of the forms %s', async (_, hangs) => {
  const { gpu, devices } = await watchedEngine();
  // Only hardware holds trials, and only of a launch that is quick there.
  gpu.description.isSoftware = false;
  const pace = vi.spyOn(Pace.prototype, 'likelyMs').mockReturnValue(0.1);
  onTestFinished(() => pace.mockRestore());
  const build = devices[0].createComputePipelineAsync.bind(devices[0]);
  const built = vi.spyOn(devices[0], 'createComputePipelineAsync');
  if (hangs) {
    built.mockImplementationOnce(build).mockImplementation(() => new Promise(() => {}));
    const wait = setTimeout;
    const timers = vi.spyOn(globalThis, 'setTimeout').mockImplementation((work, ms) => wait(work, ms! / 1000));
    onTestFinished(() => timers.mockRestore());
  }
  const source = `kernel void k(global int *sums, int n) {
    int id = get_global_id(0);
    if (sums[id] < 0) for (int i = 0; i < n; i++) sums[id] ^= i;
    for (int i = 0; i < 3; i++) sums[id] += id + i;
    if (id == 0) printf("%d ", sums[0]);
  }`;
  const args = [{ buffer: 'sums' }, { type: 'int', value: 200_000 }];
  const launches = [{ kernel: 'k', global: [2048], local: [2], args, repeat: 12 }];
  const pad = parsePad({ version: 1, source, buffers: { sums: { type: 'int', count: 2048 } }, launches });
  const outcome = await run(pad, { gpu });
  expect([errorsOf(outcome), outcome.stdout]).toEqual([[], '3 6 9 12 15 18 21 24 27 30 33 36 ']);
  expect(valuesOf(outcome.buffers![0])).toEqual(Array.from({ length: 2048 }, (_, id) => 36 * id + 36));
  expect(built.mock.calls.length).toBeGreaterThan(3);
  gpu.close();
});

test.each([false, true])(
  'timing takes its samples from the first contents, with default limits: %s',
  async (defaultLimits) => {
    const gpu = await testGpu({ defaultLimits });
    // A second run on the same buffer would never end.
    const source = '__kernel void k(__global int* n) { while (n[0]) {} n[0] = 1; }';
    const pad = {
      ...PAD,
      source,
      buffers: { n: { type: 'int', count: 1 } },
      launches: [{ kernel: 'k', global: [1], args: [{ buffer: 'n' }] }],
    };
    const { diagnostics, timing } = await timeOnGpu(pad, gpu, {
      warmUp: 2,
      samples: 5,
      budgetMs: Infinity,
      stepLimit: 100,
    });
    expect(diagnostics).toEqual([]);
    expect(timing!.clock).toBe(gpu.description.hasTimestamps ? 'timestamps' : 'wall');
    expect(timing!.medianMs).toBe(timing!.samplesMs.toSorted((a, b) => a - b)[2]);
  },
);

test('where the GPU of a pair cannot run a pad, the simulator gives the values and says why', async () => {
  const roomy = { ...PAD, launches: [{ ...PAD.launches[0], args: PAD.launches[0].args.with(2, { local: 20000 }) }] };
  const outcome = await run(roomy, { gpu: await testGpu({ defaultLimits: true }), isPaired: true });
  expect(outcome).toMatchObject({ ok: true, engine: 'sim' });
  expect(outcome.diagnostics).toContainEqual(
    expect.objectContaining({ code: 'gpu-fallback', message: expect.stringContaining('16,384') }),
  );
});

test('a frame of an animation reads back only the buffer that is drawn', async () => {
  const { gpu, devices } = await watchedEngine();
  const pad = {
    version: 1,
    source:
      'kernel void k(global int* state, global int* picture) { int i = get_global_id(0); state[i]++; if (i < 16) picture[i] = state[i]; }',
    buffers: { state: { type: 'int', count: 4096, init: 'i' }, picture: { type: 'int', count: 16 } },
    launches: [{ kernel: 'k', global: [4096], repeat: 3, args: [{ buffer: 'state' }, { buffer: 'picture' }] }],
  };
  const frames = framesOf(pad, { buffer: 'picture', gpu });
  await frames.next();
  const [made, written] = [vi.spyOn(devices[0], 'createBuffer'), vi.spyOn(devices[0].queue, 'writeBuffer')];
  expect(new Int32Array((await frames.next()).value.buffer.bytes.buffer)[5]).toBe(7);
  expect(
    Math.max(...made.mock.calls.map(([{ size }]) => size), ...written.mock.calls.map((call) => call[4])),
  ).toBeLessThan(1024);
  await frames.return(undefined);
});

test('a kernel that a driver on the CPU would take long to build runs on the simulator', async ({ skip }) => {
  const gpu = await testGpu();
  skip(!gpu.description.isSoftware);
  const source = `float f(float x) { ${'x = sin(x) + 1.0f;'.repeat(100)} return x; }
    kernel void k(global float* a) { ${'a[0] = f(a[0]);'.repeat(100)} }`;
  const launches = [{ kernel: 'k', global: [1], args: [{ buffer: 'a' }] }];
  const outcome = await run(
    { version: 1, source, buffers: { a: { type: 'float', count: 1, init: [0] } }, launches },
    { gpu, isPaired: true },
  );
  expect([outcome.engine, codesOf(outcome)]).toEqual(['sim', expect.arrayContaining(['gpu-fallback'])]);
});
