/**
 * Kernel time on WebGPU, with its safety checks on, against the same source on the machine's OpenCL driver. Each pad has
 * a process of its own, so that buffers are filled and compared side by side. One at a time has the GPU.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { openGpu } from '../src/cli/dawn';
import { loadPad } from '../src/cli/input';
import { mayBeWritten } from '../src/export/model';
import type { GpuDevice, GpuOptions } from '../src/gpu/device';
import type { GpuEngine } from '../src/gpu/engine';
import { logOf, type ReadyPad } from '../src/pad/commands';
import { preparePad } from '../src/runner/prepare';
import { median } from '../src/runner/timing';
import { launchesIn } from '../src/runtime/commands';
import { generateShader } from '../src/wgsl';
import { LARGEST_COARSENED, type Tuning } from '../src/wgsl/shader';
import { TUNING_ROUNDS, USUAL_TUNING } from '../src/wgsl/tuning';
import { shaderByHand, timeByHand } from './byHand';
import { benchPads, geometricMean, printHeadings, printRow, requireClean, type Selection } from './measure';
import { agreement, runNative, type Results } from './native';

type Settings = Selection & { small?: boolean; forms?: boolean; samples: number };

interface Row {
  devices: string;
  /** Native, as Kernelpad chooses, plain, and then each of `FORMS` if they are wanted. */
  ms: number[];
  byHandMs?: number;
  form: string;
  results: string;
}

const WARM_UP = 5;
const FORMS = TUNING_ROUNDS.flat().map((change) => ({ ...USUAL_TUNING, ...change }));

function nameOf(form: Tuning): string {
  const settings = [`${form.coarsening}${'xy'[form.neighboursIn!] ?? ''}`, form.unrolling, form.groupsPerWorkgroup];
  return [...settings, ...(form.hasUniformBuffers ? ['U'] : []), ...(form.hasWorkgroupArrays ? ['W'] : [])].join(', ');
}

/** Before each run it restores the buffers that the native host does, so that both sides find their cache alike. */
async function timeOn(device: GpuDevice, ready: ReadyPad, samples: number): Promise<Results & { ms: number }> {
  const launches = launchesIn(logOf(ready));
  const pairs = ready.buffers.map((buffer) => ({ buffer, first: { name: buffer.name, size: buffer.size } }));
  for (const { buffer, first } of pairs) {
    device.allocate(buffer);
    device.allocate(first);
    if (ready.contents.has(buffer)) device.write(first, 0, ready.contents.get(buffer)!);
  }
  const times: number[] = [];
  while (times.length < WARM_UP + samples) {
    for (const { buffer, first } of pairs)
      if (times.length === 0 || mayBeWritten(buffer, launches)) device.copy(buffer, 0, first, 0, buffer.size);
    await device.raiseClocks();
    for (const launch of launches) device.launch(launch);
    const { diagnostics, launchMs } = await device.finish();
    requireClean(diagnostics);
    times.push(launchMs!.reduce((sum, ms) => sum + ms));
  }
  const buffers = ready.buffers.map((buffer) => ({ ...buffer, bytes: new Uint8Array(buffer.size) }));
  ready.buffers.forEach((buffer, index) => device.read(buffer, 0, buffers[index].bytes));
  await device.finish();
  return { buffers, ms: median(times.slice(WARM_UP)) };
}

/** Builds the forms that a trial starts with, while another pad has the GPU. The trial leaves out any that fails. */
async function buildAhead(gpu: GpuEngine, ready: ReadyPad): Promise<void> {
  const { limits, subGroups, uniformBufferSize } = gpu.description;
  const [launch] = launchesIn(logOf(ready));
  const build = async (change: Partial<Tuning>): Promise<void> => {
    const tuning = { ...USUAL_TUNING, ...change };
    const shader = generateShader(launch.program, launch, {
      limits,
      subGroups,
      uniformBufferSize,
      tuned: true,
      tuning,
    });
    if (shader.size <= LARGEST_COARSENED) await gpu.validate(shader);
  };
  await Promise.allSettled(TUNING_ROUNDS[0].map(build));
}

