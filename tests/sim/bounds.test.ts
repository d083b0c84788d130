import { expect, test } from 'vitest';
import { faultsOf, LOCAL, runBody, runSource, testClean, testTwins } from './support';

testTwins({
  'a launch larger than its buffers': {
    faulty: `/**/ int x = in[g];
      int y = data[g];
      out[g] = 100 / (x + y + (g < 128));`,
    mend: ['/**/', 'if (g >= 128) return;'],
    faults: ['out-of-bounds 1'],
    says: ['Work-item 128 reads `in[128]`', '192 work-items', 'The same happens with `data` and `out`'],
    run: { global: [192] },
  },
  'before the start': {
    faulty: 'out[g] = in[g - 1];',
    mend: ['g - 1', 'max(g - 1, 0)'],
    faults: ['out-of-bounds 1'],
    says: ['`in[-1]`'],
  },
  'an index whose offset would wrap': {
    faulty: 'out[g] = in[1 << 30];',
    mend: ['30', '3'],
    faults: ['out-of-bounds 1'],
  },
  'a write whose cell is then not also unwritten': {
    faulty: `local int s[64]; s[l + 1] = g; ${LOCAL}
      out[g] = s[l ^ 1];`,
    mend: ['l + 1', 'l'],
    faults: ['out-of-bounds 1'],
    says: ['`s[64]`', 'between 0 and 63'],
  },
  'the global id as an index of local memory': {
    faulty: `local int s[64]; s[g] = in[g]; ${LOCAL} out[g] = s[l ^ 1];`,
    mend: ['s[g]', 's[l]'],
    faults: ['out-of-bounds 1'],
    says: ['The index is the global id'],
  },
  'past a row, but inside the array': {
    faulty: `local int s[8][8]; s[l / 8][l % 8] = g; ${LOCAL}
      out[g] = s[2][l % 9];`,
    mend: ['% 9', '% 8'],
    faults: ['out-of-bounds 2 (warning)'],
    says: ['`s[2][8]`', 'inside the whole array'],
  },
  'a flat index past the whole array': {
    faulty: `local int s[8][8]; s[0][l + 1] = g; ${LOCAL} out[g] = s[0][1];`,
    mend: ['s[0][l + 1]', 's[l / 8][l % 8]'],
    faults: ['out-of-bounds 1'],
    says: ['`s[0][64]`'],
  },
  'a flat index that races': {
    faulty: 'local int s[8][8]; s[0][l] = g;\nout[g] = s[7][7];',
    mend: ['s[0][l] = g;', `s[l / 8][l % 8] = g; ${LOCAL}`],
    faults: ['data-race 1', 'out-of-bounds 1 (warning)'],
  },
  'a flat index out of a member and into the next': {
    faulty: 'struct { int m[2][2]; int w[4]; } s = {0}; out[g] = s.m[0][l == 9 ? 4 : 1];',
    mend: ['? 4', '? 0'],
    faults: ['out-of-bounds 1'],
  },
  'an index past 32 bits': {
    faulty: 'long j = g + (1L << 32); out[g] = in[j];',
    mend: ['1L << 32', '0'],
    faults: ['out-of-bounds 1'],
    says: ['`in[4294967296]`'],
  },
  'an unsigned index below zero': {
    faulty: 'uint j = g - 1; out[g] = (in + 1)[j];',
    mend: ['uint', 'int'],
    faults: ['out-of-bounds 1'],
  },
  'a pointer to a member that runs into the next': {
    faulty: 'S s; s.b = 9; clear(s.a, 5); out[g] = s.b;',
    mend: ['5', '4'],
    faults: ['out-of-bounds 1'],
    says: ['writes `s.b`', 'the member `a`, which has only 16 bytes'],
    run: { before: 'typedef struct { int a[4], b; } S; void clear(int *p, int n) { while (n--) p[n] = 0; }' },
  },
  'a pointer to a member in a buffer that runs back': {
    faulty: 'global const int *p = ((global const S *)in)[2].a; out[g] = p[-1];',
    mend: ['-1', '1'],
    faults: ['out-of-bounds 1'],
    says: ['`in[8]`'],
    run: { before: 'typedef struct { int b, a[3]; } S;' },
  },
  'members of one type used as an array': {
    faulty: 'struct { int x, y, z; } s = {1, 2, 3}; out[g] = (&s.x)[l % 3];',
    mend: ['&s.x', '(int *)&s'],
    faults: ['out-of-bounds 1 (warning)'],
  },
  'a parameter that points to less than its struct': {
    faulty: 'int pair[2] = {g, l}; out[g] = member((T *)pair, g == 70 ? 2 : 1);',
    mend: ['? 2', '? 0'],
    faults: ['out-of-bounds 1'],
    run: {
      before: `typedef struct { int a, b, c; } T;
        int member(T *t, int which) { return which == 0 ? t->a : which == 1 ? t->b : t->c; }`,
    },
  },
  'a pointer to a variable of a function that has returned': {
    faulty: 'int y = 1; out[g] = *pick(&y, 1);',
    mend: ['&y, 1', '&y, 0'],
    faults: ['out-of-bounds 1'],
    says: ['Dangling pointer', '`x`'],
    run: { before: 'int *pick(int *p, int own) { int x = 2; int *q = &x; *p += *q; return own ? q : p; }' },
  },
  'an open-ended member past the end of its buffer': {
    faulty: 'out[g] = ((global const S *)in)->v[g];',
    mend: ['v[g]', 'v[l]'],
    faults: ['out-of-bounds 1'],
    says: ['only 512 bytes'],
    run: { before: 'typedef struct { int n; int v[]; } S;' },
  },
  'a member of one element that others follow': {
    faulty: 'out[g] = ((global const T *)in)->s.v[l % 2];',
    mend: ['% 2', '% 1'],
    faults: ['out-of-bounds 1'],
    run: { before: 'typedef struct { int n; int v[1]; } S; typedef struct { S s; int more; } T;' },
  },
  'an array in a struct behind a pointer': {
    faulty: 'out[g] = ((global const S *)in)[3].v[l % 3];',
    mend: ['% 3', '% 2'],
    faults: ['out-of-bounds 1'],
    run: { before: 'typedef struct { int v[2]; int w; } S;' },
  },
  'a private array through a pointer': {
    faulty: 'int a[4] = {0}, b[4] = {0}; int *p = a; out[g] = p[l % 5] + b[0];',
    mend: ['% 5', '% 4'],
    faults: ['out-of-bounds 1'],
    says: ['`a[4]`'],
  },
  'a constant table': {
    faulty: 'out[g] = table[l % 4];',
    mend: ['% 4', '% 3'],
    faults: ['out-of-bounds 1'],
    run: { before: 'constant int table[] = {1, 2, 3};' },
  },
  'a pointer that has been a number': {
    faulty: 'global int *p = (global int *)((uintptr_t)out + 4); p[g] = 1;',
    mend: ['p[g]', 'p[g - 1]'],
    faults: ['out-of-bounds 1'],
    says: ['`out[128]`'],
  },
  'a null argument': {
    faulty: '/**/ out[g] = *total;',
    mend: ['/**/', 'if (total)'],
    faults: ['out-of-bounds 1'],
    says: ['Null pointer'],
    run: { args: ['in', 'data', null, 'out'].map((buffer) => ({ buffer })) },
  },
  'a misaligned vector': {
    faulty: 'out[g] = (*(global const int4 *)(in + 1) + 1).w;',
    mend: ['*(global const int4 *)(in + 1)', 'vload4(0, in + 1)'],
    faults: ['misaligned-access 1'],
  },
  'a misaligned scalar': {
    faulty: 'out[g] = *(global const int *)((global const char *)in + 2);',
    mend: ['+ 2', '+ 4'],
    faults: ['misaligned-access 1'],
  },
  'a write to constant memory': {
    faulty: 'if (g == 0) *(global int *)(uintptr_t)table = 1;',
    mend: ['table', 'out'],
    faults: ['constant-write 1'],
    run: { before: 'constant int table[] = {1, 2, 3};' },
  },
  'division by zero': {
    faulty: 'out[g] = 100 / in[g];',
    mend: ['100 /', '100.0f /'],
    faults: ['division-by-zero 1'],
    says: ['work-item 0'],
  },
  'a remainder of zero in one lane': {
    faulty: 'out[g] = ((long2)(5) % (long2)(1, g - 7)).x;',
    mend: ['g - 7', 'g + 7'],
    faults: ['division-by-zero 1'],
  },
});

