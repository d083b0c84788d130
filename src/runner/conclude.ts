/** Turns what an engine gave back into an outcome. */
import { typedArrayOf, type TypedArray } from '../ir/bytes';
import { hasErrors } from '../ir/diagnostic';
import { elementOf, isNumeric } from '../ir/types';
import { compareBuffers, type Comparison } from '../pad/compare';
import type { EngineResult } from '../pad/plan';
import type { Pad } from '../pad/schema';
import { checkExpectations } from './expectations';
import { diagnosticOf } from './faults';
import type { Expectation, Outcome, OutputBuffer } from './outcome';
import type { Planned } from './prepare';

/** The engines round differently, and a long sum adds that up. */
const ENGINE_TOLERANCE = 1e-4;

export const failedRun = (error: unknown): EngineResult => ({ stdout: '', diagnostics: [diagnosticOf(error)] });
export const NOT_RUN: EngineResult = { stdout: '', diagnostics: [] };

export function conclude(
  pad: Pad,
  planned: Planned,
  result: EngineResult,
  details: Pick<Outcome, 'engine' | 'timings' | 'shaders' | 'simulation'>,
): Outcome {
  const diagnostics = [...planned.diagnostics, ...result.diagnostics];
  const buffers =
    result.buffers &&
    planned.buffers.map((layout, index) => {
      const bytes = result.buffers!.get(layout.name)!;
      return { ...layout, bytes, isChanged: differs(bytes, planned.plan!.buffers[index].contents) };
    });
  const run = { ...details, diagnostics, stdout: result.stdout, buffers, launches: planned.launches };
  let expectations: Expectation[] = [];
  try {
    expectations = checkExpectations(pad, run);
  } catch (error) {
    diagnostics.push(diagnosticOf(error));
  }
  return { ...run, expectations, ok: !hasErrors(diagnostics) && expectations.every(({ isMet }) => isMet) };
}

function differs(bytes: Uint8Array, first: Uint8Array | undefined): boolean {
  if (bytes === first) return false;
  for (let index = 0; index < bytes.length; index++) if (bytes[index] !== (first ? first[index] : 0)) return true;
  return false;
}

/** A buffer of scalars or vectors as a typed array over the same bytes, with the padding lane of three-wide vectors. */
export function scalarsOf({ type, bytes }: Pick<OutputBuffer, 'type' | 'bytes'>): TypedArray | undefined {
  return isNumeric(type) ? typedArrayOf(bytes, elementOf(type).name) : undefined;
}

/** The buffers on which two runs of one pad disagree. `actual` is the first run's value, and `expected` the second's. */
export function compareOutcomes(first: Outcome, second: Outcome, tolerance = ENGINE_TOLERANCE): Comparison[] {
  if ([first, second].some(({ simulation }) => simulation?.checked.isComplete === false)) return [];
  return (first.buffers ?? []).flatMap((buffer) => {
    const other = second.buffers?.find(({ name, size }) => name === buffer.name && size === buffer.size);
    const comparison = other && compareBuffers(buffer, buffer.bytes, other.bytes, tolerance);
    return comparison?.first ? [comparison] : [];
  });
}
