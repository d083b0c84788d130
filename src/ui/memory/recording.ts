/** Runs in a worker: records one group of a pad for the Memory view. */
import { transfer } from 'comlink';
import { DiagnosticError, type Diagnostic, type Size3 } from '../../ir/diagnostic';
import { groupCounts } from '../../ir/launch';
import type { Pad } from '../../pad/schema';
import { planPad } from '../../runner';
import type { ReplayTarget } from '../../sim/replay';
import { recordGroup } from '../../sim/trace/recorder';
import type { Trace } from '../../sim/trace/trace';

export interface Recording extends ReplayTarget {
  pad: Pad;
  trace: Trace;
  groupCounts: Size3;
  /** The kernel of each launch, with repeats written out. */
  kernels: string[];
}

/** Where nothing can be recorded, gives the error that is in the way, if there is one. */
export function record(pad: Pad, wanted: ReplayTarget): Omit<Recording, 'pad'> | { obstacle?: Diagnostic } {
  const { plan, diagnostics } = planPad(pad);
  if (!plan?.launches.length) return { obstacle: diagnostics.find(({ severity }) => severity === 'error') };
  // A link or an edit may name a launch or a group that is no longer there.
  const launch = Math.min(wanted.launch, plan.launches.length - 1);
  const counts = groupCounts(plan.launches[launch]);
  const group = wanted.group.map((id, dimension) => Math.min(id, counts[dimension] - 1)) as Size3;
  try {
    const trace = recordGroup(plan, { launch, group });
    const kernels = plan.launches.map(({ kernel }) => kernel.name);
    return transfer({ launch, group, groupCounts: counts, kernels, trace }, buffersIn(trace));
  } catch (error) {
    if (error instanceof DiagnosticError) return { obstacle: error.diagnostic };
    throw error;
  }
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}
