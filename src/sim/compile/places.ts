/** Code that finds a place, and reads or writes it. */
import { variableIn } from '../../ir/analysis/variables';
import type { Place, PlaceOf, Variable } from '../../ir/tree';
import { alignmentOf, elementOf, isNumeric, sizeOf, withLanes, type NumericType } from '../../ir/types';
import { NEVER_ASSIGNED } from '../machine/monitor';
import { boundingMember, isOpenEnded } from '../machine/places';
import type { Region } from '../machine/region';
import { REGION_RECORD } from '../machine/registers';
import type { Part } from '../machine/sites';
import { choose, load, Local, type Value } from '../wasm/code';
import { compare, displaced, int } from '../wasm/numbers';
import { readMemory, slotsOf, writeMemory, type Location } from './access';
import { assignments, partsOf, type Emitter } from './emitter';
import { emitForAddress, emitIndex } from './expressions';
import { variableTaint } from './marks';
import { boundedBy, movedOffset } from './pointers';
import { locateInRun } from './runs';
import { CLEAN, joinLanes, NO_MEMBER, NO_OFFSET, pickLanes, register, type Lanes } from './values';

const lowestBit = (value: number): number => value & -value || Infinity;

export function shifted(emitter: Emitter, base: Location, place: Place, bytes: number): Location {
  const offset = movedOffset(emitter, base.offset, int(bytes), 1);
  return {
    ...base,
    place,
    offset,
    distance: base.distance + bytes,
    alignment: Math.min(base.alignment, lowestBit(bytes)),
  };
}

function locateElement(emitter: Emitter, place: PlaceOf<'element'>): Location {
  const base = locate(emitter, place.base);
  const { slots, taints } = emitForAddress(emitter, place.index, emitIndex);
  const stride = sizeOf(place.type);
  const isOpen = isOpenEnded(place.base);
  const length = isOpen ? Infinity : (place.base.type as { length: number }).length;
  return {
    ...base,
    place,
    start: isOpen ? undefined : base.start,
    offset: movedOffset(emitter, base.offset, slots[0], stride),
    taint: emitter.anyTaint([base.taint, taints[0]]),
    alignment: Math.min(base.alignment, lowestBit(stride)),
    indices: [...base.indices, { value: slots[0], length, stride }],
  };
}

function startOf({ space, base }: Region, record: Value): Value | undefined {
  if (space === 'private') return displaced(register('frame'), base);
  return space === 'constant' ? load('int', record, REGION_RECORD.base) : undefined;
}

export function locate(emitter: Emitter, place: Place): Location {
  if (emitter.storeTarget?.place === place) return emitter.storeTarget;
  const alignment = alignmentOf(place.type);
  switch (place.kind) {
    case 'variable': {
      const variable = emitter.layout.regionOf(place.variable);
      const record = emitter.recordOf(variable);
      const start = startOf(variable, record);
      return {
        place,
        start,
        distance: 0,
        record,
        offset: NO_OFFSET,
        member: NO_MEMBER,
        taint: CLEAN,
        alignment,
        indices: [],
      };
    }
    case 'deref':
      return locateInRun(emitter, place, () => {
        const { slots, taints } = emitForAddress(emitter, place.pointer);
        return {
          place,
          start: emitter.targets.get(variableIn(place.pointer)!),
          distance: 0,
          record: slots[0],
          offset: slots[1],
          member: slots.slice(2),
          taint: taints[0],
          alignment,
          indices: [],
        };
      });
    case 'member': {
      const location = shifted(emitter, locate(emitter, place.base), place, place.member.offset);
      return { ...location, memberOffset: location.offset };
    }
    case 'element':
      return locateElement(emitter, place);
    case 'lanes':
      return shifted(emitter, locate(emitter, place.base), place, place.lanes[0] * laneSize(place));
  }
}

export function emitAddress(emitter: Emitter, place: Place): Lanes {
  const location = locate(emitter, place);
  const bounding = emitter.facts.hasMemberPointers && boundingMember(place);
  const member = bounding ? boundedBy(emitter, slotsOf(location), location.memberOffset!, bounding) : location.member;
  return { slots: slotsOf({ ...location, member }), taints: [location.taint] };
}

