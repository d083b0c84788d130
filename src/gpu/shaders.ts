/** The shader for each launch of a plan: plain or tuned, and generated once. */
import type { Diagnostic } from '../ir/diagnostic';
import { estimateLaunch } from '../pad/estimate';
import type { Plan, PlannedLaunch } from '../pad/plan';
import { generateShader } from '../wgsl';
import type { Shader, ShaderOptions } from '../wgsl/shader';

export interface ChosenShader {
  shader: Shader;
  tuned: boolean;
}

/** Past this, tuning saves more than its pipeline costs, though that pipeline serves one launch only. */
const STEPS_WORTH_TUNING = 1e8;

const generated = new WeakMap<PlannedLaunch, Map<string, Shader>>();

/** Where `options.tuned` is left out, only heavy launches are tuned. */
export function chooseShaders(
  { program, launches }: Pick<Plan, 'program' | 'launches'>,
  options: ShaderOptions,
): Map<PlannedLaunch, ChosenShader> {
  const turns = new Map<PlannedLaunch, number>();
  for (const launch of launches) turns.set(launch, (turns.get(launch) ?? 0) + 1);

  const chosen = new Map<PlannedLaunch, ChosenShader>();
  for (const [launch, count] of turns) {
    const tuned = options.tuned ?? estimateLaunch(launch).steps * count > STEPS_WORTH_TUNING;
    const variants = generated.get(launch) ?? new Map<string, Shader>();
    const key = JSON.stringify([options.limits, options.stepLimit, options.isForSoftware, tuned]);
    const shader = variants.get(key) ?? generateShader(program, launch, { ...options, tuned });
    generated.set(launch, variants.set(key, shader));
    chosen.set(launch, { shader, tuned });
  }
  return chosen;
}

/** Launches of one kernel say the same things about it. */
export function withoutRepeats(diagnostics: Diagnostic[]): Diagnostic[] {
  const keyOf = ({ code, span, message }: Diagnostic): string =>
    JSON.stringify([code, span?.file, span?.start ?? message]);
  const seen = new Set<string>();
  return diagnostics.filter((diagnostic) => !seen.has(keyOf(diagnostic)) && seen.add(keyOf(diagnostic)));
}
