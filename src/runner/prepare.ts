/** From a pad to a plan. Nothing here throws: every refusal and fault comes back as a diagnostic. */
import { compile, type Compilation, type KernelSignature } from '../frontend';
import { hasErrors, type Diagnostic } from '../ir/diagnostic';
import { compileInputOf } from '../pad/build';
import { estimatePad, type Estimate } from '../pad/estimate';
import type { BufferLayout, LaunchLayout } from '../pad/layout';
import type { Plan, PlannedBuffer } from '../pad/plan';
import { attempt, layOutPad, writeOutRepeats, type CheckedLaunch } from '../pad/planning';
import type { Pad } from '../pad/schema';
import { diagnosticOf } from './faults';
import { checkContents, fill } from './fill';

export interface PrepareOptions {
  /** Saves compiling the pad again. */
  compilation?: Compilation;
  /** In bytes, where it is less than the simulator's. */
  localMemorySize?: number;
}

export interface Inspection {
  /** From the build and the launch rules. */
  diagnostics: Diagnostic[];
  kernels: KernelSignature[];
  buffers: BufferLayout[];
  /** One for each of the pad's launches; missing where it breaks a rule or the source does not build. */
  launches: (LaunchLayout | undefined)[];
  /** Present where the pad can run. */
  estimate?: Estimate;
}

export interface Planned {
  /** Absent where any diagnostic is an error. */
  plan?: Plan;
  diagnostics: Diagnostic[];
  buffers: BufferLayout[];
  /** Empty without a plan. */
  launches: LaunchLayout[];
}

const initOf = (name: string): string => `The \`init\` of \`${name}\``;

export function compilePad(pad: Pad): Compilation {
  try {
    return compile(compileInputOf(pad));
  } catch (error) {
    return { diagnostics: [diagnosticOf(error)], kernels: [], typeNamed: () => undefined };
  }
}

/** All that can be said without filling a buffer: cheap enough for each keystroke, and for a link not yet trusted. */
export function inspectPad(pad: Pad, options: PrepareOptions = {}): Inspection {
  const compilation = options.compilation ?? compilePad(pad);
  const { kernels } = compilation;
  const diagnostics = [...compilation.diagnostics];
  try {
    const { buffers, launches, diagnostics: refusals } = layOutPad(pad, compilation, options.localMemorySize);
    diagnostics.push(...refusals);
    for (const buffer of buffers) {
      const { init } = pad.buffers[buffer.name];
      if (init !== undefined) attempt(diagnostics, () => checkContents(pad, buffer, init, initOf(buffer.name)));
    }
    const estimate = hasErrors(diagnostics) ? undefined : estimatePad(launches as CheckedLaunch[], buffers);
    return { diagnostics, kernels, buffers, launches: launches.map((launch) => launch?.layout), estimate };
  } catch (error) {
    return { diagnostics: [...diagnostics, diagnosticOf(error)], kernels, buffers: [], launches: [] };
  }
}

/** A plan whose buffers have no contents yet, which is all that generating WGSL needs. */
export function planLaunches(pad: Pad, options: PrepareOptions = {}): Planned {
  const compilation = options.compilation ?? compilePad(pad);
  try {
    const layout = layOutPad(pad, compilation, options.localMemorySize);
    const diagnostics = [...compilation.diagnostics, ...layout.diagnostics];
    // The plan's own objects are about to hold contents, which callers should not be handed.
    const buffers = layout.buffers.map((buffer) => ({ ...buffer }));
    if (!compilation.program || hasErrors(diagnostics)) return { diagnostics, buffers, launches: [] };
    const launches = layout.launches as CheckedLaunch[];
    const plan = { program: compilation.program, buffers: layout.buffers, launches: writeOutRepeats(launches) };
    return { plan, diagnostics, buffers, launches: launches.map((launch) => launch.layout) };
  } catch (error) {
    return { diagnostics: [...compilation.diagnostics, diagnosticOf(error)], buffers: [], launches: [] };
  }
}

export function planPad(pad: Pad, options: PrepareOptions = {}): Planned {
  const planned = planLaunches(pad, options);
  try {
    planned.plan?.buffers.forEach((buffer: PlannedBuffer, index) => {
      const { init } = pad.buffers[buffer.name];
      if (init !== undefined) buffer.contents = fill(pad, planned.buffers[index], init, initOf(buffer.name));
    });
    return planned;
  } catch (error) {
    return { diagnostics: [...planned.diagnostics, diagnosticOf(error)], buffers: planned.buffers, launches: [] };
  }
}
