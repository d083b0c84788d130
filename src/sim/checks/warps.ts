/**
 * How well a warp's accesses suit the hardware. The n-th time that each work-item of a warp passes a site between two
 * barriers makes one request. Only a few requests are looked at, in the first group and from the middle one on.
 */
import type { Span } from '../../ir/diagnostic';
import { volume, type Launch } from '../../ir/launch';
import { roundUp } from '../../ir/types';
import type { CompiledKernel } from '../machine/kernel';
import { groupsIn, type Machine } from '../machine/machine';
import type { Region } from '../machine/region';
import type { Occasion, Site } from '../machine/sites';

export const WARP_SIZE = 32;
export const BANKS = 32;
export const BANK_WIDTH = 4;
/** Global memory is fetched in aligned pieces of this many bytes. */
export const SECTOR_SIZE = 32;

const REQUESTS_PER_SITE = 8;
const TURNS_PER_WARP = 4;
/** A kernel is looked at once for each place that launches it, up to this many. */
const LAUNCHES_PER_KERNEL = 8;
/** A group that wastes less of its warps than this is not worth a hint. */
const NOTABLE_WASTE = 0.1;
/** Nor is a launch of so few work-items, which is there to be looked at and not to be fast. */
const TINY_LAUNCH = 64;
/** Fewer sectors than this are not worth a hint. */
const MANY_SECTORS = 8;

interface Touch {
  region: Region;
  offset: number;
  size: number;
  item: number;
}

export interface Example {
  /** Two work-items' accesses that show the trouble. */
  touches: [Touch, Touch];
  at: Occasion;
  /** The turns that the banks need, or the sectors fetched. */
  cost: number;
  /** What the same bytes would cost at best. */
  ideal: number;
}

export interface WarpProfile {
  site: Site;
  requests: number;
  poorRequests: number;
  worst?: Example;
  /** For local memory. */
  ways: number;
  /** For global memory. */
  bytesUsed: number;
  bytesFetched: number;
}

const startOf = ({ region, offset }: Touch): number => region.base + offset;

/** A request is poor if a quarter of its words have to wait. Reading one word together is a broadcast, and free. */
function judgeBanks(profile: WarpProfile, touches: Touch[]): Omit<Example, 'at'> | undefined {
  const banks: number[][] = new Array(BANKS);
  let words = 0;
  for (const touch of touches) {
    for (let word = Math.floor(startOf(touch) / BANK_WIDTH); word * BANK_WIDTH < startOf(touch) + touch.size; word++) {
      const bank = banks[word % BANKS];
      if (bank?.includes(word)) continue;
      if (bank) bank.push(word);
      else banks[word % BANKS] = [word];
      words++;
    }
  }
  const ideal = Math.ceil(Math.max(words / BANKS, Math.min(4, touches[0].size / BANK_WIDTH)));
  const busiest = banks.reduce((a, b) => (b.length > a.length ? b : a));
  const waiting = banks.reduce((sum, bank) => sum + Math.max(0, bank.length - ideal), 0);
  profile.ways = Math.max(profile.ways, Math.ceil(busiest.length / ideal));
  if (waiting * 4 < words) return undefined;
  const firstAt = (word: number): Touch =>
    touches.find(
      (touch) => startOf(touch) < (word + 1) * BANK_WIDTH && startOf(touch) + touch.size > word * BANK_WIDTH,
    )!;
  return { touches: [firstAt(busiest[0]), firstAt(busiest[1])], cost: busiest.length, ideal };
}

/** A request is poor if it uses at most half of what it fetches. */
function judgeSectors(profile: WarpProfile, touches: Touch[]): Omit<Example, 'at'> | undefined {
  const { size } = touches[0];
  const starts = new Int32Array(touches.length);
  for (let index = 0; index < touches.length; index++) starts[index] = startOf(touches[index]);
  starts.sort();
  let [sectors, used, nextSector] = [0, 0, 0];
  for (let index = 0; index < starts.length; index++) {
    const start = starts[index];
    if (index > 0 && start === starts[index - 1]) continue;
    const end = Math.ceil((start + size) / SECTOR_SIZE);
    used += size;
    sectors += end - Math.max(nextSector, Math.floor(start / SECTOR_SIZE));
    nextSector = end;
  }
  profile.bytesUsed += Math.min(used, sectors * SECTOR_SIZE);
  profile.bytesFetched += sectors * SECTOR_SIZE;
  if (sectors < MANY_SECTORS || used * 2 > sectors * SECTOR_SIZE) return undefined;
  const isJump = ({ item, offset }: Touch, index: number): boolean =>
    index > 0 && item > touches[index - 1].item && Math.abs(offset - touches[index - 1].offset) > size;
  const jump = touches.findIndex(isJump);
  if (jump < 0) return undefined;
  return { touches: [touches[jump - 1], touches[jump]], cost: sectors, ideal: Math.ceil(used / SECTOR_SIZE) };
}

