/** String literals, which are arrays in `__constant` memory. */
import { constant, variablePlace } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import type { Expression, Variable } from '../../ir/tree';
import { scalar, type Type } from '../../ir/types';
import { enforce } from '../limits';
import type { Checker } from './checker';
import { holds } from './classify';
import { evaluate } from './constants';
import { lvalue, type Lvalue } from './places';

const CHAR = scalar('char');

export function stringConstant(checker: Checker, bytes: number[], span: Span): Lvalue {
  const key = bytes.join();
  let variable = checker.strings.get(key);
  enforce('initializerSize', (checker.initializerSize += bytes.length), span);
  if (!variable) {
    const type: Type = { kind: 'array', element: CHAR, length: bytes.length + 1 };
    variable = { name: 'text', type, space: 'constant', span, isTemporary: true } satisfies Variable;
    const initial: Expression = {
      kind: 'compose',
      type,
      parts: [...bytes, 0].map((byte) => constant(CHAR, byte, span)),
      span,
    };
    checker.strings.set(key, variable);
    checker.constants.set(variable, { variable, initial });
    checker.knownValues.set(variable, initial);
  }
  return lvalue(variablePlace(variable, span));
}

/** The text that a pointer points to, if it is known when the program is built. */
export function textAt(checker: Checker, value: Expression): string | undefined {
  const pointer = evaluate(checker, value);
  if (pointer.kind !== 'address' || pointer.place.kind !== 'element') return undefined;
  const { base, index, type } = pointer.place;
  const contents = base.kind === 'variable' ? checker.knownValues.get(base.variable) : undefined;
  if (contents?.kind !== 'compose' || index.kind !== 'constant' || !(holds(type, 'char') || holds(type, 'uchar')))
    return undefined;
  const bytes = contents.parts
    .slice(Number(index.value))
    .map((part) => (part.kind === 'constant' ? Number(part.value) : 0));
  return new TextDecoder().decode(Uint8Array.from(bytes.slice(0, [...bytes, 0].indexOf(0))));
}
