/** Runs a random kernel on the simulator and on its rivals, and compares the results. */
import { parsePad } from '../../src/pad/file';
import type { Tuning } from '../../src/wgsl/shader';
import { TUNING_ROUNDS, USUAL_TUNING } from '../../src/wgsl/tuning';
import { runNatively } from '../export/native';
import { errorsOf, runPad } from '../support/run';
import { Random } from './fragments';
import { padOf, randomKernel, RESULT_BUFFERS, type RandomKernel } from './kernel';
import { shrink } from './shrink';

/** Any mix of the choices that a trial has. */
function tuningFor(seed: number): Tuning {
  const random = new Random(Math.imul(seed, 0x85ebca6b));
  const changes = [TUNING_ROUNDS[0], ...TUNING_ROUNDS].map((round) => random.pick([{}, ...round]));
  return Object.assign({ ...USUAL_TUNING }, ...changes);
}

const RIVALS = {
  'plain WGSL': (pad) => runPad(pad, 'gpu', { tuned: false }),
  'tuned WGSL': (pad, seed) => runPad(pad, 'gpu', { tuned: true, tuning: tuningFor(seed) }),
  // The kernels cast pointers, which an optimiser may assume that no program does.
  'the native driver': async (pad) => ({
    diagnostics: [],
    ...(await runNatively({ ...pad, options: '-cl-opt-disable' })),
  }),
};

/** What is wrong, if anything. The simulator must also find the kernel free of mistakes. */
export async function faultOf(kernel: RandomKernel, rivals: string[]) {
  const pad = parsePad(padOf(kernel));
  const simulated = await runPad(pad, 'sim');
  if (!simulated.ok) return { rivals: [], text: `The simulator reports ${errorsOf(simulated)[0]}` };
  for (const rival of rivals) {
    const outcome = await RIVALS[rival](pad, kernel.seed);
    const [error] = errorsOf(outcome);
    if (error) return { rivals: [rival], text: `With ${rival}: ${error}` };
    const differing = RESULT_BUFFERS.find((name) => String(outcome.values[name]) !== String(simulated.values[name]));
    if (differing) return { rivals: [rival], text: `With ${rival}, \`${differing}\` differs from the simulator's.` };
  }
}

/** What is wrong with a seed's kernel, if anything, with the least of its source that shows it. */
export async function shrunkFaultOf(seed: number, rivals: string[]) {
  const kernel = randomKernel(seed);
  const fault = await faultOf(kernel, rivals);
  if (!fault) return undefined;
  await shrink(kernel.text, async () => (await faultOf(kernel, fault.rivals)) !== undefined);
  return `${(await faultOf(kernel, fault.rivals))?.text}\n${padOf(kernel).source}`;
}
