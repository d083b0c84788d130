/** The checkers as one monitor of the machine, and the order in which an access meets them. */
import type { Span } from '../../ir/diagnostic';
import type { ExpressionOf, Fences, Ordering, Scalar, Variable } from '../../ir/tree';
import type { Copy, CopyEnd, Wait } from '../machine/asyncCopies';
import type { Block } from '../machine/blocks';
import type { Collective } from '../machine/collectives';
import type { CompiledKernel } from '../machine/kernel';
import type { Machine } from '../machine/machine';
import type { Monitor, Use } from '../machine/monitor';
import { wholeOf, type Region } from '../machine/region';
import { SINK, ZEROS } from '../machine/registers';
import type { AccessKind, Arrivals, Barrier, Site } from '../machine/sites';
import { BoundsChecker } from './bounds';
import { CopyChecker } from './copies';
import { LineCounter } from './counts';
import { DivergenceChecker } from './divergence';
import { Misuses } from './misuses';
import { Permits } from './permits';
import { RaceChecker } from './races';
import type { Shadow } from './shadow';
import { SharingChecker } from './sharing';
import { UnsetChecker } from './uninitialized';
import { WarpSampler } from './warps';

const isAllowed = (region: Region, offset: number, site: Site): boolean =>
  offset >= region.start && offset <= region.end - site.size && (offset & site.alignmentMask) === 0;

export class Checks implements Monitor {
  readonly bounds: BoundsChecker;
  readonly races: RaceChecker;
  readonly unset: UnsetChecker;
  readonly divergence: DivergenceChecker;
  private readonly copies: CopyChecker;
  readonly misuses: Misuses;
  readonly warps: WarpSampler;
  readonly sharing = new SharingChecker();
  readonly counts = new LineCounter();
  protected readonly permits: Permits;
  /** The kinds of access that these checks must be told of, even where nothing is wrong. */
  protected readonly heededKinds: AccessKind[] = [];
  private kernel!: CompiledKernel;

  constructor(protected readonly machine: Machine) {
    this.races = new RaceChecker(machine);
    this.unset = new UnsetChecker(machine, this.races.logs);
    this.misuses = new Misuses(machine);
    this.bounds = new BoundsChecker(machine, this.unset);
    this.divergence = new DivergenceChecker(machine, this.races, this.unset);
    this.copies = new CopyChecker(machine, this.divergence, this.unset, this.misuses);
    this.warps = new WarpSampler(machine);
    this.permits = new Permits(machine, this.races);
  }

  access(region: Region, offset: number, site: Site, expected?: Scalar): number {
    if (site.space === 'private') return this.accessPrivate(region, offset, site);
    if (site.kind === 'atomic') return this.atomic(region, offset, site, expected);
    return site.kind === 'read' ? this.read(region, offset, site) : this.write(region, offset, site);
  }

  private read(region: Region, offset: number, site: Site): number {
    if (!isAllowed(region, offset, site)) return this.refuse(region, offset, site);
    if (site.samplesLeft > 0) this.warps.record(site, region, offset);
    if (region.shadow !== undefined) this.readShared(region, offset, site);
    return region.base + offset;
  }

  protected write(region: Region, offset: number, site: Site): number {
    const shadow = region.shadow as Shadow | undefined;
    if (!isAllowed(region, offset, site) || shadow === undefined) return this.refuse(region, offset, site);
    if (site.samplesLeft > 0) this.warps.record(site, region, offset);
    if (region.access !== undefined) this.misuses.checkAccess(region, offset, site);
    this.races.write(region, shadow, region.origin + offset, site);
    this.permits.refresh();
    return region.base + offset;
  }

  private atomic(region: Region, offset: number, site: Site, expected?: Scalar): number {
    const shadow = region.shadow as Shadow | undefined;
    if (!isAllowed(region, offset, site) || shadow === undefined) return this.refuse(region, offset, site);
    if (region.access !== undefined) this.misuses.checkAccess(region, offset, site);
    this.races.atomic(region, shadow, region.origin + offset, site, expected);
    this.permits.refresh();
    return region.base + offset;
  }

  private accessPrivate(region: Region, offset: number, site: Site): number {
    if (!isAllowed(region, offset, site)) return this.refuse(region, offset, site);
    const { frame, heap } = this.machine;
    if (region.lifeFlag !== undefined && heap.bytes[frame + region.lifeFlag] === 0)
      this.bounds.dangle(region, offset, site);
    return frame + region.base + offset;
  }

  /** Where the cell was chosen by a tainted value, whatever else is wrong with the access only follows from that. */
  accessBlindly(region: Region, offset: number, site: Site, taint: number): number {
    this.unset.use(taint, 'index', site.span);
    if (site.kind !== 'read') this.unset.excuse(region);
    if (site.kind === 'read' || region.space === 'constant') return site.kind === 'read' ? ZEROS : SINK;
    return isAllowed(region, offset, site) ? this.machine.heapAddress(region, offset) : SINK;
  }

  accessStrayIndex(region: Region, offset: number, site: Site, indices: number[]): number {
    const isTolerated = isAllowed(region, offset, site) && this.bounds.toleratesIndex(region, offset, site, indices);
    return isTolerated ? this.access(region, offset, site) : this.bounds.strayIndex(region, offset, site, indices);
  }

