/**
 * Routines that turn a region and an offset into an address. They check and record the ordinary access, which is in
 * bounds and races with nothing, just as `checks/races.ts` would. Any other goes to the monitor, which starts afresh.
 */
import { CLOCK, LOG, REGION_RECORD, REGISTERS, SINK, SITE_RECORD, ZEROS, type LogName } from '../machine/registers';
import type { Part, Site } from '../machine/sites';
import { block, choose, jump, jumpIf, leave, load, Local, loop, set, store, when } from '../wasm/code';
import type { Code, Label, Value } from '../wasm/code';
import { allOf, apply, asWhole, compare, convert, int, not, unsigned, ZERO } from '../wasm/numbers';
import { callEntry, STANDING } from './bridge';
import { callRoutine } from './routines';
import { loadRegister } from './values';

type Shape = Pick<Site, 'kind' | 'space' | 'size' | 'alignmentMask' | 'usedParts'>;

type ForCells = (code: Code) => Code;

/** The logs in which an access can find one that it races with. */
const RIVALS: Record<LogName, { plain: LogName[]; atomic: LogName[] }> = {
  read: { plain: ['write'], atomic: ['update', 'swap'] },
  write: { plain: ['read', 'write'], atomic: ['update', 'swap', 'load'] },
  update: { plain: ['read', 'write'], atomic: [] },
  swap: { plain: ['read', 'write'], atomic: [] },
  load: { plain: ['write'], atomic: [] },
};

/** Writes the routine for accesses of one shape. */
class Attempt {
  private readonly giveUp: Label = {};
  private readonly at = new Local('int');
  private readonly epochStart = new Local('int');
  private readonly own = new Local('int');
  /** The offset in the shadow, and the width of its cells. */
  private readonly start = new Local('int');
  private readonly shift = new Local('int');
  /** Four times the index of the cell, and of the first of several. */
  private readonly cell = new Local('int');
  private readonly first = new Local('int');
  private readonly tickets = new Local('int');
  private readonly ticket = new Local('int');

  constructor(
    private readonly shape: Shape,
    private readonly record: Value,
    private readonly site: Value,
  ) {}

  get address(): Value {
    const address = apply(this.field(REGION_RECORD.base), '+', this.at);
    return this.shape.space === 'private' ? apply(loadRegister('frame'), '+', address) : address;
  }

  /** Returns the address, or gives up and goes on. */
  code(offset: Value, checks: Code, size = this.shape.size): Code {
    const { kind } = this.shape;
    const whole = new Local('long');
    const reach = convert(load('uint', this.record, REGION_RECORD.reach[kind]), 'long');
    return block(this.giveUp, [
      set(whole, asWhole(offset)),
      this.giveUpIf(compare(unsigned(whole), '>=', reach)),
      size > 1 ? this.giveUpIf(compare(apply(whole, '+', size), '>', reach)) : [],
      set(this.at, convert(whole, 'int')),
      checks,
      leave(this.address),
    ]);
  }

  checks(log: LogName): Code {
    const { kind, space, alignmentMask } = this.shape;
    const aligned = this.giveUpIf(apply(this.at, '&', alignmentMask));
    if (space === 'private') {
      const flag = this.field(REGION_RECORD.lifeFlag);
      const isDead = not(load('uchar', apply(apply(loadRegister('frame'), '+', flag), '-', 1)));
      return [aligned, when(flag, this.giveUpIf(isDead))];
    }
    const isKept = this.log(log, LOG.tickets);
    if (kind === 'atomic') return [aligned, this.giveUpIf(not(isKept)), this.races(log)];
    return [aligned, when(isKept, this.races(log)), this.sample()];
  }

  /** For neighbouring accesses, whose sites' records are neighbours too. */
  checksOfRun(log: LogName, length: number): Code {
    const { at, shape, cell, first, shift } = this;
    const records = Array.from({ length }, (_, lane) => lane * SITE_RECORD.bytes);
    const lane = apply(apply(apply(cell, '-', first), '<<', shift), '>>', 2 + Math.log2(shape.size));
    const site = apply(this.site, '+', apply(lane, '*', SITE_RECORD.bytes));
    const races = [this.findTime(), this.findStart(0), this.severalCells(log, length * shape.size, shape.size, site)];
    return [
      this.giveUpIf(apply(at, '&', shape.alignmentMask)),
      records.map((record) => this.ifSampled(jump(this.giveUp), record)),
      when(this.log(log, LOG.tickets), races),
    ];
  }

