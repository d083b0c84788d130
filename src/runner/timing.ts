/** Times a pad's launches on the GPU. */
import type { GpuEngine, Sample } from '../gpu/engine';
import type { Diagnostic } from '../ir/diagnostic';
import type { Pad } from '../pad/schema';
import { diagnosticOf } from './faults';
import { planForGpu, timesByLaunch, type GpuRunOptions } from './gpu';

export interface TimingOptions extends GpuRunOptions {
  /** Runs that are not counted. */
  warmUp?: number;
  samples?: number;
  /** Takes fewer runs where they would last longer than this together. */
  budgetMs?: number;
}

export interface GpuTiming {
  /** The wall clock includes the round trip to the GPU. */
  clock: 'timestamps' | 'wall';
  /** Of all the launches together. */
  medianMs: number;
  samplesMs: number[];
  /** The median of each of the pad's launches with its repeats. Empty on the wall clock. */
  launchMs: number[];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Every run starts from the buffers' first contents. */
export async function timeOnGpu(
  pad: Pad,
  gpu: GpuEngine,
  options: TimingOptions = {},
): Promise<{ diagnostics: Diagnostic[]; timing?: GpuTiming }> {
  const { warmUp = 3, samples = 15, budgetMs = 5000 } = options;
  const { plan, diagnostics } = planForGpu(pad, gpu, options);
  if (!plan) return { diagnostics };
  const wantsMore = (taken: Sample[]): boolean =>
    taken.length < warmUp + Math.max(1, samples) && sum(taken.map(({ wallMs }) => wallMs)) <= budgetMs;
  try {
    const all = await gpu.sample(plan, options, wantsMore);
    const counted = all.slice(Math.min(warmUp, all.length - 1));
    const byLaunch = counted.map(({ dispatchMs = [] }) => timesByLaunch(plan, dispatchMs));
    const samplesMs = counted.map(({ wallMs, dispatchMs }) => (dispatchMs ? sum(dispatchMs) : wallMs));
    const launchMs = byLaunch[0].map((_, launch) => median(byLaunch.map((times) => times[launch])));
    const clock = counted[0].dispatchMs ? 'timestamps' : 'wall';
    return { diagnostics, timing: { clock, medianMs: median(samplesMs), samplesMs, launchMs } };
  } catch (error) {
    return { diagnostics: [...diagnostics, diagnosticOf(error)] };
  }
}
