// A double is its IEEE 754 bits in a vec2u: the low word, then the high word. wide.wgsl has the arithmetic.

// a + b for doubles, in integer arithmetic.
fn cl_double_add(a: vec2u, b: vec2u) -> vec2u {
  return cl_wide_to_double(cl_wide_add(cl_wide_from_double(a), cl_wide_from_double(b)), cl_rte);
}

// a - b for doubles.
fn cl_double_subtract(a: vec2u, b: vec2u) -> vec2u {
  return cl_double_add(a, cl_double_negate(b));
}

// a * b for doubles, in integer arithmetic.
fn cl_double_multiply(a: vec2u, b: vec2u) -> vec2u {
  return cl_wide_to_double(cl_wide_multiply(cl_wide_from_double(a), cl_wide_from_double(b)), cl_rte);
}

// a / b for doubles, in integer arithmetic.
fn cl_double_divide(a: vec2u, b: vec2u) -> vec2u {
  return cl_wide_to_double(cl_wide_divide(cl_wide_from_double(a), cl_wide_from_double(b)), cl_rte);
}

// -x for a double.
fn cl_double_negate(x: vec2u) -> vec2u {
  return x ^ cl_top_bit;
}

// |x| for a double.
fn cl_double_fabs(x: vec2u) -> vec2u {
  return x & ~cl_top_bit;
}

// The magnitude of x with the sign of y.
fn cl_double_copysign(x: vec2u, y: vec2u) -> vec2u {
  return cl_double_fabs(x) | (y & cl_top_bit);
}

// The correctly rounded square root. Squaring the nearest 55 digits shows on which side of them the true root lies.
fn cl_double_sqrt(a: vec2u) -> vec2u {
  let x = cl_wide_from_double(a);
  var root = cl_wide_sqrt(x);
  if (cl_wide_is_ordinary(root)) {
    let nearest = cl_wide_round_off(root, 9u, cl_rte);
    let square = cl_long_shift_left(x.digits, u32(x.exponent - 2 * root.exponent + 45));
    let rest = cl_long_subtract(square, cl_long_multiply(nearest, nearest));
    let side = cl_long_negate_if(vec2u(min(rest.x | rest.y, 1u), 0u), cl_long_is_negative(rest));
    root = cl_wide_make(cl_long_add(cl_long_shift_left(nearest, 2u), side), root.exponent + 7, false);
  }
  return cl_wide_to_double(root, cl_rte);
}

// A 128-bit a >> count, with the lowest bit set if a set bit was lost.
fn cl_quad_shift_keeping_trace(a: vec4u, count: u32) -> vec4u {
  var words = a;
  var lost = 0u;
  for (var i = min(count / 32u, 4u); i > 0u; i--) {
    lost |= words.x;
    words = vec4u(words.yzw, 0u);
  }
  let moved = (words << vec4u(1u)) << vec4u(~count);
  return (words >> vec4u(count)) | vec4u(moved.yzw, 0u) | vec4u(min(lost | moved.x, 1u), 0u, 0u, 0u);
}

// A 128-bit -a if the condition holds, and otherwise a.
fn cl_quad_negate_if(a: vec4u, condition: bool) -> vec4u {
  return select(a, cl_quad_add(~a, vec4u(1u, 0u, 0u, 0u)), condition);
}

// a * b + c for doubles, rounded once: the sum is formed in 128 bits.
fn cl_double_fma(a: vec2u, b: vec2u, c: vec2u) -> vec2u {
  let x = cl_wide_from_double(a);
  let y = cl_wide_from_double(b);
  let z = cl_wide_from_double(c);
  if (max(max(x.exponent, y.exponent), z.exponent) >= cl_far) {
    return cl_wide_to_double(cl_wide_mad(x, y, z), cl_rte);
  }
  let negative = x.negative != y.negative;
  let exponent = x.exponent + y.exponent + 1;
  // The two spare bits hold a carry and the sign.
  let top = max(exponent, z.exponent) + 2;
  let product = cl_quad_shift_keeping_trace(cl_ulong_product(x.digits, y.digits), u32(top - exponent));
  let addend = cl_quad_shift_keeping_trace(vec4u(0u, 0u, z.digits), u32(top - z.exponent));
  let sum = cl_quad_add(cl_quad_negate_if(product, negative), cl_quad_negate_if(addend, z.negative));
  let isBelowZero = cl_long_is_negative(sum.zw);
  let magnitude = cl_quad_negate_if(sum, isBelowZero);
  let excess = 64u - cl_long_leading_zeros(magnitude.zw);
  let digits = cl_quad_shift_keeping_trace(magnitude, excess).xy;
  return cl_wide_to_double(cl_wide_make(digits, top - 64 + i32(excess), isBelowZero | (negative & z.negative)), cl_rte);
}