async function measurePad(path: string, { samples, forms }: Settings): Promise<Row> {
  const input = loadPad(path);
  const { ready, diagnostics } = preparePad(input.pad, input);
  requireClean(diagnostics);
  const gpu = await openGpu();
  if (!gpu.description.hasTimestamps) throw new Error(`${gpu.description.name} has no timestamps.`);
  if (!gpu.description.isSoftware) await buildAhead(gpu, ready!);
  process.send!('ready');
  await once(process, 'message');
  const native = runNative(input, { warmUp: WARM_UP, samples });
  const forced = forms ? FORMS.map((tuning) => ({ tuned: true, tuning })) : [];
  const runs = [];
  for (const options of [{}, { tuned: false }, ...forced] as GpuOptions[]) {
    const device = await gpu.createDevice(options);
    runs.push({ ...(await timeOn(device, ready!, samples)), shaders: [...device.shaders.values()] });
    device.close();
  }
  const wgsl = shaderByHand(path);
  const byHand = wgsl ? [await timeByHand(wgsl, ready!, { warmUp: WARM_UP, samples })] : [];
  process.send!('timed');
  const names = runs[0].shaders.map(({ tuning, tuned }) => (tuning ? nameOf(tuning) : tuned ? 'tuned' : 'plain'));
  return {
    devices: `WebGPU: ${gpu.description.name}. OpenCL: ${native.device}.`,
    ms: [native.medianMs, ...runs.map(({ ms }) => ms)],
    byHandMs: byHand.at(0)?.ms,
    form: [...new Set(names)].join('; '),
    results: agreement([...runs, ...byHand], native),
  };
}

let gpuIsFree: Promise<unknown> = Promise.resolve();

/** Gives the row, or why there is none. */
function inOwnProcess(path: string): Promise<Row | string> {
  const child = fork(process.argv[1], process.argv.slice(2), {
    env: { ...process.env, KERNELPAD_BENCH_PAD: path },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const ended = once(child, 'close');
  let row: Row | string = 'its process ended';
  child.on('message', (message: Row | string) => {
    if (message === 'ready')
      gpuIsFree = gpuIsFree.then(() => Promise.race([(child.send('go'), once(child, 'message')), ended]));
    else if (message !== 'timed') row = message;
  });
  return ended.then(([status]) => ((process.exitCode ||= status ?? 1), row));
}

export async function benchmarkGpu(settings: Settings): Promise<void> {
  const ownPad = process.env.KERNELPAD_BENCH_PAD;
  if (ownPad) {
    const row = await measurePad(ownPad, settings).catch(({ message }: Error) => ((process.exitCode = 1), message));
    return new Promise((resolve) => process.send!(row, () => resolve()));
  }
  const pads = benchPads(settings, settings.small ? 'small' : 'large');
  const more = settings.forms ? FORMS.map(nameOf) : [];
  printHeadings('kernel', 'OpenCL, µs', 'Kernelpad, µs', 'ratio', 'plain WGSL', ...more, 'chosen', 'results');
  const rows: (Row & { name: string })[] = [];
  const ratiosOf = ({ ms: [native, ...ours] }: Row): number[] => ours.map((ms) => ms / native);
  const work = async (): Promise<void> => {
    for (let pad; (pad = pads.shift());) {
      const row = await inOwnProcess(pad.path);
      if (typeof row === 'string') printRow(pad.name, `FAILED: ${row.replace(/\s+/g, ' ')}`);
      else printRow(pad.name, row.ms[0] * 1000, row.ms[1] * 1000, ...ratiosOf(row), row.form, row.results);
      if (typeof row !== 'string') rows.push({ ...row, name: pad.name });
    }
  };
  await Promise.all(Array.from({ length: Math.ceil(availableParallelism() / 2) }, work));
  if (rows.length === 0) return;
  const means = ratiosOf(rows[0]).map((_, form) => geometricMean(rows.map((row) => ratiosOf(row)[form])));
  printRow(`geometric mean of ${rows.length}`, '', '', ...means, '', '');
  console.log(`\n${rows[0].devices} Device timestamps, median of ${settings.samples} runs.`);
  for (const { name, byHandMs, ms } of rows)
    if (byHandMs)
      console.log(`${name} in WGSL written by hand takes ${(byHandMs / ms[0]).toFixed(2)} of OpenCL's time.`);
  console.log(
    'A tuned form is named by its work-items for each invocation (x or y if they are neighbours), its scale of unrolling ' +
      'and its groups in turn. U stands for uniform buffers, and W for private arrays in workgroup memory.',
  );
}
