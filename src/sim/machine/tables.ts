/**
 * What compiled code needs for one launch, in one block of the heap. Below an origin lies a record for each region.
 * Above it lie the arrivals, then the kernel's own cells, such as its arguments and sites, then each work-item's state.
 */
import { writeScalar } from '../../ir/bytes';
import type { Scalar } from '../../ir/tree';
import type { Block } from './blocks';
import type { Heap } from './heap';
import { describeImage } from './images';
import type { CompiledKernel } from './kernel';
import { NULL_REGION, type Region } from './region';
import { ARRIVALS, REGION_RECORD, REGISTERS, SITE_RECORD } from './registers';
import type { AccessKind, Site } from './sites';

/** From the origin. */
export const recordOffset = ({ index }: Region): number => -(index + 1) * REGION_RECORD.bytes;

export class Tables {
  block: Block;
  origin = 0;
  private regions: Region[] = [];

  constructor(private readonly heap: Heap) {
    this.block = heap.take(0);
  }

  /** Compiled code may at first reach none of the regions by itself. */
  startLaunch({ sites, cellsEnd, stateSize }: CompiledKernel, regions: Region[], items: number): void {
    const { heap } = this;
    this.regions = [];
    for (const region of regions) this.regions[region.index] = region;
    const below = this.regions.length * REGION_RECORD.bytes;
    const size = below + cellsEnd + stateSize * items;
    if (size > this.block.size) {
      const larger = heap.take(size);
      heap.giveBack(this.block);
      this.block = larger;
    }
    const origin = (this.origin = this.block.base + below);
    heap.bytes.fill(0, this.block.base, origin).fill(0, origin + ARRIVALS.bytes, origin + cellsEnd);
    this.set(REGISTERS.tables, origin);
    for (const site of sites) this.set(origin + site.cell + SITE_RECORD.id, site.id);
    for (const region of regions) {
      const record = this.recordOf(region);
      this.set(record + REGION_RECORD.base, region.base);
      this.set(record + REGION_RECORD.size, region.size);
      this.set(record + REGION_RECORD.address, region.address);
      this.set(record + REGION_RECORD.lifeFlag, (region.lifeFlag ?? -1) + 1);
      const layout = region.buffer?.image;
      if (layout) for (const [offset, words] of describeImage(layout)) heap.words.set(words, (record + offset) >> 2);
    }
  }

  set(address: number, word: number): void {
    this.heap.words[address >> 2] = word;
  }

  setArguments({ argumentCells }: CompiledKernel, values: Scalar[]): void {
    argumentCells.forEach(({ cell, kind }, index) =>
      writeScalar(this.heap.view, this.origin + cell, kind, values[index]),
    );
  }

  recordOf(region: Region): number {
    return region === NULL_REGION ? REGISTERS.nullRecord : this.origin + recordOffset(region);
  }

  regionAt(record: number): Region {
    return record === REGISTERS.nullRecord
      ? NULL_REGION
      : this.regions[(this.origin - record) / REGION_RECORD.bytes - 1];
  }

  /** Whether compiled code may make accesses of this kind by itself, where it sees nothing wrong with them. */
  permit(region: Region, kind: AccessKind, isPermitted: boolean): void {
    this.set(this.recordOf(region) + REGION_RECORD.reach[kind], isPermitted ? region.size : 0);
  }

  /** While a site is sampled, the monitor is told of its every access. */
  setSamplesLeft(site: Site, count: number): void {
    site.samplesLeft = count;
    this.set(this.origin + site.cell + SITE_RECORD.sampling, count > 0 ? -1 : 0);
  }

  /** Leaves one work-item out of a site's sample, or with `undefined` none. */
  passOver(site: Site, item: number | undefined): void {
    this.set(this.origin + site.cell + SITE_RECORD.sampling, item === undefined ? -1 : item + 1);
  }

  setRing(site: Site, address: number): void {
    this.set(this.origin + site.cell + SITE_RECORD.ring, address);
  }

  /** Its accesses in this launch. */
  countOf(site: Site): number {
    const { words } = this.heap;
    const at = (this.origin + site.counter) >> 2;
    return (words[at] >>> 0) + words[at + 1] * 2 ** 32;
  }

  addCount(site: Site, count: number): void {
    this.heap.view.setBigInt64(this.origin + site.counter, BigInt(this.countOf(site) + count), true);
  }
}
