import { expect, test } from 'vitest';
import type { Diagnostic, Fix } from '../../src/ir/diagnostic';
import { runKernel, type KernelRun, type TestOutcome } from '../support/run';

const BUFFERS = {
  in: { type: 'int', count: 128, init: 'i' },
  data: { type: 'int', count: 128, init: 'i' },
  total: { type: 'int', count: 1, init: '0' },
  out: { type: 'int', count: 128 },
} as const;

const HEAD = `kernel void k(global const int *in, global int *data, global int *total, global int *out) {
  int g = get_global_id(0), l = get_local_id(0), n = get_local_size(0);`.replace('\n', '');

export const LOCAL = 'barrier(CLK_LOCAL_MEM_FENCE);';
export const GLOBAL = 'barrier(CLK_GLOBAL_MEM_FENCE);';

/** The head shares the body's first line, so lines count as they do in the test. */
export const kernelOf = (body: string, before = '') => `${before.replaceAll('\n', ' ')} ${HEAD} ${body}\n}`;

export const runSource = (source: string, run: KernelRun = {}) =>
  runKernel(source, 'sim', { global: [128], local: [64], buffers: BUFFERS, ...run });

/** Runs a body that has `in`, `data`, `total`, `out` and the ids `g` and `l`, in two groups of `n` = 64. */
export const runBody = (body: string, run: KernelRun & { before?: string } = {}) =>
  runSource(kernelOf(body, run.before), run);

const label = ({ code, span, severity }: Diagnostic) =>
  `${code}${span ? ` ${span.line}` : ''}${severity === 'error' ? '' : ` (${severity})`}`;

/** Every error and warning, and every race, as `code line`. */
export const faultsOf = ({ diagnostics }: Pick<TestOutcome, 'diagnostics'>) =>
  diagnostics.filter(({ severity, code }) => severity !== 'hint' || code === 'data-race').map(label);

export const hintsOf = ({ diagnostics }: TestOutcome) =>
  diagnostics.filter(({ severity }) => severity === 'hint').map(({ code }) => code);

export const applyFix = (source: string, { edits = [] }: Fix) =>
  [...edits]
    .sort((a, b) => b.start - a.start)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source);

export interface Twins {
  faulty: string;
  /** What to replace in the faulty body to mend it. */
  mend: [from: string, to: string];
  faults: string[];
  /** Parts of the first finding's message. */
  says?: string[];
  run?: KernelRun & { before?: string };
}

/** A faulty kernel must give just its findings, and its mended twin none. */
export function testTwins(cases: Record<string, Twins>) {
  test.each(Object.entries(cases))('%s', async (_, { faulty, mend, faults, says = [], run }) => {
    const outcome = await runBody(faulty, run);
    expect(faultsOf(outcome)).toEqual(faults);
    for (const words of says) expect(outcome.diagnostics[0].message).toContain(words);
    expect(faulty).toContain(mend[0]);
    expect(faultsOf(await runBody(faulty.replace(...mend), run))).toEqual([]);
  });
}

export function testClean(cases: Record<string, string | [body: string, before: string]>) {
  test.each(Object.entries(cases))('no alarm: %s', async (_, entry) => {
    const [body, before] = [entry].flat();
    expect(faultsOf(await runBody(body, { before }))).toEqual([]);
  });
}
