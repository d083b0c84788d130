/** Values while code is written for them: every lane is a WebAssembly value of its own. */
import { elementOf, isNumeric, laneCount, type NumericType, type ScalarName, type Type } from '../../ir/types';
import { REGISTERS } from '../machine/registers';
import { COLUMNS, load, Local, store, type Code, type Kind, type Value } from '../wasm/code';
import { apply, int, literal, ZERO } from '../wasm/numbers';

/** The taint of a value that is sure to have been written. */
export const CLEAN = int(0);

/**
 * A number has one slot for each lane. A pointer or image has the address of its region's record, an offset in bytes,
 * and the `MEMBER` slots. The offset is a double, so that one far too large is out of bounds rather than back in them.
 * Arrays and structs are never values: they are copied from place to place. A slot costs nothing to work out again.
 */
export interface Lanes {
  slots: Value[];
  /** One for each lane, and one for a pointer. See `machine/monitor.ts`. */
  taints: Value[];
  /** For one lane of a vector that is stored lane by lane: the taints of them all. */
  vectorTaints?: Value[];
}

/** The slots of a pointer that no struct member bounds: the member's number, and where it starts and ends. */
export const NO_MEMBER = [ZERO, literal('double', -Infinity), literal('double', Infinity)];
export const NO_OFFSET = literal('double', 0);

export const isAggregate = (type: Type): boolean => type.kind === 'array' || type.kind === 'struct';

/** A narrow integer is held as the `int` of the same value, and a `half` as the `float`. */
export const kindOfScalar = (name: ScalarName): Kind =>
  name in COLUMNS ? (name as Kind) : name === 'half' ? 'float' : 'int';

const COUNTING = Array.from({ length: 17 }, (_, length) => Array.from({ length }, (_, lane) => lane));

export const lanesOf = (type: NumericType): readonly number[] => COUNTING[laneCount(type)];

export const kindOf = (type: NumericType): Kind => kindOfScalar(elementOf(type).name);

export const clean = (slots: Value[]): Lanes => ({ slots, taints: slots.map(() => CLEAN) });

export const pointerTo = (record: Value, offset = NO_OFFSET, taint = CLEAN): Lanes => ({
  slots: [record, offset, ...NO_MEMBER],
  taints: [taint],
});

export function zeroOf(type: Type): Lanes {
  if (isNumeric(type)) return clean(new Array<Value>(laneCount(type)).fill(literal(kindOf(type), 0)));
  return type.kind === 'void' || isAggregate(type) ? clean([]) : pointerTo(int(REGISTERS.nullRecord));
}

/** The padding lane of a three-wide vector reads as zero. */
export function pickLanes({ slots, taints }: Lanes, lanes: number[], type: Type): Lanes {
  const [zero] = zeroOf(type).slots;
  return { slots: lanes.map((lane) => slots[lane] ?? zero), taints: lanes.map((lane) => taints[lane] ?? CLEAN) };
}

export const joinLanes = (parts: Lanes[]): Lanes => ({
  slots: parts.flatMap((part) => part.slots),
  taints: parts.flatMap((part) => part.taints),
});

export const loadRegister = (name: keyof typeof REGISTERS): Value => load('int', ZERO, REGISTERS[name]);

const steady = (name: keyof typeof REGISTERS): Value => new Local('int', true, loadRegister(name));
const STEADY = {
  item: steady('item'),
  frame: steady('frame'),
  state: steady('state'),
  tables: steady('tables'),
  unset: steady('unset'),
  /** The `unset` bytes of the frame. */
  frameUnset: new Local('int', true, apply(loadRegister('frame'), '+', loadRegister('unset'))),
};

/** One that stays the same while a work-item runs. Each function reads it once, since no engine knows that. */
export const register = (name: keyof typeof STEADY): Value => STEADY[name];

export const setRegister = (name: keyof typeof REGISTERS, value: Value): Code =>
  store('int', ZERO, REGISTERS[name], value);

const TABLES = register('tables');

/** Cells lie in the launch's `Tables`. */
export const readCell = (cell: number, kind: Kind): Value => load(kind, TABLES, cell);
export const writeCell = (cell: number, value: Value): Code => store(value.kind, TABLES, cell, value);
export const addCount = (cell: number): Code => writeCell(cell, apply(readCell(cell, 'long'), '+', 1));
