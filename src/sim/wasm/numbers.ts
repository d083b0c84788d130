/** WebAssembly's constants, operators and conversions, chosen by the kinds of their operands. */
import type { Scalar } from '../../ir/tree';
import { COLUMNS, type Kind, type Value } from './code';

export const isWide = (kind: Kind): boolean => kind === 'long' || kind === 'ulong';
export const isReal = (kind: Kind): boolean => kind === 'float' || kind === 'double';
const isUnsigned = (kind: Kind): boolean => kind === 'uint' || kind === 'ulong';

function longBytes(value: bigint): number[] {
  const bytes = [];
  for (; value < -64n || value > 63n; value >>= 7n) bytes.push(Number(value & 127n) | 128);
  bytes.push(Number(value & 127n));
  return bytes;
}

const DOUBLE = new Float64Array(1);
const FLOAT = new Float32Array(DOUBLE.buffer, 0, 1);
const BYTES = new Uint8Array(DOUBLE.buffer);

export function literal(kind: Kind, value: Scalar): Value {
  const opcode = 0x41 + COLUMNS[kind];
  if (isReal(kind)) {
    (kind === 'float' ? FLOAT : DOUBLE)[0] = Number(value);
    const code = [opcode];
    for (let at = 0; at < (kind === 'float' ? 4 : 8); at++) code.push(BYTES[at]);
    return { kind, code, constant: Number(value) };
  }
  if (isWide(kind)) {
    const signed = BigInt.asIntN(64, BigInt(value));
    return { kind, code: [opcode, longBytes(signed)], constant: kind === 'long' ? signed : BigInt.asUintN(64, signed) };
  }
  const word = typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value | 0;
  const code = [opcode];
  let rest = word;
  for (; rest < -64 || rest > 63; rest >>= 7) code.push((rest & 127) | 128);
  code.push(rest & 127);
  return { kind, code, constant: kind === 'int' ? word : word >>> 0 };
}

export const int = (value: number): Value => literal('int', value);
export const ZERO = int(0);

/** For `int`, `long`, `float` and `double`. */
const BINARY = {
  '+': [0x6a, 0x7c, 0x92, 0xa0],
  '-': [0x6b, 0x7d, 0x93, 0xa1],
  '*': [0x6c, 0x7e, 0x94, 0xa2],
  '/': [0x6d, 0x7f, 0x95, 0xa3],
  '%': [0x6f, 0x81],
  '&': [0x71, 0x83],
  '|': [0x72, 0x84],
  '^': [0x73, 0x85],
  '<<': [0x74, 0x86],
  '>>': [0x75, 0x87],
  rotate: [0x77, 0x89],
  min: [0, 0, 0x96, 0xa4],
  max: [0, 0, 0x97, 0xa5],
  copysign: [0, 0, 0x98, 0xa6],
};

const COMPARISONS = {
  '==': [0x46, 0x51, 0x5b, 0x61],
  '!=': [0x47, 0x52, 0x5c, 0x62],
  '<': [0x48, 0x53, 0x5d, 0x63],
  '>': [0x4a, 0x55, 0x5e, 0x64],
  '<=': [0x4c, 0x57, 0x5f, 0x65],
  '>=': [0x4e, 0x59, 0x60, 0x66],
};

const UNARY = {
  clz: [0x67, 0x79],
  ctz: [0x68, 0x7a],
  popcount: [0x69, 0x7b],
  fabs: [0, 0, 0x8b, 0x99],
  negate: [0, 0, 0x8c, 0x9a],
  ceil: [0, 0, 0x8d, 0x9b],
  floor: [0, 0, 0x8e, 0x9c],
  trunc: [0, 0, 0x8f, 0x9d],
  rint: [0, 0, 0x90, 0x9e],
  sqrt: [0, 0, 0x91, 0x9f],
};

export type Unary = keyof typeof UNARY;

