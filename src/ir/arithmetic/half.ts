/** The 16-bit floats that `vload_half`, `vstore_half` and images keep in memory. */
import type { Rounding } from '../tree';
import { exponentOf, hasSignBit, ldexp, ROUND_TO_WHOLE } from './floats';

const SIGN = 0x8000;
const INFINITY = 0x7c00;
const QUIET_NAN = 0x7e00;
const FRACTION_BITS = 10;
const MIN_EXPONENT = -14;

export function decodeHalf(bits: number): number {
  const sign = bits & SIGN ? -1 : 1;
  const fraction = bits & 0x3ff;
  const biased = (bits & INFINITY) >> FRACTION_BITS;
  if (biased === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
  return sign * ldexp(biased === 0 ? fraction : fraction | 0x400, Math.max(biased - 15, MIN_EXPONENT) - FRACTION_BITS);
}

export function encodeHalf(value: number, rounding: Rounding): number {
  if (Number.isNaN(value)) return QUIET_NAN;
  const sign = hasSignBit(value) ? SIGN : 0;
  if (!Number.isFinite(value)) return sign | INFINITY;
  const exponent = Math.max(exponentOf(value), MIN_EXPONENT);
  const significand = Math.abs(ROUND_TO_WHOLE[rounding](ldexp(value, FRACTION_BITS - exponent)));
  // Adding lets a significand that was rounded up carry into the exponent.
  const magnitude = ((exponent - MIN_EXPONENT) << FRACTION_BITS) + significand;
  const overflows = rounding === 'rte' || rounding === (sign ? 'rtn' : 'rtp');
  return sign | Math.min(magnitude, overflows ? INFINITY : INFINITY - 1);
}

export const roundToHalf = (value: number, rounding: Rounding = 'rte'): number =>
  decodeHalf(encodeHalf(value, rounding));
