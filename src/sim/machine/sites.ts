/** The points in a kernel that its compiled code names when it calls the machine. */
import type { Span } from '../../ir/diagnostic';
import type { Launch } from '../../ir/launch';
import type { Fences, Place, Statement, StatementOf } from '../../ir/tree';
import type { AddressSpace, Type } from '../../ir/types';

export const ACCESS_KINDS = ['read', 'write', 'atomic'] as const;
export type AccessKind = (typeof ACCESS_KINDS)[number];

/** Some bytes of a value. */
export interface Part {
  offset: number;
  size: number;
}

/** One access in the source. */
export interface Site {
  id: number;
  /** Of its record in the `Tables`. */
  cell: number;
  /** The cell that counts its accesses. Sites that always run together share one. */
  counter: number;
  kind: AccessKind;
  space: AddressSpace;
  span: Span;
  type: Type;
  size: number;
  /** The bits that must be clear in the offset. */
  alignmentMask: number;
  place: Place | undefined;
  statement: Statement | undefined;
  /** Of a struct or vector that is copied, where the rest is never used. */
  usedParts: Part[] | undefined;
  isForAddress: boolean;
  /** How many more of its warps' requests should be looked at. */
  samplesLeft: number;
}

/** A site's id fits in 16 bits. */
export const MAX_SITES = 0xffff;

/** A `barrier`, a `wait_group_events` or a collective. */
export interface Barrier {
  statement: Statement;
  fences: Fences;
  collective: StatementOf<'collective'> | undefined;
  count: number;
}

/** In place of a barrier's index: the work-item only lets others run, or has left the kernel. */
export const PAUSE = -1;
export const FINISHED = -2;

/** Where each work-item stands when none can go on. */
export interface Arrivals {
  /** The index of a barrier, or `FINISHED`. */
  barriers: Int32Array;
  paths: Int32Array;
  /** The `return` by which the first to finish left. */
  exit?: Statement;
}

export interface Loop {
  statement: StatementOf<'loop'>;
  /** The index of its function, which is higher in a caller. */
  caller: number;
  depth: number;
}

/** A point in a run. Groups and work-items go by linear id. */
export interface Occasion {
  launch: Launch;
  /** Counts the launches of the run from 0. */
  launchIndex: number;
  group: number;
  phase: number;
  item: number;
}

/** In place of a work-item: the group's async copy. */
export const ASYNC_COPY = -1;
