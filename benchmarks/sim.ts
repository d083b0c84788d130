/** The simulator with every check on, against Oclgrind on one thread. Neither side's time includes parsing or filling. */
import { loadPad } from '../src/cli/input';
import { runPad, type Outcome } from '../src/runner';
import { median } from '../src/runner/timing';
import { benchPads, geometricMean, measureRow, printHeadings, printRow, requireClean, type Selection } from './measure';
import { agreement, execute, runNative } from './native';

const RUNS = 5;
/** Oclgrind 21.10 crashes on these, or finds what is not there, with `--uninitialized`. */
const RACES_ONLY = [
  'nbody',
  'asian_paths',
  'bilateral',
  'block_motion',
  'skin_mesh',
  'volume_render',
  'cloth_step',
  'conv_layer',
];
/** Oclgrind 21.10 applies a scalar bound of `clamp` or `min` to only the first component of a vector, so PoCL gives these results. */
const CHECKED_ON_POCL = ['blur', 'volume_render'];
/** Oclgrind 21.10 gives up on the first and crashes on the second, so they stay out of the mean. */
const WITHOUT_OCLGRIND = ['register_product', 'grey'];
const ONCE = { warmUp: 0, samples: 1 };

export async function benchmarkSimulator(selection: Selection): Promise<void> {
  const version = execute(['oclgrind', '--version']).stdout.trim().split('\n')[0];
  const speedUps: [first: number, median: number][] = [];
  printHeadings('kernel', 'Oclgrind, ms', 'first run, ms', 'speed-up', `median of ${RUNS}, ms`, 'speed-up', 'results');
  const pads = benchPads(selection, 'small');
  // All have their first run before any has more, so that the later runs find the process warm.
  const firstMs: number[] = [];
  for (const { path } of pads) firstMs.push((await runPad(loadPad(path).pad)).timings.runMs);
  for (const [index, { name, path }] of pads.entries()) {
    await measureRow(name, async () => {
      const input = loadPad(path);
      const checks = ['--data-races', ...(RACES_ONLY.includes(name) ? [] : ['--uninitialized'])];
      // Each run compiles the pad afresh, so each pays for generating and building its WebAssembly.
      const outcomes: Outcome[] = [];
      while (outcomes.length < RUNS) outcomes.push(await runPad(input.pad));
      requireClean(outcomes[0].diagnostics);
      const [first, typical] = [firstMs[index], median(outcomes.map(({ timings }) => timings.runMs))];
      if (WITHOUT_OCLGRIND.includes(name))
        return ['no result', first, '', typical, '', `${agreement([outcomes[0]], runNative(input, ONCE))} with PoCL`];
      const native = runNative(input, ONCE, ['oclgrind', '--num-threads', '1', ...checks]);
      speedUps.push([native.medianMs / first, native.medianMs / typical]);
      return [
        native.medianMs,
        first,
        native.medianMs / first,
        typical,
        native.medianMs / typical,
        CHECKED_ON_POCL.includes(name)
          ? `${agreement([outcomes[0]], runNative(input, ONCE))} with PoCL`
          : agreement([outcomes[0]], native),
      ];
    });
  }
  const [first, typical] = [0, 1].map((column) => geometricMean(speedUps.map((pair) => pair[column])));
  printRow(`geometric mean of ${speedUps.length}`, '', '', first, '', typical, '');
  console.log(`\n${version}, timed by its profiling events.`);
}
