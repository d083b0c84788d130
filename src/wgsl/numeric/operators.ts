/** C's unary, binary and comparison operators. */
import type { BinaryOperator, CompareOperator } from '../../ir/tree';
import { elementOf, isFloating, isSignedInteger, type NumericType } from '../../ir/types';
import { atom, call, infix, prefix, primary, type Code } from '../code';
import { emitLanes } from './constants';
import { atRunTime, componentwise, constantOperand, laneByLane, routine, typed, type Operand, type Site } from './site';
import { is64Bit, isNativeVector, laneBits, numericTypeText, withElement } from './types';

const OPERATOR_NAMES: Record<BinaryOperator | CompareOperator, string> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
  '%': 'modulo',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shift_left',
  '>>': 'shift_right',
  '==': 'equal',
  '!=': 'not_equal',
  '<': 'less',
  '<=': 'less_equal',
  '>': 'greater',
  '>=': 'greater_equal',
};

/** Wraps a 32-bit result into the range of a `char` or `short` type. */
export function narrowed(code: Code, type: NumericType): Code {
  const bits = laneBits(type);
  if (bits >= 32) return code;
  if (isSignedInteger(type)) return call('extractBits', code, atom('0u'), atom(`${bits}u`));
  const mask = atom(`0x${'f'.repeat(bits / 4)}u`);
  return infix(code, '&', type.kind === 'scalar' ? mask : call(numericTypeText(type), mask));
}

/** The routine for a 64-bit type. `ulong` shares those of `long` where the sign makes no difference. */
export function routineFor64Bits(name: string, site: Site): Code {
  const own = `cl_${elementOf(site.operands[0].type).name}_${name}`;
  return routine(site.library.offers(own) ? own : `cl_long_${name}`)(site);
}

export function emitUnary(operator: '-' | '~' | '!', whole: Site): Code {
  if (operator === '!') return prefix('!', whole.operands[0]);
  return componentwise(operator === '-' ? 'negate' : 'complement', whole, (site) => {
    const { type, operands } = site;
    if (operator === '~') {
      const flipped = prefix('~', operands[0]);
      return isSignedInteger(type) ? flipped : narrowed(flipped, type);
    }
    if (is64Bit(type)) return routineFor64Bits('negate', site);
    if (isFloating(type)) return prefix('-', operands[0]);
    return narrowed(isSignedInteger(type) ? prefix('-', operands[0]) : infix(atom('0u'), '-', operands[0]), type);
  });
}

/** OpenCL takes a shift count modulo the lane's width. WGSL does so only for 32 bits, and Firefox not even then. */
function shiftCount({ type, operands: [, count], library }: Site): Code {
  const bits = laneBits(type);
  const countType = withElement(type, 'uint');
  if (count.values) {
    const masked = count.values.map((value) => BigInt(value) & BigInt(bits - 1));
    return emitLanes(countType, masked, library);
  }
  if (bits === 64) return infix(atom(`${primary(count)}.x`), '&', atom('63u'));
  const unsigned = isSignedInteger(type) ? call(numericTypeText(countType), count) : count;
  return infix(unsigned, '&', emitLanes(countType, [bits - 1], library));
}

function emitShift(operator: '<<' | '>>', site: Site): Code {
  const { type, operands, library } = site;
  const count = { ...shiftCount(site), type };
  if (is64Bit(type))
    return routineFor64Bits(OPERATOR_NAMES[operator], { type, operands: [operands[0], count], library });
  const shifted = infix(operands[0], operator, count);
  return operator === '<<' ? narrowed(shifted, type) : shifted;
}

/** WGSL rejects an integer division by a constant zero. Drivers fold float zeros without regard to NaN or their sign. */
function withZeroHidden(operand: Operand, operator: BinaryOperator, isLeft: boolean, { type, library }: Site): Operand {
  const zeros = operand.values?.map((value) => Number(value) === 0);
  if (!zeros?.includes(true)) return operand;
  const divides = !isLeft && (operator === '/' || operator === '%');
  if (!isFloating(type)) return divides ? atRunTime(operand, library) : operand;
  if (!divides && (zeros.includes(false) || library.fastMath)) return operand;
  return typed(laneByLane('opaque', { type, operands: [operand], library }, routine('cl_opaque')), type);
}

/** A `long` or `ulong` divided by a positive constant, through its reciprocal. */
function divideByConstant(operator: '/' | '%', divisor: bigint, { type, operands, library }: Site): Code {
  const name = `cl_${elementOf(type).name}_division_by`;
  const reciprocal = (): Code => emitLanes(withElement(type, 'ulong'), [(2n ** 64n - 1n) / divisor], library);
  const both =
    divisor <= 2n ** 31n
      ? call(library.use(`${name}_word`), ...operands)
      : call(library.use(name), ...operands, reciprocal());
  return atom(`${both.text}.${operator === '/' ? 'xy' : 'zw'}`);
}

