// Float built-ins with exact results, where WGSL has none or defines its own differently.

// The nearest whole number, and of two the one farther from zero. WGSL's round takes the even one.
fn cl_round(x: f32) -> f32 {
  let whole = trunc(x);
  return select(whole, whole + sign(x), abs(x - whole) >= 0.5);
}

// 1 or -1 by the sign of x. Zero stays as it is, and NaN gives 0.
fn cl_sign(x: f32) -> f32 {
  return select(cl_copysign(f32(cl_magnitude(x) != 0u), x), 0.0, cl_isnan(x));
}

// The fraction of x, with its sign.
fn cl_modf(x: f32) -> f32 {
  return cl_copysign(select(x - trunc(x), 0.0, cl_isinf(x)), x);
}

// x - floor(x), kept below 1.
fn cl_fract(x: f32) -> f32 {
  let fraction = select(min(x - floor(x), 0x1.fffffep-1), x, cl_isnan(x));
  return select(fraction, cl_copysign(0.0, x), cl_isinf(x) || x == 0.0);
}

// a - b if that is positive, and otherwise 0.
fn cl_fdim(a: f32, b: f32) -> f32 {
  return select(cl_nan(), select(0.0, a - b, a > b), cl_isordered(a, b));
}

// The operand of larger magnitude.
fn cl_maxmag(a: f32, b: f32) -> f32 {
  return select(max(a, b), select(a, b, abs(a) < abs(b)), cl_islessgreater(abs(a), abs(b)));
}

// The operand of smaller magnitude.
fn cl_minmag(a: f32, b: f32) -> f32 {
  return select(min(a, b), select(a, b, abs(b) < abs(a)), cl_islessgreater(abs(a), abs(b)));
}

// x - y * trunc(x / y), exactly, which WGSL's % is not: a remainder of the digits, eight places at a time.
fn cl_fmod(x: f32, y: f32) -> f32 {
  let sizes = vec2u(cl_magnitude(x), cl_magnitude(y));
  if (!cl_isfinite(x) || cl_isnan(y) || sizes.y == 0u) { return cl_nan(); }
  if (sizes.x < sizes.y) { return x; }
  let fields = max(sizes >> vec2u(23u), vec2u(1u));
  let digits = sizes - ((fields - 1u) << vec2u(23u));
  var rest = digits.x;
  for (var places = i32(fields.x - fields.y); places >= 0; places -= 8) {
    rest = (rest << u32(min(places, 8))) % digits.y;
  }
  return cl_copysign(cl_opaque(f32(rest) * 0x1p-23) * cl_from_bits(fields.y << 23u), x);
}

// a * b + c, rounded once. Drivers work out the test when they compile; those that fuse keep only their own fma.
fn cl_fma(a: f32, b: f32, c: f32) -> f32 {
  let probe = 4097.0f;
  if (fma(probe, probe, -16785408.0) == 1.0) { return fma(a, b, c); }
  return cl_wide_to_float(cl_wide_mad(cl_wide_from_float(a), cl_wide_from_float(b), cl_wide_from_float(c)), cl_rte);
}
