/** Makes a failing kernel as small as it can be while it still fails. */
import { nameOf, type Body, type Expression, type Part } from './fragments';

type Fails = () => Promise<boolean>;

/** The nearest nodes below. */
function childrenOf(part: Part): (Expression | Body)[] {
  if (typeof part !== 'object') return [];
  return Array.isArray(part) ? part.flatMap(childrenOf) : [part];
}

async function dropStatements(body: Body, fails: Fails) {
  const all = body.statements;
  body.statements = [];
  if (all.length === 0 || (await fails())) return;
  body.statements = all;
  for (const statement of all.length > 1 ? all : []) {
    const before = body.statements;
    body.statements = before.filter((other) => other !== statement);
    if (!(await fails())) body.statements = before;
  }
}

async function simplify(expression: Expression, fails: Fails) {
  const { type, parts } = expression;
  const alike = childrenOf(parts).filter((child) => 'type' in child && nameOf(child.type) === nameOf(type));
  for (const simpler of [`((${nameOf(type)})1)`, ...alike]) {
    expression.parts = [simpler];
    if (await fails()) return;
  }
  expression.parts = parts;
}

async function shrinkEach(part: Part, fails: Fails, what: 'statements' | 'expressions') {
  for (const child of childrenOf(part).reverse()) {
    if ('statements' in child && what === 'statements') await dropStatements(child, fails);
    if ('parts' in child && what === 'expressions') await simplify(child, fails);
    await shrinkEach('parts' in child ? child.parts : child.statements, fails, what);
  }
}

/** Changes `text` in place. `fails` runs it as it then stands. */
export async function shrink(text: Part[], fails: Fails) {
  for (const what of ['statements', 'expressions', 'statements'] as const) await shrinkEach(text, fails, what);
}
