/** The checkers, as compiled code sees them under the name `C`, and the order in which an access meets them. */
import type { Fences } from '../../ir/tree';
import type { PlannedLaunch } from '../../pad/plan';
import type { CompiledKernel } from '../compile';
import { SINK, ZEROS } from '../machine/heap';
import type { LaunchLayout } from '../machine/layout';
import type { Machine } from '../machine/machine';
import type { Region } from '../machine/region';
import type { Site } from '../machine/sites';
import { BoundsChecker } from './bounds';
import { CopyChecker } from './copies';
import { DivergenceChecker } from './divergence';
import { Misuses } from './misuses';
import { RaceChecker } from './races';
import { SharingChecker } from './sharing';
import { UnsetChecker } from './uninitialized';
import { WarpSampler } from './warps';

const isAllowed = (region: Region, offset: number, site: Site): boolean =>
  offset >= 0 && offset <= region.size - site.size && (offset & site.alignmentMask) === 0;

/** `read`, `write`, `atomic` and the two `access` methods give the address in the heap that the access should use. */
export class Checks {
  readonly bounds: BoundsChecker;
  readonly races: RaceChecker;
  readonly unset: UnsetChecker;
  readonly divergence: DivergenceChecker;
  readonly copies: CopyChecker;
  readonly misuses: Misuses;
  readonly warps: WarpSampler;
  readonly sharing = new SharingChecker();

  constructor(private readonly machine: Machine) {
    this.bounds = new BoundsChecker(machine);
    this.races = new RaceChecker(machine);
    this.unset = new UnsetChecker(machine);
    this.divergence = new DivergenceChecker(machine, this);
    this.copies = new CopyChecker(machine, this);
    this.misuses = new Misuses(machine);
    this.warps = new WarpSampler(machine);
  }

  read(region: Region, offset: number, site: Site): number {
    site.count++;
    if (!isAllowed(region, offset, site)) return this.bounds.stray(region, offset, site);
    if (site.samplesLeft > 0) this.warps.record(site, region, offset);
    if (region.shadow !== undefined) this.races.read(region, region.shadow, offset, site);
    return region.base + offset;
  }

  write(region: Region, offset: number, site: Site): number {
    site.count++;
    const { shadow } = region;
    if (!isAllowed(region, offset, site) || shadow === undefined) return this.bounds.stray(region, offset, site);
    if (site.samplesLeft > 0) this.warps.record(site, region, offset);
    this.races.write(region, shadow, offset, site);
    return region.base + offset;
  }

  atomic(region: Region, offset: number, site: Site, expected?: number): number {
    site.count++;
    const { shadow } = region;
    if (!isAllowed(region, offset, site) || shadow === undefined) return this.bounds.stray(region, offset, site);
    this.races.atomic(region, shadow, offset, site, expected);
    return region.base + offset;
  }

  accessPrivate(region: Region, offset: number, site: Site): number {
    site.count++;
    if (!isAllowed(region, offset, site)) return this.bounds.stray(region, offset, site);
    return this.machine.frame + region.base + offset;
  }

  /** Where the cell was chosen by a tainted value, whatever else is wrong with the access only follows from that. */
  accessBlindly(region: Region, offset: number, site: Site, taint: number): number {
    site.count++;
    this.unset.use(taint, 'index', site.span);
    if (site.kind !== 'read') this.unset.excuse(region);
    if (site.kind === 'read' || region.space === 'constant') return site.kind === 'read' ? ZEROS : SINK;
    return isAllowed(region, offset, site) ? this.machine.heapAddress(region, offset) : SINK;
  }

  startLaunch(launch: PlannedLaunch, kernel: CompiledKernel, layout: LaunchLayout): void {
    this.races.startLaunch(launch, kernel, layout);
    this.unset.startLaunch(kernel.sites);
    this.warps.startLaunch(launch, kernel.sites);
  }

  startGroup(): void {
    this.races.startGroup();
    this.unset.startGroup();
    this.divergence.hasDiverged = false;
    this.warps.startGroup();
  }

  passBarrier(fences: Fences): void {
    this.warps.flush();
    this.races.passBarrier(fences);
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
  finishLaunch(extent: 'whole' | 'sampled' | 'interrupted'): void {
    this.unset.finishLaunch();
    this.sharing.finishLaunch(this.machine);
    if (extent !== 'whole') this.races.distrustWrittenBuffers(extent === 'sampled');
  }
}
