/** OpenCL's built-in functions, by family. */
import { isFloating } from '../../../ir/types';
import type { Code } from '../../code';
import type { Site } from '../site';
import { GEOMETRIC } from './geometric';
import { INTEGER } from './integer';
import { emitMath } from './math';
import { RELATIONAL } from './relational';
import { SHUFFLES } from './shuffle';

export function emitBuiltin(name: string, site: Site): Code {
  const integer = isFloating(site.operands[0].type) ? undefined : INTEGER[name];
  const emit = integer ?? RELATIONAL[name] ?? GEOMETRIC[name] ?? SHUFFLES[name];
  return emit ? emit(site) : emitMath(name, site);
}
