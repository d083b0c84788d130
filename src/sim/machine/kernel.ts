/** A kernel as the machine runs it. */
import type { Launch, MemoryObject } from '../../ir/launch';
import type { Fences, Statement, Variable } from '../../ir/tree';
import type { Kind } from '../wasm/code';
import type { Entry } from './core';
import type { KernelLayout } from './layout';
import type { Barrier, Site } from './sites';

export interface CompiledKernel {
  layout: KernelLayout;
  sites: Site[];
  barriers: Barrier[];
  /** Whether a work-item can stop before its end. */
  suspends: boolean;
  /** The fences that every barrier has. */
  commonFences: Fences;
  /** Whether more than barriers may order its work-items, or an atomic has a narrow scope. */
  hasFineOrder: boolean;
  mayWriteThrough: (parameter: Variable) => boolean;
  /** Where its cells in the `Tables` end, and how many bytes each work-item keeps while it waits. */
  cellsEnd: number;
  stateSize: number;
  /** One for each lane of an argument, and for each pointer's region. Structs have none. */
  argumentCells: { cell: number; kind: Kind }[];
  /** The kernel's `return` statements, as the arrivals count them. */
  exits: Statement[];
  /** The JavaScript that it calls. */
  entries: Entry[];
  /**
   * Runs work-items from `first` up to `end`, each until it waits or ends, and says whether any paused. Those that have
   * ended are passed over, and with `onlyPaused` all that wait at a barrier.
   */
  run: (first: number, end: number, step: number, framesStart: number, onlyPaused: number) => number;
}

export function writableBuffers({ args, kernel }: Launch, { mayWriteThrough }: CompiledKernel): MemoryObject[] {
  const buffers: MemoryObject[] = [];
  args.forEach((argument, index) => {
    const parameter = kernel.parameters[index];
    const isConstant = parameter.type.kind === 'pointer' && parameter.type.space === 'constant';
    if (argument.kind === 'buffer' && argument.buffer && !isConstant && mayWriteThrough(parameter))
      buffers.push(argument.buffer);
  });
  return buffers;
}