function arithmeticIn64Bits(operator: BinaryOperator, site: Site): Code {
  const [name, constant] = [OPERATOR_NAMES[operator], site.operands[1].values?.[0]];
  if (!isFloating(site.type) && (operator === '/' || operator === '%') && constant !== undefined && constant > 0)
    return divideByConstant(operator, BigInt(constant), site);
  return routineFor64Bits(name, site);
}

function emitArithmetic(operator: BinaryOperator, site: Site): Code {
  if (is64Bit(site.type)) return arithmeticIn64Bits(operator, site);
  const [left, right] = site.operands.map((operand, index) => withZeroHidden(operand, operator, index === 0, site));
  // WGSL's arithmetic mixes vectors and scalars.
  const result = right.spread ? infix(left, operator, right.spread) : infix(left.spread ?? left, operator, right);
  const staysInRange = operator === '%' || (operator === '/' && !isSignedInteger(site.type));
  return staysInRange || isFloating(site.type) ? result : narrowed(result, site.type);
}

export function emitBinary(operator: BinaryOperator, whole: Site): Code {
  return componentwise(OPERATOR_NAMES[operator], whole, (site) => {
    if (operator === '<<' || operator === '>>') return emitShift(operator, site);
    if ('&|^'.includes(operator)) return infix(site.operands[0], operator, site.operands[1]);
    return emitArithmetic(operator, site);
  });
}

function compare64Bits(operator: CompareOperator, site: Site): Code {
  const [left, right] = site.operands;
  const swapped = { ...site, operands: [right, left] };
  const isDouble = isFloating(left.type);
  switch (operator) {
    case '==':
      return isDouble ? routineFor64Bits('equal', site) : call('all', infix(left, '==', right));
    case '!=':
      return isDouble ? prefix('!', routineFor64Bits('equal', site)) : call('any', infix(left, '!=', right));
    case '<':
      return routineFor64Bits('less', site);
    case '>':
      return routineFor64Bits('less', swapped);
    case '<=':
      return isDouble ? routineFor64Bits('less_equal', site) : prefix('!', routineFor64Bits('less', swapped));
    case '>=':
      return compare64Bits('<=', swapped);
  }
}

/** A `bool`, or a WGSL vector of them. */
function comparison(operator: CompareOperator, site: Site): Code {
  const [left, right] = site.operands;
  if (is64Bit(left.type)) return compare64Bits(operator, site);
  // WGSL's != is false for NaN on some drivers.
  const mayHoldNan = isFloating(left.type) && !site.library.fastMath;
  return operator === '!=' && mayHoldNan ? prefix('!', infix(left, '==', right)) : infix(left, operator, right);
}

/** The result of a test as OpenCL gives it: a `bool`, 1 for a scalar, or -1 in each lane of a vector. */
export function truthValue(name: string, whole: Site, test: (site: Site) => Code, spreading = componentwise): Code {
  return spreading(name, whole, (site) => {
    const { type, library } = site;
    const holds = test(site);
    if (elementOf(type).name === 'bool') return holds;
    if (is64Bit(type)) return call('select', atom('vec2u()'), emitLanes(type, [-1], library), holds);
    const number = call(numericTypeText(type), holds);
    return whole.type.kind === 'scalar' ? number : prefix('-', number);
  });
}

export function emitCompare(operator: CompareOperator, site: Site): Code {
  const [left, right] = site.operands;
  const isFloat = elementOf(left.type).name === 'float';
  if (isFloat && left.text === right.text && (operator === '==' || operator === '!=')) {
    // `x != x` is the usual test for NaN, and drivers fold it away.
    const isNan = routine('cl_isnan');
    const one = { ...site, operands: [left] };
    if (operator === '!=') return truthValue('isnan', one, isNan, laneByLane);
    return truthValue('is_number', one, (lane) => prefix('!', isNan(lane)), laneByLane);
  }
  return truthValue(OPERATOR_NAMES[operator], site, (lanes) => comparison(operator, lanes));
}

/** Compares a scalar or a WGSL vector with zero, giving `bool`s. */
export function compareWithZero(operator: CompareOperator, operand: Operand, { library }: Site): Code {
  const zero = isNativeVector(operand.type)
    ? { ...call(numericTypeText(operand.type)), type: operand.type }
    : constantOperand(operand.type, 0, library);
  return comparison(operator, { type: operand.type, operands: [operand, zero], library });
}
