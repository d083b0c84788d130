/** Code for statements and control flow. */
import { variablePlace } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import type { Statement, StatementOf, Variable } from '../../ir/tree';
import { sizeOf } from '../../ir/types';
import { NEVER_ASSIGNED } from '../machine/monitor';
import type { Loop } from '../machine/sites';
import { block, choose, jump, jumpIf, Local, loop, set, when, type Code, type Label, type Value } from '../wasm/code';
import { allOf, anyOf, apply, compare, displaced, int, not, unsigned, ZERO } from '../wasm/numbers';
import { mayBeSpunOn } from './analysis';
import { emitAssignment, emitClear, emitStoreStatement } from './assignment';
import { emitCall, emitReturn } from './calls';
import { emitAsyncCopy, emitAtomic, emitEventList, emitFence, emitPrintf } from './effects';
import { assignments, type Emitter, type Fragment } from './emitter';
import { emitDecision, emitExpression } from './expressions';
import { charge, spend } from './fuel';
import { emitImageWrite } from './images';
import { emitStore } from './places';
import { noteStores } from './runs';
import { isAggregate, register, zeroOf } from './values';
import { emitBarrier, emitCollective, emitPause, NO_FENCES, positionIn } from './waits';

export interface Scope {
  breakLabel?: Label;
  continueLabel?: Label;
  /** A hash of the calls and loop turns that led here. Work-items at one barrier must agree on it. */
  path: Value;
  /** The loop turns as a list, in a kernel with collectives. */
  position: Value[];
  loopDepth: number;
}

/** A cheaper branch is paid for with the code around it. */
const OWN_CHARGE_FROM = 24;

export const deeperPath = (emitter: Emitter, { path }: Scope): Value =>
  apply(apply(unsigned(apply(path, '+', emitter.nextNumber())), '*', 0x9e3779b1), '>>', 2);

function showStatement(emitter: Emitter, statement: Statement, span: Span): void {
  emitter.statement = statement;
  emitter.show((observation) => observation.statement(span, statement));
}

/** Starts the life of a variable that is in memory. */
export function declareInMemory(emitter: Emitter, variable: Variable, isAboutToBeSet: boolean): void {
  const region = emitter.layout.regionOf(variable);
  if (!isAboutToBeSet || emitter.mode.isObserved) {
    emitClear(emitter, displaced(register('frame'), region.base), sizeOf(variable.type), variable.isTemporary === true);
  }
  emitter.show((observation) => observation.declare(region));
}

function emitDeclaration(emitter: Emitter, { variable, initial }: StatementOf<'declare'>): void {
  if (emitter.facts.inMemory.has(variable)) declareInMemory(emitter, variable, initial !== undefined);
  else if (!initial) {
    const { slots, taints } = zeroOf(variable.type);
    const value = { slots, taints: variable.isTemporary ? taints : taints.map(() => int(NEVER_ASSIGNED)) };
    emitter.line(assignments(emitter.register(variable), value), 1);
  }
  if (initial) emitAssignment(emitter, variablePlace(variable, variable.span), initial, true);
}

function emitPausedStore(emitter: Emitter, { place, value }: StatementOf<'store'>): void {
  if (isAggregate(place.type)) {
    emitPause(emitter);
    return emitAssignment(emitter, place, value);
  }
  emitStore(emitter, place, () => {
    const lanes = emitExpression(emitter, value);
    emitPause(emitter);
    return lanes;
  });
}

/** The steps of the result are those that the code around it must pay. */
function branchOf(emitter: Emitter, body: Statement[], scope: Scope): Fragment<void> {
  const branch = emitter.fragment(() => emitStatements(emitter, body, scope));
  return branch.steps < OWN_CHARGE_FROM
    ? branch
    : { ...branch, code: [charge(emitter, branch), branch.code], steps: 0 };
}

/** A work-item on its way back to a stop takes the branch that holds it. */
function takes({ resumeAt }: Emitter, branch: Fragment<void>, all: Fragment<void>[], condition: Value): Value {
  if (!all.some(({ stops }) => stops)) return condition;
  const { stops } = branch;
  const holdsStop = stops ? allOf([compare(resumeAt, '>=', stops[0]), compare(resumeAt, '<=', stops[1])]) : ZERO;
  return choose(resumeAt, holdsStop, condition);
}

const stepsOf = (branches: Fragment<void>[]): number => branches.reduce((sum, { steps }) => sum + steps, 0);

function emitIf(emitter: Emitter, { condition, ifTrue, ifFalse }: StatementOf<'if'>, scope: Scope): void {
  const decision = emitDecision(emitter, condition);
  const branches = [ifTrue, ifFalse].map((body) => branchOf(emitter, body, scope));
  const code = when(takes(emitter, branches[0], branches, decision), branches[0].code, branches[1].code);
  emitter.place(branches, code, 1 + stepsOf(branches));
}

/** The front end may merge several jumps back into one loop, whose turns then say nothing about the user's. */
const standsForGoto = ({ form, test, condition }: StatementOf<'loop'>): boolean =>
  form === 'do' && test.length === 1 && test[0].kind === 'declare' && condition.kind === 'load';

