import { expect, onTestFinished, test, vi } from 'vitest';
import { Clocks } from '../../src/gpu/clocks';

/** A device on a made-up clock, which runs at a quarter of its speed until it has been busy for `slowFor` ms. */
function madeUpGpu() {
  const gpu = { now: 0, slowFor: 0 };
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => gpu.now);
  onTestFinished(() => clock.mockRestore());
  let groups = 0;
  const pass = { setPipeline() {}, setBindGroup() {}, dispatchWorkgroups: (_, count) => (groups = count), end() {} };
  async function onSubmittedWorkDone() {
    const ms = 0.2 + (groups / 2000) * (gpu.slowFor > 0 ? 4 : 1);
    gpu.now += ms;
    gpu.slowFor -= ms;
  }
  const clocks = new Clocks({
    limits: { maxComputeWorkgroupsPerDimension: 65535 },
    createShaderModule() {},
    createComputePipeline: () => ((gpu.now += 700), { getBindGroupLayout() {} }),
    createBuffer() {},
    createBindGroup() {},
    createCommandEncoder: () => ({ beginComputePass: () => pass, finish() {} }),
    queue: { submit() {}, onSubmittedWorkDone },
  } as never);
  /** Gives how long it was kept busy. */
  async function raise(slowFor, how = 'raise') {
    const start = (gpu.now += 100);
    gpu.slowFor = slowFor;
    await clocks[how]();
    return gpu.now - start;
  }
  return { gpu, raise };
}

test('a GPU is kept busy until it is back at its best pace, and no longer', async () => {
  const { gpu, raise } = madeUpGpu();
  expect(await raise(400, 'regain')).toBe(0);
  await raise(400);
  expect(gpu.slowFor).toBeLessThan(0);
  expect(await raise(0)).toBeLessThan(40);
  expect(await raise(1200, 'regain')).toBeLessThan(1300);
  expect(gpu.slowFor).toBeLessThan(0);
});

test('a GPU that stays slow is waited for only once', async () => {
  const { raise } = madeUpGpu();
  await raise(0);
  expect(await raise(Infinity)).toBeLessThan(2200);
  expect(await raise(Infinity)).toBeLessThan(160);
});
