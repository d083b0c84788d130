/** The math functions whose results OpenCL fixes to the last bit. */
import { adjacentDouble, copysign, decompose, divideToNearest, exponentOf, hasOddSignificand, ldexp } from '../floats';

const { abs } = Math;
const INT_MIN = -(2 ** 31);
const INT_MAX = 2 ** 31 - 1;

const isOrdinary = (value: number): boolean => value !== 0 && Number.isFinite(value);

export const fmax = (a: number, b: number): number => (a < b || Number.isNaN(a) ? b : a);
export const fmin = (a: number, b: number): number => (b < a || Number.isNaN(a) ? b : a);

export const round = (value: number): number => (value < 0 ? -Math.round(-value) : Math.round(value));

export const frexpExponent = (value: number): number => (isOrdinary(value) ? exponentOf(value) + 1 : 0);

export function ilogb(value: number): number {
  return isOrdinary(value) ? exponentOf(value) : value === 0 ? INT_MIN : INT_MAX;
}

export function logb(value: number): number {
  return isOrdinary(value) ? exponentOf(value) : value === 0 ? -Infinity : abs(value);
}

export const modf = (value: number): number => copysign(abs(value) === Infinity ? 0 : value % 1, value);

/** `belowOne` is the type's largest value under 1. */
export function fract(value: number, belowOne: number): number {
  return isOrdinary(value) ? Math.min(value - Math.floor(value), belowOne) : modf(value);
}

export function nextafter(from: number, to: number, adjacent: (value: number, isUp: boolean) => number): number {
  if (from === to) return to;
  return Number.isNaN(from) || Number.isNaN(to) ? NaN : adjacent(from, to > from);
}

export function remainder(dividend: number, divisor: number): number {
  const step = abs(divisor);
  // Reducing by twice the divisor keeps the parity of the quotient, which breaks ties.
  let rest = abs(dividend) % (2 * step);
  if (2 * rest > step) {
    rest -= step;
    if (2 * rest >= step) rest -= step;
  }
  return dividend < 0 ? -rest : dividend === 0 ? dividend * (rest + 1) : rest;
}

/** The sign and the low seven bits of the quotient that `remainder` uses. */
export function remquoQuotient(dividend: number, divisor: number): number {
  if (!isOrdinary(dividend) || !isOrdinary(divisor)) return 0;
  const [top, bottom] = [decompose(abs(dividend)), decompose(abs(divisor))];
  const shift = BigInt(top.exponent - bottom.exponent);
  const quotient =
    shift >= 0n
      ? divideToNearest(top.significand << shift, bottom.significand)
      : divideToNearest(top.significand, bottom.significand << -shift);
  return (Number(quotient & 0x7fn) * Math.sign(dividend) * Math.sign(divisor)) | 0;
}

/** The product of two floats is exact in a double. An inexact sum is made odd, so that rounding it again is right. */
export function fmaFloat(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = product + c;
  const addend = sum - product;
  const error = product - (sum - addend) + (c - addend);
  const isSettled = error === 0 || !Number.isFinite(sum) || hasOddSignificand(sum);
  return Math.fround(isSettled ? sum : adjacentDouble(sum, error > 0));
}

function nearestDouble(significand: bigint, exponent: number): number {
  if (significand < 0n) return -nearestDouble(-significand, exponent);
  const dropped = Math.max(significand.toString(2).length - 53, -1074 - exponent, 0);
  return ldexp(Number(divideToNearest(significand, 1n << BigInt(dropped))), exponent + dropped);
}

export function fmaDouble(a: number, b: number, c: number): number {
  if (!isOrdinary(a) || !isOrdinary(b)) return a * b + c;
  if (!isOrdinary(c)) return c === 0 ? a * b : c;
  const [x, y, z] = [decompose(a), decompose(b), decompose(c)];
  const exponent = Math.min(x.exponent + y.exponent, z.exponent);
  const product = (x.significand * y.significand) << BigInt(x.exponent + y.exponent - exponent);
  return nearestDouble(product + (z.significand << BigInt(z.exponent - exponent)), exponent);
}
