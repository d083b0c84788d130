/** The state of a run. What compiled code changes lies in the heap's registers. */
import type { Size3 } from '../../ir/diagnostic';
import { groupCounts, isUneven, localSizeAt, subGroupWidth, volume, type Launch } from '../../ir/launch';
import { Addresses } from './addresses';
import { AsyncCopies } from './asyncCopies';
import type { Block } from './blocks';
import { Buffers } from './buffers';
import { Collectives } from './collectives';
import { Heap } from './heap';
import type { CompiledKernel } from './kernel';
import { layOutLaunch, workspaceSize, type LaunchLayout } from './layout';
import type { Monitor } from './monitor';
import type { Observation } from './observation';
import { Output } from './output';
import type { Region } from './region';
import { RANGE_SLOTS, REGISTERS } from './registers';
import { ACCESS_KINDS, type Occasion } from './sites';
import { Steps } from './steps';
import { Tables } from './tables';

const FUEL = REGISTERS.fuel >> 2;

export const groupsIn = (launch: Launch): number => volume(groupCounts(launch));

export function coordinatesOf(linear: number, [width, height]: Size3): Size3 {
  return [linear % width, Math.floor(linear / width) % height, Math.floor(linear / width / height)];
}

export class Machine {
  /** Counts the times that work-items have gone on after waiting, at a barrier or otherwise. */
  round = 0;
  group = 0;
  /** The group's own, which in a last group may be less than the launch's. */
  groupSize = 0;
  private isUneven = false;
  launchIndex = 0;
  launch!: Launch;
  locals: Region[] = [];
  private localSize: Size3 = [0, 0, 0];
  private groupCounts: Size3 = [0, 0, 0];
  private groupIds: Size3 = [0, 0, 0];
  readonly heap: Heap;
  readonly buffers: Buffers;
  /** The constants, `__local` memory and frames of the running launch. */
  workspace: Block;
  readonly tables: Tables;
  readonly addresses = new Addresses();
  readonly steps: Steps;
  readonly output = new Output(this);
  collectives = new Collectives(this);
  copies = new AsyncCopies(this);
  monitor: Monitor | undefined = undefined;
  observation: Observation | undefined = undefined;
  /** Called when a work-item pauses before a store. */
  onPause: (() => void) | undefined = undefined;

  constructor(isChecked: boolean, stepLimit: number) {
    this.heap = new Heap(isChecked);
    this.buffers = new Buffers(this.heap, (block) => this.monitor?.release(block));
    this.tables = new Tables(this.heap);
    this.workspace = this.heap.take(0);
    this.steps = new Steps(this, stepLimit);
  }

  get fuel(): number {
    const { words } = this.heap;
    return (words[FUEL] >>> 0) + words[FUEL + 1] * 2 ** 32;
  }

  set fuel(steps: number) {
    const { words } = this.heap;
    words[FUEL] = steps;
    words[FUEL + 1] = Math.floor(steps / 2 ** 32);
  }

  /** The running work-item's linear local id. */
  get item(): number {
    return this.heap.words[REGISTERS.item >> 2];
  }

  set item(item: number) {
    this.heap.words[REGISTERS.item >> 2] = item;
  }

  get phase(): number {
    return this.heap.words[REGISTERS.phase >> 2];
  }

  set phase(phase: number) {
    this.heap.words[REGISTERS.phase >> 2] = phase;
  }

  /** Where the running work-item's private memory starts. */
  get frame(): number {
    return this.heap.words[REGISTERS.frame >> 2];
  }

  /** Asks for `Monitor.finishWrite` after the write that is under way. */
  get isWriteWatched(): boolean {
    return this.heap.words[REGISTERS.isWriteWatched >> 2] !== 0;
  }

  set isWriteWatched(isWatched: boolean) {
    this.heap.words[REGISTERS.isWriteWatched >> 2] = Number(isWatched);
  }

  now(): Occasion {
    return {
      launch: this.launch,
      launchIndex: this.launchIndex,
      group: this.group,
      phase: this.phase,
      item: this.item,
    };
  }

