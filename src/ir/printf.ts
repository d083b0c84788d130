/** OpenCL C's `printf`: C99's conversions, and vectors as in `%v4hlf`. */
import { formatFloating } from './arithmetic/digits';
import { hasSignBit } from './arithmetic/floats';
import type { Scalar, Value } from './tree';
import { VECTOR_LENGTHS, type Type } from './types';

/** The largest width or precision, which bounds what one conversion can print. */
export const MAX_FIELD_SIZE = 1024;

/** Each part has its own text and where that starts in the format. */
export type FormatPart = { text: string; start: number } & (
  | { kind: 'text' }
  | {
      kind: 'conversion';
      flags: string;
      width: number;
      precision?: number;
      /** 1 unless it prints a vector. */
      lanes: number;
      /** `hh`, `h`, `hl`, `l` or empty. C99's `ll` and `j` count as `l`, and its `z` and `t` as none. */
      length: string;
      specifier: string;
      /** What it prints. */
      takes: 'integer' | 'floating' | 'string' | 'pointer';
    }
  /** Takes no argument, and is printed as it stands. */
  | { kind: 'invalid'; message: string; exceedsLimit: boolean }
);

type Conversion = Extract<FormatPart, { kind: 'conversion' }>;
export type PrintfArgument = { type: Type; value: Value } | string;

const PARTS = /[^%]+|%%|%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(?:v(\d*))?(hh|hl|ll|[hljzt]|)(.?)/gsu;
const SPECIFIERS = { integer: 'diouxXc', floating: 'fFeEgGaA', string: 's', pointer: 'p' };
const LENGTH_SYNONYMS: Record<string, string> = { ll: 'l', j: 'l', z: '', t: '' };
const INTEGER_BITS: Record<string, number> = { hh: 8, h: 16, hl: 32, '': 32, l: 64 };
const RADIXES: Record<string, number> = { o: 8, x: 16, X: 16 };

function parsePart(match: RegExpExecArray): FormatPart {
  const [text, flags, width, precision, lanes, length, specifier] = match;
  const start = match.index;
  if (flags === undefined) return { kind: 'text', text: text === '%%' ? '%' : text, start };
  const invalid = (reason: string, exceedsLimit = false): FormatPart => {
    return { kind: 'invalid', text, start, message: `\`${text.trim()}\` ${reason}`, exceedsLimit };
  };
  const kinds = Object.keys(SPECIFIERS) as Conversion['takes'][];
  const takes = kinds.find((kind) => specifier !== '' && SPECIFIERS[kind].includes(specifier));
  if (!takes) return invalid('is not a conversion that `printf` knows. Write `%%` for a percent sign.');
  if (width === '*' || precision === '*')
    return invalid('has a `*`, but in OpenCL C a width or precision is a number.');
  if (Math.max(Number(width), Number(precision ?? 0)) > MAX_FIELD_SIZE) {
    return invalid(`is past the limit of ${MAX_FIELD_SIZE} for a width or precision.`, true);
  }
  if (lanes !== undefined && !VECTOR_LENGTHS.includes(Number(lanes))) {
    return invalid('needs a vector length of 2, 3, 4, 8 or 16 after `v`.');
  }
  if (lanes !== undefined && 'csp'.includes(specifier)) return invalid('cannot print a vector.');
  return {
    kind: 'conversion',
    text,
    start,
    flags,
    width: Number(width),
    precision: precision === undefined ? undefined : Number(precision),
    lanes: Number(lanes ?? 1),
    length: LENGTH_SYNONYMS[length] ?? length,
    specifier,
    takes,
  };
}

/** The format is the string literal's value, with escapes already replaced. */
export function parseFormat(format: string): FormatPart[] {
  return Array.from(format.matchAll(PARTS), parsePart);
}

/** Zeros go between the prefix, such as a sign or `0x`, and the digits. */
function pad({ flags, width }: Conversion, prefix: string, digits: string, allowsZeros: boolean): string {
  if (flags.includes('-')) return (prefix + digits).padEnd(width);
  if (flags.includes('0') && allowsZeros) return prefix + digits.padStart(width - prefix.length, '0');
  return (prefix + digits).padStart(width);
}

function signOf({ flags }: Conversion, isNegative: boolean): string {
  return isNegative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

function wholeNumber(value: Scalar): bigint {
  return typeof value === 'bigint' ? value : BigInt(Number.isFinite(value) ? Math.trunc(value) : 0);
}

function printInteger(conversion: Conversion, lane: Scalar): string {
  const { flags, precision, specifier } = conversion;
  const isSigned = 'di'.includes(specifier);
  const value = (isSigned ? BigInt.asIntN : BigInt.asUintN)(INTEGER_BITS[conversion.length], wholeNumber(lane));
  const significant = value === 0n ? '' : (value < 0n ? -value : value).toString(RADIXES[specifier] ?? 10);
  let digits = significant.padStart(precision ?? 1, '0');
  let prefix = isSigned ? signOf(conversion, value < 0n) : '';
  if (flags.includes('#') && specifier === 'o' && !digits.startsWith('0')) digits = `0${digits}`;
  if (flags.includes('#') && 'xX'.includes(specifier) && value !== 0n) prefix = '0x';
  return pad(conversion, prefix, digits, precision === undefined);
}

function printFloating(conversion: Conversion, value: number): string {
  const { flags, precision } = conversion;
  // The sign of a NaN differs between devices and means nothing.
  if (Number.isNaN(value)) return pad(conversion, signOf(conversion, false), 'nan', false);
  const sign = signOf(conversion, hasSignBit(value));
  if (!Number.isFinite(value)) return pad(conversion, sign, 'inf', false);
  const style = conversion.specifier.toLowerCase();
  const digits = formatFloating(Math.abs(value), { style, precision, keepsPoint: flags.includes('#') });
  return pad(conversion, style === 'a' ? `${sign}0x` : sign, digits, true);
}

function printLane(conversion: Conversion, lane: Scalar): string {
  const { specifier, takes } = conversion;
  if (specifier === 'c') return pad(conversion, '', String.fromCharCode(Number(wholeNumber(lane) & 0xffn)), false);
  if (takes === 'string' || takes === 'pointer') {
    return pad(conversion, '0x', BigInt.asUintN(32, wholeNumber(lane)).toString(16), false);
  }
  const text = takes === 'integer' ? printInteger(conversion, lane) : printFloating(conversion, Number(lane));
  return /[A-Z]/.test(specifier) ? text.toUpperCase() : text;
}

function printArgument(conversion: Conversion, argument: PrintfArgument): string {
  if (typeof argument === 'string') return pad(conversion, '', argument.slice(0, conversion.precision), false);
  const { value } = argument;
  if (!Array.isArray(value)) return printLane(conversion, value);
  return value.map((lane) => printLane(conversion, lane as Scalar)).join(',');
}

/** An argument of the wrong type is converted, and a conversion with no argument is printed as it stands. */
export function formatParts(parts: FormatPart[], args: PrintfArgument[]): string {
  let next = 0;
  const print = (part: FormatPart): string =>
    part.kind === 'conversion' && next < args.length ? printArgument(part, args[next++]) : part.text;
  return parts.map(print).join('');
}

export const formatPrintf = (format: string, args: PrintfArgument[]): string => formatParts(parseFormat(format), args);
