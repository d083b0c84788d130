/** Walking and rewriting a kernel together with the functions that it calls. */
import type { Expression, FunctionDefinition, Place, Statement, Variable } from '../../ir/tree';
import {
  mapBodies,
  mapExpression,
  mapOperands,
  mapPlace,
  outermostPlace,
  someStatement,
  visit,
  visiting,
  type Mapper,
} from '../../ir/walk';
import { isIntrinsic } from './intrinsics';

/** The entry and all that it calls, callees first. */
export function functionsOf(entry: FunctionDefinition): FunctionDefinition[] {
  const found = new Set<FunctionDefinition>();
  const add = (definition: FunctionDefinition): void => {
    if (found.has(definition) || isIntrinsic(definition)) return;
    visit(definition.body, { statement: (statement) => statement.kind === 'call' && add(statement.callee) });
    found.add(definition);
  };
  add(entry);
  return [...found];
}

/** Replaces each statement, at every depth. A statement's inner ones are replaced before it. */
export function rewrite(body: Statement[], replace: (statement: Statement) => Statement | Statement[]): Statement[] {
  const rewriteInner = (inner: Statement[]): Statement[] => rewrite(inner, replace);
  // `flatMap` is several times slower, and every pass comes through here.
  const result: Statement[] = [];
  for (const statement of body) {
    const replaced = replace(mapBodies(statement, rewriteInner));
    if (Array.isArray(replaced)) for (const part of replaced) result.push(part);
    else result.push(replaced);
  }
  return result;
}

/** Transforms callees first, so that `transform` sees calls to finished functions. */
export function mapFunctions(
  entry: FunctionDefinition,
  transform: (definition: FunctionDefinition, isEntry: boolean) => FunctionDefinition,
): FunctionDefinition {
  const done = new Map<FunctionDefinition, FunctionDefinition>();
  const relink = (statement: Statement): Statement =>
    statement.kind === 'call' ? { ...statement, callee: done.get(statement.callee) ?? statement.callee } : statement;
  for (const definition of functionsOf(entry)) {
    const body = done.size > 0 ? rewrite(definition.body, relink) : definition.body;
    done.set(definition, transform({ ...definition, body }, definition === entry));
  }
  return done.get(entry)!;
}

export function rewriteFunctions(
  entry: FunctionDefinition,
  replace: (statement: Statement) => Statement | Statement[],
): FunctionDefinition {
  return mapFunctions(entry, (definition) => ({ ...definition, body: rewrite(definition.body, replace) }));
}

/** Maps the operands of every statement. The mapper may add to `before` statements that must run first. */
export function hoisting(entry: FunctionDefinition, mapperFor: (before: Statement[]) => Mapper): FunctionDefinition {
  return rewriteFunctions(entry, (original) => {
    const before: Statement[] = [];
    const statement = mapOperands(original, mapperFor(before));
    return statement.kind === 'loop' ? { ...statement, test: [...statement.test, ...before] } : [...before, statement];
  });
}

/** A mapper that replaces children before their parents. */
export function bottomUp(replace: Partial<Mapper>): Mapper {
  const mapper: Mapper = {
    expression(expression) {
      const mapped = mapExpression(expression, mapper);
      return replace.expression?.(mapped) ?? mapped;
    },
    place(place) {
      const mapped = mapPlace(place, mapper);
      return replace.place?.(mapped) ?? mapped;
    },
  };
  return mapper;
}

export function rewriteOperands(body: Statement[], replace: Partial<Mapper>): Statement[] {
  const mapper = bottomUp(replace);
  return rewrite(body, (statement) => mapOperands(statement, mapper));
}

/** The variable that a place is part of, unless it is reached through a pointer. */
export function variableOf(place: Place): Variable | undefined {
  const outermost = outermostPlace(place);
  return outermost.kind === 'variable' ? outermost.variable : undefined;
}

/** The variable that the statement itself assigns, in whole or part, other than by declaring it. */
export function assignedBy(statement: Statement): Variable | undefined {
  if (statement.kind === 'store') return variableOf(statement.place);
  return 'result' in statement ? statement.result : undefined;
}

export function assignedIn(body: readonly Statement[]): Set<Variable> {
  const assigned = new Set<Variable>();
  visit(body, {
    statement(statement) {
      const variable = assignedBy(statement);
      if (variable) assigned.add(variable);
    },
  });
  return assigned;
}

/** The variables whose address is taken, so that they can change without being named. */
export function addressedIn(body: readonly Statement[]): Set<Variable> {
  const addressed = new Set<Variable>();
  visit(body, {
    expression(expression) {
      const variable = expression.kind === 'address' && variableOf(expression.place);
      if (variable) addressed.add(variable);
    },
  });
  return addressed;
}

export function mentionedIn(body: readonly Statement[]): Set<Variable> {
  const mentioned = assignedIn(body);
  visit(body, { place: (place) => place.kind === 'variable' && mentioned.add(place.variable) });
  return mentioned;
}

export function variablesIn(expression: Expression): Set<Variable> {
  const variables = new Set<Variable>();
  visiting({ place: (place) => place.kind === 'variable' && variables.add(place.variable) }).expression(expression);
  return variables;
}

const barrierFunctions = new WeakMap<FunctionDefinition, boolean>();

/** Whether a barrier runs in the body or in anything that it calls. */
export function holdsBarrier(body: readonly Statement[]): boolean {
  return someStatement(body, (statement) => {
    if (statement.kind !== 'call') return statement.kind === 'barrier';
    const { callee } = statement;
    if (!barrierFunctions.has(callee)) barrierFunctions.set(callee, holdsBarrier(callee.body));
    return barrierFunctions.get(callee)!;
  });
}

export type Jump = 'break' | 'continue' | 'return';

export const isJump = (statement: Statement | undefined): boolean =>
  statement?.kind === 'break' || statement?.kind === 'continue' || statement?.kind === 'return';

/** The kinds of jump that leave the body. */
export function jumpsOutOf(body: readonly Statement[]): Set<Jump> {
  return new Set(
    body.flatMap((statement): Jump[] => {
      switch (statement.kind) {
        case 'break':
        case 'continue':
        case 'return':
          return [statement.kind];
        case 'if':
          return [...jumpsOutOf(statement.ifTrue), ...jumpsOutOf(statement.ifFalse)];
        case 'block':
          return [...jumpsOutOf(statement.body)];
        case 'switch':
          return statement.cases.flatMap((entry) => [...jumpsOutOf(entry.body)]).filter((jump) => jump !== 'break');
        case 'loop':
          return jumpsOutOf(statement.body).has('return') ? ['return'] : [];
        default:
          return [];
      }
    }),
  );
}
