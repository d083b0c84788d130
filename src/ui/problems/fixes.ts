import { create } from 'zustand';
import type { Fix } from '../../ir/diagnostic';
import { applyFix } from '../../pad/edits';
import type { Pad } from '../../pad/schema';
import { inspected } from '../store/inspection';
import { updatePad } from '../store/pad';
import { runIfLight, runPad } from '../store/run';
import { useStore } from '../store/state';

/** The last fix. It can be undone for as long as the pad is `after`. */
export const useLastFix = create<{ title: string; before: Pad; after: Pad } | undefined>(() => undefined);

/** A heavy pad runs again only if the user has run it before. */
const recheck = (): Promise<void> => (useStore.getState().result ? runPad() : runIfLight());

export async function fixAndRecheck(fix: Fix): Promise<void> {
  const before = useStore.getState().pad;
  updatePad((pad) => applyFix(pad, fix));
  const rechecked = recheck();
  useLastFix.setState({ title: fix.title, before, after: (await inspected()).pad });
  await rechecked;
}

export function undoFix(before: Pad): Promise<void> {
  useLastFix.setState(undefined, true);
  updatePad(() => before);
  return recheck();
}
