/** Dispatches and the reads after them: one submit, and one wait for all that comes back. */
import type { Diagnostic } from '../ir/diagnostic';
import type { MemoryObject } from '../ir/launch';
import { roundUp } from '../ir/types';
import type { Command } from '../runtime/commands';
import type { Binding, Shader } from '../wgsl/shader';
import { readStatus } from '../wgsl/status';
import type { Connection } from './connection';
import { wordSize, type DeviceMemory } from './memory';
import type { Pipeline } from './pipelines';
import { MAP_READ, USAGE } from './webgpu';

export type Read = Extract<Command, { kind: 'read' }>;

/** A launch, or a slice of its groups. */
export interface Dispatch extends Pick<Shader, 'bindings' | 'workgroupCount'> {
  shader: Shader;
  pipeline: Pipeline;
  /** Whether it takes less time than a pass of its own would cost. */
  isBrief?: boolean;
}

export interface DispatchReport {
  stdout: string;
  diagnostics: Diagnostic[];
  /** Where the device has timestamps. */
  ms?: number;
}

const TIMESTAMP_PAIR_BYTES = 16;
const UNIFORM_ALIGNMENT = 256;
/** So many of a batch have a pass each, and with it their own time. */
const TIMED_APART = 64;

export const statusSizeOf = ({ bindings }: Pick<Shader, 'bindings'>): number =>
  bindings.find((binding) => binding.kind === 'status')?.size ?? 0;

export function writtenBy(dispatches: Dispatch[]): Set<MemoryObject> {
  const written = new Set<MemoryObject>();
  for (const binding of dispatches.flatMap(({ bindings }) => bindings)) {
    if (binding.kind === 'buffer' && binding.writable) written.add(binding.buffer);
    if (binding.kind === 'packed' && binding.writable) for (const { buffer } of binding.parts) written.add(buffer);
  }
  return written;
}

/** Only a pass has timestamps, and nothing can be copied inside one. */
function inPasses(dispatches: Dispatch[]): Dispatch[][] {
  const mayShare = ({ isBrief, bindings }: Dispatch): boolean =>
    isBrief === true && bindings.every(({ kind }) => kind !== 'status' && kind !== 'packed');
  const passes: Dispatch[][] = [];
  dispatches.forEach((dispatch, index) => {
    if (index > TIMED_APART && mayShare(dispatch) && mayShare(dispatches[index - 1])) passes.at(-1)!.push(dispatch);
    else passes.push([dispatch]);
  });
  return passes;
}

export class Batch {
  private readonly device: GPUDevice;
  private readonly encoder: GPUCommandEncoder;
  /** Dispatches run one after another, so they can all use one packed or status buffer for each binding slot. */
  private readonly scratch = new Map<string | Uint8Array, GPUBuffer>();
  private readonly bindGroups: { pipeline: Pipeline; resources: GPUBufferBinding[]; group: GPUBindGroup }[] = [];
  /** All their uniforms lie in one buffer, so that a launch with new values needs no new bind group. */
  private readonly uniforms: { buffer: GPUBuffer; offsets: Map<Dispatch, number> };
  private readonly passes: Dispatch[][];
  private readonly timestamps?: GPUQuerySet;
  /** A pair of timestamps for each pass, and then each status. */
  private readonly reports: GPUBuffer;
  private readonly fetched: { read: Read; buffer?: GPUBuffer }[];

  /** Submits at once. */
  constructor(
    { device }: Connection,
    private readonly memory: DeviceMemory,
    dispatches: Dispatch[],
    reads: Read[],
  ) {
    this.device = device;
    this.encoder = device.createCommandEncoder();
    this.uniforms = this.uploadUniforms(dispatches);
    const passes = (this.passes = inPasses(dispatches));
    if (device.features.has('timestamp-query') && dispatches.length > 0)
      this.timestamps = device.createQuerySet({ type: 'timestamp', count: 2 * passes.length });
    const timestampBytes = Math.max(1, passes.length) * TIMESTAMP_PAIR_BYTES;
    this.reports = this.readable(dispatches.reduce((size, dispatch) => size + statusSizeOf(dispatch), timestampBytes));
    let statusOffset = timestampBytes;
    passes.forEach((pass, index) => {
      this.encode(pass, index, statusOffset);
      statusOffset += statusSizeOf(pass[0]);
    });
    if (this.timestamps) {
      const resolved = memory.temporary(timestampBytes, USAGE.queryResolve | USAGE.copySource);
      this.encoder.resolveQuerySet(this.timestamps, 0, 2 * passes.length, resolved, 0);
      this.encoder.copyBufferToBuffer(resolved, 0, this.reports, 0, timestampBytes);
    } else {
      // Mapping waits only for work that uses the buffer.
      this.encoder.clearBuffer(this.reports, 0, timestampBytes);
    }
    for (const object of writtenBy(dispatches)) memory.unchanged.delete(object);
    this.fetched = reads.map((read) => ({ read, buffer: this.fetch(read) }));
    device.queue.submit([this.encoder.finish()]);
    this.timestamps?.destroy();
  }

