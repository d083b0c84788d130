// Float exponentials, logarithms and powers. WGSL's own exp is tens of ulps off, and its log is poor near 1.
// Each polynomial is a minimax fit on the stated range.

// e^r - 1 for |r| up to log(2) / 2.
fn cl_expm1_near_zero(r: f32) -> f32 {
  return r + r * r * (0.49999997 + r * (0.16666545 + r * (0.04166744 + r * (0.008366447 + r * 0.0013870527))));
}

// e^r * 2^k for |r| up to log(2) / 2 and a whole k between -126 and 126.
fn cl_exp_moderate(r: f32, k: f32) -> f32 {
  return bitcast<f32>(bitcast<i32>(1.0 + cl_expm1_near_zero(r)) + (cl_low_bits(k) << 23u));
}

// The same for any whole k.
fn cl_exp_scaled(r: f32, k: f32) -> f32 {
  var result = cl_exp_moderate(r, k);
  // From |k| = 126 the result may leave the range of float.
  if (cl_magnitude(k) >= 0x42fc0000u) {
    let power = i32(k);
    let scaled = cl_opaque((1.0 + cl_expm1_near_zero(r)) * cl_power_of_two(power / 2)) * cl_power_of_two(power - power / 2);
    let limit = select(select(0.0, cl_infinity(), k > 0.0), k, cl_isnan(k));
    result = select(limit, scaled, cl_magnitude(k) < 0x43200000u);
  }
  return result;
}

// r and a whole k with head + tail = r + k log(2). The first part of log(2) is so short that k times it is exact.
fn cl_exp_reduce(head: f32, tail: f32) -> vec2f {
  let k = round((head + tail) * 1.442695);
  return vec2f(cl_opaque(head - k * 0.693145751953125) + (tail - k * 1.4286068e-6), k);
}

// e^x.
fn cl_exp(x: f32) -> f32 {
  let parts = cl_exp_reduce(x, 0.0);
  return cl_exp_scaled(parts.x, parts.y);
}

// 2^x.
fn cl_exp2(x: f32) -> f32 {
  let k = round(x);
  return cl_exp_scaled(cl_opaque(x - k) * 0.6931472, k);
}

// 10^x.
fn cl_exp10(x: f32) -> f32 {
  let k = round(x * 3.321928);
  let rest = cl_opaque(cl_opaque(x - k * 0.301025390625) - k * 4.605039e-6);
  return cl_exp_scaled(rest * 2.3025851, k);
}

// e^x - 1, accurate near 0.
fn cl_expm1(x: f32) -> f32 {
  if (cl_magnitude(x) > 0x41800000u) { return cl_exp(x) - 1.0; }
  let parts = cl_exp_reduce(x, 0.0);
  let scale = cl_power_of_two(i32(parts.y));
  return cl_copysign(scale * cl_opaque(cl_expm1_near_zero(parts.x)) + cl_opaque(scale - 1.0), x);
}

// f and a whole k with x = (1 + f) * 2^k and 1 + f between sqrt(0.5) and sqrt(2), for a positive normal x.
fn cl_log_reduce(x: f32) -> vec2f {
  let k = (bitcast<i32>(x) - 0x3f3504f3) >> 23u;
  return vec2f(cl_opaque(bitcast<f32>(bitcast<i32>(x) - (k << 23u)) - 1.0), f32(k));
}

// log(1 + f) for 1 + f between sqrt(0.5) and sqrt(2).
fn cl_log1p_near_zero(f: f32) -> f32 {
  let tail = -0.16608666 + f * (0.14180931 + f * (-0.13245304 + f * (0.12911023 - f * 0.07624611)));
  return f + f * f * (-0.49999988 + f * (0.33333325 + f * (-0.25001603 + f * (0.20002007 + f * tail))));
}

// The value for a positive normal x, and otherwise the logarithm of zero, a negative number, infinity or NaN.
fn cl_log_result(x: f32, value: f32) -> f32 {
  var result = value;
  if (bitcast<u32>(x) - 0x00800000u >= 0x7f000000u) {
    result = select(select(x, cl_nan(), cl_signbit(x)), -cl_infinity(), cl_magnitude(x) < 0x00800000u);
  }
  return result;
}

// The natural logarithm of x.
fn cl_log(x: f32) -> f32 {
  let parts = cl_log_reduce(x);
  return cl_log_result(x, parts.y * 0.6931472 + cl_log1p_near_zero(parts.x));
}

// The logarithm of x to base 2.
fn cl_log2(x: f32) -> f32 {
  let parts = cl_log_reduce(x);
  return cl_log_result(x, parts.y + cl_log1p_near_zero(parts.x) * 1.442695);
}

// The logarithm of x to base 10.
fn cl_log10(x: f32) -> f32 {
  let parts = cl_log_reduce(x);
  let tail = cl_opaque(parts.y * 4.605039e-6 + cl_log1p_near_zero(parts.x) * 0.4342945);
  return cl_log_result(x, parts.y * 0.301025390625 + tail);
}

