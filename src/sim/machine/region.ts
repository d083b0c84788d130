/** A buffer, argument or variable with a place in the heap. A pointer is a region and an offset, never a bare address. */
import type { Variable } from '../../ir/tree';
import { VOID } from '../../ir/types';
import type { PlannedBuffer } from '../../pad/plan';
import type { Shadow } from '../checks/shadow';
import type { ObservedMemory } from '../observer';

export interface Region extends ObservedMemory {
  /** Where it starts in the heap or, if private, in a work-item's frame. */
  base: number;
  /** What a kernel sees when it turns a pointer into a number. */
  address: number;
  buffer: PlannedBuffer | undefined;
  /** The index of the kernel argument that it is. */
  argument: number | undefined;
  /** Absent where no race is possible. */
  shadow: Shadow | undefined;
}

type RegionDescription = Omit<Region, 'buffer' | 'argument' | 'shadow'> & Partial<Region>;

/** Gives every region the same shape, which keeps the code that reads them fast. */
export function createRegion(description: RegionDescription): Region {
  const { space, name, type, size, base, address, variable, buffer, argument } = description;
  const bufferName = buffer?.name;
  return { space, name, type, size, base, address, variable, buffer, bufferName, argument, shadow: undefined };
}

export const NULL_REGION = createRegion({ space: 'global', name: 'NULL', type: VOID, size: 0, base: 0, address: 0 });

/** What stays the same about a region from one launch to the next. */
export type Identity = PlannedBuffer | Variable | Region;

export const identityOf = (region: Region): Identity => region.buffer ?? region.variable ?? region;
