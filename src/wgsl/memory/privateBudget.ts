/**
 * WGSL promises 8 KiB for the variables of each function and as much for all `var<private>`, and Safari gives no more.
 * This pass makes roots of the variables that a function has no room for. `chooseStorages` then packs private roots,
 * and moves to a buffer those that still do not fit.
 */
import { functionsOf, holdsBarrier } from '../../ir/analysis/calls';
import { assign, temporary } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import type { Expression, FunctionDefinition, Variable, WorkItemQuery } from '../../ir/tree';
import { UINT } from '../../ir/types';
import { visit } from '../../ir/walk';
import type { Lowering } from '../lowering';
import { arithmetic, uint, workItem } from '../passes/nodes';
import { wgslLayout } from './layout';

/** A little is kept for the variables that later passes add. */
export const PRIVATE_BYTES = 8192 - 256;

const bytesOf = ({ type }: Variable): number => wgslLayout(type).size;
const total = (variables: Variable[]): number => variables.reduce((sum, variable) => sum + bytesOf(variable), 0);

/** Only arrays and structs count: many small variables are seldom alive at once, and most become `let`s. */
function aggregatesIn({ parameters, body }: FunctionDefinition): Variable[] {
  const variables = [...parameters];
  visit(body, { statement: (node) => node.kind === 'declare' && variables.push(node.variable) });
  return variables.filter(({ type }) => type.kind === 'array' || type.kind === 'struct');
}

export const aggregateBytes = (kernel: FunctionDefinition): number => total(functionsOf(kernel).flatMap(aggregatesIn));

export function budgetPrivateMemory(kernel: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  const budget = PRIVATE_BYTES / lowering.geometry.itemsPerInvocation;
  if (aggregateBytes(kernel) <= budget) return kernel;
  const inEach = functionsOf(kernel).map(aggregatesIn);
  // Barrier repair may write helpers out in the kernel.
  for (const variables of holdsBarrier(kernel.body) ? [inEach.flat()] : inEach) {
    variables.sort((a, b) => bytesOf(a) - bytesOf(b));
    while (total(variables) > budget) lowering.roots.add(variables.pop()!);
  }
  lowering.itemNumber = lowering.roots.add(temporary('item_number', UINT, kernel.span));
  return { ...kernel, body: [assign(lowering.itemNumber, itemNumber(kernel.span)), ...kernel.body] };
}

function itemNumber(span: Span): Expression {
  const ask = (query: WorkItemQuery, dimension: number): Expression => workItem(query, dimension, span);
  return [2, 1, 0].reduce(
    (above, dimension) => {
      const id = arithmetic('-', ask('get_global_id', dimension), ask('get_global_offset', dimension));
      return arithmetic('+', arithmetic('*', above, ask('get_global_size', dimension)), id);
    },
    uint(0, span),
  );
}
