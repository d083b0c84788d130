/** Compute pipelines, kept by their WGSL: the driver's compiler is the slowest part of a small run. */
import { fail } from '../ir/diagnostic';
import type { Binding, Shader } from '../wgsl/shader';
import { COMPUTE_STAGE } from './webgpu';

export interface Pipeline {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

const MOST_KEPT = 64;

/** Dawn prints its warnings on standard output, among the command's JSON. On line 1, so that no line moves. */
const NO_WARNINGS = 'diagnostic(off, chromium.unreachable_code); ';

function layoutOf(binding: Binding): GPUBufferBindingLayout {
  if (binding.kind === 'uniform') return { type: 'uniform', hasDynamicOffset: true };
  if ('isUniform' in binding && binding.isUniform) return { type: 'uniform' };
  const isWritten = binding.kind === 'status' || ('writable' in binding && binding.writable);
  return { type: isWritten ? 'storage' : 'read-only-storage' };
}

export class Pipelines {
  /** From the least to the most recently used. */
  private readonly kept = new Map<string, Pipeline>();

  constructor(private readonly device: GPUDevice) {}

  async of(shader: Shader): Promise<Pipeline> {
    const buffers = shader.bindings.map(layoutOf);
    const key = `${shader.entryPoint} ${JSON.stringify(buffers)}\n${shader.wgsl}`;
    const pipeline = this.kept.get(key) ?? (await this.create(shader, buffers));
    this.kept.delete(key);
    this.kept.set(key, pipeline);
    if (this.kept.size > MOST_KEPT) this.kept.delete(this.kept.keys().next().value!);
    return pipeline;
  }

  private async create({ wgsl, entryPoint }: Shader, buffers: GPUBufferBindingLayout[]): Promise<Pipeline> {
    const { device } = this;
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code: NO_WARNINGS + wgsl });
    // An automatic layout would drop the bindings that the kernel does not use.
    const layout = device.createBindGroupLayout({
      entries: buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer })),
    });
    const descriptor = {
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, entryPoint },
    };
    const refusal = await device.popErrorScope();
    if (refusal) throw new Error(`WebGPU refused the generated WGSL. ${refusal.message}`);
    const pipeline = await device.createComputePipelineAsync(descriptor).catch((error: GPUPipelineError) => {
      if (error.reason === 'internal')
        fail('CL_OUT_OF_RESOURCES', `The GPU's driver could not compile this kernel: ${error.message}`);
      throw new Error(`WebGPU refused the generated pipeline. ${error.message}`);
    });
    return { pipeline, layout };
  }
}
