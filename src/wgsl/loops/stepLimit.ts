/**
 * Nothing can cancel a dispatch, so each loop that is not known to be short counts its steps. The first work-item past
 * the limit raises a flag, which the others look at now and then. A step is one turn of a small loop.
 */
import { functionsOf, holdsBarrier } from '../../ir/analysis/calls';
import { canComplete, jumpsOutOf } from '../../ir/analysis/jumps';
import { assign, binary, compare, declare, read, temporary, when } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import { volume } from '../../ir/launch';
import { mapFunctions } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Statement, Variable } from '../../ir/tree';
import { BOOL, UINT } from '../../ir/types';
import { bodiesOf, mapBodies, mapOperands, visiting } from '../../ir/walk';
import { DEFAULT_STEP_LIMIT } from '../bind';
import type { Lowering } from '../lowering';
import { intrinsic, type IntrinsicName } from '../passes/intrinsics';
import { arithmetic, costOfNode, repeating, uint, withNote } from '../passes/nodes';
import type { BoundedLoop } from './bounds';

/** A larger turn counts as several steps. */
const NODES_IN_STEP = 128;
/** A barrier takes far longer than arithmetic, and on a software driver about a step for each work-item of the group. */
const STEPS_IN_BARRIER = 32;
/** Inside a loop that counts, one of at most so many steps is charged to each of that loop's turns. */
const TINY = 64;
/** How often a loop with a barrier looks at the flag. A power of two. */
const TURNS_BETWEEN_LOOKS = 64;

const NOTE = 'WebGPU cannot cancel a kernel, so a loop that might run for very long counts its steps.';

/** A loop that holds a barrier, whose count can be added only once barriers are repaired. */
type Flagged = BoundedLoop & { counts?: Count };

interface Count {
  reporter: number;
  stepsInTurn: number;
}

/** The most steps that code can take, with one turn for each loop that takes more than `longest`. */
class Steps {
  private readonly known = new Map<Statement[], number>();

  constructor(
    private readonly longest: number,
    private readonly inBarrier: number,
  ) {}

  /** Infinite for a loop that is left out. */
  ofLoop(loop: BoundedLoop): number {
    const steps = (loop.mostTurns ?? Infinity) * this.ofTurn(loop);
    return steps <= this.longest ? steps : Infinity;
  }

  ofTurn({ test, body, step }: BoundedLoop): number {
    return Math.max(1, Math.round(this.ofBody(test) + this.ofBody(body) + this.ofBody(step)));
  }

  private ofBody(body: Statement[]): number {
    if (!this.known.has(body)) {
      const steps = body.reduce((sum, statement) => sum + this.ofStatement(statement), 0);
      this.known.set(body, steps);
    }
    return this.known.get(body)!;
  }

  private ofStatement(node: Statement): number {
    if (node.kind === 'barrier') return this.inBarrier;
    if (node.kind === 'loop') return this.ofLoop(node) === Infinity ? this.ofTurn(node) : this.ofLoop(node);
    let nodes = 1;
    mapOperands(node, visiting({ expression: (expression) => (nodes += costOfNode(expression)) }));
    const inner = (node.kind === 'call' ? [node.callee.body] : bodiesOf(node)).map((body) => this.ofBody(body));
    return nodes / NODES_IN_STEP + inner.reduce((most, steps) => Math.max(most, steps), 0);
  }
}

/** Adds the count to loops without barriers, and flags the rest. */
export function countSteps(kernel: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  const { options, launch } = lowering;
  const inBarrier = Math.max(STEPS_IN_BARRIER, options.isForSoftware ? volume(launch.localSize) : 0);
  const [short, tiny] = [new Steps(DEFAULT_STEP_LIMIT, inBarrier), new Steps(TINY, inBarrier)];
  const counts = new Map<Statement, Count>();
  const suspects = new Map<FunctionDefinition, Span>();
  // The loops inside a long one count too, since they set how long each of its turns takes.
  const choose = (body: Statement[], suspect: Span | undefined): void => {
    for (const node of body) {
      let blamed = suspect;
      if (node.kind === 'call' && suspect) suspects.set(node.callee, suspect);
      if (node.kind === 'loop' && (suspect ? tiny : short).ofLoop(node) === Infinity) {
        blamed = (node as BoundedLoop).mostTurns === undefined || !suspect ? node.span : suspect;
        const reporter = lowering.reporters.push({ kind: 'loop', span: blamed }) - 1;
        counts.set(node, { reporter, stepsInTurn: tiny.ofTurn(node) });
      }
      for (const inner of bodiesOf(node)) choose(inner, blamed);
    }
  };
  const definitions = functionsOf(kernel);
  for (const definition of definitions.toReversed()) choose(definition.body, suspects.get(definition));
  if (counts.size === 0) return kernel;

  const done = new Map<FunctionDefinition, FunctionDefinition>();
  const count = (body: Statement[]): Statement[] =>
    body.map((original) => {
      if (original.kind === 'call') return { ...original, callee: done.get(original.callee) ?? original.callee };
      const [node, own] = [mapBodies(original, count), counts.get(original)];
      if (!own) return node;
      return holdsBarrier([node]) ? { ...node, counts: own } : counting(node as BoundedLoop, own, lowering);
    });
  for (const definition of definitions) done.set(definition, { ...definition, body: count(definition.body) });
  return done.get(kernel)!;
}

