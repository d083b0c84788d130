// Polynomials in fixed point. A factor is four pieces of 14 bits, lowest first, of which the last has the sign and up to
// two more bits. Sums of their products fit a word, so a product is three columns that wait for their carries.
// The variable of a polynomial lies between -1 and 1, and has 56 bits after the point. Each of Horner's steps takes
// only as many digits as its sum has, and is a few units too low. All is in integers, which no driver can regroup.
// The coefficients interpolate at Chebyshev's nodes, with the constant term exact.

// The pieces of a long, without its lowest 4 bits.
fn cl_fixed_from_long(a: vec2u) -> vec4i {
  return vec4i(i32((a.x >> 4u) & 0x3fffu), i32(a.x >> 18u), i32(a.y & 0x3fffu), i32(a.y) >> 14u);
}

// Columns as a long, with 4 more bits.
fn cl_long_from_fixed(sum: vec3i) -> vec2u {
  return vec2u(u32(sum.x) * 16u + u32(sum.y) * 0x40000u, u32(sum.z + ((sum.y + (sum.x >> 14u)) >> 14u)));
}

// Columns as pieces.
fn cl_fixed_carried(sum: vec3i) -> vec4i {
  let middle = sum.y + (sum.x >> 14u);
  let high = sum.z + (middle >> 14u);
  return vec4i(sum.x & 0x3fff, middle & 0x3fff, high & 0x3fff, high >> 14u);
}

// a * x, where the highest pieces add up to at most 6 * 2^14.
fn cl_fixed_product(a: vec4i, x: vec4i) -> vec3i {
  let below = a.w * x.x + a.z * x.y + a.y * x.z + a.x * x.w;
  return vec3i(a.w * x.y + a.z * x.z + a.y * x.w + (below >> 14u), a.w * x.z + a.z * x.w, a.w * x.w);
}

// sum * x, for a sum of up to 58 bits.
fn cl_fixed_times58(sum: vec3i, x: vec4i) -> vec3i {
  return cl_fixed_product(cl_fixed_carried(sum), x);
}

// The same for up to 44 bits, in two columns.
fn cl_fixed_times44(sum: vec3i, x: vec4i) -> vec3i {
  let high = sum.y + (sum.x >> 14u);
  let below = (high >> 14u) * x.y + (high & 0x3fff) * x.z + (sum.x & 0x3fff) * x.w;
  return vec3i((high >> 14u) * x.z + (high & 0x3fff) * x.w + (below >> 14u), (high >> 14u) * x.w, 0);
}

// The same for up to 30 bits, in one column.
fn cl_fixed_times30(sum: vec3i, x: vec4i) -> vec3i {
  return vec3i((sum.x >> 14u) * x.w + (((sum.x >> 14u) * x.z + (sum.x & 0x3fff) * x.w) >> 14u), 0, 0);
}

// The square of x * 2^power, which is below 1. One more column keeps its error within a unit.
fn cl_fixed_square(x: cl_wide, power: i32) -> vec4i {
  let a = cl_fixed_from_long(cl_ulong_shift_right(x.digits, min(u32(3 - power - x.exponent), 63u)));
  let below = 2 * (a.w * a.x + a.z * a.y) + a.w + 0x2000 + ((2 * a.z * a.x + a.y * a.y) >> 14u);
  return cl_fixed_carried(vec3i(2 * a.w * a.y + a.z * a.z + (below >> 14u), 2 * a.w * a.z, a.w * a.w));
}

// The leading zeros of a word from 256 up. A float holds its upper 24 bits exactly.
fn cl_spare_places(word: u32) -> u32 {
  return (150u - (bitcast<u32>(f32(word >> 8u)) >> 23u)) & 31u;
}

// cl_wide_make for digits from 2^40 up. Digits of zero stay so, but get any exponent.
fn cl_wide_normalised(digits: vec2u, exponent: i32, negative: bool) -> cl_wide {
  let shift = cl_spare_places(digits.y);
  let moved = vec2u(digits.x << shift, (digits.y << shift) | ((digits.x >> 1u) >> (31u - shift)));
  return cl_wide(moved, exponent - i32(shift), negative);
}

// x * factor, for a factor of at most 1 with 58 bits after the point. It takes 57 digits of x.
fn cl_wide_times_fixed(x: cl_wide, factor: vec3i) -> cl_wide {
  let product = cl_fixed_times58(factor, cl_fixed_from_long(cl_ulong_shift_right(x.digits, 3u)));
  let result = cl_wide_normalised(cl_long_from_fixed(product + vec3i(2, 0, 0)), x.exponent + 1, x.negative);
  return cl_wide(result.digits, select(x.exponent, result.exponent, cl_wide_is_ordinary(x)), x.negative);
}

// x * (1 + part), for a small part with 63 bits after the point. It takes 63 digits of x.
fn cl_wide_grown(x: cl_wide, part: vec3i) -> cl_wide {
  let product = cl_fixed_times58(part, cl_fixed_from_long(cl_ulong_shift_right(x.digits, 4u)));
  let words = cl_long_from_fixed(product + vec3i(2, 0, 0));
  let more = vec2u((words.x >> 4u) | (words.y << 28u), u32(i32(words.y) >> 4u));
  return cl_wide_normalised(cl_long_add(cl_ulong_shift_right(x.digits, 1u), more), x.exponent + 1, x.negative);
}

// large + small, where the sum neither outgrows nor cancels the digits of `large`, which need not start at the top.
// Either is zero if its digits are.
fn cl_wide_add_smaller(large: cl_wide, small: cl_wide) -> cl_wide {
  let aligned = cl_ulong_shift_right(small.digits, min(u32(large.exponent - small.exponent), 63u));
  let flip = vec2u(0u - u32(large.negative != small.negative));
  let sum = cl_wide_normalised(cl_long_add(large.digits ^ flip, aligned) ^ flip, large.exponent, large.negative);
  let alone = cl_wide(small.digits, select(small.exponent, -cl_far, small.digits.y == 0u), small.negative);
  return cl_wide_select(sum, alone, large.digits.y == 0u);
}

// a * b / 2^16, for b below 2^16.
fn cl_ulong_times_fraction(a: vec2u, b: u32) -> vec2u {
  let low = (a.x >> 16u) * b + (((a.x & 0xffffu) * b) >> 16u);
  let middle = (a.y & 0xffffu) * b;
  return vec2u(low + (middle << 16u), (a.y >> 16u) * b + ((middle + (low >> 16u)) >> 16u));
}
