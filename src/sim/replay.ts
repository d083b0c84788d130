/** Runs one work-group again, with an observer attached. */
import type { Size3 } from '../ir/diagnostic';
import { groupCounts } from '../ir/launch';
import type { Plan } from '../pad/plan';
import { ObserverStopped } from './machine/observation';
import { Run } from './machine/run';
import { OutOfBudget, StepLimitReached } from './machine/steps';
import type { Observer } from './observer';
import { DEFAULT_BUDGET, isWhole, Sampler } from './sampling';

export interface ReplayTarget {
  /** Indexes the plan's launches. */
  launch: number;
  group: Size3;
}

export interface ReplayResult {
  ending: 'finished' | 'stopped' | 'step-limit';
  /** False if there was no time to run all earlier groups, so that what they write may be missing from the buffers. */
  isExact: boolean;
}

/** Observed code is slower by about this factor, so its step limit is that much lower. */
const OBSERVED_SLOWDOWN = 20;

/** Runs the groups before the target, unless they cannot all run within the budget. */
function runEarlierGroups(run: Run, launch: number, target: number): boolean {
  const { steps } = run.machine;
  const scheduler = run.startLaunch(launch);
  const start = steps.total;
  steps.deadline = start + DEFAULT_BUDGET;
  try {
    for (let group = 0; group < target; group++) {
      if (((steps.total - start) / (group || 1)) * target > DEFAULT_BUDGET) return false;
      scheduler.runGroup(group);
    }
    return true;
  } catch (error) {
    if (error instanceof OutOfBudget || error instanceof StepLimitReached) return false;
    throw error;
  }
}

export function replay(plan: Plan, { launch, group: [x, y, z] }: ReplayTarget, observer: Observer): ReplayResult {
  const run = new Run(
    { ...plan, launches: plan.launches.slice(0, launch + 1) },
    { mode: { isChecked: true }, observer },
  );
  const [width, height] = groupCounts(plan.launches[launch]);
  const group = x + width * (y + height * z);
  const earlier = new Sampler(run, { budget: DEFAULT_BUDGET, launches: launch, isTrusting: true }).runAll();
  const isExact = runEarlierGroups(run, launch, group) && earlier.launches.every(isWhole);
  const { steps } = run.machine;
  steps.deadline = steps.total + steps.limit / OBSERVED_SLOWDOWN;
  try {
    run.startLaunch(launch, true).runGroup(group);
    return { ending: 'finished', isExact };
  } catch (error) {
    if (error instanceof ObserverStopped) return { ending: 'stopped', isExact };
    if (error instanceof OutOfBudget || error instanceof StepLimitReached) return { ending: 'step-limit', isExact };
    throw error;
  }
}
