/** One launch with its pipeline and bindings, ready to be encoded any number of times. */
import type { Shader } from '../wgsl/shader';
import { wordSize, type DeviceMemory } from './memory';
import type { Pipeline } from './pipelines';

/** A buffer that is copied into a packed binding for the length of a dispatch. */
interface PackedPart {
  own: GPUBuffer;
  packed: GPUBuffer;
  offset: number;
  size: number;
  isWritable: boolean;
}

export class Dispatch {
  readonly status: GPUBuffer | undefined;
  private readonly bindGroup: GPUBindGroup;
  private readonly parts: PackedPart[] = [];

  constructor(
    device: GPUDevice,
    memory: DeviceMemory,
    readonly shader: Shader,
    private readonly pipeline: Pipeline,
  ) {
    const resources = shader.bindings.map((binding, slot) => memory.resource(binding, slot));
    this.bindGroup = device.createBindGroup({
      layout: pipeline.layout,
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
    this.status = resources[shader.bindings.findIndex(({ kind }) => kind === 'status')]?.buffer;
    shader.bindings.forEach((binding, slot) => {
      if (binding.kind !== 'packed') return;
      const packed = resources[slot].buffer;
      for (const { buffer, offset } of binding.parts) {
        this.parts.push({
          own: memory.of(buffer),
          packed,
          offset,
          size: wordSize(buffer.size),
          isWritable: binding.writable,
        });
      }
      for (const { bytes, offset } of binding.constants) {
        this.parts.push({ own: memory.holding(bytes), packed, offset, size: bytes.length, isWritable: false });
      }
    });
  }

  encode(encoder: GPUCommandEncoder, timestampWrites?: GPUComputePassTimestampWrites): void {
    if (this.status) encoder.clearBuffer(this.status);
    for (const { own, packed, offset, size } of this.parts) encoder.copyBufferToBuffer(own, 0, packed, offset, size);
    const pass = encoder.beginComputePass(timestampWrites ? { timestampWrites } : {});
    pass.setPipeline(this.pipeline.pipeline);
    pass.setBindGroup(0, this.bindGroup);
    pass.dispatchWorkgroups(...this.shader.workgroupCount);
    pass.end();
    for (const { own, packed, offset, size, isWritable } of this.parts) {
      if (isWritable) encoder.copyBufferToBuffer(packed, offset, own, 0, size);
    }
  }
}
