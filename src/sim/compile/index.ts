/** Turns a kernel into a WebAssembly module, which runs the work-items of a group in turn. */
import { load, variablePlace } from '../../ir/build';
import type { FunctionDefinition, Program, Variable } from '../../ir/tree';
import { isNumeric } from '../../ir/types';
import type { CompiledKernel } from '../machine/kernel';
import { KernelLayout } from '../machine/layout';
import type { Machine } from '../machine/machine';
import { analyse, type Mode } from './analysis';
import { emitAssignment } from './assignment';
import { emitFunction } from './calls';
import { Emitter } from './emitter';
import { emitStore } from './places';
import { emitRound } from './round';
import { declareInMemory } from './statements';
import { clean, isAggregate, pointerTo, readCell, zeroOf } from './values';

export type { Mode };

/** Arguments are shared by all work-items, which copy only those that they change. */
function receiveArgument(emitter: Emitter, parameter: Variable): CompiledKernel['argumentCells'] {
  const { facts, layout, bridge } = emitter;
  const { type, span } = parameter;
  const place = variablePlace(parameter, span);
  const isInMemory = facts.inMemory.has(parameter);
  if (isInMemory) declareInMemory(emitter, parameter, true);
  if (isAggregate(type)) {
    emitAssignment(emitter, place, load(variablePlace(layout.argumentOf(parameter), span)), true);
    return [];
  }
  const { slots } = zeroOf(type);
  const cells = (isNumeric(type) ? slots : slots.slice(0, 1)).map(({ kind }) => ({ cell: bridge.takeCell(), kind }));
  const lanes = cells.map(({ cell, kind }) => readCell(cell, kind));
  const value = isNumeric(type) ? clean(lanes) : pointerTo(lanes[0]);
  if (isInMemory || facts.assigned.has(parameter)) emitStore(emitter, place, () => value);
  else emitter.registers.set(parameter, value);
  return cells;
}

export function compileKernel(
  kernel: FunctionDefinition,
  program: Program,
  mode: Mode,
  machine: Machine,
): CompiledKernel {
  const layout = new KernelLayout(program);
  const facts = analyse(kernel, mode);
  facts.functions.forEach(({ localVariables }) => localVariables.forEach((variable) => layout.regionOf(variable)));
  const emitter = new Emitter(mode, facts, layout, program, machine);
  let argumentCells: CompiledKernel['argumentCells'] = [];
  const receiveArguments = (): void => {
    argumentCells = kernel.parameters.flatMap((parameter) => receiveArgument(emitter, parameter));
  };
  for (const definition of facts.functions)
    emitFunction(emitter, definition, definition === kernel ? receiveArguments : undefined);
  emitRound(emitter, kernel);
  const { sites, barriers, exits, module, bridge } = emitter;
  const { commonFences, hasFineOrder, mayWriteThrough } = facts;
  return {
    layout,
    sites,
    barriers,
    exits,
    suspends: facts.suspends(kernel.body),
    commonFences,
    hasFineOrder,
    mayWriteThrough,
    argumentCells,
    cellsEnd: bridge.cellsEnd,
    stateSize: module.stateSize,
    entries: bridge.entries,
    run: machine.heap.core.link(module.finish()) as CompiledKernel['run'],
  };
}
