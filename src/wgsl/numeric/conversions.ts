/** Casts and `convert_`. */
import type { Rounding } from '../../ir/tree';
import { elementOf, isFloating, isSignedInteger, type NumericType } from '../../ir/types';
import { atom, call, primary, type Code } from '../code';
import type { Library } from '../library/library';
import { roundToHalf } from './half';
import { compareWithZero, narrowed, routineFor64Bits } from './operators';
import { componentwise, constantOperand, generated, laneByLane, routine, typed, type Operand, type Site } from './site';
import { integerRange, is64Bit, laneBits, numericTypeText, withElement } from './types';

export interface Conversion {
  saturate?: boolean;
  rounding?: Rounding;
}

const ROUNDING_FUNCTIONS = { rte: 'round', rtp: 'ceil', rtn: 'floor' };

/** WGSL's own conversion between 32-bit types. */
function cast(value: Operand, type: NumericType): Operand {
  const text = numericTypeText(type);
  return typed(text === numericTypeText(value.type) ? value : call(text, value), type);
}

/** An integer brought into the range of another type, still in its own. */
function saturated(value: Operand, target: NumericType, library: Library): Operand {
  const { type } = value;
  const [own, wanted] = [integerRange(type), integerRange(target)];
  const limit = (name: 'min' | 'max', operand: Operand, bound: bigint): Operand => {
    const operands = [operand, constantOperand(type, bound, library)];
    return typed(is64Bit(type) ? routineFor64Bits(name, { type, operands, library }) : call(name, ...operands), type);
  };
  const raised = own.min < wanted.min ? limit('max', value, wanted.min) : value;
  return own.max > wanted.max ? limit('min', raised, wanted.max) : raised;
}

/** Between integer types, for scalars and WGSL vectors. */
export function convertInteger(source: Operand, type: NumericType, saturate: boolean, library: Library): Operand {
  const value = saturate ? saturated(source, type, library) : source;
  if (is64Bit(type)) {
    if (is64Bit(value.type)) return typed(value, type);
    if (isSignedInteger(value.type)) return typed(call(library.use('cl_long_from_int'), value), type);
    return typed(call('vec2u', value, atom('0u')), type);
  }
  const word = is64Bit(value.type) ? typed(atom(`${primary(value)}.x`), withElement(type, 'uint')) : value;
  const [own, wanted] = [integerRange(value.type), integerRange(type)];
  const fits = saturate || (own.min >= wanted.min && own.max <= wanted.max);
  return fits ? cast(word, type) : typed(narrowed(cast(word, type), type), type);
}

/** The 32-bit integer type of the same signedness. */
const wordType = (type: NumericType): NumericType => withElement(type, isSignedInteger(type) ? 'int' : 'uint');

function floatToInteger({ type, operands: [value], library }: Site, { saturate = false, rounding }: Conversion): Code {
  const whole = rounding && rounding !== 'rtz' ? call(ROUNDING_FUNCTIONS[rounding], value) : value;
  const word = wordType(type);
  const converter = saturate ? library.use(`cl_saturate_to_${elementOf(word).name}`) : numericTypeText(word);
  return convertInteger(typed(call(converter, whole), word), type, saturate, library);
}

/** Any scalar as a `cl_wide`, which holds it exactly. */
export function toWide(value: Operand, library: Library): Code {
  if (isFloating(value.type))
    return call(library.use(library.fastest(`cl_wide_from_${elementOf(value.type).name}`)), value);
  const name = isSignedInteger(value.type) ? 'long' : 'ulong';
  const extended = convertInteger(value, withElement(value.type, name), false, library);
  return call(library.use(`cl_wide_from_${name}`), extended);
}

/** Rounds a `cl_wide` to any scalar type. Integers saturate. */
export function fromWide(wide: Code, type: NumericType, rounding: Rounding, library: Library): Code {
  if (elementOf(type).name === 'double' && rounding === 'rte')
    return call(library.use(library.fastest('cl_double_from_wide')), wide);
  const mode = atom(library.use(`cl_${rounding}`));
  if (isFloating(type)) return call(library.use(`cl_wide_to_${elementOf(type).name}`), wide, mode);
  const name = isSignedInteger(type) ? 'long' : 'ulong';
  const integer = typed(call(library.use(`cl_wide_to_${name}`), wide, mode), withElement(type, name));
  return convertInteger(integer, type, true, library);
}

function convertInSoftware(site: Site, { rounding }: Conversion): Code {
  const [source, target] = [site.operands[0].type, site.type].map((type) => elementOf(type).name);
  const usual = `cl_${target}_from_${source}`;
  if (!rounding && site.library.offers(usual)) return routine(usual)(site);
  const comment = `Converts ${source} to ${target} with integer arithmetic.`;
  const mode = rounding ?? (isFloating(site.type) ? 'rte' : 'rtz');
  return generated(`${target}${rounding ? `_${rounding}` : ''}_from`, comment, site, ({ type, operands, library }) =>
    fromWide(toWide(operands[0], library), type, mode, library),
  );
}

function convertBool({ type, operands: [value], library }: Site): Code {
  if (!is64Bit(type)) return cast(value, type);
  return call('select', constantOperand(type, 0, library), constantOperand(type, 1, library), value);
}

export function emitConvert(conversion: Conversion, whole: Site): Code {
  const { saturate = false, rounding } = conversion;
  const [source] = whole.operands;
  const [from, to] = [elementOf(source.type), elementOf(whole.type)];
  if (from.name === to.name || (from.name === 'half' && to.name === 'float')) return source;
  if (to.name === 'bool') return source.condition ?? compareWithZero('!=', source, whole);
  if (from.name === 'bool') return convertBool(whole);

  const name = [`to_${to.name}`, saturate && 'sat', rounding].filter(Boolean).join('_');
  if (to.name === 'half') {
    return laneByLane(name, whole, ({ operands, library }) => roundToHalf(operands[0], rounding ?? 'rte', library));
  }
  if (!isFloating(from) && !isFloating(to)) {
    return componentwise(name, whole, (site) => convertInteger(site.operands[0], site.type, saturate, site.library));
  }
  // WGSL may round an integer to either neighbouring float.
  const namesItsRounding = isFloating(to) && laneBits(from) === 32 && rounding !== undefined;
  if (is64Bit(from) || is64Bit(to) || namesItsRounding) {
    return laneByLane(name, whole, (site) => convertInSoftware(site, conversion));
  }
  if (isFloating(to)) return componentwise(name, whole, (site) => cast(site.operands[0], site.type));
  return (saturate ? laneByLane : componentwise)(name, whole, (site) => floatToInteger(site, conversion));
}
