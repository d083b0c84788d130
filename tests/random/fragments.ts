/** A generated kernel as a tree of text, whose nodes the shrinker may drop or replace without making it undefined. */

export interface ValueType {
  element: string;
  lanes: number;
}

/** Any expression of its type may stand in its place, so guards such as `% 8` are text around it. */
export interface Expression {
  type: ValueType;
  parts: Part[];
}

/** Any of its statements may be dropped. */
export interface Body {
  statements: Part[][];
}

export type Part = string | number | Expression | Body | Part[];

export const SIZES = {
  char: 1,
  uchar: 1,
  short: 2,
  ushort: 2,
  int: 4,
  uint: 4,
  long: 8,
  ulong: 8,
  float: 4,
  double: 8,
};
export const INTEGERS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'];

export const typeOf = (element: string, lanes = 1): ValueType => ({ element, lanes });
export const UINT = typeOf('uint');

export const nameOf = ({ element, lanes }: ValueType) => (lanes === 1 ? element : `${element}${lanes}`);
export const isFloating = ({ element }: ValueType) => element === 'float' || element === 'double';
export const isUnsigned = ({ element }: ValueType) => element.startsWith('u');
export const sizeOf = ({ element, lanes }: ValueType) => SIZES[element] * lanes;
export const signedOf = ({ element, lanes }: ValueType) => typeOf(INTEGERS[2 * Math.log2(SIZES[element])], lanes);
export const unsignedOf = (type: ValueType) => typeOf(`u${signedOf(type).element}`, type.lanes);

export const code = (text: TemplateStringsArray, ...holes: Part[]): Part[] =>
  text.flatMap((piece, index) => (index < holes.length ? [piece, holes[index]] : [piece]));

export const listed = (parts: Part[], separator = ', '): Part[] =>
  parts.flatMap((part, index) => (index === 0 ? [part] : [separator, part]));

export function print(part: Part): string {
  if (typeof part !== 'object') return String(part);
  if (Array.isArray(part)) return part.map(print).join('');
  if ('parts' in part) return print(part.parts);
  return part.statements.map((statement) => `\n${print(statement)}`.replaceAll('\n', '\n  ')).join('') + '\n';
}

export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  word() {
    let word = (this.state = (this.state + 0x6d2b79f5) | 0);
    word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
    word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
    return (word ^ (word >>> 16)) >>> 0;
  }

  below = (limit: number) => this.word() % limit;
  chance = (probability: number) => this.word() < probability * 2 ** 32;
  pick = <Item>(items: readonly Item[]): Item => items[this.below(items.length)];
  times = <Item>(count: number, make: (index: number) => Item): Item[] =>
    Array.from({ length: count }, (_, index) => make(index));

  /** Runs one of the makers. Those that do not apply are `false`. */
  oneOf<Item>(...makers: (false | undefined | (() => Item))[]): Item {
    return this.pick(makers.filter((maker) => typeof maker === 'function'))();
  }
}
