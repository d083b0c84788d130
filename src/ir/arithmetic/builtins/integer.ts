/** OpenCL's integer functions on one lane. */
import type { IntegerName } from '../../types';
import { clampTo, INTEGER_RANGES, WRAP, WRAP_LONG } from '../integers';
import { isLong, type BigIntFunction, type LaneFunction, type NumberFunction } from '../lanes';

const { abs, clz32, floor, imul } = Math;

function popcount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** `floor(a * b / 2 ** 32)`, in steps that a double holds exactly. */
function highWordOfProduct(a: number, b: number): number {
  const low = b & 0xffff;
  return floor((a * ((b - low) / 0x10000) + floor((a * low) / 0x10000)) / 0x10000);
}

/** These compare alone, so they suit numbers and bigints. */
const ORDERING: Record<string, NumberFunction> = {
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (a < b ? b : a),
  clamp: (value, low, high) => (value < low ? (low > high ? high : low) : value > high ? high : value),
};

function narrowBuiltins(type: IntegerName): Record<string, LaneFunction> {
  const { bits } = INTEGER_RANGES[type];
  const [min, max] = [Number(INTEGER_RANGES[type].min), Number(INTEGER_RANGES[type].max)];
  const wrap = WRAP[type];
  const modulus = 2 ** bits;
  const mask = (modulus - 1) | 0;
  const multiplyHigh = bits === 32 ? highWordOfProduct : (a: number, b: number) => floor((a * b) / modulus);
  const builtins: Record<string, NumberFunction> = {
    abs: (a) => abs(a),
    abs_diff: (a, b) => abs(a - b),
    add_sat: (a, b) => clampTo(a + b, min, max),
    sub_sat: (a, b) => clampTo(a - b, min, max),
    // A product too large to be exact saturates whatever is added to it.
    mad_sat: (a, b, c) => wrap(clampTo(a * b + c, min, max)),
    hadd: (a, b) => floor((a + b) / 2),
    rhadd: (a, b) => floor((a + b + 1) / 2),
    mul_hi: (a, b) => wrap(multiplyHigh(a, b)),
    mad_hi: (a, b, c) => wrap(multiplyHigh(a, b) + c),
    mul24: (a, b) => wrap(imul(a, b)),
    mad24: (a, b, c) => wrap(imul(a, b) + c),
    clz: (a) => clz32(a & mask) - (32 - bits),
    popcount: (a) => popcount(a & mask),
    rotate: (a, b) => wrap((a << (b & (bits - 1))) | ((a & mask) >>> (-b & (bits - 1)))),
  };
  const upsample =
    bits === 32
      ? (high: number, low: number) => (BigInt(high) << 32n) | BigInt(low)
      : (high: number, low: number) => high * modulus + low;
  return { ...builtins, upsample };
}

function longBuiltins(type: IntegerName): Record<string, BigIntFunction> {
  const { min, max } = INTEGER_RANGES[type];
  const wrap = WRAP_LONG[type];
  const high = (value: bigint): number => Number(BigInt.asUintN(32, value >> 32n));
  const low = (value: bigint): number => Number(BigInt.asUintN(32, value));
  return {
    abs: (a) => (a < 0n ? -a : a),
    abs_diff: (a, b) => (a < b ? b - a : a - b),
    add_sat: (a, b) => clampTo(a + b, min, max),
    sub_sat: (a, b) => clampTo(a - b, min, max),
    mad_sat: (a, b, c) => clampTo(a * b + c, min, max),
    hadd: (a, b) => (a + b) >> 1n,
    rhadd: (a, b) => (a + b + 1n) >> 1n,
    mul_hi: (a, b) => (a * b) >> 64n,
    mad_hi: (a, b, c) => wrap(((a * b) >> 64n) + c),
    clz: (a) => BigInt(high(a) === 0 ? 32 + clz32(low(a)) : clz32(high(a))),
    popcount: (a) => BigInt(popcount(high(a)) + popcount(low(a))),
    rotate: (a, b) => wrap((a << (b & 63n)) | (BigInt.asUintN(64, a) >> (-b & 63n))),
  };
}

const tables: Partial<Record<IntegerName, Record<string, LaneFunction>>> = {};

export function integerBuiltin(name: string, type: IntegerName): LaneFunction | undefined {
  return ORDERING[name] ?? (tables[type] ??= isLong(type) ? longBuiltins(type) : narrowBuiltins(type))[name];
}
