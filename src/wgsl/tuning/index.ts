/** The tuned forms of a launch. Which is fastest depends on the device, so gpu/trial.ts measures them. */
import type { ShaderOptions, Tuning } from '../shader';

/** A driver on the CPU takes long to build large code. */
const UNMEASURED_UNROLLING = { hardware: 1, software: 0.25 };

export const USUAL_TUNING: Tuning = { coarsening: 1, unrolling: 1, groupsPerWorkgroup: 1 };

/** What a trial tries. Each round makes one change at a time to the best form so far. */
export const TUNING_ROUNDS: Partial<Tuning>[][] = [
  [
    ...[1, 2, 4, 8].map((coarsening) => ({ coarsening })),
    ...[0, 1].map((neighboursIn) => ({ coarsening: 4, neighboursIn })),
    { hasWorkgroupArrays: true },
  ],
  [{ unrolling: 0 }, { unrolling: 4 }],
  [{ hasUniformBuffers: true }],
  [{ groupsPerWorkgroup: 4 }, { groupsPerWorkgroup: 16 }],
];

/** Zero for the plain form. */
export const unrollingOf = ({ tuned, tuning, isForSoftware }: ShaderOptions): number =>
  tuned ? (tuning?.unrolling ?? UNMEASURED_UNROLLING[isForSoftware ? 'software' : 'hardware']) : 0;
