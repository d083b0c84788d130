import { expect, test } from 'vitest';
import { applyFix, faultsOf, GLOBAL, kernelOf, LOCAL, runBody, runSource, testClean, testTwins } from './support';

const ADD_FLOAT = `volatile global int *p = total; int seen = *p, old;
  while ((old = atomic_cmpxchg(p, seen, as_int(as_float(seen) + 1))) != seen) seen = old;`;

testTwins({
  'a read before the write, which is not also uninitialised': {
    faulty: `local int s[64];
      s[l] = in[g]; /**/
      out[g] = s[(l + 1) % n];`,
    mend: ['/**/', LOCAL],
    faults: ['data-race 2'],
    says: ['Race on `s[1]`', 'Work-item 1 writes it on line 2', 'work-item 0 reads it on line 3'],
  },
  'a barrier with the wrong fence': {
    faulty: `data[g] = l;
      ${LOCAL}
      out[g] = data[g ^ 1];`,
    mend: [LOCAL, GLOBAL],
    faults: ['data-race 1'],
    says: ['The barrier on line 2 does not order them'],
  },
  "a second reader hidden behind the writer's own read": {
    faulty: `out[g] = data[g - l];
      ${LOCAL}
      if (l == 0) data[g] = -1;`,
    mend: [LOCAL, GLOBAL],
    faults: ['data-race 3'],
  },
  "an earlier group's read hidden behind this group's": {
    faulty: `out[g] = data[0];
      ${GLOBAL}
      if (g == 64) data[0] = -1;`,
    mend: ['data[0] = -1', 'data[1] = -1'],
    faults: ['data-race 3'],
    says: ['work-item 0 (in group 0)', 'Work-item 64 (in group 1)'],
  },
  'one byte of a word': {
    faulty: `if (g == 0) data[1] = -1;
      if (g == 1) ((global char *)data)[7] = 1;`,
    mend: ['[7]', '[8]'],
    faults: ['data-race 1'],
  },
  'a lane of a vector in a struct': {
    faulty: `local struct { int id; int4 v; } s[2];
      if (l == 0) s[1].v.z = 1;
      if (l == 1) s[1].v.zw = (int2)(2, 3);
      ${LOCAL} out[g] = s[1].v.z;`,
    mend: ['v.zw', 'v.xw'],
    faults: ['data-race 2'],
    says: ['`s[1].v.z`'],
  },
  'a plain write against an atomic': {
    faulty: `local int count;
      if (l == 0) count = 0; /**/
      atomic_inc(&count);
      ${LOCAL} out[g] = count;`,
    mend: ['/**/', LOCAL],
    faults: ['data-race 2'],
  },
  'a plain read against an atomic': {
    faulty: `atomic_inc(total);
      out[g] = *total;`,
    mend: ['= *total', '= atomic_or(total, 0)'],
    faults: ['data-race 1'],
  },
  'a lost update': {
    faulty: 'total[0] += in[g];',
    mend: ['total[0] += in[g]', 'atomic_add(total, in[g])'],
    faults: ['data-race 1'],
    says: ['one update is lost', 'In another legal order, `total[0]` is'],
  },
  'a lost update between groups': {
    faulty: 'if (l == 1) *total += in[g];',
    mend: ['l == 1', 'g == 1'],
    faults: ['data-race 1'],
    says: ['`total[0]` is 1 instead of 66'],
  },
  'an unrolled last warp': {
    faulty: `local volatile int s[64]; s[l] = in[g]; ${LOCAL}
      if (l < 2) s[l] += s[l + 2]; /**/
      if (l < 1) s[l] += s[l + 1];
      if (l == 0) out[g] = s[0];`,
    mend: ['/**/', LOCAL],
    faults: ['data-race 2'],
    says: ['lockstep'],
  },
  'a shared variable used as a private one': {
    faulty: 'local int x; x = in[g]; out[g] = 2 * x;',
    mend: ['local int', 'int'],
    faults: ['data-race 1'],
    says: ['They write different values'],
  },
  'writes of different values': {
    faulty: 'out[l] = g;',
    mend: ['out[l]', 'out[g]'],
    faults: ['data-race 1'],
    says: ['nothing orders two groups'],
  },
  'writes of one value': {
    faulty: 'if (in[g] > 5) *total = 1;',
    mend: ['> 5', '== 5'],
    faults: ['data-race 1 (hint)'],
  },
  'the first guess of a compare-and-exchange loop': {
    faulty: ADD_FLOAT,
    mend: ['seen = *p', 'seen = 0'],
    faults: ['data-race 2 (warning)'],
  },
  'through a helper and a pointer kept in memory': {
    faulty: `local int s[64]; local int *held[1] = {s};
      put(held[0] + l, g); /**/
      out[g] = s[n - 1 - l];`,
    mend: ['/**/', LOCAL],
    faults: ['data-race 1'],
    run: { before: 'void put(local int *p, int v) { *p = v; }' },
  },
  'a copied struct whose racing member is used': {
    faulty: `global P *p = (global P *)data; P q = p[l % 8];
      if (g < 8) p[g].v += 1;
      out[g] = second(q);`,
    mend: ['second', 'first'],
    faults: ['data-race 2'],
    run: { before: 'typedef struct { int x, v; } P; int first(P p) { return p.x; } int second(P p) { return p.v; }' },
  },
  'a copied vector whose racing lane is used': {
    faulty: `global int4 *p = (global int4 *)data; int4 q = p[l % 8];
      if (g < 8) p[g].w += 1;
      out[g] = q.xw.y;`,
    mend: ['q.xw', 'q.xz'],
    faults: ['data-race 2'],
  },
  'a spin lock': {
    faulty: 'lock(total); data[1] += g; atomic_xchg(total, 0);',
    mend: ['data[1] += g', 'atomic_add(data + 1, g)'],
    faults: ['data-race 1'],
    says: ['takes a spin lock', 'each atomic operation is indivisible'],
    run: { before: 'void lock(global int *m) { while (atomic_cmpxchg(m, 0, 1) != 0); }' },
  },
  'a last-block reduction': {
    faulty: `if (l == 0) { data[g / n] = g; mem_fence(CLK_GLOBAL_MEM_FENCE);
      if (atomic_inc(total) == 1) { out[0] = data[0] + data[1];
      *total = 0; } }`,
    mend: ['== 1', '== 2'],
    faults: ['data-race 1'],
    says: ['last-block reduction', 'only after the launch has ended'],
  },
  'a wait for a flag': {
    faulty: `if (g == 0) { data[0] = 5; atomic_xchg(total, 1); }
      if (g == 64) { while (atomic_or(total, 0) == 0); out[0] = data[0]; }`,
    mend: ['= data[0]', '= data[1]'],
    faults: ['data-race 1'],
    says: ['waits for a flag'],
  },
  'rewriting an unchanged value': {
    faulty: 'int best = min(data[g], data[5] + 9 * (g != 5)); data[g] = best;',
    mend: ['data[g] = best', 'if (best != data[g]) data[g] = best'],
    faults: ['data-race 1'],
    says: ['rewrites an unchanged value'],
  },
  'one buffer passed twice': {
    faulty: 'data[g] = in[g ^ 1];',
    mend: ['g ^ 1', 'g'],
    faults: ['data-race 1'],
    run: { args: ['data', 'data', 'total', 'out'].map((buffer) => ({ buffer })) },
  },
});

