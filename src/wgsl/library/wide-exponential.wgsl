// Exponentials, logarithms and powers on cl_wide, whose eleven spare digits absorb the errors of plain formulas.

// The natural logarithm of 2.
const cl_wide_ln2 = cl_wide(vec2u(0xd1cf79acu, 0xb17217f7u), -1, false);

// The logarithm of e to base 2.
const cl_wide_log2_e = cl_wide(vec2u(0x5c17f0bcu, 0xb8aa3b29u), 0, false);

// 1 / k! for k from 0, with 63 bits after the point.
const cl_inverse_factorials = array(
  vec2u(0x00000000u, 0x80000000u), vec2u(0x00000000u, 0x80000000u), vec2u(0x00000000u, 0x40000000u),
  vec2u(0x55555555u, 0x15555555u), vec2u(0x55555555u, 0x05555555u), vec2u(0x11111111u, 0x01111111u),
  vec2u(0x2d82d82eu, 0x002d82d8u), vec2u(0x06806807u, 0x00068068u), vec2u(0x00d00d01u, 0x0000d00du),
  vec2u(0xe3a556c7u, 0x0000171du), vec2u(0xc9f6ef14u, 0x0000024fu), vec2u(0xcc8acfebu, 0x00000035u),
  vec2u(0x7bb63bfeu, 0x00000004u), vec2u(0x5849184fu, 0x00000000u), vec2u(0x064e5d2au, 0x00000000u),
  vec2u(0x006b9fd0u, 0x00000000u), vec2u(0x0006b9fdu, 0x00000000u), vec2u(0x0000654bu, 0x00000000u),
  vec2u(0x000005a1u, 0x00000000u), vec2u(0x0000004cu, 0x00000000u),
);

// 1 / (2k + 1) for k from 0, with 63 bits after the point.
const cl_inverse_odds = array(
  vec2u(0x00000000u, 0x80000000u), vec2u(0xaaaaaaabu, 0x2aaaaaaau), vec2u(0x9999999au, 0x19999999u),
  vec2u(0x49249249u, 0x12492492u), vec2u(0x38e38e39u, 0x0e38e38eu), vec2u(0x2e8ba2e9u, 0x0ba2e8bau),
  vec2u(0xd89d89d9u, 0x09d89d89u), vec2u(0x88888889u, 0x08888888u), vec2u(0x87878788u, 0x07878787u),
  vec2u(0x286bca1bu, 0x06bca1afu), vec2u(0x18618618u, 0x06186186u), vec2u(0x42c8590bu, 0x0590b216u),
  vec2u(0xeb851eb8u, 0x051eb851u),
);

// One of Horner's steps in fixed point: coefficient + sum * x, for |x| below 1.
fn cl_series_step(coefficient: vec2u, sum: vec2u, x: cl_wide) -> vec2u {
  let fraction = cl_shift_keeping_trace(x.digits, u32(-1 - x.exponent));
  return cl_long_add(coefficient, cl_long_negate_if(cl_ulong_mul_hi(sum, fraction), x.negative));
}

// The sum of x^k / (first + stride * k)!, which gives exp, sin and cos.
fn cl_factorial_series(x: cl_wide, first: i32, stride: i32) -> cl_wide {
  var sum = vec2u();
  for (var k = 18 + first; k >= first; k -= stride) { sum = cl_series_step(cl_inverse_factorials[k], sum, x); }
  return cl_wide_make(sum, 0, false);
}

// The sum of x^k / (2k + 1) for |x| below 0.03, which gives log and atan.
fn cl_odd_series(x: cl_wide) -> cl_wide {
  var sum = vec2u();
  for (var k = 12; k >= 0; k--) { sum = cl_series_step(cl_inverse_odds[k], sum, x); }
  return cl_wide_make(sum, 0, false);
}

