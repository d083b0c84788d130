/**
 * All memory of a device in one WebAssembly memory, which grows. First comes the heap: a scratch area, the registers,
 * and blocks. Each buffer is a block, and one more holds the running launch's constants, one group's `__local` memory,
 * and a frame of private memory for each work-item. A checked run has an `unset` byte for each of these bytes behind
 * them, and then room for its checkers.
 */
import { checkLimit, fail } from '../../ir/diagnostic';
import { roundUp } from '../../ir/types';
import { grouped } from '../../ir/words';
import { Blocks, type Block } from './blocks';
import { Core } from './core';
import { FIRST_BLOCK, REGISTERS, SCRATCH_SIZE, SINK, ZEROS } from './registers';

/** That of `long16`, the largest type. */
export const ALIGNMENT = 128;
const PAGE = 1 << 16;
/** Half of what WebAssembly can address. */
const MAX_SIZE = 2 ** 31 - PAGE;
/** Leaves room for the workspace of most launches. */
const HEADROOM = 1 << 17;

/** What the `unset` bytes say about each byte of the heap. */
export const BYTE = {
  set: 0,
  neverWritten: 1,
  /** Of a buffer: a lane or member that had no value when the rest was stored. */
  leftOut: 2,
  /** Computed from a value that nobody wrote. */
  tainted: 3,
  /** May depend on groups that were left out. */
  unknown: 4,
  /** Comes from an access that has been reported. */
  faulted: 5,
};

export function outOfMemory(size: number): never {
  fail('limit', `The simulator needs ${grouped(size)} bytes of memory, and could not get them.`);
}

export class Heap {
  readonly core = Core.take();
  readonly memory = this.core.memory;
  /** These views are replaced whenever the memory grows, and the old ones are then empty. */
  bytes = new Uint8Array();
  words = new Int32Array();
  view = new DataView(this.bytes.buffer);
  /** Empty in a run without checks. */
  unset = new Uint8Array();
  unsetWords = new Int32Array();
  /** The room behind the `unset` bytes. When the heap grows over it, it is replaced and what it held is lost. */
  spare = new Blocks(0);
  private size = 0;
  private readonly blocks = new Blocks(FIRST_BLOCK);
  /** From here on, the bytes of the heap and of the spare room are still the zeros that they started as. */
  private readonly untouched: { heap: number; spare: number };

  constructor(private readonly isChecked: boolean) {
    const { byteLength } = this.memory.buffer;
    this.untouched = { heap: Math.max(FIRST_BLOCK, byteLength), spare: byteLength };
    new Uint8Array(this.memory.buffer).fill(0, 0, FIRST_BLOCK);
    this.grow(FIRST_BLOCK);
    this.unset.fill(BYTE.set, 0, FIRST_BLOCK).fill(BYTE.faulted, ZEROS, SINK);
  }

  /** Makes room for so many more bytes at once, which saves moving the `unset` bytes later. */
  reserve(bytes: number): void {
    const { hasHoles, end } = this.blocks;
    if (!hasHoles && end + bytes > this.size) this.grow(end + bytes);
  }

  /** A block of unwritten zeros. */
  take(bytes: number): Block {
    const block = this.blocks.take(roundUp(bytes || 1, ALIGNMENT));
    const end = block.base + block.size;
    if (end > this.size) this.grow(end);
    this.bytes.fill(0, block.base, Math.min(end, this.untouched.heap));
    this.unset.fill(BYTE.neverWritten, block.base, end);
    this.untouched.heap = Math.max(this.untouched.heap, end);
    return block;
  }

  giveBack(block: Block): void {
    this.blocks.giveBack(block);
  }

  /** A block of the spare room that starts with so many zeros, unless the memory cannot grow that far. */
  takeSpare(bytes: number, zeros = bytes): Block | undefined {
    const block = this.spare.take(roundUp(bytes || 1, ALIGNMENT));
    const end = block.base + block.size;
    const { byteLength } = this.memory.buffer;
    if (end > byteLength && !this.extend(end + (end >>> 3) + HEADROOM)) return void this.spare.giveBack(block);
    new Uint8Array(this.memory.buffer).fill(0, block.base, Math.min(block.base + zeros, this.untouched.spare));
    this.untouched.spare = Math.max(this.untouched.spare, end);
    return block;
  }

  private grow(needed: number): void {
    checkLimit("The simulator's memory, in bytes,", needed, MAX_SIZE);
    const { size: before, untouched } = this;
    const size = Math.min(roundUp(Math.max(needed + HEADROOM, 2 * before), PAGE), MAX_SIZE);
    const total = this.isChecked ? 2 * size : size;
    if (!this.extend(total)) outOfMemory(total);
    if (this.isChecked) {
      new Uint8Array(this.memory.buffer).copyWithin(size, before, before + Math.min(untouched.heap, before));
      untouched.heap = Math.max(untouched.heap, untouched.spare, 2 * before);
    }
    [this.size, this.spare] = [size, new Blocks(total)];
    this.makeViews();
    this.words[REGISTERS.unset >> 2] = size;
  }

  private extend(total: number): boolean {
    const missing = total - this.memory.buffer.byteLength;
    if (missing <= 0) return true;
    try {
      this.memory.grow(Math.ceil(missing / PAGE));
    } catch {
      return false;
    }
    this.makeViews();
    return true;
  }

  private makeViews(): void {
    const [{ buffer }, { size }] = [this.memory, this];
    this.bytes = new Uint8Array(buffer, 0, size);
    this.words = new Int32Array(buffer, 0, size / 4);
    this.view = new DataView(buffer, 0, size);
    this.unset = new Uint8Array(buffer, size, this.isChecked ? size : 0);
    this.unsetWords = new Int32Array(buffer, size, this.unset.length / 4);
  }

  /** Unwritten memory holds zeros, as it does in WebGPU. */
  clear(address: number, size: number, isSet: boolean): void {
    if (address < SCRATCH_SIZE) return;
    this.bytes.fill(0, address, address + size);
    this.unset.fill(isSet ? BYTE.set : BYTE.neverWritten, address, address + size);
  }

  /** Leaves the `unset` bytes to the checker. */
  copy(to: number, from: number, size: number): void {
    if (to < SCRATCH_SIZE) return;
    if (from < SCRATCH_SIZE) this.bytes.fill(0, to, to + size);
    else if (size === 4) this.view.setInt32(to, this.view.getInt32(from));
    else this.bytes.copyWithin(to, from, from + size);
  }
}
