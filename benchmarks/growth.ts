/** Time and memory at one size and at ten times that size. */
import { join } from 'node:path';
import { openGpu } from '../src/cli/dawn';
import { loadPad } from '../src/cli/input';
import { compile } from '../src/frontend';
import type { Pad } from '../src/pad/schema';
import { runPad, type Outcome } from '../src/runner';
import { unmetExpectations } from '../src/runner/report';
import { median } from '../src/runner/timing';
import { SimulatorDevice } from '../src/sim';
import { liveBytes, measureRow, medianMs, printHeadings, requireClean, type Selection } from './measure';
import { buildAll, sourceOfLines } from './sources';

interface Cost {
  ms: number;
  bytes: number;
  note?: string;
}

const MIB = 2 ** 20;

function compilerCost(cases: string, lines: number): Cost {
  const source = sourceOfLines(cases, lines);
  const ms = medianMs(() => buildAll(source), { warmUp: 20, samples: 9 });
  const before = liveBytes();
  const [compilation, build] = [compile({ source }), buildAll(source)];
  return { ms, bytes: liveBytes() - before, note: `${build.kernels.length} of ${compilation.kernels.length} kernels` };
}

/** The pad's one launch, its buffers and its size arguments, `factor` times as long. */
function scaled(pad: Pad, factor: number): Pad {
  const [launch] = pad.launches;
  const [items] = launch.global as number[];
  const args = launch.args.map((arg) =>
    'value' in arg && arg.value === items ? { ...arg, value: items * factor } : arg,
  );
  const buffers = Object.entries(pad.buffers).map(([name, buffer]) => [
    name,
    { ...buffer, count: Number(buffer.count) * factor },
  ]);
  return { ...pad, buffers: Object.fromEntries(buffers), launches: [{ ...launch, global: [items * factor], args }] };
}

async function simulatorCost(pad: Pad): Promise<Cost> {
  const runs: Outcome[] = [];
  while (runs.length < 4) runs.push({ ...(await runPad(pad)), buffers: undefined });
  requireClean(runs[0].diagnostics);
  // Takes the memory that the runs have left, so that the next must get its own.
  const holder = new SimulatorDevice();
  const before = liveBytes();
  let bytes = 0;
  const { buffers } = await runPad(pad, {
    simulation: { onProgress: () => (bytes = Math.max(bytes, liveBytes() - before)) },
  });
  holder.close();
  const bufferBytes = buffers!.reduce((sum, { size }) => sum + size, 0);
  const ms = median(runs.slice(1).map(({ timings }) => timings.runMs));
  return { ms, bytes, note: `${(bytes / bufferBytes).toFixed(1)} times the buffers` };
}

async function tallGroupsCost(cases: string, groups: number): Promise<Cost> {
  const { pad } = loadPad(join(cases, '../basics/tall-groups.json'));
  pad.buffers.out.count = pad.launches[0].global[0] = groups;
  const gpu = await openGpu();
  const outcome = await runPad(pad, { gpu });
  gpu.close();
  if (!outcome.ok)
    throw new Error([...outcome.diagnostics.map(({ message }) => message), ...unmetExpectations(outcome)].join(' '));
  const bytes = outcome.buffers!.reduce((sum, { size }) => sum + size, 0);
  return {
    ms: outcome.timings.launchMs?.[0] ?? outcome.timings.runMs,
    bytes,
    note: `right values on ${gpu.description.name}`,
  };
}

export async function benchmarkGrowth({ cases, only }: Selection): Promise<void> {
  const simulated = (name: string) => (factor: number) =>
    simulatorCost(scaled(loadPad(join(cases, `${name}.small.json`)).pad, 4 * factor));
  const rows: Record<string, (factor: number) => Cost | Promise<Cost>> = {
    'compiler, from 200 lines': (factor) => compilerCost(cases, 200 * factor),
    'simulator, saxpy, from 4 times the small pad': simulated('saxpy'),
    'simulator, reduce, from 4 times the small pad': simulated('reduce'),
    'GPU, tall-groups, from 100,000 × 100 items': (factor) => tallGroupsCost(cases, 100_000 * factor),
  };
  printHeadings('what', 'ms', 'at 10 times', 'growth', 'MiB', 'at 10 times', 'growth', 'at 10 times');
  for (const [name, cost] of Object.entries(rows).filter(([row]) => only?.test(row) ?? true)) {
    await measureRow(name, async () => {
      const [one, ten] = [await cost(1), await cost(10)];
      return [one.ms, ten.ms, ten.ms / one.ms, one.bytes / MIB, ten.bytes / MIB, ten.bytes / one.bytes, ten.note ?? ''];
    });
  }
}
