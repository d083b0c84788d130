/** Finds the fastest form of a launch by running each on the device in hand. Memory is put back after every run. */
import { DiagnosticError, hasErrors } from '../ir/diagnostic';
import type { Tuning } from '../wgsl/shader';
import { TUNING_ROUNDS, USUAL_TUNING } from '../wgsl/tuning';
import { Batch, writtenBy, type Dispatch } from './batch';
import type { Connection } from './connection';
import type { DeviceMemory } from './memory';
import { checked } from './webgpu';

/** The plain form has no tuning. */
export type Form = Tuning | undefined;

interface Entrant {
  form: Form;
  dispatch: Dispatch;
}

/** How often a trial must run its launch: once for each change, and in each round for the best so far. */
export const RUNS_IN_TRIAL = TUNING_ROUNDS.flat().length + TUNING_ROUNDS.length;
/** Shorter runs are noisy, and are repeated. */
const NOISY = { ms: 4, runs: 3 };
/** A later entrant must take less than this share of an earlier one's time, so that noise seldom decides. */
const MARGIN = 0.98;
/** A driver can take minutes to build a form. The run goes on without it. */
const LONGEST_BUILD_MS = 10_000;

/** A form that WebGPU refuses, or has no memory to try, is left out. */
function unlessRefused(error: unknown): undefined {
  if (!(error instanceof DiagnosticError)) throw error;
  return undefined;
}

/** `dispatchOf` gives nothing for a form that makes no sense for the launch. */
export async function fastestForm(
  connection: Connection,
  memory: DeviceMemory,
  dispatchOf: (form: Form) => Promise<Dispatch | undefined>,
): Promise<Form> {
  const { device } = connection;
  const plain: Entrant = { form: undefined, dispatch: (await dispatchOf(undefined))! };
  const restore = await checked(device, () => memory.save(writtenBy([plain.dispatch]))).catch(unlessRefused);
  if (!restore) return undefined;

  /** Infinite for a run that reached the step limit. */
  const runEach = async (entrants: Entrant[]): Promise<number[]> => {
    const run = ({ dispatch }: Entrant): Batch => {
      const batch = new Batch(connection, memory, [dispatch], []);
      restore();
      return batch;
    };
    const batches = await checked(device, () => entrants.map(run));
    const reports = await Promise.all(batches.map((batch) => batch.results()));
    return reports.map(([{ diagnostics, ms }]) => (hasErrors(diagnostics) ? Infinity : ms!));
  };
  const race = async (entrants: Entrant[]): Promise<Entrant> => {
    if (entrants.length === 1) return entrants[0];
    // The GPU has been idle while the driver built them.
    await connection.clocks.regain();
    const runs = [await runEach(entrants)];
    while (runs[0][0] < NOISY.ms && runs.length < NOISY.runs) runs.push(await runEach(entrants));
    const times = entrants.map((_, at) => runs.map((run) => run[at]).sort((a, b) => a - b)[runs.length >> 1]);
    return entrants[times.reduce((best, ms, at) => (ms < MARGIN * times[best] ? at : best), 0)];
  };

  if ((await runEach([plain]))[0] === Infinity) return undefined;
  const saved = writtenBy([plain.dispatch]);
  const tried = new Set<string>();
  const enter = async (form: Tuning): Promise<Entrant[]> => {
    let timer: ReturnType<typeof setTimeout>;
    const tooLate = new Promise<undefined>(
      (resolve) => (timer = setTimeout(() => resolve(undefined), LONGEST_BUILD_MS)),
    );
    const built = dispatchOf(form).catch(unlessRefused);
    const dispatch = await Promise.race([built, tooLate]).finally(() => clearTimeout(timer));
    if (!dispatch || tried.has(dispatch.shader.wgsl)) return [];
    tried.add(dispatch.shader.wgsl);
    return [...writtenBy([dispatch])].every((object) => saved.has(object)) ? [{ form, dispatch }] : [];
  };
  let best = plain;
  for (const changes of TUNING_ROUNDS) {
    const others = await Promise.all(changes.map((change) => enter({ ...(best.form ?? USUAL_TUNING), ...change })));
    best = await race([best, ...others.flat()]);
  }
  return best.form;
}
