/** An OpenCL device on WebGPU. */
import { fail, hasErrors, withoutRepeats, type Diagnostic } from '../ir/diagnostic';
import { groupCounts, volume, type Launch } from '../ir/launch';
import type { FunctionDefinition } from '../ir/tree';
import { grouped } from '../ir/words';
import { launchesIn, type Command } from '../runtime/commands';
import { DeferredDevice } from '../runtime/deferred';
import type { DeviceLimits, Finished } from '../runtime/device';
import type { LaunchEstimate } from '../runtime/estimate';
import { DEVICE } from '../runtime/limits';
import { bind } from '../wgsl/bind';
import { LARGEST_COARSENED, LARGEST_FOR_SOFTWARE, type Shader, type Tuning } from '../wgsl/shader';
import { Batch, statusSizeOf, writtenBy, type Dispatch, type DispatchReport, type Read } from './batch';
import type { Connection } from './connection';
import { largestBuffer, localMemorySize } from './description';
import { DeviceMemory, type Transfer } from './memory';
import { Pace, TARGET_MS } from './pace';
import { KernelShaders, type ChosenShader } from './shaders';
import { fastestForm, RUNS_IN_TRIAL } from './trial';
import { checked } from './webgpu';

export interface GpuOptions {
  /** Forces tuned or plain WGSL. Left out, heavy launches run the form that is fastest on the device. */
  tuned?: boolean;
  /** Which tuned form, where `tuned` forces one. */
  tuning?: Tuning;
  /** Fixes how many turns a work-item may take in loops. Left out, it rises as far as `longestDispatchMs` allows. */
  stepLimit?: number;
  /** One second, which is safe on every system, unless the caller knows better. */
  longestDispatchMs?: number;
  /** Waits for a driver on the CPU to build even a very large kernel, which the simulator would run sooner. */
  buildsAnySize?: boolean;
  /** Called after each wait, with the share of the launches that is done. */
  onProgress?: (fraction: number) => void;
}

interface Piece extends Dispatch {
  launch: Launch;
  pace: Pace;
  groups: number;
  /** By the estimate. */
  steps: number;
  expectedMs: number;
}

/** Where a `finish` stands. */
interface Cursor {
  command: number;
  /** Of the launch at `command`, the groups that have run. */
  group: number;
}

interface KernelState {
  shaders: KernelShaders;
  pace: Pace;
}

/**
 * A longer launch is tried on a slice, of at least so many times the groups that fill a GPU. A form can take twenty
 * times as long as the plain one, so no slice may take over `mostMs`.
 */
const TRIAL_RUN = { ms: 10, fills: 8, mostMs: 75 };
/** What a trial may take, or else this share of the launch with its repeats. */
const TRIAL = { ms: 500, share: 0.25 };
/** With fewer, workgroups that each did the work of several would leave a GPU idle. */
const FEWEST_WORKGROUPS = 256;
/** About 20 microseconds on a weak GPU. */
const BRIEF_STEPS = 1e6;
const MOST_IN_BATCH = 1024;
const MOST_STATUS_BYTES = 16 * 2 ** 20;

const isTransfer = (command: Command): command is Transfer => command.kind !== 'launch' && command.kind !== 'read';
const canStop = ({ shader }: Dispatch): boolean => shader.reporters.some(({ kind }) => kind === 'loop');
const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);

export class GpuDevice extends DeferredDevice {
  readonly limits: DeviceLimits;
  /** For each `Launch.site`, the first shader that ran, or the one that won a trial. */
  readonly shaders = new Map<number, ChosenShader & { kernel: string }>();
  private readonly memory: DeviceMemory;
  private readonly kernels = new WeakMap<FunctionDefinition, KernelState>();
  /** How often each launch has been asked for. */
  private readonly repeats = new WeakMap<Launch, number>();
  private readonly pipelines = new WeakMap<Dispatch['shader'], Dispatch['pipeline']>();
  private isStopped = false;
  private printed = 0;
  /** After a batch in which a loop was stopped, so many launches go alone, to find which it was. */
  private aloneFor = 0;

  constructor(
    private readonly connection: Connection,
    private readonly options: GpuOptions,
  ) {
    super();
    const { description, device } = connection;
    this.memory = new DeviceMemory(connection);
    this.limits = {
      name: description.name,
      localMemorySize: localMemorySize(description.limits),
      maxAllocationSize: largestBuffer(device),
    };
  }

  finish(): Promise<Finished> {
    const commands = this.takePending();
    return this.connection.use(() => this.run(commands));
  }

  /** Call before a run that is timed. */
  async raiseClocks(): Promise<void> {
    if (!this.connection.description.isSoftware) await this.connection.clocks.raise();
  }

  close(): void {
    this.memory.destroy();
  }

