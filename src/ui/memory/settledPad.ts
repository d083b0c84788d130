/** What the panels that work on the pad by themselves, without Run, need to know of it. */
import { useState } from 'react';
import type { Pad } from '../../pad/schema';
import { sameExperiment, useStore } from '../store';

export interface SettledPad {
  /** Its launches follow its source. It stays the same object through edits that do not change what runs. */
  pad?: Pad;
  isHeavy: boolean;
  /** False while there is an edit that it does not hold yet. */
  isLatest: boolean;
}

export function useSettledPad(): SettledPad {
  const inspection = useStore((state) => state.inspection);
  const [kept, keep] = useState(inspection?.pad);
  if (inspection && !(kept && sameExperiment(kept, inspection.pad))) keep(inspection.pad);
  const isLatest = useStore(({ pad }) => kept !== undefined && sameExperiment(pad, kept));
  return { pad: kept, isHeavy: inspection?.estimate?.isHeavy ?? false, isLatest };
}

/** Changes when another pad is opened, so that nothing shown for the last one stays. */
export function useOpeningKey(): number {
  const opening = useStore((state) => state.opening);
  const [seen, setSeen] = useState({ opening, key: 0 });
  if (seen.opening === opening) return seen.key;
  setSeen({ opening, key: seen.key + 1 });
  return seen.key + 1;
}
