/** Runs the work-items of a group one at a time, each as far as its next barrier. */
import { AsyncCopies } from './asyncCopies';
import { Collectives } from './collectives';
import type { CompiledKernel } from './kernel';
import type { Machine } from './machine';
import { ARRIVALS } from './registers';
import { FINISHED, type Arrivals } from './sites';

const STEPS = { group: 40, checkedGroup: 200, suspendedItem: 60 };

export class Scheduler {
  isReversed = false;
  private readonly hasCollectives: boolean;
  private views?: Arrivals;

  constructor(
    private readonly machine: Machine,
    private readonly kernel: CompiledKernel,
    private readonly framesStart: number,
  ) {
    this.hasCollectives = kernel.barriers.some(({ collective }) => collective);
  }

  runGroup(group: number): void {
    const { machine } = this;
    machine.startGroup(group);
    machine.fuel -= machine.monitor ? STEPS.checkedGroup : STEPS.group;
    if (this.kernel.suspends) this.runPhases();
    else this.runRound(false);
    machine.copies.finishGroup();
    machine.monitor?.finishGroup();
  }

  /** Runs another group from start to end, while this one stands still. Not for a run with checks. */
  runMeanwhile(other: number): void {
    const { machine } = this;
    const { group, phase, copies, collectives, heap, workspace, tables } = machine;
    const saved = [workspace, tables.block].map(
      ({ base, size }) => [heap.bytes.slice(base, base + size), base] as const,
    );
    [machine.copies, machine.collectives] = [new AsyncCopies(machine), new Collectives(machine)];
    this.runGroup(other);
    for (const [bytes, base] of saved) heap.bytes.set(bytes, base);
    machine.setGroup(group);
    [machine.phase, machine.copies, machine.collectives] = [phase, copies, collectives];
  }

  private runPhases(): void {
    const { machine, kernel } = this;
    const { heap, tables, groupSize } = machine;
    const states = tables.origin + kernel.cellsEnd;
    machine.fuel -= STEPS.suspendedItem * groupSize;
    heap.bytes.fill(0, states, states + kernel.stateSize * groupSize);
    this.arrivals().barriers.fill(0);
    tables.set(tables.origin + ARRIVALS.exit, 0);
    for (;;) {
      for (let isResuming = false; ; isResuming = true, machine.round++) {
        const hasPaused = this.runRound(isResuming);
        const hasMet = this.hasCollectives && machine.collectives.meetSubGroups(this.arrivals(), kernel.barriers);
        if (!hasPaused && !hasMet) break;
      }
      if (!this.release()) return;
    }
  }

  /** Whether any work-item paused. */
  private runRound(onlyPaused: boolean): boolean {
    const { kernel, framesStart } = this;
    const count = this.machine.groupSize;
    return Boolean(
      this.isReversed
        ? kernel.run(count - 1, -1, -1, framesStart, Number(onlyPaused))
        : kernel.run(0, count, 1, framesStart, Number(onlyPaused)),
    );
  }

  /** Live views, until the memory grows. */
  private arrivals(): Arrivals {
    const { heap, tables, groupSize } = this.machine;
    // A view of a memory that has grown is empty.
    if (this.views?.barriers.length !== groupSize) {
      const viewAt = (offset: number): Int32Array =>
        new Int32Array(heap.memory.buffer, tables.origin + offset, groupSize);
      this.views = { barriers: viewAt(ARRIVALS.barriers), paths: viewAt(ARRIVALS.paths), exit: undefined };
    }
    const exit = heap.words[(tables.origin + ARRIVALS.exit) >> 2];
    this.views.exit = exit > 0 ? this.kernel.exits[exit - 1] : undefined;
    return this.views;
  }

  /** Lets all who wait go on, even if they diverge. False if nobody waits. */
  private release(): boolean {
    const { machine } = this;
    const arrivals = this.arrivals();
    let waiting = 0;
    while (arrivals.barriers[waiting] === FINISHED) waiting++;
    if (waiting === machine.groupSize) return false;
    const barrier = this.kernel.barriers[arrivals.barriers[waiting]];
    if (!barrier.collective) barrier.count += machine.groupSize;
    machine.monitor?.arrive(arrivals);
    if (this.hasCollectives) machine.collectives.meetGroup(arrivals, this.kernel.barriers);
    machine.copies.meet();
    machine.monitor?.passBarrier(barrier.fences);
    machine.phase++;
    machine.round++;
    machine.observation?.release();
    return true;
  }
}
