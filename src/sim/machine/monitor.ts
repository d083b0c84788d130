/** All that the machine and compiled code tell those who check a run. */
import type { Span } from '../../ir/diagnostic';
import type { ExpressionOf, Fences, Ordering, Scalar, Variable } from '../../ir/tree';
import type { Copy, CopyEnd, Wait } from './asyncCopies';
import type { Block } from './blocks';
import type { Collective } from './collectives';
import type { CompiledKernel } from './kernel';
import type { Region } from './region';
import type { Arrivals, Barrier, Site } from './sites';

/**
 * A taint is a number that goes with a value, and is 0 if somebody wrote the value. A positive one is the monitor's name
 * for a read. These name none.
 */
export const NEVER_ASSIGNED = -1;
export const UNKNOWN = -2;
export const FAULTED = -3;

export type Use = 'branch' | 'index' | 'print' | 'store';

export interface Monitor {
  /** Here and later, it may use `Tables.permit` to be spared the accesses that it would find nothing wrong with. */
  startLaunch(kernel: CompiledKernel, regions: Region[]): void;
  startGroup(): void;
  /** No work-item can go on. Comes before the async copies that they wait for are made. */
  arrive(arrivals: Arrivals): void;
  passBarrier(fences: Fences): void;
  /** Of the sub-group that starts at the work-item `first`, the party passes a collective. */
  meetSubGroup(barrier: Barrier, party: number[], first: number, arrivals: Arrivals): void;
  /** Two work-items name different ones to broadcast from. */
  splitBroadcast(broadcast: Collective, named: number[][]): void;
  fence(fences: Fences, ordering: Ordering): void;
  finishGroup(): void;
  /** The host has released the buffer that lay there. */
  release(block: Block): void;

  // Each of these gives the address in the heap that the access should use.
  /** `expected` is what a `cmpxchg` compares with. */
  access(region: Region, offset: number, site: Site, expected?: Scalar): number;
  /** The cell was chosen by a tainted value. */
  accessBlindly(region: Region, offset: number, site: Site, taint: number): number;
  /** One of the indices, outermost first, is outside its own array. */
  accessStrayIndex(region: Region, offset: number, site: Site, indices: number[]): number;

  /** Compiled code has made an access by itself, at a site that is being sampled. */
  sample(region: Region, offset: number, site: Site): void;
  /** The value is in place. Called only if the monitor has set `Machine.isWriteWatched`. */
  finishWrite(): void;
  /** An access that the machine has refused. */
  stray(region: Region, offset: number, site: Site, item?: number): void;
  strayPixel(region: Region, site: Site, pixel: number[]): void;
  mismatchColor(span: Span, message: string): void;
  divideByZero(division: ExpressionOf<'binary'>): void;

  /** Of the scalar at an address. */
  readTaint(region: Region, address: number, size: number, site: Site): number;
  /** Of a lane that was never assigned, in a variable that is not in memory. */
  variableTaint(variable: Variable, lane: number, site: Site): number;
  /** `isPartial` says that another lane of the same store has a value. */
  writeTaint(address: number, size: number, taint: number, site: Site, isPartial?: boolean): void;
  /** Comes before the bytes of a struct, an array or an element of an async copy are moved. Those before `start` are done. */
  copyTaints(to: number, toSite: Site, region: Region, from: number, fromSite: Site, start?: number): void;
  useTaint(taint: number, use: Use, span: Span): void;
  /** A tainted value picks an arm of `?:`, `&&` or `||`. */
  chooseByTaint(taint: number): void;

  /** The monitor's time, for `CopyEnd.since`. */
  timeIn(region: Region): number;
  /** Another work-item makes the call that started a copy. */
  joinCopy(copy: Copy, call: Copy): void;
  /** The work-items have met, after starting these copies and making these waits. */
  meetCopies(started: Copy[], waits: Wait[], lastEvent: number): void;
  copyElement(end: CopyEnd, offset: number): void;
  /** The group has ended without waiting for them. */
  abandonCopies(copies: Copy[]): void;
}