// log(1 + x), accurate near 0. The reduced argument comes from x itself, since 1 + x has lost digits.
fn cl_log1p(x: f32) -> f32 {
  let parts = cl_log_reduce(1.0 + x);
  let scale = cl_power_of_two(-i32(parts.y));
  let f = select(cl_opaque(x * scale + cl_opaque(scale - 1.0)), parts.x, parts.y > 24.0);
  return cl_log_result(1.0 + x, cl_copysign(parts.y * 0.6931472 + cl_opaque(cl_log1p_near_zero(f)), x));
}

// log2(x) for a positive normal x, as 12 leading digits and a rest. It is 2 atanh(s) / log(2), s = f / (2 + f).
fn cl_log2_precise(x: f32) -> vec2f {
  let parts = cl_log_reduce(x);
  let f = parts.x;
  let inverse = 1.0 / (2.0 + f);
  let sHead = cl_leading_digits(f * inverse);
  let fHead = cl_leading_digits(f);
  let sTail = (cl_opaque(cl_opaque(f - 2.0 * sHead) - sHead * fHead) - sHead * cl_opaque(f - fHead)) * inverse;
  let s = sHead + sTail;
  let z = s * s;
  let series = s * z * (0.3333333 + z * (0.20000486 + z * (0.14249396 + z * 0.12139409)));
  let head = sHead * 2.8857421875;
  let tail = cl_opaque((sTail + series) * 2.88539 - sHead * 0.0003521057);
  let leading = cl_leading_digits(parts.y + head + tail);
  return vec2f(leading, cl_opaque(cl_opaque(parts.y - leading) + head) + tail);
}

// |x|^(y + extra) for a y that is not zero. `extra` holds the digits of an int that a float cannot.
fn cl_power(x: f32, y: f32, extra: f32) -> f32 {
  let logarithm = cl_log2_precise(abs(x));
  let bounded = clamp(y, -0x1p+40, 0x1p+40);
  let yHead = cl_leading_digits(bounded);
  let head = cl_opaque(yHead * logarithm.x);
  let tail = cl_opaque((cl_opaque(bounded - yHead) + extra) * logarithm.x + bounded * logarithm.y);
  let k = round(head + tail);
  var power = cl_exp_scaled((cl_opaque(head - k) + tail) * 0.6931472, k);
  // Multiplying out keeps results such as 10^2 exact.
  if ((y >= 1.0) & (y <= 16.0) & (y == floor(y))) {
    power = 1.0;
    for (var left = 5u; left > 0u; left--) { power *= power * select(1.0, abs(x), ((u32(y) >> ((left - 1u) & 31u)) & 1u) == 1u); }
  }
  if (!cl_isnormal(x) | cl_isnan(y)) {
    power = select(cl_nan(), select(0.0, cl_infinity(), cl_isinf(x) != cl_signbit(y)), cl_isordered(x, y));
  }
  return power;
}

// x^y, with C's special cases. WGSL's own is undefined for a negative x.
fn cl_pow(x: f32, y: f32) -> f32 {
  var power = cl_power(x, y, 0.0);
  if (cl_signbit(x)) {
    let isWhole = y == floor(y);
    power = select(power, cl_copysign(power, x), isWhole & (abs(y) < 0x1p+24) & ((i32(y) & 1) == 1));
    power = select(power, cl_nan(), cl_isnormal(x) & !isWhole);
  }
  return select(power, 1.0, (cl_magnitude(y) == 0u) | (bitcast<u32>(x) == 0x3f800000u));
}

// x^n.
fn cl_pown(x: f32, n: i32) -> f32 {
  if (n == 0) { return 1.0; }
  let extra = select(0, n % 128, u32(abs(n)) > 0x1000000u);
  let power = cl_power(x, f32(n - extra), f32(extra));
  return select(power, cl_copysign(power, x), (n & 1) == 1);
}

// x^y as e^(y log(x)), which leaves 0^0 and a negative x undefined.
fn cl_powr(x: f32, y: f32) -> f32 {
  if ((x < 0.0) | ((x == 1.0) & cl_isinf(y))) { return cl_nan(); }
  if (cl_magnitude(y) == 0u) { return select(cl_nan(), 1.0, cl_isnormal(x)); }
  return cl_power(x, y, 0.0);
}

// WGSL's own pow, extended to the negative bases and zeros that fast math still allows.
fn cl_fast_pow(x: f32, y: f32) -> f32 {
  let power = select(pow(abs(x), y), 1.0, y == 0.0);
  return select(power, -power, (x < 0.0) & (fract(y * 0.5) == 0.5));
}

// The cube root: WGSL's estimate for the digits of x, and one of Newton's steps.
fn cl_cbrt(x: f32) -> f32 {
  let third = i32(cl_magnitude(x) >> 23u) / 3 - 42;
  let m = bitcast<f32>(i32(cl_magnitude(x)) - ((3 * third) << 23u));
  let estimate = exp2(log2(m) / 3.0);
  let root = estimate - cl_opaque(estimate - m / (estimate * estimate)) / 3.0;
  return select(x, cl_copysign(cl_opaque(root) * cl_power_of_two(third), x), cl_isnormal(x));
}