// 2^x. Far outside the range of double the result is merely huge or tiny.
fn cl_wide_exp2(x: cl_wide) -> cl_wide {
  if (cl_wide_is_nan(x)) { return x; }
  if (x.exponent >= 13) { return cl_wide(cl_top_bit, select(8192, -8192, x.negative), false); }
  let whole = cl_long_negate_if(cl_wide_whole_part(x, cl_rte), x.negative);
  let rest = cl_wide_multiply(cl_wide_subtract(x, cl_wide_from_long(whole)), cl_wide_ln2);
  return cl_wide_scale(cl_factorial_series(rest, 0, 1), i32(whole.x));
}

// e^x.
fn cl_wide_exp(x: cl_wide) -> cl_wide {
  return cl_wide_exp2(cl_wide_multiply(x, cl_wide_log2_e));
}

// 10^x.
fn cl_wide_exp10(x: cl_wide) -> cl_wide {
  let log2Of10 = cl_wide(vec2u(0xcd1b8afeu, 0xd49a784bu), 1, false);
  return cl_wide_exp2(cl_wide_multiply(x, log2Of10));
}

// e^x - 1, accurate near 0.
fn cl_wide_expm1(x: cl_wide) -> cl_wide {
  if (x.exponent < -1) { return cl_wide_multiply(x, cl_factorial_series(x, 1, 1)); }
  return cl_wide_subtract(cl_wide_exp(x), cl_wide_one);
}

// log2(x). Near 1 it uses `excess`, which is x - 1 and may have digits that x has lost.
fn cl_wide_logarithm(x: cl_wide, excess: cl_wide) -> cl_wide {
  if (cl_wide_is_zero(x)) { return cl_wide_signed(cl_wide_infinity, true); }
  if (x.negative) { return cl_wide_undefined; }
  if (x.exponent >= cl_far) { return x; }
  // x = 2^power * m with m between sqrt(0.5) and sqrt(2), and log(m) = 2 atanh((m - 1) / (m + 1)).
  let power = x.exponent + i32(x.digits.y > 0xb504f333u);
  let m = cl_wide_scale(x, -power);
  let above = cl_wide_select(cl_wide_subtract(m, cl_wide_one), excess, power == 0);
  let s = cl_wide_divide(above, cl_wide_add(m, cl_wide_one));
  let half = cl_wide_multiply(s, cl_odd_series(cl_wide_multiply(s, s)));
  let fraction = cl_wide_multiply(half, cl_wide_scale(cl_wide_log2_e, 1));
  return cl_wide_select(cl_wide_add(cl_wide_from_int(power), fraction), fraction, power == 0);
}

// The logarithm of x to base 2.
fn cl_wide_log2(x: cl_wide) -> cl_wide {
  return cl_wide_logarithm(x, cl_wide_subtract(x, cl_wide_one));
}

// The natural logarithm of x.
fn cl_wide_log(x: cl_wide) -> cl_wide {
  return cl_wide_multiply(cl_wide_log2(x), cl_wide_ln2);
}

// The logarithm of x to base 10.
fn cl_wide_log10(x: cl_wide) -> cl_wide {
  let log10Of2 = cl_wide(vec2u(0xfbcff799u, 0x9a209a84u), -2, false);
  return cl_wide_multiply(cl_wide_log2(x), log10Of2);
}

// log(1 + x), accurate near 0.
fn cl_wide_log1p(x: cl_wide) -> cl_wide {
  return cl_wide_multiply(cl_wide_logarithm(cl_wide_add(x, cl_wide_one), x), cl_wide_ln2);
}

// x^y as 2^(y log2(x)), which leaves 0^0 and a negative x undefined.
fn cl_wide_powr(x: cl_wide, y: cl_wide) -> cl_wide {
  return cl_wide_exp2(cl_wide_multiply(y, cl_wide_log2(x)));
}

// x^y, with C's special cases.
fn cl_wide_pow(x: cl_wide, y: cl_wide) -> cl_wide {
  let isUnit = (x.exponent == 0) & all(x.digits == cl_top_bit);
  if (cl_wide_is_zero(y) | (isUnit & (!x.negative | cl_wide_is_infinite(y)))) { return cl_wide_one; }
  if (x.negative & cl_wide_is_ordinary(x) & !cl_wide_is_whole(y)) { return cl_wide_undefined; }
  return cl_wide_signed(cl_wide_powr(cl_wide_abs(x), y), x.negative & cl_wide_is_odd(y));
}

