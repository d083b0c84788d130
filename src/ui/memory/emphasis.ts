/** What the picture points out at a step: which arrows it draws, and what it marks or fades. */
import { volume } from '../../ir/launch';
import { historyOf, originAt } from '../../sim/trace/cells';
import { rowsOf } from '../../sim/trace/columns';
import { ancestryOf, isPrivate, movementsIn, type Movement } from '../../sim/trace/flow';
import { idOf } from '../../sim/trace/regions';
import { cellOfMoment, firstStepOfPhase, spanOfStep } from '../../sim/trace/steps';
import { EVENT, NONE, STEP, type Trace } from '../../sim/trace/trace';
import type { Finding } from './findings';
import { ITEMS, spotOfStray, type Spot } from './grids';

export interface Arrow {
  from: Spot;
  to: Spot;
}

export interface Emphasis {
  arrows: Arrow[];
  tone: 'flow' | 'ancestry' | 'finding';
  /** The work-items whose arrows are drawn, if others' were left out. */
  onlyItems?: number[];
  /** Ringed as a mistake, or as what a hint is about. */
  marked: Spot[];
  isHint?: boolean;
  /** If present, the ids of the cells that stay bright while the rest fade. */
  bright?: Set<number>;
}

/** More than this is a thicket. It is also a warp, which is what shares banks. */
const MOST_ITEMS = 32;
const MOST_ARROWS = 64;

export interface Attention {
  selected?: Spot;
  isFollowing: boolean;
  finding?: Finding;
}

/** A barrier, like the end, sums up its phase. */
export function firstStepShown(trace: Trace, step: number): number {
  const { kind, phase } = trace.steps;
  return kind[step] === STEP.barrier || kind[step] === STEP.end ? firstStepOfPhase(trace, phase[step]) : step;
}

export function emphasisAt(trace: Trace, step: number, { selected, isFollowing, finding }: Attention): Emphasis {
  if (selected && selected.region !== ITEMS && isFollowing) return ancestry(trace, step, selected);
  const mistake = finding && marksOf(trace, finding);
  if (mistake?.arrows.length) return mistake;
  const strays = strayArrows(trace, step);
  if (strays.length > 0) return { arrows: strays, tone: 'finding', marked: mistake?.marked ?? [] };
  return {
    ...flow(trace, step, selected),
    marked: mistake?.marked ?? [],
    isHint: finding?.diagnostic.severity === 'hint',
  };
}

function arrowsOf({ cells }: Trace, movements: Movement[]): Arrow[] {
  const spot = (id: number, item: number): Spot =>
    id === NONE ? { region: ITEMS, index: item } : { region: cells.region[id], index: cells.index[id] };
  const distinct = new Map(movements.map((move) => [`${move.from} ${move.to} ${move.item}`, move]));
  return [...distinct.values()].map(({ item, from, to }) => ({ from: spot(from, item), to: spot(to, item) }));
}

function strayArrows(trace: Trace, step: number): Arrow[] {
  return [...rowsOf(trace.strays.byStep, step).subarray(0, MOST_ITEMS)].flatMap((stray) => {
    const to = spotOfStray(trace, stray);
    return to ? { from: { region: ITEMS, index: trace.strays.item[stray] }, to } : [];
  });
}

function flow(trace: Trace, step: number, selected?: Spot): Omit<Emphasis, 'marked'> {
  const { item, cell, byStep } = trace.events;
  const first = firstStepShown(trace, step);
  const accesses = rowsOf(byStep, first, step).filter((event) => step > 0 && !isPrivate(trace, event));
  const itemsOf = (events: Int32Array): number[] =>
    [...new Set(events.map((event) => item[event]))].sort((a, b) => a - b);
  const busy = itemsOf(accesses);
  const selectedId = selected && selected.region !== ITEMS ? idOf(trace, selected) : NONE;
  const atCell = itemsOf(accesses.filter((event) => cell[event] === selectedId));
  const wanted = selected?.region === ITEMS ? [selected.index] : atCell.length > 0 ? atCell : busy;

  // In a square group, arrows from several rows would cover the cells.
  const [width] = trace.localSize;
  const mostItems = width > 1 && width < volume(trace.localSize) ? Math.min(width, MOST_ITEMS) : MOST_ITEMS;
  const movements = movementsIn(trace, first, step, new Set(wanted.slice(0, mostItems)));
  const shown: number[] = [];
  let arrows: Arrow[] = [];
  for (const next of wanted.slice(0, mostItems)) {
    const own = arrowsOf(
      trace,
      movements.filter((movement) => movement.item === next),
    );
    if (shown.length > 0 && arrows.length + own.length > MOST_ARROWS) break;
    shown.push(next);
    arrows = arrows.concat(own).slice(0, MOST_ARROWS);
  }
  return { arrows, tone: 'flow', onlyItems: busy.some((other) => !shown.includes(other)) ? shown : undefined };
}

function ancestry(trace: Trace, step: number, cell: Spot): Emphasis {
  const id = idOf(trace, cell);
  const movements = id === NONE ? [] : ancestryOf(trace, originAt(trace, id, step));
  const bright = new Set([id, ...movements.map(({ from }) => from)]);
  return { arrows: arrowsOf(trace, movements.slice(0, MOST_ARROWS)), tone: 'ancestry', marked: [], bright };
}

/** A hint is about a pattern, which the step's own arrows show. An error is about one cell. */
function marksOf(trace: Trace, { diagnostic, moment, step: now }: Finding): Emphasis {
  const { flags, item, step, cell: cellIds } = trace.events;
  const cell = cellOfMoment(trace, moment);
  const items = moment.items.map(({ localId }) => ({ region: ITEMS, index: localId }));
  const tookPart = (event: number): boolean =>
    step[event] <= now &&
    trace.steps.phase[step[event]] === moment.phase &&
    moment.items.some(({ localId, line }) => localId === item[event] && line === spanOfStep(trace, step[event])?.line);
  const events = cell && diagnostic.severity !== 'hint' ? [...historyOf(trace, cell)].filter(tookPart) : [];
  const movements = events.map((event) => {
    const [from, to] = flags[event] & EVENT.write ? [NONE, cellIds[event]] : [cellIds[event], NONE];
    return { item: item[event], from, to };
  });
  return { arrows: arrowsOf(trace, movements), tone: 'finding', marked: cell ? [cell, ...items] : items };
}
