import type { Pad } from '../../pad/schema';
import { dismiss, notify } from './notices';
import { updatePad } from './pad';
import { useStore } from './state';

/** For a change that discards something. Undo is on offer until those parts of the pad change again. */
export function updatePadUndoably(description: string, change: (pad: Pad) => Pad): void {
  const before = useStore.getState().pad;
  const after = change(before);
  const parts = (Object.keys(after) as (keyof Pad)[]).filter((part) => after[part] !== before[part]);
  updatePad(() => after);

  const old = Object.fromEntries(parts.map((part) => [part, before[part]]));
  const notice = notify('info', description, {
    label: 'Undo',
    perform: () => updatePad((pad) => ({ ...pad, ...old })),
  });
  const unsubscribe = useStore.subscribe(({ pad }) => {
    if (parts.every((part) => pad[part] === after[part])) return;
    unsubscribe();
    dismiss(notice);
  });
}
