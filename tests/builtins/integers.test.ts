import { describe, expect, test } from 'vitest';
import { bitsOf, checksOf, INTEGERS, isSigned, mismatches, saturate, wrap } from './evaluate';
import { samples } from './samples';

const abs = (a) => (a < 0n ? -a : a);

function checksFor(type, lanes) {
  const bits = BigInt(bitsOf(type));
  const unsigned = isSigned(type) ? `u${type}` : type;
  const signed = unsigned.slice(1);
  const pattern = (a) => wrap(unsigned, a);
  // C widens a narrow scalar to int before shifting it, but not the lanes of a vector.
  const count = (b) => b & ((lanes === 1 && bits < 32n ? 32n : bits) - 1n);
  const truth = (holds) => (holds ? (lanes === 1 ? 1 : -1) : 0);
  const divides = (a, b) => b !== 0n && saturate(type, a / b) === a / b;
  const doubled = INTEGERS[INTEGERS.indexOf(type) + 2];
  return [
    ...checksOf(type, {
      'a + b': (a, b) => a + b,
      'a - b': (a, b) => a - b,
      'a * b': (a, b) => a * b,
      'a / b': (a, b) => (divides(a, b) ? a / b : undefined),
      'a % b': (a, b) => (divides(a, b) ? a % b : undefined),
      '(a & b) | (~a ^ c)': (a, b, c) => (a & b) | (~a ^ c),
      'a << b': (a, b) => a << count(b),
      'a >> b': (a, b) => a >> count(b),
      [`a << (${type})70`]: (a) => a << count(70n),
      '-a': (a) => -a,
      'min(a, b)': (a, b) => (a < b ? a : b),
      'max(a, b)': (a, b) => (a > b ? a : b),
      'clamp(a, b, c)': (a, b, c) => (b > c ? undefined : a < b ? b : a > c ? c : a),
      'hadd(a, b)': (a, b) => (a + b) >> 1n,
      'rhadd(a, b)': (a, b) => (a + b + 1n) >> 1n,
      'add_sat(a, b)': (a, b) => saturate(type, a + b),
      'sub_sat(a, b)': (a, b) => saturate(type, a - b),
      'mad_sat(a, b, c)': (a, b, c) => saturate(type, a * b + c),
      'mul_hi(a, b)': (a, b) => (a * b) >> bits,
      'mad_hi(a, b, c)': (a, b, c) => ((a * b) >> bits) + c,
      'rotate(a, b)': (a, b) => ((pattern(a) << bits) | pattern(a)) >> (bits - (b & (bits - 1n))),
      'clz(a)': (a) => bitsOf(type) - (a ? pattern(a).toString(2).length : 0),
      'popcount(a)': (a) => pattern(a).toString(2).replaceAll('0', '').length,
      'bitselect(a, b, c)': (a, b, c) => (a & ~c) | (b & c),
      'select(a, b, c)': (a, b, c) => ((lanes === 1 ? c !== 0n : wrap(signed, c) < 0n) ? b : a),
      ...(bits === 32n && { 'mad24(a >> 8, b >> 8, c)': (a, b, c) => (a >> 8n) * (b >> 8n) + c }),
    }),
    ...checksOf(unsigned, { 'abs(a)': abs, 'abs_diff(a, b)': (a, b) => abs(a - b) }),
    ...checksOf(signed, {
      'a == b': (a, b) => truth(a === b),
      'a != b': (a, b) => truth(a !== b),
      'a < b': (a, b) => truth(a < b),
      'a <= b': (a, b) => truth(a <= b),
      'a > b': (a, b) => truth(a > b),
      'a >= b': (a, b) => truth(a >= b),
    }),
    ...(doubled
      ? checksOf(doubled, {
          [`upsample(a, as_${unsigned}${lanes > 1 ? lanes : ''}(b))`]: (a, b) => (a << bits) | pattern(b),
        })
      : []),
  ];
}

describe.each([
  [1, INTEGERS],
  [2, ['char', 'ushort', 'int', 'ulong']],
  [8, ['uint']],
])('integer operators and built-ins on %i lanes', (lanes, types) => {
  test.each(types)('%s', async (type) => {
    const inputs = samples({ a: type, b: type, c: type }, 768);
    expect(await mismatches(inputs, checksFor(type, lanes), { lanes })).toEqual([]);
  });
});

test.each(['char', 'uchar', 'short', 'ushort'])('%s lanes wrap before they are widened', async (type) => {
  const checks = checksOf('int', {
    'convert_int4(a * b)': (a, b) => wrap(type, a * b),
    'convert_int4(a - b)': (a, b) => wrap(type, a - b),
    'convert_int4(-a)': (a) => wrap(type, -a),
    'convert_int4(~a)': (a) => wrap(type, ~a),
    [`convert_int4(a << (${type})3)`]: (a) => wrap(type, a << 3n),
  });
  expect(await mismatches(samples({ a: type, b: type }, 256), checks, { lanes: 4 })).toEqual([]);
});
