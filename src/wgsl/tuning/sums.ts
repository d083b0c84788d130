/** Integers as sums of unknown values, modulo 2^32, which shows when two indices lie a constant apart. */
import { jumpsOutOf } from '../../ir/analysis/jumps';
import { unblocked } from '../../ir/analysis/loops';
import { assignedBy, assignedIn } from '../../ir/analysis/variables';
import type { Expression, ExpressionOf, Statement, StatementOf, Variable } from '../../ir/tree';
import { isInteger, isSignedInteger, sizeOf } from '../../ir/types';

export interface Sum {
  /** Each unknown by its number, with its factor. */
  terms: [unknown: number, factor: number][];
  constant: number;
}

const isWord = ({ type }: Expression | Variable): boolean =>
  type.kind === 'scalar' && isInteger(type) && sizeOf(type) === 4;

/** Whether it differs from its constant by a multiple of `count`, a power of two. */
export const isAligned = ({ terms }: Sum, count: number): boolean => terms.every(([, factor]) => factor % count === 0);

const COARSEST_GRAIN = 256;
const lowestBit = (bits: number): number => bits & -bits;

function scaled({ terms, constant }: Sum, by: number): Sum {
  return {
    terms: terms.map(([unknown, factor]) => [unknown, Math.imul(factor, by)]),
    constant: Math.imul(constant, by),
  };
}

function added(left: Sum, right: Sum): Sum {
  const terms = new Map(left.terms);
  for (const [unknown, factor] of right.terms) terms.set(unknown, ((terms.get(unknown) ?? 0) + factor) | 0);
  return { terms: [...terms].sort(([a], [b]) => a - b), constant: (left.constant + right.constant) | 0 };
}

/** What the variables of one function hold, at the statement that a walk in order has reached. */
export class Sums {
  constructor(
    private readonly isVolatile: (variable: Variable) => boolean,
    private readonly held = new Map<Variable, Sum>(),
    private readonly spelled = new Map<string, Sum>(),
    private readonly unknowns = { count: 0 },
  ) {}

  of(node: Expression): Sum {
    if (!isWord(node)) return this.unknown();
    if (node.kind === 'constant') return { terms: [], constant: Number(node.value) | 0 };
    if (node.kind === 'convert' && !node.saturate) return this.of(node.operands[0]);
    if (node.kind === 'binary') return this.ofBinary(node);
    if (node.kind !== 'load') return this.unknown();
    const { place } = node;
    const whole = place.kind === 'lanes' ? place.base : place;
    if (whole.kind !== 'variable' || this.isVolatile(whole.variable)) return this.unknown();
    if (!this.held.has(whole.variable)) this.held.set(whole.variable, this.unknown());
    const value = this.held.get(whole.variable)!;
    return place.kind === 'lanes' ? this.unknownFor(place.lanes, value) : value;
  }

  /** Takes in a statement that has no others inside it. */
  pass(node: Statement): void {
    if (node.kind === 'declare')
      this.held.set(node.variable, node.initial ? this.ofWhole(node.initial) : this.unknown());
    const variable = assignedBy(node);
    const isWhole = node.kind === 'store' && node.place.kind === 'variable';
    if (variable) this.held.set(variable, isWhole ? this.ofWhole(node.value) : this.unknown());
  }

  /** At a loop: what the variables that move in even steps hold whenever its body begins. */
  atHeadOf({ init, test, body, step }: StatementOf<'loop'>): Map<Variable, Sum> {
    const atHead = new Map<Variable, Sum>();
    if (test.length > 0 || jumpsOutOf(body).has('continue')) return atHead;
    const ahead = new Sums(this.isVolatile, new Map(this.held), this.spelled, this.unknowns);
    ahead.passAll(init);
    const starts = new Map(ahead.held);
    const before = new Map([...assignedIn([...body, ...step])].map((variable) => [variable, this.unknown()]));
    ahead.assume(before);
    ahead.passAll([...body, ...step]);
    const turns = this.unknown();
    for (const [variable, value] of before) {
      const [start, end] = [starts.get(variable), ahead.held.get(variable)];
      if (!start || !end || !isWord(variable)) continue;
      const change = added(end, scaled(value, -1));
      if (change.terms.every(([, factor]) => factor === 0))
        atHead.set(variable, added(start, scaled(turns, change.constant)));
      else if (isAligned(change, 4) && change.constant % 4 === 0)
        atHead.set(variable, added(start, scaled(this.unknown(), 4)));
    }
    return atHead;
  }

  assume(values: Map<Variable, Sum>): void {
    values.forEach((value, variable) => this.held.set(variable, value));
  }

  private passAll(body: Statement[]): void {
    for (const node of unblocked(body)) {
      if (node.kind === 'store' || node.kind === 'declare') this.pass(node);
      else this.forget(assignedIn([node]));
    }
  }

  forget(variables: Set<Variable>): void {
    for (const variable of variables) this.held.delete(variable);
  }

  /** A vector is one unknown, whose lanes are known if it was put together from them. */
  private ofWhole(node: Expression): Sum {
    const whole = this.of(node);
    if (node.kind === 'compose' && node.type.kind === 'vector' && node.parts.length === node.type.length)
      node.parts.forEach((part, lane) => this.spelled.set(JSON.stringify([[lane], whole]), this.of(part)));
    return whole;
  }

  private ofBinary({ operator, operands, type }: ExpressionOf<'binary'>): Sum {
    const [left, right] = operands.map((operand) => this.of(operand));
    if (operator === '+' || operator === '-') return added(left, scaled(right, operator === '+' ? 1 : -1));
    if (operator === '*' && left.terms.length === 0) return scaled(right, left.constant);
    if (operator === '*' && right.terms.length === 0) return scaled(left, right.constant);
    if (operator === '<<' && right.terms.length === 0) return scaled(left, 1 << right.constant);
    const divides = '/%'.includes(operator) && !isSignedInteger(type) && right.constant > 0;
    if (right.terms.length > 0 || !(divides || operator === '&' || operator === '>>'))
      return this.unknownFor(operator, type, left, right);
    // These treat the low bits, which the constant alone decides, apart from the rest.
    const divisor = operator === '&' ? 0 : operator === '>>' ? 1 << right.constant : right.constant;
    const grain = lowestBit(left.terms.reduce((bits, [, factor]) => bits | factor, divisor | COARSEST_GRAIN));
    const low = left.constant & (grain - 1);
    const rest = this.unknownFor(operator, type, { ...left, constant: (left.constant - low) | 0 }, right);
    if (operator === '/' || operator === '>>') return rest;
    return { ...scaled(rest, grain), constant: operator === '&' ? low & right.constant : low };
  }

  private unknown(): Sum {
    return { terms: [[this.unknowns.count++, 1]], constant: 0 };
  }

  /** The same for the same operation on the same values. */
  private unknownFor(...parts: unknown[]): Sum {
    const key = JSON.stringify(parts);
    if (!this.spelled.has(key)) this.spelled.set(key, this.unknown());
    return this.spelled.get(key)!;
  }
}
