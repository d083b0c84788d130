import { expect, test } from 'vitest';
import { implementationOf } from '../../src/ir/arithmetic';
import { fmaDouble } from '../../src/ir/arithmetic/builtins/exact';
import { cospi, sinpi } from '../../src/ir/arithmetic/builtins/elementary';
import { erf, erfc } from '../../src/ir/arithmetic/builtins/special';
import { rint } from '../../src/ir/arithmetic/floats';
import { scalarOf } from '../../src/ir/arithmetic/conversions';
import { INTEGER_RANGES } from '../../src/ir/arithmetic/integers';
import { binary, constant } from '../../src/ir/build';
import { MAIN_FILE } from '../../src/ir/diagnostic';
import type { Operation } from '../../src/ir/tree';
import { scalar } from '../../src/ir/types';
import { Clock } from '../../src/sim/checks/clock';
import { faultsOf, runBody, runSource } from './support';

const EDGES = [0, 1, -1, 7, 31, 33, -128, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1];
const SPAN = { file: MAIN_FILE, start: 0, end: 0, line: 1, column: 1 };

test.each(['int', 'uint', 'long', 'ulong'] as const)('inline %s operators agree with the library', async (name) => {
  const operators = ['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>'] as const;
  const edges = EDGES.map((edge) => scalarOf(name, edge));
  const stores = operators.map((operator, index) => `out[g * 10 + ${index}] = a ${operator} b;`);
  const { values } = await runSource(
    `kernel void k(global ${name} *in, global ${name} *out) {
      int g = get_global_id(0); ${name} a = in[g / 10], b = in[g % 10]; ${stores.join(' ')} }`,
    {
      buffers: { in: { type: name, count: 10, init: edges.map(String) }, out: { type: name, count: 1000 } },
      global: [100],
      local: [100],
    },
  );
  const one = constant(scalar(name), 1, SPAN);
  const library = operators.map((operator) => implementationOf(binary(operator, one, one) as Operation));
  expect(values.out).toEqual(edges.flatMap((a) => edges.flatMap((b) => library.map((apply) => apply(a, b)))));
});

test.each([
  ['sin(x)', Math.sin],
  ['cos(x)', Math.cos],
  ['exp(x)', Math.exp],
  ['exp2(x)', (x) => 2 ** x],
  ['log(x)', Math.log],
  ['log2(x)', Math.log2],
  ['pow(x, 2.5f)', (x) => x ** 2.5],
  ['pown(x, -3)', (x) => x ** -3],
  ['pow(fmax(x, 0), -1.5f)', (x) => (x > 0 ? x : 0) ** -1.5],
  ['sin(x * 0)', (x) => x * 0],
  ['pow(x, 3.0f)', (x) => x ** 3],
  ['pown(x, 2)', (x) => x * x],
  ['powr(x, 2.0f)', (x) => (x < 0 ? NaN : x * x)],
  ['expm1(x)', Math.expm1],
  ['log1p(x)', Math.log1p],
  ['sinh(x)', Math.sinh],
  ['cosh(x)', Math.cosh],
  ['cbrt(x)', Math.cbrt],
  ['erf(x / 16)', (x) => erf(Math.fround(x / 16))],
  ['erfc(x / 8)', (x) => erfc(Math.fround(x / 8))],
  ['radians(x)', (x) => (x * Math.PI) / 180],
  ['sign(x)', (x) => (Number.isNaN(x) ? 0 : Math.sign(x))],
  ['exp10(x)', (x) => 10 ** x],
  ['log10(x)', Math.log10],
  ['tan(x)', Math.tan],
  ['sinpi(x)', sinpi],
  ['cospi(x)', cospi],
  ['cospi(rint(x) / 2)', (x) => cospi(rint(x) / 2)],
  ['tanh(x)', Math.tanh],
  ['tanh(x / 4096)', (x) => Math.tanh(Math.fround(x / 4096))],
  ['asin(x / 128)', (x) => Math.asin(Math.fround(x / 128))],
  ['acos(x / 128)', (x) => Math.acos(Math.fround(x / 128))],
  ['atan(x)', Math.atan],
  ['atan2(-3.0f, x)', (x) => Math.atan2(-3, x)],
  ['atan2(x, -0.0f)', (x) => Math.atan2(x, -0)],
  ['hypot(x, 3.0f)', (x) => Math.hypot(x, 3)],
  ['fmod(x, 0.1f)', (x) => x % Math.fround(0.1)],
  ['round(x / 2)', (x) => Math.sign(Math.fround(x / 2)) * Math.round(Math.abs(x / 2))],
])('`%s` is the nearest float to the exact value', async (call, exact) => {
  const count = 1 << 16;
  // Half are any bits, and half lie between -128 and 128.
  const init = 'i & 1 ? as_float(i * 2654435761u) : (int)(i * 2654435761u) * 0x1p-24f';
  const { values } = await runSource(
    `kernel void k(global float *in, global float *out) { float x = in[get_global_id(0)]; out[get_global_id(0)] = ${call}; }`,
    { buffers: { in: { type: 'float', count, init }, out: { type: 'float', count } }, global: [count] },
  );
  expect(values.in.filter((x, index) => !Object.is(values.out[index], Math.fround(exact(x))))).toEqual([]);
});

