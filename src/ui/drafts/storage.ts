/** Drafts in IndexedDB. Their form is a promise: a version 1 draft must open for ever. */
import { createStore, del, get, update, values } from 'idb-keyval';
import * as z from 'zod/mini';
import { fail } from '../../ir/diagnostic';
import { parsePad } from '../../pad/file';
import type { Pad } from '../../pad/schema';

const DRAFT_VERSION = 1;

/** The pad is checked only when the draft is opened, so that one bad draft hides no other. */
const draftSchema = z.object({
  version: z.number(),
  id: z.string(),
  /** Counts the saves, which lets a tab notice that another has saved in between. */
  revision: z.number(),
  /** Milliseconds since 1970. */
  savedAt: z.number(),
  origin: z.optional(z.string()),
  pad: z.unknown(),
});

export type Draft = z.infer<typeof draftSchema>;
export type DraftRevision = Pick<Draft, 'id' | 'revision'>;

const store = createStore('kernelpad', 'drafts');

export function padOf(draft: Draft): Pad {
  if (draft.version > DRAFT_VERSION) fail('newer-version', 'This draft was saved by a newer Kernelpad.');
  return parsePad(draft.pad);
}

export const readDraft = async (id: string): Promise<Draft | undefined> =>
  draftSchema.safeParse(await get(id, store)).data;

/** The latest first. */
export async function listDrafts(): Promise<Draft[]> {
  const drafts = (await values(store)).flatMap((value) => draftSchema.safeParse(value).data ?? []);
  return drafts.sort((a, b) => b.savedAt - a.savedAt);
}

export const deleteDraft = (id: string): Promise<void> => del(id, store);

/** Saves over `base`. Where there is none, or another tab has saved over it since, this starts a new draft. */
export async function saveDraft(pad: Pad, origin?: string, base?: DraftRevision): Promise<DraftRevision> {
  const { id, revision } = base ?? { id: crypto.getRandomValues(new BigUint64Array(1))[0].toString(36), revision: 0 };
  const draft: Draft = { version: DRAFT_VERSION, id, revision: revision + 1, savedAt: Date.now(), origin, pad };
  let isTaken = false;
  const replace = (stored?: Draft): Draft => {
    isTaken = stored !== undefined && stored.revision !== revision;
    return isTaken ? stored! : draft;
  };
  await update(id, replace, store);
  return isTaken ? saveDraft(pad, origin) : { id, revision: draft.revision };
}

export const restoreDraft = (draft: Draft): Promise<void> => update(draft.id, (stored) => stored ?? draft, store);
