/** The ranges of the integer types, and wrapping into them. */
import type { IntegerName, ScalarName } from '../types';

export interface IntegerRange {
  bits: number;
  isSigned: boolean;
  min: bigint;
  max: bigint;
}

function range(bits: number, isSigned: boolean): IntegerRange {
  const min = isSigned ? -(1n << BigInt(bits - 1)) : 0n;
  return { bits, isSigned, min, max: min + (1n << BigInt(bits)) - 1n };
}

export const INTEGER_RANGES: Record<IntegerName, IntegerRange> = {
  char: range(8, true),
  uchar: range(8, false),
  short: range(16, true),
  ushort: range(16, false),
  int: range(32, true),
  uint: range(32, false),
  long: range(64, true),
  ulong: range(64, false),
};

export const isIntegerName = (name: ScalarName): name is IntegerName => name in INTEGER_RANGES;

/** For each type of up to 32 bits, a function that keeps the low bits of a whole number. */
export const WRAP: Record<string, (value: number) => number> = {
  char: (value) => (value << 24) >> 24,
  uchar: (value) => value & 0xff,
  short: (value) => (value << 16) >> 16,
  ushort: (value) => value & 0xffff,
  int: (value) => value | 0,
  uint: (value) => value >>> 0,
};

export const WRAP_LONG: Record<string, (value: bigint) => bigint> = {
  long: (value) => BigInt.asIntN(64, value),
  ulong: (value) => BigInt.asUintN(64, value),
};

export function clampTo<T extends number | bigint>(value: T, min: T, max: T): T {
  return value < min ? min : value > max ? max : value;
}