// sqrt(x^2 + y^2) without overflow. An infinity wins over NaN.
fn cl_hypot(x: f32, y: f32) -> f32 {
  return select(cl_length(vec4f(x, y, 0.0, 0.0)), cl_infinity(), cl_isinf(x) | cl_isinf(y));
}

// e^|x| / 2, which is finite a little further than e^|x|.
fn cl_half_of_exp(x: f32) -> f32 {
  let parts = cl_exp_reduce(abs(x), 0.0);
  return cl_exp_scaled(parts.x, parts.y - 1.0);
}

// The hyperbolic sine.
fn cl_sinh(x: f32) -> f32 {
  let z = x * x;
  let near = x + x * z * (0.16666667 + z * (0.008333311 + z * (0.00019842635 + z * 2.783925e-6)));
  let half = cl_half_of_exp(x);
  return cl_copysign(select(half - 0.25 / half, near, cl_magnitude(x) < 0x3f800000u), x);
}

// The hyperbolic cosine.
fn cl_cosh(x: f32) -> f32 {
  let half = cl_half_of_exp(x);
  return half + 0.25 / half;
}

// The hyperbolic tangent. The polynomial serves below 0.625.
fn cl_tanh(x: f32) -> f32 {
  let z = x * x;
  let near = x + x * z * (-0.33333284 + z * (0.13331483 + z * (-0.05374279 + z * (0.02064817 - z * 0.0057142507))));
  let parts = cl_exp_reduce(2.0 * min(abs(x), 10.0), 0.0);
  let far = 1.0 - 2.0 / (cl_exp_moderate(parts.x, parts.y) + 1.0);
  return cl_copysign(select(far, near, (cl_magnitude(x) < 0x3f200000u) | cl_isnan(x)), x);
}

// The inverse hyperbolic sine. From 2^26, where squares might overflow, it is log(2 |x|).
fn cl_asinh(x: f32) -> f32 {
  let isLarge = cl_magnitude(x) > 0x4c800000u;
  let extra = select(x * x / (1.0 + sqrt(1.0 + x * x)), 0.0, isLarge);
  return cl_copysign(cl_log1p(cl_opaque(abs(x) + extra)) + select(0.0, 0.6931472, isLarge), x);
}

// The inverse hyperbolic cosine. From 2^26, where squares might overflow, it is log(2 x).
fn cl_acosh(x: f32) -> f32 {
  if (x < 1.0) { return cl_nan(); }
  let isLarge = cl_magnitude(x) > 0x4c800000u;
  let excess = cl_opaque(x - 1.0);
  let extra = select(sqrt(excess * (excess + 2.0)), 0.0, isLarge);
  return cl_log1p(cl_opaque(excess + extra)) + select(0.0, 0.6931472, isLarge);
}

// The inverse hyperbolic tangent.
fn cl_atanh(x: f32) -> f32 {
  let size = abs(x);
  if (cl_magnitude(x) >= 0x3f800000u) { return select(cl_nan(), cl_copysign(cl_infinity(), x), size == 1.0); }
  return cl_copysign(0.5 * cl_log1p(cl_opaque(2.0 * size / (1.0 - size))), x);
}

// 1 - erf(x), accurate for large x: e^(-x^2), with the square in two parts, times a polynomial in |x| / (|x| + 2).
fn cl_erfc(x: f32) -> f32 {
  let size = min(abs(x), 10.5);
  let head = cl_leading_digits(size);
  let parts = cl_exp_reduce(-head * head, (head - size) * (head + size));
  let inverse = 1.0 / (size + 2.0);
  let u = size * inverse;
  let tail = -0.0263736 + u * (-0.14471728 + u * (0.18486613 - u * 0.058159515));
  let series = 2.0 + 2.0 * u * (-1.2567528 + u * (0.48627153 + u * (0.21453582 + u * (-0.11758019 + u * tail))));
  let value = cl_exp_scaled(parts.x, parts.y) * (series * inverse);
  return select(select(value, 2.0 - value, x < 0.0), x, cl_isnan(x));
}

// The error function. One polynomial serves below 0.875, and from there to 4 another gives log2(1 - erf(x)).
fn cl_erf(x: f32) -> f32 {
  let s = min(abs(x), 4.0);
  let logarithm = -0.0025460932 + s * (-1.6166515 + s * (-0.93810403 + s * (-0.13191044 + s * (0.022617262 - s * 0.0018217921))));
  let z = x * x;
  let tail = -0.026652394 + z * (0.0048208428 - z * 0.0005083481);
  let near = x * (1.1283791 + z * (-0.37612206 + z * (0.1127874 + z * tail)));
  return select(cl_copysign(1.0 - exp2(logarithm), x), near, (cl_magnitude(x) < 0x3f600000u) | cl_isnan(x));
}