function wastesLanes({ localSize, globalSize }: Launch): boolean {
  const lanes = roundUp(volume(localSize), WARP_SIZE);
  return volume(globalSize) > TINY_LAUNCH && lanes - volume(localSize) >= lanes * NOTABLE_WASTE;
}

export class WarpSampler {
  /** Each kernel's first launch whose groups leave many lanes idle. */
  readonly wasteful = new Map<Span, Launch>();
  readonly profiles = new Map<Site, WarpProfile>();
  /** The current warp's requests, and how far each site has got with its current work-item. */
  private readonly open = new Map<Site, { requests: Touch[][]; item: number; turn: number }>();
  private warp = 0;
  private sites: Site[] = [];
  private readonly launchSites = new WeakMap<CompiledKernel, Set<number>>();
  private sampleFrom: number[] = [];

  constructor(private readonly machine: Machine) {}

  startLaunch(kernel: CompiledKernel): void {
    const { launch } = this.machine;
    if (wastesLanes(launch) && !this.wasteful.has(launch.kernel.span)) this.wasteful.set(launch.kernel.span, launch);
    const seen = this.launchSites.get(kernel) ?? new Set();
    const isNew = !seen.has(launch.site) && seen.size < LAUNCHES_PER_KERNEL;
    if (isNew) this.launchSites.set(kernel, seen.add(launch.site));
    this.open.clear();
    this.sampleFrom = isNew ? [0, Math.ceil(groupsIn(launch) / 2)] : [];
    this.sites = kernel.sites;
    for (const site of this.sites) this.machine.tables.setSamplesLeft(site, site.samplesLeft);
  }

  startGroup(): void {
    if (this.sampleFrom.length === 0 || this.machine.group < this.sampleFrom[0]) return;
    this.sampleFrom.shift();
    for (const site of this.sites) {
      if (site.place && (site.space === 'local' || site.space === 'global'))
        this.machine.tables.setSamplesLeft(site, REQUESTS_PER_SITE);
    }
  }

  record(site: Site, region: Region, offset: number): void {
    const { item } = this.machine;
    const warp = Math.floor(item / WARP_SIZE);
    if (warp !== this.warp) this.flush();
    this.warp = warp;
    let entry = this.open.get(site);
    if (!entry) this.open.set(site, (entry = { requests: [], item, turn: 0 }));
    if (entry.item !== item) entry.turn = 0;
    entry.item = item;
    if (entry.turn < TURNS_PER_WARP)
      (entry.requests[entry.turn++] ??= []).push({ region, offset, size: site.size, item });
    if (site.samplesLeft > 0) this.machine.tables.passOver(site, entry.turn === TURNS_PER_WARP ? item : undefined);
  }

  flush(): void {
    if (this.open.size === 0) return;
    // The lanes of a `vload4` are sites of their own with one span, but the hardware fetches them together.
    const pooled = new Map<Site | string, { site: Site; requests: Touch[][] }>();
    for (const [site, { requests }] of this.open) {
      this.machine.tables.setSamplesLeft(site, site.samplesLeft - requests.length);
      const key = site.space === 'global' ? `${site.kind} ${site.size} ${site.span.start} ${site.span.end}` : site;
      const pool = pooled.get(key);
      if (pool) requests.forEach((touches, turn) => (pool.requests[turn] ??= []).push(...touches));
      else pooled.set(key, { site, requests });
    }
    this.open.clear();
    pooled.forEach(({ site, requests }) => requests.forEach((touches) => this.judge(site, touches)));
  }

  private judge(site: Site, touches: Touch[]): void {
    if (!this.profiles.has(site)) {
      this.profiles.set(site, { site, requests: 0, poorRequests: 0, ways: 1, bytesUsed: 0, bytesFetched: 0 });
    }
    const profile = this.profiles.get(site)!;
    if (site.size === 0) return;
    const example = (site.space === 'local' ? judgeBanks : judgeSectors)(profile, touches);
    profile.requests++;
    if (!example) return;
    profile.poorRequests++;
    const { worst } = profile;
    if (worst && worst.cost / worst.ideal >= example.cost / example.ideal) return;
    profile.worst = { ...example, at: { ...this.machine.now(), item: example.touches[0].item } };
  }
}
