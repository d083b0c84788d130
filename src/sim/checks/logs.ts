/** Finds room for the checkers' logs: beside the heap, where compiled code can keep them itself, or else in arrays of their own. */
import type { Block, Blocks } from '../machine/blocks';
import { outOfMemory } from '../machine/heap';
import type { Machine } from '../machine/machine';

export interface Log {
  readonly bytes: number;
  /** How many must start as zeros, if not all. */
  readonly zeros?: number;
  /** Makes its views, at first and whenever the memory has grown. */
  bind(buffer: ArrayBuffer, base: number): void;
}

export class WordLog implements Log {
  words = new Int32Array();

  constructor(readonly bytes: number) {}

  bind(buffer: ArrayBuffer, base: number): void {
    this.words = new Int32Array(buffer, base, this.bytes / 4);
  }
}

export class LogStore {
  /** Set when a shadow has changed its form, so that compiled code must be told. */
  hasChanged = false;
  private readonly blocks = new Map<Log, Block>();
  private room: Blocks;

  constructor(private readonly machine: Machine) {
    this.room = machine.heap.spare;
  }

  /** The memory may grow, which empties every view of it that the caller holds. */
  add(log: Log): void {
    const { heap, observation } = this.machine;
    const [size, before] = [log.bytes, heap.memory.buffer];
    // An observer holds views of the memory, so it must not grow.
    const block = observation ? undefined : heap.takeSpare(size, log.zeros);
    const { buffer } = heap.memory;
    this.hasChanged = true;
    if (buffer !== before) this.blocks.forEach(({ base }, other) => other.bind(buffer, base));
    if (block) {
      this.blocks.set(log, block);
      return log.bind(buffer, block.base);
    }
    try {
      log.bind(new ArrayBuffer(size), 0);
    } catch {
      outOfMemory(size);
    }
  }

  remove(log: Log): void {
    const block = this.blocks.get(log);
    if (block) this.room.giveBack(block);
    this.blocks.delete(log);
    this.hasChanged = true;
  }

  /** 0 if compiled code cannot reach it. */
  addressOf(log: Log): number {
    return this.blocks.get(log)?.base ?? 0;
  }

  /** Whether the heap has grown over the logs since this was last asked. That happens only between launches. */
  wereLost(): boolean {
    const { spare } = this.machine.heap;
    if (this.room === spare) return false;
    this.room = spare;
    this.blocks.clear();
    return true;
  }
}
