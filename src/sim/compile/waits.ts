/** Code for the statements at which a work-item stops for others: barriers, collectives, and pauses. */
import type { Fences, Scalar, Statement, StatementOf, Variable } from '../../ir/tree';
import { ARRIVALS } from '../machine/registers';
import { PAUSE } from '../machine/sites';
import { leave, set, store, SUSPENSION, type Code, type Value } from '../wasm/code';
import { apply, asInteger, int, reinterpret, ZERO } from '../wasm/numbers';
import { giveResult } from './effects';
import type { Emitter } from './emitter';
import { emitExpression, requireSet } from './expressions';
import type { Scope } from './statements';
import { CLEAN, clean, register } from './values';

const BARRIER_STEPS = 40;
const COLLECTIVE_STEPS = 200;

export const NO_FENCES: Fences = { local: false, global: false };

/** Leaves the function, to go on from the stop when it is next called. */
export function suspend(emitter: Emitter, stop: number): Code {
  const { stopAt } = emitter.callables.get(emitter.definition)!;
  return [store('int', register('state'), stopAt, int(stop)), leave(), SUSPENSION];
}

/** Where a work-item goes on after the stop that the code so far may make. */
export function emitResumption(emitter: Emitter, stop: number): void {
  emitter.skipTo(stop);
  emitter.line(set(emitter.resumeAt, ZERO));
}

function emitStop(emitter: Emitter, barrier: number, path: Value): void {
  const [stop, arrival] = [++emitter.stopCount, apply(register('tables'), '+', apply(register('item'), '<<', 2))];
  emitter.mayPause ||= barrier === PAUSE || emitter.facts.hasCollectives;
  const arrive = [store('int', arrival, ARRIVALS.barriers, int(barrier)), store('int', arrival, ARRIVALS.paths, path)];
  emitter.line([arrive, suspend(emitter, stop)], BARRIER_STEPS);
  emitResumption(emitter, stop);
}

export const emitPause = (emitter: Emitter): void => emitStop(emitter, PAUSE, ZERO);

export function emitBarrier(emitter: Emitter, statement: Statement, fences: Fences, { path }: Scope): void {
  const collective = statement.kind === 'collective' ? statement : undefined;
  const barrier = { statement, fences, collective, count: 0 };
  if (collective?.scope !== 'subGroup') emitter.show((observation) => observation.arrive(barrier));
  emitStop(emitter, emitter.barriers.push(barrier) - 1, path);
}

/** The position of what is being written, within its function. See `machine/collectives.ts`. */
export const positionIn = (emitter: Emitter, { position }: Scope, turn = ZERO): Value[] => [
  ...position,
  int(emitter.nextNumber()),
  turn,
];

export function emitCollective(emitter: Emitter, statement: StatementOf<'collective'>, scope: Scope): void {
  const { name, operands, result, span } = statement;
  const { machine, bridge, monitor, mode } = emitter;
  const [value = clean([]), index = clean([ZERO])] = operands.map((operand) => emitExpression(emitter, operand));
  requireSet(emitter, [index], 'index', span);
  const caller = emitter.facts.functions.indexOf(emitter.definition);
  const offer = (position: number[], values: Scalar[], taints: number[], wanted: number): void =>
    machine.collectives.offer(machine.collectives.positionIn(caller, position), [...values], [...taints], wanted);
  const given = 'combiner' in statement ? value.slots : value.slots.map(asInteger);
  const offered = [positionIn(emitter, scope), given, value.taints, index.slots[0]];
  emitter.line(bridge.run(offer, offered), COLLECTIVE_STEPS);
  emitBarrier(emitter, statement, statement.operation === 'barrier' ? statement.fences : NO_FENCES, scope);
  if (!result) return;
  // What an absent work-item gives is harmless until it is used, just as a variable that nobody wrote.
  const absent: Variable = { name, type: result.type, space: 'private', span };
  const site = mode.isChecked && emitter.site({ kind: 'read', space: 'private', span, type: result.type });
  const take = (): Scalar[] => {
    const { values, taints, isUndefined } = machine.collectives.take();
    return values.concat(
      site && isUndefined ? taints.map((_, lane) => monitor.variableTaint(absent, lane, site)) : taints,
    );
  };
  const kinds = [...given.map(({ kind }) => kind), ...value.slots.map(() => 'int' as const)];
  const { code, results } = bridge.throughCells(take, [], kinds);
  emitter.line(code, 1);
  const slots = results.map((lane, at) => emitter.temporary(reinterpret(lane, value.slots[at]?.kind ?? 'int')));
  const taints = slots.splice(value.slots.length).map((taint) => (mode.isChecked ? taint : CLEAN));
  giveResult(emitter, result, { slots, taints });
}
