/**
 * Code for one access to memory. It first turns a region and an offset into an address in the heap, which is where
 * the checks happen; an access that is not allowed gets an address in the scratch area.
 */
import type { Place, Scalar, StatementOf } from '../../ir/tree';
import { alignmentOf, elementOf, isNumeric, laneCount, sizeOf, type ScalarName } from '../../ir/types';
import type { Region } from '../machine/region';
import { SITE_RECORD, type LogName } from '../machine/registers';
import type { AccessKind, Part, Site } from '../machine/sites';
import { choose, load, Local, orElse, set, store, when, type Code, type Value, type Width } from '../wasm/code';
import { allOf, anyOf, apply, compare, convert, displaced, int, literal, unsigned, ZERO } from '../wasm/numbers';
import type { Operand } from './bridge';
import type { Emitter } from './emitter';
import { bitsOfHalf, decodeHalf } from './halves';
import { readTaint } from './marks';
import { addressOf, pointerAt } from './pointers';
import { quietAddress, runAddress, swapAddress, uncheckedAddress } from './quiet';
import type { RunLane } from './runs';
import { CLEAN, lanesOf, NO_MEMBER, loadRegister, register, type Lanes } from './values';

export interface Location {
  place: Place;
  /**
   * The address of the private or constant whole that the place is part of, if it needs no check but that of its indices.
   * Behind a pointer, 0 says that it does.
   */
  start: Value | undefined;
  /** From there, with every index at 0. */
  distance: number;
  record: Value;
  offset: Value;
  /** The slots of the pointer that say which member bounds it. */
  member: Value[];
  /** Of the pointer and the indices. */
  taint: Value;
  /** What the types promise about the offset. */
  alignment: number;
  /** Of the arrays on the way, outermost first. */
  indices: { value: Value; length: number; stride: number }[];
  /** Where the last member on the way starts. */
  memberOffset?: Value;
  /** For a read whose copy is used only in part. */
  usedParts?: Part[];
  inRun?: RunLane;
}

export interface Access {
  location: Location;
  address: Value;
  /** Both are for checked code only. */
  site: Site;
  unsetAddress: Value;
}

const STEPS = { shared: 12, private: 3 };

export const slotsOf = ({ record, offset, member }: Location): Value[] => [record, offset, ...member];

type Index = Location['indices'][number];

const mayStray = ({ value: { constant }, length }: Index): boolean =>
  constant === undefined || constant < 0 || constant >= length;

const strays = ({ value, length }: Index): Value =>
  length < Infinity ? compare(unsigned(value), '>=', length) : compare(value, '<', 0);

const logOf = ({ kind, statement }: Site): LogName =>
  kind !== 'atomic' ? kind : (statement as StatementOf<'atomic'>).operator === 'load' ? 'load' : 'update';

const regionOperands = (location: Location): Operand[] => [{ regionOf: slotsOf(location) }, location.offset];

/** Leaves it all to the monitor. */
function askedAddress({ bridge, monitor, machine }: Emitter, location: Location, site: Site, expected?: Value): Value {
  const { record, offset, member } = location;
  const access = (region: Region, at: number, compared?: Scalar): number =>
    monitor.access(region, at, site, expected && compared);
  const accessWhole = (whole: number, at: number, compared?: Scalar): number =>
    access(machine.tables.regionAt(whole), at, compared);
  const rest = expected ? [expected] : [];
  return member[0] === NO_MEMBER[0]
    ? bridge.ask('int', accessWhole, [record, offset, ...rest])
    : bridge.ask('int', access, [...regionOperands(location), ...rest]);
}

function addressFrom(start: Value, { indices, distance }: Location): Value {
  let address = start;
  for (const { value, stride } of indices) {
    if (value.constant === undefined) address = apply(address, '+', apply(convert(value, 'int'), '*', stride));
    else distance += Number(value.constant) * stride;
  }
  return displaced(address, distance);
}

/** For an access whose indices are in order. */
function plainAddress(emitter: Emitter, location: Location, site: Site, expected?: Value): Value {
  const { start, record, offset, member } = location;
  if (emitter.mode.isObserved) return askedAddress(emitter, location, site, expected);
  const isBehindPointer = start instanceof Local;
  if (start && !isBehindPointer && (site.space === 'private' || site.kind === 'read'))
    return addressFrom(start, location);
  const siteRecord = apply(register('tables'), '+', site.cell);
  let address = expected
    ? orElse(swapAddress(site, record, offset, siteRecord, expected), askedAddress(emitter, location, site, expected))
    : quietAddress(site, logOf(site), record, offset, siteRecord);
  if (isBehindPointer) address = choose(start, addressFrom(start, location), address);
  if (member[0] === NO_MEMBER[0]) return address;
  const leavesMember = [compare(offset, '<', member[1]), compare(apply(offset, '+', site.size), '>', member[2])];
  return choose(anyOf(leavesMember), askedAddress(emitter, location, site, expected), address);
}

