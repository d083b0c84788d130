/**
 * Folds constants and drops the code that they rule out. When tuning, it also propagates them and unrolls loops. Arrays
 * whose indices are then constants can stay in registers.
 */
import { canComplete, isJump, jumpsOutOf } from '../../ir/analysis/jumps';
import { addressedIn, assignedBy, assignedIn } from '../../ir/analysis/variables';
import { load } from '../../ir/build';
import { fold } from '../../ir/fold';
import { bottomUp, mapFunctions } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Place, Statement, StatementOf, Variable } from '../../ir/tree';
import { isFloating, sizeOf } from '../../ir/types';
import { bodiesOf, mapBodies, mapOperands, type Mapper } from '../../ir/walk';
import { costOf, unrollingBudget } from '../tuning/cost';
import { repeatableBody } from '../tuning/turns';
import { arithmetic, breakable } from './nodes';

export interface SimplifyOptions {
  /** Which variables only their own name can change. Their constant values are propagated. */
  propagates?: (variable: Variable) => boolean;
  /** What a place in memory is known to hold. */
  constantAt?: (place: Place) => Expression | undefined;
  /** Scales how far a loop may grow. */
  unrolling?: number;
}

const MOST_TURNS = 256;
/** The cost of all the code that may be written for one kernel, attempts that are given up included. */
const MOST_WORK = 60_000;
const MOST_SCALE = 4;

/** What the functions of one kernel share. */
interface Shared extends SimplifyOptions {
  workLeft: number;
}

export function simplify(kernel: FunctionDefinition, options: SimplifyOptions = {}): FunctionDefinition {
  const shared: Shared = { ...options, workLeft: MOST_WORK * Math.min(options.unrolling ?? 0, MOST_SCALE) };
  return mapFunctions(kernel, (definition) => ({
    ...definition,
    body: new Simplifier(shared, addressedIn(definition.body)).body(definition.body),
  }));
}

/** Declarations keep their scope. */
function scoped(body: Statement[], { span }: Statement): Statement[] {
  return body.some((statement) => statement.kind === 'declare') ? [{ kind: 'block', body, span }] : body;
}

const isBlock = ({ cases: [only, other] }: StatementOf<'switch'>): boolean =>
  only?.isDefault && !other && !jumpsOutOf(only.body).has('break');

class Simplifier {
  private known = new Map<Variable, Expression>();
  private readonly mapper: Mapper = bottomUp({ expression: (expression) => this.expression(expression) });

  constructor(
    private readonly shared: Shared,
    private readonly addressed: Set<Variable>,
  ) {}

  body(statements: Statement[]): Statement[] {
    const result: Statement[] = [];
    for (const statement of statements) {
      for (const simplified of this.statement(statement)) result.push(simplified);
      if (isJump(result.at(-1))) break;
    }
    return result;
  }

  private expression(node: Expression): Expression {
    if (node.kind === 'load' && node.place.kind === 'variable') {
      const value = this.known.get(node.place.variable);
      return value ? { ...value, span: node.span } : node;
    }
    if (node.kind === 'load' && node.place.kind === 'deref' && node.place.pointer.kind === 'address') {
      // `*&x` needs no pointer, unless a cast lies between.
      if (node.place.pointer.place.type === node.type) return load(node.place.pointer.place);
    }
    if (node.kind === 'load') return this.shared.constantAt?.(node.place) ?? node;
    if (node.kind === 'binary' && node.type.kind === 'scalar' && !isFloating(node.type) && sizeOf(node.type) === 4) {
      return arithmetic(node.operator, node.operands[0], node.operands[1]);
    }
    return fold(node);
  }

  private statement(original: Statement): Statement[] {
    if (original.kind === 'loop') return this.unrolled(original) ?? this.loop(original);
    const statement = mapOperands(original, this.mapper);
    switch (statement.kind) {
      case 'declare':
        this.learn(statement.variable, statement.initial);
        return [statement];
      case 'block':
        return scoped(this.body(statement.body), statement);
      case 'if':
        if (statement.condition.kind !== 'constant') return this.branches(statement);
        return scoped(this.body(statement.condition.value ? statement.ifTrue : statement.ifFalse), statement);
      case 'switch':
        if (isBlock(statement)) return scoped(this.body(statement.cases[0].body), statement);
        return this.branches(statement).flatMap((node) =>
          node.kind === 'switch' && isBlock(node) ? scoped(node.cases[0].body, node) : node,
        );
      default: {
        const variable = assignedBy(statement);
        const isWhole = statement.kind === 'store' && statement.place.kind === 'variable';
        if (variable) this.learn(variable, isWhole ? statement.value : undefined);
        return [statement];
      }
    }
  }

