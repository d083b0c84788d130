// Software floating point. A function of doubles unpacks its operands to cl_wide, works with 64 binary digits, and
// rounds once. An operation that loses digits sets the lowest one, so that the final rounding is still correct.

// A number unpacked for software arithmetic: digits * 2^(exponent - 63), with the top digit set unless it is zero.
struct cl_wide {
  digits: vec2u,
  exponent: i32,
  negative: bool,
}

// The exponent of an infinity. Zero has its negative, and NaN twice as much, so that exponents order magnitudes.
const cl_far = 0x1000000;

// The digits of a power of two, and the sign bit of a double.
const cl_top_bit = vec2u(0u, 0x80000000u);

// Zero, unpacked.
const cl_wide_zero = cl_wide(vec2u(), -cl_far, false);

// One, unpacked.
const cl_wide_one = cl_wide(cl_top_bit, 0, false);

// Infinity, unpacked.
const cl_wide_infinity = cl_wide(cl_top_bit, cl_far, false);

// NaN, unpacked.
const cl_wide_undefined = cl_wide(cl_top_bit, 2 * cl_far, false);

// Round to the nearest, and to the even one of two.
const cl_rte = 0;

// Round towards zero.
const cl_rtz = 1;

// Round towards positive infinity.
const cl_rtp = 2;

// Round towards negative infinity.
const cl_rtn = 3;

// WGSL's select, which does not take structs.
fn cl_wide_select(a: cl_wide, b: cl_wide, pick: bool) -> cl_wide {
  let negative = select(a.negative, b.negative, pick);
  return cl_wide(select(a.digits, b.digits, pick), select(a.exponent, b.exponent, pick), negative);
}

// Whether x is neither zero, an infinity nor NaN.
fn cl_wide_is_ordinary(x: cl_wide) -> bool {
  return abs(x.exponent) < cl_far;
}

// Whether x is zero.
fn cl_wide_is_zero(x: cl_wide) -> bool {
  return x.exponent == -cl_far;
}

// Whether x is an infinity.
fn cl_wide_is_infinite(x: cl_wide) -> bool {
  return x.exponent == cl_far;
}

// Whether x is NaN.
fn cl_wide_is_nan(x: cl_wide) -> bool {
  return x.exponent > cl_far;
}

// The magnitude of x with the given sign.
fn cl_wide_signed(x: cl_wide, negative: bool) -> cl_wide {
  return cl_wide(x.digits, x.exponent, negative);
}

// |x|.
fn cl_wide_abs(x: cl_wide) -> cl_wide {
  return cl_wide(x.digits, x.exponent, false);
}

// -x if the condition holds, and otherwise x.
fn cl_wide_negate_if(x: cl_wide, condition: bool) -> cl_wide {
  return cl_wide(x.digits, x.exponent, x.negative != condition);
}

// x * 2^power.
fn cl_wide_scale(x: cl_wide, power: i32) -> cl_wide {
  return cl_wide(x.digits, x.exponent + select(0, power, abs(x.exponent) < cl_far), x.negative);
}

// |a| < |b|.
fn cl_wide_is_smaller(a: cl_wide, b: cl_wide) -> bool {
  return select((a.exponent < b.exponent), cl_ulong_less(a.digits, b.digits), a.exponent == b.exponent);
}

// digits * 2^(exponent - 63), for any digits.
fn cl_wide_make(digits: vec2u, exponent: i32, negative: bool) -> cl_wide {
  let shift = cl_long_leading_zeros(digits);
  return cl_wide(cl_long_shift_left(digits, shift), select(exponent - i32(shift), -cl_far, shift == 64u), negative);
}

// Unpacks the fields of an IEEE 754 number. The fraction starts at bit 62.
fn cl_wide_decode(fraction: vec2u, field: i32, bias: i32, negative: bool) -> cl_wide {
  let special = select(cl_far, 2 * cl_far, (fraction.x | fraction.y) != 0u);
  let zeros = cl_long_leading_zeros(fraction);
  let small = select(1 - bias - i32(zeros), -cl_far, zeros == 64u);
  let digits = select(fraction | cl_top_bit, cl_long_shift_left(fraction, zeros), field == 0);
  return cl_wide(digits, select(select(field - bias, special, field > 2 * bias), small, field == 0), negative);
}