test('`fma` of doubles rounds once, also where the sum cancels, ties, overflows or underflows', async () => {
  const count = 1 << 15;
  const { values } = await runSource(
    `double pick(ulong *seed, int form) {
      ulong bits = *seed = *seed * 6364136223846793005UL + 1442695040888963407UL;
      double few = 1 + ldexp((double)(bits >> 61), -26 - (int)(bits >> 40 & 31));
      return form == 0 ? as_double(bits) : form == 1 ? (long)bits * 0x1p-60 : form == 2 ? few : (int)(bits >> 62) - 2.0;
    }
    kernel void k(global double4 *out) {
      int g = get_global_id(0);
      ulong seed = g * 0x9e3779b97f4a7c15UL;
      double a = pick(&seed, g & 3), b = pick(&seed, g >> 2 & 3), c = pick(&seed, g >> 4 & 3);
      if (g & 64) c = g & 128 ? -a * b : ldexp(c * a * b, (g >> 8) - 64);
      out[g] = (double4)(a, b, c, fma(a, b, c));
    }`,
    { buffers: { out: { type: 'double', count: 4 * count } }, global: [count] },
  );
  const rows = Array.from({ length: count }, (_, row) => values.out.slice(4 * row, 4 * row + 4));
  expect(rows.filter(([a, b, c, fused]) => !Object.is(fused, fmaDouble(a, b, c)))).toEqual([]);
});

test('a shuffle takes the low bits of its mask, whether or not that is a constant', async () => {
  const outcome = await runBody(
    `int4 v = (int4)(1, 2, 3, 4); v = shuffle(v, (uint4)(7, 0, 1, 2)); vstore4(v, 0, out);
    vstore2(shuffle2(v, v * 10, (uint2)(l + 13, l + 2)), 2, out);`,
    { global: [1], local: [1] },
  );
  expect(outcome.values.out.slice(0, 6)).toEqual([4, 1, 2, 3, 10, 2]);
});

