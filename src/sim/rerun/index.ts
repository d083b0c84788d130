/** Runs a plan with races again, to find the barrier that cures each and an order in which it changes the result. */
import type { Positions } from '../findings/positions';
import type { RaceMistake } from '../findings/races';
import type { Run } from '../machine/run';
import type { Coverage } from '../sampling';
import { CureFinder } from './cure';
import { Prover } from './proof';

/** Only so many are looked into, since each costs several runs. */
const MAX_INVESTIGATED = 6;

/** Mistakes that one barrier cures become one. */
export function investigate(
  mistakes: RaceMistake[],
  run: Run,
  coverage: Coverage,
  positions: Positions,
): RaceMistake[] {
  const cures = new CureFinder(run.plan, coverage, positions);
  const prover = new Prover(run, coverage);
  const remaining = [...mistakes];
  const investigated: RaceMistake[] = [];
  while (remaining[0]?.races[0].severity === 'error' && investigated.length < MAX_INVESTIGATED) {
    const mistake = remaining.shift()!;
    const others = remaining.flatMap(({ races }) => races);
    const cure = cures.find(mistake.races, others);
    const cured = remaining.filter(({ races }) => cure?.removes(races));
    cured.forEach((other) => remaining.splice(remaining.indexOf(other), 1));
    const races = [mistake, ...cured].flatMap((each) => each.races);
    investigated.push({ races, cure, proof: prover.prove(races, investigated.length === 0) });
  }
  return [...investigated, ...remaining];
}
