/** A printed WGSL expression that knows when it needs parentheses. */

export interface Code {
  text: string;
  /** The outermost operator; absent for names, literals, calls and accesses. */
  operator?: string;
}

const ADDITIVE = ['+', '-'];
const MULTIPLICATIVE = ['*', '/', '%'];
const RELATIONAL = ['==', '!=', '<', '<=', '>', '>='];
const SHIFTS = ['<<', '>>'];
const UNARY = 'unary';

export const atom = (text: string): Code => ({ text });

/** The text, fit to be followed by `.x` or `[i]`. */
export const primary = (code: Code): string => (code.operator ? `(${code.text})` : code.text);

export function call(name: string, ...args: Code[]): Code {
  // In `f(a < b, c > d)` WGSL would see a template list.
  const opensTemplate = (arg: Code): boolean =>
    args.length > 1 && arg.operator !== undefined && arg.text.includes(' < ');
  return atom(`${name}(${args.map((arg) => (opensTemplate(arg) ? primary(arg) : arg.text)).join(', ')})`);
}

export function prefix(operator: '-' | '~' | '!' | '&' | '*', operand: Code): Code {
  return { text: operator + primary(operand), operator: UNARY };
}

/** WGSL's grammar has no precedence between most operators, so all but the plainly ranked get parentheses. */
function standsBare(inner: string | undefined, outer: string, isLeft: boolean): boolean {
  if (inner === undefined || inner === UNARY) return true;
  const isArithmetic = ADDITIVE.includes(inner) || MULTIPLICATIVE.includes(inner);
  if (MULTIPLICATIVE.includes(outer)) return isLeft && MULTIPLICATIVE.includes(inner);
  if (ADDITIVE.includes(outer)) return MULTIPLICATIVE.includes(inner) || (isLeft && isArithmetic);
  if (RELATIONAL.includes(outer)) return isArithmetic;
  if (outer === '&&' || outer === '||') return RELATIONAL.includes(inner) || (isLeft && inner === outer);
  return isLeft && inner === outer && !SHIFTS.includes(outer);
}

export function infix(left: Code, operator: string, right: Code): Code {
  const side = (code: Code, isLeft: boolean): string =>
    standsBare(code.operator, operator, isLeft) ? code.text : primary(code);
  return { text: `${side(left, true)} ${operator} ${side(right, false)}`, operator };
}
