/**
 * Has each invocation run several work-items of a group in step. Their loads then overlap, what they have in common is
 * computed once, a barrier has fewer invocations to gather, and neighbours' bytes make whole words.
 */
import { holdsBarrier } from '../../ir/analysis/calls';
import { compare, declare, read, temporary } from '../../ir/build';
import { fold, foldDeep } from '../../ir/fold';
import type { Launch } from '../../ir/launch';
import { optimise } from '../../ir/passes';
import { rewrite, rewriteOperands } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Statement, Variable } from '../../ir/tree';
import { sizeOf, UINT, type PointerType } from '../../ir/types';
import { someStatement, visit } from '../../ir/walk';
import { usesLocalMemory } from '../passes/groupsInTurn';
import { lockstepRead } from '../passes/lockstep';
import { arithmetic, choose, uint, withNote, workItem } from '../passes/nodes';
import type { Coarsening } from '../shader';
import { costOf } from '../tuning/cost';
import { mayWaitForOthers } from '../tuning/partialUnrolling';
import { repeatableBody } from '../tuning/turns';
import { Differences, isInBuffer, storesPartWord } from './differences';
import { inlineAll, Renaming } from '../tuning/inline';
import { Interleaver } from './interleave';
import { mergeLastStores } from './lastStores';

/** For all the work-items together. */
const MOST_COST = 12_000;
const IDS = { get_global_id: 'item_global_id', get_local_id: 'item_local_id' };

/** Whether it counts on each work-item having an invocation to itself. */
function needsOwnInvocation(node: Statement): boolean {
  if (node.kind === 'loop') return mayWaitForOthers(node);
  if (node.kind !== 'atomic') return ['collective', 'asyncCopy', 'waitEvents', 'fence', 'printf'].includes(node.kind);
  return sizeOf((node.pointer.type as PointerType).target) > 4 || (node.ordering?.order ?? 'relaxed') !== 'relaxed';
}

/**
 * Neighbours where the tuning asks for it, or in x if that makes words of bytes. Otherwise they lie far apart, so that
 * the invocations that run together reach memory in the pattern that the kernel's author gave them. In local memory that
 * counts for more than joined loads.
 */
function layOut(
  body: Statement[],
  { localSize, kernel }: Launch,
  items: number,
  neighboursIn: number | undefined,
): Pick<Coarsening, 'dimension' | 'stride'> | undefined {
  if (neighboursIn !== undefined)
    return localSize[neighboursIn] % items === 0 ? { dimension: neighboursIn, stride: 1 } : undefined;
  let hasBytes = false;
  visit(body, {
    place: (place) => (hasBytes ||= place.kind === 'deref' && isInBuffer(place) && sizeOf(place.type) % 4 !== 0),
  });
  if (usesLocalMemory(kernel)) hasBytes = someStatement(body, storesPartWord);
  if (hasBytes && localSize[0] % items === 0) return { dimension: 0, stride: 1 };
  const dimension = localSize.findLastIndex((size) => size % items === 0);
  return dimension < 0 ? undefined : { dimension, stride: localSize[dimension] / items };
}

/** A branch can be masked, where a jump would part the work-items for the whole loop. */
const withBranchesForContinues = (node: Statement): Statement =>
  node.kind === 'loop' ? { ...node, body: repeatableBody(node) ?? node.body } : node;

/** Reads the ids that differ from variables. */
function withIdsIn(ids: Map<string, Variable>, body: Statement[], dimension: number): Statement[] {
  const expression = (node: Expression): Expression => {
    if (node.kind !== 'workItem' || !ids.has(node.query)) return node;
    const isAlong = fold(compare('==', foldDeep(node.dimension), uint(dimension, node.span)));
    return choose(isAlong, read(ids.get(node.query)!, node.span), node);
  };
  return rewriteOperands(body, { expression });
}

/** In the result, ids are those of an invocation's first work-item. Nothing where the launch does not lend itself. */
export function coarsen(
  launch: Launch,
  items: number,
  neighboursIn?: number,
): { kernel: FunctionDefinition; coarsening: Coarsening } | undefined {
  const kernel = optimise(launch);
  const { span, parameters } = kernel;
  if (items * costOf(kernel.body) > MOST_COST || lockstepRead(kernel)) return undefined;
  const whole = inlineAll(kernel);
  if (!whole) return undefined;
  const inlined = mergeLastStores(rewrite(whole, withBranchesForContinues));
  const layout = !someStatement(inlined, needsOwnInvocation) && layOut(inlined, launch, items, neighboursIn);
  if (!layout) return undefined;
  const ids = new Map(Object.entries(IDS).map(([query, name]) => [query, temporary(name, UINT, span)]));
  const body = withIdsIn(ids, inlined, layout.dimension);
  const differences = new Differences(body, [...ids.values()]);
  if (differences.splitsAtBarrier) return undefined;

  const differs = (variable: Variable): boolean => differences.variables.has(variable);
  const renamings = Array.from({ length: items }, () => new Renaming(differs));
  const [first, ...starts] = renamings.flatMap((own, item) => [
    ...[...ids].map(([query, id]) =>
      declare(
        own.variable(id),
        arithmetic('+', workItem(query as keyof typeof IDS, layout.dimension, span), uint(item * layout.stride, span)),
      ),
    ),
    ...parameters.filter(differs).map((parameter) => declare(own.variable(parameter), read(parameter))),
  ]);
  const noted = withNote(first, `Each invocation runs ${items} work-items in step.`);
  const groups = holdsBarrier(body) || usesLocalMemory(kernel) ? 1 : items;
  return {
    kernel: { ...kernel, body: [noted, ...starts, ...new Interleaver(differences, renamings).body(body)] },
    coarsening: { ...layout, items, groups },
  };
}
