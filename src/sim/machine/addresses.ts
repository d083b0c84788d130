/** Pointers as 32-bit numbers, for casts and for storing them in memory, and the way back to their regions. */
import { fail } from '../../ir/diagnostic';
import type { MemoryObject } from '../../ir/launch';
import { roundUp, type AddressSpace } from '../../ir/types';
import { ALIGNMENT } from './heap';
import { NULL_REGION, type Region } from './region';

/** An address further than this from every region belongs to none. */
const REACH = 1 << 21;
/** Buffers lie far apart, so that a pointer that has strayed as a number is still nearest to its own. */
const BUFFER_GAP = 1 << 23;
/** Leaves the low addresses to the variables of any ordinary kernel. */
const FIRST_BUFFER = 1 << 26;
const LAST_ADDRESS = 2 ** 32 - REACH;
const MAX_STRAYS = 1 << 16;

const distance = ({ address: start, size }: Region, address: number): number =>
  Math.max(0, start - address, address - start - size);

export class Addresses {
  private regions: Region[] = [];
  /** Sorted when first needed. Private memory has addresses of its own, as it has on a GPU. */
  private inOrder: { shared?: Region[]; own?: Region[] } = {};
  /** The regions of pointers that were out of bounds when they became numbers. */
  private readonly strays = new Map<number, Region>();

  private ofBuffers = new WeakMap<MemoryObject, number>();
  private nextBuffer = FIRST_BUFFER;

  /** Gives the buffers among the regions their addresses, none below `lowest`. */
  startLaunch(regions: Region[], lowest: number): void {
    const buffers = regions.filter(({ buffer }) => buffer);
    if (!this.place(buffers, lowest, BUFFER_GAP)) {
      // OpenCL promises no address from one launch to the next, so all may be given out again.
      [this.ofBuffers, this.nextBuffer] = [new WeakMap(), FIRST_BUFFER];
      const bytes = buffers.reduce((sum, { size }) => sum + size, 0);
      const gap = Math.min(BUFFER_GAP, (LAST_ADDRESS - Math.max(lowest, FIRST_BUFFER) - bytes) / (2 * buffers.length));
      if (gap < 0 || !this.place(buffers, lowest, gap)) fail('limit', 'The arguments of one launch exceed 4 GiB.');
    }
    this.regions = regions;
    this.inOrder = {};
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
    const region =
      stray ??
      nearest(
        space === 'private' ? (this.inOrder.own ??= this.sorted(true)) : (this.inOrder.shared ??= this.sorted(false)),
        address,
      );
    const isBuffer = (candidate: AddressSpace): boolean => candidate === 'global' || candidate === 'constant';
    return region.space === space || (isBuffer(region.space) && isBuffer(space)) ? region : NULL_REGION;
  }

  private sorted(arePrivate: boolean): Region[] {
    return this.regions
      .filter(({ space }) => (space === 'private') === arePrivate)
      .sort((a, b) => a.address - b.address);
  }

  /** A buffer keeps the address that it had in an earlier launch. False if the addresses have run out. */
  private place(buffers: Region[], lowest: number, gap: number): boolean {
    for (const region of buffers) {
      region.address = this.ofBuffers.get(region.buffer!) ?? 0;
      if (region.address >= Math.max(lowest, FIRST_BUFFER)) continue;
      region.address = roundUp(Math.max(this.nextBuffer, lowest) + gap, ALIGNMENT);
      this.nextBuffer = region.address + region.size;
      this.ofBuffers.set(region.buffer!, region.address);
    }
    return this.nextBuffer <= LAST_ADDRESS;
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