test.each(['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'] as const)(
  'integer functions on %s follow their definitions',
  async (name) => {
    const { bits, isSigned, min, max } = INTEGER_RANGES[name];
    const wrap = (value) => (isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
    const clamp = (value) => (value < min ? min : value > max ? max : value);
    const [own, turn] = [(value) => BigInt.asUintN(bits, value), (value) => value & BigInt(bits - 1)];
    const definitions = {
      'abs_diff(a, b)': (a, b) => (a < b ? b - a : a - b),
      'hadd(a, b)': (a, b) => (a + b) >> 1n,
      'rhadd(a, b)': (a, b) => (a + b + 1n) >> 1n,
      'add_sat(a, b)': (a, b) => clamp(a + b),
      'sub_sat(a, b)': (a, b) => clamp(a - b),
      'mad_sat(a, b, a)': (a, b) => clamp(a * b + a),
      'rotate(a, b)': (a, b) => (a << turn(b)) | (own(a) >> (BigInt(bits) - turn(b))),
      'clz(a)': (a) => BigInt(a ? bits - own(a).toString(2).length : bits),
      'popcount(a)': (a) => BigInt(own(a).toString(2).replaceAll('0', '').length),
      'mul_hi(a, b)': (a, b) => (a * b) >> BigInt(bits),
      'mad_hi(a, b, a)': (a, b) => ((a * b) >> BigInt(bits)) + a,
    };
    const edges = [0n, 1n, -1n, 2n, min, max, max / 3n, min + 5n, 0x9e3779b97f4a7c15n, 0xffffffffn].map(wrap);
    const stores = Object.keys(definitions).map((call, index) => `out[g * 11 + ${index}] = ${call};`);
    const { values } = await runSource(
      `kernel void k(global ${name} *in, global ${name} *out) {
        int g = get_global_id(0); ${name} a = in[g / 10], b = in[g % 10]; ${stores.join(' ')} }`,
      {
        buffers: { in: { type: name, count: 10, init: edges.map(String) }, out: { type: name, count: 1100 } },
        global: [100],
        local: [100],
      },
    );
    const expected = edges.flatMap((a) => edges.flatMap((b) => Object.values(definitions).map((of) => wrap(of(a, b)))));
    expect(values.out.map(BigInt)).toEqual(expected);
  },
);

test('every half is read exactly, and a value at or beside a tie is stored as the nearest', async () => {
  const count = 1 << 16;
  const { values } = await runSource(
    `kernel void k(global ushort *all, global float *read, global ushort *stored) {
      int g = get_global_id(0);
      float x = read[g] = vload_half(g, (global half *)all);
      float tie = (x + (g % 0x8000 == 0x7bff ? copysign(65536.0f, x) : vload_half(g + 1, (global half *)all))) / 2;
      vstore_half4((float4)(x, nextafter(tie, x), tie, nextafter(tie, 2 * tie)), g, (global half *)stored);
    }`,
    {
      buffers: {
        all: { type: 'ushort', count: count + 1, init: 'i' },
        read: { type: 'float', count },
        stored: { type: 'ushort', count: 4 * count },
      },
      global: [count],
    },
  );
  const faults = values.read.flatMap((read, bits) => {
    const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
    const special = fraction ? NaN : Infinity;
    const size = exponent === 31 ? special : (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
    const expected = exponent < 31 ? [bits, bits, bits + (bits & 1), bits + 1] : [fraction ? 0x7e00 : bits];
    const isRight = expected.every((half, lane) => values.stored[4 * bits + lane] === half);
    return isRight && Object.is(read, bits >> 15 ? -size : size) ? [] : bits;
  });
  expect(faults).toEqual([]);
});

test('conversions to and from 64 bits keep the low bits and extend the sign', async () => {
  const { values } = await runSource(
    `kernel void k(global long *in, global long *out) {
      long x = in[0]; out[0] = (int)x; out[1] = (uint)x; out[2] = (char)x; out[3] = (ushort)x;
      out[4] = (bool)in[1]; out[5] = (ulong)(int)x >> 60; }`,
    {
      buffers: {
        in: { type: 'long', count: 2, init: ['0x5fffffffe', '0x100000000'] },
        out: { type: 'long', count: 6 },
      },
    },
  );
  expect(values.out).toEqual([-2n, 0xfffffffen, -2n, 0xfffen, 1n, 15n]);
});

test('values that pass through variables, calls and structs', async () => {
  const outcome = await runBody(
    `int4 v = (int4)(1, 2, 3, 4); v = v.wzyx; v.xy = v.yx; vstore4(v, 0, out);
    P p = {5, 6}; p = (P){p.b, p.a}; p = l ? p : swapped(swapped(p)); out[4] = p.a; out[5] = p.b;
    float3 f = scaled((float3)(1, 2, 3)); out[6] = f.x + f.z;
    global int *end = last(data); out[7] = end - data; out[8] = *end;
    out[9] = names[1][0];
    data[0] = 0x7f800001; ((global float *)out)[10] = ((global float *)data)[0];`,
    {
      before: `typedef struct { int a, b; } P; P swapped(P p) { P q = {p.b, p.a}; return q; }
        float3 scaled(float3 v) { return v * 2; } global int *last(global int *p) { return p + 127; }
        constant char names[][4] = {"no", "yes"};`,
      global: [1],
      local: [1],
    },
  );
  expect(faultsOf(outcome)).toEqual([]);
  expect(outcome.values.out.slice(0, 11)).toEqual([3, 4, 2, 1, 6, 5, 8, 127, 127, 'y'.charCodeAt(0), 0x7f800001]);
});

test('a long struct is copied with its unwritten bytes, and a stray copy gives zeros or changes nothing', async () => {
  const before = 'typedef struct { int n[50]; } Long;';
  const run = (body) =>
    runBody(`global Long *all = (global Long *)out; Long a = {{7, 8}}, b; ${body}`, {
      before,
      global: [1],
      local: [1],
    });
  const moved = await run('a.n[49] = 9; b = a; all[1] = b; all[0] = all[-1]; all[99] = a;');
  expect(new Set(faultsOf(moved))).toEqual(new Set(['out-of-bounds 1']));
  expect([0, 49, 50, 51, 52, 99].map((index) => moved.values.out[index])).toEqual([0, 0, 7, 8, 0, 9]);
  const lacking = (missing) =>
    run(`for (int i = 0; i < 50; i++) if (i != ${missing}) b.n[i] = i; a = b; out[0] = a.n[${missing}];`);
  for (const missing of [0, 25, 49]) expect(faultsOf(await lacking(missing))).toEqual(['uninitialized-read 1']);
});

test('a store that straddles the end is reported, and keeps the lanes that are inside', async () => {
  const outcome = await runBody('if (g == 0) *(global int2 *)total = (int2)(4, 5);');
  expect(faultsOf(outcome)).toEqual(['out-of-bounds 1']);
  expect(outcome.values.total).toEqual([4]);
});

test('a ticket tells its group and work-item, whatever barriers the groups passed', () => {
  const clock = new Clock(true, () => {});
  clock.startLaunch(4, false);
  const stamps = [0, 1, 2, 3, 7, 8, 9].flatMap((group) => {
    clock.startGroup(group);
    return Array.from({ length: group === 2 || group === 8 ? 3 : 1 }, (_, epoch) => {
      if (epoch > 0) clock.advance();
      return { ticket: clock.epochStart + 3, group };
    });
  });
  for (const { ticket, group } of stamps) expect(clock.ownerOf(ticket)).toEqual({ group, item: 3 });
});

test('a clock that runs out of tickets starts again, and has the old ones forgotten', () => {
  let restarts = 0;
  const clock = new Clock(true, () => restarts++);
  clock.startLaunch(1024, false);
  clock.startGroup(0);
  for (let barrier = 0; barrier < 2 ** 20; barrier++) clock.advance();
  expect(restarts).toBe(1);
  expect(clock.ownerOf(clock.epochStart + 5)).toEqual({ group: 0, item: 5 });
});

test('a work-item goes on from a barrier in a helper, a switch, a branch or a loop, with all that it held', async () => {
  const before = `int pass(local int *cells, int value, int to) {
    cells[get_local_id(0)] = value; barrier(CLK_LOCAL_MEM_FENCE);
    int got = cells[to]; barrier(CLK_LOCAL_MEM_FENCE);
    return got; }`;
  const source = `${before}
  kernel void k(global long *out) {
    local int cells[4];
    int me = get_local_id(0), held = me;
    long sum = 1L << 40;
    for (int turn = 0; turn < 5; turn++) {
      float part = 0.5f * turn;
      switch (turn) {
        default: sum += 1000; held = pass(cells, held, (me + 1) & 3); break;
        case 1: continue;
        case 2: if (get_group_id(0) == 0) sum += pass(cells, me, 3); else { barrier(CLK_LOCAL_MEM_FENCE); sum += 7; }
      }
      sum += (long)(2 * part);
    }
    out[get_global_id(0)] = sum - (1L << 40) + 100000 * held;
  }`;
  const outcome = await runSource(source, { buffers: { out: { type: 'long', count: 8 } }, global: [8], local: [4] });
  expect(faultsOf(outcome)).toEqual([]);
  const expected = [3, 7].flatMap((extra) => [3, 0, 1, 2].map((held) => 100000 * held + 3000 + 9 + extra));
  expect([...outcome.values.out].map(Number)).toEqual(expected);
});
