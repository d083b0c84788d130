/** Runs one work-group again, with an observer attached. */
import { fail, type Size3 } from '../ir/diagnostic';
import type { Plan } from '../pad/plan';
import type { Observer } from './observer';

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

export const replay: (plan: Plan, target: ReplayTarget, observer: Observer) => ReplayResult = () =>
  fail('unsupported', 'The simulator cannot run kernels yet.');
