import { shallow } from 'zustand/shallow';
import type { Pad } from '../../pad/schema';
import type { Outcome } from '../../runner/outcome';

/** False for a run that failed, and for a sample, whose buffers hold the work of only some groups. */
export const hasAllValues = ({ buffers, simulation }: Outcome): boolean =>
  buffers !== undefined && simulation?.checked.isComplete !== false;

export const sameProgram = (a: Pad, b: Pad): boolean =>
  a.source === b.source && a.options === b.options && shallow(a.headers, b.headers) && shallow(a.values, b.values);

/** Whether running one is running the other. Titles, notes and how a buffer is viewed make no difference. */
export function sameExperiment(a: Pad, b: Pad): boolean {
  if (a === b) return true;
  const parts = ({ buffers, launches, expect }: Pad): unknown[] => [
    launches,
    expect,
    ...Object.entries(buffers).flatMap(([name, { type, count, image, init }]) => [name, type, count, image, init]),
  ];
  return sameProgram(a, b) && shallow(parts(a), parts(b));
}
