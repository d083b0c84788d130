/**
 * NVIDIA's Vulkan compiler takes the word 0x7fffffff for a NaN, which negation leaves alone. So it finds that a variable
 * which starts with that word, and is negated or complemented in a loop, never changes. This pass hides the start.
 */
import { binary, convert } from '../../ir/build';
import type { Expression, FunctionDefinition, Statement, Variable } from '../../ir/tree';
import { isFloating, UINT } from '../../ir/types';
import { mapExpression, someStatement } from '../../ir/walk';
import { functionsOf, rewriteFunctions } from '../passes/functions';
import { read, withNote } from '../passes/nodes';
import type { Uniforms } from '../passes/uniforms';

const INT_MAX = 0x7fffffff;
const NOTE = "XOR with a zero hides this constant from NVIDIA's driver, which can miss its negation in a loop.";

function holdsIntMax(node: Expression): boolean {
  if (node.kind === 'compose') return node.parts.some(holdsIntMax);
  if (node.kind === 'conditional') return holdsIntMax(node.ifTrue) || holdsIntMax(node.ifFalse);
  if (node.kind !== 'constant' || isFloating(node.type)) return false;
  if (typeof node.value === 'number') return node.value === INT_MAX;
  return new Uint32Array(BigUint64Array.of(node.value).buffer).includes(INT_MAX);
}

export function hideIntMax(kernel: FunctionDefinition, uniforms: Uniforms): FunctionDefinition {
  if (!functionsOf(kernel).some(({ body }) => someStatement(body, ({ kind }) => kind === 'loop'))) return kernel;
  let zero: Variable | undefined;
  let wideZero: Variable | undefined;

  function hidden(node: Expression): Expression {
    if (!holdsIntMax(node)) return node;
    if (node.kind !== 'constant') return mapExpression(node, { expression: hidden, place: (place) => place });
    // A widened zero would leave the high word of a `long` in sight.
    const hiding =
      typeof node.value === 'bigint'
        ? (wideZero ??= uniforms.add('hidden_long_zero', node.type, 0n, node.span))
        : (zero ??= uniforms.add('hidden_zero', UINT, 0, node.span));
    return binary('^', node, convert(read(hiding, node.span), node.type));
  }

  return rewriteFunctions(kernel, (node): Statement => {
    if (node.kind === 'declare' && node.initial && holdsIntMax(node.initial))
      return withNote({ ...node, initial: hidden(node.initial) }, NOTE);
    if ((node.kind === 'store' || node.kind === 'return') && node.value && holdsIntMax(node.value))
      return withNote({ ...node, value: hidden(node.value) }, NOTE);
    if (node.kind === 'call' && node.args.some(holdsIntMax))
      return withNote({ ...node, args: node.args.map(hidden) }, NOTE);
    return node;
  });
}