// Unpacks a double.
fn cl_wide_from_double(x: vec2u) -> cl_wide {
  let fraction = vec2u(x.x << 11u, ((x.y << 11u) | (x.x >> 21u)) & 0x7fffffffu);
  return cl_wide_decode(fraction, i32((x.y >> 20u) & 0x7ffu), 1023, x.y >= 0x80000000u);
}

// Unpacks a float.
fn cl_wide_from_float(x: f32) -> cl_wide {
  let bits = bitcast<u32>(x);
  return cl_wide_decode(vec2u(0u, (bits & 0x7fffffu) << 8u), i32((bits >> 23u) & 0xffu), 127, bits >= 0x80000000u);
}

// Unpacks a ulong.
fn cl_wide_from_ulong(a: vec2u) -> cl_wide {
  return cl_wide_make(a, 63, false);
}

// Unpacks a long.
fn cl_wide_from_long(a: vec2u) -> cl_wide {
  return cl_wide_make(cl_long_abs(a), 63, cl_long_is_negative(a));
}

// Unpacks an int.
fn cl_wide_from_int(a: i32) -> cl_wide {
  return cl_wide_make(vec2u(0u, u32(abs(a))), 31, a < 0);
}

// Whether the mode rounds every inexact number of this sign away from zero.
fn cl_rounds_away(mode: i32, negative: bool) -> bool {
  return mode == select(cl_rtp, cl_rtn, negative);
}

// The digits of x without the lowest `count`, rounded.
fn cl_wide_round_off(x: cl_wide, count: u32, mode: i32) -> vec2u {
  let kept = select(cl_ulong_shift_right(x.digits, count), vec2u(), count >= 64u);
  let shifted = select(cl_long_shift_left(x.digits, 64u - count), vec2u(), count == 0u);
  let lost = select(shifted, vec2u(x.digits.y, 0u), count > 64u);
  let isPastHalf = (lost.y | min(lost.x | (kept.x & 1u), 1u)) > 0x80000000u;
  let goesUp = select(cl_rounds_away(mode, x.negative) & any(lost != vec2u()), isPastHalf, mode == cl_rte);
  return cl_long_add(kept, vec2u(u32(goesUp), 0u));
}

// Rounds x to an IEEE 754 format, and gives its bits without the sign.
fn cl_wide_encode(x: cl_wide, fractionBits: u32, bias: i32, mode: i32) -> vec2u {
  let field = x.exponent + bias;
  let digits = cl_wide_round_off(x, 63u - fractionBits + u32(max(1 - field, 0)), mode);
  // The leading digit, and any carry from rounding, adds to the exponent field.
  let finite = cl_long_add(cl_long_shift_left(vec2u(u32(max(field - 1, 0)), 0u), fractionBits), digits);
  let special = cl_long_shift_left(vec2u(u32(4 * bias + 2) + u32(cl_wide_is_nan(x)), 0u), fractionBits - 1u);
  let staysFinite = (x.exponent < cl_far) & (mode != cl_rte) & !cl_rounds_away(mode, x.negative);
  return select(finite, cl_long_subtract(special, vec2u(u32(staysFinite), 0u)), field > 2 * bias);
}

// Rounds x to a double.
fn cl_wide_to_double(x: cl_wide, mode: i32) -> vec2u {
  return cl_wide_encode(x, 52u, 1023, mode) | vec2u(0u, u32(x.negative) << 31u);
}

// Rounds x to a float.
fn cl_wide_to_float(x: cl_wide, mode: i32) -> f32 {
  return bitcast<f32>(cl_wide_encode(x, 23u, 127, mode).x | (u32(x.negative) << 31u));
}

// Rounds x to the bits of a half.
fn cl_wide_to_half(x: cl_wide, mode: i32) -> u32 {
  return cl_wide_encode(x, 10u, 15, mode).x | (u32(x.negative) << 15u);
}

// |x| rounded to a whole number, for |x| below 2^64.
fn cl_wide_whole_part(x: cl_wide, mode: i32) -> vec2u {
  return cl_wide_round_off(x, u32(63 - x.exponent), mode);
}

