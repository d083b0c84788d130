/** The recent reads of unwritten cells. A correct kernel may make millions, so one becomes an object only when asked for. */
import type { Span } from '../../ir/diagnostic';
import type { Machine } from '../machine/machine';
import type { Use } from '../machine/monitor';
import type { Region } from '../machine/region';
import type { Occasion, Site } from '../machine/sites';

export interface UnsetRead {
  site: Site;
  region: Region;
  offset: number;
  size: number;
  at: Occasion;
  isLeftOut: boolean;
  use?: { kind: Use; span: Span; item: number };
}

/** A taint is a site's id and a slot in that site's ring of recent reads. */
const RING_SIZE = 1 << 14;
/** The rings of a kernel with many sites are smaller, so that together they hold no more than this. */
const MAX_READS = 1 << 20;
/** The offset, size, `isLeftOut`, group, phase and work-item. */
const FIELDS = 6;

interface Ring {
  site: Site;
  next: number;
  numbers: Float64Array;
  /** For each slot its region, until the read has been asked for. */
  reads: (Region | UnsetRead)[];
}

/** Of one launch. */
export class UnsetReads {
  readonly ringSize: number;
  private readonly rings: Ring[] = [];

  constructor(
    private readonly machine: Machine,
    siteCount: number,
  ) {
    this.ringSize = Math.min(RING_SIZE, Math.floor(MAX_READS / siteCount));
  }

  /** Gives its taint. */
  add(site: Site, region: Region, offset: number, size: number, isLeftOut: boolean): number {
    const { machine, ringSize } = this;
    const ring = (this.rings[site.id] ??= { site, next: 0, numbers: new Float64Array(FIELDS * ringSize), reads: [] });
    const { numbers, next: slot } = ring;
    const at = FIELDS * slot;
    ring.next = slot + 1 < ringSize ? slot + 1 : 0;
    ring.reads[slot] = region;
    numbers[at] = offset;
    numbers[at + 1] = size;
    numbers[at + 2] = isLeftOut ? 1 : 0;
    numbers[at + 3] = machine.group;
    numbers[at + 4] = machine.phase;
    numbers[at + 5] = machine.item;
    return ((slot << 16) | site.id) + 1;
  }

  siteOf(taint: number): Site {
    return this.rings[(taint - 1) & 0xffff].site;
  }

  readOf(taint: number): UnsetRead {
    const { site, numbers, reads } = this.rings[(taint - 1) & 0xffff];
    const slot = (taint - 1) >> 16;
    const region = reads[slot];
    if ('site' in region) return region;
    const at = FIELDS * slot;
    const { launch, launchIndex } = this.machine;
    return (reads[slot] = {
      site,
      region,
      offset: numbers[at],
      size: numbers[at + 1],
      isLeftOut: numbers[at + 2] === 1,
      at: { launch, launchIndex, group: numbers[at + 3], phase: numbers[at + 4], item: numbers[at + 5] },
      use: undefined,
    });
  }
}
