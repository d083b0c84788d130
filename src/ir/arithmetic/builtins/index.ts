/** Finds the closure for a built-in function and the types of its operands. */
import type { ExpressionOf } from '../../tree';
import { isIntegerName } from '../integers';
import { operandElement, type Implementation, type LaneFunction } from '../lanes';
import { geometricBuiltin } from './geometric';
import { integerBuiltin } from './integer';
import { mathBuiltin } from './math';
import { relationalBuiltin, vectorBuiltin } from './relational';

type Builtin = ExpressionOf<'builtin'>;

export function laneBuiltin(call: Builtin): LaneFunction | undefined {
  const element = operandElement(call);
  const arithmetic = isIntegerName(element) ? integerBuiltin(call.name, element) : undefined;
  return relationalBuiltin(call) ?? arithmetic ?? mathBuiltin(call);
}

export function wholeBuiltin(call: Builtin): Implementation {
  const implementation = geometricBuiltin(call) ?? vectorBuiltin(call);
  if (!implementation) throw new Error(`The built-in ${call.name} has no implementation for ${operandElement(call)}.`);
  return implementation;
}
