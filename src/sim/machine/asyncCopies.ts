/**
 * `async_work_group_copy`. The first work-item to reach a call starts the copy and the others must agree with it. The
 * data moves as late as it may: when the wait for its event ends.
 */
import { checkLimit } from '../../ir/diagnostic';
import type { Machine } from './machine';
import type { Region } from './region';
import { SINK, ZEROS } from './registers';
import { ASYNC_COPY, type Site } from './sites';

export interface CopyEnd {
  site: Site;
  region: Region;
  offset: number;
  /** In bytes. */
  stride: number;
  /** The monitor's time when the copy started. */
  since: number;
}

export interface Copy {
  to: CopyEnd;
  from: CopyEnd;
  count: number;
  event: number;
  /** The work-item that started it, and how many have made the call. */
  starter: number;
  callers: number;
}

/** One work-item's call of `wait_group_events`. */
export interface Wait {
  site: Site;
  item: number;
  events: number[];
  taint: number;
}

type Pointer = Pick<CopyEnd, 'site' | 'region' | 'offset'>;

const MAX_PENDING = 1 << 16;
/** More than local memory holds, so whatever is left of a longer copy is out of bounds. */
const MAX_ELEMENTS = 1 << 17;
const ELEMENT_STEPS = 100;

export class AsyncCopies {
  private pending: Copy[] = [];
  /** Those started since the work-items last met, and how many of them each has reached. */
  private recent: Copy[] = [];
  private reached: number[] = [];
  private waits: Wait[] = [];
  private lastEvent = 0;

  constructor(private readonly machine: Machine) {}

  startGroup(): void {
    if (this.lastEvent === 0 && this.waits.length === 0) return;
    [this.pending, this.recent, this.waits, this.lastEvent] = [[], [], [], 0];
    this.reached = [];
  }

  start(destination: Pointer, source: Pointer, count: number, stride: number, event: number): number {
    const { item, monitor } = this.machine;
    const to = this.endAt(destination, stride);
    const call: Copy = { to, from: this.endAt(source, stride), count, event, starter: item, callers: 1 };
    const index = this.reached[item] ?? 0;
    this.reached[item] = index + 1;
    const copy = this.recent[index];
    if (copy) {
      copy.callers++;
      monitor?.joinCopy(copy, call);
      return copy.event;
    }
    this.lastEvent++;
    call.event ||= this.lastEvent;
    this.recent.push(call);
    checkLimit('The number of async copies that nothing has waited for', this.pending.push(call), MAX_PENDING);
    return call.event;
  }

  waitFor(site: Site, region: Region, offset: number, count: number): void {
    const { monitor, heap, item } = this.machine;
    const wait: Wait = { site, item, events: [], taint: 0 };
    for (let at = offset; wait.events.length < count; at += site.size) {
      if (at < 0 || at + site.size > region.size) {
        monitor?.stray(region, at, site);
        break;
      }
      const address = this.machine.heapAddress(region, at);
      wait.events.push(heap.words[address >> 2]);
      wait.taint ||= monitor?.readTaint(region, address, site.size, site) ?? 0;
    }
    this.machine.fuel -= 20 * wait.events.length;
    this.waits.push(wait);
  }

  /** The work-items have met at a barrier or a wait. */
  meet(): void {
    const { waits, recent, pending, machine } = this;
    if (recent.length === 0 && waits.length === 0) return;
    machine.monitor?.meetCopies(recent, waits, this.lastEvent);
    this.recent = [];
    this.reached = [];
    if (waits.length === 0) return;
    const events = new Set<number>();
    for (const wait of waits) for (const event of wait.events) events.add(event);
    machine.fuel -= 10 * pending.length;
    [this.pending, this.waits] = [pending.filter((copy) => !events.has(copy.event)), []];
    for (const copy of pending) if (events.has(copy.event)) this.perform(copy);
  }

  finishGroup(): void {
    if (this.pending.length === 0) return;
    this.meet();
    this.machine.monitor?.abandonCopies(this.pending);
    this.pending.forEach((copy) => this.perform(copy));
  }

  private endAt({ site, region, offset }: Pointer, stride: number): CopyEnd {
    const since = this.machine.monitor?.timeIn(region) ?? 0;
    return { site, region, offset, stride: site.size * (site.space === 'local' ? 1 : stride), since };
  }

  private perform({ to, from, count }: Copy): void {
    const { machine } = this;
    const { heap, monitor, observation } = machine;
    machine.item = 0;
    const elements = Math.min(count, MAX_ELEMENTS);
    for (const { site } of [to, from]) machine.tables.addCount(site, elements);
    for (let element = 0; element < elements; element++) {
      const fromOffset = from.offset + element * from.stride;
      const toOffset = to.offset + element * to.stride;
      const source = this.access(from, fromOffset);
      observation?.load(from.region, fromOffset, source, from.site, 0);
      const target = this.access(to, toOffset);
      monitor?.copyTaints(target, to.site, from.region, source, from.site);
      heap.copy(target, source, to.site.size);
      observation?.store(to.region, toOffset, target, to.site, 0);
      machine.fuel -= ELEMENT_STEPS + to.site.size;
    }
  }

  private access(end: CopyEnd, offset: number): number {
    const { site, region } = end;
    const { monitor } = this.machine;
    if (offset < 0 || offset + site.size > region.size) {
      monitor?.stray(region, offset, site, ASYNC_COPY);
      return site.kind === 'read' ? ZEROS : SINK;
    }
    monitor?.copyElement(end, offset);
    return region.base + offset;
  }
}
