/** The checking simulator: runs a plan with OpenCL's semantics, and finds the mistakes that a GPU hides. */
import { DiagnosticError, type Diagnostic } from '../ir/diagnostic';
import type { Plan } from '../pad/plan';
import { describeFindings } from './findings';
import { countLines } from './findings/counts';
import { describeExtent, describeStepLimit } from './findings/coverage';
import { Run } from './machine/run';
import type { SimulationOptions, SimulationResult } from './result';
import { DEFAULT_BUDGET, isWhole, Sampler } from './sampling';

export * from './result';

const NOTHING_FOUND = 'Nothing found for these inputs and this launch.';

function runChecked(plan: Plan, { sample, stepLimit, proof = true, onProgress }: SimulationOptions): SimulationResult {
  const run = new Run(plan, { mode: { isChecked: true }, stepLimit });
  const budget = sample === true ? DEFAULT_BUDGET : sample || Infinity;
  const coverage = new Sampler(run, { budget, onProgress }).runAll();
  const diagnostics = describeFindings(run, coverage, proof);
  const isClean = diagnostics.every(({ severity }) => severity === 'hint');
  const { launches } = coverage;
  const summary = describeExtent(coverage) + (isClean ? ` ${NOTHING_FOUND}` : '');
  return {
    buffers: run.buffers(),
    stdout: run.machine.output.text,
    diagnostics,
    counts: countLines(run),
    checked: { isComplete: launches.every(isWhole), launches, summary },
    steps: run.machine.steps.total,
  };
}

function refusal(diagnostic: Diagnostic): SimulationResult {
  const checked = { isComplete: false, launches: [], summary: 'Nothing was checked.' };
  return { stdout: '', diagnostics: [diagnostic], counts: [], checked, steps: 0 };
}

export function simulate(plan: Plan, options: SimulationOptions = {}): SimulationResult {
  try {
    return runChecked(plan, options);
  } catch (error) {
    if (error instanceof DiagnosticError) return refusal(error.diagnostic);
    throw error;
  }
}

/** The final bytes of each buffer, with no checks. Throws a `DiagnosticError` past a limit. */
export function runUnchecked(plan: Plan): Map<string, Uint8Array> {
  const run = new Run(plan, { mode: { isChecked: false } });
  const { stepLimit } = new Sampler(run, { budget: Infinity }).runAll();
  if (stepLimit) throw new DiagnosticError(describeStepLimit(stepLimit, plan, false));
  return run.buffers();
}
