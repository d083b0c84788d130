/** Tests, `any`, `all`, `select` and `bitselect`. */
import type { CompareOperator } from '../../../ir/tree';
import { isFloating, isSignedInteger } from '../../../ir/types';
import { call, infix, prefix, type Code } from '../../code';
import { compareWithZero, emitCompare, truthValue } from '../operators';
import {
  componentwise,
  constantOperand,
  floatingRoutineName,
  generated,
  laneByLane,
  lanesOf,
  routine,
  typed,
  type Emitter,
  type Operand,
  type Site,
} from '../site';
import { is64Bit, isNative, laneBits, unsignedName, withElement } from '../types';
import { Composer } from './compose';

const comparing =
  (operator: CompareOperator): Emitter =>
  (site) =>
    emitCompare(operator, site);

const test =
  (name: string): Emitter =>
  (site) =>
    routine(floatingRoutineName(name, site.operands[0].type))(site);

const testing =
  (name: string, emit = test(name)): Emitter =>
  (site) =>
    truthValue(name, site, emit, laneByLane);

/** Whether the top bit is set, for a scalar or each lane of a WGSL vector. */
function topBit(value: Operand, site: Site): Code {
  const { type } = value;
  if (value.condition) return value.condition;
  if (is64Bit(type)) return call(site.library.use('cl_long_is_negative'), value);
  if (isSignedInteger(type)) return compareWithZero('<', value, site);
  return infix(value, '>=', constantOperand(type, 2 ** (laneBits(type) - 1), site.library));
}

const reducing =
  (name: 'any' | 'all', operator: '|' | '&'): Emitter =>
  (whole) => {
    const [value] = whole.operands;
    if (value.type.kind === 'scalar') return call('i32', topBit({ ...value, condition: undefined }, whole));
    if (isNative(value.type)) return call('i32', call(name, topBit(value, whole)));
    const comment = `Whether the top bit is set in ${name} of the lanes.`;
    return generated(name, comment, whole, (site) => {
      const merged = lanesOf(site.operands[0]).reduce((bits, lane) => typed(infix(bits, operator, lane), lane.type));
      return call('i32', topBit(merged, site));
    });
  };

function emitSelect(whole: Site): Code {
  return componentwise('select', whole, (site) => {
    const [ifClear, ifSet, mask] = site.operands;
    const isSet = whole.type.kind === 'vector' ? topBit(mask, site) : compareWithZero('!=', mask, site);
    return call('select', ifClear, ifSet, mask.condition ?? isSet);
  });
}

function emitBitselect(whole: Site): Code {
  return componentwise('bitselect', whole, (site) =>
    generated('bitselect', 'Each bit from b where c has it set, and otherwise from a.', site, (inner) => {
      const { type, operands, library } = inner;
      const build = new Composer(library);
      const bits = isFloating(type) ? withElement(type, unsignedName(type)) : type;
      const [a, b, c] = operands.map((operand) => build.reinterpret(operand, bits));
      return build.reinterpret(build.binary(a, '^', build.binary(build.binary(a, '^', b), '&', c)), type);
    }),
  );
}

export const RELATIONAL: Record<string, Emitter | undefined> = {
  isequal: comparing('=='),
  isnotequal: comparing('!='),
  isgreater: comparing('>'),
  isgreaterequal: comparing('>='),
  isless: comparing('<'),
  islessequal: comparing('<='),
  islessgreater: testing('islessgreater'),
  isfinite: testing('isfinite'),
  isinf: testing('isinf'),
  isnan: testing('isnan'),
  isnormal: testing('isnormal'),
  isordered: testing('isordered'),
  isunordered: testing('isunordered', (site) => prefix('!', test('isordered')(site))),
  signbit: testing('signbit'),
  any: reducing('any', '|'),
  all: reducing('all', '&'),
  select: emitSelect,
  bitselect: emitBitselect,
};
