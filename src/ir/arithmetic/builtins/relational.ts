/** OpenCL's relational functions, and those that choose bits or lanes. */
import type { ExpressionOf, Scalar, Value } from '../../tree';
import type { ScalarName } from '../../types';
import { doubleBits, doubleFromBits, floatBits, floatFromBits, hasSignBit } from '../floats';
import { INTEGER_RANGES, isIntegerName, WRAP } from '../integers';
import { answering, isLong, operandElement, type Implementation, type LaneFunction } from '../lanes';
import { COMPARISONS } from '../operators';

const TESTS: Record<string, (a: number, b: number) => boolean> = {
  isequal: COMPARISONS['=='],
  isnotequal: COMPARISONS['!='],
  isgreater: COMPARISONS['>'],
  isgreaterequal: COMPARISONS['>='],
  isless: COMPARISONS['<'],
  islessequal: COMPARISONS['<='],
  islessgreater: (a, b) => a < b || a > b,
  isfinite: Number.isFinite,
  isinf: (a) => Math.abs(a) === Infinity,
  isnan: Number.isNaN,
  isordered: (a, b) => !Number.isNaN(a) && !Number.isNaN(b),
  isunordered: (a, b) => Number.isNaN(a) || Number.isNaN(b),
  signbit: hasSignBit,
};

const mixBits = (a: number, b: number, mask: number): number => (a & ~mask) | (b & mask);
const mixLongBits = (a: bigint, b: bigint, mask: bigint): bigint => (a & ~mask) | (b & mask);

function bitselect(type: ScalarName): LaneFunction {
  if (type === 'float') return (a, b, c) => floatFromBits(mixBits(floatBits(a), floatBits(b), floatBits(c)));
  if (type === 'double') return (a, b, c) => doubleFromBits(mixLongBits(doubleBits(a), doubleBits(b), doubleBits(c)));
  if (isLong(type)) return mixLongBits;
  const wrap = WRAP[type];
  return (a, b, c) => wrap(mixBits(a, b, c));
}

function topBitTest(type: ScalarName): (lane: Scalar) => boolean {
  if (!isIntegerName(type) || INTEGER_RANGES[type].isSigned) return (lane) => lane < 0;
  const topBit = 2 ** (INTEGER_RANGES[type].bits - 1);
  return (lane) => lane >= topBit;
}

export function relationalBuiltin(call: ExpressionOf<'builtin'>): LaneFunction | undefined {
  const element = operandElement(call);
  switch (call.name) {
    case 'bitselect':
      return bitselect(element);
    case 'select': {
      if (call.type.kind === 'scalar') return (a, b, condition) => (condition ? b : a);
      const hasTopBit = topBitTest(operandElement(call, 2));
      return (a, b, condition) => (hasTopBit(condition) ? b : a);
    }
    case 'isnormal': {
      const smallest = element === 'double' ? 2 ** -1022 : 2 ** -126;
      return answering((a) => Number.isFinite(a) && Math.abs(a) >= smallest, call.type);
    }
    default:
      return call.name in TESTS ? answering(TESTS[call.name], call.type) : undefined;
  }
}

/** The sources hold a power of two of lanes, and only as many bits of each index count. */
function shuffle(sources: Value, indices: Value): Value {
  const lanes = sources as Scalar[];
  const lowBits = (index: Scalar): number => (typeof index === 'bigint' ? Number(index & 31n) : index);
  return (indices as Scalar[]).map((index) => lanes[lowBits(index) & (lanes.length - 1)]);
}

export function vectorBuiltin(call: ExpressionOf<'builtin'>): Implementation | undefined {
  const hasTopBit = topBitTest(operandElement(call));
  switch (call.name) {
    case 'any':
    case 'all': {
      if (call.operands[0].type.kind === 'scalar') return (value) => Number(hasTopBit(value as Scalar));
      const quantifier = call.name === 'any' ? 'some' : 'every';
      return (vector) => Number((vector as Scalar[])[quantifier](hasTopBit));
    }
    case 'shuffle':
      return shuffle;
    case 'shuffle2':
      return (first, second, indices) => shuffle((first as Value[]).concat(second), indices);
    default:
      return undefined;
  }
}
