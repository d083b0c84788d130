/** How a loop moves its variables, and how many turns it takes at most. `analyseRanges` gives the answers. */
import { constant } from '../build';
import type { CompareOperator, Expression, Statement, StatementOf, Variable } from '../tree';
import { isInteger, type ScalarType, type Type } from '../types';
import { bodiesOf } from '../walk';
import { between, bitsOf, exactly, hull, inType, isWithin, limitsOf } from './interval';
import { nearZero, negated, product, shiftCount, sum, wrapped, type Interval } from './interval';
import { jumpsOutOf } from './jumps';
import { assignedBy, variableIn, withoutConversions } from './variables';

type Loop = StatementOf<'loop'>;

/** A loop that must end, because a counter moves towards a bound on every turn and never wraps. */
export interface CountedLoop {
  counter: Variable;
  /** The counter's values before the loop. */
  start: Interval;
  /** The most times that the body can run, each time that the loop is reached. */
  turns: number;
  /** The loop goes on only while `counter operator bound`. The bound may change from turn to turn. */
  operator: CompareOperator;
  bound: Expression;
  /** The part of the loop's condition that says so. */
  comparison: Expression;
  /** The counter's one assignment in the loop. */
  update: Statement;
  /** What that adds, unless it multiplies or divides. */
  stride?: Interval;
}

/** A variable's one assignment in a loop, of the form `v = v + amount`. It runs at most once in a turn. */
interface Step {
  statement: Statement;
  operator: '+' | '*' | '/';
  /** A subtraction is an addition here, and a shift a multiplication or a division. */
  amount: Interval;
  /** What the value passes through on the way. */
  types: Type[];
}

export interface LoopSummary {
  counted?: CountedLoop;
  /** Bounds on variables that the loop changes: as each turn begins, and as its body does. */
  atHead: Map<Variable, Interval>;
  inBody: Map<Variable, Interval>;
}

export const MIRRORED = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '==': '==', '!=': '!=' } as const;

/** For each variable that the loop's turns declare or assign: the statements, if none is in an inner loop. */
type Changes = Map<Variable, Statement[] | undefined>;

export function changesIn({ test, body, step }: Loop): Changes {
  const changes: Changes = new Map();
  const add = (statement: Statement, isNested: boolean): void => {
    const variable = statement.kind === 'declare' ? statement.variable : assignedBy(statement);
    if (variable && (isNested || !changes.has(variable))) changes.set(variable, isNested ? undefined : [statement]);
    else if (variable) changes.get(variable)?.push(statement);
    for (const list of bodiesOf(statement)) for (const inner of list) add(inner, isNested || statement.kind === 'loop');
  };
  for (const statement of [...test, ...body, ...step]) add(statement, false);
  return changes;
}

const typesAround = (node: Expression): Type[] =>
  node.kind === 'convert' ? [node.type, ...typesAround(node.operands[0])] : [node.type];
const saturates = (node: Expression): boolean =>
  node.kind === 'convert' && (Boolean(node.saturate) || saturates(node.operands[0]));
const fitsAll = (values: Interval, types: Type[]): boolean =>
  types.every((type) => isInteger(type) && isWithin(values, limitsOf(type)));

export const unblocked = (body: Statement[]): Statement[] =>
  body.flatMap((statement) => (statement.kind === 'block' ? unblocked(statement.body) : statement));

function stepOf(variable: Variable, statement: Statement, rangeOf: (node: Expression) => Interval): Step | undefined {
  if (statement.kind !== 'store' || variable.type.kind !== 'scalar' || variable.type.name === 'bool') return undefined;
  const update = withoutConversions(statement.value);
  if (update.kind !== 'binary') return undefined;
  const { operator, operands, type } = update;
  const isSwapped = (operator === '+' || operator === '*') && variableIn(operands[1]) === variable;
  const [old, by] = isSwapped ? operands.toReversed() : operands;
  if (variableIn(old) !== variable || saturates(old) || saturates(statement.value)) return undefined;
  const types = [...typesAround(statement.value), ...typesAround(old)];
  if (!types.every((each) => isInteger(each) && bitsOf(each) >= bitsOf(variable.type))) return undefined;

  const amount = rangeOf(by);
  if (operator === '+' || operator === '-') {
    const signed = nearZero(amount, type);
    return { statement, types, operator: '+', amount: operator === '+' ? signed : negated(signed) };
  }
  if (operator === '*' || operator === '/') return { statement, types, operator, amount: inType(amount, type) };
  if (operator !== '<<' && operator !== '>>') return undefined;
  const { low, high } = shiftCount(amount, type);
  return { statement, types, operator: operator === '<<' ? '*' : '/', amount: between(1n << low, 1n << high) };
}

/** Several additions as one, of which any may be skipped. */
function joined(steps: (Step | undefined)[]): Step | undefined {
  if (steps.length === 1) return steps[0];
  if (!steps.every((step) => step?.operator === '+')) return undefined;
  const amount = steps.map((step) => hull(step!.amount, exactly(0))).reduce(sum);
  return { ...steps[0]!, amount };
}

/** The values after any number of steps up to `count`. */
function valuesAfter({ operator, amount, types }: Step, start: Interval, count: number | undefined): Interval {
  const [type] = types;
  const isNatural = start.low >= 0n && amount.low >= 0n;
  if (operator === '/') return isNatural && fitsAll(start, types) ? between(0, start.high) : limitsOf(type);
  if (count === undefined || count > Number.MAX_SAFE_INTEGER) return limitsOf(type);
  if (operator === '+') return wrapped(sum(start, product(between(0, count), amount)), type);
  if (!isNatural || amount.low < 1n || count > 64) return limitsOf(type);
  return wrapped(between(start.low, start.high * amount.high ** BigInt(count)), type);
}

