/** Data races: two work-items touch a byte, one writes, not both are atomic, and no barrier with the fence lies between. */
import { viewOf } from '../../ir/bytes';
import type { Severity } from '../../ir/diagnostic';
import type { Fences, Scalar, StatementOf } from '../../ir/tree';
import type { Block } from '../machine/blocks';
import { BYTE } from '../machine/heap';
import { writableBuffers, type CompiledKernel } from '../machine/kernel';
import type { Machine } from '../machine/machine';
import { identityOf, type Region } from '../machine/region';
import { ASYNC_COPY, type Occasion, type Site } from '../machine/sites';
import { Clock } from './clock';
import { LogStore } from './logs';
import { OrderedAccesses } from './orderedAccesses';
import { ATOMIC_KINDS, Shadow, shadowOf, type AccessLog } from './shadow';
import { WARP_SIZE } from './warps';

/** All races between two sites on one region, with the first of them. */
export interface Race {
  region: Region;
  offset: number;
  earlier: { site: Site; group: number; item: number };
  site: Site;
  at: Occasion;
  /** A hint if both write the same value, and a warning for a plain read against `cmpxchg`. */
  severity: Severity;
  isAcrossGroups: boolean;
  isWithinWarps: boolean;
  count: number;
  /** Those of this phase, which do not count if it ends in a divergent barrier. */
  unconfirmed: number;
}

/** Its offset is that of the shadow. */
type Clash = Pick<Race, 'region' | 'offset' | 'earlier' | 'site'>;

interface Conflict {
  region: Region;
  cell: number;
  log: AccessLog;
  site: Site;
}

const CONFLICT_STEPS = 80;
const NO_LOGS: AccessLog[] = [];

export class RaceChecker {
  /** A write over another work-item's write, until the new value is there to compare. */
  private overwrite: Clash | null = null;
  /** Where it is present, it judges all but async copies: tickets know only of barriers. */
  ordered: OrderedAccesses | undefined = undefined;
  /** Set for the rest of a group whose races would only follow from a fault. */
  isMuted = false;
  private readonly bySite = new Map<Site, Race[]>();
  private unconfirmed: Race[] = [];
  private readonly buffers = new Map<Block, Shadow>();
  private localShadows: Shadow[] = [];
  readonly logs: LogStore;
  /** The buffers that this launch may write, and all that it watches. */
  private written: Region[] = [];
  private watched: Region[] = [];
  private sites: Site[] = [];
  private overwrittenAt = 0;
  private overwritten = new Uint8Array(128);
  readonly local = new Clock(false, () => this.localShadows.forEach((shadow) => shadow.forget()));
  readonly global = new Clock(true, () => this.watched.forEach((region) => shadowOf(region)!.forget()));

  constructor(private readonly machine: Machine) {
    this.logs = new LogStore(machine);
  }

  get found(): Race[] {
    return [...this.bySite.values()].flat().filter((race) => race.count > 0);
  }

  clockOf(region: Region): Clock {
    return region.space === 'local' ? this.local : this.global;
  }

  startLaunch(kernel: CompiledKernel, regions: Region[]): void {
    const { groupSize, locals, launch, buffers } = this.machine;
    this.sites = kernel.sites;
    this.ordered = kernel.hasFineOrder ? new OrderedAccesses(this.machine) : undefined;
    this.local.startLaunch(groupSize, !kernel.commonFences.local);
    this.global.startLaunch(groupSize, !kernel.commonFences.global);
    for (const shadow of this.localShadows) shadow.forget();
    if (this.logs.wereLost()) this.buffers.clear();
    this.localShadows = locals.map((region) => (region.shadow = new Shadow(region.size, this.local, true, this.logs)));
    const writable = writableBuffers(launch, kernel);
    const blocks = writable.map((buffer) => buffers.blockOf(buffer));
    this.written = regions.filter(({ buffer }) => buffer && writable.includes(buffer));
    this.watched = regions.filter(
      ({ buffer, access }) => buffer && (access === 'write-only' || blocks.includes(buffers.blockOf(buffer))),
    );
    for (const region of this.watched) {
      const block = buffers.blockOf(region.buffer!);
      const shadow = this.buffers.get(block) ?? new Shadow(block.size, this.global, false, this.logs);
      this.buffers.set(block, shadow);
      if (shadow.era !== this.global.era) shadow.forget();
      shadow.raced = undefined;
      region.shadow = shadow;
    }
  }