testClean({
  'a pointer that strays and comes back, through memory':
    'global int *held[1] = {out - 100000000}; held[0][100000000 + g] = 1;',
  'a two-dimensional array walked by a pointer': 'int a[2][2] = {0}; int *p = &a[0][0]; out[g] = p[3];',
  'an open-ended member': ['out[g] = ((global const S *)in)->v[l];', 'typedef struct { int n; int v[1]; } S;'],
  'a pointer to an open-ended member': [
    'global const int *p = ((global const S *)in)->v; out[g] = p[l];',
    'typedef struct { int n; int v[1]; } S;',
  ],
  'a struct reached from its first member by a cast': [
    'S s = {1, 2}; out[g] = ((S *)&s.a)->b;',
    'typedef struct { int a; float b; } S;',
  ],
  "a pointer to a caller's variable": [
    'out[g] = outer(g);',
    'void inner(int *p) { ++*p; } int outer(int x) { int y[1] = {0}; inner(&x); inner(y); return x + y[0]; }',
  ],
  'large terms of an index that cancel': 'long big = 1L << 60 | in[1]; out[g] = in[big * in[3] + g - 3 * big];',
  'a packed struct': [
    'out[g] = ((global const S *)in)[l].i;',
    'typedef struct __attribute__((packed)) { char c; int i; } S;',
  ],
  'an access that a condition skips': 'out[g] = g > 0 && in[g - 1] ? in[g - 1] : 0;',
});

