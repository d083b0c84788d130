/** The library's functions. They differ between a browser and Node only in where WebGPU comes from. */
import { GpuEngine } from '../gpu/engine';
import type { TypedArray } from '../ir/bytes';
import { hasErrors } from '../ir/diagnostic';
import { parsePad } from '../pad/file';
import { PAD_VERSION, type Pad } from '../pad/schema';
import { buildKernels } from './build';
import { scalarsOf } from './conclude';
import { diagnosticOf } from './faults';
import { LIMITS_WITHOUT_DEVICE, runOnGpu } from './gpu';
import { compilePad } from './prepare';
import { reportChecked, reportDiagnostic, unmetExpectations, type ReportedDiagnostic } from './report';
import { runOnSimulator } from './simulator';

export interface CompileOptions {
  /** What `clBuildProgram` takes. */
  options?: string;
  /** The text of each header, by the path that `#include` gives. */
  headers?: Record<string, string>;
}

export interface CompileResult {
  ok: boolean;
  /** Each is generated for a default launch. */
  kernels: { name: string; wgsl: string }[];
  diagnostics: ReportedDiagnostic[];
}

export interface RunOptions {
  /** WebGPU, which is the default, or the checking simulator. */
  engine?: 'gpu' | 'sim';
  /** On `sim`, check only some groups of a launch that would take long. */
  sample?: boolean;
}

export interface RunResult {
  /** No diagnostic is an error, and every expectation is met. */
  ok: boolean;
  /** Present whenever the launches ran. Vectors are their lanes, with padding, and structs their bytes. */
  buffers?: Record<string, TypedArray>;
  stdout: string;
  diagnostics: ReportedDiagnostic[];
  /** A sentence for each expectation that is not met. */
  unmet: string[];
  /** On `sim`. Where it is not complete, the buffers lack what the groups left out would have written. */
  checked?: { complete: boolean; summary: string };
}

/** Never rejects: a wrong pad or a missing device is a diagnostic. */
export type RunPad = (pad: Pad, options?: RunOptions) => Promise<RunResult>;

/** Compiles every kernel of an OpenCL C source to WGSL. */
export function compile(source: string, { options, headers }: CompileOptions = {}): CompileResult {
  const compilation = compilePad({ version: PAD_VERSION, source, options, headers, buffers: {}, launches: [] });
  const { kernels, diagnostics } = buildKernels(compilation, { limits: LIMITS_WITHOUT_DEVICE });
  return {
    ok: !hasErrors(diagnostics),
    kernels: kernels.map(({ name, shader }) => ({ name, wgsl: shader.wgsl })),
    diagnostics: diagnostics.map(reportDiagnostic),
  };
}

/** @internal Left out of the published types, which would otherwise need those of WebGPU. */
export function padRunner(findWebGpu: () => Promise<GPU | undefined>): RunPad {
  let gpu: Promise<GpuEngine> | undefined;
  const openGpu = (): Promise<GpuEngine> => (gpu ??= findWebGpu().then(GpuEngine.open));
  return async (json, { engine = 'gpu', sample } = {}) => {
    try {
      const pad = parsePad(json);
      const outcome =
        engine === 'sim' ? runOnSimulator(pad, { simulation: { sample } }) : await runOnGpu(pad, await openGpu());
      const { ok, stdout, buffers, diagnostics } = outcome;
      return {
        ok,
        buffers:
          buffers && Object.fromEntries(buffers.map((buffer) => [buffer.name, scalarsOf(buffer) ?? buffer.bytes])),
        stdout,
        diagnostics: diagnostics.map(reportDiagnostic),
        unmet: unmetExpectations(outcome),
        checked: reportChecked(outcome),
      };
    } catch (error) {
      return { ok: false, stdout: '', diagnostics: [reportDiagnostic(diagnosticOf(error))], unmet: [] };
    }
  };
}