  sample(region: Region, offset: number, site: Site): void {
    this.warps.record(site, region, offset);
  }

  finishWrite(): void {
    this.races.compareWrites();
  }

  stray(region: Region, offset: number, site: Site, item?: number): void {
    this.bounds.stray(region, offset, site, item);
  }

  strayPixel(region: Region, site: Site, pixel: number[]): void {
    this.bounds.strayPixel(region, site, pixel);
  }

  mismatchColor(span: Span, message: string): void {
    this.misuses.report(span, { code: 'image-format', message: () => message });
  }

  divideByZero(division: ExpressionOf<'binary'>): void {
    this.misuses.divideByZero(division);
  }

  readTaint(region: Region, address: number, size: number, site: Site): number {
    return this.unset.read(region, address, size, site);
  }

  variableTaint(variable: Variable, lane: number, site: Site): number {
    return this.unset.readVariable(variable, lane, site);
  }

  writeTaint(address: number, size: number, taint: number, site: Site, isPartial?: boolean): void {
    this.unset.write(address, size, taint, site, isPartial);
  }

  copyTaints(to: number, toSite: Site, region: Region, from: number, fromSite: Site, start = 0): void {
    this.unset.copy(to, toSite, region, from, fromSite, start);
  }

  useTaint(taint: number, use: Use, span: Span): void {
    this.unset.use(taint, use, span);
  }

  chooseByTaint(taint: number): void {
    this.unset.requireKnown(taint);
  }

  timeIn(region: Region): number {
    return this.races.clockOf(region).epochStart;
  }

  joinCopy(copy: Copy, call: Copy): void {
    this.copies.compareCalls(copy, call);
  }

  meetCopies(started: Copy[], waits: Wait[], lastEvent: number): void {
    this.copies.checkCallers(started);
    if (waits.length > 0) this.copies.checkWaits(waits, lastEvent);
  }

  copyElement({ region, site, since }: CopyEnd, offset: number): void {
    this.misuses.checkAccess(region, offset, site);
    this.races.copy(region, region.origin + offset, site, since);
    this.permits.refresh();
  }

  abandonCopies(copies: Copy[]): void {
    this.copies.reportUnwaited(copies);
  }

  startLaunch(kernel: CompiledKernel, regions: Region[]): void {
    this.kernel = kernel;
    this.races.startLaunch(kernel, regions);
    this.unset.startLaunch(kernel.sites);
    this.warps.startLaunch(kernel);
    this.permits.startLaunch(regions, this.heededKinds);
  }

  release(block: Block): void {
    this.races.release(block);
  }

  startGroup(): void {
    this.races.startGroup();
    this.unset.startGroup();
    this.divergence.hasDiverged = false;
    this.warps.startGroup();
    this.permits.tellTime();
  }

  arrive(arrivals: Arrivals): void {
    this.divergence.compare(arrivals, this.kernel.barriers);
  }

  passBarrier(fences: Fences): void {
    this.warps.flush();
    this.races.passBarrier(fences);
    this.permits.tellTime();
  }

  meetSubGroup(barrier: Barrier, party: number[], first: number, arrivals: Arrivals): void {
    if (barrier.collective!.needsAll) this.divergence.compareSubGroup(arrivals, this.kernel.barriers, party, first);
    this.races.ordered?.passBarrier(barrier.fences, first);
  }

  splitBroadcast(broadcast: Collective, named: number[][]): void {
    this.misuses.splitBroadcast(broadcast, named);
  }

  fence(fences: Fences, ordering: Ordering): void {
    this.races.ordered?.fence(fences, ordering);
  }

  finishGroup(): void {
    this.warps.flush();
    this.races.confirm();
    this.unset.finishGroup();
  }

  /** The writes that the group did not get to may have been what its reads lacked. */
  abandonGroup(): void {
    this.unset.ignoresLocal = true;
    this.finishGroup();
  }

  /** A launch that is not whole leaves buffers that later launches cannot rely on. */
  finishLaunch(extent: 'whole' | 'sampled' | 'interrupted', items: number): void {
    this.unset.finishLaunch();
    this.sharing.finishLaunch(this.machine);
    this.counts.finishLaunch(this.machine, this.kernel, items);
    if (extent !== 'whole') this.races.distrustWrittenBuffers(extent === 'sampled');
  }

  private refuse(region: Region, offset: number, site: Site): number {
    const whole = wholeOf(region);
    if (isAllowed(whole, offset, site) && this.bounds.toleratesNeighbour(region, offset, site)) {
      return this.access(whole, offset, site);
    }
    return this.bounds.stray(region, offset, site);
  }

  private readShared(region: Region, offset: number, site: Site): void {
    const shadow = region.shadow as Shadow;
    const start = region.origin + offset;
    if (region.access !== undefined) this.misuses.checkAccess(region, offset, site);
    if (site.usedParts !== undefined) this.races.readParts(region, shadow, start, site);
    else this.races.read(region, shadow, start, site.size, site);
    this.permits.refresh();
  }
}
