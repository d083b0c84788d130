/**
 * Writes a body for several work-items, statement by statement. Only barriers order work-items, so any such order is
 * legal. Expressions are pure and never trap, so one that is masked out may still compute them.
 */
import { jumpsOutOf } from '../../ir/analysis/jumps';
import { assignedBy } from '../../ir/analysis/variables';
import { declare, logical, not, read, temporary, when } from '../../ir/build';
import type { Expression, Statement, StatementOf, Variable } from '../../ir/tree';
import { BOOL } from '../../ir/types';
import { bodiesOf, mapBodies, someStatement } from '../../ir/walk';
import { hasEffect, storesPartWord, type Differences } from './differences';
import type { Renaming } from '../tuning/inline';

interface Mask {
  /** Whether each work-item is in the arm. */
  flags: Variable[];
  /** The variables that end with the arm. */
  inner: Set<Variable>;
  /** Some work-item is known to be out. */
  isPartial?: boolean;
}

const joined = (operator: '&&' | '||', flags: Variable[]): Expression =>
  flags.map((flag) => read(flag)).reduce((left, right) => logical(operator, left, right));

/** An innermost loop that stores bytes, and that only its condition ends. */
const joinsWords = ({ form, test, body }: StatementOf<'loop'>): boolean =>
  form !== 'do' &&
  test.length === 0 &&
  jumpsOutOf(body).size === 0 &&
  someStatement(body, storesPartWord) &&
  !someStatement(body, ({ kind }) => kind === 'loop');

export class Interleaver {
  constructor(
    private readonly differences: Differences,
    private readonly items: Renaming[],
  ) {}

  body(body: Statement[], mask?: Mask): Statement[] {
    return body.flatMap((node) => this.statement(node, mask));
  }

  private arm(body: Statement[], mask: Mask): Statement[] {
    const at = mask.isPartial ? -1 : body.findIndex((node) => someStatement([node], storesPartWord));
    if (at < 0) return this.body(body, mask);
    // Bytes make a whole word only where every work-item stores its own.
    const [first, rest] = [this.body(body.slice(0, at), mask), body.slice(at)];
    return [...first, when(joined('&&', mask.flags), this.body(rest), this.body(rest, { ...mask, isPartial: true }))];
  }

  private statement(node: Statement, mask: Mask | undefined): Statement[] {
    if (bodiesOf(node).length === 0) return this.simple(node, mask);
    const way = this.differences.wayThrough(node);
    if (way === 'together') return [mapBodies(node, (body) => this.body(body, mask))];
    if (node.kind === 'loop' && !mask && joinsWords(node)) return [this.whileAllGoOn(node)];
    return way === 'masked' ? this.masked(node as StatementOf<'if'>, mask) : guarded(this.copies(node), mask);
  }

  /** They take the turns that all of them have together, and then each takes its own rest. */
  private whileAllGoOn(node: StatementOf<'loop'>): Statement {
    const [init, body, step] = [node.init, node.body, node.step].map((part) => this.body(part));
    const condition = this.items
      .map(({ mapper }) => mapper.expression(node.condition))
      .reduce((left, right) => logical('&&', left, right));
    const together = { ...node, init: [], condition, body, step };
    return { kind: 'block', body: [...init, together, ...this.copies({ ...node, init: [] })], span: node.span };
  }

  private copies(node: Statement): Statement[] {
    return this.items.flatMap((item) => item.body([node]));
  }

  private simple(node: Statement, mask: Mask | undefined): Statement[] {
    if (node.kind === 'barrier' || node.kind === 'break' || node.kind === 'continue') return [node];
    if (node.kind === 'declare') mask?.inner.add(node.variable);
    const variable = node.kind === 'declare' ? node.variable : assignedBy(node);
    if (variable?.space === 'private' && !this.differences.variables.has(variable)) return [node];
    const guard = mask && hasEffect(node, mask.inner) ? mask : undefined;
    if (node.kind !== 'store' || (node.place.space === 'private' && !guard)) return guarded(this.copies(node), guard);
    // All the loads go out before the first store, which a driver could not move them past.
    const values = this.items.map(() => temporary('value', node.value.type, node.span));
    const stores = this.copies(node) as StatementOf<'store'>[];
    return [
      ...stores.map(({ value }, item) => declare(values[item], value)),
      ...guarded(
        stores.map((store, item) => ({ ...store, value: read(values[item]) })),
        guard,
      ),
    ];
  }

  private masked({ condition, ifTrue, ifFalse, span }: StatementOf<'if'>, outer: Mask | undefined): Statement[] {
    const flagsFor = (name: string): Variable[] => this.items.map(() => temporary(name, BOOL, span));
    const [taken, others] = [flagsFor('taken'), flagsFor('not_taken')];
    const declared = (flags: Variable[], holds: Expression[]): Statement[] =>
      flags.map((flag, item) =>
        declare(flag, outer ? logical('&&', read(outer.flags[item]), holds[item]) : holds[item]),
      );
    const arm = (flags: Variable[], body: Statement[]): Statement[] =>
      body.length > 0
        ? [when(joined('||', flags), this.arm(body, { flags, inner: new Set(), isPartial: outer?.isPartial }))]
        : [];
    return [
      ...declared(
        taken,
        this.items.map(({ mapper }) => mapper.expression(condition)),
      ),
      ...declared(
        others,
        taken.map((flag) => not(read(flag))),
      ),
      ...arm(taken, ifTrue),
      ...arm(others, ifFalse),
    ];
  }
}

const guarded = (copies: Statement[], mask: Mask | undefined): Statement[] =>
  mask ? copies.map((copy, item) => when(read(mask.flags[item]), [copy])) : copies;
