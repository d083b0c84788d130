/** Proves a race: runs the same groups in other legal orders, until an output differs. */
import { readScalar, viewOf } from '../../ir/bytes';
import type { Diagnostic } from '../../ir/diagnostic';
import type { Scalar, Statement } from '../../ir/tree';
import { elementOf, isNumeric, sizeOf, type ScalarType, type Type } from '../../ir/types';
import type { Race } from '../checks/races';
import type { Mode } from '../compile';
import { sitesOf } from '../findings/races';
import { BYTE } from '../machine/heap';
import { Run } from '../machine/run';
import { DEFAULT_BUDGET, type Coverage } from '../sampling';
import { inOrder, runAgain, type GroupOrder } from './again';

type Proof = NonNullable<Diagnostic['proof']>;

/** A smaller difference may be only the rounding of a sum taken in another order. */
const ROUNDING = 1e-4;

const reversed: GroupOrder = (scheduler, { ranges }) => {
  scheduler.isReversed = true;
  for (const [first, last] of [...ranges].reverse())
    for (let group = last; group >= first; group--) scheduler.runGroup(group);
};

/** Holds one group just before its first racing store, while the group that it races with runs. */
function overlapping(run: Run, { at, earlier }: Race): GroupOrder {
  return (scheduler, { ranges }) => {
    if (run.machine.launchIndex !== at.launch) return inOrder(scheduler, { ranges });
    let hasRun = false;
    scheduler.onPause = () => {
      if (hasRun || run.machine.group !== earlier.group) return;
      hasRun = true;
      scheduler.runMeanwhile(at.group);
    };
    for (const [first, last] of ranges) {
      for (let group = first; group <= last; group++) if (group !== at.group || !hasRun) scheduler.runGroup(group);
    }
  };
}

/** What a buffer's elements are made of. A struct is shown by its first member. */
function scalarIn(type: Type): ScalarType {
  if (isNumeric(type)) return elementOf(type);
  if (type.kind === 'array') return scalarIn(type.element);
  return type.kind === 'struct' && type.members[0] ? scalarIn(type.members[0].type) : { kind: 'scalar', name: 'uchar' };
}

function differs(a: Scalar, b: Scalar, { name }: ScalarType): boolean {
  if (name !== 'float' && name !== 'double') return a !== b;
  const [x, y] = [Number(a), Number(b)];
  return !Object.is(x, y) && !(Math.abs(x - y) <= ROUNDING * Math.min(Math.abs(x), Math.abs(y)));
}

const show = (value: Scalar, { name }: ScalarType): string =>
  String(name === 'float' ? Number(Number(value).toPrecision(7)) : value);

export class Prover {
  private budget = 3 * DEFAULT_BUDGET;
  private usual?: Uint8Array;

  constructor(
    private readonly original: Run,
    private readonly coverage: Coverage,
  ) {}

  /** Reversing the order stirs up every race at once, so only the first mistake may claim what it changes. */
  prove(races: Race[], mayReverse: boolean): Proof | undefined {
    const stores = new Set(races.flatMap(sitesOf).flatMap((site) => (site.kind === 'write' ? [site.statement] : [])));
    const pausesAt = (statement: Statement): boolean => stores.has(statement);
    const across = races.find(({ isAcrossGroups }) => isAcrossGroups);
    return (
      (mayReverse ? this.attempt(() => reversed) : undefined) ??
      this.attempt(() => inOrder, pausesAt) ??
      (across && this.attempt((run) => overlapping(run, across), pausesAt))
    );
  }

  private attempt(orderFor: (run: Run) => GroupOrder, pausesAt?: Mode['pausesAt']): Proof | undefined {
    // The checked run will not do for comparison: it treats stray accesses differently.
    const usual = (this.usual ??= this.runIn(() => inOrder));
    const other = usual && this.runIn(orderFor, pausesAt);
    return other && this.firstDifference(usual, other);
  }

  /** The heap at the end, unless that takes too long. */
  private runIn(orderFor: (run: Run) => GroupOrder, pausesAt?: Mode['pausesAt']): Uint8Array | undefined {
    const { plan, machine } = this.original;
    if (machine.steps.total > this.budget) return undefined;
    const run = new Run(plan, { mode: { isChecked: false, pausesAt } });
    const hasEnded = runAgain(
      run,
      this.coverage.launches,
      orderFor(run),
      Math.min(this.budget, 20 * machine.steps.total),
    );
    this.budget -= run.machine.steps.total + run.machine.heap.bytes.length;
    return hasEnded ? run.machine.heap.bytes : undefined;
  }

  private firstDifference(ours: Uint8Array, theirs: Uint8Array): Proof | undefined {
    const { layout, heap } = this.original.machine;
    for (const [{ name, type }, { base, size }] of layout.buffers) {
      const scalar = scalarIn(type);
      for (let at = 0; at < size; at++) {
        if (ours[base + at] === theirs[base + at] || heap.unset[base + at] === BYTE.unknown) continue;
        const index = Math.floor(at / sizeOf(scalar));
        const [a, b] = [ours, theirs].map((bytes) =>
          readScalar(viewOf(bytes), base + index * sizeOf(scalar), scalar.name),
        );
        if (differs(a, b, scalar)) return { buffer: name, index, first: show(a, scalar), second: show(b, scalar) };
      }
    }
    return undefined;
  }
}
