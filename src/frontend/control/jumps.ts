/** The labels and `goto`s of one function. Until they are removed, each stands in the tree as an empty block. */
import type { Span } from '../../ir/diagnostic';
import type { Statement } from '../../ir/tree';
import { enforce } from '../limits';

export interface JumpTarget {
  /** Counted from 1. */
  id: number;
  name: string;
  span: Span;
  isDefined: boolean;
  isUsed: boolean;
}

export const newMarker = (span: Span): Statement => ({ kind: 'block', body: [], span });

export class Jumps {
  readonly labels = new Map<Statement, JumpTarget>();
  readonly gotos = new Map<Statement, JumpTarget>();
  private readonly byName = new Map<string, JumpTarget>();
  private count = 0;

  named(name: string, span: Span): JumpTarget {
    if (!this.byName.has(name)) this.byName.set(name, { ...this.unnamed(span), name });
    return this.byName.get(name)!;
  }

  unnamed(span: Span): JumpTarget {
    return { id: ++this.count, name: '', span, isDefined: false, isUsed: false };
  }

  define(target: JumpTarget, span: Span, marker = newMarker(span)): Statement {
    target.isDefined = true;
    enforce('labels', this.labels.set(marker, target).size, span);
    return marker;
  }

  goto(target: JumpTarget, span: Span): Statement {
    const marker = newMarker(span);
    target.isUsed = true;
    this.gotos.set(marker, target);
    return marker;
  }

  undefinedLabels(): JumpTarget[] {
    return [...this.byName.values()].filter((target) => !target.isDefined);
  }
}
