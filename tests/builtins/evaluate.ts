/** Runs many expressions over many inputs in one kernel, and compares each lane with a reference. */
import { expect } from 'vitest';
import { typedArrayOf } from '../../src/ir/bytes';
import type { Scalar } from '../../src/ir/tree';
import { nagaErrors, runOnNaga, RUNS_EVERYTHING } from '../naga/naga';
import { ENGINES, errorsOf, runKernel } from '../support/run';

export const INTEGERS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'];
export const FLOATING = ['float', 'double'];
const BITS = { char: 8, short: 16, int: 32, long: 64, float: 32, double: 64 };

export const bitsOf = (type) => BITS[type.replace(/^u/, '')];
export const isSigned = (type) => !type.startsWith('u');
export const wrap = (type, value) => (isSigned(type) ? BigInt.asIntN : BigInt.asUintN)(bitsOf(type), value);

export function saturate(type, value) {
  const count = 1n << BigInt(bitsOf(type));
  const [min, max] = isSigned(type) ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
  return value < min ? min : value > max ? max : value;
}

/** The distance from the exact value, in units of its last place. Zeros, infinities and NaN must match exactly. */
export function ulpError(type, got, exact) {
  const rounded = type === 'float' ? Math.fround(exact) : exact;
  if (Object.is(got, rounded)) return 0;
  // WebGPU may flush float denormals.
  if (type === 'float' && exact !== 0 && Math.abs(exact) < 2 ** -126 && got === 0) return 0;
  if (!Number.isFinite(got) || !Number.isFinite(rounded) || got === rounded) return Infinity;
  const place = Math.floor(Math.log2(Math.abs(exact))) - (type === 'float' ? 23 : 52);
  return Math.abs(got - exact) / Math.max(2 ** place, Number.MIN_VALUE);
}

export function bufferOf([type, values]) {
  const bytes = new Uint8Array((values.length * bitsOf(type)) / 8);
  typedArrayOf(bytes, type).set(type.endsWith('long') ? values : values.map(Number));
  return { type, count: values.length, init: { base64: Buffer.from(bytes).toString('base64') } };
}

function kernelFor(inputs, checks, { lanes, items, outputTypes }) {
  const width = lanes > 1 ? lanes : '';
  const parameters = [
    ...Object.entries(inputs).map(([name, [type]]) => `global const ${type} *in_${name}`),
    ...outputTypes.map((type) => `global ${type} *out_${type}`),
  ];
  const loads = Object.entries(inputs).map(
    ([name, [type]]) => `${type}${width} ${name} = ${width ? `vload${width}(i, in_${name})` : `in_${name}[i]`};`,
  );
  const stores = checks.map(({ type, source }, slot) =>
    width
      ? `vstore${width}(${source}, i + ${slot * items}, out_${type});`
      : `out_${type}[i + ${slot * items}] = ${source};`,
  );
  return `kernel void check(${parameters}) {\nint i = get_global_id(0);\n${[...loads, ...stores].join('\n')}\n}`;
}

function isWrong({ type, ulps = 0 }, got, expected) {
  return FLOATING.includes(type) ? ulpError(type, got, expected) > ulps : BigInt(got) !== wrap(type, BigInt(expected));
}

/**
 * The buffers after the kernel `check`, by where it ran: on Dawn, on the simulator and, where that is affordable, on
 * naga, which otherwise only validates it.
 */
export async function everywhere(source, { isCheap = false, ...run }) {
  const results = {};
  for (const engine of ENGINES) {
    const outcome = await runKernel(source, engine, run);
    // The inputs hold zero divisors, which the simulator rightly reports. Those lanes have no reference.
    const errors = errorsOf(outcome).filter((error) => !error.startsWith('division-by-zero'));
    expect(errors, engine).toEqual([]);
    expect(await nagaErrors(outcome.shaders ?? [])).toEqual([]);
    results[engine] = outcome.values;
  }
  if (isCheap || RUNS_EVERYTHING) {
    const { buffers, options, global = [1] } = run;
    const launches = [{ kernel: 'check', global, args: Object.keys(buffers).map((buffer) => ({ buffer })) }];
    const { errors, values } = await runOnNaga({ version: 1, source, options, buffers, launches });
    expect(errors, 'naga').toEqual([]);
    results['naga'] = values;
  }
  return Object.entries<Record<string, Scalar[]>>(results);
}

/**
 * `inputs` maps a name to `[type, values]`, with integers as bigints. Each check is `{ type, source, reference, ulps }`;
 * its reference takes one lane of each input, and gives undefined where OpenCL leaves the result open.
 * Returns a line for the first wrong lane of each check.
 */
export async function mismatches(inputs, checks, { lanes = 1, options } = {}) {
  const columns = Object.values(inputs).map(([, values]) => values);
  const items = Math.floor(columns[0].length / lanes);
  const outputTypes = [...new Set(checks.map(({ type }) => type))];
  const buffers = Object.fromEntries([
    ...Object.entries(inputs).map(([name, input]) => [`in_${name}`, bufferOf(input)]),
    ...outputTypes.map((type) => [`out_${type}`, { type, count: checks.length * items * lanes }]),
  ]);
  const source = kernelFor(inputs, checks, { lanes, items, outputTypes });
  // Routines for 64 bits are where the two compilers have differed, and one lane of them compiles quickly.
  const isCheap = lanes === 1 && Object.values(inputs).some(([type]) => type.endsWith('long'));
  const results = await everywhere(source, { buffers, global: [items], options, isCheap });

  return results.flatMap(([engine, values]) =>
    checks.flatMap((check, slot) => {
      for (let index = 0; index < items * lanes; index++) {
        const args = columns.map((column) => column[index]);
        const [got, expected] = [values[`out_${check.type}`][slot * items * lanes + index], check.reference(...args)];
        if (expected !== undefined && isWrong(check, got, expected)) {
          const show = (value) => (Object.is(value, -0) ? '-0' : value);
          return [`${check.source} at (${args.map(show)}) is ${show(got)}, not ${show(expected)}, on ${engine}`];
        }
      }
      return [];
    }),
  );
}

/** Checks of one result type, from `{ source: reference }` or `{ source: [ulps, reference] }`. */
export const checksOf = (type, table) =>
  Object.entries(table).map(([source, entry]) => {
    const [ulps, reference] = Array.isArray(entry) ? entry : [0, entry];
    return { type, source, reference, ulps };
  });

/** What statements leave in `out`, on each engine. `zero` and `one` are floats that the compiler cannot see. */
async function outputsOf(type, count, statements, options = '') {
  const source = `kernel void check(global ${type} *out, global const float *known) {
    float zero = known[0], one = known[1];
    ${statements}
  }`;
  const buffers = { out: { type, count }, known: { type: 'float', count: 2, init: [0, 1] } };
  const results = await everywhere(source, { buffers, options, isCheap: type !== 'double' });
  return results.map(([engine, values]) => ({ engine, out: values.out }));
}

/** For exact results, on which the engines must agree. */
export async function outputOf(type, count, statements) {
  const [first, ...others] = await outputsOf(type, count, statements);
  for (const { engine, out } of others) expect(out, `${engine} beside gpu`).toEqual(first.out);
  return first.out;
}

const storing = (expressions) => expressions.map((text, index) => `out[${index}] = ${text};`).join('\n');

/** The exact value of each expression. */
export const valuesOf = (type, expressions) => outputOf(type, expressions.length, storing(expressions));

/** The value of each expression on each engine, where they may differ. */
export const approximationsOf = (type, expressions, options?) =>
  outputsOf(type, expressions.length, storing(expressions), options);
