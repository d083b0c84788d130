/** The error and gamma functions in double precision. */
import { hasSignBit } from '../floats';
import { sinpi } from './elementary';

const { abs, exp, log, log1p, PI } = Math;

/** The coefficients are in order of rising power. */
function polynomial(coefficients: readonly number[], x: number): number {
  let sum = 0;
  for (let power = coefficients.length - 1; power >= 0; power--) sum = sum * x + coefficients[power];
  return sum;
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

/** Maclaurin's series for `erf(x) / x` in powers of `x * x`, long enough for `abs(x) < 1`. */
const ERF_SERIES = Array.from(
  { length: 19 },
  (_, n) => (2 / Math.sqrt(PI)) * ((-1) ** n / (factorial(n) * (2 * n + 1))),
);

const STEP = 0.5;
const GAUSSIAN_WEIGHTS = Array.from({ length: 14 }, (_, n) => exp(-((n * STEP) ** 2)));

/**
 * For `x >= 0.5`, the trapezoid rule on `erfc(x) = x exp(-x²) / π ∫ exp(-t²) / (t² + x²) dt`. With the term for the
 * integrand's poles, its relative error is about `exp(-(π / STEP)²)`, below the last bit.
 */
function erfcOfLarge(x: number): number {
  if (x > 28) return 0;
  let sum = 0;
  for (let n = GAUSSIAN_WEIGHTS.length - 1; n > 0; n--) sum += GAUSSIAN_WEIGHTS[n] / ((n * STEP) ** 2 + x * x);
  const integral = ((2 * STEP) / PI) * (x * sum + 0.5 / x);
  const poles = x < PI / STEP ? 2 / Math.expm1((2 * PI * x) / STEP) : 0;
  // The square of the high half is exact, which keeps the exponential accurate.
  const high = Math.fround(x);
  return integral * exp((high - x) * (high + x)) * exp(-high * high) - poles;
}

export function erf(x: number): number {
  return abs(x) < 1 ? x * polynomial(ERF_SERIES, x * x) : Math.sign(x) * (1 - erfcOfLarge(abs(x)));
}

export const erfc = (x: number): number => (x < 0.5 ? 1 - erf(x) : erfcOfLarge(x));

const EULER_GAMMA = 0.5772156649015329;
/** B₂, B₄, B₆, … */
const BERNOULLI = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6];
const STIRLING_SERIES = BERNOULLI.map((value, index) => value / ((2 * index + 2) * (2 * index + 1)));
const STIRLING_FROM = 12;

/** `ζ(s) - 1`: the first terms directly, and the rest by the Euler-Maclaurin formula. */
function zetaMinusOne(s: number): number {
  const cut = 16;
  let sum = cut ** (1 - s) / (s - 1) + cut ** -s / 2;
  BERNOULLI.forEach((value, index) => {
    const order = 2 * index + 2;
    sum += (value / factorial(order)) * (factorial(s + order - 2) / factorial(s - 1)) * cut ** (1 - s - order);
  });
  for (let n = cut - 1; n > 1; n--) sum += n ** -s;
  return sum;
}

/** Taylor's series for `log Γ(2 + z)`, long enough for `abs(z) <= 0.5`. */
const LOG_GAMMA_SERIES = Array.from({ length: 29 }, (_, power) =>
  power < 2 ? power * (1 - EULER_GAMMA) : ((-1) ** power * zetaMinusOne(power)) / power,
);

const stirlingCorrection = (x: number): number => polynomial(STIRLING_SERIES, 1 / (x * x)) / x;

/** Steps by `Γ(x + 1) = x Γ(x)` from the nearest point that the Taylor series covers. */
function gammaOfSmall(x: number): number {
  const whole = Math.round(x);
  const z = x - whole;
  let gamma = exp(polynomial(LOG_GAMMA_SERIES, z));
  for (let n = 2; n < whole; n++) gamma *= z + n;
  for (let n = 1; n >= whole; n--) gamma /= z + n;
  return gamma;
}

export function tgamma(x: number): number {
  if (x === 0) return 1 / x;
  if (Number.isInteger(x) && x < 24) return x < 0 ? NaN : factorial(x - 1);
  const size = abs(x);
  if (size < STIRLING_FROM) return gammaOfSmall(x);
  if (size > 200) return x > 0 ? Infinity : 0 * sinpi(x);
  // Stirling's formula with its power in two halves, each of which stays finite.
  const halfPower = size ** (size / 2 - 0.25);
  const rest = Math.sqrt(2 * PI) * exp(stirlingCorrection(size)) * exp(-size) * halfPower;
  return x > 0 ? rest * halfPower : PI / (size * sinpi(x) * rest) / halfPower;
}

export function lgamma(x: number): number {
  if (abs(x) === Infinity || (x <= 0 && Number.isInteger(x))) return Infinity;
  if (x >= STIRLING_FROM) return (x - 0.5) * (log(x) - 1) + (log(2 * PI) - 1) / 2 + stirlingCorrection(x);
  if (x <= -STIRLING_FROM) return log(PI / abs(x * sinpi(x))) - lgamma(-x);
  // The logarithm has zeros at 1 and 2, where only the series keeps its relative accuracy.
  switch (Math.round(x)) {
    case 2:
      return polynomial(LOG_GAMMA_SERIES, x - 2);
    case 1:
      return polynomial(LOG_GAMMA_SERIES, x - 1) - log(x);
    case 0:
      return polynomial(LOG_GAMMA_SERIES, x) - log1p(x) - log(abs(x));
    default:
      return log(abs(gammaOfSmall(x)));
  }
}

/** The sign of `Γ(x)`. OpenCL asks for 0 at zero and the negative integers. */
export function lgammaSign(x: number): number {
  if (x > 0) return 1;
  const sine = sinpi(x);
  return sine === 0 || Number.isNaN(sine) ? 0 : hasSignBit(sine) ? -1 : 1;
}
