/**
 * The directives at the top of a file are precompiled by themselves. They seldom change between two runs, and the
 * headers that they include take longer to read than all the rest.
 */
import standardHeader from '../libc/standard.h?raw';
import type { Language } from '../program';
import { nameOf, parentOf, resolvePath } from '../system/files';
import type { Input } from './tools';

const TOKEN = /\s+|\/\/.*|\/\*[^]*?\*\/|#[ \t]*(\w*)(?:\\\r?\n|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|\/\/.*|.)*/gy;
const NEWLINE = 10;

const BINDINGS = /\b(cl2?|opencl)\.hpp/;
const SMALL = /^<c(assert|ctype|errno|float|inttypes|limits|std\w+)>$/;

export interface Split {
  /**
   * Headers beside the file, so that they find the same headers, each to be precompiled on top of the one before. Their
   * lines keep their places. The first ends at the bindings, so that a change behind those does not read them again.
   */
  headers: Input[];
  /** The file with those lines empty. */
  rest: Uint8Array;
}

/** For C++: not C's headers, which are small beside the rest of its work, nor those that are precompiled already. */
function isWorthPrecompiling(directive: string): boolean {
  const [name] = /<\w+>/.exec(directive) ?? [];
  return name ? !standardHeader.includes(name) && !SMALL.test(name) : /"|\.hpp|stdc\+\+/.test(directive);
}

export function splitPreamble(path: string, bytes: Uint8Array, language: Language): Split {
  const marks = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  // One character for each byte.
  const text = new TextDecoder('latin1').decode(bytes.subarray(marks));
  let [depth, included, endOfBindings, end] = [0, '', 0, 0];
  for (const { 0: token, 1: directive = '', index } of text.matchAll(TOKEN)) {
    // A precompiled header does not carry these over.
    if (directive === 'line' || (directive === 'pragma' && token.includes('push_macro'))) break;
    depth += directive.startsWith('if') ? 1 : directive === 'endif' ? -1 : 0;
    if (directive === 'include' && (language === 'c' || isWorthPrecompiling(token))) included += token;
    if (depth !== 0 || !included) continue;
    end = marks + index + token.length;
    if (BINDINGS.test(included)) endOfBindings ||= end;
    included = '';
  }
  const from = (start: number): Uint8Array =>
    bytes.map((byte, index) => (index >= start || byte === NEWLINE || byte === 13 ? byte : 32));
  const ends = [...new Set([endOfBindings, end])].filter(Boolean);
  const line = new TextEncoder().encode(`#line 1 ${JSON.stringify(path)}\n`);
  return {
    headers: ends.map((last, index) => [
      resolvePath(parentOf(path), `.${nameOf(path)}.preamble${index}`),
      Uint8Array.from([...line, ...from(ends[index - 1] ?? 0).subarray(marks, last), NEWLINE]),
    ]),
    rest: from(end),
  };
}
