/** The checking simulator. */
import { fail } from '../ir/diagnostic';
import type { Plan } from '../pad/plan';
import type { SimulationOptions, SimulationResult } from './result';

export * from './result';

export const simulate: (plan: Plan, options?: SimulationOptions) => SimulationResult = () =>
  fail('unsupported', 'The simulator cannot run kernels yet.');

/** The final bytes of each buffer, with no checks. Throws a `DiagnosticError` past a limit. */
export const runUnchecked: (plan: Plan) => Map<string, Uint8Array> = () =>
  fail('unsupported', 'The simulator cannot run kernels yet.');
