// A double is its IEEE 754 bits in a vec2u: the low word, then the high word.
// Addition and multiplication, the commonest, are written out without branches, which compiles several times faster
// than going through cl_wide as the rest do.

// The digits of a normal double, from bit 63 down.
fn cl_double_top_digits(x: vec2u) -> vec2u {
  return vec2u(x.x << 11u, (x.y << 11u) | (x.x >> 21u) | 0x80000000u);
}

// Rounds 64 digits to a double's magnitude. Their leading digit, and any carry, adds to the exponent field.
fn cl_double_pack(digits: vec2u, field: u32) -> vec2u {
  let kept = (digits.x >> 11u) | (digits.y << 21u);
  let low = kept + (((digits.x & 0x7ffu) + 0x3ffu + (kept & 1u)) >> 11u);
  let high = (min(field, 0x7ffu) << 20u) + (digits.y >> 11u) + u32(low < kept);
  return vec2u(select(low, 0u, high >= 0x7ff00000u), min(high, 0x7ff00000u));
}

// The double nearest to x. It is cl_wide_to_double for the usual mode, at half the size.
fn cl_double_from_wide(x: cl_wide) -> vec2u {
  let field = x.exponent + 1022;
  let size = cl_double_pack(cl_shift_keeping_trace(x.digits, u32(max(-field, 0))), u32(max(field, 0)));
  return size | vec2u(0u, (u32(x.negative) << 31u) | (u32(x.exponent > cl_far) << 19u));
}

// The same where that is a normal double, or rounds up to an infinity.
fn cl_double_from_normal(x: cl_wide) -> vec2u {
  let lower = (x.digits.x >> 11u) + (((x.digits.x & 0x7ffu) + 0x3ffu + ((x.digits.x >> 11u) & 1u)) >> 11u);
  let top = u32(x.exponent + 1022) * 0x100000u + select(0u, 0x80000000u, x.negative) + (x.digits.y >> 11u);
  return vec2u((x.digits.y << 21u) + lower, top + (((x.digits.y & 0x7ffu) + (lower >> 21u)) >> 11u));
}

// A float as a double.
fn cl_double_from_float(x: f32) -> vec2u {
  return cl_double_from_wide(cl_wide_from_float(x));
}

// The float nearest to a double.
fn cl_float_from_double(x: vec2u) -> f32 {
  return cl_wide_to_float(cl_wide_from_double(x), cl_rte);
}

// A uint as a double.
fn cl_double_from_uint(n: u32) -> vec2u {
  let zeros = cl_long_leading_zeros(vec2u(0u, n)) & 31u;
  return vec2u((n << zeros) << 21u, select(((1053u - zeros) << 20u) + ((n << zeros) >> 11u), 0u, n == 0u));
}

// An int as a double.
fn cl_double_from_int(n: i32) -> vec2u {
  return cl_double_from_uint(select(u32(n), 0u - u32(n), n < 0)) | vec2u(0u, u32(n) & 0x80000000u);
}

// The whole part of a double, or the nearest int to that. NaN gives 0.
fn cl_int_from_double(x: vec2u) -> i32 {
  let shift = 1054 - i32((x.y >> 20u) & 0x7ffu);
  let size = select(cl_double_top_digits(x).y >> (u32(shift) & 31u), 0x7fffffffu + (x.y >> 31u), shift <= 0);
  return select(i32(select(size, 0u - size, cl_long_is_negative(x))), 0, (shift > 31) | cl_double_isnan(x));
}

// Two doubles, the one of larger magnitude first. The digits of a normal number start at bit 62.
struct cl_double_pair {
  large: vec2u,
  fields: vec2u,
  largeDigits: vec2u,
  smallDigits: vec2u,
}

// Orders and unpacks two doubles. Denormals share the exponent field of the smallest normal numbers.
fn cl_double_unpack_pair(a: vec2u, b: vec2u) -> cl_double_pair {
  let swap = select(((a.y << 1u) < (b.y << 1u)), (a.x < b.x), (a.y << 1u) == (b.y << 1u));
  let lows = select(vec2u(a.x, b.x), vec2u(b.x, a.x), swap);
  let highs = select(vec2u(a.y, b.y), vec2u(b.y, a.y), swap);
  let fields = max((highs >> vec2u(20u)) & vec2u(0x7ffu), vec2u(1u));
  let upper = ((highs - ((fields - 1u) << vec2u(20u))) << vec2u(10u)) | (lows >> vec2u(22u));
  return cl_double_pair(vec2u(lows.x, highs.x), fields, vec2u(lows.x << 10u, upper.x), vec2u(lows.y << 10u, upper.y));
}

