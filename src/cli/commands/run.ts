/** `kernelpad run` */
import { Command, Option } from 'commander';
import { GpuEngine } from '../../gpu/engine';
import { diagnosticOf, runOnGpu, runOnSimulator, type EngineName, type Outcome } from '../../runner';
import { reportChecked, reportDiagnostic, unmetExpectations } from '../../runner/report';
import { bufferJson, bufferText } from '../buffers';
import { openDawn } from '../dawn';
import { loadPad, type Input } from '../input';
import { diagnosticText, EXIT, exitStatusOf, printable, writeOut } from '../output';

interface RunFlags {
  engine: EngineName;
  json?: boolean;
  sample?: boolean;
  wgsl?: 'plain' | 'tuned';
  defaultLimits?: boolean;
}

type Report = Pick<Outcome, 'ok' | 'diagnostics' | 'stdout' | 'expectations'> & Partial<Outcome>;

export function runCommand(): Command {
  return new Command('run')
    .description('run pads, and check what they expect')
    .argument('<pads...>', 'pad files')
    .addOption(
      new Option('--engine <name>', 'WebGPU, or the checking simulator').choices(['gpu', 'sim']).default('gpu'),
    )
    .option('--json', 'print one line of JSON for each pad')
    .option('--sample', 'on sim, check only some groups of a launch that would take long')
    .addOption(new Option('--wgsl <form>', 'on gpu, use this form for every launch').choices(['plain', 'tuned']))
    .option('--default-limits', "on gpu, use only WebGPU's default limits and no optional feature")
    .action(run);
}

async function run(files: string[], flags: RunFlags): Promise<void> {
  let gpu: Promise<GpuEngine> | undefined;
  let status = EXIT.ok;
  for (const file of files) {
    let input: Input | undefined;
    let report: Report;
    try {
      input = loadPad(file);
      const { pad, compilation } = input;
      if (flags.engine === 'sim') {
        report = runOnSimulator(pad, { compilation, simulation: { sample: flags.sample } });
      } else {
        gpu ??= openDawn().then((dawn) => GpuEngine.open(dawn, flags));
        report = await runOnGpu(pad, await gpu, { compilation, tuned: flags.wgsl && flags.wgsl === 'tuned' });
      }
    } catch (error) {
      report = { ok: false, diagnostics: [diagnosticOf(error)], stdout: '', expectations: [] };
    }
    await (flags.json ? printJson(file, report) : printText(file, report, input));
    status = Math.max(status, exitStatusOf(report.ok, report.diagnostics));
  }
  process.exitCode = status;
}

async function printJson(file: string, report: Report): Promise<void> {
  const { ok, buffers, stdout, diagnostics } = report;
  await writeOut(`{"file":${JSON.stringify(file)},"ok":${ok},`);
  if (buffers) {
    await writeOut('"buffers":{');
    for (const [index, buffer] of buffers.entries()) {
      await writeOut(`${index ? ',' : ''}${JSON.stringify(buffer.name)}:`);
      for (const piece of bufferJson(buffer)) await writeOut(piece);
    }
    await writeOut('},');
  }
  const unmet = unmetExpectations(report);
  const rest = {
    stdout,
    diagnostics: diagnostics.map(reportDiagnostic),
    unmet: unmet.length ? unmet : undefined,
    checked: reportChecked(report),
  };
  await writeOut(`${JSON.stringify(rest).slice(1)}\n`);
}

async function printText(file: string, report: Report, input: Input | undefined): Promise<void> {
  const { ok, buffers = [], stdout, diagnostics, expectations, simulation } = report;
  await writeOut(printable(stdout && !stdout.endsWith('\n') ? `${stdout}\n` : stdout));
  for (const diagnostic of diagnostics) await writeOut(diagnosticText(diagnostic, file, input));
  const shown = expectations.filter(({ kind }) => kind !== 'unexpected-error');
  const details = [
    ...buffers.map(bufferText),
    ...shown.map(({ isMet, message }) => `${isMet ? 'met' : 'not met'}: ${message}`),
    ...(simulation ? [simulation.checked.summary] : []),
  ];
  await writeOut(
    printable(`${file}: ${ok ? 'ok' : 'failed'}${timeText(report)}\n${details.map((line) => `  ${line}\n`).join('')}`),
  );
}

function timeText({ buffers, engine, timings }: Report): string {
  if (!buffers || !timings) return '';
  const kernelMs = timings.launchMs?.reduce((sum, time) => sum + time, 0);
  return ` (${engine}, ${Math.ceil(timings.runMs)} ms${kernelMs === undefined ? '' : `, of which kernels ${Number(kernelMs.toPrecision(3))} ms`})`;
}