// x^n.
fn cl_wide_pown(x: cl_wide, n: i32) -> cl_wide {
  return cl_wide_pow(x, cl_wide_from_int(n));
}

// The nth root of x.
fn cl_wide_rootn(x: cl_wide, n: i32) -> cl_wide {
  let isOdd = (n & 1) == 1;
  if ((n == 0) | (x.negative & !isOdd & !cl_wide_is_zero(x))) { return cl_wide_undefined; }
  let root = cl_wide_exp2(cl_wide_divide(cl_wide_log2(cl_wide_abs(x)), cl_wide_from_int(n)));
  return cl_wide_signed(root, x.negative & isOdd);
}

// The cube root of x.
fn cl_wide_cbrt(x: cl_wide) -> cl_wide {
  return cl_wide_rootn(x, 3);
}

// 1 / sqrt(x).
fn cl_wide_rsqrt(x: cl_wide) -> cl_wide {
  return cl_wide_divide(cl_wide_one, cl_wide_sqrt(x));
}

// sqrt(x^2 + y^2). An infinity wins over NaN.
fn cl_wide_hypot(x: cl_wide, y: cl_wide) -> cl_wide {
  if (cl_wide_is_infinite(x) | cl_wide_is_infinite(y)) { return cl_wide_infinity; }
  return cl_wide_sqrt(cl_wide_mad(x, x, cl_wide_multiply(y, y)));
}

// The hyperbolic sine.
fn cl_wide_sinh(x: cl_wide) -> cl_wide {
  let e = cl_wide_expm1(cl_wide_abs(x));
  let twice = cl_wide_add(e, cl_wide_divide(e, cl_wide_add(e, cl_wide_one)));
  return cl_wide_signed(cl_wide_scale(twice, -1), x.negative);
}

// The hyperbolic cosine.
fn cl_wide_cosh(x: cl_wide) -> cl_wide {
  let e = cl_wide_exp(x);
  return cl_wide_scale(cl_wide_add(e, cl_wide_divide(cl_wide_one, e)), -1);
}

// The hyperbolic tangent.
fn cl_wide_tanh(x: cl_wide) -> cl_wide {
  let e = cl_wide_expm1(cl_wide_scale(cl_wide_abs(x), 1));
  return cl_wide_signed(cl_wide_divide(e, cl_wide_add(e, cl_wide_from_int(2))), x.negative);
}

// The inverse hyperbolic sine: log1p(|x| + x^2 / (1 + sqrt(1 + x^2))).
fn cl_wide_asinh(x: cl_wide) -> cl_wide {
  if (cl_wide_is_infinite(x)) { return x; }
  let square = cl_wide_multiply(x, x);
  let extra = cl_wide_divide(square, cl_wide_add(cl_wide_one, cl_wide_sqrt(cl_wide_add(cl_wide_one, square))));
  return cl_wide_signed(cl_wide_log1p(cl_wide_add(cl_wide_abs(x), extra)), x.negative);
}

// The inverse hyperbolic cosine: log1p(x - 1 + sqrt((x - 1) (x + 1))).
fn cl_wide_acosh(x: cl_wide) -> cl_wide {
  let excess = cl_wide_subtract(x, cl_wide_one);
  if (excess.negative) { return cl_wide_undefined; }
  return cl_wide_log1p(cl_wide_add(excess, cl_wide_sqrt(cl_wide_multiply(excess, cl_wide_add(x, cl_wide_one)))));
}

// The inverse hyperbolic tangent: log1p(2 |x| / (1 - |x|)) / 2.
fn cl_wide_atanh(x: cl_wide) -> cl_wide {
  let size = cl_wide_abs(x);
  let ratio = cl_wide_divide(cl_wide_scale(size, 1), cl_wide_subtract(cl_wide_one, size));
  return cl_wide_signed(cl_wide_scale(cl_wide_log1p(ratio), -1), x.negative);
}
