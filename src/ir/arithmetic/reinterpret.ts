/** `as_type`. */
import { readValue, writeValue } from '../bytes';
import { sizeOf, type NumericType, type ScalarName } from '../types';
import { conversion } from './conversions';
import { doubleBits, doubleFromBits, floatBits, floatFromBits } from './floats';
import { decodeHalf, encodeHalf } from './half';
import type { Implementation, LaneFunction } from './lanes';

/** Between scalars of one size. */
export function reinterpretLane(from: ScalarName, to: ScalarName): LaneFunction {
  if (from === to) return (value) => value;
  if (to === 'float') return floatFromBits;
  if (to === 'double') return doubleFromBits;
  if (to === 'half') return decodeHalf;
  if (from === 'float') return to === 'uint' ? floatBits : (value) => floatBits(value) | 0;
  const wrap = conversion(to, to);
  if (from === 'double') return (value) => wrap(doubleBits(value) as never);
  return from === 'half' ? (value) => wrap(encodeHalf(value, 'rte') as never) : wrap;
}

/** Between types of one size but different numbers of lanes. */
export function reinterpretWhole(from: NumericType, to: NumericType): Implementation {
  const view = new DataView(new ArrayBuffer(sizeOf(from)));
  return (value) => {
    writeValue(view, 0, from, value);
    return readValue(view, 0, to);
  };
}
