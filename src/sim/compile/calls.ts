/**
 * Functions, calls and returns. There is no recursion, so each parameter and result has one fixed place: a cell or, if
 * it lives in memory, a place in a work-item's frame. The caller fills them.
 */
import { load as loadPlace, variablePlace } from '../../ir/build';
import type { FunctionDefinition, StatementOf, Variable } from '../../ir/tree';
import { alignmentOf, sizeOf, type PointerType } from '../../ir/types';
import { ARRIVALS } from '../machine/registers';
import { call, leave, load, Local, set, store, when, type Code, type Value } from '../wasm/code';
import { int, not, ZERO } from '../wasm/numbers';
import { emitAssignment } from './assignment';
import { giveResult } from './effects';
import { partsOf, type Callable, type Emitter } from './emitter';
import { emitExpression } from './expressions';
import { spend } from './fuel';
import { privateAddress } from './quiet';
import { declareInMemory, deeperPath, emitStatements, type Scope } from './statements';
import { isAggregate, readCell, register, writeCell, zeroOf, type Lanes } from './values';
import { emitResumption, positionIn, suspend } from './waits';

const CALL_STEPS = 6;

const resultLocals = (emitter: Emitter, definition: FunctionDefinition): Lanes =>
  emitter.localsFor(definition.returnType, emitter.facts.mayBeUnset.has(definition));

/** One for each part that is a local, and -1 for the others. */
const cellsFor = ({ bridge }: Emitter, lanes: Lanes): number[] =>
  partsOf(lanes).map((part) => (part instanceof Local ? bridge.takeCell() : -1));

const toCells = (cells: number[], value: Lanes): Code =>
  partsOf(value).map((part, index) => (cells[index] < 0 ? [] : writeCell(cells[index], part)));

const fromCells = (cells: number[], target: Lanes): Code =>
  partsOf(target).map((part, index) => (part instanceof Local ? set(part, readCell(cells[index], part.kind)) : []));

const setLifeFlag = ({ lifeFlag }: Emitter, value: Value): Code =>
  lifeFlag === undefined ? [] : store('uchar', register('frame'), lifeFlag, value);

/** With no statement, the function has run to its end. */
export function emitReturn(emitter: Emitter, statement?: StatementOf<'return'>): void {
  const { definition, facts } = emitter;
  const value = statement?.value;
  let result = zeroOf(definition.returnType);
  if (value && !isAggregate(value.type)) result = emitExpression(emitter, value);
  else if (value)
    emitAssignment(emitter, variablePlace(emitter.layout.resultOf(definition), value.span), value, true, definition);
  emitter.line(toCells(emitter.callables.get(definition)!.results, result));
  emitter.show((observation) => observation.leave(definition));
  if (statement && definition === facts.functions.at(-1)) {
    const exit = writeCell(ARRIVALS.exit, int(emitter.exits.push(statement)));
    emitter.line(when(not(readCell(ARRIVALS.exit, 'int')), exit));
  }
  emitter.line([setLifeFlag(emitter, ZERO), leave()]);
}

function emitSuspendingCall(emitter: Emitter, callee: FunctionDefinition, scope: Scope): void {
  const { facts, machine, bridge } = emitter;
  const { index, pathCell, stopAt } = emitter.callables.get(callee)!;
  emitter.line(writeCell(pathCell, deeperPath(emitter, scope)));
  if (facts.hasCollectives) {
    const [from, to] = [emitter.definition, callee].map((definition) => facts.functions.indexOf(definition));
    const enter = (position: number[]): void =>
      machine.collectives.enter(to, machine.collectives.positionIn(from, position));
    emitter.line(bridge.run(enter, [positionIn(emitter, scope)]));
  }
  const stop = ++emitter.stopCount;
  emitResumption(emitter, stop);
  emitter.line([call(index), when(load('int', register('state'), stopAt), suspend(emitter, stop))], CALL_STEPS);
}

