/** Powers, roots and functions of half turns in double precision, where JavaScript lacks them or differs from C. */
import { copysign, exponentOf, hasSignBit, ldexp, rint } from '../floats';

const { abs, cos, sin, tan, PI } = Math;

/** V8's `**` is hundreds of ulps off for a base near 1 and an exponent from 2^31 to 2^33. */
function raised(base: number, exponent: number): number {
  const isAtRisk = abs(exponent) >= 2 ** 31 && abs(exponent) < 2 ** 33 && abs(abs(base) - 1) < 0.5;
  return isAtRisk ? Math.sign(base) ** exponent * (abs(base) ** (exponent / 4)) ** 4 : base ** exponent;
}

export function pow(base: number, exponent: number): number {
  return base === 1 || (base === -1 && abs(exponent) === Infinity) ? 1 : raised(base, exponent);
}

export function powr(base: number, exponent: number): number {
  const isIndeterminate = exponent === 0 && !(base > 0 && base < Infinity);
  return base < 0 || isIndeterminate ? NaN : raised(abs(base), exponent);
}

export function rootn(value: number, degree: number): number {
  const isOdd = (degree & 1) === 1;
  if (degree === 0 || (value < 0 && !isOdd)) return NaN;
  // Taking whole powers of two out first keeps the rounding of `1 / degree` from being magnified.
  const shift = value === 0 || !Number.isFinite(value) ? 0 : Math.trunc(exponentOf(value) / degree);
  const root = ldexp(ldexp(abs(value), -shift * degree) ** (1 / degree), shift);
  return isOdd ? copysign(root, value) : root;
}

export function exp2(exponent: number): number {
  if (!(abs(exponent) < 2048)) return 2 ** exponent;
  const whole = Math.round(exponent);
  return ldexp(Math.exp((exponent - whole) * Math.LN2), whole);
}

export function hypot(a: number, b: number): number {
  const sum = a * a + b * b;
  return sum > 2 ** -900 && sum < Infinity ? Math.sqrt(sum) : Math.hypot(a, b);
}

/** For an angle from 0 to 1 half turn, reflected exactly to where sine or cosine is well conditioned. */
function sineOfHalfTurns(angle: number): number {
  const acute = angle > 0.5 ? 1 - angle : angle;
  return acute > 0.25 ? cos(PI * (0.5 - acute)) : sin(PI * acute);
}

export function sinpi(halfTurns: number): number {
  const angle = abs(halfTurns) % 2;
  const sine = angle > 1 ? -sineOfHalfTurns(angle - 1) : sineOfHalfTurns(angle);
  return hasSignBit(halfTurns) ? -sine : sine;
}

export function cospi(halfTurns: number): number {
  const turn = abs(halfTurns) % 2;
  const angle = turn > 1 ? 2 - turn : turn;
  if (angle < 0.25) return cos(PI * angle);
  return angle > 0.5 ? -sineOfHalfTurns(angle - 0.5) : sineOfHalfTurns(0.5 - angle);
}

export function tanpi(halfTurns: number): number {
  const whole = rint(halfTurns);
  const angle = halfTurns - whole;
  if (angle === 0) return copysign(0, whole % 2 === 0 ? halfTurns : -halfTurns);
  return abs(angle) > 0.25 ? Math.sign(angle) / tan(PI * (0.5 - abs(angle))) : tan(PI * angle);
}