// Rounds x to the nearest ulong in the mode's direction. NaN gives 0.
fn cl_wide_to_ulong(x: cl_wide, mode: i32) -> vec2u {
  let whole = select(cl_wide_whole_part(x, mode), vec2u(0xffffffffu), x.exponent >= 64);
  return select(whole, vec2u(), x.negative | cl_wide_is_nan(x));
}

// Rounds x to the nearest long in the mode's direction. NaN gives 0.
fn cl_wide_to_long(x: cl_wide, mode: i32) -> vec2u {
  let whole = cl_long_negate_if(cl_wide_whole_part(x, mode), x.negative);
  return select(select(whole, cl_long_limit(x.negative), x.exponent >= 63), vec2u(), cl_wide_is_nan(x));
}

// digits >> count for any count, with the lowest bit set if a set bit was lost.
fn cl_shift_keeping_trace(digits: vec2u, count: u32) -> vec2u {
  let shift = min(count, 63u) & 31u;
  let words = select(vec3u(0u, digits), vec3u(digits, 0u), count >= 32u);
  let lost = words.x | ((words.y << 1u) << (31u - shift));
  return vec2u((words.y >> shift) | ((words.z << 1u) << (31u - shift)) | min(lost, 1u), words.z >> shift);
}

// a + b.
fn cl_wide_add(a: cl_wide, b: cl_wide) -> cl_wide {
  let swap = cl_wide_is_smaller(a, b);
  let exponent = max(a.exponent, b.exponent);
  let negative = select(a.negative, b.negative, swap);
  let opposed = a.negative != b.negative;
  // Both move down one more place, to leave room for a carry.
  let large = select(a.digits, b.digits, swap);
  let halved = vec2u((large.x >> 1u) | (large.y << 31u) | (large.x & 1u), large.y >> 1u);
  let aligned = cl_shift_keeping_trace(select(b.digits, a.digits, swap), u32(abs(a.exponent - b.exponent) + 1));
  // To subtract, complement both one term and the sum.
  let flip = vec2u(0u - u32(opposed));
  let sum = cl_wide_make(cl_long_add(halved ^ flip, aligned) ^ flip, exponent + 1, false);
  let cancels = opposed & (sum.exponent == -cl_far);
  let isSpecial = exponent >= cl_far;
  let special = select(exponent, 2 * cl_far, cancels);
  let digits = select(sum.digits, cl_top_bit, isSpecial);
  return cl_wide(digits, select(sum.exponent, special, isSpecial), negative & !cancels);
}

// a - b.
fn cl_wide_subtract(a: cl_wide, b: cl_wide) -> cl_wide {
  return cl_wide_add(a, cl_wide(b.digits, b.exponent, !b.negative));
}

// Completes a product from its digits, whose top one may be clear, its exponent, and those of its factors.
fn cl_wide_product(digits: vec2u, exponent: i32, factors: vec2i, negative: bool) -> cl_wide {
  let isFull = digits.y >= 0x80000000u;
  let full = select(vec2u(digits.x << 1u, (digits.y << 1u) | (digits.x >> 31u)), digits, isFull);
  let hasZero = min(factors.x, factors.y) == -cl_far;
  let largest = max(factors.x, factors.y);
  let finite = select(exponent - i32(!isFull), -cl_far, hasZero);
  let special = select(largest, 2 * cl_far, hasZero);
  let isSpecial = largest >= cl_far;
  let kept = select(select(full, vec2u(), hasZero), cl_top_bit, isSpecial);
  return cl_wide(kept, select(finite, special, isSpecial), negative);
}

// a * b.
fn cl_wide_multiply(a: cl_wide, b: cl_wide) -> cl_wide {
  let full = cl_ulong_product(a.digits, b.digits);
  let digits = vec2u(full.z | min(full.x | full.y, 1u), full.w);
  return cl_wide_product(digits, a.exponent + b.exponent + 1, vec2i(a.exponent, b.exponent), a.negative != b.negative);
}

// a * b + c.
fn cl_wide_mad(a: cl_wide, b: cl_wide, c: cl_wide) -> cl_wide {
  return cl_wide_add(cl_wide_multiply(a, b), c);
}

// A long division: what is left, as a signed high word and two halves, and the last digit of the quotient.
struct cl_division {
  rest: vec3i,
  digit: i32,
}