export function emitCall(emitter: Emitter, { callee, args, result, span }: StatementOf<'call'>, scope: Scope): void {
  const { index, parameters, results } = emitter.callables.get(callee)!;
  args.forEach((argument, position) => {
    const parameter = callee.parameters[position];
    const cells = parameters.get(parameter);
    if (cells) return emitter.line(toCells(cells, emitExpression(emitter, argument)));
    declareInMemory(emitter, parameter, true);
    emitAssignment(emitter, variablePlace(parameter, argument.span), argument, true);
  });
  if (emitter.facts.suspends(callee.body)) emitSuspendingCall(emitter, callee, scope);
  else emitter.line(call(index), CALL_STEPS);
  emitter.fork();
  if (!result) return;
  if (isAggregate(result.type)) {
    const returned = loadPlace(variablePlace(emitter.layout.resultOf(callee), span));
    return emitAssignment(emitter, variablePlace(result, span), returned);
  }
  const value = resultLocals(emitter, callee);
  emitter.line(fromCells(results, value), value.slots.length);
  giveResult(emitter, result, value);
}

/** What a parameter points to outlives the call, so one check at the start serves every access to it. */
function findTarget(emitter: Emitter, parameter: Variable): void {
  const { followed, assigned } = emitter.facts;
  if (!followed.has(parameter) || assigned.has(parameter)) return;
  const { target } = parameter.type as PointerType;
  const [record, offset] = emitter.register(parameter).slots;
  const address = privateAddress(sizeOf(target), alignmentOf(target) - 1, record, offset);
  emitter.targets.set(parameter, emitter.temporary(address, 0));
}

/** `receiveArguments` is given for the kernel, which has no caller. */
export function emitFunction(emitter: Emitter, definition: FunctionDefinition, receiveArguments?: () => void): void {
  const { facts, module, resumeAt } = emitter;
  [emitter.definition, emitter.statement, emitter.registers] = [definition, undefined, new Map()];
  const suspends = facts.suspends(definition.body);
  const passed = receiveArguments ? [] : definition.parameters.filter((parameter) => !facts.inMemory.has(parameter));
  const callable: Callable = {
    index: 0,
    parameters: new Map<Variable, number[]>(passed.map((each) => [each, cellsFor(emitter, emitter.register(each))])),
    results: cellsFor(emitter, resultLocals(emitter, definition)),
    pathCell: emitter.bridge.takeCell(),
    stopAt: suspends ? module.keep() : 0,
  };
  emitter.callables.set(definition, callable);
  // An observed function has its parameters stored through the checks, before it starts.
  const isWatched = emitter.mode.isChecked && !emitter.mode.isObserved && !receiveArguments;
  const addressed = isWatched ? [...facts.addressedIn.get(definition)!] : [];
  emitter.lifeFlag = addressed.length > 0 ? emitter.layout.addLifeFlag(addressed) : undefined;
  const body = emitter.fragment(() => {
    callable.parameters.forEach((cells, parameter) => emitter.line(fromCells(cells, emitter.register(parameter))));
    const path = suspends && !receiveArguments ? emitter.temporary(readCell(callable.pathCell, 'int'), 0) : ZERO;
    receiveArguments?.();
    if (isWatched) passed.forEach((parameter) => findTarget(emitter, parameter));
    emitter.line(setLifeFlag(emitter, int(1)), CALL_STEPS);
    emitter.show((observation) => observation.enter(definition));
    emitStatements(emitter, definition.body, { path, position: [], loopDepth: 0 });
    if (definition.body.at(-1)?.kind !== 'return') emitReturn(emitter);
  });
  const state = register('state');
  const findStop = [set(resumeAt, load('int', state, callable.stopAt)), store('int', state, callable.stopAt, ZERO)];
  callable.index = module.add([], undefined, [suspends ? findStop : [], spend(emitter, body), body.code]);
}