function emitLoop(emitter: Emitter, statement: StatementOf<'loop'>, outer: Scope): void {
  const { form, init, test, condition, body, step } = statement;
  emitStatements(emitter, init, outer);
  const suspends = emitter.facts.suspends([statement]);
  const path = emitter.mode.isChecked && suspends && !standsForGoto(statement) ? new Local('int') : undefined;
  const turns = emitter.facts.hasCollectives && suspends ? new Local('int') : undefined;
  const [breakLabel, continueLabel, again] = [{}, {}, {}];
  const scope: Scope = {
    position: turns ? positionIn(emitter, outer, turns) : outer.position,
    breakLabel,
    continueLabel,
    path: path ?? outer.path,
    loopDepth: outer.loopDepth + 1,
  };
  if (path) emitter.line(set(path, deeperPath(emitter, outer)));
  if (turns) emitter.line(set(turns, ZERO));
  const emitTest = (): void => {
    emitStatements(emitter, test, scope);
    showStatement(emitter, statement, condition.span);
    emitter.line(jumpIf(not(emitDecision(emitter, condition)), breakLabel), 2);
  };
  const turn = emitter.fragment(() => {
    if (form !== 'do') emitTest();
    const inner = emitter.fragment(() => emitStatements(emitter, body, scope));
    emitter.place([inner], block(continueLabel, inner.code), inner.steps);
    emitStatements(emitter, step, scope);
    if (form === 'do') emitTest();
    for (const counter of [path, turns]) if (counter) emitter.line(set(counter, apply(counter, '+', 1)));
  });
  const blamed: Loop = {
    statement,
    caller: emitter.facts.functions.indexOf(emitter.definition),
    depth: scope.loopDepth,
  };
  emitter.place([turn], block(breakLabel, loop(again, [spend(emitter, turn, blamed), turn.code, jump(again)])));
}

function emitSwitch(emitter: Emitter, { value, cases }: StatementOf<'switch'>, outer: Scope): void {
  const [breakLabel, decision] = [{}, emitDecision(emitter, value)];
  const reachable = cases.filter(({ values, isDefault }) => isDefault || values.length > 0);
  const branches = reachable.map(({ body }) => branchOf(emitter, body, { ...outer, breakLabel }));
  let otherwise: Code = [];
  const choices = reachable.map(({ values, isDefault }, index): Code => {
    const branch = branches[index];
    if (isDefault) return ((otherwise = branch.code), []);
    const matches = anyOf(values.map((label) => compare(decision, '==', label)));
    return when(takes(emitter, branch, branches, matches), [branch.code, jump(breakLabel)]);
  });
  emitter.place(branches, block(breakLabel, [choices, otherwise]), 2 + stepsOf(branches));
}

function emitStatement(emitter: Emitter, statement: Statement, scope: Scope): void {
  if (statement.kind === 'if') showStatement(emitter, statement, statement.condition.span);
  else if (statement.kind === 'switch') showStatement(emitter, statement, statement.value.span);
  else if (statement.kind !== 'loop' && statement.kind !== 'block') showStatement(emitter, statement, statement.span);
  switch (statement.kind) {
    case 'declare':
      return emitDeclaration(emitter, statement);
    case 'store':
      if (emitter.mode.pausesAt?.(statement)) return emitPausedStore(emitter, statement);
      return emitStoreStatement(emitter, statement);
    case 'call':
      return emitCall(emitter, statement, scope);
    case 'atomic':
      emitAtomic(emitter, statement);
      return mayBeSpunOn(statement) ? emitPause(emitter) : undefined;
    case 'barrier':
      return emitBarrier(emitter, statement, statement.fences, scope);
    case 'fence':
      return emitFence(emitter, statement);
    case 'collective':
      return emitCollective(emitter, statement, scope);
    case 'asyncCopy':
      return emitAsyncCopy(emitter, statement);
    case 'waitEvents':
      emitEventList(emitter, statement);
      return emitBarrier(emitter, statement, NO_FENCES, scope);
    case 'printf':
      return emitPrintf(emitter, statement);
    case 'imageWrite':
      return emitImageWrite(emitter, statement);
    case 'if':
      return emitIf(emitter, statement, scope);
    case 'loop':
      return emitLoop(emitter, statement, scope);
    case 'switch':
      return emitSwitch(emitter, statement, scope);
    case 'block':
      return emitStatements(emitter, statement.body, scope);
    case 'break':
      return emitter.line(jump(scope.breakLabel!));
    case 'continue':
      return emitter.line(jump(scope.continueLabel!));
    case 'return':
      return emitReturn(emitter, statement);
  }
}

export function emitStatements(emitter: Emitter, body: Statement[], scope: Scope): void {
  body.forEach((statement, index) => {
    noteStores(emitter, body, index);
    emitStatement(emitter, statement, scope);
    if (statement.kind !== 'store' && statement.kind !== 'declare') emitter.fork();
  });
}
