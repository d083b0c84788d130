/** Finding steps: barriers, breakpoints and the moments of findings. */
import { MAIN_FILE, type Moment, type Span } from '../../ir/diagnostic';
import { historyOf } from './cells';
import { firstPast, rowsOf } from './columns';
import { cellAtOffset } from './regions';
import { EVENT, STEP, type Cell, type Trace } from './trace';

export const lastStep = (trace: Trace): number => trace.steps.kind.length - 1;

/** The start and the end have none. */
export const spanOfStep = (trace: Trace, step: number): Span | undefined => trace.spans[trace.steps.span[step]];

export function firstStepOfPhase({ steps }: Trace, phase: number): number {
  return firstPast(1, steps.phase.length - 1, (step) => steps.phase[step] >= phase);
}

/** The nearest step in that direction at which `stops` holds, or else the start or the end. */
export function seek(trace: Trace, from: number, direction: 1 | -1, stops: (step: number) => boolean): number {
  let step = from + direction;
  while (step > 0 && step < lastStep(trace) && !stops(step)) step += direction;
  return Math.max(0, Math.min(step, lastStep(trace)));
}

export const isBarrierStep = (trace: Trace, step: number): boolean => trace.steps.kind[step] === STEP.barrier;

export function isAtBreakpoint(trace: Trace, step: number, lines: readonly number[]): boolean {
  const span = spanOfStep(trace, step);
  return span?.file === MAIN_FILE && lines.includes(span.line);
}

/** The step that says most about a kernel at a glance: the first that copies into local memory, or else the first write. */
export function openingStep({ events, cells, regions }: Trace): number {
  const writesTo = (space: string): Int32Array =>
    events.byStep.rows.filter(
      (event) => events.flags[event] & EVENT.write && regions[cells.region[events.cell[event]]].space === space,
    );
  const write = writesTo('local').at(0) ?? writesTo('global').at(0);
  return write === undefined ? 0 : events.step[write];
}

/** Absent if the moment names no cell, or one that is out of bounds. */
export function cellOfMoment(trace: Trace, { cell }: Moment): Cell | undefined {
  if (!cell || cell.byteOffset < 0) return undefined;
  const region = trace.regions.findIndex(({ space, name, bufferName }) =>
    cell.space === 'local' ? space === 'local' && name === cell.name : bufferName === cell.name,
  );
  if (region < 0) return undefined;
  const index = cellAtOffset(trace.regions[region], cell.byteOffset);
  return index < trace.regions[region].cellCount ? { region, index } : undefined;
}

/** The step by which every work-item of the moment has played its part. Absent if the recording stops before then. */
export function stepOfMoment(trace: Trace, moment: Moment): number | undefined {
  const { events, strays, steps, turns } = trace;
  const cell = cellOfMoment(trace, moment);
  const accesses = cell ? [...historyOf(trace, cell)] : [];
  const parts = moment.items.flatMap(({ localId, line }) => {
    const fits = (step: number): boolean =>
      steps.phase[step] === moment.phase && spanOfStep(trace, step)?.line === line;
    const own = [...rowsOf(turns.byItem, localId)].map((turn) => turns.step[turn]).filter(fits);
    const atCell = accesses.find((event) => events.item[event] === localId && fits(events.step[event]));
    if (atCell !== undefined) return events.step[atCell];
    return (
      own.find((step) => rowsOf(strays.byStep, step).some((stray) => strays.item[stray] === localId)) ?? own[0] ?? []
    );
  });
  if (parts.length > 0) return Math.max(...parts);
  return trace.ending === 'finished' ? firstStepOfPhase(trace, moment.phase) : undefined;
}
