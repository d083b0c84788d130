/** Which pixels a sampler takes along one axis. src/wgsl/images/sampling.wgsl does the same on the GPU. */
import { rint } from '../arithmetic/floats';
import { clampTo } from '../arithmetic/integers';
import { SAMPLER_BITS } from '../launch';

const { floor, fround } = Math;
const { ADDRESS_CLAMP, ADDRESS_CLAMP_TO_EDGE, ADDRESS_MIRRORED_REPEAT, ADDRESS_REPEAT } = SAMPLER_BITS;

export const addressingOf = (sampler: number): number =>
  sampler & (ADDRESS_CLAMP | ADDRESS_CLAMP_TO_EDGE | ADDRESS_MIRRORED_REPEAT);

/** The two pixels to blend, and the weight of the second. */
export interface Taps {
  first: number;
  second: number;
  weight: number;
}

export const onePixel = (index: number): Taps => ({ first: index, second: index, weight: 0 });

const modulo = (value: number, period: number): number => ((value % period) + period) % period;

/** Stays outside the image under `CLK_ADDRESS_CLAMP` and `CLK_ADDRESS_NONE`. */
export function addressed(index: number, size: number, sampler: number): number {
  switch (addressingOf(sampler)) {
    case ADDRESS_CLAMP_TO_EDGE:
      return clampTo(index, 0, size - 1);
    case ADDRESS_REPEAT:
      return modulo(index, size);
    case ADDRESS_MIRRORED_REPEAT:
      return Math.min(modulo(index, 2 * size), modulo(-1 - index, 2 * size));
    default:
      return index;
  }
}

/** Far enough outside any image, and within an `int`. */
const FARTHEST = 2 ** 30;

function inPixels(coordinate: number, size: number, sampler: number): number {
  if (!(sampler & SAMPLER_BITS.NORMALIZED_COORDS_TRUE)) return coordinate;
  switch (addressingOf(sampler)) {
    case ADDRESS_REPEAT:
      return fround(fround(coordinate - floor(coordinate)) * size);
    case ADDRESS_MIRRORED_REPEAT:
      return fround(Math.abs(coordinate - 2 * rint(coordinate / 2)) * size);
    default:
      return fround(coordinate * size);
  }
}

export function tapsAlong(coordinate: number, size: number, sampler: number): Taps {
  const position = clampTo(inPixels(coordinate, size, sampler) || 0, -FARTHEST, FARTHEST);
  if (!(sampler & SAMPLER_BITS.FILTER_LINEAR)) return onePixel(addressed(floor(position), size, sampler));
  const fromCentre = fround(position - 0.5);
  const index = floor(fromCentre);
  return {
    first: addressed(index, size, sampler),
    second: addressed(index + 1, size, sampler),
    weight: fromCentre - index,
  };
}
