/**
 * Values that nobody wrote. Reading one is no fault yet: it gives the value a taint, a number that names the read, and
 * the taint travels with all that is computed from it. It is reported where it decides a branch, chooses a cell, is
 * printed, or reaches global memory.
 */
import type { Span } from '../../ir/diagnostic';
import type { Variable } from '../../ir/tree';
import { isNumeric, elementOf, sizeOf } from '../../ir/types';
import { rootOf } from '../../runtime/memory';
import { BYTE } from '../machine/heap';
import type { Machine } from '../machine/machine';
import { FAULTED, UNKNOWN, type Use } from '../machine/monitor';
import { isPadding, valueMask } from '../machine/padding';
import { createRegion, identityOf, wholeOf, type Identity, type Region } from '../machine/region';
import { SCRATCH_SIZE, UNSET_READ_STEPS } from '../machine/registers';
import type { Site } from '../machine/sites';
import type { LogStore } from './logs';
import { shadowOf } from './shadow';
import { UnsetReads, type UnsetRead } from './unsetReads';

/** All that came of the unwritten cells of one region. */
export interface UnsetFinding {
  first: UnsetRead;
  /** One for each site. */
  reads: Map<Site, UnsetRead>;
  count: number;
  /** The `__local` regions that the first one's group read, and that nothing had written. */
  unfilled: Region[];
}

/** Ends a group whose path depends on what the groups left out would have written. */
export class UnknownValue extends Error {}

const memoryOf = (region: Region): object => (region.buffer ? rootOf(region.buffer) : identityOf(region));

function hasValue(unset: Uint8Array, address: number, mask: Uint8Array): boolean {
  for (let at = 0; at < mask.length; at++) if (mask[at] !== 0 && unset[address + at] === BYTE.set) return true;
  return false;
}

/** Reads that were used, and that a racing write may still explain. */
class Suspects {
  readonly bySite = new Map<Site, { reads: UnsetRead[]; more: number }>();

  add(read: UnsetRead, limit: number): void {
    const entry = this.bySite.get(read.site);
    if (!entry) this.bySite.set(read.site, { reads: [read], more: 0 });
    else if (entry.reads.length < limit) entry.reads.push(read);
    else entry.more++;
  }
}

export class UnsetChecker {
  /** The earliest branch in the source that a tainted value has decided in this group. */
  guessedBranch: Span | undefined = undefined;
  /** Set for a group whose `__local` memory lacks writes because of another fault. */
  ignoresLocal = false;
  private readonly findings = new Map<Identity, UnsetFinding>();
  private readonly excused = new WeakSet<object>();
  private reads!: UnsetReads;
  private readonly inGroup = new Suspects();
  private readonly inLaunch = new Suspects();
  private readonly variables = new WeakMap<Variable, Region>();

  constructor(
    private readonly machine: Machine,
    private readonly logs: LogStore,
  ) {}

  get found(): UnsetFinding[] {
    return [...this.findings.values()].filter(({ first }) => !this.excused.has(memoryOf(first.region)));
  }

  /** A write that was meant for this region went astray. */
  excuse(region: Region): void {
    this.excused.add(memoryOf(region));
  }

  startLaunch(sites: Site[]): void {
    this.reads?.discard();
    this.reads = new UnsetReads(this.machine, this.logs, sites.length);
  }

  startGroup(): void {
    this.guessedBranch = undefined;
    this.ignoresLocal = false;
  }

  finishGroup(): void {
    if (this.inGroup.bySite.size > 0) this.judge(this.inGroup);
  }

  finishLaunch(): void {
    this.judge(this.inLaunch);
  }

  /** The taint of the scalar at an address. */
  read(region: Region, address: number, size: number, site: Site): number {
    const { unset } = this.machine.heap;
    for (let at = address; at < address + size; at++) {
      if (unset[at] === BYTE.set) continue;
      if (unset[at] >= BYTE.tainted) return this.taintAt(at);
      const start = this.machine.heapAddress(region, 0);
      if (isPadding(region.type, at - start, 'every')) continue;
      return this.newTaint(site, region, address - start, size, unset[at] === BYTE.leftOut);
    }
    return 0;
  }

  /** For a variable that is not in memory. */
  readVariable(variable: Variable, lane: number, site: Site): number {
    const { name, type } = variable;
    if (!this.variables.has(variable)) {
      const extent = { size: sizeOf(type), base: 0, address: 0 };
      this.variables.set(variable, createRegion({ space: 'private', name, type, variable, ...extent }));
    }
    const size = sizeOf(isNumeric(type) ? elementOf(type) : type);
    return this.newTaint(site, this.variables.get(variable)!, lane * size, size);
  }

