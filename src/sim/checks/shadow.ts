/** Who has touched each cell of a region. A cell is as wide as the narrowest access so far, so races are exact by byte. */
import type { Region } from '../machine/region';
import type { Clock } from './clock';
import type { Log, LogStore } from './logs';

const WIDEST_CELL_SHIFT = 4;

/** For each cell, the first access of one kind that may still race, and the first by another work-item. */
export class AccessLog implements Log {
  /** Views, which the `LogStore` replaces when its memory grows. */
  tickets = new Int32Array();
  sites = new Uint16Array();
  /** Needed only where the first's work-item can run again within the epoch. */
  second: AccessLog | undefined = undefined;

  constructor(
    readonly cells: number,
    private readonly store: LogStore,
  ) {
    store.add(this);
  }

  get bytes(): number {
    return 6 * this.cells;
  }

  bind(buffer: ArrayBuffer, base: number): void {
    this.tickets = new Int32Array(buffer, base, this.cells);
    this.sites = new Uint16Array(buffer, base + 4 * this.cells, this.cells);
  }

  /** An access by an earlier group is kept, since it races with all that a later one would. */
  record(cell: number, own: number, site: number, clock: Clock): void {
    const ticket = this.tickets[cell];
    if (ticket >= clock.epochStart) {
      if (clock.interleaves && ticket !== own) this.recordSecond(cell, own, site, clock);
    } else if (ticket >= clock.groupStart || ticket < clock.launchStart) {
      this.tickets[cell] = own;
      this.sites[cell] = site;
    }
  }

  private recordSecond(cell: number, own: number, site: number, clock: Clock): void {
    const second = (this.second ??= new AccessLog(this.cells, this.store));
    if (second.tickets[cell] >= clock.epochStart) return;
    second.tickets[cell] = own;
    second.sites[cell] = site;
  }

  /** The log whose entry for the cell is concurrent with an access that has the ticket `own`. */
  concurrentWith(cell: number, own: number, clock: Clock): AccessLog | undefined {
    const ticket = this.tickets[cell];
    if (ticket !== own) return clock.isConcurrent(ticket, own) ? this : undefined;
    const { second } = this;
    return second !== undefined && second.tickets[cell] >= clock.epochStart ? second : undefined;
  }

  /** Itself, if its entry for the cell is concurrent with an async copy that started at the ticket `since`. */
  concurrentSince(cell: number, since: number, clock: Clock): AccessLog | undefined {
    const ticket = this.tickets[cell];
    return ticket >= since || clock.isConcurrent(ticket, 0) ? this : undefined;
  }

  split(shift: number): AccessLog {
    const log = new AccessLog(this.cells << shift, this.store);
    this.tickets.forEach((ticket, cell) => {
      if (ticket === 0) return;
      log.tickets.fill(ticket, cell << shift, (cell + 1) << shift);
      log.sites.fill(this.sites[cell], cell << shift, (cell + 1) << shift);
    });
    log.second = this.second?.split(shift);
    this.store.remove(this);
    return log;
  }

  discard(): void {
    this.second?.discard();
    this.store.remove(this);
  }
}

/** A `cmpxchg` that swaps is kept apart from other atomics, and from those that only read: a load, or one that fails. */
export const ATOMIC_KINDS = { update: 0, swap: 1, read: 2 };

export class Shadow {
  shift = WIDEST_CELL_SHIFT;
  /** The bits of an offset or size that would cut a cell. */
  mask = (1 << WIDEST_CELL_SHIFT) - 1;
  reads: AccessLog | undefined = undefined;
  writes: AccessLog | undefined = undefined;
  atomics: (AccessLog | undefined)[] | undefined = undefined;
  /** Whether a work-item has read what another wrote. */
  isShared: boolean;
  /** The clock's era in which the tickets were given. */
  era = 0;
  /** The offsets of cells that were read before, or while, another work-item wrote them. */
  raced: Uint8Array | undefined = undefined;

  constructor(
    private readonly size: number,
    readonly clock: Clock,
    isLocal: boolean,
    private readonly store: LogStore,
  ) {
    this.isShared = !isLocal;
  }

  newLog(): AccessLog {
    return new AccessLog((this.size + this.mask) >> this.shift, this.store);
  }

  share(): void {
    this.store.hasChanged ||= !this.isShared;
    this.isShared = true;
  }

  narrowFor(offset: number, size: number): void {
    const bits = offset | size;
    const shift = Math.log2(bits & -bits);
    const by = this.shift - shift;
    this.reads = this.reads?.split(by);
    this.writes = this.writes?.split(by);
    this.atomics = this.atomics?.map((log) => log?.split(by));
    [this.shift, this.mask] = [shift | 0, (1 << shift) - 1];
    this.store.hasChanged = true;
  }

  markRaced(cell: number): void {
    const raced = (this.raced ??= new Uint8Array(this.size));
    for (let offset = cell << this.shift; offset < (cell + 1) << this.shift; offset++) raced[offset] = 1;
  }

  forget(): void {
    for (const log of [this.reads, this.writes, ...(this.atomics ?? [])]) log?.discard();
    this.reads = this.writes = this.atomics = undefined;
    this.era = this.clock.era;
  }
}

/** Absent where no race is possible. Sub-buffers share their parent's, so its offsets count from the parent's start. */
export const shadowOf = (region: Region): Shadow | undefined => region.shadow as Shadow | undefined;
