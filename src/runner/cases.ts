import type { ExerciseCase, Pad } from '../pad/schema';

/** The pad with a case's values and expectations laid over its own. */
export function padForCase(pad: Pad, { values, expect }: ExerciseCase): Pad {
  return { ...pad, values: { ...pad.values, ...values }, expect: { ...pad.expect, ...expect } };
}