/** How many tests of `counter operator bound` can hold in a row, and what the counter can be at each test. */
function run(step: Step, start: Interval, operator: CompareOperator, bound: Interval): [bigint, Interval] | undefined {
  const { amount } = step;
  if (operator === '==') return undefined;
  if (operator === '!=') {
    const isUnit = step.operator === '+' && amount.low === amount.high && (amount.low === 1n || amount.low === -1n);
    if (bound.low !== bound.high || !(isUnit || (step.operator === '/' && bound.low === 0n))) return undefined;
    const rises = step.operator === '+' && amount.low > 0n;
    const isAhead = rises ? start.high <= bound.low : start.low >= bound.low;
    return isAhead ? run(step, start, rises ? '<' : '>', bound) : undefined;
  }
  const rises = operator.startsWith('<');
  const margin = operator.endsWith('=') ? 0n : 1n;
  const last = rises ? bound.high - margin : bound.low + margin;
  const distance = rises ? last - start.low : start.high - last;
  if (distance < 0n) return [0n, start];
  if (step.operator === '+') {
    const [shortest, longest] = rises ? [amount.low, amount.high] : [-amount.high, -amount.low];
    if (shortest < 1n) return undefined;
    return [distance / shortest + 1n, hull(start, exactly(rises ? last + longest : last - longest))];
  }
  if (amount.low < 2n || rises !== (step.operator === '*')) return undefined;
  const [smallest, largest] = rises ? [start.low, last] : [last, start.high];
  if (smallest < 1n || (!rises && !fitsAll(between(0, largest), step.types))) return undefined;
  let passes = 0n;
  for (let value = smallest; value <= largest; value *= amount.low) passes++;
  return [passes, hull(start, exactly(rises ? last * amount.high : 0n))];
}

/**
 * `starts` holds the variables of `changes` whose values before the loop are known. `rangeOf` gives the values of an
 * expression anywhere in any turn.
 */
export function summariseLoop(
  loop: Loop,
  changes: Changes,
  starts: Map<Variable, Interval>,
  rangeOf: (node: Expression) => Interval,
): LoopSummary {
  const steps = new Map<Variable, Step>();
  for (const variable of starts.keys()) {
    const statements = changes.get(variable);
    const step = statements && joined(statements.map((statement) => stepOf(variable, statement, rangeOf)));
    if (step) steps.set(variable, step);
  }
  const summary: LoopSummary = { atHead: new Map(), inBody: new Map() };
  if (steps.size === 0) return summary;
  const test = unblocked(loop.test);
  const afterTest = unblocked([...(jumpsOutOf(loop.body).has('continue') ? [] : loop.body), ...loop.step]);

  const countBy = (comparison: Expression, tested: Expression, operator: CompareOperator, bound: Expression): void => {
    // In `while (n--)`, the condition reads a copy.
    const [copy, another] = changes.get(variableIn(tested)!) ?? [];
    const original = copy?.kind === 'declare' && !another && test.includes(copy) ? copy.initial : undefined;
    const counter = variableIn(original ?? tested)!;
    const step = steps.get(counter);
    if (!step || changes.get(counter)!.length > 1 || ![...test, ...afterTest].includes(step.statement)) return;
    const stepsFirst = test.includes(step.statement)
      ? !original || test.indexOf(step.statement) < test.indexOf(copy!)
      : loop.form === 'do';
    const start = inType(starts.get(counter)!, counter.type);
    const first = stepsFirst ? inType(valuesAfter(step, start, 1), counter.type) : start;
    const [passes, values] = run(step, first, operator, inType(rangeOf(bound), bound.type)) ?? [];
    if (!values || !fitsAll(values, [...typesAround(tested), ...typesAround(original ?? tested)])) return;
    const turns = Number(passes!) + (loop.form === 'do' ? 1 : 0);
    const stride = step.operator === '+' ? step.amount : undefined;
    if (turns < (summary.counted?.turns ?? Infinity))
      summary.counted = { counter, start, turns, operator, bound, comparison, update: step.statement, stride };
    summary.atHead.set(counter, hull(start, values));
  };
  const countByCondition = (condition: Expression): void => {
    if (condition.kind === 'logical' && condition.operator === '&&') {
      [condition.left, condition.right].forEach(countByCondition);
    } else if (condition.kind === 'convert') {
      const [tested] = condition.operands;
      countBy(condition, tested, '!=', constant(tested.type as ScalarType, 0, tested.span));
    } else if (condition.kind === 'compare' && isInteger(condition.operands[0].type)) {
      const [left, right] = condition.operands;
      countBy(condition, left, condition.operator, right);
      countBy(condition, right, MIRRORED[condition.operator], left);
    }
  };
  countByCondition(loop.condition);

  const turns = summary.counted?.turns;
  for (const [variable, step] of steps) {
    const start = starts.get(variable)!;
    if (!summary.atHead.has(variable)) summary.atHead.set(variable, valuesAfter(step, start, turns));
    if (turns && afterTest.includes(step.statement)) summary.inBody.set(variable, valuesAfter(step, start, turns - 1));
  }
  return summary;
}
