import { compile } from '../../src/frontend';

/** Puts statements into a kernel, on its first line. */
export const inKernel = (body: string, before = '') =>
  `${before}__kernel void k(__global float *out, __global int *ints, int n) { ${body}\n}`;

export const build = (source: string, options?: string, headers: Record<string, string> = {}) =>
  compile({ source, options, readHeader: (path) => headers[path] });

export const codesOf = (source: string, options?: string, headers?: Record<string, string>) =>
  build(source, options, headers).diagnostics.map(({ code }) => code);
