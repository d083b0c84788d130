/**
 * `vload4`, `vstore4` and their kin come as an access for each lane, to neighbouring cells. Such a run works out its
 * place once and is checked in one call. Where that finds anything out of the ordinary, each lane is checked by itself.
 */
import type { Expression, ExpressionOf, Place, Statement } from '../../ir/tree';
import { sizeOf } from '../../ir/types';
import { SITE_RECORD } from '../machine/registers';
import { Local } from '../wasm/code';
import { apply } from '../wasm/numbers';
import type { Location } from './access';
import type { Emitter } from './emitter';
import { NO_MEMBER } from './values';

export interface Run {
  length: number;
  /** Where the records of its sites lie, one after another. */
  cells: number;
  /** Of the first lane, or 0 if each lane must be checked. */
  address: Local;
  /** Set once the first lane has been located, if the others may follow from it. */
  first?: { location: Location; steps: number };
}

export interface RunLane {
  run: Run;
  lane: number;
}

const stepTo = (place?: Place): ExpressionOf<'offset'> | undefined =>
  place?.kind === 'deref' && place.space !== 'private' && place.pointer.kind === 'offset' ? place.pointer : undefined;

/** The front end shares a node between two places only where it has the same value in both. */
function follows(first: ExpressionOf<'offset'>, place: Place | undefined, lane: number): boolean {
  const step = stepTo(place);
  if (step?.pointer !== first.pointer || place!.span !== first.span) return false;
  const { index } = step;
  if (index.kind === 'constant')
    return first.index.kind === 'constant' && Number(index.value) === Number(first.index.value) + lane;
  if (index.kind !== 'binary' || index.operator !== '+') return false;
  const [base, distance] = index.operands;
  return base === first.index && distance.kind === 'constant' && Number(distance.value) === lane;
}

function noteRun({ runs, mode, bridge }: Emitter, placeAt: (lane: number) => Place | undefined): void {
  const first = stepTo(placeAt(0));
  if (!first || !mode.isChecked || mode.isObserved || mode.pausesAt || runs.has(placeAt(0)!)) return;
  let length = 1;
  while (follows(first, placeAt(length), length)) length++;
  if (length === 1) return;
  const run = { length, cells: bridge.takeCell(length * SITE_RECORD.bytes), address: new Local('int') };
  for (let lane = 0; lane < length; lane++) runs.set(placeAt(lane)!, { run, lane });
}

/** Comes before the parts of a vector are written. */
export function noteLoads(emitter: Emitter, parts: Expression[]): void {
  noteRun(emitter, (lane) => {
    const part: Expression | undefined = parts[lane];
    const read = part?.kind === 'builtin' && part.name === 'decode_half' ? part.operands[0] : part;
    return read?.kind === 'load' ? read.place : undefined;
  });
}

/** Comes before the statement at `start` is written. */
export function noteStores(emitter: Emitter, body: Statement[], start: number): void {
  noteRun(emitter, (lane) => {
    const statement: Statement | undefined = body[start + lane];
    return statement?.kind === 'store' ? statement.place : undefined;
  });
}

/** `locate` finds the place by itself. */
export function locateInRun(emitter: Emitter, place: Place, locate: () => Location): Location {
  const inRun = emitter.runs.get(place);
  if (!inRun) return locate();
  emitter.runs.delete(place);
  const { run, lane } = inRun;
  if (run.first) {
    const { location, steps } = run.first;
    emitter.steps += steps + 1;
    return { ...location, place, offset: apply(location.offset, '+', lane * sizeOf(place.type)), inRun };
  }
  const [steps, siteCount] = [emitter.steps, emitter.sites.length];
  const location = locate();
  // An access on the way is counted for each lane, and a member has bounds of its own.
  if (lane > 0 || emitter.sites.length > siteCount || location.member[0] !== NO_MEMBER[0]) return location;
  run.first = { location, steps: emitter.steps - steps };
  return { ...location, inRun };
}
