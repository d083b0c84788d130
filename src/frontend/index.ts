/** The front end: OpenCL C in, the typed tree and diagnostics out. */
import type { Compilation, CompileInput } from './compilation';

export type { Compilation, CompileInput, KernelSignature } from './compilation';

export function compile(input: CompileInput): Compilation {
  const message = `The compiler cannot read these ${input.source.length} characters yet.`;
  return { diagnostics: [{ code: 'unsupported', severity: 'error', message }], kernels: [], typeNamed: () => undefined };
}
