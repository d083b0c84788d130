/** What code costs a GPU, in plain instructions, and how far a loop may grow by being written out. */
import { holdsBarrier } from '../../ir/analysis/calls';
import { assignedIn, variablesIn } from '../../ir/analysis/variables';
import { isOperation } from '../../ir/tree';
import type { Expression, FunctionDefinition, Place, Statement, StatementOf } from '../../ir/tree';
import { elementOf, isFloating, laneCount, sizeOf } from '../../ir/types';
import { visit } from '../../ir/walk';

const COSTS = { access: 3, long: 4, division: 8, routine: 40, double: 80, printf: 200 };
/** Built-ins that come to an instruction or two. */
const SHORT_BUILTIN =
  /^(native_|half_)|^(f?abs|f?min|f?max|clamp|mad|fma|mad24|mul24|rotate|select|floor|dot|r?sqrt|popcount)$/;

/** A barrier stops a driver from unrolling, and an array that is indexed at run time cannot stay in registers. */
const UNROLLED_COST = { plain: 800, urgent: 3200 };

function costOfNode(node: Expression): number {
  if (node.kind === 'load') return node.place.space === 'private' || node.place.kind === 'variable' ? 0 : COSTS.access;
  if (node.kind === 'imageRead') return COSTS.routine;
  if (!isOperation(node)) return Number(node.kind === 'conditional' || node.kind === 'logical');
  const element = elementOf(node.type);
  const divides = node.kind === 'binary' && '/%'.includes(node.operator) && node.operands[1].kind !== 'constant';
  const isRoutine = node.kind === 'builtin' && !SHORT_BUILTIN.test(node.name);
  const work = isRoutine ? COSTS.routine : divides ? COSTS.division : Number(node.kind !== 'convert');
  const width = sizeOf(element) <= 4 ? 1 : isFloating(element) ? COSTS.double : COSTS.long;
  return work * width * laneCount(node.type);
}

const functionCosts = new WeakMap<FunctionDefinition, number>();

function costOfStatement(node: Statement): number {
  switch (node.kind) {
    case 'call':
      if (!functionCosts.has(node.callee)) functionCosts.set(node.callee, 1 + costOf(node.callee.body));
      return functionCosts.get(node.callee)!;
    case 'declare': {
      // Each copy of an array or struct takes from the room that WGSL gives a function.
      const { type } = node.variable;
      return type.kind === 'array' || type.kind === 'struct' ? sizeOf(type) : 0;
    }
    case 'store':
      return node.place.space === 'private' ? 1 : COSTS.access;
    case 'printf':
      return COSTS.printf;
    case 'imageWrite':
      return COSTS.routine;
    default:
      return Number(node.kind !== 'block');
  }
}

/** With every call written out, and each loop once. */
export function costOf(body: Statement[]): number {
  let cost = 0;
  visit(body, {
    statement: (node) => (cost += costOfStatement(node)),
    expression: (node) => (cost += costOfNode(node)),
  });
  return cost;
}

const privateIndexOf = (place: Place): Expression | undefined =>
  place.kind === 'element' && place.space === 'private' && place.index.kind !== 'constant' ? place.index : undefined;

/** The most that all of a loop's turns may cost, written out. */
export function unrollingBudget({ condition, body, step }: StatementOf<'loop'>): number {
  const counters = new Set([...variablesIn(condition), ...assignedIn(step)]);
  const counts = (node: Expression | undefined): boolean =>
    node !== undefined && [...variablesIn(node)].some((variable) => counters.has(variable));
  let isUrgent = holdsBarrier(body);
  visit(body, {
    place: (place) => (isUrgent ||= counts(privateIndexOf(place))),
  });
  return isUrgent ? UNROLLED_COST.urgent : UNROLLED_COST.plain;
}
