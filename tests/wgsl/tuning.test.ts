import { expect, test } from 'vitest';
import { USUAL_TUNING } from '../../src/wgsl/tuning';
import { errorsOf, runKernel } from '../support/run';
import { expectEverywhere, ints, range } from './support';

const HARDWARE = { tuned: true, tuning: USUAL_TUNING };

/** Checks the values in several tuned forms, and gives the usual one's WGSL. */
async function expectTuned(source, run, expected) {
  const tunings = [
    HARDWARE.tuning,
    { coarsening: 1, unrolling: 0, groupsPerWorkgroup: 4 },
    { coarsening: 2, unrolling: 4, groupsPerWorkgroup: 2 },
  ];
  const texts = [];
  for (const tuning of tunings) {
    const outcome = await runKernel(source, 'gpu', { ...run, tuned: true, tuning });
    expect(errorsOf(outcome)).toEqual([]);
    expect(outcome.values.out, JSON.stringify(tuning)).toEqual(expected);
    texts.push(outcome.shaders[0].wgsl);
  }
  return texts[0];
}

const LOOP = /\b(for|while) \(|loop \{/;

test('loops over private arrays are written out, also in helpers that are given the count', async () => {
  const wgsl = await expectTuned(
    `int sum(int *v, int first, int n) { int s = 0; for (int i = first; i < n; i++) s += v[i]; return s; }
    kernel void k(global int *out) {
      int id = get_global_id(0), v[4][4];
      for (int p = 0; p < 4; p++) for (int q = 0; q < 4; q++) v[p][q] = id * p + q;
      out[id] = sum(v[1], 0, 4) + 100 * sum(v[3], 1, 3);
    }`,
    { buffers: { out: ints(14) }, global: [14], local: [2] },
    range(14, (id) => 4 * id + 6 + 100 * (6 * id + 3)),
  );
  expect(wgsl).not.toMatch(LOOP);
});

test('unrolling keeps what `break`, `continue` and `return` skip', async () => {
  const expected = range(12, (id) => {
    let [last, sum, i] = [-1, 0, 0];
    for (; i < 6; i++) {
      if (i === 1 || i === id - 4) continue;
      if (i === id) break;
      if (i === 4 && id === 11) return 0;
      last = i;
      sum += i;
    }
    return 1000 * i + 100 * last + sum;
  });
  const wgsl = await expectTuned(
    `kernel void k(global int *out) {
      int id = get_global_id(0), last = -1, sum = 0, i;
      for (i = 0; i < 6; i++) {
        if (i == 1) continue;
        if (i == id - 4) continue;
        if (i == id) break;
        if (i == 4 && id == 11) return;
        last = i;
        sum += i;
      }
      out[id] = 1000 * i + 100 * last + sum;
    }`,
    { buffers: { out: ints(12) }, global: [12], local: [4] },
    expected,
  );
  expect(wgsl).not.toMatch(LOOP);
});

test('a short loop from the local id keeps only the tests that its range leaves open', async () => {
  const wgsl = await expectTuned(
    `kernel void k(global int *out) {
      for (int i = get_local_id(0); i < 30; i += 8) out[i] = (i - 9) / 4 * 100 + i % 7;
    }`,
    { buffers: { out: ints(32) }, global: [8], local: [8] },
    range(32, (i) => (i < 30 ? Math.trunc((i - 9) / 4) * 100 + (i % 7) : 0)),
  );
  expect([LOOP.test(wgsl), wgsl.match(/< 30i|>= 30i/g).length]).toEqual([false, 1]);
});

test('a loop of unknown length may end at any copy of its body', async () => {
  const steps = (v) => (v === 1 ? 0 : 1 + steps(v % 2 ? 3 * v + 1 : v / 2));
  await expectTuned(
    `kernel void k(global int *out) {
      int id = get_global_id(0), v = id + 2, n = 0;
      do { n++; if (v & 1) { v = 3 * v + 1; continue; } v /= 2; } while (v != 1);
      out[id] = n;
    }`,
    { buffers: { out: ints(40) }, global: [40], local: [8] },
    range(40, (id) => steps(id + 2)),
  );
});

test('bytes that fill a word are stored together, unless something between could tell', async () => {
  const run = { buffers: { out: { type: 'uchar', count: 64, init: 'i' } }, global: [4], local: [2] };
  const kernel = (body) => `kernel void k(global uchar *out) { int id = get_global_id(0), at = 16 * id; ${body} }`;
  const each = (change) => range(4, (id) => change(range(16, (i) => 16 * id + i))).flat();
  const wgsl = await expectTuned(
    kernel('vstore16(vload16(id, out).sfedcba9876543210, id, out);'),
    run,
    each((bytes) => bytes.reverse()),
  );
  expect(wgsl).not.toContain('atomicOr');
  await expectTuned(
    kernel(`out[at] = 9; out[at + 1] = out[at] + 1; out[at + 2] = 7; out[at + 3] = 6;
      out[at + 5] = 1; out[at + 6] = 2; out[at + 7] = 3; out[at + 8] = 4;
      out[at + 8] = 5; out[at + 9] = 5; if (id >= 0) at += 4; out[at + 10] = 5; out[at + 11] = 5;`),
    run,
    each((b) => [9, 10, 7, 6, b[4], 1, 2, 3, 5, 5, b[10], b[11], b[12], b[13], 5, 5]),
  );
});

test('a buffer that is moved four words at a time becomes one of vectors, unless one word is stored', async () => {
  const buffers = { in: ints(34, 'i'), odd: ints(34, '100 * i'), out: ints(34, '7') };
  const kernel = (more) => `kernel void k(global int *in, global int *odd, global int *out) {
    int id = get_global_id(0);
    vstore4(vload4(id, in).wzyx + vload4(id, odd + 1) * odd[id] + vload4(id, out) + in[33], id, out); ${more}
  }`;
  const expected = range(34, (i) => (i < 32 ? (i ^ 3) + 100 * (i + 1) * 100 * (i >> 2) + 7 + 33 : 7));
  const run = { buffers, global: [8], local: [2] };
  const types = (wgsl) => wgsl.match(/(?<=: array<)\w+/g);
  expect(types(await expectTuned(kernel(''), run, expected))).toEqual(['vec4i', 'vec4i', 'vec4i']);
  const more = 'if (id == 0) out[32] = 5;';
  expect(types(await expectTuned(kernel(more), run, expected.with(32, 5)))).toEqual(['vec4i', 'vec4i', 'i32']);
});

test('a buffer that is moved in pairs becomes one of pairs, also of an odd length', async () => {
  const wgsl = await expectTuned(
    `kernel void k(global int *in, global int *out) {
      int id = get_global_id(0), re = in[2 * id], im = in[2 * id + 1];
      out[2 * id + 1] = 2 * re * im + in[12];
      out[2 * id] += re * re - im * im;
    }`,
    { buffers: { in: ints(13, 'i'), out: ints(13, '7') }, global: [6], local: [2] },
    range(13, (i) => (i === 12 ? 7 : i % 2 ? 2 * (i - 1) * i + 12 : 7 + i * i - (i + 1) ** 2)),
  );
  expect(wgsl.match(/(?<=: array<)\w+/g)).toEqual(['vec2i', 'vec2i']);
});

test('the turns of a loop share words, wherever it starts and ends', async () => {
  const buffers = { text: { type: 'uchar', count: 512, init: 'i * 7' }, row: ints(512, 'i'), out: ints(8) };
  const hash = (first, length) =>
    range(length, (i) => first + i).reduce((h, i) => (h * 31 + ((i * 7) % 256) + i) | 0, 0);
  for (const [start, length] of [
    [0, 64],
    [1, 61],
    [2, 19],
  ]) {
    await expectTuned(
      `kernel void k(global const uchar *text, global const int *row, global int *out) {
        uint id = get_global_id(0), h = 0;
        for (int i = ${start}; i < ${start + length}; i++) h = h * 31 + text[64 * id + i] + row[64 * id + i];
        out[id] = h;
      }`,
      { buffers, global: [8], local: [2] },
      range(8, (id) => hash(64 * id + start, length)),
    );
  }
});

test.each([
  ['uchar', (i) => (i * 37 + 5) % 256],
  ['short', (i) => ((i * 4099 + 5) << 16) >> 16],
])('neighbours of type %s share loads at any alignment, up to the ends of the buffer', async (type, at) => {
  const wgsl = await expectTuned(
    `kernel void k(global const ${type} *in, global int *out) {
      int id = get_global_id(0), middle = id + 1;
      out[id] = in[middle - 1] + 3 * in[middle] + 5 * in[middle + 1] + (id % 3 ? 7 * in[middle + 2] : in[middle - 1]);
    }`,
    { buffers: { in: { type, count: 27, init: range(27, at) }, out: ints(24) }, global: [24], local: [4] },
    range(24, (i) => at(i) + 3 * at(i + 1) + 5 * at(i + 2) + (i % 3 ? 7 * at(i + 3) : at(i))),
  );
  expect(wgsl).toContain('cl_load_uint_from_in');
});

test('structs are moved by the vector, unless a store would touch padding or a neighbour', async () => {
  const run = { buffers: { in: ints(64, 'i'), out: ints(64, '-1') }, global: [8], local: [2] };
  const kernel = (members, body) => `typedef struct { ${members} } S;
    kernel void k(global const S *in, global S *out) { int id = get_global_id(0); S s = in[7 - id]; ${body} }`;
  const each = (change) => range(8, (id) => change(range(8, (i) => 8 * (7 - id) + i))).flat();
  const types = (wgsl) => wgsl.match(/(?<=storage.*: array<)\w+/g);
  const full = 'int a; int b[3]; long c; int2 d;';
  const whole = kernel(full, 's.b[1] += s.d.y; s.c += 1L << 32; out[id] = s;');
  const changed = each((w) => w.with(2, w[2] + w[7]).with(5, w[5] + 1));
  expect(types(await expectTuned(whole, run, changed))).toEqual(['vec4u', 'vec4u']);
  const member = kernel(full, 'out[id].b[2] = s.a + in[id].b[id % 3] - 8 * id - id % 3;');
  await expectTuned(
    member,
    run,
    each((w) => range(8, (i) => (i === 3 ? w[0] + 1 : -1))),
  );
  const padded = kernel('int a; int4 b;', 'out[id].a = s.a; out[id].b = s.b;');
  await expectTuned(
    padded,
    run,
    each((w) => w.fill(-1, 1, 4)),
  );
});

test.each([
  ['48', () => 48],
  ['45', () => 45],
  ['in[0] * 45 + 7 * get_group_id(0)', (group) => 45 + 7 * group],
])('neighbours take a loop over %s shorts together, and then each its rest', async (bound, boundOf) => {
  const buffers = { in: ints(1, '1'), out: { type: 'short', count: 128, init: '-1' } };
  const source = `kernel void k(global const int *in, global short *out) {
    int n = ${bound}, turns = 0;
    for (int i = get_local_id(0); i < n; i += 8) out[64 * get_group_id(0) + i] = i + 100 * turns++;
  }`;
  const expected = range(128, (at) => (at % 64 < boundOf(at >> 6) ? (at % 64) + 100 * ((at % 64) >> 3) : -1));
  const tuning = { ...USUAL_TUNING, coarsening: 2 };
  const { values, shaders } = await runKernel(source, 'gpu', {
    buffers,
    global: [16],
    local: [8],
    tuned: true,
    tuning,
  });
  expect(values.out).toEqual(expected);
  expect(shaders[0].wgsl).toContain('cl_store_short2_in_out');
});

test('structs of bytes and shorts are stored by the word, and their padding keeps its bytes', async () => {
  const bytes = (init) => ({ type: 'uchar', count: 96, init });
  const run = (count) => ({ buffers: { in: bytes('i + 100'), out: bytes('7') }, global: [count], local: [4] });
  const kernel = (members, change) => `typedef struct { ${members} } S;
    kernel void k(global const S *in, global S *out) { int id = get_global_id(0); S s = in[id]; ${change}; out[id] = s; }`;
  const each = (size, change) => range(96 / size, (id) => change(range(size, (i) => size * id + i + 100))).flat();
  const padded = kernel('int a; short b; char c[1]; int d;', 's.b = -s.c[0]');
  const negated = (b) => [...b.slice(0, 4), 256 - b[6], b[6] < 128 ? 255 : 0, b[6], 7, ...b.slice(8)];
  expect(await expectTuned(padded, run(8), each(12, negated))).not.toContain('atomic');
  const pixel = kernel('uchar r, g, b;', 's.g = s.b');
  const [expected, tuning] = [each(3, (b) => b.with(1, b[2])), { ...USUAL_TUNING, coarsening: 4 }];
  await expectTuned(pixel, run(32), expected);
  const { values, shaders } = await runKernel(pixel, 'gpu', { ...run(32), tuned: true, tuning });
  expect([values.out, shaders[0].wgsl.includes('atomic')]).toEqual([expected, false]);
});

test('a table is read when compiling, where the index is known', async () => {
  const wgsl = await expectTuned(
    `typedef struct { char tag; short pair[2]; long big; } Entry;
    constant int order[4] = { 2, 0, 3 };
    constant Entry entries[2] = { { -3, { 10, 20 }, 1L << 40 }, { 4, { -30, 40 }, 7 } };
    constant float2 weights[2][2] = { { (float2)(1, 2), (float2)(3, 4) }, { (float2)(5, 6), (float2)(7, 8) } };
    constant uint nans[2] = { 0x7fc00001, 0x3f800000 };
    int at(constant int *table, int i) { int sum = 0; for (int j = 0; j <= i; j++) sum += table[j]; return sum; }
    kernel void k(global int *out) {
      int id = get_global_id(0), v[4] = { id, 2 * id, 3 * id, 4 * id };
      for (int i = 0; i < 4; i++) out[10 * id + i] = v[order[i]];
      out[10 * id + 4] = entries[0].tag + entries[1].pair[0] + (entries[0].big >> 38);
      out[10 * id + 5] = weights[1][0].y;
      out[10 * id + 6] = at(order + 1, 2);
      out[10 * id + 7] = as_int(((constant float *)nans)[0]);
      out[10 * id + 8] = ((constant uchar *)nans)[7];
      out[10 * id + 9] = entries[id % 2].pair[1];
    }`,
    { buffers: { out: ints(40) }, global: [4], local: [2] },
    range(4, (id) => [3 * id, id, 4 * id, id, -29, 6, 3, 0x7fc00001, 0x3f, id % 2 ? 40 : 20]).flat(),
  );
  expect(wgsl).not.toMatch(/order\[|weights\[/);
});

test('fmin, fmax and clamp give the operand that is not NaN', async () => {
  await expectTuned(
    `kernel void k(global const float *in, global float *out) {
      float nan = in[0], x = in[1];
      vstore8((float8)(fmin(nan, x), fmin(x, nan), fmax(nan, x), fmax(x, nan),
        clamp(nan, x, 9.0f), fmax(fmin(nan, 1.0f), 0.0f), fmin(x, 1.0f), fmax(x, 1.0f)), 0, out);
    }`,
    { buffers: { in: { type: 'float', count: 2, init: 'i ? 3.0f : NAN' }, out: { type: 'float', count: 8 } } },
    [3, 3, 3, 3, 3, 1, 1, 3],
  );
});

test('a loop with a constant count and another exit stops at whichever comes first', async () => {
  for (const most of [23, 24, 25, 31]) {
    await expectTuned(
      `kernel void k(global int *out) {
        int id = get_global_id(0), n = 0, sum = 0;
        for (; sum < id * id && n < ${most}; n++) sum += 2 * n + 1;
        out[id] = n;
      }`,
      { buffers: { out: ints(40) }, global: [40], local: [8] },
      range(40, (id) => Math.min(id, most)),
    );
  }
});

const MIX =
  'ulong mix64(ulong x) { x = (x + 1) * 0x9e3779b97f4a7c15UL; x ^= x >> 29; return x * 0xbf58476d1ce4e5b9UL; }';

test('64-bit division by a constant is exact', async () => {
  const divisors = [1n, 3n, 65537n, 1000000007n, (1n << 31n) - 1n, 1n << 31n, 1n << 32n, (1n << 63n) - 1n];
  const values = [
    0n,
    1n,
    -1n,
    1n << 63n,
    ...divisors.flatMap((d) => [d - 1n, d, -d, (2n ** 64n / d) * d, 77n * d - 1n, (d << 32n) - 1n]),
    ...Array.from(
      { length: 300 },
      (_, index) => BigInt.asUintN(64, BigInt(index) * 0x9e3779b97f4a7c15n) >> BigInt(index % 40),
    ),
  ];
  const results = values.flatMap((value) => {
    const [s, u] = [BigInt.asIntN(64, value), BigInt.asUintN(64, value)];
    return divisors.flatMap((d) => [s / d, s % d, u / d, u % d]).map((each) => BigInt.asIntN(64, each));
  });
  await expectEverywhere(
    `constant ulong values[] = { ${values.map((value) => `${BigInt.asUintN(64, value)}UL`)} };
    kernel void k(global long *out) {
      ulong u = values[get_global_id(0)];
      long s = u;
      out += ${4 * divisors.length} * get_global_id(0);
      ${divisors.map((d) => `*out++ = s / ${d}L; *out++ = s % ${d}L; *out++ = u / ${d}UL; *out++ = u % ${d}UL;`).join('\n')}
    }`,
    { buffers: { out: { type: 'long', count: results.length } }, global: [values.length] },
    { out: results },
  );
});

test('64-bit multiplication by a constant is exact, whatever its halves add up to', async () => {
  const factors = [
    3n,
    1n << 40n,
    0xffffn,
    0xffff0000n,
    0x80007fffn,
    0x80008000n,
    0xffffffffn,
    0x5851f42d4c957f2dn,
    2n ** 64n - 1n,
  ];
  const halves = [0n, 0x8001n, 0xffffn];
  const values = halves.flatMap((a) =>
    halves.flatMap((b) => halves.map((c) => a | (b << 16n) | (c << 32n) | (a << 48n))),
  );
  const results = values.flatMap((x) => factors.flatMap((k) => [x * k, ~x + k * x, x * k + 0xffffffffn]));
  await expectEverywhere(
    `constant ulong values[] = { ${values.map((value) => `${value}UL`)} };
    kernel void k(global long *out) {
      ulong x = values[get_global_id(0)];
      out += ${3 * factors.length} * get_global_id(0);
      ${factors.map((k) => `*out++ = x * ${k}UL; *out++ = ~x + ${k}UL * x; *out++ = (long)x * (long)${k}UL + 0xffffffffL;`).join('\n')}
    }`,
    { buffers: { out: { type: 'long', count: results.length } }, global: [values.length] },
    { out: results.map((each) => BigInt.asIntN(64, each)) },
  );
});

test('the short ways for doubles give the bits of IEEE 754', async () => {
  const count = Number(process.env.RANDOM_DOUBLES ?? 16384);
  // Exponents near each other and near both ends, and digits with long runs, which make ties and cancellation.
  const outcome = await runKernel(
    `${MIX}
    double number(ulong seed, uint field) {
      ulong r = mix64(seed), digits = mix64(r), run = ~0UL >> (r >> 58);
      digits = (r >> 40 & 3) == 0 ? digits : (r >> 40 & 3) == 1 ? digits & ~run : (r >> 40 & 3) == 2 ? digits | run : run;
      return as_double((r >> 33 << 63) | (ulong)(field & 0x7ff) << 52 | digits >> 12);
    }
    kernel void k(global double *out) {
      uint id = get_global_id(0), r = mix64(id) >> 32, middles[] = { 1023, 1023, 1023, 0, 64, 512, 1535, 2046 };
      uint field = middles[r & 7] + (r >> 3 & 7) - 4, other = r >> 6 & 3 ? field : 1023;
      double a = number(3 * id, field), b = number(3 * id + 1, other + (int)((r >> 8 & 127) - 64) / (1 << (r >> 15 & 7)));
      if ((r >> 18 & 7) == 0) b = as_double(as_ulong(a) ^ mix64(r) >> (r >> 21 & 63));
      if ((r >> 27) == 0) a = copysign(0.0, a);
      if ((r >> 24 & 31) == 0) b = copysign(0.0, b);
      // A square, or nearly, whose root is exact or close to halfway.
      double c = r >> 13 & 1 ? fabs(a) : as_double(as_ulong(b * b) + (r >> 10 & 3) - 1);
      out += 8 * id;
      out[0] = a; out[1] = b; out[2] = c; out[3] = a + b; out[4] = a - b; out[5] = a * b; out[6] = a / b; out[7] = sqrt(c);
    }`,
    'gpu',
    { buffers: { out: { type: 'double', count: 8 * count } }, global: [count], ...HARDWARE },
  );
  expect(outcome.shaders[0].wgsl).toContain('cl_quick_double_divide');
  const wrong = range(count, (id) => outcome.values.out.slice(8 * id, 8 * id + 8) as number[]).filter(
    ([a, b, c, ...results]) =>
      [a + b, a - b, a * b, a / b, Math.sqrt(c)].some((value, index) => !Object.is(value, results[index])),
  );
  expect(wrong.slice(0, 3)).toEqual([]);
});

test('the short ways between doubles, floats and ints round as IEEE 754 does', async () => {
  const count = Number(process.env.RANDOM_DOUBLES ?? 4096);
  const outcome = await runKernel(
    `${MIX}
    kernel void k(global double *out) {
      ulong r = mix64(get_global_id(0)), digits = mix64(r), run = ~0UL >> (r >> 58);
      uint middles[] = { 8, 873, 897, 1023, 1040, 1054, 1150, 2040 }, field = middles[r >> 8 & 7] + (r >> 12 & 15) - 8;
      digits = r >> 40 & 1 ? digits & ~run : r >> 41 & 1 ? digits | run : digits;
      double a = as_double((r >> 33 << 63) | (ulong)field << 52 | digits >> 12);
      int n = (int)(digits >> 32) >> (r >> 20 & 31);
      out += 7 * get_global_id(0);
      out[0] = a; out[1] = as_double((ulong)(uint)n); out[2] = (float)a; out[3] = as_float(n); out[4] = n; out[5] = (uint)n;
      out[6] = convert_int_sat(a);
    }`,
    'gpu',
    { buffers: { out: { type: 'double', count: 7 * count } }, global: [count], ...HARDWARE },
  );
  expect(outcome.shaders[0].wgsl).toContain('cl_quick_float_from_double');
  const wrong = range(count, (id) => outcome.values.out.slice(7 * id, 7 * id + 7) as number[]).filter(
    ([a, bits, ...results]) => {
      const { buffer } = Float64Array.of(bits);
      const integers = [
        new Int32Array(buffer)[0],
        new Uint32Array(buffer)[0],
        Math.min(Math.max(a, -(2 ** 31)), 2 ** 31 - 1) | 0,
      ];
      return [Math.fround(a), new Float32Array(buffer)[0], ...integers].some(
        (value, index) => !Object.is(value, results[index]),
      );
    },
  );
  expect(wrong.slice(0, 3)).toEqual([]);
});