// Whether a double is NaN.
fn cl_double_isnan(x: vec2u) -> bool {
  return ((x.y & 0x7fffffffu) | min(x.x, 1u)) > 0x7ff00000u;
}

// Whether a double is an infinity.
fn cl_double_isinf(x: vec2u) -> bool {
  return all(cl_double_fabs(x) == vec2u(0u, 0x7ff00000u));
}

// Whether a double is neither an infinity nor NaN.
fn cl_double_isfinite(x: vec2u) -> bool {
  return (x.y & 0x7fffffffu) < 0x7ff00000u;
}

// Whether a double is finite, and neither zero nor a denormal.
fn cl_double_isnormal(x: vec2u) -> bool {
  return cl_double_isfinite(x) & ((x.y & 0x7ff00000u) != 0u);
}

// Whether the sign bit of a double is set.
fn cl_double_signbit(x: vec2u) -> bool {
  return cl_long_is_negative(x);
}

// Whether neither double is NaN.
fn cl_double_isordered(a: vec2u, b: vec2u) -> bool {
  return !(cl_double_isnan(a) | cl_double_isnan(b));
}

// A long that orders doubles by value, with both zeros at 0.
fn cl_double_rank(x: vec2u) -> vec2u {
  return cl_long_negate_if(cl_double_fabs(x), cl_long_is_negative(x));
}

// a == b for doubles.
fn cl_double_equal(a: vec2u, b: vec2u) -> bool {
  return cl_double_isordered(a, b) & all(cl_double_rank(a) == cl_double_rank(b));
}

// a < b for doubles.
fn cl_double_less(a: vec2u, b: vec2u) -> bool {
  return cl_double_isordered(a, b) & cl_long_less(cl_double_rank(a), cl_double_rank(b));
}

// a <= b for doubles.
fn cl_double_less_equal(a: vec2u, b: vec2u) -> bool {
  return cl_double_isordered(a, b) & !cl_long_less(cl_double_rank(b), cl_double_rank(a));
}

// Whether a < b or a > b, for doubles.
fn cl_double_islessgreater(a: vec2u, b: vec2u) -> bool {
  return cl_double_isordered(a, b) & any(cl_double_rank(a) != cl_double_rank(b));
}

// The smaller double, or the one that is not NaN.
fn cl_double_fmin(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, cl_double_less(b, a) | cl_double_isnan(a));
}

// The larger double, or the one that is not NaN.
fn cl_double_fmax(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, cl_double_less(a, b) | cl_double_isnan(a));
}

// The double of smaller magnitude.
fn cl_double_minmag(a: vec2u, b: vec2u) -> vec2u {
  let byMagnitude = select(a, b, cl_ulong_less(cl_double_fabs(b), cl_double_fabs(a)));
  return select(cl_double_fmin(a, b), byMagnitude, cl_double_islessgreater(cl_double_fabs(a), cl_double_fabs(b)));
}

// The double of larger magnitude.
fn cl_double_maxmag(a: vec2u, b: vec2u) -> vec2u {
  let byMagnitude = select(a, b, cl_ulong_less(cl_double_fabs(a), cl_double_fabs(b)));
  return select(cl_double_fmax(a, b), byMagnitude, cl_double_islessgreater(cl_double_fabs(a), cl_double_fabs(b)));
}

// a - b if that is positive, and otherwise 0.
fn cl_double_fdim(a: vec2u, b: vec2u) -> vec2u {
  return select(cl_double_subtract(a, b), vec2u(), cl_double_less_equal(a, b));
}

// 0 if x < edge, and otherwise 1.
fn cl_double_step(edge: vec2u, x: vec2u) -> vec2u {
  return select(vec2u(0u, 0x3ff00000u), vec2u(), cl_double_less(x, edge));
}

// A quiet NaN that carries the code.
fn cl_double_nan(code: vec2u) -> vec2u {
  return cl_double_fabs(code) | vec2u(0u, 0x7ff80000u);
}

// The next double after x in the direction of y.
fn cl_double_nextafter(x: vec2u, y: vec2u) -> vec2u {
  if (!cl_double_islessgreater(x, y)) { return select(y, x, cl_double_isnan(x)); }
  let rank = cl_long_add(cl_double_rank(x), cl_long_negate_if(vec2u(1u, 0u), cl_double_less(y, x)));
  return cl_double_copysign(cl_long_abs(rank), select(rank, x, all(rank == vec2u())));
}

// x - floor(x), kept below 1.
fn cl_double_fract(x: vec2u) -> vec2u {
  if (cl_double_isinf(x) | all(cl_double_fabs(x) == vec2u())) { return x & cl_top_bit; }
  let wide = cl_wide_from_double(x);
  let fraction = cl_wide_to_double(cl_wide_subtract(wide, cl_wide_floor(wide)), cl_rte);
  return select(fraction, vec2u(0xffffffffu, 0x3fefffffu), all(fraction == vec2u(0u, 0x3ff00000u)));
}