testClean({
  'neighbouring bytes': '((global char *)out)[g] = g;',
  'neighbouring lanes': 'global int2 *p = (global int2 *)data; if (g & 1) p[g / 2].y += 1; else p[g / 2].x += 2;',
  'atomics and plain accesses of one work-item': 'data[g] = 0; atomic_inc(data + g); out[g] = data[g];',
  'a compare-and-exchange that fails': 'atomic_cmpxchg(total, 5, 6); out[g] = *total;',
  'both fences': 'data[g] = l; barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); out[g] = data[g ^ 1];',
});

test('each lane of a `vload` or `vstore` races, strays and is counted by itself', async () => {
  // Only the last group errs, by when compiled code checks whole vectors.
  const launch = { buffers: { a: { type: 'int', count: 4096, init: 'i' } }, global: [1024], local: [64] };
  const run = (load, store) =>
    runSource(
      `kernel void k(global int *a) { int g = get_global_id(0), last = g == 1023;
        int4 v = vload4(g, a + last * ${load});
        vstore4(v + 1, g, a + last * ${store}); }`,
      launch,
    );
  const clean = await run(0, 0);
  expect(faultsOf(clean)).toEqual([]);
  expect(clean.values.a).toEqual(Array.from({ length: 4096 }, (_, index) => index + 1));
  expect(clean.simulation.counts.map(({ global }) => [global.reads, global.writes])).toEqual([
    [4096, 0],
    [0, 4096],
  ]);
  expect(faultsOf(await run(-1, 0))).toEqual(['data-race 3']);
  expect(faultsOf(await run(0, -1))).toEqual(['data-race 3']);
  const stray = await run(0, 1);
  expect(faultsOf(stray)).toEqual(['out-of-bounds 3']);
  expect(stray.values.a.slice(-4)).toEqual([4092, 4093, 4094, 4095]);
});