  private async run(commands: Command[]): Promise<Finished> {
    const { device, description } = this.connection;
    const finished: Finished = { stdout: '', diagnostics: [], launchMs: description.hasTimestamps ? [] : undefined };
    for (const launch of launchesIn(commands)) this.repeats.set(launch, (this.repeats.get(launch) ?? 0) + 1);
    const launches = launchesIn(commands).length;
    let launchesDone = 0;
    let at: Cursor = { command: 0, group: 0 };
    while (at.command < commands.length) {
      await checked(device, () => {
        for (let next; (next = commands.at(at.command)) && isTransfer(next); at.command++) this.memory.transfer(next);
      });
      const { pieces, end } = await this.gather(commands, at);
      const reads: Read[] = [];
      for (let next; (next = commands.at(end.command)) && next.kind === 'read'; end.command++) reads.push(next);
      const reports = await this.attempt(pieces, reads).finally(() => this.memory.dropTemporaries());
      if (!reports) continue;
      this.record(pieces, reports, at.group > 0, finished);
      launchesDone += launchesIn(commands.slice(at.command, end.command)).length;
      at = end;
      const whole = at.group > 0 ? volume(groupCounts(pieces[0].launch)) : 1;
      this.options.onProgress?.(launches > 0 ? (launchesDone + at.group / whole) / launches : 1);
    }
    return { ...finished, diagnostics: withoutRepeats(finished.diagnostics), isStopped: this.isStopped };
  }

  /** The next launches, as many as are expected to be short together, or else a slice of the first. */
  private async gather(commands: Command[], start: Cursor): Promise<{ pieces: Piece[]; end: Cursor }> {
    const pieces: Piece[] = [];
    const end = { ...start };
    let [ms, statusBytes] = [0, 0];
    for (
      let next;
      (next = commands.at(end.command)) && next.kind === 'launch';
      [end.command, end.group] = [end.command + 1, 0]
    ) {
      if (this.isStopped) continue;
      const estimate = this.stateOf(next.launch).shaders.estimate(next.launch);
      const trialGroups = this.groupsForTrial(next.launch, estimate, end.group);
      // A trial needs memory as the launch will find it.
      if (trialGroups && pieces.length > 0) break;
      if (trialGroups) await this.holdTrial(next.launch, end.group, trialGroups);
      const piece = await this.pieceOf(next.launch, estimate, end.group);
      ms += piece.expectedMs;
      statusBytes += statusSizeOf(piece);
      const isWhole = piece.groups === volume(groupCounts(next.launch));
      // Launches that may not end start one at a time, so that an endless loop runs only once.
      const most = this.aloneFor > 0 ? 1 : canStop(piece) ? 1 + 3 * piece.pace.ended : MOST_IN_BATCH;
      const hasRoom =
        ms <= TARGET_MS && statusBytes <= MOST_STATUS_BYTES && pieces.length < Math.min(most, MOST_IN_BATCH);
      if (pieces.length > 0 && !(hasRoom && isWhole && start.group === 0)) break;
      pieces.push(piece);
      end.group += piece.groups;
      if (end.group < volume(groupCounts(next.launch))) break;
    }
    return { pieces, end };
  }

  private stateOf({ kernel }: Launch): KernelState {
    if (!this.kernels.has(kernel)) {
      const { limits, isSoftware, hasTimestamps, subGroups, uniformBufferSize } = this.connection.description;
      const { tuned, tuning } = this.options;
      // A driver on the CPU takes too long to build several forms.
      const measures = tuned === undefined && hasTimestamps && !isSoftware;
      const shaders = new KernelShaders(
        { tuned, tuning, limits, isForSoftware: isSoftware, subGroups, uniformBufferSize },
        measures,
      );
      this.kernels.set(kernel, { shaders, pace: new Pace(isSoftware) });
    }
    return this.kernels.get(kernel)!;
  }

  /** How many groups from `first` a trial should run, if one is due. The kernel must have been timed. */
  private groupsForTrial(launch: Launch, estimate: LaunchEstimate, first: number): number | undefined {
    const { shaders, pace } = this.stateOf(launch);
    if (pace.ended === 0) return undefined;
    const repeats = this.repeats.get(launch)!;
    const [all, ms] = [volume(groupCounts(launch)), pace.likelyMs(estimate)];
    const isLong = repeats > 1 || ms * (1 - first / all) > TRIAL.ms;
    if (!isLong || !shaders.wantsTrial(launch, estimate.steps * repeats)) return undefined;
    const wanted = Math.max(Math.floor((all * TRIAL_RUN.ms) / ms), TRIAL_RUN.fills * pace.fewestGroups(launch));
    const groups = Math.min(all - first, wanted, pace.groupsAtOnce(launch, estimate));
    const affordableMs = Math.max(TRIAL.ms, TRIAL.share * ms * repeats) / RUNS_IN_TRIAL;
    return (ms * groups) / all <= Math.min(affordableMs, TRIAL_RUN.mostMs) ? groups : undefined;
  }

