/** The integer built-ins, for every width. */
import { elementOf, isSignedInteger, type NumericType } from '../../../ir/types';
import { call, type Code } from '../../code';
import { emitUnary, routineFor64Bits } from '../operators';
import { componentwise, generated, laneByLane, routine, typed, type Emitter, type Operand, type Site } from '../site';
import { is64Bit, laneBits, unsignedName, withElement } from '../types';
import { emitClamp } from './clamp';
import { Composer } from './compose';

type Formula = (build: Composer, ...operands: Operand[]) => Code;

const unsignedOf = (type: NumericType): NumericType => withElement(type, unsignedName(type));

/** A type that holds the product of any two values of a type of up to 32 bits. */
function roomyType(type: NumericType): NumericType {
  const name = laneBits(type) < 32 ? 'int' : 'long';
  return withElement(type, isSignedInteger(type) ? name : `u${name}`);
}

/** A formula that mentions each operand once, printed in place. */
const inline =
  (formula: Formula): Emitter =>
  ({ operands, library }) =>
    formula(new Composer(library), ...operands);

/** A formula that mentions an operand more than once, printed as a routine. */
const named =
  (name: string, comment: string, formula: Formula): Emitter =>
  (whole) =>
    componentwise(name, whole, (site) => generated(name, comment, site, inline(formula)));

/** A routine of integer.wgsl, except for types of up to `bits` bits, which have a formula. */
const bySize =
  (name: string, bits: number, formula: Formula): Emitter =>
  (whole) => {
    if (laneBits(whole.type) <= bits) return componentwise(name, whole, inline(formula));
    return laneByLane(name, whole, (site) =>
      is64Bit(site.type) ? routineFor64Bits(name, site) : routine(`cl_${elementOf(site.type).name}_${name}`)(site),
    );
  };

const min = bySize('min', 32, (_, a, b) => call('min', a, b));
const max = bySize('max', 32, (_, a, b) => call('max', a, b));

const mulHi = bySize('mul_hi', 16, (build, a, b) => {
  const roomy = roomyType(a.type);
  return build.binary(build.binary(typed(a, roomy), '*', typed(b, roomy)), '>>', laneBits(a.type));
});

const saturating = (name: string, operator: '+' | '-'): Emitter =>
  bySize(name, 16, (build, a, b) => {
    const int = withElement(a.type, 'int');
    return build.convert(build.binary(build.convert(a, int), operator, build.convert(b, int)), a.type, true);
  });

/** Counts among the lane's own bits, without their sign extension. `unused` of the word's are left out. */
function countBits(name: string, build: Composer, a: Operand, unused = 0): Operand {
  const count = typed(call(name, build.convert(a, unsignedOf(a.type))), withElement(a.type, 'uint'));
  const word = withElement(a.type, isSignedInteger(a.type) ? 'int' : 'uint');
  return build.convert(unused ? build.binary(count, '-', unused) : count, word);
}

const clz: Emitter = (site) =>
  bySize('clz', 32, (build, a) => countBits(site.library.use('cl_leading_zeros'), build, a, 32 - laneBits(a.type)))(
    site,
  );

function emitAbs(whole: Site): Code {
  const [value] = whole.operands;
  if (!isSignedInteger(value.type)) return value;
  return bySize('abs', 32, (build, a) =>
    build.convert(typed(call('abs', a), withElement(a.type, 'int')), withElement(a.type, 'uint')),
  )(whole);
}

function upsample({ type, operands: [high, low], library }: Site): Code {
  if (is64Bit(type)) return call('vec2u', low, isSignedInteger(type) ? call('u32', high) : high);
  const build = new Composer(library);
  const word = withElement(type, isSignedInteger(type) ? 'int' : 'uint');
  return build.binary(build.binary(typed(high, word), '<<', laneBits(high.type)), '|', build.convert(low, word));
}

export const INTEGER: Record<string, Emitter | undefined> = {
  min,
  max,
  clamp: (site) =>
    emitClamp(
      site,
      inline((build, x, low, high) => build.apply(min, build.apply(max, x, low), high)),
    ),
  abs: emitAbs,
  abs_diff: named('abs_diff', '|a - b|, without overflow.', (build, a, b) => {
    const [larger, smaller] = [max, min].map((pick) => build.convert(build.apply(pick, a, b), unsignedOf(a.type)));
    return build.binary(larger, '-', smaller);
  }),
  hadd: named('hadd', '(a + b) >> 1, without overflow.', (build, a, b) =>
    build.binary(build.binary(a, '&', b), '+', build.binary(build.binary(a, '^', b), '>>', 1)),
  ),
  rhadd: named('rhadd', '(a + b + 1) >> 1, without overflow.', (build, a, b) =>
    build.binary(build.binary(a, '|', b), '-', build.binary(build.binary(a, '^', b), '>>', 1)),
  ),
  rotate: named('rotate', 'The bits of a, rotated left by b.', (build, a, b) => {
    const [bits, count] = [a, b].map((operand) => build.convert(operand, unsignedOf(a.type)));
    const back = build.apply((site) => emitUnary('-', site), count);
    return build.convert(build.binary(build.binary(bits, '<<', count), '|', build.binary(bits, '>>', back)), a.type);
  }),
  add_sat: saturating('add_sat', '+'),
  sub_sat: saturating('sub_sat', '-'),
  mad_sat: (whole) => {
    if (is64Bit(whole.type)) return laneByLane('mad_sat', whole, (site) => routineFor64Bits('mad_sat', site));
    return inline((build, ...operands) => {
      const [a, b, c] = operands.map((operand) => build.convert(operand, roomyType(operand.type)));
      return build.convert(build.binary(build.binary(a, '*', b), '+', c), whole.type, true);
    })(whole);
  },
  multiply_add: routine('cl_long_multiply_add'),
  mul_hi: mulHi,
  mad_hi: inline((build, a, b, c) => build.binary(build.apply(mulHi, a, b), '+', c)),
  mul24: inline((build, a, b) => build.binary(a, '*', b)),
  mad24: inline((build, a, b, c) => build.binary(build.binary(a, '*', b), '+', c)),
  clz: (whole) => laneByLane('clz', whole, clz),
  popcount: bySize('popcount', 32, (build, a) => countBits('countOneBits', build, a)),
  upsample: (site) => componentwise('upsample', site, upsample),
};