const limitOf = ({ uniforms }: Lowering, span: Span): Expression =>
  uniforms.read('step_limit', { source: 'stepLimit', type: UINT }, span);

/** Asks whether the launch must stop, and leaves the loop if so. */
function leaving(name: IntrinsicName, args: Expression[]): Statement[] {
  const { span } = args[0];
  const result = temporary('stop', BOOL, span);
  const leave = withNote(when(read(result), [{ kind: 'break', span }]), NOTE);
  return [declare(result), { kind: 'call', callee: intrinsic(name, span), args, result, span }, leave];
}

/**
 * A loop whose turns are known as it starts runs as many as the limit allows, with no counting in between. It does not
 * give up at once, because the engine judges by the time taken whether it can afford a higher limit.
 */
function counting(loop: BoundedLoop, { reporter, stepsInTurn }: Count, lowering: Lowering): Statement {
  const { span } = loop;
  const [number, steps, limit] = [uint(reporter, span), uint(stepsInTurn, span), limitOf(lowering, span)];
  if (!loop.turns) {
    // Counted at the end of a turn, a loop that is left in its first costs nothing.
    const count = leaving('cl_out_of_steps', [number, steps, limit]);
    const reachesEnd = canComplete(loop.body) && !jumpsOutOf(loop.body).has('continue');
    return { ...loop, body: reachesEnd ? [...loop.body, ...count] : [...count, ...loop.body] };
  }
  const [wanted, allowed] = ['wanted', 'allowed'].map((name) => temporary(name, UINT, span));
  // Tint sees that a loop ends only if its step does nothing else.
  const [inBody, inStep] = jumpsOutOf(loop.body).has('continue') ? [[], loop.step] : [loop.step, []];
  const plain = repeating(read(allowed), [...loop.body, ...inBody]);
  const clamped: BoundedLoop = {
    ...plain,
    step: [...inStep, ...plain.step],
    turns: read(allowed),
    hasFixedBound: loop.hasFixedBound,
  };
  const call = (name: IntrinsicName, args: Expression[], result?: Variable): Statement => {
    return { kind: 'call', callee: intrinsic(name, span), args, result, span };
  };
  const body = [
    ...loop.init,
    withNote(declare(wanted, loop.turns), NOTE),
    declare(allowed),
    call('cl_allowed_turns', [read(wanted), steps, limit], allowed),
    clamped,
    call('cl_count_turns', [number, read(wanted), read(allowed), steps]),
  ];
  return { kind: 'block', body, span };
}

/** Adds the count to the flagged loops. The whole group runs them in step, and must leave them together. */
export function countGroupTurns(kernel: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  if (lowering.reporters.length === 0) return kernel;
  return mapFunctions(kernel, (definition) => {
    const turns = temporary('turns', UINT, definition.span);
    let isCounted = false;
    const count = (body: Statement[]): Statement[] =>
      body.map((statement) => {
        const loop = mapBodies(statement, count) as Flagged;
        if (!loop.counts) return loop;
        isCounted = true;
        return { ...loop, body: [...groupCount(loop.counts, turns, limitOf(lowering, loop.span)), ...loop.body] };
      });
    const body = count(definition.body);
    return isCounted ? { ...definition, body: [declare(turns, uint(0, definition.span)), ...body] } : definition;
  });
}

function groupCount({ reporter, stepsInTurn }: Count, turns: Variable, limit: Expression): Statement[] {
  const { span } = limit;
  const mask = uint(TURNS_BETWEEN_LOOKS - 1, span);
  const isPast = compare('>=', read(turns), arithmetic('/', limit, uint(stepsInTurn, span)));
  // The count stays where it is, so that enclosing loops stop at once too.
  const look = leaving('cl_group_stopped', [uint(reporter, span), isPast]);
  return [
    when(compare('==', binary('&', read(turns, span), mask), mask), look),
    assign(turns, arithmetic('+', read(turns, span), uint(1, span))),
  ];
}
