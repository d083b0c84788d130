/** Lets `a[i++] = x` become `a[i] = x; i++`, which needs no temporary. */
import type { ExpressionNode } from '../parser/syntax';

/** `undefined` for an expression that orders its operands, or that may hide more of them. */
function unorderedOperands(node: ExpressionNode): ExpressionNode[] | undefined {
  switch (node.kind) {
    case 'name':
    case 'number':
    case 'character':
      return [];
    case 'unary':
    case 'increment':
    case 'cast':
      return [node.operand];
    case 'member':
      return [node.base];
    case 'index':
      return [node.base, node.index];
    case 'assign':
      return [node.target, node.value];
    case 'binary':
      return node.operator === '&&' || node.operator === '||' ? undefined : [node.left, node.right];
    default:
      return undefined;
  }
}

/** The increments in an expression statement that can wait until its end, since nothing else in it names their variable. */
export function postponableIncrements(root: ExpressionNode): ExpressionNode[] {
  const nodes = [root];
  for (const node of nodes) {
    const operands = unorderedOperands(node);
    if (!operands) return [];
    nodes.push(...operands);
  }
  if (!nodes.some(({ kind }) => kind === 'increment')) return [];
  const uses = new Map<string, number>();
  for (const node of nodes) if (node.kind === 'name') uses.set(node.token.text, (uses.get(node.token.text) ?? 0) + 1);
  return nodes.filter(
    (node) => node.kind === 'increment' && node.operand.kind === 'name' && uses.get(node.operand.token.text) === 1,
  );
}
