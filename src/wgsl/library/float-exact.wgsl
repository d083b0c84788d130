// Float built-ins with exact results, where WGSL has none or defines its own differently. An operand is
// hidden from a sum, which a driver might otherwise fuse with the product that the operand comes from.

// The nearest whole number, and of two the one farther from zero. WGSL's round takes the even one.
fn cl_round(x: f32) -> f32 {
  return trunc(cl_opaque(x) + cl_copysign(0.49999997, x));
}

// 1 or -1 by the sign of x. Zero stays as it is, and NaN gives 0.
fn cl_sign(x: f32) -> f32 {
  return select(cl_copysign(f32(cl_magnitude(x) != 0u), x), 0.0, cl_isnan(x));
}

// The fraction of x, with its sign.
fn cl_modf(x: f32) -> f32 {
  return cl_copysign(select(cl_opaque(x) - trunc(x), 0.0, cl_isinf(x)), x);
}

// x - floor(x), kept below 1.
fn cl_fract(x: f32) -> f32 {
  let fraction = select(min(cl_opaque(x) - floor(x), 0x1.fffffep-1), x, cl_isnan(x));
  return select(fraction, cl_copysign(0.0, x), cl_isinf(x) | (x == 0.0));
}

// a - b if that is positive, and otherwise 0.
fn cl_fdim(a: f32, b: f32) -> f32 {
  return select(cl_nan(), select(0.0, a - b, a > b), cl_isordered(a, b));
}

// The smaller operand, or the one that is not NaN. WGSL's min may give either.
fn cl_fmin(a: f32, b: f32) -> f32 {
  return select(b, a, (a < b) | cl_isnan(b));
}

// The larger operand, or the one that is not NaN. WGSL's max may give either.
fn cl_fmax(a: f32, b: f32) -> f32 {
  return select(b, a, (a > b) | cl_isnan(b));
}

// x held between two edges. NaN gives the lower.
fn cl_clamp(x: f32, low: f32, high: f32) -> f32 {
  return cl_fmin(cl_fmax(x, low), high);
}

// Whether the driver's min and max give the operand that is not NaN, as a GPU's own do. It settles that when it compiles.
fn cl_skips_nan() -> bool {
  let pair = vec2f(cl_nan(), 1.0);
  return all(bitcast<vec4u>(vec4f(min(pair, pair.yx), max(pair, pair.yx))) == vec4u(0x3f800000u));
}

// cl_fmin, in one instruction where the driver's will do.
fn cl_quick_fmin(a: f32, b: f32) -> f32 {
  return select(cl_fmin(a, b), min(a, b), cl_skips_nan());
}

// cl_fmax, in one instruction where the driver's will do.
fn cl_quick_fmax(a: f32, b: f32) -> f32 {
  return select(cl_fmax(a, b), max(a, b), cl_skips_nan());
}

// cl_clamp, in two instructions where the driver's will do.
fn cl_quick_clamp(x: f32, low: f32, high: f32) -> f32 {
  return cl_quick_fmin(cl_quick_fmax(x, low), high);
}

// The operand of larger magnitude.
fn cl_maxmag(a: f32, b: f32) -> f32 {
  return select(cl_fmax(a, b), select(a, b, abs(a) < abs(b)), cl_islessgreater(abs(a), abs(b)));
}

// The operand of smaller magnitude.
fn cl_minmag(a: f32, b: f32) -> f32 {
  return select(cl_fmin(a, b), select(a, b, abs(b) < abs(a)), cl_islessgreater(abs(a), abs(b)));
}

// x - y * trunc(x / y), exactly, which WGSL's % is not. With a small quotient, the nearest multiple leaves an exact rest.
fn cl_fmod(x: f32, y: f32) -> f32 {
  let quotient = round(abs(x) / abs(y));
  let rest = cl_opaque(fma(-quotient, abs(y), abs(x)));
  var result = select(cl_copysign(select(rest, rest + abs(y), rest < 0.0), x), x, abs(x) < abs(y));
  let isUsual = (cl_magnitude(quotient) < 0x49000000u) & (cl_magnitude(y) - 0x0d800000u < 0x70000000u);
  if (!(isUsual & cl_has_fma())) { result = cl_fmod_of_digits(x, y); }
  return result;
}

