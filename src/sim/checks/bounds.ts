/** Accesses that are out of bounds, through a null pointer, misaligned, or write to constant memory. */
import type { Span } from '../../ir/diagnostic';
import type { Place } from '../../ir/tree';
import { elementOf, isNumeric, sameType, sizeOf } from '../../ir/types';
import type { Machine } from '../machine/machine';
import { isOpenEnded, stepsTo, structOf } from '../machine/places';
import { identityOf, NULL_REGION, type Identity, type Region } from '../machine/region';
import { SINK, ZEROS } from '../machine/registers';
import type { Occasion, Site } from '../machine/sites';
import type { UnsetChecker } from './uninitialized';

type StrayKind =
  | 'outside'
  | 'null'
  | 'misaligned'
  | 'constant'
  | 'dangling'
  /** A pointer has left the member that it came from, but not the region. */
  | 'member'
  /** These two work on every device: an index that leaves its row, and members of one type used as an array. */
  | 'flat'
  | 'neighbour';

export const isTolerated = (kind: StrayKind): boolean => kind === 'flat' || kind === 'neighbour';

export interface Stray {
  region: Region;
  site: Site;
  offset: number;
  at: Occasion;
  /** Where an index is outside its own array, or a pixel outside its image: the indices, outermost first. */
  indices?: number[];
}

/** All strays of one kind from one region. */
export interface BoundsFinding {
  kind: StrayKind;
  first: Stray;
  /** The first at each site. */
  bySite: Map<Site, Stray>;
  count: number;
  /** The bytes that the first one's launch would have needed. */
  lowest: number;
  end: number;
}

const STRAY_STEPS = 60;

function kindOf(region: Region, offset: number, site: Site): StrayKind {
  if (region === NULL_REGION) return 'null';
  if (offset < 0 || offset + site.size > region.size) return 'outside';
  if ((offset & site.alignmentMask) !== 0) return 'misaligned';
  return offset < region.start || offset + site.size > region.end ? 'member' : 'constant';
}

/** Whether each run of indices, taken together, stays inside its array of arrays. */
function staysInArrays(place: Place, indices: number[]): boolean {
  let [next, offset, size] = [0, 0, Infinity];
  return stepsTo(place).every((step, position, steps) => {
    if (step.kind !== 'element') return true;
    const [index, { base }] = [indices[next++], step];
    if (base.type.kind === 'vector') return index >= 0 && index < base.type.length;
    // A pointer to a row may point into an array of any size, and the region is all that is known of that.
    if (base.kind === 'deref') [offset, size] = [NaN, Infinity];
    else if (base.kind !== 'element') [offset, size] = [0, isOpenEnded(base) ? Infinity : sizeOf(base.type)];
    offset += index * sizeOf(step.type);
    const isLast = step.type.kind !== 'array' || position === steps.length - 1;
    return !isLast || !(offset < 0 || offset >= size);
  });
}

export class BoundsChecker {
  private readonly findings = new Map<Identity | Span, Partial<Record<StrayKind, BoundsFinding>>>();

  constructor(
    private readonly machine: Machine,
    private readonly unset: UnsetChecker,
  ) {}

  get found(): BoundsFinding[] {
    // An index that also leaves the whole array was no trick.
    return [...this.findings.values()].flatMap((kinds) =>
      Object.values(kinds).filter(({ kind }) => !isTolerated(kind) || !(kinds.outside ?? kinds.member)),
    );
  }

  /**
   * Gives the address to use instead. As on a GPU, a vector is still read or written if it is aligned only as its lanes
   * are, or if it starts inside a buffer and ends in the padding behind it.
   */
  stray(region: Region, offset: number, site: Site, item = this.machine.item): number {
    const kind = kindOf(region, offset, site);
    this.report(kind, region, offset, site, item);
    const laneSize = isNumeric(site.type) ? sizeOf(elementOf(site.type)) : site.size;
    const startsInside = site.type.kind === 'vector' && offset >= 0 && offset < region.size && offset % site.size === 0;
    const isPossible =
      kind === 'member' ||
      (kind === 'misaligned' ? offset % laneSize === 0 : kind === 'outside' && startsInside && !!region.buffer);
    // The lanes past the end are unwritten only because they are out of bounds.
    if (kind === 'member' || (kind === 'outside' && isPossible)) this.unset.excuse(region);
    return this.addressFor(region, offset, site, isPossible);
  }

  dangle(region: Region, offset: number, site: Site): void {
    this.report('dangling', region, offset, site, this.machine.item);
    this.unset.excuse(region);
  }

  /** Notes an index that leaves its row, if it stays inside the whole array. */
  toleratesIndex(region: Region, offset: number, site: Site, indices: number[]): boolean {
    const isFlat = staysInArrays(site.place!, indices);
    if (isFlat) this.report('flat', region, offset, site, this.machine.item, indices);
    return isFlat;
  }

  /** Notes a pointer that goes on from one scalar member to those of its type behind it, as from `x` to `y` and `z`. */
  toleratesNeighbour(region: Region, offset: number, site: Site): boolean {
    const place = region.member?.place;
    if (place?.type.kind !== 'scalar' || offset <= region.start) return false;
    const [first, end] = [place.member.offset, place.member.offset + offset + site.size - region.start];
    const { members, size } = structOf(place);
    const isRun =
      end <= size &&
      members.every((other) => other.offset < first || other.offset >= end || sameType(other.type, place.type));
    if (isRun) this.report('neighbour', region, offset, site, this.machine.item);
    return isRun;
  }

  /** As in C on any real device, an index that leaves its array still finds a cell of the struct around it. */
  strayIndex(region: Region, offset: number, site: Site, indices: number[]): number {
    const kind = kindOf(region, offset, site);
    if (kind === 'null') return this.stray(region, offset, site);
    this.report('outside', region, offset, site, this.machine.item, indices);
    this.unset.excuse(region);
    return this.addressFor(region, offset, site, kind === 'constant' || kind === 'member');
  }

  strayPixel(region: Region, site: Site, pixel: number[]): void {
    this.report('outside', region, 0, site, this.machine.item, pixel);
    if (site.kind === 'write') this.unset.excuse(region);
  }

  private addressFor(region: Region, offset: number, site: Site, isPossible: boolean): number {
    if (isPossible && (site.kind === 'read' || region.space !== 'constant'))
      return this.machine.heapAddress(region, offset);
    if (site.kind === 'read') return ZEROS;
    const { heap } = this.machine;
    this.unset.excuse(region);
    if (site.kind === 'atomic') {
      heap.bytes.copyWithin(SINK, ZEROS, ZEROS + site.size);
      heap.unset.copyWithin(SINK, ZEROS, ZEROS + site.size);
    }
    return SINK;
  }

  private report(kind: StrayKind, region: Region, offset: number, site: Site, item: number, indices?: number[]): void {
    const { machine } = this;
    machine.fuel -= STRAY_STEPS;
    const identity = region === NULL_REGION ? machine.launch.kernel.span : identityOf(region);
    if (!this.findings.has(identity)) this.findings.set(identity, {});
    const kinds = this.findings.get(identity)!;
    let finding = kinds[kind];
    if (!finding?.bySite.has(site)) {
      const first = { region, site, offset, at: { ...machine.now(), item }, indices };
      finding = kinds[kind] ??= { kind, first, bySite: new Map(), count: 0, lowest: 0, end: 0 };
      finding.bySite.set(site, first);
    }
    finding.count++;
    if (finding.first.at.launchIndex !== machine.launchIndex) return;
    finding.lowest = Math.min(finding.lowest, offset);
    finding.end = Math.max(finding.end, offset + site.size);
  }
}