  private ifSampled(code: Code, record = 0): Code {
    const sampling = load('int', this.site, record + SITE_RECORD.sampling);
    return when(sampling, when(compare(sampling, '!=', apply(loadRegister('item'), '+', 1)), code));
  }

  private sample(): Code {
    const tell = callEntry(STANDING.sample, [this.record, this.at, load('int', this.site, SITE_RECORD.id)]);
    // Nothing outlives the call but the address, so that the ordinary access need save nothing.
    const address = new Local('int');
    return this.ifSampled([set(address, this.address), tell.code, leave(address)]);
  }

  private races(log: LogName): Code {
    const { size, usedParts = [{ offset: 0, size }] } = this.shape;
    return [this.findTime(), usedParts.map((part) => this.cellsOf(log, part))];
  }

  private findTime(): Code {
    return [
      set(this.epochStart, this.time(CLOCK.epochStart)),
      set(this.own, apply(this.epochStart, '+', loadRegister('item'))),
    ];
  }

  private findStart(offset: number): Code {
    return [
      set(this.start, apply(apply(this.at, '+', this.field(REGION_RECORD.origin)), '+', offset)),
      set(this.shift, this.field(REGION_RECORD.shift)),
    ];
  }

  private cellsOf(log: LogName, { offset, size }: Part): Code {
    const { start, shift, cell, site } = this;
    const several = this.severalCells(log, size, size, site);
    const ownShift = Math.log2(size);
    if (!Number.isInteger(ownShift)) return [this.findStart(offset), several];
    const one = [
      this.giveUpIf(apply(start, '&', size - 1)),
      set(cell, ownShift < 2 ? apply(start, '<<', 2 - ownShift) : apply(start, '>>', ownShift - 2)),
      this.visit(log, site, (code) => code),
    ];
    return [this.findStart(offset), when(compare(shift, '==', ownShift), one, several)];
  }

  /** For `size` bytes, in accesses of `each`. Every log has a loop of its own, which is then short. */
  private severalCells(log: LogName, size: number, each: number, site: Value): Code {
    const { start, shift, cell, first } = this;
    const end = new Local('int');
    const repeat = (code: Code): Code => {
      const again = {};
      const next = [set(cell, apply(cell, '+', 4)), jumpIf(compare(unsigned(cell), '<', end), again)];
      return [set(cell, first), loop(again, [code, next])];
    };
    return [
      this.giveUpIf(apply(apply(start, '|', each), '&', apply(apply(int(1), '<<', shift), '-', 1))),
      set(first, apply(apply(start, '>>', shift), '<<', 2)),
      set(end, apply(first, '+', apply(int(4 * size), '>>', shift))),
      this.visit(log, site, repeat),
    ];
  }

  private visit(log: LogName, site: Value, forCells: ForCells): Code {
    const [plain, atomic] = Object.values(RIVALS[log]).map((rivals) =>
      rivals.map((rival) => this.meet(rival, forCells)),
    );
    return [plain, when(this.field(REGION_RECORD.hasAtomics), atomic), this.note(log, site, forCells)];
  }

  /** As `AccessLog.concurrentWith`. */
  private meet(rival: LogName, forCells: ForCells): Code {
    const { tickets, ticket, epochStart } = this;
    const second = this.log(rival, LOG.secondTickets);
    const groupStart = this.time(CLOCK.groupStart);
    const writer = apply(apply(apply(ticket, '-', groupStart), '-', 1), '%', this.time(CLOCK.groupSize));
    const isFirstSharing = allOf([compare(ticket, '>', groupStart), compare(writer, '!=', loadRegister('item'))]);
    const inThisEpoch = [
      this.giveUpIf(compare(ticket, '!=', this.own)),
      when(second, this.giveUpIf(compare(this.ticketIn(second), '>=', epochStart))),
    ];
    const seesSharing = this.shape.kind === 'read' && rival === 'write';
    const sharing = seesSharing ? when(this.field(REGION_RECORD.isUnshared), this.giveUpIf(isFirstSharing)) : [];
    const earlier = this.shape.space === 'local' ? sharing : this.giveUpIf(compare(ticket, '<', groupStart));
    return [
      set(tickets, this.log(rival, LOG.tickets)),
      when(
        tickets,
        forCells([
          set(ticket, this.ticketIn(tickets)),
          when(this.isOfThisLaunch(), when(compare(ticket, '>=', epochStart), inThisEpoch, earlier)),
        ]),
      ),
    ];
  }

