/** Where each work-item is at a step, and what its private variables hold. */
import type { Span } from '../../ir/diagnostic';
import { firstPast } from './columns';
import { STEP, type Trace } from './trace';

/** An `idle` work-item takes no part in this step, but has more to do before its next barrier. */
export type ItemStatus = 'active' | 'idle' | 'waiting' | 'left';

/** The steps of the work-item's latest turn up to this step, and of its next. */
function turnsAround({ turns }: Trace, item: number, step: number): { latest?: number; next?: number } {
  const { starts, rows } = turns.byItem;
  const later = firstPast(starts[item], starts[item + 1], (at) => turns.step[rows[at]] > step);
  return {
    latest: later > starts[item] ? turns.step[rows[later - 1]] : undefined,
    next: later < starts[item + 1] ? turns.step[rows[later]] : undefined,
  };
}

export function statusAt(trace: Trace, item: number, step: number): ItemStatus {
  const { kind, phase } = trace.steps;
  const { latest, next } = turnsAround(trace, item, step);
  const isThisPhasesBarrier = (at?: number): boolean =>
    at !== undefined && kind[at] === STEP.barrier && phase[at] === phase[step];
  if (isThisPhasesBarrier(latest)) return 'waiting';
  if (latest === step) return 'active';
  if (step === 0) return 'idle';
  if (next === undefined && trace.finished[item]) return 'left';
  return isThisPhasesBarrier(next) ? 'waiting' : 'idle';
}

/** The statement that the work-item last ran, or the barrier at which it waits. */
export function spanOfItem(trace: Trace, item: number, step: number): Span | undefined {
  const { latest, next } = turnsAround(trace, item, step);
  const isArriving =
    statusAt(trace, item, step) === 'waiting' &&
    !(
      latest !== undefined &&
      trace.steps.kind[latest] === STEP.barrier &&
      trace.steps.phase[latest] === trace.steps.phase[step]
    );
  const at = isArriving ? next : (latest ?? next);
  return at === undefined ? undefined : trace.spans[trace.steps.span[at]];
}

/** The private regions that are in scope where the work-item is: its variables, then its function's parameters. */
export function variablesAt(trace: Trace, item: number, step: number): number[] {
  const span = spanOfItem(trace, item, step);
  const inScope = [...trace.regions.keys()].filter((region) => {
    const { scope } = trace.regions[region];
    return span && scope?.file === span.file && scope.firstLine <= span.line && span.line <= scope.lastLine;
  });
  const isParameter = (region: number): number => Number(trace.regions[region].scope!.isParameter);
  return inScope.sort((a, b) => isParameter(a) - isParameter(b));
}
