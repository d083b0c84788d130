/** What a pad or a link may ask for. Both are untrusted, so each limit is checked before the work that it bounds. */
import { fail } from '../ir/diagnostic';

const MIB = 2 ** 20;

export const PAD_LIMITS = {
  /** The longest link that we make. Longer ones break in chat tools, mail and some browsers. */
  sharedLinkLength: 100_000,
  /** The longest link that we open. */
  linkLength: 2 * MIB,
  /** A link's pad, decompressed. */
  linkBytes: 8 * MIB,
  buffers: 256,
  bufferBytes: 512 * MIB,
  totalBufferBytes: 1024 * MIB,
  /** Launches as the pad lists them, and with repeats written out. */
  listedLaunches: 1000,
  launches: 100_000,
  values: 256,
  exerciseCases: 64,
  expressionLength: 4096,
  /** Brackets in an expression, and lists in a list. */
  nesting: 32,
  /** Scalars in one element of a buffer, or in one argument. */
  elementScalars: 65_536,
};

/** `what` completes "… is 12, and the limit is 10". */
export function checkLimit(what: string, amount: number, limit: number): void {
  if (amount > limit) fail('limit', `${what} is ${grouped(amount)}, and the limit is ${grouped(limit)}.`);
}

export const grouped = (amount: number): string => amount.toLocaleString('en-US');
