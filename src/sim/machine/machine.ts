/** The state of a run, as compiled code sees it under the name `M`. */
import type { Size3 } from '../../ir/diagnostic';
import { groupCounts, volume, type Launch } from '../../ir/launch';
import type { WorkItemQuery } from '../../ir/tree';
import type { Checks } from '../checks';
import { Addresses } from './addresses';
import { AsyncCopies } from './asyncCopies';
import type { Heap } from './heap';
import { Images } from './images';
import type { LaunchLayout, ProgramLayout } from './layout';
import type { Observation } from './observation';
import { Output } from './output';
import type { Region } from './region';
import type { Loop, Occasion } from './sites';
import { Steps } from './steps';

/** Where each query's three answers lie in `range`. For `get_global_id`, they are those of the group's first item. */
export const RANGE_SLOTS: Record<Exclude<WorkItemQuery, 'get_local_id'>, number> = {
  get_global_id: 0,
  get_group_id: 3,
  get_local_size: 6,
  get_global_size: 9,
  get_num_groups: 12,
  get_global_offset: 15,
  get_work_dim: 18,
};

export function coordinatesOf(linear: number, [width, height]: Size3): Size3 {
  return [linear % width, Math.floor(linear / width) % height, Math.floor(linear / width / height)];
}

export class Machine {
  /** The running work-item's linear local id, and where its private memory starts. */
  item = 0;
  frame = 0;
  fuel = 0;
  /** The barrier at which the work-item has just stopped. */
  barrier = 0;
  phase = 0;
  group = 0;
  groupSize = 0;
  launchIndex = 0;
  launch!: Launch;
  locals: Region[] = [];
  readonly range = new Uint32Array(21);
  readonly localIds: Int32Array;
  readonly addresses: Addresses;
  readonly steps: Steps;
  readonly output = new Output(this);
  readonly images = new Images(this);
  copies = new AsyncCopies(this);
  checks: Checks | undefined = undefined;
  observation: Observation | undefined = undefined;

  constructor(
    readonly heap: Heap,
    readonly layout: ProgramLayout,
    largestGroup: number,
    stepLimit: number,
  ) {
    this.localIds = new Int32Array(3 * largestGroup);
    this.addresses = new Addresses([...layout.constants.values()]);
    this.steps = new Steps(this, stepLimit);
  }

  /** Compiled code shares this one test, so that its rare branch is no surprise to the JavaScript optimiser. */
  spend(steps: number, loop: Loop | undefined): void {
    if ((this.fuel -= steps) < 0) this.steps.refuel(loop);
  }

  now(): Occasion {
    return { launch: this.launchIndex, group: this.group, phase: this.phase, item: this.item };
  }

  /** Where an offset that is in bounds lies in the heap. */
  heapAddress(region: Region, offset: number): number {
    return (region.space === 'private' ? this.frame : 0) + region.base + offset;
  }

  startLaunch(index: number, launch: Launch, { regions }: LaunchLayout): void {
    const { range, localIds } = this;
    [this.launchIndex, this.launch, this.groupSize] = [index, launch, volume(launch.localSize)];
    range.set(launch.localSize, RANGE_SLOTS.get_local_size);
    range.set(launch.globalSize, RANGE_SLOTS.get_global_size);
    range.set(groupCounts(launch), RANGE_SLOTS.get_num_groups);
    range.set(launch.globalOffset, RANGE_SLOTS.get_global_offset);
    range[RANGE_SLOTS.get_work_dim] = launch.workDim;
    for (let item = 0; item < this.groupSize; item++) localIds.set(coordinatesOf(item, launch.localSize), 3 * item);
    this.locals = regions.filter((region) => region.space === 'local');
    this.addresses.startLaunch(regions);
  }

  setGroup(group: number): void {
    const { range, launch } = this;
    this.group = group;
    for (let dimension = 0, rest = group; dimension < 3; dimension++) {
      const count = range[RANGE_SLOTS.get_num_groups + dimension];
      const id = rest < count ? rest : rest % count;
      range[RANGE_SLOTS.get_group_id + dimension] = id;
      range[RANGE_SLOTS.get_global_id + dimension] = launch.globalOffset[dimension] + id * launch.localSize[dimension];
      rest = (rest - id) / count;
    }
  }

  startGroup(group: number): void {
    this.setGroup(group);
    this.phase = 0;
    for (const { base, size } of this.locals) {
      this.heap.clear(base, size, false);
      this.fuel -= 40 + (size >> 4);
    }
    this.copies.startGroup();
    this.checks?.startGroup();
  }
}