const laneSize = (place: Place): number => sizeOf(elementOf(place.type as NumericType));
const wholeOf = (place: Place): Place => (place.kind === 'lanes' ? place.base : place);

export function registerIn(emitter: Emitter, place: Place): Variable | undefined {
  const whole = wholeOf(place);
  return whole.kind === 'variable' && !emitter.facts.inMemory.has(whole.variable) ? whole.variable : undefined;
}

/** One access for each lane, or one for all if they are neighbours in order and fill a type. */
function locateLanes(emitter: Emitter, place: PlaceOf<'lanes'>): Location[] {
  const base = locate(emitter, place.base);
  const { lanes } = place;
  const size = laneSize(place);
  const isRun = lanes.length !== 3 && lanes.every((lane, index) => lane === lanes[0] + index);
  return (isRun ? [lanes] : lanes.map((lane) => [lane])).map((run) => {
    const type = withLanes(elementOf(place.type as NumericType), run.length);
    const location = shifted(emitter, base, { ...place, lanes: run, type }, run[0] * size);
    return { ...location, alignment: Math.min(location.alignment, size) };
  });
}

function readRegister(emitter: Emitter, variable: Variable, place: Place): Lanes {
  const register = emitter.register(variable);
  const value = place.kind === 'lanes' ? pickLanes(register, place.lanes, place.type) : register;
  if (!emitter.facts.declaredUnset.has(variable) || !emitter.mode.isChecked) return value;
  const site = emitter.site({ kind: 'read', space: 'private', span: place.span, type: place.type, place });
  const size = sizeOf(isNumeric(variable.type) ? elementOf(variable.type) : variable.type);
  const taints = value.taints.map((taint, index) => {
    const lane = place.kind === 'lanes' ? place.lanes[index] : index;
    const origin = variableTaint(site, lane, size);
    return taint === CLEAN ? taint : emitter.temporary(choose(compare(taint, '==', NEVER_ASSIGNED), origin, taint), 0);
  });
  return { slots: value.slots, taints };
}

function writeRegister(emitter: Emitter, variable: Variable, place: Place, value: Lanes): void {
  const register = emitter.register(variable);
  // In `v = v.yx`, a lane must be read before it is replaced.
  const own = partsOf(register);
  const keep = (part: Value): Value =>
    part instanceof Local && own.includes(part) ? emitter.temporary(part, 0) : part;
  const source = { slots: value.slots.map(keep), taints: value.taints.map(keep) };
  if (place.kind !== 'lanes') return emitter.line(assignments(register, source), 1);
  place.lanes.forEach((lane, index) => {
    if (lane >= register.slots.length) return;
    emitter.line(assignments(pickLanes(register, [lane], place.type), pickLanes(source, [index], place.type)), 1);
  });
}

export function emitLoad(emitter: Emitter, place: Place, usedParts?: Part[]): Lanes {
  const variable = registerIn(emitter, place);
  if (variable) return readRegister(emitter, variable, place);
  if (place.kind === 'lanes') return joinLanes(locateLanes(emitter, place).map((part) => readMemory(emitter, part)));
  const location = locate(emitter, place);
  return readMemory(emitter, usedParts ? { ...location, usedParts } : location);
}

/** Finds the place first, and then calls `emitValue`. */
export function emitStore(emitter: Emitter, place: Place, emitValue: () => Lanes): void {
  const variable = registerIn(emitter, place);
  if (variable) return writeRegister(emitter, variable, place, emitValue());
  const whole = locate(emitter, wholeOf(place));
  emitter.storeTarget = whole;
  const value = emitValue();
  const locations = place.kind === 'lanes' ? locateLanes(emitter, place) : [whole];
  emitter.storeTarget = undefined;
  if (locations.length === 1) return writeMemory(emitter, locations[0], value);
  locations.forEach((location, index) => writeMemory(emitter, location, pickLanes(value, [index], place.type)));
}