// a + b for doubles, in integer arithmetic.
fn cl_double_add(a: vec2u, b: vec2u) -> vec2u {
  let pair = cl_double_unpack_pair(a, b);
  let aligned = cl_shift_keeping_trace(pair.smallDigits, pair.fields.x - pair.fields.y);
  // To subtract, complement both one term and the sum.
  let flip = vec2u(u32(i32(a.y ^ b.y) >> 31u));
  let sum = cl_long_add(pair.largeDigits ^ flip, aligned) ^ flip;
  let isZero = (sum.x | sum.y) == 0u;
  let shift = min(cl_long_leading_zeros(sum), pair.fields.x);
  let size = cl_double_pack(cl_long_shift_left(sum, shift), select(pair.fields.x - shift, 0u, isZero));
  let finite = vec2u(size.x, size.y | (select(pair.large.y, a.y & b.y, isZero) & 0x80000000u));
  // Opposite infinities cancel to NaN.
  return select(finite, vec2u(pair.large.x, pair.large.y | (u32(isZero) << 19u)), pair.fields.x == 0x7ffu);
}

// a - b for doubles.
fn cl_double_subtract(a: vec2u, b: vec2u) -> vec2u {
  return cl_double_add(a, b ^ cl_top_bit);
}

// a * b for doubles, in integer arithmetic. If the larger is a denormal, the result is zero anyway.
fn cl_double_multiply(a: vec2u, b: vec2u) -> vec2u {
  let pair = cl_double_unpack_pair(a, b);
  let zeros = cl_long_leading_zeros(pair.smallDigits);
  let full = cl_ulong_product(pair.largeDigits, cl_long_shift_left(pair.smallDigits, zeros));
  let shift = 2u - (full.w >> 30u);
  let digits = vec2u((full.z << shift) | min(full.x | full.y, 1u), (full.w << shift) | ((full.z >> 1u) >> (31u - shift)));
  let field = select(i32(pair.fields.x + pair.fields.y - zeros - shift) - 1021, 0, zeros == 64u);
  let size = cl_double_pack(cl_shift_keeping_trace(digits, u32(max(-field, 0))), u32(max(field, 0)));
  // Infinity times zero is NaN.
  let special = vec2u(pair.large.x, (pair.large.y & 0x7fffffffu) | ((zeros & 64u) << 13u));
  return select(size, special, pair.fields.x == 0x7ffu) | vec2u(0u, (a.y ^ b.y) & 0x80000000u);
}

// a / b for doubles, in integer arithmetic.
fn cl_double_divide(a: vec2u, b: vec2u) -> vec2u {
  return cl_double_from_wide(cl_wide_divide(cl_wide_from_double(a), cl_wide_from_double(b)));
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
  return cl_double_from_wide(root);
}

// A 128-bit a >> count, with the lowest bit set if a set bit was lost.
fn cl_quad_shift_keeping_trace(a: vec4u, count: u32) -> vec4u {
  var words = a;
  var lost = 0u;
  for (var i = min(count / 32u, 4u); i > 0u; i--) {
    lost |= words.x;
    words = vec4u(words.yzw, 0u);
  }
  let moved = (words << vec4u(1u)) << vec4u(~count & 31u);
  return (words >> vec4u(count & 31u)) | vec4u(moved.yzw, 0u) | vec4u(min(lost | moved.x, 1u), 0u, 0u, 0u);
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
    return cl_double_from_wide(cl_wide_mad(x, y, z));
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
  return cl_double_from_wide(cl_wide_make(digits, top - 64 + i32(excess), isBelowZero | (negative & z.negative)));
}

