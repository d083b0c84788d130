/** Runs commands, and chooses which groups of each launch run within a budget. */
import { functionsOf } from '../ir/analysis/calls';
import type { Span } from '../ir/diagnostic';
import { volume, type Launch, type MemoryObject } from '../ir/launch';
import type { FunctionDefinition, Statement } from '../ir/tree';
import type { PointerType } from '../ir/types';
import { someStatement } from '../ir/walk';
import type { CheckedLaunch } from '../runtime/check';
import { launchesIn, type Command } from '../runtime/commands';
import { estimateLaunch } from '../runtime/estimate';
import { UnknownValue } from './checks/uninitialized';
import { addGroup, Coverage, emptyRecord, isWhole } from './coverage';
import { BYTE } from './machine/heap';
import { writableBuffers } from './machine/kernel';
import { OutOfBudget, StepLimitReached, type Steps } from './machine/steps';
import type { Run } from './run';

export const DEFAULT_BUDGET = 6e8;
/** A sample is this many stretches of neighbouring groups, since neighbours are the likeliest to race. */
const STRETCHES = 8;
/** Once the budget is spent, the n-th batch after that gets this share of it, divided by n. */
const LATE_SHARE = 1 / 8;
const COUNTED_GRACE = DEFAULT_BUDGET / 4;
const PROGRESS_INTERVAL_MS = 40;
const ABANDON_STEPS = 20_000;

/** An atomic that only reads a buffer, as `atomic_load(p)` and `atomic_or(p, 0)` do. */
function polls(node: Statement): boolean {
  if (node.kind !== 'atomic' || (node.pointer.type as PointerType).space !== 'global') return false;
  const addsNothing = node.operands.every((operand) => operand.kind === 'constant' && Number(operand.value) === 0);
  return node.operator === 'load' || (addsNothing && (node.operator === 'add' || node.operator === 'or'));
}

const retries = (node: Statement): boolean => node.kind === 'atomic' && node.operator === 'cmpxchg';

const holds = (loop: Statement, test: (node: Statement) => boolean): boolean =>
  someStatement([loop], (node) =>
    node.kind === 'call' ? functionsOf(node.callee).some(({ body }) => someStatement(body, test)) : test(node),
  );

/** As in a chained scan. A group would wait for ever for an earlier one that was left out. */
const mayWaitForGroups = (kernel: FunctionDefinition): boolean =>
  functionsOf(kernel).some(({ body }) =>
    someStatement(body, (node) => node.kind === 'loop' && holds(node, polls) && !holds(node, retries)),
  );

/**
 * The groups to run, in order, each chosen when the one before has run: all of them if they fit in the allowance, and
 * otherwise stretches from the first to the last, or only the first stretch if the kernel may wait for a group.
 */
function* chooseGroups(count: number, allowance: number, steps: Steps, kernel: FunctionDefinition): Generator<number> {
  const start = steps.total;
  let mayWait: boolean | undefined;
  for (let group = 0, done = 1, stretch = 1; group < count; done++) {
    yield group++;
    if (allowance === Infinity) continue;
    const used = steps.total - start;
    const affordable = ((allowance - used) * done) / used;
    const surplus = count - group - affordable;
    // A stretch that is about to reach the end may go a little over.
    if (surplus <= 0 || count - group < done / 100) continue;
    if ((mayWait ??= mayWaitForGroups(kernel))) {
      if (affordable < 1) return;
    } else if (affordable < 2) group = Math.max(group, count - 1);
    else if (stretch < STRETCHES && used >= (allowance * stretch) / STRETCHES) {
      group += Math.floor(surplus / (STRETCHES - stretch++));
    }
  }
}

export interface Progress {
  /** Counts the launches of the run from 0. */
  launch: number;
  /** Of the commands that are being finished, from 0 to 1. */
  fraction: number;
}

interface SampleSettings {
  /** In steps. */
  budget: number;
  /** If set, a later launch takes what an earlier one left in the buffers at face value. */
  isTrusting?: boolean;
  onProgress?: (progress: Progress) => void;
}

/** The commands between two calls of `finish`, whose launches share a budget. */
interface Batch {
  firstStep: number;
  budget: number;
  items: number;
  itemsDone: number;
  /** Those that have run, by the span of their name. */
  kernels: Set<Span>;
  launchMs: number[];
}

export class Sampler {
  readonly coverage = new Coverage();
  private batch?: Batch;
  private lateBatches = 0;
  private lastReport = 0;
  /** The buffers that launches left out have made unknown, since anything last ran. */
  private readonly distrusted = new Set<MemoryObject>();

  constructor(
    private readonly run: Run,
    private readonly settings: SampleSettings,
  ) {
    if (settings.onProgress) run.machine.steps.onRefuel = () => this.reportProgress();
  }