  /** Where an offset that is in bounds lies in the heap. */
  heapAddress(region: Region, offset: number): number {
    return (region.space === 'private' ? this.frame : 0) + region.base + offset;
  }

  startLaunch(index: number, launch: Launch, kernel: CompiledKernel): LaunchLayout {
    const { heap, tables, monitor } = this;
    const size = workspaceSize(launch, kernel.layout, kernel.suspends);
    if (size > this.workspace.size) {
      const larger = heap.take(size);
      heap.giveBack(this.workspace);
      this.workspace = larger;
    }
    heap.core.entries = kernel.entries;
    kernel.layout.moveTo(heap, this.workspace.base);
    const layout = layOutLaunch(launch, kernel.layout, this.workspace, this.buffers);
    this.launchIndex = index;
    this.launch = launch;
    this.isUneven = isUneven(launch);
    this.setRange(launch);
    this.collectives = new Collectives(this);
    this.locals = layout.regions.filter((region) => region.space === 'local');
    this.addresses.startLaunch(layout.regions, layout.addressEnd);
    tables.startLaunch(kernel, layout.regions, this.groupSize);
    if (monitor) monitor.startLaunch(kernel, layout.regions);
    else for (const region of layout.regions) for (const kind of ACCESS_KINDS) tables.permit(region, kind, true);
    return layout;
  }

  private setAnswers(query: keyof typeof RANGE_SLOTS, answers: readonly number[]): void {
    const at = (REGISTERS.range >> 2) + RANGE_SLOTS[query];
    for (let index = 0; index < answers.length; index++) this.heap.words[at + index] = answers[index];
  }

  private setLocalSize(localSize: Size3): void {
    if (localSize.every((size, dimension) => size === this.localSize[dimension])) return;
    [this.localSize, this.groupSize] = [localSize, volume(localSize)];
    const [{ words }, [width, height]] = [this.heap, localSize];
    for (let item = 0, at = REGISTERS.localIds >> 2; item < this.groupSize; item++) {
      words[at++] = item % width;
      words[at++] = (item / width) % height;
      words[at++] = item / width / height;
    }
    this.setAnswers('get_local_size', localSize);
  }

  private setRange(launch: Launch): void {
    this.groupCounts = groupCounts(launch);
    // The first group of a launch follows no other.
    this.groupIds[0] = this.groupCounts[0];
    this.setLocalSize(launch.localSize);
    this.setAnswers('get_enqueued_local_size', launch.localSize);
    this.setAnswers('sub_group_width', [subGroupWidth(launch)]);
    this.setAnswers('get_global_size', launch.globalSize);
    this.setAnswers('get_num_groups', this.groupCounts);
    this.setAnswers('get_global_offset', launch.globalOffset);
    this.setAnswers('get_work_dim', [launch.workDim]);
  }

  setGroup(group: number): void {
    const { launch, heap, groupCounts } = this;
    const isInRow = group === this.group + 1 && this.groupIds[0] + 1 < groupCounts[0];
    if (isInRow) this.groupIds[0]++;
    else this.groupIds = coordinatesOf(group, groupCounts);
    const ids = this.groupIds;
    heap.words[REGISTERS.group >> 2] = this.group = group;
    for (let dimension = 0; dimension < (isInRow ? 1 : 3); dimension++) {
      const at = (REGISTERS.range >> 2) + dimension;
      heap.words[at + RANGE_SLOTS.get_group_id] = ids[dimension];
      heap.words[at + RANGE_SLOTS.get_global_id] =
        launch.globalOffset[dimension] + ids[dimension] * launch.localSize[dimension];
    }
    if (this.isUneven) this.setLocalSize(localSizeAt(launch, ids));
  }

  startGroup(group: number): void {
    this.setGroup(group);
    this.phase = 0;
    for (const { base, size } of this.locals) {
      this.heap.clear(base, size, false);
      this.fuel -= 40 + (size >> 4);
    }
    this.copies.startGroup();
    this.monitor?.startGroup();
  }
}
