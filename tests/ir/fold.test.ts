import { expect, test } from 'vitest';
import { binary, constant, convert } from '../../src/ir/build';
import { constantBytes, readValue, viewOf, writeValue } from '../../src/ir/bytes';
import { constantExpression, constantValue, foldDeep } from '../../src/ir/fold';
import { FLOAT, INT, numericTypeNamed, scalar, UINT, type StructType } from '../../src/ir/types';
import { ENGINES, runKernel } from '../support/run';

const span = { file: '', start: 0, end: 0, line: 1, column: 1 };
const int = (value: number) => constant(INT, value, span);

test('folds whole trees, but leaves a division by zero to be reported', () => {
  const sum = convert(binary('+', int(2 ** 31 - 1), int(1)), numericTypeNamed('long2')!);
  expect(constantValue(foldDeep(sum))).toEqual([-(2n ** 31n), -(2n ** 31n)]);
  expect(foldDeep(binary('%', int(1), binary('-', int(1), int(1)))).kind).toBe('binary');
});

test('keeps the bits of a NaN that no constant can hold', () => {
  const mask = foldDeep({ kind: 'reinterpret', type: FLOAT, operands: [constant(UINT, 0xff800001, span)], span });
  expect([...constantBytes(mask)]).toEqual([1, 0, 0x80, 0xff]);
});

test('a value keeps its bytes on the way through an expression', () => {
  const either: StructType = {
    kind: 'struct',
    name: '',
    isUnion: true,
    size: 2,
    alignment: 2,
    members: [{ name: 'a', type: scalar('short'), offset: 0 }],
  };
  const members = [
    { name: 'lanes', type: numericTypeNamed('short3')!, offset: 0 },
    { name: 'either', type: either, offset: 8 },
  ];
  const type: StructType = { kind: 'struct', name: '', isUnion: false, size: 16, alignment: 8, members };
  const bytes = new Uint8Array(16);
  writeValue(viewOf(bytes), 0, type, [
    [-2, 1, 256],
    [7, 8],
  ]);
  expect([...bytes]).toEqual([254, 255, 1, 0, 0, 1, 0, 0, 7, 8, 0, 0, 0, 0, 0, 0]);
  expect(constantBytes(constantExpression(type, readValue(viewOf(bytes), 0, type), span))).toEqual(bytes);
});

test.each(ENGINES)('integers survive a trip through float, whatever they mean as floats, on %s', async (engine) => {
  const words = [1, 0x7f800001, 0xff800001, 0xffbfffff, 0x7fc12345, 0xffffffff, 0x80000000, 0x7f800000];
  const source = `__kernel void test(__global const uint4* in, __global uint4* out, __global uint* masked) {
    int i = get_global_id(0);
    float4 packed = as_float4(in[i]);
    out[i] = (uint4)(as_uint(packed.x), as_uint2(packed.yz), as_uint(as_float(in[i].w)));
    masked[i] = as_uint(bitselect(0.0f, 1.5f, as_float(0xff800001u)));
  }`;
  const buffers = {
    in: { type: 'uint', count: 8, init: words },
    out: { type: 'uint', count: 8 },
    masked: { type: 'uint', count: 2 },
  };
  const { values } = await runKernel(source, engine, { buffers, global: [2] });
  expect(values.out).toEqual(words);
  expect(values.masked).toEqual([0x3f800000, 0x3f800000]);
});
