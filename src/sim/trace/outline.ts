/** What the recorder needs to know of a kernel's text: the order of its statements and the scopes of its variables. */
import type { FunctionDefinition, Statement, Variable } from '../../ir/tree';
import { bodiesOf, visit } from '../../ir/walk';
import type { Scope } from './trace';

export class Outline {
  /**
   * Numbers each function's statements from 0, leaving room after a call for all of its callee. A loop's test comes
   * after its body. So work-items stay together if those with the lowest number always go first.
   */
  readonly positions = new Map<Statement, number>();
  readonly scopes = new Map<Variable, Scope>();
  private readonly sizes = new Map<FunctionDefinition, number>();

  /** Gives how many positions the function takes. */
  add(definition: FunctionDefinition): number {
    let size = this.sizes.get(definition);
    if (size === undefined) {
      size = this.number(definition.body, 0);
      this.sizes.set(definition, size);
      const { file, line } = definition.span;
      const scope = { file, firstLine: line, lastLine: lastLineOf(definition.body), isParameter: true };
      for (const parameter of definition.parameters) this.scopes.set(parameter, scope);
      this.findScopes(definition.body, scope.lastLine);
    }
    return size;
  }

  private number(body: Statement[], next: number): number {
    for (const statement of body) {
      if (statement.kind === 'loop') {
        next = this.number([...statement.init, ...statement.body, ...statement.step, ...statement.test], next);
        this.positions.set(statement, next++);
      } else {
        this.positions.set(statement, next++);
        if (statement.kind === 'call') next += this.add(statement.callee);
        next = this.number(bodiesOf(statement).flat(), next);
      }
    }
    return next;
  }

  private findScopes(body: Statement[], lastLine: number): void {
    for (const statement of body) {
      if (statement.kind === 'declare') {
        const { file, line } = statement.span;
        this.scopes.set(statement.variable, { file, firstLine: line, lastLine, isParameter: false });
      }
      for (const inner of bodiesOf(statement)) {
        this.findScopes(inner, lastLineOf(statement.kind === 'loop' ? [statement] : inner));
      }
    }
  }
}

function lastLineOf(body: Statement[]): number {
  let last = 0;
  visit(body, {
    statement(statement) {
      last = Math.max(last, statement.span.line, 'condition' in statement ? statement.condition.span.line : 0);
    },
  });
  return last;
}
