/**
 * A GPU lowers its clocks when it is mostly idle, as it is between short timed runs: an H100 then runs a kernel up to
 * six times slower. Keeping it busy until it is back at its best pace makes times repeatable.
 */
import { USAGE } from './webgpu';

const BUSY_WORK = `
  @group(0) @binding(0) var<storage, read_write> sink: u32;
  @compute @workgroup_size(64)
  fn main(@builtin(global_invocation_id) id: vec3u) {
    var x = id.x;
    for (var i = 0u; i < 8192u; i++) { x = x * x + i; }
    if (x == 1u) { sink = x; }
  }`;

/** At first it is kept busy until its pace has not risen for so long. */
const SETTLING_MS = 500;
const LONGEST_BURST_MS = 2000;
const LONGEST_REST_MS = 20;
const SHORTEST_DISPATCH_MS = 8;
/** A lowered clock loses far more. */
const NOISE = 1.15;

export class Clocks {
  private work?: { pipeline: GPUComputePipeline; bindGroup: GPUBindGroup };
  private groups = 16;
  private bestMsPerGroup = Infinity;
  private lastRaised = -Infinity;

  constructor(private readonly device: GPUDevice) {}

  async raise(): Promise<void> {
    if (performance.now() - this.lastRaised < LONGEST_REST_MS) return;
    const settlingMs = this.work ? 0 : SETTLING_MS;
    // Firefox looks for finished work at set times, so only the waits after the first can be compared.
    await this.dispatch();
    const start = performance.now();
    for (let [isRaised, lastRise] = [false, start]; !isRaised;) {
      const msPerGroup = await this.dispatch();
      const now = (this.lastRaised = performance.now());
      if (msPerGroup * NOISE < this.bestMsPerGroup) lastRise = now;
      // A GPU that is hot or shared may never get back to its best.
      const isLate = now - start > LONGEST_BURST_MS;
      if (msPerGroup < this.bestMsPerGroup || isLate) this.bestMsPerGroup = msPerGroup;
      isRaised = isLate || (now - lastRise >= settlingMs && msPerGroup <= NOISE * this.bestMsPerGroup);
    }
  }

  /** Only if they have been raised before, which takes a while. */
  async regain(): Promise<void> {
    if (this.work) await this.raise();
  }

  private makeWork(): NonNullable<Clocks['work']> {
    const { device } = this;
    const module = device.createShaderModule({ code: BUSY_WORK });
    const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
    const entries = [{ binding: 0, resource: { buffer: device.createBuffer({ size: 4, usage: USAGE.storage }) } }];
    return { pipeline, bindGroup: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
  }

  /** Grows until it fills the GPU, whatever its size. Gives the time for each group. */
  private async dispatch(): Promise<number> {
    const { device, groups } = this;
    const { pipeline, bindGroup } = (this.work ??= this.makeWork());
    const start = performance.now();
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(16, groups);
    pass.end();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    const ms = performance.now() - start;
    if (ms < SHORTEST_DISPATCH_MS) this.groups = Math.min(2 * groups, device.limits.maxComputeWorkgroupsPerDimension);
    return ms / groups;
  }
}