test('one launch ends before the next starts', async () => {
  const swap = 'kernel void k(global int *a, global int *b) { int g = get_global_id(0); b[g] = a[127 - g]; }';
  const args = [{ buffer: 'data' }, { buffer: 'out' }];
  expect(faultsOf(await runSource(swap, { args, repeat: 4, swap: [['data', 'out']] }))).toEqual([]);
});

test('two mistakes give two findings', async () => {
  const outcome = await runBody(`local int s[64];
    s[l] = g;
    out[g] = s[l ^ 1];
    *total += 1;`);
  expect(faultsOf(outcome)).toEqual(['data-race 2', 'data-race 4']);
});

test('a race has its moment, its lines and its count', async () => {
  const [race] = (await runBody(`local int s[64]; s[l] = 0; ${LOCAL}\nif (g == 70) s[3] = 1;\nout[g] = s[3];`))
    .diagnostics;
  expect(race.moment).toEqual({
    launch: 0,
    group: [1, 0, 0],
    phase: 1,
    items: [
      { localId: 6, line: 2 },
      { localId: 0, line: 3 },
    ],
    cell: { space: 'local', name: 's', byteOffset: 12 },
  });
  expect(race.related!.map(({ span }) => span.line)).toEqual([3]);
  expect(race.count).toBe(1 + 57);
});

test.each([
  [
    'outside a condition',
    `local int s[64]; s[l] = 0; ${LOCAL}
    if (l < 32) {
      s[l] = g; // half of them
    }
    out[g] = s[l ^ 32];`,
    'Add a barrier after line 4',
  ],
  [
    'twice in a loop',
    `local int s[64]; int sum = 0;
    for (int t = 0; t < 3; t++) {
      s[l] = g + t;
      sum += s[l ^ 1];
    }
    out[g] = sum;`,
    'Add barriers after lines 3 and 4',
  ],
  [
    'as a flag',
    `data[g] = l;\n${LOCAL}\nout[g] = data[g ^ 1];`,
    'Use `barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)` on line 2',
  ],
  [
    'in a loop that had no braces',
    `local int s[64]; s[l] = g; ${LOCAL}
    for (int gap = n / 2; gap > 0; gap /= 2)
      if (l < gap) s[l] += s[l + gap];
    if (l == 0) out[g] = s[0];`,
    'Add a barrier after line 3',
  ],
  [
    'in a loop on one line',
    `local int s[64]; s[l] = g; ${LOCAL}
    for (size_t gap = n / 2; gap; gap >>= 1) if (l < gap) { s[l] = max(s[l], s[l + gap]); } out[g] = s[0];`,
    'Add a barrier after line 2',
  ],
  ['within a line', 'local int s[64]; s[l] = g; out[g] = s[l ^ 1];', 'Add a barrier after line 1'],
])('the missing barrier goes %s', async (_, body, title) => {
  const source = kernelOf(body);
  const [{ fixes }] = (await runSource(source)).diagnostics;
  expect(fixes![0].title).toBe(title);
  expect(faultsOf(await runSource(applyFix(source, fixes![0])))).toEqual([]);
});

test('no barrier is offered where part of a group would miss it', async () => {
  const outcome = await runBody('local int s[64]; if (g >= 100) return;\ns[l] = g;\nout[g] = s[l ^ 1];');
  expect(faultsOf(outcome)).toEqual(['data-race 2']);
  expect(outcome.diagnostics[0].fixes).toBeUndefined();
});
