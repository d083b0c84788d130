/** One WebGPU device for as long as it lives, with what is costly to make on it. */
import { DiagnosticError, fail } from '../ir/diagnostic';
import { ByteMover } from './byteMover';
import { Clocks } from './clocks';
import { describeDevice, type DeviceDescription } from './description';
import { Pipelines } from './pipelines';
import { requestDevice, type AdapterOptions } from './webgpu';

/** A call can fail a moment before the device says that it is lost. */
const LOSS_NOTICE_MS = 50;

export class Connection {
  readonly pipelines: Pipelines;
  readonly byteMover: ByteMover;
  readonly clocks: Clocks;
  loss?: { message: string };
  private lastJob: Promise<unknown> = Promise.resolve();

  /** Fails with `no-device` and says what is missing. */
  static async open(gpu: GPU | undefined, options: AdapterOptions = {}): Promise<Connection> {
    const device = await requestDevice(gpu, options);
    return new Connection(
      device,
      describeDevice(device, options.defaultLimits ? undefined : gpu!.wgslLanguageFeatures),
    );
  }

  private constructor(
    readonly device: GPUDevice,
    readonly description: DeviceDescription,
  ) {
    this.pipelines = new Pipelines(device);
    this.byteMover = new ByteMover(device);
    this.clocks = new Clocks(device);
    void device.lost.then((loss) => (this.loss ??= loss));
  }

  /** Jobs take turns, so that one does not spoil another's timing. Fails with `device-lost` where that is the cause. */
  use<Result>(work: () => Promise<Result>): Promise<Result> {
    const job = this.lastJob.then(async () => {
      try {
        const result = await work();
        if (!this.loss) return result;
      } catch (error) {
        await new Promise((resolve) => setTimeout(resolve, error instanceof DiagnosticError ? 0 : LOSS_NOTICE_MS));
        if (!this.loss) throw error;
      }
      fail(
        'device-lost',
        `The GPU stopped during this run, as it does when a kernel takes too long or the driver restarts. The next run starts it afresh. ${this.loss.message}`.trim(),
      );
    });
    this.lastJob = job.catch(() => undefined);
    return job;
  }

  close(): void {
    this.loss = { message: 'It was closed.' };
    this.device.destroy();
  }
}
