/** Runs a pad on the checking simulator. */
import type { Pad } from '../pad/schema';
import { simulate, type SimulationOptions } from '../sim';
import { conclude, failedRun, NOT_RUN } from './conclude';
import type { Outcome } from './outcome';
import { planPad, type PrepareOptions } from './prepare';

export interface SimulatorRunOptions extends PrepareOptions {
  simulation?: SimulationOptions;
}

export function runOnSimulator(pad: Pad, options: SimulatorRunOptions = {}): Outcome {
  const start = performance.now();
  const planned = planPad(pad, options);
  const prepared = performance.now();
  let result = NOT_RUN;
  let simulation: Outcome['simulation'];
  try {
    if (planned.plan) {
      const { buffers, stdout, diagnostics, ...rest } = simulate(planned.plan, options.simulation);
      [result, simulation] = [{ buffers, stdout, diagnostics }, rest];
    }
  } catch (error) {
    result = failedRun(error);
  }
  const timings = { prepareMs: prepared - start, runMs: performance.now() - prepared };
  return conclude(pad, planned, result, { engine: 'sim', timings, simulation });
}
