/** Barrier divergence: the work-items of a group do not all reach the same barrier in the same turn of its loops. */
import type { Span } from '../../ir/diagnostic';
import { subGroupWidth } from '../../ir/launch';
import type { Statement } from '../../ir/tree';
import type { Machine } from '../machine/machine';
import { FINISHED, type Arrivals, type Barrier, type Occasion } from '../machine/sites';
import type { RaceChecker } from './races';
import type { UnsetChecker } from './uninitialized';

/** Work-items that stand at one place. */
export interface Party {
  /** Absent for those that have left the kernel. */
  barrier?: Statement;
  first: number;
  size: number;
}

export interface Divergence {
  /** Those at a barrier come first, in the order of the source. */
  parties: Party[];
  exit?: Statement;
  /** Its number, where only a sub-group had to meet. */
  subGroup?: number;
  at: Occasion;
  /** How many groups diverged there. */
  count: number;
}

const comesBefore = (a: Span, b: Span): boolean => a.file === b.file && a.start < b.start;

function partiesOf({ barriers: ids, paths }: Arrivals, barriers: Barrier[]): Party[] {
  const parties = new Map<string, Party>();
  ids.forEach((id, item) => {
    const key = id === FINISHED ? '' : `${id} ${paths[item]}`;
    if (!parties.has(key)) parties.set(key, { barrier: barriers[id]?.statement, first: item, size: 0 });
    parties.get(key)!.size++;
  });
  const position = ({ barrier }: Party): number => barrier?.span.start ?? Infinity;
  return [...parties.values()].sort((a, b) => position(a) - position(b));
}

export class DivergenceChecker {
  /** After the first, nothing more is to be learnt from a group's barriers. */
  hasDiverged = false;
  everDiverged = false;
  private readonly findings = new Map<Span, Divergence>();

  constructor(
    private readonly machine: Machine,
    private readonly races: RaceChecker,
    private readonly unset: UnsetChecker,
  ) {}

  get found(): Divergence[] {
    return [...this.findings.values()];
  }

  compare(arrivals: Arrivals, barriers: Barrier[]): void {
    if (this.hasDiverged) return;
    const { barriers: ids, paths } = arrivals;
    const id = ids[0];
    const path = paths[0];
    let differences = 0;
    for (let item = ids.length - 1; item > 0; item--) differences |= (ids[item] ^ id) | (paths[item] ^ path);
    if (differences !== 0) this.report(partiesOf(arrivals, barriers), arrivals.exit);
  }

  /** `party` is those of the sub-group that starts at `first` who have come to a collective together. */
  compareSubGroup({ barriers: ids, exit }: Arrivals, barriers: Barrier[], party: number[], first: number): void {
    const width = subGroupWidth(this.machine.launch);
    const size = Math.min(width, ids.length - first);
    if (this.hasDiverged || party.length === size) return;
    let other = first;
    while (party.includes(other)) other++;
    const partyAt = (item: number, count: number): Party => ({
      barrier: barriers[ids[item]]?.statement,
      first: item,
      size: count,
    });
    this.report([partyAt(party[0], party.length), partyAt(other, size - party.length)], exit, first / width);
  }

  /** Races and unwritten `__local` cells in the rest of the group would only follow from the fault. */
  giveUpGroup(span: Span): void {
    const { races, unset } = this;
    this.hasDiverged = races.isMuted = unset.ignoresLocal = true;
    races.confirm(({ site, earlier }) => comesBefore(site.span, span) && comesBefore(earlier.site.span, span));
  }

  private report(parties: Party[], exit?: Statement, subGroup?: number): void {
    const { races, unset } = this;
    const barrier = parties[0].barrier!;
    this.everDiverged = true;
    if (unset.guessedBranch && comesBefore(unset.guessedBranch, barrier.span)) {
      this.hasDiverged = races.isMuted = true;
      return;
    }
    this.giveUpGroup(barrier.span);
    const at = { ...this.machine.now(), item: parties[0].first };
    if (!this.findings.has(barrier.span)) this.findings.set(barrier.span, { parties, exit, subGroup, at, count: 0 });
    this.findings.get(barrier.span)!.count++;
  }
}
