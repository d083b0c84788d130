/** Sources of a given length for the compiler's benchmarks, made of the benchmark kernels. */
import { loadPad } from '../src/cli/input';
import { compile } from '../src/frontend';
import { buildKernels, type Build } from '../src/runner/build';
import { LIMITS_WITHOUT_DEVICE } from '../src/runner/gpu';
import { benchPads, requireClean } from './measure';

export const lineCount = (source: string): number => source.trimEnd().split('\n').length;

/** Whole files in turn, until there are enough lines. */
export function sourceOfLines(cases: string, lines: number): string {
  const files = benchPads({ cases }, 'small').map(({ path }) => loadPad(path).pad.source);
  let source = '';
  for (let copy = 0; lineCount(source) < lines; copy++) source += renamed(files[copy % files.length], copy);
  return source;
}

/** Gives the file's functions and macros names of their own. */
function renamed(file: string, copy: number): string {
  const { functions } = compile({ source: file }).program!;
  const macros = [...file.matchAll(/^#define (\w+)/gm)].map(([, name]) => name);
  const names = new Set([...functions.map(({ name }) => name), ...macros]);
  return file.replace(/\w+/g, (word) => (names.has(word) ? `${word}_${copy}` : word));
}

/** From source to the WGSL of every kernel. */
export function buildAll(source: string): Build {
  const build = buildKernels(compile({ source }), { limits: LIMITS_WITHOUT_DEVICE });
  requireClean(build.diagnostics);
  return build;
}