function checkedAddress(emitter: Emitter, location: Location, site: Site, expected?: Value): Value {
  const { bridge, monitor } = emitter;
  const { taint, indices } = location;
  let address = plainAddress(emitter, location, site, expected);
  const doubtful = indices.filter(mayStray);
  if (doubtful.length > 0) {
    const tellIndices = (region: Region, at: number, all: Scalar[]): number =>
      monitor.accessStrayIndex(region, at, site, all.map(Number));
    const operands = [...regionOperands(location), indices.map(({ value }) => value)];
    address = choose(anyOf(doubtful.map(strays)), bridge.ask('int', tellIndices, operands), address);
  }
  if (taint === CLEAN) return address;
  const tellTaint = (region: Region, at: number, taint: number): number =>
    monitor.accessBlindly(region, at, site, taint);
  return choose(taint, bridge.ask('int', tellTaint, [...regionOperands(location), taint]), address);
}

/** `alone` is worked out only if the run as a whole was not allowed. */
function addressInRun(emitter: Emitter, { record, offset, taint, inRun }: Location, site: Site, alone: Value): Value {
  const { run, lane } = inRun!;
  if (lane === 0) {
    const whole = runAddress(site, run.length, record, offset, apply(register('tables'), '+', run.cells));
    emitter.line(set(run.address, taint === CLEAN ? whole : choose(taint, ZERO, whole)));
  }
  return choose(run.address, apply(run.address, '+', lane * site.size), alone);
}

const isInFrame = ({ sum }: Value): boolean => sum?.base === register('frame');

export const unsetAddressOf = (emitter: Emitter, address: Value): Value =>
  isInFrame(address)
    ? displaced(register('frameUnset'), address.sum!.offset)
    : emitter.temporary(apply(address, '+', register('unset')), 0);

/** `expected` is what a `cmpxchg` compares with. */
export function emitAccess(emitter: Emitter, location: Location, kind: AccessKind, expected?: Value): Access {
  const { place, record, offset, usedParts, inRun } = location;
  const { space, span, type } = place;
  const steps = space === 'private' ? STEPS.private : STEPS.shared;
  if (!emitter.mode.isChecked) {
    const shape = { kind, space, size: sizeOf(type), alignmentMask: 0, usedParts: undefined };
    const address = emitter.temporary(uncheckedAddress(shape, record, offset), steps);
    return { location, address } as Access;
  }
  const alignmentMask = Math.min(location.alignment, alignmentOf(type)) - 1;
  const cell = inRun && inRun.run.cells + inRun.lane * SITE_RECORD.bytes;
  const counter = emitter.counterHere();
  const site = emitter.site({ kind, space, span, type, place, alignmentMask, usedParts, cell, counter });
  const alone = checkedAddress(emitter, location, site, expected);
  const found = inRun ? addressInRun(emitter, location, site, alone) : alone;
  emitter.steps += steps;
  const address = isInFrame(found) ? found : emitter.temporary(found, 0);
  // The monitor may give the group up.
  if (location.taint !== CLEAN) emitter.fork();
  return { location, site, address, unsetAddress: unsetAddressOf(emitter, address) };
}

/** Tells the observer, if there is one. */
export function showAccess(emitter: Emitter, access: Access, event: 'load' | 'store', taints: Value[]): void {
  if (!emitter.mode.isObserved) return;
  const { location, address, site } = access;
  const { tables } = emitter.machine;
  emitter.show(
    (observation, record, offset, at, taint) => observation[event](tables.regionAt(record), offset, at, site, taint),
    [location.record, location.offset, address, emitter.anyTaint(taints)],
  );
}

/** Two writes of one value are told apart from a real race once the value is in place. `marking` is for the taints. */
export function finishWrite(emitter: Emitter, access: Access, taints: Value[], marking: Code[] = []): void {
  const { mode, bridge, monitor } = emitter;
  const reasons = taints.filter((taint) => taint !== CLEAN);
  const rare = [...marking];
  if (mode.isChecked && access.location.place.space !== 'private') {
    const isWatched = loadRegister('isWriteWatched');
    reasons.push(isWatched);
    rare.push(
      when(
        isWatched,
        bridge.run(() => monitor.finishWrite()),
      ),
    );
  }
  emitter.line(rare.length > 1 ? when(anyOf(reasons), rare) : rare);
  showAccess(emitter, access, 'store', taints);
}

/** For the `unset` bytes of a scalar of each size. */
export const WIDTHS: Record<number, Width> = { 1: 'uchar', 2: 'ushort', 4: 'int', 8: 'long' };

