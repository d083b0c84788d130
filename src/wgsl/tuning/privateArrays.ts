/**
 * Keeps in workgroup memory the private arrays that are indexed at run time, such as a stack. A driver may otherwise hold
 * one in registers, and pass over all of them at each access. The invocations' elements alternate, as the banks do.
 */
import { functionsOf } from '../../ir/analysis/calls';
import { variableOf } from '../../ir/analysis/variables';
import { declare, load, read, store, temporary, variablePlace } from '../../ir/build';
import { volume } from '../../ir/launch';
import { bottomUp, rewrite } from '../../ir/rewrite';
import type { FunctionDefinition, Place, Statement, Variable } from '../../ir/tree';
import { arrayShape, isNumeric, UINT, type Type } from '../../ir/types';
import { mapOperands, visit } from '../../ir/walk';
import type { Lowering } from '../lowering';
import { wgslLayout } from '../memory/layout';
import { workgroupBytes } from '../memory/storage';
import { partsOf } from '../passes/nodes';

/** For the variables that barrier repair and the step count add. */
const SPARE_BYTES = 64;

/** Those that have an index that is no constant, and that are never moved whole. */
function indexedArrays({ body }: FunctionDefinition, { memory }: Lowering): Variable[] {
  const [indexed, whole] = [new Set<Variable>(), new Set<Variable>()];
  const move = (place: Place): unknown => place.type.kind === 'array' && whole.add(variableOf(place)!);
  visit(body, {
    statement: (node) => node.kind === 'store' && move(node.place),
    expression: (node) => node.kind === 'load' && move(node.place),
    place: (place) => place.kind === 'element' && place.index.kind !== 'constant' && indexed.add(variableOf(place)!),
  });
  return [...indexed].filter((variable) => {
    const { space, type } = variable;
    const isTyped = memory.storageOf(variable)?.form.kind !== 'words';
    return (
      space === 'private' &&
      type.kind === 'array' &&
      isNumeric(arrayShape(type).cell) &&
      isTyped &&
      !whole.has(variable)
    );
  });
}

const withColumns = (type: Type, length: number): Type =>
  type.kind === 'array'
    ? { ...type, element: withColumns(type.element, length) }
    : { kind: 'array', element: type, length };

const cellsOf = (place: Place): Place[] =>
  place.type.kind === 'array' ? partsOf(place).flatMap(([part]) => cellsOf(part)) : [place];

export function moveArraysToWorkgroup(kernel: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  const { memory, geometry, options, workItems } = lowering;
  if (geometry.hasLinearItems || functionsOf(kernel).some((each) => each !== kernel && !each.isIntrinsic))
    return kernel;
  const columns = volume(geometry.workgroupSize);
  const moved = new Map<Variable, Variable>();
  for (const variable of indexedArrays(kernel, lowering)) {
    const type = withColumns(variable.type, columns);
    const needed = workgroupBytes(memory.storages) + wgslLayout(type).size + SPARE_BYTES;
    if (needed <= options.limits.maxComputeWorkgroupStorageSize)
      moved.set(variable, memory.moveToWorkgroup(variable, type));
  }
  if (moved.size === 0) return kernel;

  const invocation = temporary('invocation', UINT, kernel.span);
  workItems.builtins.set(invocation, 'local_invocation_index');
  const arrays = new Set(moved.values());
  const mapper = bottomUp({
    place(place) {
      const { span, type } = place;
      if (place.kind === 'variable')
        return moved.has(place.variable) ? variablePlace(moved.get(place.variable)!, span) : place;
      if (!arrays.has(variableOf(place)!)) return place;
      if (place.kind !== 'element' || place.base.type.kind !== 'array') return { ...place, space: 'local' };
      const row: Place = { ...place, type: place.base.type.element, space: 'local' };
      return type.kind === 'array' ? row : { ...row, base: row, index: read(invocation, span), type };
    },
  });
  const initialised = (node: Statement): Statement[] => {
    if (node.kind !== 'declare' || !moved.has(node.variable)) return [mapOperands(node, mapper)];
    if (!node.initial) return [];
    const values = temporary('values', node.variable.type, node.span);
    const [to, from] = [node.variable, values].map((variable) => cellsOf(variablePlace(variable, node.span)));
    const stores = to.map((cell, at) => store(cell, load(from[at])));
    return [declare(values, node.initial), ...stores].map((each) => mapOperands(each, mapper));
  };
  return { ...kernel, parameters: [...kernel.parameters, invocation], body: rewrite(kernel.body, initialised) };
}
