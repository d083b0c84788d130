/** Amounts to and from the text of a field. */
import { DiagnosticError } from '../../ir/diagnostic';
import { evaluate, resolveValues } from '../../pad/amounts';
import type { Amount, Pad } from '../../pad/schema';

/** A number where that loses nothing, so that `7.0` stays a float and a long integer stays exact. */
export function amountOf(text: string): Amount {
  const trimmed = text.trim();
  return trimmed !== '' && String(Number(trimmed)) === trimmed && isFinite(Number(trimmed)) ? Number(trimmed) : trimmed;
}

/** Splits at the commas that no bracket holds: `min(N, 64), 2` is two amounts. */
export function amountsOf(text: string): Amount[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === '(') - Number(character === ')');
    if (depth === 0 && ',×'.includes(character)) parts.push('');
    else parts[parts.length - 1] += character;
  }
  if (parts.at(-1)!.trim() === '') parts.pop();
  return parts.map(amountOf);
}

/** What the amounts come to, or why they cannot be worked out. */
export function workOut(amounts: Amount[], values: Pad['values']): { results?: string[]; error?: string } {
  try {
    const resolved = resolveValues({ values });
    return { results: amounts.map((amount) => String(evaluate(amount, resolved))) };
  } catch (error) {
    if (error instanceof DiagnosticError) return { error: error.message };
    throw error;
  }
}
