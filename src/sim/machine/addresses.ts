/** Pointers as 32-bit numbers, for casts and for storing them in memory, and the way back to their regions. */
import type { AddressSpace } from '../../ir/types';
import { NULL_REGION, type Region } from './region';

/** An address further than this from every region belongs to none. */
const REACH = 1 << 21;
const MAX_STRAYS = 1 << 16;

const distance = ({ address: start, size }: Region, address: number): number =>
  Math.max(0, start - address, address - start - size);

export class Addresses {
  /** Private memory has addresses of its own, as it has on a GPU. */
  private shared: Region[] = [];
  private own: Region[] = [];
  /** The regions of pointers that were out of bounds when they became numbers. */
  private readonly strays = new Map<number, Region>();

  constructor(private readonly constants: Region[]) {}

  startLaunch(regions: Region[]): void {
    const inOrder = [...regions, ...this.constants].sort((a, b) => a.address - b.address);
    this.shared = inOrder.filter((region) => region.space !== 'private');
    this.own = inOrder.filter((region) => region.space === 'private');
    this.strays.clear();
  }

  of(region: Region, offset: number): number {
    const address = (region.address + offset) >>> 0;
    if (offset < 0 || offset > region.size) {
      if (this.strays.size === MAX_STRAYS) this.strays.clear();
      this.strays.set(address, region);
    } else if (this.strays.size > 0) this.strays.delete(address);
    return address;
  }

  regionAt(address: number, space: AddressSpace): Region {
    const stray = this.strays.size > 0 ? this.strays.get(address) : undefined;
    if (address === 0) return NULL_REGION;
    const region = stray ?? nearest(space === 'private' ? this.own : this.shared, address);
    const isBuffer = (candidate: AddressSpace): boolean => candidate === 'global' || candidate === 'constant';
    return region.space === space || (isBuffer(region.space) && isBuffer(space)) ? region : NULL_REGION;
  }
}

function nearest(regions: Region[], address: number): Region {
  let [low, high] = [0, regions.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (regions[middle].address <= address) low = middle;
    else high = middle;
  }
  if (high < 0) return NULL_REGION;
  const region = distance(regions[low], address) <= distance(regions[high], address) ? regions[low] : regions[high];
  return distance(region, address) <= Math.min(REACH, address) ? region : NULL_REGION;
}