test('every stray access is counted, and changes nothing', async () => {
  const { diagnostics, values } = await runBody('data[g + 100] = -1;');
  expect(diagnostics[0].count).toBe(100);
  expect(values.total).toEqual([0]);
  expect(values.data.slice(99, 101)).toEqual([99, -1]);
});

test.each([
  ['float3', 3, '48 would take if packed into 12 bytes each'],
  ['struct { float3 at; float mass; }', 4, '48 would take if packed into 16 bytes each'],
])('an overrun of packed `%s` says so', async (type, floats, words) => {
  const run = (count: number) =>
    runSource(`typedef ${type} T; kernel void k(global T *a) { T zero = {0}; a[get_global_id(0)] = zero; }`, {
      buffers: { a: { type: 'float', count } },
      global: [48],
      local: [16],
    }).then(({ diagnostics }) => diagnostics.find(({ code }) => code === 'out-of-bounds')!.message);
  expect(await run(48 * floats)).toContain(words);
  expect(await run(16 * floats)).not.toContain('packed');
});

test('images', async () => {
  const image = (channelType: string) => ({
    type: channelType === 'FLOAT' ? 'float' : 'uchar',
    image: { width: 4, height: 4, channelOrder: 'R', channelType },
  });
  const copy = async (body: string, channelType = 'FLOAT') => {
    const source = `kernel void k(read_only image2d_t a, write_only image2d_t b) {
      int2 at = (int2)(get_global_id(0), get_global_id(1)); ${body} }`;
    const buffers = { a: { ...image(channelType), init: '1' }, b: image('FLOAT') } as never;
    return faultsOf(await runSource(source, { buffers, global: [4, 4], local: [4, 4] }));
  };
  expect(await copy('write_imagef(b, at, read_imagef(a, at));')).toEqual([]);
  expect(await copy('write_imagef(b, at + 1, read_imagef(a, at));')).toEqual(['out-of-bounds 2']);
  expect(await copy('write_imagef(b, at / 2, (float4)(at.x));')).toEqual(['data-race 2']);
  expect(await copy('write_imagef(b, at, read_imagef(a, at));', 'UNSIGNED_INT8')).toEqual(['image-format 2']);
});