/** The unsigned form of each follows the signed one. */
const SIGNED_OPERATORS = new Set(['/', '%', '>>', '<', '>', '<=', '>=']);

function operands(a: Value, operator: string, b: Value | Scalar, opcodes: number[]): Value['code'] {
  const opcode = opcodes[COLUMNS[a.kind]] + Number(isUnsigned(a.kind) && SIGNED_OPERATORS.has(operator));
  return [a.code, (typeof b === 'object' ? b : literal(a.kind, b)).code, opcode];
}

/** The first operand gives the kind. */
export function apply(a: Value, operator: keyof typeof BINARY, b: Value | Scalar): Value {
  return { kind: a.kind, code: operands(a, operator, b, BINARY[operator]) };
}

export function displaced(base: Value, offset: number): Value {
  if (base.sum) return displaced(base.sum.base, base.sum.offset + offset);
  return { kind: base.kind, code: apply(base, '+', offset).code, sum: { base, offset } };
}

export function compare(a: Value, operator: keyof typeof COMPARISONS, b: Value | Scalar): Value {
  return { kind: 'int', code: operands(a, operator, b, COMPARISONS[operator]) };
}

export const unary = (name: Unary, { kind, code }: Value): Value => ({
  kind,
  code: [code, UNARY[name][COLUMNS[kind]]],
});

export const not = ({ kind, code }: Value): Value => ({ kind: 'int', code: [code, isWide(kind) ? 0x50 : 0x45] });
export const anyOf = (values: Value[]): Value => values.reduce((a, b) => apply(a, '|', b));
/** Each is 0 or 1. */
export const allOf = (values: Value[]): Value => values.reduce((a, b) => apply(a, '&', b));

/** The same bits. */
export function reinterpret(value: Value, kind: Kind): Value {
  if (isReal(value.kind) !== isReal(kind)) return { kind, code: [value.code, 0xbc + COLUMNS[kind]] };
  if (value.kind === kind) return value;
  return value.constant === undefined ? { kind, code: value.code } : literal(kind, value.constant);
}

/** For a value that JavaScript only hands on, since a list there may change the bits of a NaN. */
export const asInteger = (value: Value): Value =>
  isReal(value.kind) ? reinterpret(value, value.kind === 'float' ? 'int' : 'long') : value;

export const unsigned = (value: Value): Value => reinterpret(value, isWide(value.kind) ? 'ulong' : 'uint');

/** Adding this leaves a whole number in the low bits of a double, far sooner than a conversion that must saturate. */
const SHIFTER = 1.5 * 2 ** 52;
const SHIFTER_BITS = 0x4338n << 48n;

/** A whole `double` as a `long`. One past 2⁵¹ gives some other number that is as far from 0. */
export const asWhole = (value: Value): Value =>
  apply(reinterpret(apply(value, '+', SHIFTER), 'long'), '-', SHIFTER_BITS);

/** As a cast in C. A float that does not fit an integer gives the nearest that does, and NaN gives 0. */
export function convert(value: Value, kind: Kind): Value {
  const { kind: from, constant } = value;
  const by = (...opcodes: number[]): Value => ({ kind, code: [value.code, opcodes] });
  if (COLUMNS[from] === COLUMNS[kind]) return reinterpret(value, kind);
  if (constant !== undefined && !isReal(from) && kind !== 'float') return literal(kind, constant);
  if (from === 'float' && kind === 'double' && Number.isFinite(constant))
    return literal(kind, Math.fround(Number(constant)));
  if (isReal(from) && isReal(kind)) return by(kind === 'float' ? 0xb6 : 0xbb);
  if (isReal(from)) return by(0xfc, 4 * COLUMNS[kind] + 2 * Number(from === 'double') + Number(isUnsigned(kind)));
  if (isReal(kind)) return by((kind === 'float' ? 0xb2 : 0xb7) + 2 * COLUMNS[from] + Number(isUnsigned(from)));
  return by(isWide(from) ? 0xa7 : 0xac + Number(isUnsigned(from)));
}
