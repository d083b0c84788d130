/** Exact rounding and the functions that JavaScript lacks, from their definitions in IEEE 754 and OpenCL. */

const FORMATS = { half: [11, -24, 16], float: [24, -149, 128], double: [53, -1074, 1024] };

export const isNegative = (x) => x < 0 || Object.is(x, -0);
export const copysign = (x, y) => (isNegative(x) === isNegative(y) ? x : -x);

/** A finite number as a whole count of 2^-1074. */
export function ticks(x) {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(x)).buffer);
  const [field, fraction] = [bits >> 52n, BigInt.asUintN(52, bits)];
  return (x < 0 ? -1n : 1n) * (field ? (fraction + 2n ** 52n) << (field - 1n) : fraction);
}

/** `top / bottom`, for a positive `bottom`, rounded to a whole number. */
export function divide(top, bottom, mode) {
  const floor = top / bottom - (top % bottom < 0n ? 1n : 0n);
  const twice = 2n * (top - floor * bottom);
  const goesUp = { rtn: false, rtp: true, rtz: top < 0n, rte: twice + (floor & 1n) > bottom }[mode];
  return twice && goesUp ? floor + 1n : floor;
}

/** `count * 2^power` rounded to a floating-point format. */
export function roundTo(format, count, power, mode = 'rte') {
  const [digits, lowestPlace, limit] = FORMATS[format];
  const sign = count < 0n ? -1 : 1;
  const place = Math.max((count * BigInt(sign)).toString(2).length + power - digits, lowestPlace, power);
  const size = Math.abs(Number(divide(count, 1n << BigInt(place - power), mode))) * 2 ** place;
  if (size < 2 ** limit) return sign * size;
  const overflows = mode === 'rte' || mode === (sign > 0 ? 'rtp' : 'rtn');
  return sign * (overflows ? Infinity : (2 - 2 ** (1 - digits)) * 2 ** (limit - 1));
}

export const narrow = (format, x, mode) => (Number.isFinite(x) && x ? roundTo(format, ticks(x), -1074, mode) : x);

export const toWhole = (x, mode) => divide(ticks(x), 1n << 1074n, mode);

export const rint = (x) => (Number.isFinite(x) ? copysign(Number(toWhole(x, 'rte')), x) : x);

export const exponentOf = (x) => ticks(Math.abs(x)).toString(2).length - 1075;

export function fma(format, a, b, c) {
  if (![a, b].every(Number.isFinite) || a === 0 || b === 0) return a * b + c;
  return Number.isFinite(c) ? roundTo(format, ticks(a) * ticks(b) + (ticks(c) << 1074n), -2148) : c;
}

/** The remainder and the quotient of a division that rounds to the nearest. */
export function remquo(x, y) {
  if (!Number.isFinite(x) || !Number.isFinite(y) || y === 0) return [x % y, 0n];
  const quotient = divide(ticks(Math.abs(x)), ticks(Math.abs(y)), 'rte');
  const rest = roundTo('double', ticks(Math.abs(x)) - quotient * ticks(Math.abs(y)), -1074);
  return [isNegative(x) ? -rest : rest, (quotient % 128n) * BigInt(Math.sign(x) * Math.sign(y))];
}

export function sinpi(x) {
  const size = Math.abs(x) % 2;
  const value = size % 1 === 0 ? 0 : Math.sin(Math.PI * (size < 0.5 ? size : size < 1.5 ? 1 - size : size - 2));
  return isNegative(x) ? -value : value;
}

export function cospi(x) {
  const size = Math.abs(x) % 2;
  return Math.sin(Math.PI * (size < 1 ? 0.5 - size : size - 1.5));
}

/** C differs from JavaScript for a base of 1 or -1. */
export const pow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

/** `pow`, in 200 digits where it can be. JavaScript's own is off by hundreds of ulps for some exponents past 2^31. */
export function wholePower(x, y) {
  const rough = pow(x, y);
  if (!(x > 0 && rough > 0 && rough < Infinity && Number.isInteger(y) && Number.isFinite(x))) return rough;
  const [base, basePlace] = y < 0 ? [(1n << 2300n) / ticks(x), 1074 - 2300] : [ticks(x), -1074];
  let [count, place] = [1n, 0];
  for (const bit of BigInt(Math.abs(y)).toString(2)) {
    const full = count * count * (bit === '1' ? base : 1n);
    const excess = full.toString(2).length - 200;
    [count, place] = [full >> BigInt(excess), 2 * place + Number(bit) * basePlace + excess];
  }
  return roundTo('double', count, place);
}
