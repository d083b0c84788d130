/** The digits of a double as C prints them: exact, with halves rounded to even, which `toFixed` does not do. */
import { decompose, divideToNearest, exponentOf } from './floats';

export interface FloatingFormat {
  /** `f`, `e`, `g` or `a`. */
  style: string;
  precision?: number;
  /** The `#` flag. */
  keepsPoint: boolean;
}

const DEFAULT_PRECISION = 6;
const HEX_FRACTION_DIGITS = 13;

/** `value * radix ** power`, rounded to a whole number. */
function scaled(value: number, radix: bigint, power: number): bigint {
  const { significand, exponent } = decompose(value);
  const factor = (base: bigint, times: number): bigint => base ** BigInt(Math.max(times, 0));
  const dividend = significand * factor(2n, exponent) * factor(radix, power);
  return divideToNearest(dividend, factor(2n, -exponent) * factor(radix, -power));
}

function withPoint(digits: string, fractionLength: number, keepsPoint: boolean): string {
  const padded = digits.padStart(fractionLength + 1, '0');
  const wholeLength = padded.length - fractionLength;
  return padded.slice(0, wholeLength) + (fractionLength > 0 || keepsPoint ? '.' : '') + padded.slice(wholeLength);
}

const signed = (exponent: number, minDigits: number): string =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(minDigits, '0');

const withoutTrailingZeros = (text: string): string => text.replace(/(?:(\.\d*[1-9])|\.)0*(?=e|$)/, '$1');

/** The exponent of the first digit, once the value is rounded to `precision` digits after that one. */
function decimalExponent(value: number, precision: number): number {
  if (value === 0) return 0;
  let exponent = Math.floor(exponentOf(value) * Math.log10(2));
  while (scaled(value, 10n, precision - exponent) >= 10n ** BigInt(precision + 1)) exponent++;
  return exponent;
}

function fixed(value: number, precision: number, keepsPoint: boolean): string {
  const isTie = (value * 2 ** precision) % 1 === 0.5;
  if (!isTie && precision > 0 && precision <= 100 && value < 1e21) return value.toFixed(precision);
  return withPoint(scaled(value, 10n, precision).toString(), precision, keepsPoint);
}

function exponential(value: number, precision: number, keepsPoint: boolean): string {
  const exponent = decimalExponent(value, precision);
  const digits = scaled(value, 10n, precision - exponent).toString();
  return `${withPoint(digits, precision, keepsPoint)}e${signed(exponent, 2)}`;
}

function general(value: number, significantDigits: number, keepsPoint: boolean): string {
  const precision = Math.max(significantDigits, 1) - 1;
  const exponent = decimalExponent(value, precision);
  const isFixed = exponent >= -4 && exponent <= precision;
  const text = isFixed ? fixed(value, precision - exponent, keepsPoint) : exponential(value, precision, keepsPoint);
  return keepsPoint ? text : withoutTrailingZeros(text);
}

function hexadecimal(value: number, precision: number | undefined, keepsPoint: boolean): string {
  const exponent = value === 0 ? 0 : Math.max(exponentOf(value), -1022);
  const digitsFor = (length: number): string => scaled(value, 2n, 4 * length - exponent).toString(16);
  const fraction = digitsFor(HEX_FRACTION_DIGITS)
    .padStart(HEX_FRACTION_DIGITS + 1, '0')
    .slice(1);
  const length = precision ?? fraction.replace(/0+$/, '').length;
  return `${withPoint(digitsFor(length), length, keepsPoint)}p${signed(exponent, 1)}`;
}

/** For a finite value that is not negative. The style `a` comes without its `0x`. */
export function formatFloating(value: number, { style, precision, keepsPoint }: FloatingFormat): string {
  if (style === 'a') return hexadecimal(value, precision, keepsPoint);
  const format = style === 'f' ? fixed : style === 'e' ? exponential : general;
  return format(value, precision ?? DEFAULT_PRECISION, keepsPoint);
}
