/** Runs again the groups that the checked run got through. */
import type { Run } from '../machine/run';
import type { Scheduler } from '../machine/scheduler';
import { OutOfBudget, StepLimitReached } from '../machine/steps';
import type { CheckedLaunch } from '../result';

type Groups = Pick<CheckedLaunch, 'ranges'>;
export type GroupOrder = (scheduler: Scheduler, launch: Groups) => void;

export const inOrder: GroupOrder = (scheduler, { ranges }) => {
  for (const [first, last] of ranges) for (let group = first; group <= last; group++) scheduler.runGroup(group);
};

/** False if it takes more steps than the budget. */
export function runAgain(run: Run, launches: Groups[], order: GroupOrder, budget: number): boolean {
  run.machine.steps.deadline = budget;
  try {
    launches.forEach((launch, index) => order(run.startLaunch(index), launch));
    return true;
  } catch (error) {
    if (error instanceof OutOfBudget || error instanceof StepLimitReached) return false;
    throw error;
  }
}