  release(block: Block): void {
    this.buffers.get(block)?.forget();
    this.buffers.delete(block);
  }

  startGroup(): void {
    this.local.startGroup(this.machine.group);
    this.global.startGroup(this.machine.group);
    this.isMuted = false;
    this.ordered?.startGroup();
    for (const region of this.machine.locals) shadowOf(region)!.raced = undefined;
  }

  passBarrier(fences: Fences): void {
    this.confirm();
    this.ordered?.passBarrier(fences);
    if (fences.local) this.local.advance();
    if (fences.global) this.global.advance();
  }

  /** Counts the races of this phase, or those of them that pass the test. */
  confirm(isReal?: (race: Race) => boolean): void {
    if (this.unconfirmed.length === 0) return;
    for (const race of this.unconfirmed) {
      if (!isReal || isReal(race)) race.count += race.unconfirmed;
      race.unconfirmed = 0;
    }
    this.unconfirmed = [];
  }

  /** Marks as unknown all that the groups left out might have written. They cannot have written what these did. */
  distrustWrittenBuffers(trustsThisLaunch: boolean): void {
    const { unset } = this.machine.heap;
    for (const region of this.written) {
      const { base, size, origin } = region;
      const { writes, shift } = shadowOf(region)!;
      const tickets = trustsThisLaunch ? writes?.tickets : undefined;
      const { launchStart } = this.global;
      let start = 0;
      for (let cell = origin >> shift, end = (origin + size) >> shift; tickets && cell < end; cell++) {
        if (tickets[cell] < launchStart) continue;
        const offset = (cell << shift) - origin;
        if (offset > start) unset.fill(BYTE.unknown, base + start, base + offset);
        start = offset + (1 << shift);
      }
      unset.fill(BYTE.unknown, base + start, base + size);
      this.machine.fuel -= tickets ? size >> shift : size >> 5;
    }
  }

  // From here on, offsets are those of the shadow.

  read(region: Region, shadow: Shadow, offset: number, size: number, site: Site): void {
    if (this.ordered !== undefined) this.judge(region, offset, size, site, false);
    if (((offset | size) & shadow.mask) !== 0) shadow.narrowFor(offset, size);
    const { clock, writes, shift } = shadow;
    const reads = shadow.reads ?? (shadow.reads = shadow.newLog());
    const own = clock.epochStart + this.machine.item;
    let isReported = false;
    for (let cell = offset >> shift, end = (offset + size) >> shift; cell < end; cell++) {
      if (writes !== undefined) {
        const log = writes.concurrentWith(cell, own, clock);
        if (log !== undefined) isReported = this.conflict({ region, cell, log, site }, 'error', isReported);
        if (!shadow.isShared) this.noteWriter(shadow, writes.tickets[cell]);
      }
      if (shadow.atomics !== undefined) isReported = this.meetAtomics(region, cell, own, site, isReported);
      reads.record(cell, own, site.id, clock);
    }
  }

  readParts(region: Region, shadow: Shadow, offset: number, site: Site): void {
    for (const part of site.usedParts!) this.read(region, shadow, offset + part.offset, part.size, site);
  }

  write(region: Region, shadow: Shadow, offset: number, site: Site): void {
    if (this.ordered !== undefined) this.judge(region, offset, site.size, site, true);
    if (((offset | site.size) & shadow.mask) !== 0) shadow.narrowFor(offset, site.size);
    const { clock, reads, shift } = shadow;
    const writes = shadow.writes ?? (shadow.writes = shadow.newLog());
    const own = clock.epochStart + this.machine.item;
    let isReported = false;
    for (let cell = offset >> shift, end = (offset + site.size) >> shift; cell < end; cell++) {
      const log = writes.concurrentWith(cell, own, clock);
      if (log !== undefined && this.overwrite === null && this.isOurs(log, cell, clock))
        this.noteOverwrite({ region, offset: cell << shift, earlier: this.earlierIn(log, cell, clock), site }, offset);
      const reader = reads?.concurrentWith(cell, own, clock);
      if (reader !== undefined) isReported = this.conflict({ region, cell, log: reader, site }, 'error', isReported);
      if (shadow.atomics !== undefined) isReported = this.meetAtomics(region, cell, own, site, isReported);
      writes.record(cell, own, site.id, clock);
    }
  }

