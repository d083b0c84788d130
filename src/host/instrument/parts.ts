/**
 * Most of a C++ unit is inline functions of the libraries, which an edit seldom changes. They go into a module of their
 * own, with a text that depends on nothing else, so that its object file is found in the cache.
 */
import { nameIn, parseModule, signatureOf, type IrFunction } from './text';

/** A string, or else a global, a type, a local value or a group of attributes. */
const TOKEN = /[%@]"[^"]*"|"[^"]*"|[%@#][-\w.$]+/g;
const GLOBAL = /@(?:"[^"]*"|[-\w.$]+)/g;

const isLiteral = (line: string): boolean => /^\S+ = private unnamed_addr constant \[\d+ x i8\] /.test(line);
/** What another module cannot name, or not without knowing more of it. */
const isBound = (line: string): boolean =>
  /^(define|\S+ =) (internal|private) | thread_local[ (]| alias /.test(line) && !isLiteral(line);

const textOf = ({ header, body }: IrFunction): string => `${header}\n${body.join('\n')}\n}`;

/** LLVM would drop what only the other module uses. */
const kept = (definition: string): string => definition.replace(/^(define|\S+ =) linkonce_odr /, '$1 weak_odr ');

function declarationOf(name: string, line: string): string {
  if (!line.startsWith('define ')) return `${name} = external global i8`;
  const { result, parameters } = signatureOf(line);
  return `declare ${result} ${name}(${parameters.join(', ')})`;
}

/** The unit's text without the functions in `inline`, and then theirs, if any can be moved. */
export function splitUnit(text: string, inline: Set<string>): [own: string, library?: string] {
  if (inline.size === 0) return [text];
  const { others, functions } = parseModule(text);
  const lines = new Map(functions.map(({ name, header }) => [name, header]));
  for (const line of others) {
    const name = /^(?:attributes )?([%@#].*?) = /.exec(line)?.[1] ?? (line.startsWith('declare ') && nameIn(line));
    if (name) lines.set(name, line);
  }
  // Each module gets a copy of the instrumenter's own functions.
  const helpers = new Map(functions.filter(({ name }) => /^@kp\.(load|store)/.test(name)).map((f) => [f.name, f]));
  const canMove = (each: IrFunction): boolean =>
    inline.has(each.name) &&
    each.header.includes(' comdat ') &&
    textOf(each)
      .match(GLOBAL)!
      .every((name) => helpers.has(name) || !isBound(lines.get(name) ?? ''));
  const moved = new Map(functions.filter(canMove).map((each) => [each.name, each]));
  if (moved.size === 0) return [text];

  // clang numbers types, literals and attributes through the whole unit, so here they are numbered afresh.
  const used = new Map<string, string>();
  const renumbered = (code: string): string =>
    code.replace(TOKEN, (token) => {
      const line = lines.get(token);
      if (line === undefined || moved.has(token)) return token;
      if (!used.has(token)) {
        const fresh = token[0] === '#' ? `#${used.size}` : `${token[0]}kp.${used.size}`;
        used.set(token, token[0] !== '@' || isLiteral(line) ? fresh : token);
      }
      return used.get(token)!;
    });
  const comdats = new Set([...moved.keys()].map((name) => `$${name.slice(1)} = comdat any`));
  const code = [...moved.values()].map((each) => renumbered(kept(textOf(each))));
  const [types, rest]: string[][] = [[], []];
  for (const name of used.keys()) {
    const line = helpers.has(name) ? textOf(helpers.get(name)!) : lines.get(name)!;
    const isCopied = name[0] !== '@' || helpers.has(name) || isLiteral(line) || line.startsWith('declare ');
    (name[0] === '%' ? types : rest).push(renumbered(isCopied ? line : declarationOf(name, line)));
  }
  const library = [...others.filter((line) => line.startsWith('target ')), ...types, ...comdats, ...code, ...rest];

  const shared = (name: string, line: string): string => (used.has(name) ? kept(line) : line);
  const own = [
    ...others.filter((line) => !comdats.has(line)).map((line) => shared(line.slice(0, line.indexOf(' = ')), line)),
    ...functions.filter(({ name }) => !moved.has(name)).map((each) => shared(each.name, textOf(each))),
  ].join('\n');
  const called = [...new Set(own.match(TOKEN))].flatMap((name) => moved.get(name) ?? []);
  return [[own, ...called.map(({ name, header }) => declarationOf(name, header))].join('\n'), library.join('\n')];
}
