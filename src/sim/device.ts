/** The simulator as an OpenCL device. It never has to wait. */
import { hasErrors } from '../ir/diagnostic';
import type { Launch, MemoryObject } from '../ir/launch';
import type { Check } from '../runtime/check';
import type { Command } from '../runtime/commands';
import type { Device, DeviceLimits, Finished } from '../runtime/device';
import { DEVICE } from '../runtime/limits';
import { describeFindings, type Investigator } from './findings';
import { describeExtent, describeOverflow, describeStepLimit } from './findings/coverage';
import { investigate } from './rerun';
import { checkOtherWidths } from './rerun/widths';
import { Run } from './run';
import { DEFAULT_BUDGET, Sampler, type Progress } from './sampling';

export interface SimulatorOptions {
  /** On unless false. Without checks it is faster, gives only values, and runs every group. */
  checks?: boolean;
  /** Leaves groups out when the whole run would take more than a few seconds, or more than this many steps. */
  sample?: boolean | number;
  /** How many steps a work-item, or a group that loops around a barrier, may take. */
  stepLimit?: number;
  /** Whether a race is run again, to prove it and to find the barrier that cures it. On unless false. */
  proof?: boolean;
  /** Called some tens of times a second. */
  onProgress?: (progress: Progress) => void;
}

const NOTHING_FOUND = 'Nothing found for these inputs and this launch.';
/** Commands wait for `finish`, so that their launches can share the budget, until they hold this many bytes. */
const MAX_PENDING_BYTES = 32 << 20;
const COMMAND_BYTES = 256;

export class SimulatorDevice implements Device {
  readonly limits: DeviceLimits = {
    name: 'Kernelpad simulator',
    localMemorySize: DEVICE.localMemorySize,
    maxAllocationSize: 1 << 30,
  };
  readonly check?: (log: readonly Command[]) => Check;
  private readonly run: Run;
  private readonly sampler: Sampler;
  private pending: Command[] = [];
  private pendingBytes = 0;
  /** What a command threw. The device does nothing after it. */
  private failure?: { error: unknown };
  private hasToldOfStop = false;

  constructor({ checks = true, sample, stepLimit, proof = true, onProgress }: SimulatorOptions = {}) {
    this.run = new Run({ isChecked: checks }, stepLimit);
    const budget = !checks || !sample ? Infinity : sample === true ? DEFAULT_BUDGET : sample;
    this.sampler = new Sampler(this.run, { budget, onProgress });
    if (checks) this.check = (log) => this.report(proof ? log : []);
  }

  allocate(buffer: MemoryObject): void {
    this.enqueue({ kind: 'allocate', buffer });
  }

  release(buffer: MemoryObject): void {
    this.enqueue({ kind: 'release', buffer });
  }

  write(buffer: MemoryObject, offset: number, bytes: Uint8Array): void {
    this.enqueue({ kind: 'write', buffer, offset, bytes }, bytes.length);
  }

  read(buffer: MemoryObject, offset: number, into: Uint8Array): void {
    this.enqueue({ kind: 'read', buffer, offset, size: into.length, into });
  }

  copy(buffer: MemoryObject, offset: number, source: MemoryObject, sourceOffset: number, size: number): void {
    this.enqueue({ kind: 'copy', buffer, offset, source, sourceOffset, size });
  }

  fill(buffer: MemoryObject, offset: number, size: number, pattern: Uint8Array): void {
    this.enqueue({ kind: 'fill', buffer, offset, size, pattern });
  }

  launch(launch: Launch): void {
    this.enqueue({ kind: 'launch', launch });
  }

  finish(): Finished {
    this.flush();
    if (this.failure) throw this.failure.error;
    const { stepLimit } = this.sampler.coverage;
    const { text, overflow } = this.run.machine.output.take();
    const diagnostics = overflow ? [describeOverflow(overflow)] : [];
    if (stepLimit && !this.hasToldOfStop) diagnostics.unshift(describeStepLimit(stepLimit, this.run.checks));
    this.hasToldOfStop = stepLimit !== undefined;
    return { stdout: text, diagnostics, launchMs: this.sampler.finishBatch(), isStopped: this.hasToldOfStop };
  }

  /** Leaves its memory to the next simulator. It must not be used again. */
  close(): void {
    this.run.close();
  }

  private enqueue(command: Command, bytes = 0): void {
    this.pending.push(command);
    this.pendingBytes += COMMAND_BYTES + bytes;
    if (this.pendingBytes > MAX_PENDING_BYTES) this.flush();
  }

  private flush(): void {
    const commands = this.pending;
    [this.pending, this.pendingBytes] = [[], 0];
    try {
      if (!this.failure) this.sampler.runAll(commands);
    } catch (error) {
      this.failure = { error };
    }
  }

  private report(log: readonly Command[]): Check {
    const checks = this.run.checks!;
    const { coverage } = this.sampler;
    const { launches, isComplete, stepLimit } = coverage;
    const rerun: Investigator = (mistakes) =>
      stepLimit || mistakes.length === 0 ? mistakes : investigate(mistakes, log, coverage);
    const diagnostics = describeFindings(checks, coverage, rerun);
    if (!stepLimit && !hasErrors(diagnostics)) diagnostics.unshift(...checkOtherWidths(log, coverage));
    const isClean = !stepLimit && coverage.launchCount > 0 && diagnostics.every(({ severity }) => severity === 'hint');
    const summary = describeExtent(coverage) + (isClean ? ` ${NOTHING_FOUND}` : '');
    return {
      diagnostics,
      counts: checks.counts.lines(checks.warps.profiles.values()),
      checked: { isComplete, launches: [...launches], summary },
      steps: this.run.machine.steps.total,
    };
  }
}
