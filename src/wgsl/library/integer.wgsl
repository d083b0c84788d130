// The integer built-ins that depend on a type's width. The others are put together in numeric/builtins/integer.ts.

// The high 32 bits of a * b.
fn cl_uint_mul_hi(a: u32, b: u32) -> u32 {
  return cl_uint_product(a, b).y;
}

// The high 32 bits of a * b: those of the unsigned product, corrected for each negative factor.
fn cl_int_mul_hi(a: i32, b: i32) -> i32 {
  return i32(cl_uint_mul_hi(u32(a), u32(b))) - ((a >> 31u) & b) - ((b >> 31u) & a);
}

// The high 64 bits of a * b.
fn cl_ulong_mul_hi(a: vec2u, b: vec2u) -> vec2u {
  return cl_ulong_product(a, b).zw;
}

// The high 64 bits of a * b: those of the unsigned product, corrected for each negative factor.
fn cl_long_mul_hi(a: vec2u, b: vec2u) -> vec2u {
  let excess = cl_long_add(select(vec2u(), b, cl_long_is_negative(a)), select(vec2u(), a, cl_long_is_negative(b)));
  return cl_long_subtract(cl_ulong_mul_hi(a, b), excess);
}

// a + b, held within the range of uint.
fn cl_uint_add_sat(a: u32, b: u32) -> u32 {
  return a + min(b, ~a);
}

// a - b, held within the range of uint.
fn cl_uint_sub_sat(a: u32, b: u32) -> u32 {
  return a - min(a, b);
}

// a + b, held within the range of int.
fn cl_int_add_sat(a: i32, b: i32) -> i32 {
  let sum = a + b;
  return select(sum, (a >> 31u) ^ 0x7fffffff, ((sum ^ a) & (sum ^ b)) < 0);
}

// a - b, held within the range of int.
fn cl_int_sub_sat(a: i32, b: i32) -> i32 {
  let difference = a - b;
  return select(difference, (a >> 31u) ^ 0x7fffffff, ((a ^ b) & (difference ^ a)) < 0);
}

// a + b, held within the range of ulong.
fn cl_ulong_add_sat(a: vec2u, b: vec2u) -> vec2u {
  return cl_long_add(a, cl_ulong_min(b, ~a));
}

// a - b, held within the range of ulong.
fn cl_ulong_sub_sat(a: vec2u, b: vec2u) -> vec2u {
  return cl_long_subtract(a, cl_ulong_min(a, b));
}

// LONG_MIN or LONG_MAX.
fn cl_long_limit(negative: bool) -> vec2u {
  return select(vec2u(0xffffffffu, 0x7fffffffu), vec2u(0u, 0x80000000u), negative);
}

// a + b, held within the range of long.
fn cl_long_add_sat(a: vec2u, b: vec2u) -> vec2u {
  let sum = cl_long_add(a, b);
  return select(sum, cl_long_limit(cl_long_is_negative(a)), cl_long_is_negative((sum ^ a) & (sum ^ b)));
}

// a - b, held within the range of long.
fn cl_long_sub_sat(a: vec2u, b: vec2u) -> vec2u {
  let difference = cl_long_subtract(a, b);
  return select(difference, cl_long_limit(cl_long_is_negative(a)), cl_long_is_negative((a ^ b) & (difference ^ a)));
}

// a * b + c, held within the range of ulong.
fn cl_ulong_mad_sat(a: vec2u, b: vec2u, c: vec2u) -> vec2u {
  let sum = cl_quad_add(cl_ulong_product(a, b), vec4u(c, 0u, 0u));
  return select(sum.xy, vec2u(0xffffffffu), any(sum.zw != vec2u()));
}

// a * b + c, held within the range of long.
fn cl_long_mad_sat(a: vec2u, b: vec2u, c: vec2u) -> vec2u {
  let product = vec4u(cl_long_multiply(a, b), cl_long_mul_hi(a, b));
  let sum = cl_quad_add(product, vec4u(c, cl_long_shift_right(c, 63u)));
  let fits = all(sum.zw == cl_long_shift_right(sum.xy, 63u));
  return select(cl_long_limit(cl_long_is_negative(sum.zw)), sum.xy, fits);
}

// The smaller of two longs.
fn cl_long_min(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, cl_long_less(b, a));
}

// The larger of two longs.
fn cl_long_max(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, cl_long_less(a, b));
}

// The smaller of two ulongs.
fn cl_ulong_min(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, cl_ulong_less(b, a));
}

// The larger of two ulongs.
fn cl_ulong_max(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, cl_ulong_less(a, b));
}

// The number of leading zero bits, in 64 bits.
fn cl_long_clz(a: vec2u) -> vec2u {
  return vec2u(cl_long_leading_zeros(a), 0u);
}

// The number of bits that are set, in 64 bits.
fn cl_long_popcount(a: vec2u) -> vec2u {
  return vec2u(countOneBits(a.x) + countOneBits(a.y), 0u);
}