/** One scalar of an access. */
class Cell {
  private readonly size: number;
  private readonly offset: number;

  constructor(
    private readonly emitter: Emitter,
    private readonly access: Access,
    private readonly name: ScalarName,
    lane: number,
  ) {
    this.size = sizeOf({ kind: 'scalar', name });
    this.offset = lane * this.size;
  }

  read(): Value {
    const { name, offset } = this;
    const { address } = this.access;
    if (name === 'half') return decodeHalf(this.emitter, load('ushort', address, offset));
    return name === 'bool' ? compare(load('uchar', address, offset), '!=', 0) : load(name, address, offset);
  }

  write(value: Value): Code {
    const { name, offset } = this;
    const { address } = this.access;
    if (name !== 'half') return store(name === 'bool' ? 'uchar' : name, address, offset, value);
    return store('ushort', address, offset, bitsOfHalf(this.emitter, value));
  }

  /** Not 0 if any of its bytes is unset. */
  marks(): Value {
    const marks = load(WIDTHS[this.size], this.access.unsetAddress, this.offset);
    return this.size === 8 ? compare(marks, '!=', 0) : marks;
  }

  askTaint(): Value {
    const { location, address, site } = this.access;
    return readTaint(location.record, displaced(address, this.offset), int(this.size), int(site.id));
  }

  markSet(): Code {
    return store(WIDTHS[this.size], this.access.unsetAddress, this.offset, this.size === 8 ? literal('long', 0) : ZERO);
  }

  /** `others` are the taints of all the lanes that are stored together. */
  writeTaint(taint: Value, others: Value[]): Code {
    const { size, offset } = this;
    const { bridge, monitor } = this.emitter;
    const { address, site } = this.access;
    const mark = (at: number, taint: number, areAllTainted: number): void =>
      monitor.writeTaint(at + offset, size, taint, site, !areAllTainted);
    const areAllTainted =
      others.length > 1 ? allOf([...new Set(others)].map((other) => compare(other, '!=', 0))) : int(1);
    return when(taint, bridge.run(mark, [address, taint, areAllTainted]));
  }
}

function cellsOf(emitter: Emitter, access: Access, withPadding = false): Cell[] {
  const { type } = access.location.place;
  if (!isNumeric(type))
    return (withPadding && sizeOf(type) === 8 ? [0, 1] : [0]).map((word) => new Cell(emitter, access, 'uint', word));
  const lanes = withPadding && laneCount(type) === 3 ? [0, 1, 2, 3] : lanesOf(type);
  return lanes.map((lane) => new Cell(emitter, access, elementOf(type).name, lane));
}

/** One jump passes over all that is rare. */
function readTaints(emitter: Emitter, cells: Cell[]): Value[] {
  const taints = cells.map((cell) => emitter.temporary(cell.marks(), 0) as Local);
  const asked = cells.map((cell, lane) => when(taints[lane], set(taints[lane], cell.askTaint())));
  emitter.line(cells.length > 1 ? when(anyOf(taints), asked) : asked);
  return taints;
}

export function readCells(emitter: Emitter, access: Access): Lanes {
  const cells = cellsOf(emitter, access);
  const slots = cells.map((cell) => emitter.temporary(cell.read()));
  const taints = emitter.mode.isChecked ? readTaints(emitter, cells) : cells.map(() => CLEAN);
  showAccess(emitter, access, 'load', taints);
  return { slots, taints };
}

export function writeCells(emitter: Emitter, access: Access, { slots, taints, vectorTaints }: Lanes): void {
  const marking: Code[] = [];
  cellsOf(emitter, access, true).forEach((cell, lane) => {
    if (lane < slots.length) emitter.line(cell.write(slots[lane]), 1);
    if (!emitter.mode.isChecked) return;
    emitter.line(cell.markSet());
    if ((taints[lane] ?? CLEAN) !== CLEAN) marking.push(cell.writeTaint(taints[lane], vectorTaints ?? taints));
  });
  finishWrite(emitter, access, taints, marking);
}

export function readMemory(emitter: Emitter, location: Location): Lanes {
  const { type } = location.place;
  const { slots, taints } = readCells(emitter, emitAccess(emitter, location, 'read'));
  if (isNumeric(type)) return { slots, taints };
  return pointerAt(emitter, slots[0], taints[0], type.kind === 'pointer' ? type.space : 'global');
}

export function writeMemory(emitter: Emitter, location: Location, value: Lanes): void {
  const slots = isNumeric(location.place.type) ? value.slots : [addressOf(emitter, value, 1), ZERO];
  writeCells(emitter, emitAccess(emitter, location, 'write'), { ...value, slots });
}
