/** Runs in a worker. A refusal comes back as data, since an error loses its class on the way to the page. */
import type { Diagnostic } from '../../ir/diagnostic';
import type { Pad } from '../../pad/schema';
import { diagnosticOf } from '../../runner';
import { isHeavyToMark, markPad, withResultsExpected, type Mark } from '../../runner/marking';

function orRefusal<Result>(work: () => Result): Result | Diagnostic {
  try {
    return work();
  } catch (error) {
    return diagnosticOf(error);
  }
}

export const mark = (pad: Pad, evenIfHeavy: boolean): Mark | 'heavy' | Diagnostic =>
  orRefusal(() => (evenIfHeavy || !isHeavyToMark(pad) ? markPad(pad) : 'heavy'));

export const expectResults = (pad: Pad): Pad | Diagnostic => orRefusal(() => withResultsExpected(pad));
