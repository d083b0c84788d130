/** Literals, including those that WGSL cannot spell. */
import type { Scalar } from '../../ir/tree';
import { elementOf, isSignedInteger, type NumericType, type ScalarType } from '../../ir/types';
import { atom, call, prefix, type Code } from '../code';
import type { Library } from '../library/library';
import { isNativeVector, numericTypeText } from './types';

const FLT_MIN = 2 ** -126;
const FLT_MAX = (2 - 2 ** -23) * 2 ** 127;
const INT_MIN = -(2 ** 31);

const hexadecimal = (value: number): string => `0x${value.toString(16)}u`;

/** Masks and hash constants read better in hexadecimal, and round numbers in decimal. */
function unsignedLiteral(value: number): string {
  const isMask = value >= 0xffff && (value & (value + 1)) === 0;
  return isMask || value >= 2 ** 31 ? hexadecimal(value) : `${value}u`;
}

function shortestDigits(value: number): string {
  let precision = 1;
  while (Math.fround(Number(value.toPrecision(precision))) !== value) precision++;
  const text = String(Number(value.toPrecision(precision)));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

function floatConstant(value: number, library: Library): Code {
  if (Number.isNaN(value)) return call(library.use('cl_nan'));
  if (value === Infinity) return call(library.use('cl_infinity'));
  if (Object.is(value, -0) || (value !== 0 && Math.abs(value) < FLT_MIN)) {
    const [bits] = new Uint32Array(Float32Array.of(value).buffer);
    return call(library.use('cl_from_bits'), atom(hexadecimal(bits)));
  }
  if (value < 0) return prefix('-', floatConstant(-value, library));
  // The shortest decimal for FLT_MAX lies above it, which WGSL rejects.
  return atom(value === FLT_MAX ? '0x1.fffffep+127f' : `${shortestDigits(value)}f`);
}

function doubleConstant(value: number): Code {
  const [low, high] = new Uint32Array(Float64Array.of(value).buffer);
  return atom(`vec2u(${hexadecimal(low)}, ${hexadecimal(high)} /* ${value} */)`);
}

export function emitConstant(type: ScalarType, value: Scalar, library: Library): Code {
  switch (type.name) {
    case 'bool':
      return atom(value ? 'true' : 'false');
    case 'half':
    case 'float':
      return floatConstant(Math.fround(Number(value)), library);
    case 'double':
      return doubleConstant(Number(value));
    case 'long':
    case 'ulong': {
      const [low, high] = new Uint32Array(BigUint64Array.of(BigInt(value)).buffer);
      return atom(`vec2u(${unsignedLiteral(low)}, ${unsignedLiteral(high)})`);
    }
  }
  const number = Number(value);
  if (!isSignedInteger(type)) return atom(unsignedLiteral(number));
  if (number === INT_MIN) return atom(`i32(${INT_MIN})`);
  return number < 0 ? prefix('-', atom(`${-number}i`)) : atom(`${number}i`);
}

/** A constant of any numeric type, from its lanes or from one value for all of them. */
export function emitLanes(type: NumericType, lanes: Scalar[], library: Library): Code {
  const codes = lanes.map((lane) => emitConstant(elementOf(type), lane, library));
  if (type.kind === 'scalar') return codes[0];
  if (codes.some((code) => code.text !== codes[0].text)) return call(numericTypeText(type), ...codes);
  return call(numericTypeText(type), ...Array<Code>(isNativeVector(type) ? 1 : type.length).fill(codes[0]));
}