  atomic(region: Region, shadow: Shadow, offset: number, site: Site, expected?: Scalar): void {
    if (((offset | site.size) & shadow.mask) !== 0) shadow.narrowFor(offset, site.size);
    const { clock, reads, writes, shift } = shadow;
    const address = region.base - region.origin + offset;
    const { bytes, words } = this.machine.heap;
    const swaps =
      typeof expected === 'bigint'
        ? viewOf(bytes).getBigInt64(address, true) === BigInt.asIntN(64, expected)
        : expected !== undefined && words[address >> 2] === (expected | 0);
    const onlyReads = expected === undefined ? (site.statement as StatementOf<'atomic'>).operator === 'load' : !swaps;
    const kind = onlyReads ? ATOMIC_KINDS.read : swaps ? ATOMIC_KINDS.swap : ATOMIC_KINDS.update;
    if (this.ordered !== undefined) this.judge(region, offset, site.size, site, !onlyReads);
    const atomics = ((shadow.atomics ??= [undefined, undefined, undefined])[kind] ??= shadow.newLog());
    const own = clock.epochStart + this.machine.item;
    shadow.share();
    let isReported = false;
    for (let cell = offset >> shift, end = (offset + site.size) >> shift; cell < end; cell++) {
      const writer = writes?.concurrentWith(cell, own, clock);
      const log = writer ?? (kind === ATOMIC_KINDS.read ? undefined : reads?.concurrentWith(cell, own, clock));
      const severity = swaps && !writer ? 'warning' : 'error';
      if (log !== undefined) isReported = this.conflict({ region, cell, log, site }, severity, isReported);
      atomics.record(cell, own, site.id, clock);
    }
  }

  /** An async copy may run at any time from the epoch in which it started until the wait for it ends. */
  copy(region: Region, offset: number, site: Site, since: number): void {
    const shadow = shadowOf(region);
    if (!shadow) return;
    if (((offset | site.size) & shadow.mask) !== 0) shadow.narrowFor(offset, site.size);
    const { clock, shift } = shadow;
    const own = site.kind === 'read' ? (shadow.reads ??= shadow.newLog()) : (shadow.writes ??= shadow.newLog());
    const reads = site.kind === 'write' ? shadow.reads : undefined;
    shadow.share();
    let isReported = false;
    for (let cell = offset >> shift, end = (offset + site.size) >> shift; cell < end; cell++) {
      let log = shadow.writes?.concurrentSince(cell, since, clock) ?? reads?.concurrentSince(cell, since, clock);
      for (const atomics of shadow.atomics ?? NO_LOGS) log ??= atomics?.concurrentSince(cell, since, clock);
      if (log) isReported = this.conflict({ region, cell, log, site }, 'error', isReported, ASYNC_COPY);
      own.record(cell, clock.groupStart, site.id, clock);
    }
  }

  compareWrites(): void {
    const { overwrite, overwritten } = this;
    if (overwrite === null) return;
    const { bytes, unset } = this.machine.heap;
    const { site } = overwrite;
    const address = this.overwrittenAt;
    let isSame = true;
    for (let at = 0; at < site.size; at++) isSame &&= overwritten[at] === bytes[address + at];
    this.overwrite = null;
    this.machine.isWriteWatched = false;
    if (unset[address] >= BYTE.unknown) return;
    this.report(overwrite, isSame ? 'hint' : 'error', this.machine.item);
  }

