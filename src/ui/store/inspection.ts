/** Keeps `inspection`, and the pad's launch rows, in step with the source. */
import { shallow } from 'zustand/shallow';
import type { Pad } from '../../pad/schema';
import { diagnosticOf } from '../../runner/faults';
import type { Base } from '../launch/followSignatures';
import { compilerWorker } from '../workers/engines';
import { useStore, type PageState } from './state';

const TYPING_PAUSE_MILLISECONDS = 150;

let base: Base = { pad: useStore.getState().pad };
let underWay: Promise<void> | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

const sameLaunches = (a: Pad, b: Pad): boolean =>
  shallow(a.launches, b.launches) && a.buffers === b.buffers && a.values === b.values && a.expect === b.expect;

useStore.subscribe(({ pad, opening, inspection }, before) => {
  if (pad === before.pad && opening === before.opening) return;
  if (inspection?.pad === pad) return;
  const { options, title } = pad;
  if (opening !== before.opening || !sameLaunches(pad, before.pad)) base = { pad, options, title };
  if (options !== before.pad.options) base = { ...base, options };
  if (title !== before.pad.title) base = { ...base, title };
  clearTimeout(timer);
  timer = setTimeout(inspected, TYPING_PAUSE_MILLISECONDS);
});

/** Resolves once the inspection is about the pad as it stands. */
export async function inspected(): Promise<NonNullable<PageState['inspection']>> {
  for (;;) {
    const { pad, inspection } = useStore.getState();
    if (inspection?.pad === pad) return inspection;
    await (underWay ??= inspect(pad).finally(() => (underWay = undefined)));
  }
}

async function inspect(sent: Pad): Promise<void> {
  const { setup, inspection } = await compilerWorker
    .call((api) => api.inspect(sent, base))
    .catch((error) => ({
      setup: undefined,
      inspection: { diagnostics: [diagnosticOf(error)], kernels: [], buffers: [], launches: [] },
    }));
  if (useStore.getState().pad !== sent) return;
  const pad = setup ? { ...sent, ...setup } : sent;
  useStore.setState({ pad, inspection: { ...inspection, pad } });
}
