/** A loop's turns as statements that can follow one another. */
import { holdsBarrier } from '../../ir/analysis/calls';
import { jumpsOutOf } from '../../ir/analysis/jumps';
import { not, when } from '../../ir/build';
import { fold } from '../../ir/fold';
import type { Statement, StatementOf } from '../../ir/tree';

/** Each makes the rest of the body a level deeper, and WGSL limits the depth. */
const MOST_CONTINUES = 4;

/** `if (c) { a; continue; } b` becomes `if (c) { a } else { b }`. Other `continue`s stay. */
function withoutContinues(body: Statement[], most: number): Statement[] {
  const continues = (arm: Statement[]): boolean => arm.at(-1)?.kind === 'continue';
  const at = body.findIndex((node) => node.kind === 'if' && continues(node.ifTrue));
  if (at < 0 || most === 0) return body;
  const node = body[at] as StatementOf<'if'>;
  const ifFalse = withoutContinues([...node.ifFalse, ...body.slice(at + 1)], most - 1);
  return [...body.slice(0, at), { ...node, ifTrue: node.ifTrue.slice(0, -1), ifFalse }];
}

/** The loop's body in a form that can be copied: it may `break`, but has no `continue`. */
export function repeatableBody({ body }: StatementOf<'loop'>): Statement[] | undefined {
  if (jumpsOutOf(body).size === 0) return body;
  // Each jump past a barrier would need its own repair.
  if (holdsBarrier(body)) return undefined;
  const plain = withoutContinues(body, MOST_CONTINUES);
  return jumpsOutOf(plain).has('continue') ? undefined : plain;
}

/** One turn with its test, which leaves by `break`. */
export function testedTurn({ form, test, condition, step, span }: StatementOf<'loop'>, body: Statement[]): Statement {
  const isEndless = condition.kind === 'constant' && Boolean(condition.value);
  const leave = isEndless ? test : [...test, when(fold(not(condition)), [{ kind: 'break', span }])];
  const work: Statement[] = [{ kind: 'block', body, span }, ...step];
  return { kind: 'block', body: form === 'do' ? [...work, ...leave] : [...leave, ...work], span };
}
