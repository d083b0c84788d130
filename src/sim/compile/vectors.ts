/** The built-ins across lanes that are written out as instructions. They must agree with `ir/arithmetic`, bit for bit. */
import { operandElement } from '../../ir/arithmetic/lanes';
import type { ExpressionOf } from '../../ir/tree';
import { load, Local, set, when, type Code, type Value } from '../wasm/code';
import { allOf, anyOf, apply, compare, convert, literal, unary } from '../wasm/numbers';
import { hasTopBit } from './builtins';
import type { Emitter } from './emitter';
import { kindOf, register, writeCell } from './values';

const dot = (a: Value[], b: Value[]): Value =>
  a.map((lane, index) => apply(lane, '*', b[index])).reduce((sum, product) => apply(sum, '+', product));

const cross = (a: Value[], b: Value[]): Value[] =>
  a.map((_, lane) => {
    const [next, last] = [(lane + 1) % 3, (lane + 2) % 3];
    return lane === 3 ? literal('double', 0) : apply(apply(a[next], '*', b[last]), '-', apply(a[last], '*', b[next]));
  });

/** The sources are a power of two in number, and only as many bits of each index count. */
export function shuffled(emitter: Emitter, sources: Value[], indices: Value[], steps: number): Value[] {
  const last = sources.length - 1;
  if (indices.every(({ constant }) => constant !== undefined)) {
    emitter.steps += steps;
    return indices.map(({ constant }) => sources[Number(BigInt(constant!) & BigInt(last))]);
  }
  const cells = emitter.bridge.takeCell(8 * sources.length);
  emitter.line(
    sources.map((source, lane) => writeCell(cells + 8 * lane, source)),
    steps,
  );
  return indices.map((index) => {
    const at = apply(apply(convert(index, 'int'), '&', last), '<<', 3);
    return emitter.temporary(load(sources[0].kind, apply(register('tables'), '+', at), cells), 0);
  });
}

/** Nothing if the built-in is not one of these. `general` emits the call to `ir/arithmetic`. */
export function inlineWhole(
  emitter: Emitter,
  call: ExpressionOf<'builtin'>,
  operands: Value[][],
  general: () => Value[],
): Value[] | undefined {
  const [name, kind, { length }] = [call.name.replace(/^fast_/, ''), kindOf(call.type), operands[0]];
  const keep = (value: Value): Value => emitter.temporary(convert(value, kind), length);
  if (name === 'any' || name === 'all') {
    const bits = operands[0].map((lane) => hasTopBit(lane, operandElement(call)));
    return [keep(name === 'any' ? anyOf(bits) : allOf(bits))];
  }
  const [a, b] = operands.map((lanes) => lanes.map((lane) => convert(lane, 'double')));
  if (name === 'dot') return [keep(dot(a, b))];
  if (name === 'cross') return cross(a, b).map(keep);
  if (name !== 'length' && name !== 'distance' && name !== 'normalize') return undefined;
  const lanes = b ? a.map((lane, index) => emitter.temporary(apply(lane, '-', b[index]))) : a;
  const sum = emitter.temporary(dot(lanes, lanes), length);
  const norm = emitter.temporary(unary('sqrt', sum));
  const quick = name === 'normalize' ? lanes.map((lane) => apply(lane, '/', norm)) : [norm];
  const results = quick.map(() => new Local(kind));
  const give = (values: Value[]): Code => results.map((result, lane) => set(result, convert(values[lane], kind)));
  // The square of a float cannot underflow, so a length of 0 is exact.
  const least = kind === 'float' && name !== 'normalize' ? -1 : 2 ** -900;
  const isWellScaled = allOf([compare(sum, '>', least), compare(sum, '<', Infinity)]);
  const { code, result } = emitter.fragment(general);
  emitter.line(when(isWellScaled, give(quick), [code, give(result)]), length);
  return results;
}