// A quarter of these digits, as what is left in a long division.
fn cl_division_rest(digits: vec2u) -> vec3i {
  let quarter = cl_ulong_shift_right(digits, 2u);
  return vec3i(vec3u(quarter.x & 0xffffu, quarter.x >> 16u, quarter.y));
}

// Brings down 16 zeros. The digit is the nearest to a float's estimate, so it has a sign, and the next one makes up.
fn cl_division_step(rest: vec3i, negated: vec3i, scale: f32) -> cl_division {
  let digit = bitcast<i32>(f32(rest.z) * scale + 0x1.8p+23) - 0x4b400000;
  let low = digit * negated.x;
  let middle = digit * negated.y + rest.x + (low >> 16u);
  return cl_division(vec3i(low & 0xffff, middle & 0xffff, rest.z * 0x10000 + rest.y + digit * negated.z + (middle >> 16u)), digit);
}

// 2^63 a / b for digits whose top one is set, and without their lowest two. The lowest is set if more would follow.
fn cl_digits_quotient(a: vec2u, b: vec2u) -> vec2u {
  // The halves of the divisor's low word have signs too, so that their products with a digit fit a word.
  let raised = cl_long_add(cl_ulong_shift_right(b, 1u), vec2u(0x80008000u, 0u));
  let negated = vec3i(0x8000 - i32(raised.x & 0xffffu), 0x8000 - i32(raised.x >> 16u), i32(0u - raised.y));
  let scale = 0x1p+17 / f32(b.y | 0x80000000u);
  // Part by part: from whole words, a constant a would leave (-x >> 16) + (y << 16), which NVIDIA's compiler gets wrong.
  let first = cl_division_step(cl_division_rest(a) - cl_division_rest(b), negated, scale);
  let second = cl_division_step(first.rest, negated, scale);
  let third = cl_division_step(second.rest, negated, scale);
  let last = cl_division_step(third.rest, negated, scale);
  let low = last.digit + (last.rest.z >> 31u);
  let high = (first.digit + 0x8000) * 0x10000 + second.digit + ((third.digit + (low >> 16u)) >> 16u);
  return vec2u(u32(third.digit * 0x10000 + low) | min(u32(last.rest.x | last.rest.y | last.rest.z), 1u), u32(high));
}

// a / b.
fn cl_wide_divide(a: cl_wide, b: cl_wide) -> cl_wide {
  let inverse = select(-b.exponent, b.exponent, b.exponent > cl_far);
  let digits = cl_digits_quotient(a.digits, b.digits);
  return cl_wide_product(digits, a.exponent + inverse, vec2i(a.exponent, inverse), a.negative != b.negative);
}

// The square root of x, or its inverse. With 16 digits y of the inverse, 1 / sqrt(x y^2) is a short binomial series.
fn cl_wide_root(x: cl_wide, isInverse: bool) -> cl_wide {
  let square = select(cl_ulong_shift_right(x.digits, 1u), x.digits, (x.exponent & 1) == 1);
  let y = min(u32(inverseSqrt(f32(square.y | 1u)) * 0x1p+31 + 0.5), 0xffffu);
  let rough = cl_ulong_times_fraction(square, y);
  let lack = cl_fixed_from_long(cl_long_shift_left(~cl_ulong_times_fraction(rough, y), 13u));
  var sum = vec3i(0, 3 << 16u, 0) + cl_fixed_times30(vec3i(5 << 14u, 0, 0), lack);
  sum = vec3i(0, 0, 1 << 19u) + cl_fixed_times44(sum, lack);
  let forward = cl_wide_normalised(rough, (x.exponent >> 1u) + 1, false);
  let inverse = cl_wide(vec2u(0u, y << 16u), -1 - (x.exponent >> 1u), false);
  let root = cl_wide_grown(cl_wide_select(forward, inverse, isInverse), cl_fixed_times58(sum, lack));
  let limit = cl_wide_select(x, cl_wide(x.digits ^ cl_top_bit, -x.exponent, x.negative), isInverse);
  let isUndefined = cl_wide_is_nan(x) | (x.negative & !cl_wide_is_zero(x));
  return cl_wide_select(cl_wide_select(limit, root, cl_wide_is_ordinary(x)), cl_wide_undefined, isUndefined);
}

// The square root of x.
fn cl_wide_sqrt(x: cl_wide) -> cl_wide {
  return cl_wide_root(x, false);
}