  private judge(region: Region, offset: number, size: number, site: Site, writes: boolean): void {
    const [past, byte] = this.ordered!.access(region, offset, size, site, writes) ?? [];
    if (!past) return;
    const clash = { region, offset: byte!, earlier: { site: past.site, group: past.group, item: past.item }, site };
    const sites = [past.site, site];
    if (sites.every(({ kind }) => kind === 'write')) return this.noteOverwrite(clash, offset);
    const isFirstGuess =
      sites.every(
        ({ kind, statement }) => kind === 'read' || (statement as StatementOf<'atomic'>).operator === 'cmpxchg',
      ) && sites.some(({ kind }) => kind === 'read');
    const shadow = shadowOf(region)!;
    if (!isFirstGuess) shadow.markRaced(byte! >> shadow.shift);
    this.report(clash, isFirstGuess ? 'warning' : 'error', this.machine.item);
  }

  private earlierIn({ tickets, sites }: AccessLog, cell: number, clock: Clock): Race['earlier'] {
    const { group, item } = clock.ownerOf(tickets[cell]);
    return { site: this.sites[sites[cell]], group, item };
  }

  /** Whether tickets decide about this earlier access. */
  private isOurs(log: AccessLog, cell: number, clock: Clock): boolean {
    return this.ordered === undefined || clock.ownerOf(log.tickets[cell]).item === ASYNC_COPY;
  }

  private noteOverwrite(clash: Clash, offset: number): void {
    const { region, site } = clash;
    const { bytes } = this.machine.heap;
    const address = region.base - region.origin + offset;
    if (site.size > this.overwritten.length) this.overwritten = new Uint8Array(site.size);
    for (let at = 0; at < site.size; at++) this.overwritten[at] = bytes[address + at];
    this.overwrite = clash;
    this.overwrittenAt = address;
    this.machine.isWriteWatched = true;
  }

  private noteWriter(shadow: Shadow, ticket: number): void {
    const { groupStart, groupSize } = shadow.clock;
    if (ticket > groupStart && (ticket - groupStart - 1) % groupSize !== this.machine.item) shadow.share();
  }

  private meetAtomics(region: Region, cell: number, own: number, site: Site, isReported: boolean): boolean {
    const { atomics, clock } = shadowOf(region)!;
    const lastKind = site.kind === 'read' ? ATOMIC_KINDS.swap : ATOMIC_KINDS.read;
    for (let kind = 0; kind <= lastKind; kind++) {
      const log = atomics![kind]?.concurrentWith(cell, own, clock);
      const severity = site.kind === 'read' && kind === ATOMIC_KINDS.swap ? 'warning' : 'error';
      if (log) return this.conflict({ region, cell, log, site }, severity, isReported);
    }
    return isReported;
  }

  /** An access counts once, however many cells it covers. Gives true, the new value of `isReported`. */
  private conflict(conflict: Conflict, severity: Severity, isReported: boolean, item = this.machine.item): true {
    const { region, cell, log, site } = conflict;
    const shadow = shadowOf(region)!;
    shadow.share();
    if (item !== ASYNC_COPY && !this.isOurs(log, cell, shadow.clock)) return true;
    if (severity === 'error') shadow.markRaced(cell);
    if (isReported) return true;
    this.report(
      { region, offset: cell << shadow.shift, earlier: this.earlierIn(log, cell, shadow.clock), site },
      severity,
      item,
    );
    return true;
  }

  private report({ region, offset, earlier, site }: Clash, severity: Severity, item: number): void {
    this.machine.fuel -= CONFLICT_STEPS;
    if (this.isMuted) return;
    const isAcrossGroups = earlier.group !== this.machine.group;
    let races = this.bySite.get(site);
    if (!races) this.bySite.set(site, (races = []));
    let race = races.find(
      (known) =>
        known.earlier.site === earlier.site &&
        known.severity === severity &&
        known.isAcrossGroups === isAcrossGroups &&
        identityOf(known.region) === identityOf(region),
    );
    if (!race) {
      const first = {
        region,
        offset: offset - region.origin,
        earlier,
        site,
        at: { ...this.machine.now(), item },
      };
      race = { ...first, severity, isAcrossGroups, isWithinWarps: !isAcrossGroups, count: 0, unconfirmed: 0 };
      races.push(race);
    }
    race.isWithinWarps &&= Math.floor(earlier.item / WARP_SIZE) === Math.floor(item / WARP_SIZE);
    if (race.unconfirmed++ === 0) this.unconfirmed.push(race);
  }
}