  write(address: number, size: number, taint: number, site: Site, isPartial = false): void {
    if (address < SCRATCH_SIZE) return;
    const { heap } = this.machine;
    let state = taint === UNKNOWN ? BYTE.unknown : taint === FAULTED ? BYTE.faulted : taint && BYTE.tainted;
    if (state === BYTE.tainted && site.space === 'global') {
      state = isPartial && this.reads.isCarriedAlong(taint) ? BYTE.leftOut : BYTE.faulted;
      if (state === BYTE.faulted) this.use(taint, 'store', site.span);
    }
    for (let at = address; at < address + size; at++) heap.unset[at] = state;
    if (state === BYTE.tainted) this.reads.taints.set(address, size, taint);
  }

  /** Comes before the bytes of a struct, an array or an element of an async copy are moved. */
  copy(to: number, toSite: Site, region: Region, from: number, fromSite: Site, start: number): void {
    if (from < SCRATCH_SIZE) return this.write(to, toSite.size, FAULTED, toSite);
    if (to < SCRATCH_SIZE) return;
    const { heap } = this.machine;
    const mask = valueMask(toSite.type);
    const offset = from - this.machine.heapAddress(region, 0);
    let unwritten = 0;
    let isPartial: boolean | undefined;
    for (let at = start, end; at < mask.length; at = end) {
      const { unset } = heap;
      const state = unset[from + at];
      end = at + 1;
      if (state === BYTE.set || state >= BYTE.tainted || (at & 3) === 0) unwritten = 0;
      if ((state & mask[at]) === BYTE.set) {
        unset[to + at] = BYTE.set;
        continue;
      }
      isPartial ??= toSite.space === 'global' && hasValue(unset, from, mask);
      const taint =
        state >= BYTE.tainted
          ? this.taintAt(from + at)
          : (unwritten ||= this.newTaint(fromSite, region, offset + at, 0, state === BYTE.leftOut));
      while ((end & 3) !== 0 && (heap.unset[from + end] & mask[end]) === state) {
        if (state === BYTE.tainted && this.taintAt(from + end) !== taint) break;
        end++;
      }
      this.write(to + at, end - at, taint, toSite, isPartial);
    }
    if (isPartial !== undefined && toSite.space !== 'global') this.reads.ringOf(fromSite, wholeOf(region));
  }

  requireKnown(taint: number): void {
    if (taint === UNKNOWN) throw new UnknownValue();
  }

  use(taint: number, kind: Use, span: Span): void {
    this.machine.fuel -= 10;
    if (kind === 'branch' || kind === 'index') this.requireKnown(taint);
    if (kind === 'branch' && span.start < (this.guessedBranch?.start ?? Infinity)) this.guessedBranch = span;
    if (taint < 0) return;
    const read = this.reads.readOf(taint);
    if (read.use) return;
    read.use = { kind, span, item: this.machine.item };
    (read.region.buffer ? this.inLaunch : this.inGroup).add(read, this.reads.ringSize);
  }

  private taintAt(address: number): number {
    const state = this.machine.heap.unset[address];
    if (state === BYTE.tainted) return this.reads.taints.at(address);
    return state === BYTE.unknown ? UNKNOWN : FAULTED;
  }

  private newTaint(site: Site, region: Region, offset: number, size: number, isLeftOut = false): number {
    this.machine.fuel -= UNSET_READ_STEPS;
    return this.reads.add(site, wholeOf(region), offset, size, isLeftOut);
  }

  private isExplained({ region, offset, size }: UnsetRead): boolean {
    if (region.space === 'local' && this.ignoresLocal) return true;
    if (this.excused.has(memoryOf(region))) return true;
    const start = region.origin + offset;
    return (
      shadowOf(region)
        ?.raced?.subarray(start, start + (size || 1))
        .includes(1) ?? false
    );
  }

  private judge({ bySite }: Suspects): void {
    for (const { reads, more } of bySite.values()) {
      const guilty = reads.filter((read) => !this.isExplained(read));
      for (const read of guilty) this.convict(read, read === guilty.at(-1) ? 1 + more : 1);
    }
    bySite.clear();
  }

  private convict(read: UnsetRead, count: number): void {
    let finding = this.findings.get(identityOf(read.region));
    if (!finding) {
      const unfilled = this.machine.locals.filter((region) => {
        const { reads, writes, atomics } = shadowOf(region)!;
        return reads && !writes && !atomics;
      });
      finding = { first: read, reads: new Map(), count: 0, unfilled };
      this.findings.set(identityOf(read.region), finding);
    }
    finding.count += count;
    if (!finding.reads.has(read.site)) finding.reads.set(read.site, read);
  }
}