  runAll(commands: readonly Command[]): void {
    const { machine } = this.run;
    for (const { globalSize } of launchesIn(commands)) (this.batch ??= this.startBatch()).items += volume(globalSize);
    machine.buffers.reserveFor(commands);
    for (const command of commands) {
      if (command.kind === 'launch') this.launch(command.launch, this.batch!);
      else {
        machine.buffers.apply(command);
        this.distrusted.delete(command.buffer);
      }
    }
  }

  /** Gives the time that each launch took. */
  finishBatch(): number[] {
    const launchMs = this.batch?.launchMs ?? [];
    this.batch = undefined;
    return launchMs;
  }

  private startBatch(): Batch {
    const firstStep = this.run.machine.steps.total;
    const { budget: whole } = this.settings;
    const isLate = whole - firstStep < whole * LATE_SHARE;
    const budget = isLate ? (whole * LATE_SHARE) / ++this.lateBatches : whole - firstStep;
    return { firstStep, budget, items: 0, itemsDone: 0, kernels: new Set(), launchMs: [] };
  }

  private launch(launch: Launch, batch: Batch): void {
    const { coverage, settings } = this;
    const { steps } = this.run.machine;
    const record = emptyRecord(launch);
    const items = volume(launch.globalSize);
    const start = performance.now();
    const spent = steps.total - batch.firstStep;
    // Early launches get more than their share, because leaving groups out also limits what later ones can check.
    const allowance = (batch.budget - spent) * Math.max(0.5, items / (batch.items - batch.itemsDone));
    try {
      if (coverage.stepLimit) return;
      if (spent >= 2 * settings.budget && batch.kernels.has(launch.kernel.span)) this.leaveOut(launch);
      else this.runGroups(launch, record, allowance);
      batch.kernels.add(launch.kernel.span);
      batch.launchMs.push(performance.now() - start);
    } finally {
      coverage.add(record, steps.total);
      batch.itemsDone += items;
    }
  }

  private leaveOut(launch: Launch): void {
    if (this.settings.isTrusting) return;
    const { heap, buffers } = this.run.machine;
    for (const buffer of writableBuffers(launch, this.run.kernelOf(launch))) {
      const base = buffers.baseOf(buffer);
      if (!this.distrusted.has(buffer)) heap.unset.fill(BYTE.unknown, base, base + buffer.size);
      if (!buffer.parent) this.distrusted.add(buffer);
    }
  }

  private runGroups(launch: Launch, record: CheckedLaunch, allowance: number): void {
    const { run, coverage, settings } = this;
    const { machine, checks } = run;
    const { steps } = machine;
    const scheduler = run.startLaunch(coverage.launchCount, launch);
    this.distrusted.clear();
    let grace: number | undefined;
    steps.deadline = steps.total + Math.max(allowance, 0);
    steps.overrun = () => (grace ??= this.graceFor(launch));
    let extent: 'sampled' | 'interrupted' = 'sampled';
    for (const group of chooseGroups(record.groupsInLaunch, allowance, steps, launch.kernel)) {
      try {
        scheduler.runGroup(group);
        addGroup(record, group, machine.groupSize);
      } catch (error) {
        extent = 'interrupted';
        if (error instanceof UnknownValue) {
          coverage.abandoned++;
          machine.fuel -= ABANDON_STEPS;
          checks!.abandonGroup();
          continue;
        }
        if (error instanceof StepLimitReached) coverage.stepLimit = error;
        else if (error instanceof OutOfBudget) coverage.isCutShort = true;
        else throw error;
        checks?.finishGroup();
        break;
      }
    }
    steps.deadline = Infinity;
    steps.overrun = undefined;
    checks?.finishLaunch(isWhole(record) || settings.isTrusting ? 'whole' : extent, record.itemsChecked);
  }

  /** How far a group may go over the budget. Where a loop may be endless, that is far enough for it to show itself. */
  private graceFor(launch: Launch): number {
    const { budget } = this.settings;
    const { limit } = this.run.machine.steps;
    if (this.coverage.isCutShort) return Math.min(budget, COUNTED_GRACE);
    const { steps, isBounded } = estimateLaunch(launch);
    return isBounded && steps / volume(launch.globalSize) < limit ? COUNTED_GRACE : 1.25 * limit;
  }

  private reportProgress(): void {
    const { batch } = this;
    if (!batch || performance.now() - this.lastReport < PROGRESS_INTERVAL_MS) return;
    this.lastReport = performance.now();
    const { launchIndex: launch, group, groupSize, steps } = this.run.machine;
    const byItems = (batch.itemsDone + group * groupSize) / batch.items;
    const fraction = Math.max(byItems, (steps.total - batch.firstStep) / batch.budget);
    this.settings.onProgress!({ launch, fraction: Math.min(fraction, 1) });
  }
}
