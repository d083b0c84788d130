/**
 * Runs a small inner loop several turns at a time, so that their loads overlap. OpenCL compilers do this unasked.
 * WebGPU's drivers seldom can, because the browser adds an exit of its own to any loop that is not a plain count.
 */
import { holdsBarrier } from '../../ir/analysis/calls';
import { declare, logical, read, temporary } from '../../ir/build';
import { fold } from '../../ir/fold';
import { rewriteFunctions } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Statement } from '../../ir/tree';
import { UINT } from '../../ir/types';
import { someStatement } from '../../ir/walk';
import { conjuncts, holdsLoop, type BoundedLoop } from '../loops/bounds';
import { arithmetic, bool, loop, repeating, uint, withNote } from '../passes/nodes';
import { costOf } from './cost';
import { repeatableBody, testedTurn } from './turns';

const BATCH_COST = 640;
/** A bound read from memory is often small, and would leave most turns to the loop that runs the rest. */
const MOST_COPIES = { fixed: 16, varying: 4, tested: 8 };

const runsLoop = (body: Statement[]): boolean =>
  someStatement(body, (node) => node.kind === 'loop' || (node.kind === 'call' && holdsLoop(node.callee)));

/** Such a loop gains nothing, and whether a lock is ever released can depend on its shape. */
export const mayWaitForOthers = (node: Statement): boolean =>
  someStatement([node], (inner) => inner.kind === 'atomic' && inner.result !== undefined);

/** Gives the body to copy and a power of two, where the loop is an innermost one and at least two copies fit. */
function batchOf(node: BoundedLoop, most: number, scale: number): { body: Statement[]; copies: number } | undefined {
  const turn = [...node.test, ...node.body, ...node.step];
  const body = !runsLoop(turn) && repeatableBody(node);
  if (!body) return undefined;
  const copies = Math.min(most, 2 ** Math.floor(Math.log2((scale * BATCH_COST) / costOf([testedTurn(node, body)]))));
  return copies > 1 ? { body, copies } : undefined;
}

/** For loops whose turns are not known as they start. Each copy keeps its test, and steps are counted once for all. */
export function repeatTurns(kernel: FunctionDefinition, scale: number): FunctionDefinition {
  return rewriteFunctions(kernel, (node) => {
    if (node.kind !== 'loop') return node;
    const { turns, mostTurns = Infinity, counting, init, condition, span } = node as BoundedLoop;
    const batch =
      !turns &&
      !holdsBarrier([node]) &&
      !mayWaitForOthers(node) &&
      mostTurns > MOST_COPIES.tested &&
      batchOf(node, MOST_COPIES.tested, scale);
    if (!batch) return node;
    // A constant count can run out in only one of the copies.
    const others = conjuncts(condition).filter((_, index) => index !== counting?.conjunct);
    const uncounted = {
      ...node,
      condition: others.reduce((left, right) => fold(logical('&&', left, right)), bool(true, span)),
    };
    const body = Array.from({ length: batch.copies }, (_, copy) =>
      testedTurn(counting && copy !== counting.turns % batch.copies ? uncounted : node, batch.body),
    );
    const rounds = Math.floor(mostTurns / batch.copies) + 1;
    const repeated: BoundedLoop = rounds < 2 ** 32 ? repeating(uint(rounds, span), body) : loop({ body, span });
    if (mostTurns < Infinity) repeated.mostTurns = rounds;
    const note = `The loop's body is written ${batch.copies} times.`;
    return { kind: 'block', body: [...init, withNote(repeated, note)], span };
  });
}

/** For loops whose turns are known as they start. */
export function batchTurns(kernel: FunctionDefinition, scale: number): FunctionDefinition {
  return rewriteFunctions(kernel, (node) => {
    if (node.kind !== 'loop') return node;
    const { turns: count, hasFixedBound, init, step, span } = node as BoundedLoop;
    if (!count || 'counts' in node) return node;
    const batch = batchOf(node, hasFixedBound ? MOST_COPIES.fixed : MOST_COPIES.varying, scale);
    if (!batch) return node;
    const [turns, size] = [temporary('turns', UINT, span), uint(batch.copies, span)];
    const turn: Statement = { kind: 'block', body: [{ kind: 'block', body: batch.body, span }, ...step], span };
    const copies = (times: number): Statement[] => new Array<Statement>(times).fill(turn);
    const note = `The loop runs ${batch.copies} turns at a time, and then the rest.`;
    const batches = (total: Expression): Statement =>
      withNote(repeating(arithmetic('/', total, size), copies(batch.copies)), note);
    const body =
      count.kind === 'constant'
        ? [...init, batches(count), ...copies(Number(count.value) % batch.copies)]
        : [...init, declare(turns, count), batches(read(turns)), repeating(arithmetic('%', read(turns), size), [turn])];
    return { kind: 'block', body, span };
  });
}
