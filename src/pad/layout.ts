/** A pad's buffers and launches with every expression worked out, before anything is filled or run. */
import type { Size3 } from '../ir/diagnostic';
import type { MemoryObject } from '../ir/launch';
import type { Type } from '../ir/types';
import type { BufferView } from './schema';

export interface BufferLayout extends MemoryObject {
  /** Of one element. */
  type: Type;
  count: number;
  view?: { kind: BufferView['kind']; width?: number };
}

export interface LaunchLayout {
  kernel: string;
  workDim: number;
  globalSize: Size3;
  /** The pad's own, or the one chosen for it. */
  localSize: Size3;
  globalOffset: Size3;
  repeat: number;
  /** What each group has in local memory: the kernel's variables, then its arguments. */
  localMemory: { name: string; bytes: number; argument?: number }[];
}
