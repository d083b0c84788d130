/** The recent reads of unwritten cells. A correct kernel may make millions, so one becomes an object only when asked for. */
import { variableOf } from '../../ir/analysis/variables';
import type { Span } from '../../ir/diagnostic';
import { roundUp } from '../../ir/types';
import type { Machine } from '../machine/machine';
import type { Use } from '../machine/monitor';
import { valueMask } from '../machine/padding';
import type { Region } from '../machine/region';
import { READ_FLAGS, REGISTERS, RING, UNSET_READ } from '../machine/registers';
import type { Occasion, Site } from '../machine/sites';
import { WordLog, type LogStore } from './logs';
import { Taints } from './taints';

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

/**
 * Whether a lane or member was read only as part of the whole. One that the kernel names is wanted, and so is one that
 * it updates, as in `sum += v`.
 */
function isCarriedAlong({ type, place, statement }: Site): boolean {
  if (type.kind === 'scalar' || type.kind === 'pointer' || !place || place.kind === 'lanes') return false;
  if (statement?.kind !== 'store') return true;
  const variable = variableOf(place);
  return statement.place !== place && (!variable || variable !== variableOf(statement.place));
}

class Ring extends WordLog {
  /** For the slots whose reads have been asked for. */
  readonly objects: UnsetRead[] = [];
  readonly isCarriedAlong: boolean;
  /** A slot is written before it is read. */
  readonly zeros = RING.mask;

  constructor(
    readonly site: Site,
    /** For reads with no record, as of a variable that is not in memory. */
    readonly firstRegion: Region,
    private readonly readsStart: number,
    length: number,
  ) {
    super(readsStart + length * UNSET_READ.bytes);
    this.isCarriedAlong = isCarriedAlong(site);
  }

  /** Of a slot's first word. */
  indexOf(slot: number): number {
    return (this.readsStart + slot * UNSET_READ.bytes) >> 2;
  }
}

/** Of one launch. Compiled code adds to the rings too: see `compile/marks.ts`. */
export class UnsetReads {
  readonly ringSize: number;
  private readonly rings: Ring[] = [];
  private madeTaints: Taints | undefined = undefined;

  constructor(
    private readonly machine: Machine,
    private readonly logs: LogStore,
    siteCount: number,
  ) {
    this.ringSize = Math.min(RING_SIZE, Math.floor(MAX_READS / siteCount));
  }

  get taints(): Taints {
    if (this.madeTaints) return this.madeTaints;
    const { tables, workspace } = this.machine;
    this.logs.add((this.madeTaints = new Taints(workspace)));
    const address = this.logs.addressOf(this.madeTaints);
    tables.set(REGISTERS.taints, address && address - workspace.base);
    return this.madeTaints;
  }

  discard(): void {
    this.machine.tables.set(REGISTERS.taints, 0);
    this.rings.forEach((ring) => this.logs.remove(ring));
    if (this.madeTaints) this.logs.remove(this.madeTaints);
  }

  /** Gives its taint. */
  add(site: Site, region: Region, offset: number, size: number, isLeftOut: boolean): number {
    const { machine } = this;
    const ring = this.ringOf(site, region);
    const { words } = ring;
    const slot = words[RING.next >> 2];
    const at = ring.indexOf(slot);
    words[RING.next >> 2] = slot + 1 < this.ringSize ? slot + 1 : 0;
    words[at + (UNSET_READ.record >> 2)] = region === ring.firstRegion ? 0 : machine.tables.recordOf(region);
    words[at + (UNSET_READ.offset >> 2)] = offset;
    words[at + (UNSET_READ.group >> 2)] = machine.group;
    words[at + (UNSET_READ.phase >> 2)] = machine.phase;
    words[at + (UNSET_READ.details >> 2)] = (size << 16) | (machine.item << 2) | (isLeftOut ? READ_FLAGS.isLeftOut : 0);
    return ((slot << 16) | site.id) + 1;
  }

  isCarriedAlong(taint: number): boolean {
    return this.rings[(taint - 1) & 0xffff].isCarriedAlong;
  }

  readOf(taint: number): UnsetRead {
    const ring = this.rings[(taint - 1) & 0xffff];
    const { site, words, objects } = ring;
    const slot = (taint - 1) >> 16;
    const field = (offset: number): number => words[ring.indexOf(slot) + (offset >> 2)] >>> 0;
    const details = field(UNSET_READ.details);
    if (details & READ_FLAGS.hasObject) return objects[slot];
    words[ring.indexOf(slot) + (UNSET_READ.details >> 2)] |= READ_FLAGS.hasObject;
    const { launch, launchIndex, tables } = this.machine;
    const [record, item] = [field(UNSET_READ.record), (details & 0xffff) >> 2];
    return (objects[slot] = {
      site,
      region: record ? tables.regionAt(record) : ring.firstRegion,
      offset: field(UNSET_READ.offset),
      size: details >> 16,
      isLeftOut: (details & READ_FLAGS.isLeftOut) !== 0,
      at: { launch, launchIndex, group: field(UNSET_READ.group), phase: field(UNSET_READ.phase), item },
      use: undefined,
    });
  }

  /** Once a site has one, compiled code needs the monitor less. */
  ringOf(site: Site, region: Region): Ring {
    if (this.rings[site.id]) return this.rings[site.id];
    const mask = valueMask(site.type);
    const readsStart = RING.mask + roundUp(mask.length, 4);
    const ring = new Ring(site, region, readsStart, this.ringSize);
    this.logs.add(ring);
    this.machine.tables.setRing(site, this.logs.addressOf(ring));
    const { words } = ring;
    words[RING.length >> 2] = this.ringSize;
    words[RING.reads >> 2] = readsStart;
    new Uint8Array(words.buffer, words.byteOffset + RING.mask).set(mask);
    return (this.rings[site.id] = ring);
  }
}
