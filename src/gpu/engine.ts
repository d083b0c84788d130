/** WebGPU as a source of OpenCL devices, which share its connection and its pipelines. */
import type { Shader } from '../wgsl/shader';
import { Connection } from './connection';
import type { DeviceDescription } from './description';
import { GpuDevice, type GpuOptions } from './device';
import type { AdapterOptions } from './webgpu';

export class GpuEngine {
  /** Holding `gpu` also keeps Dawn alive in Node. */
  private constructor(
    private readonly gpu: GPU,
    private readonly options: AdapterOptions & GpuOptions,
    private connection: Connection,
  ) {}

  /** Fails with `no-device` and says what is missing. `options` hold for each device that does not say otherwise. */
  static async open(gpu: GPU | undefined, options: AdapterOptions & GpuOptions = {}): Promise<GpuEngine> {
    return new GpuEngine(gpu!, options, await Connection.open(gpu, options));
  }

  get description(): DeviceDescription {
    return this.connection.description;
  }

  /** It has no memory yet. Close it when done. */
  async createDevice(options: GpuOptions = {}): Promise<GpuDevice> {
    return new GpuDevice(await this.connected(), { ...this.options, ...options });
  }

  /** Has WebGPU build the pipeline, and runs nothing. */
  async validate(shader: Shader): Promise<void> {
    const connection = await this.connected();
    await connection.use(() => connection.pipelines.of(shader));
  }

  /** Frees the GPU. A later call asks for it again. */
  close(): void {
    this.connection.close();
  }

  private async connected(): Promise<Connection> {
    if (this.connection.loss) this.connection = await Connection.open(this.gpu, this.options);
    return this.connection;
  }
}