  private async holdTrial(launch: Launch, first: number, groups: number): Promise<void> {
    const { shaders } = this.stateOf(launch);
    const sliceable = groups < volume(groupCounts(launch));
    const tried = new Map<Tuning | undefined, Shader>();
    const winner = await fastestForm(this.connection, this.memory, async (tuning) => {
      if (tuning && tuning.coarsening * tuning.groupsPerWorkgroup > Math.max(1, groups / FEWEST_WORKGROUPS))
        return undefined;
      const { shader } = shaders.take(launch, sliceable, tuning !== undefined, tuning);
      tried.set(tuning, shader);
      if (tuning && tuning.coarsening > 1 && shader.size > LARGEST_COARSENED) return undefined;
      return this.dispatchOf(shader, launch, first, groups);
    }).finally(() => this.memory.dropTemporaries());
    shaders.settle(winner ? tried.get(winner)! : [...tried.values()].at(-1)!, winner);
  }

  private async dispatchOf(shader: Shader, launch: Launch, first: number, count: number): Promise<Dispatch> {
    if (!this.pipelines.has(shader)) this.pipelines.set(shader, await this.connection.pipelines.of(shader));
    const stepLimit = this.options.stepLimit ?? this.stateOf(launch).pace.stepLimit;
    const groups = count < volume(groupCounts(launch)) ? { first, count } : undefined;
    return { ...bind(shader, launch, { stepLimit, groups }), shader, pipeline: this.pipelines.get(shader)! };
  }

  private async pieceOf(launch: Launch, estimate: LaunchEstimate, first: number): Promise<Piece> {
    const { description } = this.connection;
    const { shaders, pace } = this.stateOf(launch);
    const all = volume(groupCounts(launch));
    const groups = Math.min(all - first, pace.groupsAtOnce(launch, estimate));
    const chosen = shaders.choose(launch, estimate.steps * this.repeats.get(launch)!, groups < all);
    const { shader } = chosen;
    if (description.isSoftware && shader.size > LARGEST_FOR_SOFTWARE && !this.options.buildsAnySize) {
      const message = `With its calls written out, \`${launch.kernel.name}\` has ${grouped(shader.size)} operations. This WebGPU driver runs on the CPU, and is given at most ${grouped(LARGEST_FOR_SOFTWARE)}.`;
      fail('limit', message, launch.kernel.span);
    }
    if (!this.shaders.has(launch.site) || chosen.tuning)
      this.shaders.set(launch.site, { ...chosen, kernel: launch.kernel.name });
    return {
      ...(await this.dispatchOf(shader, launch, first, groups)),
      ...{ launch, pace, groups },
      steps: (estimate.steps * groups) / all,
      isBrief: estimate.isBounded && estimate.steps < BRIEF_STEPS,
      expectedMs: (pace.expectedMs(estimate) * groups) / all,
    };
  }

  /** Gives nothing where a loop was stopped that deserves another try. Memory is then as it was before. */
  private async attempt(pieces: Piece[], reads: Read[]): Promise<DispatchReport[] | undefined> {
    const { connection, memory } = this;
    const mayRetry = this.options.stepLimit === undefined && pieces.some(canStop);
    const start = performance.now();
    const { batch, restore } = await checked(connection.device, () => ({
      restore: mayRetry ? memory.save(writtenBy(pieces)) : undefined,
      batch: new Batch(connection, memory, pieces, reads),
    }));
    const reports = await batch.results();
    const share = (performance.now() - start) / sum(pieces.map(({ expectedMs }) => expectedMs));
    const times = reports.map(({ ms }, index) => ms || pieces[index].expectedMs * share);
    const stopped = reports.findIndex(({ diagnostics }) => hasErrors(diagnostics));
    if (stopped < 0 || !restore) {
      pieces.forEach(({ pace, steps }, index) => pace.learn(steps, times[index]));
      this.aloneFor--;
      return reports;
    }
    const { pace, steps, groups, launch } = pieces[stopped];
    const { longestDispatchMs = 1000 } = this.options;
    if (pieces.length > 1) this.aloneFor = stopped + 1;
    else if (!pace.raiseStepLimit(steps, times[0], groups / pace.fewestGroups(launch), longestDispatchMs))
      return reports;
    await checked(connection.device, restore);
    return undefined;
  }

  private record(pieces: Piece[], reports: DispatchReport[], continuesLaunch: boolean, finished: Finished): void {
    const { launchMs } = finished;
    const note = (diagnostics: Diagnostic[], site: number): void => {
      finished.diagnostics.push(...diagnostics.map((diagnostic) => ({ ...diagnostic, site })));
      this.isStopped ||= hasErrors(diagnostics);
    };
    reports.forEach(({ stdout, diagnostics, ms }, index) => {
      const { launch, shader } = pieces[index];
      launchMs?.push(ms! + (continuesLaunch ? launchMs.pop()! : 0));
      note(shader === pieces[index - 1]?.shader ? diagnostics : [...shader.diagnostics, ...diagnostics], launch.site);
      finished.stdout += stdout.slice(0, Math.max(0, DEVICE.stdoutLength - this.printed));
      this.printed += stdout.length;
      if (this.printed <= DEVICE.stdoutLength) return;
      const message = `The launches printed more than the limit of ${grouped(DEVICE.stdoutLength)} characters.`;
      note([{ code: 'limit', severity: 'error', message }], launch.site);
    });
  }
}
