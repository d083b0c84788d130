/** Small tools for reshaping lists of statements. */
import { compare, constant, store, variablePlace } from '../../ir/build';
import type { Expression, Scalar, Statement, Variable } from '../../ir/tree';
import { BOOL, type ScalarType } from '../../ir/types';
import { bodiesOf } from '../../ir/walk';

/** Whether a `break` or `continue` inside a statement belongs to a loop or switch around it. */
export const passesOn = (statement: Statement, jump: 'break' | 'continue'): boolean =>
  statement.kind !== 'loop' && (statement.kind !== 'switch' || jump === 'continue');

function holdsJump(body: Statement[], jump: 'break' | 'continue'): boolean {
  return body.some(
    (statement) =>
      statement.kind === jump ||
      (passesOn(statement, jump) && bodiesOf(statement).some((inner) => holdsJump(inner, jump))),
  );
}

function completes(statement: Statement): boolean {
  switch (statement.kind) {
    case 'return':
    case 'break':
    case 'continue':
      return false;
    case 'if':
      if (statement.condition.kind === 'constant')
        return canComplete(statement.condition.value ? statement.ifTrue : statement.ifFalse);
      return canComplete(statement.ifTrue) || canComplete(statement.ifFalse);
    case 'block':
      return canComplete(statement.body);
    case 'switch':
      return (
        !statement.cases.some((entry) => entry.isDefault) ||
        statement.cases.some(({ body }) => canComplete(body) || holdsJump(body, 'break'))
      );
    case 'loop': {
      const { form, condition, body } = statement;
      const reachesTest = form !== 'do' || canComplete(body) || holdsJump(body, 'continue');
      return (reachesTest && !(condition.kind === 'constant' && condition.value)) || holdsJump(body, 'break');
    }
    default:
      return true;
  }
}

/** Whether control can reach the end of a list that no `goto` enters. */
export const canComplete = (body: Statement[]): boolean => body.every(completes);

/** Moves the list's own declarations to `hoisted`, and leaves stores where they had initial values. */
export function hoistDeclarations(
  body: Statement[],
  hoisted: Statement[],
  isChosen: (variable: Variable) => boolean = () => true,
): Statement[] {
  return body.flatMap((statement) => {
    if (statement.kind !== 'declare' || !isChosen(statement.variable)) return [statement];
    const { variable, initial, span } = statement;
    hoisted.push({ kind: 'declare', variable, span });
    return initial ? [{ ...store(variablePlace(variable, variable.span), initial), span }] : [];
  });
}

export function logical(operator: '&&' | '||', left: Expression, right: Expression): Expression {
  return { kind: 'logical', type: BOOL, operator, left, right, span: left.span };
}

/** Balanced, so that many values make no deep tree. */
export function isOneOf(value: Expression, choices: Scalar[]): Expression {
  if (choices.length === 0) return constant(BOOL, 0, value.span);
  if (choices.length === 1) return compare('==', value, constant(value.type as ScalarType, choices[0], value.span));
  const half = Math.ceil(choices.length / 2);
  return logical('||', isOneOf(value, choices.slice(0, half)), isOneOf(value, choices.slice(half)));
}

export function onlyIf(condition: Expression, ifTrue: Statement[], span = ifTrue[0].span): Statement {
  return { kind: 'if', condition, ifTrue, ifFalse: [], span };
}
