/**
 * Tells compiled code which accesses it may check and record by itself, and where the logs for them are. It then asks
 * the checkers only about an access that is out of the ordinary: see `compile/quiet.ts`.
 */
import type { Machine } from '../machine/machine';
import type { Region } from '../machine/region';
import { CLOCK, LOG, REGION_RECORD, REGISTERS } from '../machine/registers';
import { ACCESS_KINDS, type AccessKind } from '../machine/sites';
import type { Clock } from './clock';
import type { RaceChecker } from './races';
import { ATOMIC_KINDS, shadowOf, type AccessLog, type Shadow } from './shadow';

const FORBIDDEN: Record<string, AccessKind[]> = { 'read-only': ['write', 'atomic'], 'write-only': ['read', 'atomic'] };

export class Permits {
  private watched: Region[] = [];
  private heededKinds: readonly AccessKind[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly races: RaceChecker,
  ) {}

  startLaunch(regions: Region[], heededKinds: AccessKind[]): void {
    const { tables } = this.machine;
    this.watched = regions.filter(shadowOf);
    this.heededKinds = this.races.ordered ? ACCESS_KINDS : heededKinds;
    for (const region of regions) {
      if (region.shadow) continue;
      tables.permit(region, 'read', true);
      tables.permit(region, 'write', region.space === 'private');
    }
    this.races.logs.hasChanged = true;
    this.tellTime();
  }

  tellTime(): void {
    this.tellClock(this.races.local, REGISTERS.localClock);
    this.tellClock(this.races.global, REGISTERS.globalClock);
    this.refresh();
  }

  /** Must follow all that can change the form of a shadow. */
  refresh(): void {
    if (!this.races.logs.hasChanged) return;
    this.races.logs.hasChanged = false;
    for (const region of this.watched) this.describe(region, shadowOf(region)!);
  }

  private tellClock(clock: Clock, at: number): void {
    const { words } = this.machine.heap;
    words[(at + CLOCK.launchStart) >> 2] = clock.launchStart;
    words[(at + CLOCK.groupStart) >> 2] = clock.groupStart;
    words[(at + CLOCK.epochStart) >> 2] = clock.epochStart;
    words[(at + CLOCK.groupSize) >> 2] = clock.groupSize;
    words[(at + CLOCK.interleaves) >> 2] = clock.interleaves ? 1 : 0;
  }

  private describe(region: Region, { reads, writes, atomics, shift, isShared }: Shadow): void {
    const { tables } = this.machine;
    const record = tables.recordOf(region);
    tables.set(record + REGION_RECORD.origin, region.origin);
    tables.set(record + REGION_RECORD.shift, shift);
    tables.set(record + REGION_RECORD.hasAtomics, Number(atomics !== undefined));
    tables.set(record + REGION_RECORD.isUnshared, Number(!isShared));
    const { logs } = REGION_RECORD;
    const areInReach =
      this.describeLog(record + logs.read, reads) &&
      this.describeLog(record + logs.write, writes) &&
      this.describeLog(record + logs.update, atomics?.[ATOMIC_KINDS.update]) &&
      this.describeLog(record + logs.swap, atomics?.[ATOMIC_KINDS.swap]) &&
      this.describeLog(record + logs.load, atomics?.[ATOMIC_KINDS.read]);
    const kept = { read: reads, write: writes, atomic: atomics };
    for (const kind of ACCESS_KINDS) {
      const isHeeded = this.heededKinds.includes(kind) || FORBIDDEN[region.access!]?.includes(kind);
      tables.permit(region, kind, kept[kind] !== undefined && areInReach && !isHeeded);
    }
  }

  /** False if compiled code cannot reach it. */
  private describeLog(at: number, log: AccessLog | undefined): boolean {
    const { tables } = this.machine;
    const { logs } = this.races;
    tables.set(at + LOG.tickets, log?.tickets.byteOffset ?? 0);
    tables.set(at + LOG.sites, log?.sites.byteOffset ?? 0);
    tables.set(at + LOG.secondTickets, log?.second?.tickets.byteOffset ?? 0);
    tables.set(at + LOG.secondSites, log?.second?.sites.byteOffset ?? 0);
    return !log || (logs.addressOf(log) > 0 && (!log.second || logs.addressOf(log.second) > 0));
  }
}
