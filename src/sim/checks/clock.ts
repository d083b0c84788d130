/**
 * Time in one address space. Every access is stamped with a ticket: the start of the current epoch, which a barrier
 * with the right fence moves on, plus the work-item's id. A ticket alone thus tells whether its access is ordered
 * before the present one, and shadow memory never needs clearing.
 */
import { ASYNC_COPY } from '../machine/sites';

/** Groups that follow each other and took the same number of tickets. */
interface Stretch {
  firstTicket: number;
  firstGroup: number;
  groups: number;
  ticketsEach: number;
}

const LAST_TICKET = 2 ** 30 - 2 ** 16;

export class Clock {
  /** Earlier tickets are of no concern. For local memory, this is the start of the group. */
  launchStart = 1;
  /** The ticket of the group's async copies. Its first epoch follows. */
  groupStart = 1;
  epochStart = 2;
  groupSize = 1;
  /** Whether some barrier lacks this space's fence, so that a work-item can run again within one epoch. */
  interleaves = false;
  /** How often the tickets have started again. */
  era = 0;
  private stretches: Stretch[] = [];
  private group = 0;

  constructor(
    private readonly outlivesGroup: boolean,
    /** Must forget every ticket. */
    private readonly onRestart: () => void,
  ) {}

  startLaunch(groupSize: number, interleaves: boolean): void {
    this.epochStart += this.groupSize;
    this.launchStart = this.epochStart;
    this.groupSize = groupSize;
    this.interleaves = interleaves;
    this.stretches = [];
  }

  startGroup(group: number): void {
    this.group = group;
    this.groupStart = this.epochStart + this.groupSize;
    this.epochStart = this.groupStart + 1;
    if (this.outlivesGroup) this.noteGroup();
    else this.launchStart = this.groupStart;
    if (this.epochStart > LAST_TICKET) this.restart();
  }

  advance(): void {
    this.epochStart += this.groupSize;
    if (this.epochStart > LAST_TICKET) this.restart();
  }

  /** Whether nothing orders the access with this ticket before one with the ticket `own`. */
  isConcurrent(ticket: number, own: number): boolean {
    return ticket >= this.epochStart ? ticket !== own : ticket >= this.launchStart && ticket < this.groupStart;
  }

  ownerOf(ticket: number): { group: number; item: number } {
    let { group, groupStart: start } = this;
    if (ticket < start) {
      let last = this.stretches.length - 1;
      while (this.stretches[last].firstTicket > ticket) last--;
      const stretch = this.stretches[last];
      const index = Math.min(Math.floor((ticket - stretch.firstTicket) / stretch.ticketsEach), stretch.groups - 1);
      group = stretch.firstGroup + index;
      start = stretch.firstTicket + index * stretch.ticketsEach;
    }
    return { group, item: ticket === start ? ASYNC_COPY : (ticket - start - 1) % this.groupSize };
  }

  private noteGroup(): void {
    const { group, groupStart } = this;
    const last = this.stretches.at(-1);
    if (last && group === last.firstGroup + last.groups) {
      if (last.groups === 1) last.ticketsEach = groupStart - last.firstTicket;
      if (groupStart === last.firstTicket + last.groups * last.ticketsEach) return void last.groups++;
    }
    this.stretches.push({ firstTicket: groupStart, firstGroup: group, groups: 1, ticketsEach: LAST_TICKET });
  }

  private restart(): void {
    [this.launchStart, this.groupStart, this.epochStart, this.stretches] = [1, 1, 2, []];
    this.era++;
    this.noteGroup();
    this.onRestart();
  }
}
