/** Which groups of which launches run, and the record of those that did. */
import { groupCounts, volume, type Launch } from '../ir/launch';
import { UnknownValue } from './checks/uninitialized';
import { groupsIn, type Run } from './machine/run';
import { OutOfBudget, StepLimitReached, type Steps } from './machine/steps';
import type { CheckedLaunch, Progress } from './result';

export const DEFAULT_BUDGET = 6e8;
/** A sample is this many stretches of neighbouring groups, since neighbours are the likeliest to race. */
const STRETCHES = 8;
const PROGRESS_INTERVAL_MS = 40;
const ABANDON_STEPS = 20_000;

/**
 * The groups to run, in order, each chosen when the one before has run: all of them if they fit in the allowance, and
 * otherwise stretches from the first to the last.
 */
function* chooseGroups(count: number, allowance: number, steps: Steps): Generator<number> {
  const start = steps.total;
  for (let group = 0, done = 1, stretch = 1; group < count; done++) {
    yield group++;
    const used = steps.total - start;
    const affordable = ((allowance - used) * done) / used;
    const surplus = count - group - affordable;
    // A stretch that is about to reach the end may go a little over.
    if (surplus <= 0 || count - group < done / 100) continue;
    if (affordable < 2) group = Math.max(group, count - 1);
    else if (stretch < STRETCHES && used >= (allowance * stretch) / STRETCHES) {
      group += Math.floor(surplus / (STRETCHES - stretch++));
    }
  }
}

function emptyRecord(launch: Launch): CheckedLaunch {
  const counts = { groupCounts: groupCounts(launch), groupsInLaunch: groupsIn(launch) };
  return { kernel: launch.kernel.name, ...counts, groupsChecked: 0, itemsChecked: 0, ranges: [] };
}

function addGroup(record: CheckedLaunch, group: number, groupSize: number): void {
  const range = record.ranges.at(-1);
  if (range?.[1] === group - 1) range[1] = group;
  else record.ranges.push([group, group]);
  record.groupsChecked++;
  record.itemsChecked += groupSize;
}

export const isWhole = ({ groupsChecked, groupsInLaunch }: CheckedLaunch): boolean => groupsChecked === groupsInLaunch;

export interface Coverage {
  launches: CheckedLaunch[];
  /** Groups that were given up, because their path depends on groups that an earlier launch left out. */
  abandoned: number;
  /** Whether the budget ran out in the middle of a group. */
  isCutShort?: boolean;
  stepLimit?: StepLimitReached;
}

export interface SampleSettings {
  /** In steps. */
  budget: number;
  launches?: number;
  /** If set, a later launch takes what an earlier one left in the buffers at face value. */
  isTrusting?: boolean;
  onProgress?: (progress: Progress) => void;
}

export class Sampler {
  readonly coverage: Coverage;
  private readonly allItems: number;
  private itemsBefore = 0;
  private lastReport = 0;

  constructor(
    private readonly run: Run,
    private readonly settings: SampleSettings,
  ) {
    const launches = run.plan.launches.slice(0, settings.launches);
    this.coverage = { launches: launches.map(emptyRecord), abandoned: 0 };
    this.allItems = launches.reduce((sum, { globalSize }) => sum + volume(globalSize), 0);
  }

  runAll(): Coverage {
    const { coverage, settings } = this;
    const { steps, checks } = this.run.machine;
    // A group is cut short only after an endless loop in it would have shown itself.
    steps.deadline = settings.budget + 1.25 * steps.limit;
    steps.onRefuel = () => this.reportProgress();
    try {
      for (let index = 0; index < coverage.launches.length && steps.total < 2 * settings.budget; index++) {
        this.runLaunch(index);
      }
    } catch (error) {
      if (error instanceof StepLimitReached) coverage.stepLimit = error;
      else if (error instanceof OutOfBudget) coverage.isCutShort = true;
      else throw error;
      checks?.finishGroup();
      // No launch follows that could be misled.
      checks?.finishLaunch('whole');
    }
    [steps.deadline, steps.onRefuel] = [Infinity, undefined];
    return coverage;
  }

  private runLaunch(index: number): void {
    const { run, coverage, settings } = this;
    const { steps, checks } = run.machine;
    const record = coverage.launches[index];
    const items = volume(run.plan.launches[index].globalSize);
    // Early launches get more than their share, because leaving groups out also limits what later ones can check.
    const allowance = (settings.budget - steps.total) * Math.max(0.5, items / (this.allItems - this.itemsBefore));
    const abandonedBefore = coverage.abandoned;
    const scheduler = run.startLaunch(index);
    for (const group of chooseGroups(record.groupsInLaunch, allowance, steps)) {
      try {
        scheduler.runGroup(group);
        addGroup(record, group, run.machine.groupSize);
      } catch (error) {
        if (!(error instanceof UnknownValue)) throw error;
        coverage.abandoned++;
        run.machine.fuel -= ABANDON_STEPS;
        checks!.abandonGroup();
      }
    }
    const extent = coverage.abandoned > abandonedBefore ? 'interrupted' : 'sampled';
    checks?.finishLaunch(isWhole(record) || settings.isTrusting ? 'whole' : extent);
    this.itemsBefore += items;
  }

  private reportProgress(): void {
    const { onProgress, budget } = this.settings;
    if (!onProgress || performance.now() - this.lastReport < PROGRESS_INTERVAL_MS) return;
    this.lastReport = performance.now();
    const { launchIndex: launch, group, groupSize, steps } = this.run.machine;
    const fraction = Math.max((this.itemsBefore + group * groupSize) / this.allItems, steps.total / budget);
    onProgress({ launch, fraction: Math.min(fraction, 1) });
  }
}
