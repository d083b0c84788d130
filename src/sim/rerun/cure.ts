/** Finds the barrier that cures a race by trying it: the race must be gone, and no group may diverge. */
import type { Launch } from '../../ir/launch';
import type { Command } from '../../runtime/commands';
import { rootOf } from '../../runtime/memory';
import type { Race } from '../checks/races';
import { RewriteBlindChecks } from '../checks/rewrites';
import type { Coverage } from '../coverage';
import { lineOf } from '../findings/names';
import { sitesOf, type Cure } from '../findings/races';
import { groupsIn } from '../machine/machine';
import type { Occasion } from '../machine/sites';
import { Run } from '../run';
import { DEFAULT_BUDGET } from '../sampling';
import { inOrder, runAgain, splitAtLaunch } from './again';
import { BarrierEdits, type BarrierEdit } from './barrierEdits';

/** A launch, after commands that give its buffers what it found in them. */
interface Start {
  setup: Command[];
  launch: Launch;
  editor: BarrierEdits;
}

const MAX_CANDIDATES = 12;
/** What a trial costs to compile, for each statement of the program, and for each byte of its buffers. */
const SETUP_STEPS = { trial: 5e6, statement: 1e5, byte: 1 };

/** The same in every trial. */
const keysOf = (race: Race): string[] => sitesOf(race).map(({ span }) => `${race.region.name} ${lineOf(span)}`);

const racesIn = (left: Set<string>, some: Race[]): boolean => some.flatMap(keysOf).some((key) => left.has(key));

function cureBy(editor: BarrierEdits, edits: BarrierEdit[], removes: Cure['removes']): Cure {
  const [{ kind, statement, text }] = edits;
  const fix = text.length > 0 ? { title: editor.title(edits), edits: edits.flatMap((edit) => edit.text) } : undefined;
  return { kind, span: statement.span, fix, removes };
}

export class CureFinder {
  private budget = 2 * DEFAULT_BUDGET;

  constructor(
    private readonly log: readonly Command[],
    private readonly coverage: Coverage,
  ) {}

  find(races: Race[], others: Race[]): Cure | undefined {
    if (races.some(({ isAcrossGroups }) => isAcrossGroups)) return undefined;
    const start = this.startOf(races[0].at);
    if (!start) return undefined;
    const groups = races.filter(({ at }) => at.launchIndex === races[0].at.launchIndex).map(({ at }) => at.group);
    const before = this.racesWith([], start, groups);
    if (!before || !racesIn(before, races)) return undefined;

    const trials = start.editor
      .candidates(races, others)
      .slice(0, MAX_CANDIDATES)
      .map((edit) => [edit]);
    const legal: BarrierEdit[] = [];
    for (const edits of trials) {
      const left = this.racesWith(edits, start, groups);
      if (!left) continue;
      if (!racesIn(left, races))
        return cureBy(start.editor, edits, (some) => racesIn(before, some) && !racesIn(left, some));
      if (edits.length > 1 || edits[0].kind !== 'insert') continue;
      // Pairs join the end of the queue, for when no one barrier is enough.
      trials.push(...legal.map((other) => [other, edits[0]]));
      legal.push(edits[0]);
    }
    return undefined;
  }

  /** Whether the races are gone from the whole launch if writes that change nothing count as reads. */
  comeOfRewrites(races: Race[]): boolean {
    const [{ at }] = races;
    const start = this.startOf(at);
    if (!start) return false;
    const run = new Run({ isChecked: true }, undefined, RewriteBlindChecks);
    const left = this.racesLeft(run, start.setup, start.launch, this.coverage.launches[at.launchIndex].ranges);
    return left !== undefined && !racesIn(left, races);
  }

  private startOf({ launch, launchIndex }: Occasion): Start | undefined {
    const before = splitAtLaunch(this.log, launchIndex)?.before;
    if (!before || launchIndex >= this.coverage.launches.length) return undefined;
    const editor = new BarrierEdits(launch);
    if (launchIndex === 0) return { setup: before, launch, editor };
    const run = new Run({ isChecked: false });
    const hasEnded = runAgain(run, before, this.coverage.launches, inOrder, this.budget);
    this.budget -= run.machine.steps.total;
    if (!hasEnded) return undefined;
    const buffers = launch.args.flatMap((value) =>
      value.kind === 'buffer' && value.buffer ? rootOf(value.buffer) : [],
    );
    const setup = [...new Set(buffers)].flatMap((buffer): Command[] => [
      { kind: 'allocate', buffer },
      { kind: 'write', buffer, offset: 0, bytes: run.machine.buffers.bytesOf(buffer) },
    ]);
    return { setup, launch, editor };
  }

  /** The races that are left, or nothing if a group diverges. The last group is where bounds checks tend to bite. */
  private racesWith(edits: BarrierEdit[], { setup, launch, editor }: Start, groups: number[]): Set<string> | undefined {
    const bytes = setup.reduce((sum, command) => sum + (command.kind === 'allocate' ? command.buffer.size : 0), 0);
    this.budget -= SETUP_STEPS.trial + SETUP_STEPS.statement * editor.positions.all.size + SETUP_STEPS.byte * bytes;
    if (this.budget < 0) return undefined;
    const ranges = [...new Set([0, ...groups, groupsIn(launch) - 1])].map((group): [number, number] => [group, group]);
    return this.racesLeft(new Run({ isChecked: true }), setup, { ...launch, kernel: editor.apply(edits) }, ranges);
  }

  private racesLeft(run: Run, setup: Command[], launch: Launch, ranges: [number, number][]): Set<string> | undefined {
    const hasEnded = runAgain(run, [...setup, { kind: 'launch', launch }], [{ ranges }], inOrder, this.budget);
    this.budget -= run.machine.steps.total;
    run.close();
    const { races, divergence } = run.checks!;
    if (!hasEnded || divergence.everDiverged) return undefined;
    return new Set(races.found.filter(({ severity }) => severity === 'error').flatMap(keysOf));
  }
}
