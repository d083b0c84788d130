/**
 * Binds a small read-only buffer as a uniform one, where all the work-items of a group read the same place in it. A GPU
 * then takes the value straight from its constant cache, with no load and no bounds check.
 */
import { functionsOf } from '../../ir/analysis/calls';
import { assignedBy, variableOf } from '../../ir/analysis/variables';
import type { FunctionDefinition, Statement, Variable } from '../../ir/tree';
import { mapOperands, mapPlace, visit, visiting, type Mapper } from '../../ir/walk';
import type { Lowering } from '../lowering';
import { wgslLayout } from '../memory/layout';
import type { Storage } from '../memory/storage';

/** Every WebGPU device allows more. A GPU has few banks of constants. */
const MOST_BUFFERS = 4;

/** The storages that work-items index differently. It follows values and not branches, since it only guides a choice. */
function scatteredIn(
  kernel: FunctionDefinition,
  { memory, workItems, isVolatile }: Lowering,
): Set<Storage | undefined> {
  const varying = new Set<Variable>();
  const varies = (walk: (mapper: Mapper) => unknown): boolean => {
    let found = false;
    const isVarying = (variable: Variable): boolean =>
      varying.has(variable) || workItems.differsWithinGroup(variable) || isVolatile(variable);
    walk(visiting({ place: (place) => (found ||= place.kind === 'variable' && isVarying(place.variable)) }));
    return found;
  };
  const follow = (node: Statement): void => {
    if (node.kind === 'call') {
      const given = node.callee.parameters.filter((_, at) => varies((mapper) => mapper.expression(node.args[at])));
      for (const parameter of given) varying.add(parameter);
    }
    const variable = node.kind === 'declare' ? node.variable : assignedBy(node);
    const isCopy = node.kind === 'declare' || node.kind === 'store';
    if (variable && (!isCopy || varies((mapper) => mapOperands(node, mapper)))) varying.add(variable);
  };
  const statements = functionsOf(kernel).flatMap(({ body }) => body);
  for (let known = -1; known < varying.size;) {
    known = varying.size;
    visit(statements, { statement: follow });
  }
  const scattered = new Set<Storage | undefined>();
  visit(statements, {
    place: (place) =>
      varies((mapper) => mapPlace(place, mapper)) && scattered.add(memory.storageOf(variableOf(place)!)),
  });
  return scattered;
}

export function bindAsUniform(kernel: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  const { memory, options } = lowering;
  const small = memory.storages.filter(
    ({ variable, bases }) =>
      memory.isReadOnly(variable) &&
      wgslLayout(variable.type).size <= (options.uniformBufferSize ?? 0) &&
      bases.size === 1 &&
      ![...bases.keys()][0].image,
  );
  const scattered = small.length > 0 ? scatteredIn(kernel, lowering) : new Set();
  for (const storage of small.filter((each) => !scattered.has(each)).slice(0, MOST_BUFFERS)) storage.isUniform = true;
  return kernel;
}
