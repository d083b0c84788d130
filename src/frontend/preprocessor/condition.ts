/** Evaluates the expression of an `#if`, in 64-bit integers. */
import type { Span } from '../../ir/diagnostic';
import { enforce } from '../limits';
import { characterValue, readNumber } from '../literals';
import type { Log } from '../log';
import { parseExpression } from '../parser/expressions';
import { Parser } from '../parser/parser';
import type { ExpressionNode } from '../parser/syntax';
import { Expander, type MacroContext } from './expander';
import { makeToken, type Token } from './token';

interface Integer {
  value: bigint;
  isUnsigned: boolean;
}

const integer = (value: bigint | boolean, isUnsigned = false): Integer => ({
  value: isUnsigned ? BigInt.asUintN(64, BigInt(value)) : BigInt.asIntN(64, BigInt(value)),
  isUnsigned,
});

const OPERATIONS: Record<string, (left: bigint, right: bigint) => bigint | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b ? a / b : 0n),
  '%': (a, b) => (b ? a % b : 0n),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** `isLive` is false in an operand that does not decide, where dividing by zero is no error. */
function evaluate(node: ExpressionNode, log: Log, isLive: boolean, depth: number): Integer {
  enforce('expressionDepth', depth, node.span);
  const operand = (inner: ExpressionNode, decides = true): Integer =>
    evaluate(inner, log, isLive && decides, depth + 1);
  if (node.kind === 'character') return integer(BigInt(characterValue(node.token, log)));
  if (node.kind === 'number') {
    const literal = readNumber(node.token, log);
    if (typeof literal.value === 'bigint')
      return integer(literal.value, /u/i.test(node.token.text) || literal.value >= 1n << 63n);
  } else if (node.kind === 'unary' && '+-~!'.includes(node.operator)) {
    const { value, isUnsigned } = operand(node.operand);
    if (node.operator === '!') return integer(!value);
    return integer(node.operator === '-' ? -value : node.operator === '~' ? ~value : value, isUnsigned);
  } else if (node.kind === 'conditional' && node.ifTrue) {
    const holds = operand(node.condition).value !== 0n;
    const [ifTrue, ifFalse] = [operand(node.ifTrue, holds), operand(node.ifFalse, !holds)];
    return integer((holds ? ifTrue : ifFalse).value, ifTrue.isUnsigned || ifFalse.isUnsigned);
  } else if (node.kind === 'binary') {
    const { operator } = node;
    const left = operand(node.left);
    if (operator === '&&') return integer(operand(node.right, left.value !== 0n).value !== 0n && left.value !== 0n);
    if (operator === '||') return integer(operand(node.right, left.value === 0n).value !== 0n || left.value !== 0n);
    const right = operand(node.right);
    if (operator === '<<') return integer(left.value << (right.value & 63n), left.isUnsigned);
    if (operator === '>>') return integer(left.value >> (right.value & 63n), left.isUnsigned);
    if (isLive && !right.value && '/%'.includes(operator))
      log.reject('syntax', 'This `#if` divides by zero.', node.span);
    const isUnsigned = left.isUnsigned || right.isUnsigned;
    const result = OPERATIONS[operator](integer(left.value, isUnsigned).value, integer(right.value, isUnsigned).value);
    return integer(result, isUnsigned && typeof result === 'bigint');
  }
  return log.reject('syntax', '`#if` works only on integers and macros that stand for them.', node.span);
}

function readDefined(expander: Expander, { macros, log }: MacroContext, span: Span): boolean {
  const first = expander.read();
  const name = first.text === '(' ? expander.read() : first;
  if (name.kind !== 'word' || (first.text === '(' && expander.read().text !== ')')) {
    log.reject('syntax', '`defined` needs a macro name, as in `defined(NAME)`.', span);
  }
  return macros.has(name.text);
}

export function conditionHolds(line: Token[], context: MacroContext, span: Span): boolean {
  const expander = Expander.over(context, line, span);
  const tokens: Token[] = [];
  for (let token = expander.next(); token.kind !== 'end'; token = expander.next()) {
    if (token.kind === 'word') {
      const holds = token.text === 'defined' ? readDefined(expander, context, token.span) : token.text === 'true';
      tokens.push(makeToken('number', holds ? '1' : '0', token.span));
    } else tokens.push(token);
  }
  const parser = new Parser([...tokens, makeToken('end', '', span)], context.log);
  const expression = parseExpression(parser);
  if (parser.token.kind !== 'end') parser.expected('the end of the condition');
  return evaluate(expression, context.log, true, 0).value !== 0n;
}
