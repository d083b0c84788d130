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
    faults: ['out-of-bounds 2'],
    says: ['`s[2][8]`'],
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
