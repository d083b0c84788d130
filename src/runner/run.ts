/** Runs a pad on any device. */
import type { Compilation } from '../frontend';
import { fail, hasErrors, type Diagnostic } from '../ir/diagnostic';
import { openQueue, turnsOf, type ReadyPad } from '../pad/commands';
import type { Pad } from '../pad/schema';
import type { Device } from '../runtime/device';
import { PairedDevice } from '../runtime/paired';
import { readCommand } from '../runtime/queue';
import { disagreementOf, fallbackFrom, findingsOfBoth } from './agreement';
import { compareBuffersOf } from './compare';
import { openDevice, type Engines, type OpenDevice } from './devices';
import { checkExpectations } from './expectations';
import { diagnosticOf } from './faults';
import { launchShaders, type Outcome, type OutputBuffer } from './outcome';
import { compilePad, preparePad } from './prepare';

export interface RunOptions extends Engines {
  /** Saves compiling the pad again. */
  compilation?: Compilation;
}

type Ran = Pick<Outcome, 'diagnostics' | 'stdout' | 'buffers' | 'simulation' | 'shaders'> & {
  runMs?: number;
  launchMs?: number[];
  /** An error that only the GPU met. */
  obstacle?: Diagnostic;
};

const firstError = (diagnostics: Diagnostic[]): Diagnostic | undefined =>
  diagnostics.find(({ severity }) => severity === 'error');

/** Never rejects. Where the GPU of a pair cannot run the pad, the simulator gives the values, and says why. */
export async function runPad(
  pad: Pad,
  { compilation = compilePad(pad), ...engines }: RunOptions = {},
): Promise<Outcome> {
  const { outcome, obstacle } = await runOnce(pad, compilation, engines);
  if (!engines.isPaired || !obstacle || !compilation.program) return outcome;
  const alone = await runPad(pad, { compilation, simulation: engines.simulation });
  return alone.buffers ? { ...alone, diagnostics: [...alone.diagnostics, fallbackFrom(obstacle)] } : alone;
}

async function runOnce(
  pad: Pad,
  compilation: Compilation,
  engines: Engines,
): Promise<{ outcome: Outcome; obstacle?: Diagnostic }> {
  const start = performance.now();
  let opened: OpenDevice | undefined;
  let [known, launches, prepared]: [Diagnostic[], Outcome['launches'], number] = [[], [], start];
  let ran: Ran = { diagnostics: [], stdout: '' };
  try {
    if (pad.program)
      fail(
        'invalid-pad',
        'This pad holds a host program. Run it with `kernelpad exec`, or with `runProgram` in the library.',
      );
    opened = await openDevice(engines);
    const { ready, diagnostics } = preparePad(pad, { compilation, limits: opened.device.limits });
    [known, launches, prepared] = [diagnostics, ready?.launches.map(({ layout }) => layout) ?? [], performance.now()];
    ran = ready ? await execute(ready, opened) : { ...ran, obstacle: firstError(known) };
  } catch (error) {
    ran = { ...ran, diagnostics: [diagnosticOf(error)], obstacle: diagnosticOf(error) };
  }
  opened?.gpu?.close();
  opened?.simulator?.close();
  const { runMs = 0, launchMs, obstacle, ...result } = ran;
  const run: Omit<Outcome, 'ok' | 'expectations' | 'skipped'> = {
    ...result,
    engine: engines.gpu && (ran.shaders || !ran.buffers) ? 'gpu' : 'sim',
    diagnostics: [...known, ...ran.diagnostics],
    launches,
    timings: { prepareMs: prepared - start, runMs, launchMs },
  };
  const verdict = checkExpectations(pad, compilation, run);
  const diagnostics = [...run.diagnostics, ...verdict.diagnostics];
  return { outcome: { ...run, ...verdict, diagnostics, ok: verdict.ok && !hasErrors(diagnostics) }, obstacle };
}

async function execute(ready: ReadyPad, { device, gpu, simulator }: OpenDevice): Promise<Ran> {
  const start = performance.now();
  const queue = openQueue(ready, device);
  const { context } = queue;
  const events = ready.launches.map((launch) => queue.enqueue(turnsOf(launch)));
  const results = ready.buffers.map(({ size }) => new Uint8Array(size));
  queue.enqueue(ready.buffers.map((buffer, index) => readCommand(buffer, 0, results[index])));
  await context.finish();
  const { diagnostics: findings = [], ...simulation } = context.check() ?? {};
  const runMs = performance.now() - start;

  const buffers = ready.buffers.map((buffer, index) => ({
    ...buffer,
    bytes: results[index],
    isChanged: differs(results[index], ready.contents.get(buffer)),
  }));
  const ran: Ran = {
    diagnostics: findingsOfBoth(findings, context.diagnostics),
    stdout: context.takeStdout(),
    buffers,
    runMs,
  };
  if (simulator?.check) ran.simulation = simulation as Outcome['simulation'];
  if (!gpu || (device instanceof PairedDevice && device.hasHeldBack)) return ran;
  ran.shaders = launchShaders(gpu.shaders);
  if (events.every(({ deviceMs }) => deviceMs !== undefined)) ran.launchMs = events.map(({ deviceMs }) => deviceMs!);
  if (context.isStopped) ran.obstacle = firstError(context.diagnostics);
  else if (ran.simulation?.checked.isComplete) {
    for (const comparison of compareBuffersOf(buffers, await readAll(ready, buffers, simulator!)))
      ran.diagnostics.push(disagreementOf(comparison, buffers, hasErrors(findings)));
  }
  return ran;
}

async function readAll(ready: ReadyPad, like: OutputBuffer[], device: Device): Promise<OutputBuffer[]> {
  const copies = like.map((buffer) => ({ ...buffer, bytes: new Uint8Array(buffer.size) }));
  ready.buffers.forEach((buffer, index) => device.read(buffer, 0, copies[index].bytes));
  await device.finish();
  return copies;
}

/** By whole words as far as they go, since an input is compared to its end. `bytes` start at a word. */
function differs(bytes: Uint8Array, given: Uint8Array = new Uint8Array(bytes.length)): boolean {
  const first = given.byteOffset % 4 === 0 ? given : new Uint8Array(given);
  const [now, before] = [bytes, first].map(
    ({ buffer, byteOffset, length }) => new Int32Array(buffer, byteOffset, length >>> 2),
  );
  for (let index = 0; index < now.length; index++) if (now[index] !== before[index]) return true;
  return bytes.subarray(now.byteLength).some((byte, index) => byte !== first[now.byteLength + index]);
}