  private learn(variable: Variable, value: Expression | undefined): void {
    const isTracked = this.shared.propagates?.(variable) && !this.addressed.has(variable);
    if (isTracked && value?.kind === 'constant') this.known.set(variable, value);
    else this.known.delete(variable);
  }

  private forget(body: Statement[]): void {
    if (this.known.size > 0) for (const variable of assignedIn(body)) this.known.delete(variable);
  }

  /** Simplifies code that may or may not run, and learns nothing from it. */
  private aside(body: Statement[]): Statement[] {
    const known = this.known;
    this.known = new Map(known);
    const result = this.body(body);
    this.known = known;
    return result;
  }

  private branches(statement: Statement): Statement[] {
    const simplified = mapBodies(statement, (body) => this.aside(body));
    this.forget([simplified]);
    return bodiesOf(simplified).some((body) => body.length > 0) ? [simplified] : [];
  }

  private loop(statement: StatementOf<'loop'>): Statement[] {
    const init = this.body(statement.init);
    this.forget([...statement.test, ...statement.body, ...statement.step]);
    const [test, body, step] = [statement.test, statement.body, statement.step].map((part) => this.aside(part));
    const condition = this.mapper.expression(statement.condition);
    if (condition.kind === 'constant' && !condition.value) {
      if (statement.form !== 'do') return scoped([...init, ...test], statement);
      const jumps = jumpsOutOf(body);
      const isPlainBlock = !jumps.has('break') && !jumps.has('continue') && !isJump(body.at(-1));
      if (isPlainBlock) return scoped([...init, ...body, ...step, ...test], statement);
    }
    return [{ ...statement, init, test, condition, body, step }];
  }

  /**
   * After `init`: how many turns the step alone shows that the loop takes. It shows none if the body moves the counter,
   * and too many once the steps cost more than `most`.
   */
  private turnsAhead({ condition, body, step }: StatementOf<'loop'>, most: number): number {
    const [known, changed] = [this.known, assignedIn(body)];
    this.known = new Map(known);
    let turns = 0;
    for (let cost = 0; turns <= MOST_TURNS; turns = cost > most ? MOST_TURNS + 1 : turns + 1) {
      const holds = this.mapper.expression(condition);
      if (holds.kind !== 'constant' || !holds.value) break;
      for (const variable of changed) this.known.delete(variable);
      cost += costOf(this.body(step));
    }
    this.known = known;
    return turns;
  }

  /** The loop's turns written out, if its condition is known at each and they cost little enough. */
  private unrolled(statement: StatementOf<'loop'>): Statement[] | undefined {
    const { shared } = this;
    if (shared.workLeft <= 0 || statement.form === 'do' || statement.test.length > 0) return undefined;
    const body = repeatableBody(statement);
    if (!body) return undefined;
    const known = new Map(this.known);
    const init = this.body(statement.init);
    const budget = shared.unrolling! * unrollingBudget(statement);
    const expected = this.turnsAhead(statement, 2 * budget);
    shared.workLeft -= expected;
    const turns: Statement[] = [];
    for (let [count, cost] = [0, 0]; Math.max(count, expected) <= MOST_TURNS && shared.workLeft > 0; count++) {
      // Turns differ, so the first few only rule out a loop that is far too large.
      if (cost > budget || cost * expected > 2 * budget * count) break;
      const condition = this.mapper.expression(statement.condition);
      if (!canComplete(turns.slice(-1)) || (condition.kind === 'constant' && !condition.value)) {
        if (!jumpsOutOf(turns).has('break')) return scoped([...init, ...turns], statement);
        this.forget(turns);
        return scoped([...init, breakable(turns, statement.span)], statement);
      }
      if (condition.kind !== 'constant') break;
      const turn = scoped(this.body(body), statement);
      if (canComplete(turn.slice(-1))) turn.push(...this.body(statement.step));
      turns.push(...turn);
      const growth = 1 + costOf(turn);
      cost += growth;
      shared.workLeft -= growth;
    }
    this.known = known;
    return undefined;
  }
}
