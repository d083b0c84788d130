/** The launch panel's changes to the pad. */
import { named, type Pad, type PadArgument, type PadBuffer, type PadLaunch } from '../../pad/schema';
import { updatePad, updatePadUndoably, useStore } from '../store';
import { reportFault } from '../store/faults';
import { without } from '../store/pad';
import { compilerWorker } from '../workers/engines';

export function changeLaunch(index: number, change: Partial<PadLaunch>): void {
  updatePad((pad) => ({ ...pad, launches: pad.launches.with(index, { ...pad.launches[index], ...change }) }));
}

export function setArgument(launch: number, index: number, argument: PadArgument): void {
  changeLaunch(launch, { args: useStore.getState().pad.launches[launch].args.with(index, argument) });
}

export function changeBuffer(name: string, change: Partial<PadBuffer>): void {
  updatePad((pad) => ({ ...pad, buffers: { ...pad.buffers, [name]: { ...named(pad.buffers, name)!, ...change } } }));
}

export function removeBuffer(name: string): void {
  updatePadUndoably(`Removed the buffer \`${name}\`.`, (pad) => ({
    ...pad,
    buffers: without(pad.buffers, name),
    expect: pad.expect?.buffers ? { ...pad.expect, buffers: without(pad.expect.buffers, name) } : pad.expect,
  }));
}

/** Makes an unwritten buffer shaped like `model`, and returns its name. */
export function addBuffer(stem: string, model: PadBuffer): string {
  const { buffers } = useStore.getState().pad;
  let name = stem;
  for (let number = 2; named(buffers, name); number++) name = `${stem}${number}`;
  changeBuffer(name, { ...model, init: undefined });
  return name;
}

/** Takes the pad that the compiler's worker makes of this one, unless the user has edited it meanwhile. */
async function adopt(remake: (pad: Pad) => Promise<Pad>): Promise<void> {
  const sent = useStore.getState().pad;
  const remade = await remake(sent).catch(reportFault);
  updatePad((pad) => (remade && pad === sent ? remade : pad));
}

const withLaunch = (pad: Pad, kernel: string): Promise<Pad> => compilerWorker.call((api) => api.addLaunch(pad, kernel));

export const addLaunch = (kernel: string): Promise<void> => adopt((pad) => withLaunch(pad, kernel));

export const matchSignatures = (): Promise<void> => adopt((pad) => compilerWorker.call((api) => api.reconcile(pad)));

export function changeKernel(index: number, kernel: string): Promise<void> {
  return adopt(async (pad) => {
    const added = await withLaunch(pad, kernel);
    return { ...added, launches: pad.launches.with(index, added.launches.at(-1)!) };
  });
}

export function removeLaunch(index: number): void {
  updatePadUndoably('Removed the launch.', (pad) => ({ ...pad, launches: pad.launches.toSpliced(index, 1) }));
}

export function moveLaunch(from: number, to: number): void {
  updatePad((pad) => ({ ...pad, launches: pad.launches.toSpliced(from, 1).toSpliced(to, 0, pad.launches[from]) }));
}