// Whether a double is 0 or -0.
fn cl_double_is_zero(x: vec2u) -> bool {
  return ((x.y & 0x7fffffffu) | x.x) == 0u;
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

// a < b for doubles that are not NaN. Their bits are ordered like longs, unless both are negative.
fn cl_double_precedes(a: vec2u, b: vec2u) -> bool {
  let flip = vec2u(u32(i32(a.y & b.y) >> 31u));
  return cl_long_less(a ^ flip, b ^ flip) & !cl_double_is_zero(a | b);
}

// a == b for doubles.
fn cl_double_equal(a: vec2u, b: vec2u) -> bool {
  return (all(a == b) & !cl_double_isnan(a)) | cl_double_is_zero(a | b);
}

// a < b for doubles.
fn cl_double_less(a: vec2u, b: vec2u) -> bool {
  return cl_double_isordered(a, b) & cl_double_precedes(a, b);
}

// a <= b for doubles.
fn cl_double_less_equal(a: vec2u, b: vec2u) -> bool {
  return cl_double_isordered(a, b) & !cl_double_precedes(b, a);
}

// Whether a < b or a > b, for doubles.
fn cl_double_islessgreater(a: vec2u, b: vec2u) -> bool {
  return cl_double_isordered(a, b) & !cl_double_equal(a, b);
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

// The bits of a double that stand after the point, if it is at least 1.
fn cl_double_fraction_bits(x: vec2u) -> vec2u {
  return cl_ulong_shift_right(vec2u(0xffffffffu, 0xfffffu), min(((x.y >> 20u) & 0x7ffu) - 1023u, 52u));
}

// x without its fraction, after an addition to its bits. Below 1, the magnitude is 1 if `isOne` and otherwise 0.
fn cl_double_whole(x: vec2u, added: vec2u, isOne: bool) -> vec2u {
  let small = vec2u(0u, (x.y & 0x80000000u) | select(0u, 0x3ff00000u, isOne));
  return select(cl_long_add(x, added) & ~cl_double_fraction_bits(x), small, (x.y & 0x7ff00000u) < 0x3ff00000u);
}

// x without its fraction.
fn cl_double_trunc(x: vec2u) -> vec2u {
  return cl_double_whole(x, vec2u(), false);
}

// The whole number at or below x.
fn cl_double_floor(x: vec2u) -> vec2u {
  let isAway = cl_long_is_negative(x) & !cl_double_is_zero(x);
  return cl_double_whole(x, select(vec2u(), cl_double_fraction_bits(x), isAway), isAway);
}

// The whole number at or above x.
fn cl_double_ceil(x: vec2u) -> vec2u {
  return cl_double_negate(cl_double_floor(cl_double_negate(x)));
}

// The nearest whole number, and of two the one farther from zero.
fn cl_double_round(x: vec2u) -> vec2u {
  let fraction = cl_double_fraction_bits(x);
  return cl_double_whole(x, fraction ^ cl_ulong_shift_right(fraction, 1u), cl_double_fabs(x).y >= 0x3fe00000u);
}

// The nearest whole number, and the even one of two.
fn cl_double_rint(x: vec2u) -> vec2u {
  let fraction = cl_double_fraction_bits(x);
  let belowHalf = cl_ulong_shift_right(fraction, 1u);
  let half = fraction ^ belowHalf;
  let isOdd = any((cl_ulong_shift_right(x, 1u) & half) != vec2u());
  return cl_double_whole(x, select(belowHalf, half, isOdd), (cl_double_fabs(x).y | min(x.x, 1u)) > 0x3fe00000u);
}

// x - floor(x), kept below 1.
fn cl_double_fract(x: vec2u) -> vec2u {
  if (cl_double_isinf(x) | cl_double_is_zero(x)) { return x & cl_top_bit; }
  let wide = cl_wide_from_double(x);
  let fraction = cl_double_from_wide(cl_wide_subtract(wide, cl_wide_floor(wide)));
  return select(fraction, vec2u(0xffffffffu, 0x3fefffffu), all(fraction == vec2u(0u, 0x3ff00000u)));
}

// x held between two edges. NaN gives the lower.
fn cl_double_clamp(x: vec2u, low: vec2u, high: vec2u) -> vec2u {
  return cl_double_fmin(cl_double_fmax(x, low), high);
}
