/** The WebGPU engine. Its methods throw a `DiagnosticError` where the plan or the device is at fault. */
import { DiagnosticError, fail, hasErrors, type Diagnostic } from '../ir/diagnostic';
import type { EngineResult, Plan, PlannedLaunch } from '../pad/plan';
import type { Shader } from '../wgsl/shader';
import { Clocks } from './clocks';
import { describeDevice, type DeviceDescription } from './description';
import { checked, requestDevice, type DeviceOptions } from './device';
import { Dispatch } from './dispatch';
import { DeviceMemory } from './memory';
import { Pipelines, type Pipeline } from './pipelines';
import { CommandQueue } from './queue';
import { chooseShaders, withoutRepeats, type ChosenShader } from './shaders';

export interface GpuOptions {
  /** Forces tuned or plain WGSL. Left out, heavy launches are tuned. */
  tuned?: boolean;
  /** How many turns a work-item may take in loops that are not known to end. */
  stepLimit?: number;
}

export interface GpuResult extends EngineResult {
  shaders: Map<PlannedLaunch, ChosenShader>;
  /** For each of the plan's launches that ran, where the device has timestamps. */
  dispatchMs?: number[];
}

/** One timed pass over all of a plan's launches. */
export interface Sample {
  wallMs: number;
  dispatchMs?: number[];
}

interface Connection {
  device: GPUDevice;
  pipelines: Pipelines;
  clocks: () => Clocks;
  loss?: GPUDeviceLostInfo;
}

interface Prepared {
  shaders: Map<PlannedLaunch, ChosenShader>;
  memory: DeviceMemory;
  queue: CommandQueue;
}

/** A call can fail a moment before the device says that it is lost. */
const LOSS_NOTICE_MS = 50;

export class GpuEngine {
  /** Runs take turns, so that one does not spoil another's timing. */
  private lastJob: Promise<unknown> = Promise.resolve();
  private connection: Connection;
  description: DeviceDescription;

  /** Holding `gpu` also keeps Dawn alive in Node. */
  private constructor(
    private readonly gpu: GPU,
    private readonly options: DeviceOptions,
    device: GPUDevice,
  ) {
    this.connection = connectionTo(device);
    this.description = describeDevice(device);
  }

  /** Fails with `no-device` and says what is missing. */
  static async open(gpu: GPU | undefined, options: DeviceOptions = {}): Promise<GpuEngine> {
    const device = await requestDevice(gpu, options);
    return new GpuEngine(gpu!, options, device);
  }

  run(plan: Plan, options: GpuOptions = {}): Promise<GpuResult> {
    return this.withPlan(plan, options, async ({ shaders, memory, queue }) => {
      const { stdout, diagnostics, dispatchMs } = await queue.run();
      const warnings = [...shaders.values()].flatMap(({ shader }) => shader.diagnostics);
      const buffers = await memory.download();
      return { buffers, stdout, diagnostics: withoutRepeats([...warnings, ...diagnostics]), shaders, dispatchMs };
    });
  }

  /** Runs the plan from its first contents again and again, for as long as `wantsMore` says. */
  sample(plan: Plan, options: GpuOptions, wantsMore: (samples: Sample[]) => boolean): Promise<Sample[]> {
    return this.withPlan(plan, options, async ({ memory, queue }) => {
      const { device, clocks } = this.connection;
      const samples: Sample[] = [];
      while (wantsMore(samples)) {
        await checked(device, () => memory.restore());
        await device.queue.onSubmittedWorkDone();
        if (!this.description.isSoftware) await clocks().raise();
        const start = performance.now();
        const { diagnostics, dispatchMs } = await queue.run();
        if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics.find(isError)!);
        samples.push({ wallMs: performance.now() - start, dispatchMs });
      }
      return samples;
    });
  }

  /** Has WebGPU build the pipeline, and runs nothing. */
  async validate(shader: Shader): Promise<void> {
    await this.withDevice(({ pipelines }) => pipelines.of(shader));
  }

  /** Frees the device. A later call asks for a new one. */
  close(): void {
    this.connection.loss = { reason: 'destroyed', message: 'It was closed.' } as GPUDeviceLostInfo;
    this.connection.device.destroy();
  }

  private withPlan<Result>(
    plan: Plan,
    options: GpuOptions,
    use: (prepared: Prepared) => Promise<Result>,
  ): Promise<Result> {
    return this.withDevice(async ({ device, pipelines }) => {
      const shaders = chooseShaders(plan, {
        tuned: options.tuned,
        stepLimit: options.stepLimit,
        limits: this.description.limits,
        isForSoftware: this.description.isSoftware,
      });
      const built: [PlannedLaunch, Shader, Pipeline][] = [];
      for (const [launch, { shader }] of shaders) built.push([launch, shader, await pipelines.of(shader)]);

      const memory = new DeviceMemory(device, plan.buffers);
      let queue: CommandQueue | undefined;
      try {
        queue = await checked(device, () => {
          memory.upload(built.flatMap(([, shader]) => shader.bindings));
          const dispatches = new Map(
            built.map(([launch, shader, pipeline]) => [launch, new Dispatch(device, memory, shader, pipeline)]),
          );
          return new CommandQueue(
            device,
            memory,
            plan.launches.map((launch) => dispatches.get(launch)!),
          );
        });
        return await use({ shaders, memory, queue });
      } finally {
        queue?.destroy();
        memory.destroy();
      }
    });
  }

  private withDevice<Result>(use: (connection: Connection) => Promise<Result>): Promise<Result> {
    const job = this.lastJob.then(async () => {
      if (this.connection.loss) await this.reconnect();
      const { connection } = this;
      try {
        const result = await use(connection);
        if (!connection.loss) return result;
      } catch (error) {
        await new Promise((resolve) => setTimeout(resolve, error instanceof DiagnosticError ? 0 : LOSS_NOTICE_MS));
        if (!connection.loss) throw error;
      }
      fail(
        'device-lost',
        `The GPU stopped during this run, as it does when a kernel takes too long or the driver restarts. The next run starts it afresh. ${connection.loss.message}`.trim(),
      );
    });
    this.lastJob = job.catch(() => undefined);
    return job;
  }

  private async reconnect(): Promise<void> {
    const device = await requestDevice(this.gpu, this.options);
    this.connection = connectionTo(device);
    this.description = describeDevice(device);
  }
}

const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

function connectionTo(device: GPUDevice): Connection {
  let clocks: Clocks | undefined;
  const connection: Connection = {
    device,
    pipelines: new Pipelines(device),
    clocks: () => (clocks ??= new Clocks(device)),
  };
  void device.lost.then((loss) => (connection.loss = loss));
  return connection;
}
