/** Writes a kernel and all that it calls as one body, so that later passes see each call's own constants and ranges. */
import { canComplete, jumpsOutOf } from '../../ir/analysis/jumps';
import { assign, declare, not, read, temporary, when } from '../../ir/build';
import { bottomUp, rewrite } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Statement, StatementOf, Variable } from '../../ir/tree';
import { BOOL } from '../../ir/types';
import { bodiesOf, mapBodies, mapOperands, type Mapper } from '../../ir/walk';
import { aggregateBytes, PRIVATE_BYTES } from '../memory/privateBudget';
import { bool, breakable } from '../passes/nodes';
import { dropUnusedVariables } from '../passes/unusedVariables';
import { costOf } from './cost';

/** Past these, helpers are left to the driver. WGSL limits the depth of statements. */
const MOST_INLINED = { cost: 20_000, depth: 24 };
/** In one list of statements. Each makes the rest a level deeper. */
const MOST_NESTED_RETURNS = 12;

/** Gives each of some variables a stand-in, when it is first met. */
export class Renaming {
  private readonly copies = new Map<Variable, Variable>();
  readonly mapper: Mapper = bottomUp({
    place: (place) => (place.kind === 'variable' ? { ...place, variable: this.variable(place.variable) } : place),
  });

  constructor(private readonly isRenamed: (variable: Variable) => boolean) {}

  variable(variable: Variable): Variable {
    if (!this.copies.has(variable) && this.isRenamed(variable)) this.copies.set(variable, { ...variable });
    return this.copies.get(variable) ?? variable;
  }

  body(body: Statement[]): Statement[] {
    return rewrite(body, (original) => {
      const node = mapOperands(original, this.mapper);
      if (node.kind === 'declare') return { ...node, variable: this.variable(node.variable) };
      return 'result' in node && node.result ? { ...node, result: this.variable(node.result) } : node;
    });
  }
}

const returns = (node: Statement): boolean => jumpsOutOf([node]).has('return');
const takesBreak = ({ kind }: Statement): boolean => kind === 'loop' || kind === 'switch';

function withoutReturns(body: Statement[], { span }: FunctionDefinition, result?: Variable): Statement[] {
  const returned = temporary('returned', BOOL, span);
  const leave = ({ value }: StatementOf<'return'>): Statement[] => [
    ...(result && value ? [assign(result, value)] : []),
    assign(returned, bool(true, span)),
  ];
  const byBreaking = (list: Statement[]): Statement[] =>
    list.flatMap((node): Statement[] => {
      if (!returns(node)) return [node];
      if (node.kind === 'return') return [...leave(node), { kind: 'break', span }];
      const further = takesBreak(node) ? [when(read(returned), [{ kind: 'break', span }])] : [];
      return [mapBodies(node, byBreaking), ...further];
    });
  const byNesting = (list: Statement[]): Statement[] => {
    const at = list.findIndex(returns);
    if (at < 0) return list;
    if (list.filter(returns).length > MOST_NESTED_RETURNS) return [breakable(byBreaking(list), span)];
    const [before, node, rest] = [list.slice(0, at), list[at], list.slice(at + 1)];
    if (node.kind === 'return') return [...before, ...leave(node)];
    if (node.kind === 'if' && !canComplete(node.ifTrue))
      return [...before, { ...node, ifTrue: byNesting(node.ifTrue), ifFalse: byNesting([...node.ifFalse, ...rest]) }];
    const after = rest.length > 0 ? [when(not(read(returned)), byNesting(rest))] : [];
    return [...before, mapBodies(node, takesBreak(node) ? byBreaking : byNesting), ...after];
  };
  return [declare(returned, bool(false, span)), ...byNesting(body)];
}

function writtenOut(callee: FunctionDefinition, args: Expression[], result?: Variable): Statement[] {
  const own = new Renaming(({ space }) => space === 'private');
  const parameters = callee.parameters.map((parameter, index) => declare(own.variable(parameter), args[index]));
  return [...parameters, ...withoutCalls(withoutReturns(own.body(callee.body), callee, result))];
}

function withoutCalls(body: Statement[]): Statement[] {
  return rewrite(body, (node) =>
    node.kind === 'call'
      ? { kind: 'block', body: writtenOut(node.callee, node.args, node.result), span: node.span }
      : node,
  );
}

const depthOf = (body: Statement[]): number =>
  body.flatMap(bodiesOf).reduce((most, inner) => Math.max(most, 1 + depthOf(inner)), 0);

export function inlineHelpers(kernel: FunctionDefinition): FunctionDefinition {
  if (costOf(kernel.body) > MOST_INLINED.cost) return kernel;
  const inlined = { ...kernel, body: withoutCalls(kernel.body) };
  // Each call now has arrays and structs of its own, and those that have no room would move to a buffer.
  const hasRoom = aggregateBytes(inlined) <= Math.max(PRIVATE_BYTES, aggregateBytes(kernel));
  return hasRoom && depthOf(inlined.body) <= MOST_INLINED.depth ? inlined : kernel;
}

/** With no `return` either. Nothing where that would be too deep. */
export function inlineAll(kernel: FunctionDefinition): Statement[] | undefined {
  const body = withoutCalls(withoutReturns(kernel.body, kernel));
  if (depthOf(body) > MOST_INLINED.depth) return undefined;
  return dropUnusedVariables({ ...kernel, body }, ({ space }) => space === 'private').body;
}
