/** Source to WGSL in a warm process, against the whole process of clang only checking the same file. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from '../src/frontend';
import { medianMs, printHeadings, printRow } from './measure';
import { execute } from './native';
import { buildAll, buildLongest, lineCount, sourceOfLines } from './sources';

export function benchmarkCompiler({ cases }: { cases: string }): void {
  const source = sourceOfLines(cases, 200);
  const folder = mkdtempSync(join(tmpdir(), 'kernelpad-bench-'));
  const file = join(folder, 'kernels.cl');
  writeFileSync(file, source);
  const clangMs = medianMs(() => execute(['clang', '-cl-std=CL1.2', '-fsyntax-only', file]), {
    warmUp: 3,
    samples: 21,
  });
  rmSync(folder, { recursive: true });

  const warm = { warmUp: 50, samples: 101 };
  const [wholeMs, frontMs] = [medianMs(() => buildAll(source), warm), medianMs(() => compile({ source }), warm)];
  const oneMs = medianMs(() => buildLongest(source), warm);
  printHeadings(
    `${lineCount(source)} lines, ${buildAll(source).kernels.length} kernels`,
    'median, ms',
    'against clang',
  );
  printRow('clang -fsyntax-only', clangMs, 1);
  printRow('Kernelpad, source to the WGSL of every kernel', wholeMs, wholeMs / clangMs);
  printRow('the whole file checked, and the WGSL of its longest kernel, as for one launch', oneMs, oneMs / clangMs);
  printRow('the front end alone', frontMs, frontMs / clangMs);
  console.log(`\n${execute(['clang', '--version']).stdout.split('\n')[0]}. Both accept the file.`);
}