// The same for any numbers, eight places at a time.
fn cl_fmod_of_digits(x: f32, y: f32) -> f32 {
  let sizes = vec2u(cl_magnitude(x), cl_magnitude(y));
  if (!cl_isfinite(x) | cl_isnan(y) | (sizes.y == 0u)) { return cl_nan(); }
  if (sizes.x < sizes.y) { return x; }
  let fields = max(sizes >> vec2u(23u), vec2u(1u));
  let digits = sizes - ((fields - 1u) << vec2u(23u));
  var rest = digits.x;
  for (var places = i32(fields.x - fields.y); places >= 0; places -= 8) {
    rest = (rest << u32(min(places, 8))) % digits.y;
  }
  return cl_copysign(cl_opaque(f32(rest) * 0x1p-23) * cl_from_bits(fields.y << 23u), x);
}

// Whether the driver's fma rounds only once, given 4097: its square does not fit in a float.
fn cl_fuses(probe: f32) -> bool {
  return fma(probe, probe, -16785408.0) == 1.0;
}

// Whether WGSL's own fma will do. Most drivers settle the first test when they compile, and keep only their own fma.
fn cl_has_fma() -> bool {
  return cl_fuses(4097.0) | cl_fuses(cl_opaque(4097.0));
}

// a * b + c, rounded once.
fn cl_fma(a: f32, b: f32, c: f32) -> f32 {
  if (cl_has_fma()) { return fma(a, b, c); }
  return cl_fma_in_integers(a, b, c);
}

// a * b + c, rounded once: the sum is formed in 64 bits.
fn cl_fma_in_integers(a: f32, b: f32, c: f32) -> f32 {
  let bits = bitcast<vec3u>(vec3f(a, b, c));
  let fields = vec3i((bits >> vec3u(23u)) & vec3u(0xffu));
  let digits = select((bits & vec3u(0x7fffffu)) | vec3u(0x800000u), vec3u(), fields == vec3i());
  let exponent = fields.x + fields.y - 127;
  let top = max(exponent, fields.z);
  let product = cl_shift_keeping_trace(cl_uint_product(digits.x << 7u, digits.y << 7u), u32(top - exponent));
  let addend = cl_shift_keeping_trace(vec2u(0u, digits.z << 5u), u32(top - fields.z));
  let sum = cl_long_add(addend, cl_long_negate_if(product, (bits.x ^ bits.y ^ bits.z) >= 0x80000000u));
  let zeros = cl_long_leading_zeros(cl_long_abs(sum));
  let head = cl_long_shift_left(cl_long_abs(sum), zeros);
  // The leading 31 digits, with a trace of the others, are rounded to 24 first: WGSL's conversion may go either way.
  let leading = (head.y >> 1u) | min(head.x | (head.y & 1u), 1u);
  let rounded = bitcast<i32>(f32((leading + 0x3fu + ((leading >> 7u) & 1u)) >> 7u));
  let field = clamp((rounded >> 23u) + top - i32(zeros) - 147, 0, 255);
  let size = u32((field << 23u) | select(0, rounded & 0x7fffff, field % 255 != 0));
  let result = bitcast<f32>(select(size | ((sum.y ^ bits.z) & 0x80000000u), 0u, zeros == 64u));
  // With a zero factor, an infinity or NaN nothing needs rounding, but a finite product must not overflow first.
  let special = select(a * b + c, c, (max(fields.x, fields.y) < 255) & (fields.z == 255));
  return select(result, special, (min(fields.x, fields.y) == 0) | any(fields == vec3i(255)));
}