  /** Fills the reads, and gives a report for each dispatch. */
  async results(): Promise<DispatchReport[]> {
    // Firefox looks for finished work only ten times a second, so all are asked for together.
    await Promise.all(
      [this.reports, ...this.fetched.map(({ buffer }) => buffer)].map((one) => one?.mapAsync(MAP_READ)),
    );
    for (const { read, buffer } of this.fetched)
      if (buffer) read.into!.set(new Uint8Array(buffer.getMappedRange(), read.offset % 4, read.size));
    const bytes = new Uint8Array(this.reports.getMappedRange());
    const nanoseconds = new BigUint64Array(bytes.buffer, 0, 2 * this.passes.length);
    let end = nanoseconds.byteLength;
    return this.passes.flatMap((pass, index) => {
      const status = bytes.subarray(end, (end += statusSizeOf(pass[0])));
      const ms = Math.max(0, Number(nanoseconds[2 * index + 1] - nanoseconds[2 * index])) / 1e6;
      return pass.map(({ shader }) => ({
        ...(status.length > 0 ? readStatus(shader, status) : { stdout: '', diagnostics: [] }),
        ms: this.timestamps && ms / pass.length,
      }));
    });
  }

  private readable(size: number): GPUBuffer {
    return this.memory.temporary(size, USAGE.mapRead | USAGE.copyDestination);
  }

  private fetch({ buffer, offset, size, into }: Read): GPUBuffer | undefined {
    const known = this.memory.unchanged.get(buffer);
    if (known) return void into!.set(known.subarray(offset, offset + size));
    const readable = this.readable(size + (offset % 4));
    this.encoder.copyBufferToBuffer(this.memory.of(buffer), offset - (offset % 4), readable, 0, readable.size);
    return readable;
  }

  /** Also gives each buffer the room that its largest binding needs, before any bind group names it. */
  private uploadUniforms(dispatches: Dispatch[]): Batch['uniforms'] {
    const placed: { bytes: Uint8Array; offset: number }[] = [];
    let end = 0;
    const offsets = new Map<Dispatch, number>();
    for (const dispatch of dispatches) {
      for (const binding of dispatch.bindings) {
        if (binding.kind === 'buffer') this.memory.of(binding.buffer, binding.size);
        if (binding.kind !== 'uniform') continue;
        placed.push({ bytes: binding.bytes, offset: end });
        offsets.set(dispatch, end);
        end += roundUp(binding.bytes.length || 1, UNIFORM_ALIGNMENT);
      }
    }
    const all = new Uint8Array(end);
    for (const { bytes, offset } of placed) all.set(bytes, offset);
    return { buffer: this.memory.holding(all, USAGE.uniform), offsets };
  }

  private kept(key: string | Uint8Array, make: () => GPUBuffer): GPUBuffer {
    if (!this.scratch.has(key)) this.scratch.set(key, make());
    return this.scratch.get(key)!;
  }

  private holding(bytes: Uint8Array): GPUBuffer {
    return this.kept(bytes, () => this.memory.holding(bytes));
  }

  private resource(binding: Binding, slot: number): GPUBufferBinding {
    if (binding.kind === 'buffer') return { buffer: this.memory.of(binding.buffer), size: binding.size };
    if (binding.kind === 'uniform')
      return { buffer: this.uniforms.buffer, size: roundUp(binding.bytes.length || 1, 16) };
    if (binding.kind === 'constants') return { buffer: this.holding(binding.bytes) };
    const { size } = binding;
    return { buffer: this.kept(`${slot} ${size}`, () => this.memory.temporary(size)), size };
  }

  private bindGroup({ pipeline, bindings }: Dispatch): GPUBindGroup {
    const resources = bindings.map((binding, slot) => this.resource(binding, slot));
    const isSame = ({ buffer, size }: GPUBufferBinding, slot: number): boolean =>
      buffer === resources[slot].buffer && size === resources[slot].size;
    const known = this.bindGroups.findLast((other) => other.pipeline === pipeline && other.resources.every(isSame));
    if (known) return known.group;
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = this.device.createBindGroup({ layout: pipeline.layout, entries });
    this.bindGroups.push({ pipeline, resources, group });
    return group;
  }

  private encode(dispatches: Dispatch[], index: number, statusOffset: number): void {
    const { encoder, memory, timestamps } = this;
    const [{ bindings }] = dispatches;
    const resources = bindings.map((binding, slot) => this.resource(binding, slot));
    bindings.forEach((binding, slot) => {
      const { buffer: bound } = resources[slot];
      if (binding.kind === 'status') encoder.clearBuffer(bound);
      if (binding.kind !== 'packed') return;
      for (const { buffer, offset } of binding.parts)
        encoder.copyBufferToBuffer(memory.of(buffer), 0, bound, offset, wordSize(buffer.size));
      for (const { bytes, offset } of binding.constants)
        encoder.copyBufferToBuffer(this.holding(bytes), 0, bound, offset, wordSize(bytes.length));
    });
    const pass = encoder.beginComputePass(
      timestamps && {
        timestampWrites: {
          querySet: timestamps,
          beginningOfPassWriteIndex: 2 * index,
          endOfPassWriteIndex: 2 * index + 1,
        },
      },
    );
    dispatches.forEach((dispatch, at) => {
      const { pipeline, workgroupCount } = dispatch;
      if (pipeline !== dispatches[at - 1]?.pipeline) pass.setPipeline(pipeline.pipeline);
      const offset = this.uniforms.offsets.get(dispatch);
      pass.setBindGroup(0, this.bindGroup(dispatch), offset === undefined ? [] : [offset]);
      pass.dispatchWorkgroups(...workgroupCount);
    });
    pass.end();
    bindings.forEach((binding, slot) => {
      const { buffer: bound } = resources[slot];
      if (binding.kind === 'status') encoder.copyBufferToBuffer(bound, 0, this.reports, statusOffset, binding.size);
      if (binding.kind !== 'packed' || !binding.writable) return;
      for (const { buffer, offset } of binding.parts)
        encoder.copyBufferToBuffer(bound, offset, memory.of(buffer), 0, wordSize(buffer.size));
    });
  }
}