  /** As `AccessLog.record`. */
  private note(log: LogName, site: Value, forCells: ForCells): Code {
    const { tickets, ticket, epochStart, own, cell } = this;
    const write = (into: Value, sites: number): Code => [
      store('int', apply(into, '+', cell), 0, own),
      store(
        'ushort',
        apply(this.log(log, sites), '+', apply(unsigned(cell), '>>', 1)),
        0,
        load('int', site, SITE_RECORD.id),
      ),
    ];
    const [second, inFirst] = [this.log(log, LOG.secondTickets), write(tickets, LOG.sites)];
    const inSecond = [
      this.giveUpIf(not(second)),
      when(compare(this.ticketIn(second), '<', epochStart), write(second, LOG.secondSites)),
    ];
    const isReplaced = choose(this.isOfThisLaunch(), compare(ticket, '>=', this.time(CLOCK.groupStart)), int(1));
    return [
      set(tickets, this.log(log, LOG.tickets)),
      forCells([
        set(ticket, this.ticketIn(tickets)),
        when(
          compare(ticket, '>=', epochStart),
          when(this.time(CLOCK.interleaves), when(compare(ticket, '!=', own), inSecond)),
          this.shape.space === 'local' ? inFirst : when(isReplaced, inFirst),
        ),
      ]),
    ];
  }

  private isOfThisLaunch(): Value {
    return compare(this.ticket, '>=', this.time(CLOCK.launchStart));
  }

  private giveUpIf(condition: Value): Code {
    return jumpIf(condition, this.giveUp);
  }

  private field(offset: number): Value {
    return load('int', this.record, offset);
  }

  private log(log: LogName, array: number): Value {
    return this.field(REGION_RECORD.logs[log] + array);
  }

  private time(field: number): Value {
    return load('int', ZERO, (this.shape.space === 'local' ? REGISTERS.localClock : REGISTERS.globalClock) + field);
  }

  private ticketIn(tickets: Value): Value {
    return load('int', apply(tickets, '+', this.cell));
  }
}

const nameOf = ({ space, size, alignmentMask, usedParts }: Shape, action: string): string =>
  `${action} ${space} ${size} ${alignmentMask} ${usedParts ? JSON.stringify(usedParts) : ''}`;

/** `site` is the address of the site's record. */
export function quietAddress(shape: Shape, log: LogName, ...args: [record: Value, offset: Value, site: Value]): Value {
  return callRoutine(nameOf(shape, log), args, 'int', (record, offset, site) => {
    const attempt = new Attempt(shape, record, site);
    const told = callEntry(STANDING.access, [record, offset, load('int', site, SITE_RECORD.id)], 'int');
    return [attempt.code(offset, attempt.checks(log)), told.code];
  });
}

/** For a read or write of private memory. Gives 0 unless it is allowed. */
export function privateAddress(size: number, alignmentMask: number, ...args: [record: Value, offset: Value]): Value {
  const shape: Shape = { kind: 'write', space: 'private', size, alignmentMask, usedParts: undefined };
  return callRoutine(nameOf(shape, 'any'), args, 'int', (record, offset) => {
    const attempt = new Attempt(shape, record, ZERO);
    return [attempt.code(offset, attempt.checks('write')), ZERO.code];
  });
}

/** For the first access of a run. Gives 0 where each must be checked by itself. */
export function runAddress(shape: Shape, length: number, ...args: [record: Value, offset: Value, site: Value]): Value {
  return callRoutine(nameOf(shape, `${length} ${shape.kind}`), args, 'int', (record, offset, site) => {
    const attempt = new Attempt(shape, record, site);
    return [attempt.code(offset, attempt.checksOfRun(shape.kind as LogName, length), length * shape.size), ZERO.code];
  });
}

/** For a `cmpxchg`, whose log depends on the value that it finds. Gives 0 where the monitor must be asked. */
export function swapAddress(
  shape: Shape,
  ...args: [record: Value, offset: Value, site: Value, expected: Value]
): Value {
  return callRoutine(nameOf(shape, 'swap'), args, 'int', (record, offset, site, expected) => {
    const attempt = new Attempt(shape, record, site);
    const swaps = compare(load(expected.kind, attempt.address), '==', expected);
    return [attempt.code(offset, when(swaps, attempt.checks('swap'), attempt.checks('load'))), ZERO.code];
  });
}

/** For a run without checks, in which a stray access gets the scratch area. */
export function uncheckedAddress(shape: Shape, ...args: [record: Value, offset: Value]): Value {
  return callRoutine(nameOf(shape, `unchecked ${shape.kind}`), args, 'int', (record, offset) => [
    new Attempt(shape, record, ZERO).code(offset, []),
    int(shape.kind === 'read' ? ZEROS : SINK).code,
  ]);
}
