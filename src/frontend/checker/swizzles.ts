/** The names of a vector's components. */
import { VECTOR_LENGTHS } from '../../ir/types';

export const HALVES = ['lo', 'hi', 'even', 'odd'];

function namedLanes(name: string): number[] | undefined {
  if (/^s[\da-f]+$/i.test(name)) return [...name.slice(1)].map((digit) => parseInt(digit, 16));
  const letters = ['xyzw', 'rgba'].find((set) => [...name].every((letter) => set.includes(letter)));
  return letters ? [...name].map((letter) => letters.indexOf(letter)) : undefined;
}

/** The lanes that `.name` picks from a vector, if it is valid. */
export function swizzleLanes(name: string, length: number): number[] | undefined {
  if (HALVES.includes(name)) {
    const half = Math.ceil(length / 2);
    const laneAt = (index: number): number => ({ lo: index, hi: half + index, even: 2 * index })[name] ?? 2 * index + 1;
    return Array.from({ length: half }, (_, index) => laneAt(index));
  }
  const lanes = namedLanes(name);
  const isValid =
    lanes?.every((lane) => lane < length) && (lanes.length === 1 || VECTOR_LENGTHS.includes(lanes.length));
  return isValid ? lanes : undefined;
}

export function componentNames(length: number): string[] {
  const numbered = Array.from({ length }, (_, lane) => `s${lane.toString(16)}`);
  return [...(length <= 4 ? 'xyzw'.slice(0, length) : ''), ...numbered];
}
