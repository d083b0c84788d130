/** Where the machine and compiled code both find their numbers: at fixed addresses of the heap, and in records. */
import type { WorkItemQuery } from '../../ir/tree';
import { DEVICE } from '../../runtime/limits';

/** Where a read that is not allowed gets its zeros, and where such a write goes. */
export const ZEROS = 0;
export const SINK = 128;
export const SCRATCH_SIZE = 256;

/** Each is a word, but for `fuel`, which is a `long`, and the lists at the end. */
export const REGISTERS = {
  fuel: 256,
  /** The running work-item's linear local id, its private memory, and what it keeps while it waits. */
  item: 264,
  frame: 268,
  state: 272,
  /** The origin of the running launch's `Tables`. */
  tables: 276,
  /** How far behind each byte of the heap its `unset` byte lies. */
  unset: 280,
  isWriteWatched: 284,
  range: 288,
  localClock: 400,
  globalClock: 424,
  /** Four doubles: the pixel that was read last. */
  color: 448,
  nullRecord: 480,
  /** The running group's linear id, and how many barriers it has passed. */
  group: 672,
  phase: 676,
  /** How far behind each word of the workspace its taint lies, or 0 if compiled code cannot reach them. */
  taints: 680,
  localIds: 768,
};

/** A multiple of the heap's `ALIGNMENT`, so that every array starts in the first bank. */
export const FIRST_BLOCK = REGISTERS.localIds + 12 * DEVICE.maxWorkGroupSize;

/** Where each query's three answers lie in `range`. For `get_global_id`, they are those of the group's first item. */
export const RANGE_SLOTS: Record<Exclude<WorkItemQuery, 'get_local_id'>, number> = {
  get_global_id: 0,
  get_group_id: 3,
  get_local_size: 6,
  get_global_size: 9,
  get_num_groups: 12,
  get_global_offset: 15,
  get_work_dim: 18,
  get_enqueued_local_size: 21,
  sub_group_width: 24,
};

/** The fields of `checks/clock.ts`. */
export const CLOCK = { launchStart: 0, groupStart: 4, epochStart: 8, groupSize: 12, interleaves: 16 };

/** Compiled code knows a region by the address of such a record. */
export const REGION_RECORD = {
  base: 0,
  size: 4,
  address: 8,
  /** One more than the region's `lifeFlag`, or 0. */
  lifeFlag: 12,
  /** How many of its bytes compiled code may reach by itself. For the rest it asks the monitor. */
  reach: { read: 16, write: 20, atomic: 24 },
  /** From here on, the region's shadow, if it has one. */
  origin: 28,
  shift: 32,
  hasAtomics: 36,
  isUnshared: 40,
  logs: { read: 48, write: 64, update: 80, swap: 96, load: 112 },
  bytes: 192,
};

export type LogName = keyof typeof REGION_RECORD.logs;

/** The end of a region's record, if it is an image. */
export const IMAGE_RECORD = {
  /** Width, height and depth. */
  extent: 128,
  pixelSize: 140,
  /** Indices into the lists of `images.ts`. */
  storage: 144,
  color: 148,
  /** For a normalised type, the stored integer that means 1.0. */
  scale: 152,
  /** For each lane of a colour, where in a pixel it comes from, and where it goes. Negative for nowhere. */
  readOffsets: 160,
  writeOffsets: 176,
};

/** The addresses of an access log's arrays, and of those of its second log. 0 where there is none. */
export const LOG = { tickets: 0, sites: 4, secondTickets: 8, secondSites: 12 };

/** `sampling` is 0 unless the monitor wants the site's accesses. It may then be one more than a work-item to leave out. */
export const SITE_RECORD = { sampling: 0, id: 4, ring: 8, bytes: 16 };

/** A site's recent reads of unwritten cells. `reads` says how far in they begin, after the `valueMask` of its type. */
export const RING = { next: 0, length: 4, reads: 8, mask: 12 };

/** One read in a ring. The `details` are the size from bit 16, the work-item from bit 2, and `READ_FLAGS`. */
export const UNSET_READ = { record: 0, offset: 4, group: 8, phase: 12, details: 16, bytes: 20 };
export const READ_FLAGS = { isLeftOut: 1, hasObject: 2 };
export const UNSET_READ_STEPS = 60;

/** From the origin of the tables: each work-item's barrier and path, and the first `return` taken, counted from 1. */
export const ARRIVALS = {
  barriers: 0,
  paths: 4 * DEVICE.maxWorkGroupSize,
  exit: 8 * DEVICE.maxWorkGroupSize,
  bytes: 8 * DEVICE.maxWorkGroupSize + 8,
};
