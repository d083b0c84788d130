/** Marks each loop with what range analysis knows of its turns. Later passes copy the marks along with the node. */
import { functionsOf } from '../../ir/analysis/calls';
import { jumpsOutOf } from '../../ir/analysis/jumps';
import { changesIn, type CountedLoop } from '../../ir/analysis/loops';
import { assignedBy, mentionedIn, variableIn, variablesIn, withoutConversions } from '../../ir/analysis/variables';
import { compare, convert, read } from '../../ir/build';
import { fold } from '../../ir/fold';
import { rewriteFunctions } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, StatementOf, Variable } from '../../ir/tree';
import { sizeOf, UINT, type NumericType } from '../../ir/types';
import { someStatement } from '../../ir/walk';
import type { Lowering } from '../lowering';
import { arithmetic, choose, uint } from '../passes/nodes';

export type BoundedLoop = StatementOf<'loop'> & {
  /** Absent if it may never end. */
  mostTurns?: number;
  /** How many turns it takes, as a `uint` that can be computed after `init`. */
  turns?: Expression;
  hasFixedBound?: boolean;
  /** The one of its `conjuncts` that counts, and after how many turns that fails, where that is a constant. */
  counting?: { conjunct: number; turns: number };
};

export const conjuncts = (node: Expression): Expression[] =>
  node.kind === 'logical' && node.operator === '&&' ? [...conjuncts(node.left), ...conjuncts(node.right)] : [node];

export const holdsLoop = (kernel: FunctionDefinition): boolean =>
  functionsOf(kernel).some(({ body }) => someStatement(body, ({ kind }) => kind === 'loop'));

export function boundLoops(kernel: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  if (!holdsLoop(kernel)) return kernel;
  const ranges = lowering.rangesOf(kernel);
  return rewriteFunctions(kernel, (node) => {
    if (node.kind !== 'loop') return node;
    const isOnce = node.condition.kind === 'constant' && !node.condition.value;
    const counted = isOnce ? undefined : ranges.counted(node);
    const loop: BoundedLoop = { ...node, mostTurns: isOnce ? 1 : counted?.turns };
    const tests = conjuncts(node.condition);
    const conjunct = counted ? tests.indexOf(counted.comparison) : -1;
    const turns = conjunct >= 0 && turnsOfCounter(node, counted!, lowering.isVolatile);
    if (!turns) return loop;
    const jumps = jumpsOutOf(node.body);
    if (tests.length === 1 && !jumps.has('break') && !jumps.has('return')) loop.turns = turns;
    loop.hasFixedBound = counted!.bound.kind === 'constant';
    if (turns.kind === 'constant') loop.counting = { conjunct, turns: Number(turns.value) };
    return loop;
  });
}

/** How many turns a counter allows that moves in equal steps towards a fixed bound. */
function turnsOfCounter(
  loop: StatementOf<'loop'>,
  { counter, operator, bound, update, stride }: CountedLoop,
  isVolatile: (variable: Variable) => boolean,
): Expression | undefined {
  const { span } = loop;
  if (!stride || loop.form === 'do' || loop.test.length > 0) return undefined;
  if (operator === '!=' || sizeOf(bound.type) > 4) return undefined;
  const sum = withoutConversions((update as StatementOf<'store'>).value) as Expression & { kind: 'binary' };
  const amount = sum.operands[variableIn(sum.operands[0]) === counter ? 1 : 0];
  const changing = changesIn(loop);
  const isFixed = (variable: Variable): boolean => !changing.has(variable) && !isVolatile(variable);
  if (![...variablesIn(bound), ...variablesIn(amount)].every(isFixed)) return undefined;

  const unsigned = (value: Expression): Expression => fold(convert(value, UINT));
  const rises = operator.startsWith('<');
  const start = fold(convert(constantStart(loop, counter) ?? read(counter, span), bound.type as NumericType));
  const [low, high] = (rises ? [start, bound] : [bound, start]).map(unsigned);
  const distance = arithmetic('-', arithmetic('-', high, low), uint(operator.endsWith('=') ? 0 : 1, span));
  const step = rises === (sum.operator === '+') ? unsigned(amount) : arithmetic('-', uint(0, span), unsigned(amount));
  const turns = arithmetic('+', arithmetic('/', distance, step), uint(1, span));
  return choose(fold(compare(operator, start, bound)), turns, uint(0, span));
}

function constantStart({ init }: StatementOf<'loop'>, counter: Variable): Expression | undefined {
  const last = init.findLast(
    (node) => mentionedIn([node]).has(counter) || (node.kind === 'declare' && node.variable === counter),
  );
  const isDeclared = last?.kind === 'declare' && last.variable === counter;
  const value = isDeclared ? last.initial : last?.kind === 'store' && assignedBy(last) === counter && last.value;
  return value && value.kind === 'constant' ? value : undefined;
}
