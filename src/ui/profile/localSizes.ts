/** The other local sizes worth timing for one launch. */
import type { Size3 } from '../../ir/diagnostic';
import type { LaunchLayout } from '../../pad/layout';
import { named, type Pad } from '../../pad/schema';

export interface Variant {
  localSize: number[];
  /** Gives a pad this local size. */
  apply(pad: Pad): Pad;
}

const SHAPES: Record<number, number[][]> = {
  1: [[16], [32], [64], [128], [256], [512], [1024]],
  2: [
    [4, 4],
    [8, 8],
    [16, 4],
    [16, 16],
    [32, 4],
    [32, 8],
    [64, 4],
    [32, 32],
  ],
  3: [
    [4, 4, 2],
    [4, 4, 4],
    [8, 8, 1],
    [8, 8, 4],
    [32, 4, 2],
    [8, 8, 8],
  ],
};
const SQUARE_SIDES = [4, 8, 16, 32];

const divides = (local: number[], global: Size3): boolean => local.every((size, axis) => global[axis] % size === 0);

/**
 * Where the local size is one named value, such as `TILE`, that value is what varies, since the source and the other
 * sizes depend on it too.
 */
export function variantsOf(pad: Pad, launch: number, { workDim, globalSize, localSize }: LaunchLayout): Variant[] {
  const present = localSize.slice(0, workDim);
  const stated = pad.launches[launch].local ?? [];
  const name = String(stated[0]);
  const isNamed = named(pad.values, name) !== undefined && stated.every((size) => size === name);
  const shapes = isNamed && workDim > 1 ? SQUARE_SIDES.map((side) => present.map(() => side)) : SHAPES[workDim];
  const volume = (shape: number[]): number => shape.reduce((a, b) => a * b);
  const others = shapes.filter((shape) => shape.join() !== present.join() && divides(shape, globalSize));

  const withSize = (local: number[]) => (base: Pad) =>
    isNamed
      ? { ...base, values: { ...base.values, [name]: local[0] } }
      : { ...base, launches: base.launches.map((each, index) => (index === launch ? { ...each, local } : each)) };
  return [present, ...others]
    .sort((a, b) => volume(a) - volume(b))
    .map((local) => ({ localSize: local, apply: withSize(local) }));
}
