/** Finds the barrier that cures a race by trying it: the race must be gone, and no group may diverge. */
import type { Fix, Span } from '../../ir/diagnostic';
import type { Plan } from '../../pad/plan';
import type { Race } from '../checks/races';
import { calledFrom } from '../compile/analysis';
import { lineOf } from '../findings/names';
import type { Positions } from '../findings/positions';
import { sitesOf } from '../findings/races';
import { groupsIn, Run } from '../machine/run';
import { DEFAULT_BUDGET, type Coverage } from '../sampling';
import { inOrder, runAgain } from './again';
import { BarrierEdits, type BarrierEdit } from './barrierEdits';

export interface Cure {
  kind: BarrierEdit['kind'];
  /** The statement that is changed, or followed by the barrier. */
  span: Span;
  fix?: Fix;
  /** Whether it also cures these. */
  removes: (races: Race[]) => boolean;
}

const MAX_CANDIDATES = 12;
/** What a trial costs to compile, for each statement of the program, and for each byte of its buffers. */
const SETUP_STEPS = { trial: 5e6, statement: 1e5, byte: 1 };

/** The same in every trial. */
const keysOf = (race: Race): string[] => sitesOf(race).map(({ span }) => `${race.region.name} ${lineOf(span)}`);

export class CureFinder {
  private budget = 2 * DEFAULT_BUDGET;
  private readonly edits: BarrierEdits;

  constructor(
    private readonly plan: Plan,
    private readonly coverage: Coverage,
    private readonly positions: Positions,
  ) {
    this.edits = new BarrierEdits(plan.program, positions);
  }

  find(races: Race[], others: Race[]): Cure | undefined {
    if (races.some(({ isAcrossGroups }) => isAcrossGroups)) return undefined;
    const start = this.planFrom(races[0].at.launch);
    if (!start) return undefined;
    const groups = races.filter(({ at }) => at.launch === races[0].at.launch).map(({ at }) => at.group);
    const before = this.racesWith([], start, groups);
    const racesIn = (left: Set<string>, some: Race[]): boolean => some.flatMap(keysOf).some((key) => left.has(key));
    if (!before || !racesIn(before, races)) return undefined;

    const functions = [...calledFrom(start.launches[0].kernel)];
    const trials = this.edits
      .candidates(races, others, functions)
      .slice(0, MAX_CANDIDATES)
      .map((edit) => [edit]);
    const legal: BarrierEdit[] = [];
    for (const edits of trials) {
      const left = this.racesWith(edits, start, groups);
      if (!left) continue;
      if (!racesIn(left, races)) return this.cureBy(edits, (some) => racesIn(before, some) && !racesIn(left, some));
      if (edits.length > 1 || edits[0].kind !== 'insert') continue;
      // Pairs join the end of the queue, for when no one barrier is enough.
      trials.push(...legal.map((other) => [other, edits[0]]));
      legal.push(edits[0]);
    }
    return undefined;
  }

  private cureBy(edits: BarrierEdit[], removes: Cure['removes']): Cure {
    const [{ kind, statement, text }] = edits;
    const fix = text && { title: this.edits.title(edits), edits: edits.map((edit) => edit.text!) };
    return { kind, span: statement.span, fix, removes };
  }

  /** A plan of one launch, with the buffers as it found them. */
  private planFrom(index: number): Plan | undefined {
    const { plan } = this;
    const launch = plan.launches[index];
    if (index === 0) return { ...plan, launches: [launch] };
    const run = new Run({ ...plan, launches: plan.launches.slice(0, index) }, { mode: { isChecked: false } });
    const hasEnded = runAgain(run, this.coverage.launches.slice(0, index), inOrder, this.budget);
    this.budget -= run.machine.steps.total;
    if (!hasEnded) return undefined;
    const contents = run.buffers();
    const buffers = plan.buffers.map((buffer) => ({ ...buffer, contents: contents.get(buffer.name) }));
    const args = launch.args.map((argument) =>
      argument.kind === 'buffer'
        ? { ...argument, buffer: buffers.find(({ name }) => name === argument.buffer?.name) ?? null }
        : argument,
    );
    return { ...plan, buffers, launches: [{ ...launch, args }] };
  }

  /** The races that are left, or nothing if a group diverges. The last group is where bounds checks tend to bite. */
  private racesWith(edits: BarrierEdit[], start: Plan, groups: number[]): Set<string> | undefined {
    const bytes = start.buffers.reduce((sum, { size }) => sum + size, 0);
    this.budget -= SETUP_STEPS.trial + SETUP_STEPS.statement * this.positions.all.size + SETUP_STEPS.byte * bytes;
    if (this.budget < 0) return undefined;
    const { program, replacements } = this.edits.apply(edits);
    const [launch] = start.launches;
    const launches = [{ ...launch, kernel: replacements.get(launch.kernel)! }];
    const run = new Run({ ...start, program, launches }, { mode: { isChecked: true } });
    const ranges = [...new Set([0, ...groups, groupsIn(launch) - 1])].map((group): [number, number] => [group, group]);
    const hasEnded = runAgain(run, [{ ranges }], inOrder, this.budget);
    this.budget -= run.machine.steps.total;
    const { races, divergence } = run.machine.checks!;
    if (!hasEnded || divergence.everDiverged) return undefined;
    return new Set(races.found.filter(({ severity }) => severity === 'error').flatMap(keysOf));
  }
}
