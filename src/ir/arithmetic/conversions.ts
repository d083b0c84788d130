/** Casts and `convert_type`, with saturation and the four roundings, on one lane. */
import type { Rounding, Scalar } from '../tree';
import type { IntegerName, ScalarName } from '../types';
import { adjacentDouble, adjacentFloat, ROUND_TO_WHOLE } from './floats';
import { roundToHalf } from './half';
import { clampTo, INTEGER_RANGES, isIntegerName, WRAP, WRAP_LONG } from './integers';
import { isLong } from './lanes';

type Conversion = (value: never) => Scalar;

export interface ConversionMode {
  saturate?: boolean;
  rounding?: Rounding;
}

function integerToInteger(from: ScalarName, to: IntegerName, saturate: boolean): Conversion {
  const { min, max } = INTEGER_RANGES[to];
  if (isLong(to)) {
    const wrap = WRAP_LONG[to];
    return saturate ? (value) => clampTo(BigInt(value), min, max) : (value) => wrap(BigInt(value));
  }
  const [low, high, wrap] = [Number(min), Number(max), WRAP[to]];
  if (saturate) return (value) => clampTo(Number(value), low, high);
  return isLong(from) ? (value) => wrap(Number(BigInt.asIntN(32, value))) : wrap;
}

/** Out of range, a plain cast is undefined. Like a GPU, it saturates, to an `int` where the type is narrower. */
function floatingToInteger(to: IntegerName, saturate: boolean, rounding: Rounding): Conversion {
  const round = ROUND_TO_WHOLE[rounding];
  const { min, max } = INTEGER_RANGES[saturate || INTEGER_RANGES[to].bits >= 32 ? to : 'int'];
  const [low, high] = [Number(min), Number(max)];
  if (isLong(to)) {
    return (value: number) => (value >= high ? max : value <= low ? min : BigInt(round(value) || 0));
  }
  const wrap = WRAP[to];
  return (value: number) => wrap(value >= high ? high : value <= low ? low : round(value));
}

/** Going through a double would round twice, so the bits that a double drops are first gathered into one. */
function longToFloat(value: bigint): number {
  const nearest = Number(value);
  if (Number.isSafeInteger(nearest)) return Math.fround(nearest);
  const sticky = (value & 0x7ffn) === 0n ? 0n : 1n;
  return Math.fround(Number((value >> 11n) | sticky) * 2 ** 11);
}

function toFloating(from: ScalarName, to: 'float' | 'double', rounding: Rounding): Conversion {
  const toNearest: (value: never) => number = to === 'double' ? Number : isLong(from) ? longToFloat : Math.fround;
  if (rounding === 'rte') return toNearest;
  const adjacent = to === 'double' ? adjacentDouble : adjacentFloat;
  return (value) => {
    const exact: Scalar = value;
    const nearest = toNearest(value);
    const isUp = rounding === 'rtz' ? exact < 0 : rounding === 'rtp';
    return (isUp ? nearest < exact : nearest > exact) ? adjacent(nearest, isUp) : nearest;
  };
}

export function conversion(from: ScalarName, to: ScalarName, mode: ConversionMode = {}): Conversion {
  const { saturate = false, rounding } = mode;
  if (to === 'bool') return (value) => (Number(value) === 0 ? 0 : 1);
  if (to === 'half') return (value) => roundToHalf(Number(value), rounding);
  if (to === 'float' || to === 'double') return toFloating(from, to, rounding ?? 'rte');
  if (from === 'bool' || isIntegerName(from)) return integerToInteger(from, to, saturate);
  return floatingToInteger(to, saturate, rounding ?? 'rtz');
}

/** Any number as a value of the type. Whole numbers wrap. */
export function scalarOf(name: ScalarName, value: Scalar): Scalar {
  const from = typeof value === 'bigint' ? 'long' : Number.isInteger(value) ? 'int' : 'double';
  return conversion(from, name)(value as never);
}
