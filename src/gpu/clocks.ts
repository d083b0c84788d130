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

/** How long it is kept busy to learn its pace, and at most to get back to that. */
const FIRST_BURST_MS = 500;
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
    const start = performance.now();
    if (start - this.lastRaised < LONGEST_REST_MS) return;
    const shortestMs = this.work ? 0 : FIRST_BURST_MS;
    // Firefox looks for finished work at set times, so only the waits after the first can be compared.
    await this.dispatch();
    for (let isRaised = false; !isRaised;) {
      const msPerGroup = await this.dispatch();
      this.lastRaised = performance.now();
      const ms = this.lastRaised - start;
      // A GPU that is hot or shared may never get back to its best.
      if (msPerGroup < this.bestMsPerGroup || ms > LONGEST_BURST_MS) this.bestMsPerGroup = msPerGroup;
      isRaised = ms >= shortestMs && msPerGroup <= NOISE * this.bestMsPerGroup;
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
