/** What the panels do with a pad beyond running it. One script, so that the compiler in it is downloaded once. */
import { GpuEngine } from '../../gpu/engine';
import type { Pad } from '../../pad/schema';
import { compareOutcomes, framesOf, runOnGpu, timeOnGpu } from '../../runner';
import type { Frame } from '../../runner/frames';
import type { Outcome } from '../../runner/outcome';
import { archiveOf, hostListing } from '../host/hostListing';
import { serve } from './serve';

let opening: Promise<GpuEngine> | undefined;
const gpu = (): Promise<GpuEngine> => (opening ??= GpuEngine.open(navigator.gpu));

let frames: AsyncGenerator<Frame>;
let baseline: Outcome;

const api = {
  hostListing,
  archiveOf,

  async startFrames(pad: Pad, buffer: string, every: number, onGpu: boolean): Promise<void> {
    frames = framesOf(pad, { buffer, every, gpu: onGpu ? await gpu() : undefined });
  },
  nextFrame: async (): Promise<Frame | undefined> => (await frames.next()).value,

  time: async (pad: Pad, warmUp: number, samples: number) => timeOnGpu(pad, await gpu(), { warmUp, samples }),
  async setBaseline(pad: Pad): Promise<void> {
    baseline = await runOnGpu(pad, await gpu());
  },
  /** The names of the buffers that this pad leaves different from the baseline. */
  async differencesFromBaseline(pad: Pad): Promise<string[]> {
    const outcome = await runOnGpu(pad, await gpu());
    const resized = outcome.buffers?.filter(({ size }, index) => size !== baseline.buffers?.[index].size) ?? [];
    return resized.length > 0
      ? resized.map(({ name }) => name)
      : compareOutcomes(baseline, outcome).map(({ buffer }) => buffer);
  },
};

export type AnalysisApi = typeof api;
serve(api);
