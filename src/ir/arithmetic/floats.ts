/** The bits of floats and doubles, their neighbours, and rounding. */
import type { Rounding } from '../tree';

const scratch = new ArrayBuffer(8);
const asFloat = new Float32Array(scratch);
const asDouble = new Float64Array(scratch);
const asWords = new Uint32Array(scratch);
const asLong = new BigUint64Array(scratch);
const [LOW, HIGH] = [0, 1];

const QUIET_BIT = 0x400000;

const isSignallingNaN = (bits: number): boolean => (bits & 0x7fc00000) === 0x7f800000 && (bits & 0x3fffff) !== 0;

/**
 * Kernels keep integers in floats with `as_float`, but a signalling NaN turns quiet on its way into a double. So the
 * double's last bit, which no float uses and any arithmetic clears, remembers what it was.
 */
export function floatFromBits(bits: number): number {
  asWords[0] = bits;
  if (!isSignallingNaN(bits)) return asFloat[0];
  asDouble[0] = asFloat[0];
  asWords[LOW] |= 1;
  return asDouble[0];
}

export function floatBits(value: number): number {
  const wasSignalling = Number.isNaN(value) && hasOddSignificand(value);
  asFloat[0] = value;
  return wasSignalling && isSignallingNaN(asWords[0] ^ QUIET_BIT) ? (asWords[0] ^ QUIET_BIT) >>> 0 : asWords[0];
}

export function doubleBits(value: number): bigint {
  asDouble[0] = value;
  return asLong[0];
}

export function doubleFromBits(bits: bigint): number {
  asLong[0] = bits;
  return asDouble[0];
}

/** True also for -0 and for a NaN whose sign is set. */
export function hasSignBit(value: number): boolean {
  asDouble[0] = value;
  return asWords[HIGH] >= 0x80000000;
}

export function hasOddSignificand(value: number): boolean {
  asDouble[0] = value;
  return (asWords[LOW] & 1) === 1;
}

export function copysign(magnitude: number, sign: number): number {
  return hasSignBit(magnitude) === hasSignBit(sign) ? magnitude : -magnitude;
}

/** For exponents from -1022 to 1023. */
function powerOfTwo(exponent: number): number {
  asWords[LOW] = 0;
  asWords[HIGH] = (exponent + 1023) << 20;
  return asDouble[0];
}

/** `floor(log2(abs(value)))` of a finite value other than zero. */
export function exponentOf(value: number): number {
  asDouble[0] = value;
  const biased = (asWords[HIGH] >>> 20) & 0x7ff;
  return biased === 0 && value !== 0 ? exponentOf(value * 2 ** 64) - 64 : biased - 1023;
}

/** `value * 2 ** exponent`, rounded once. */
export function ldexp(value: number, exponent: number): number {
  if (exponent >= -1022 && exponent <= 1023) return value * powerOfTwo(exponent);
  if (value === 0 || !Number.isFinite(value)) return value;
  const own = exponentOf(value);
  const total = own + exponent;
  if (total > 1023) return value * Infinity;
  if (total < -1076) return value * 0;
  const significand = value * powerOfTwo(-(own >> 1)) * powerOfTwo((own >> 1) - own);
  return significand * powerOfTwo(total >> 1) * powerOfTwo(total - (total >> 1));
}

export function adjacentFloat(value: number, isUp: boolean): number {
  if (value === 0) return isUp ? 2 ** -149 : -(2 ** -149);
  return floatFromBits(floatBits(value) + (value > 0 === isUp ? 1 : -1));
}

export function adjacentDouble(value: number, isUp: boolean): number {
  if (value === 0) return isUp ? Number.MIN_VALUE : -Number.MIN_VALUE;
  asDouble[0] = value;
  const low = asWords[LOW] + (value > 0 === isUp ? 1 : -1);
  asWords[LOW] = low;
  asWords[HIGH] += Math.floor(low / 2 ** 32);
  return asDouble[0];
}

/** To the nearest whole number, halves to even. */
export function rint(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export const ROUND_TO_WHOLE: Record<Rounding, (value: number) => number> = {
  rte: rint,
  rtz: Math.trunc,
  rtp: Math.ceil,
  rtn: Math.floor,
};

/** A finite double's exact value, `significand * 2 ** exponent`. */
export function decompose(value: number): { significand: bigint; exponent: number } {
  if (value === 0) return { significand: 0n, exponent: 0 };
  const exponent = exponentOf(value) - 52;
  return { significand: BigInt(ldexp(value, -exponent)), exponent };
}

/** The quotient of two positive numbers, rounded to nearest with halves to even. */
export function divideToNearest(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const twiceRest = (dividend % divisor) * 2n;
  return twiceRest > divisor || (twiceRest === divisor && quotient % 2n === 1n) ? quotient + 1n : quotient;
}
