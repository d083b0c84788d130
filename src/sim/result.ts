/** What the simulator is asked, and what it answers. */
import type { Size3 } from '../ir/diagnostic';
import type { AddressSpace } from '../ir/types';
import type { EngineResult } from '../pad/plan';

export interface Progress {
  /** Indexes the plan's launches. */
  launch: number;
  /** Of the whole run, from 0 to 1. */
  fraction: number;
}

export interface SimulationOptions {
  /** Leaves groups out when the whole run would take more than a few seconds, or more than this many steps. */
  sample?: boolean | number;
  /** How many steps a work-item, or a group that loops around a barrier, may take. */
  stepLimit?: number;
  /** Whether a race is run again, to prove it and to find the barrier that cures it. On unless false. */
  proof?: boolean;
  /** Called some tens of times a second. */
  onProgress?: (progress: Progress) => void;
}

export interface AccessCounts {
  reads: number;
  writes: number;
  atomics: number;
  bytes: number;
}

/** The accesses of one line in the groups that ran. Private ones count arrays and structs, not plain variables. */
export interface LineCounts extends Record<AddressSpace, AccessCounts> {
  file: string;
  line: number;
  /** Barriers reached, by all work-items together. */
  barriers: number;
  /** The most turns that one warp's `__local` access needed: 1 means no bank conflict. */
  bankConflictWays?: number;
  /** The share of the global memory fetched for a warp that it used, from 0 to 1. */
  coalescing?: number;
}

export interface CheckedLaunch {
  kernel: string;
  groupCounts: Size3;
  groupsInLaunch: number;
  /** How many groups ran to their end. */
  groupsChecked: number;
  itemsChecked: number;
  /** Those groups by linear id, as runs from first to last. */
  ranges: [first: number, last: number][];
}

export interface Checked {
  /** If false, groups were left out, and the buffers must not be compared with anything. */
  isComplete: boolean;
  /** One for each of the plan's launches. */
  launches: CheckedLaunch[];
  /** A sentence for the user that says what was checked, and what a clean run means. */
  summary: string;
}

export interface SimulationResult extends EngineResult {
  /** In order of file and line. */
  counts: LineCounts[];
  checked: Checked;
  steps: number;
}

/** The codes that only the simulator reports. It also reports `step-limit` and `limit`. */
export const SIMULATOR_CODES = [
  'data-race',
  'uninitialized-read',
  'out-of-bounds',
  'misaligned-access',
  'constant-write',
  'barrier-divergence',
  'division-by-zero',
  'async-copy',
  'image-format',
  'bank-conflict',
  'uncoalesced-access',
  'local-not-shared',
  'partial-warp',
  'partly-checked',
];
