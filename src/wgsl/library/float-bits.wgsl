// Work on the bits of a float. Drivers may assume that NaN and infinity never occur, but cannot fold integer tests.

// The float with these bits. WGSL has no literal for an infinity, a NaN or a denormal.
fn cl_from_bits(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

// INFINITY.
fn cl_infinity() -> f32 {
  return cl_from_bits(0x7f800000u);
}

// NAN.
fn cl_nan() -> f32 {
  return cl_from_bits(0x7fc00000u);
}

// x itself, hidden from the driver, which may otherwise regroup float arithmetic.
fn cl_opaque(x: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) ^ launch.zero);
}

// The bits of |x|, which are ordered like the values, with NaN last.
fn cl_magnitude(x: f32) -> u32 {
  return bitcast<u32>(x) & 0x7fffffffu;
}

// An int with the low 22 bits of a whole k below 2^22. A sum is several times cheaper than WGSL's clamped conversion.
fn cl_low_bits(k: f32) -> i32 {
  return bitcast<i32>(k + 0x1.8p+23);
}

// Whether x is NaN.
fn cl_isnan(x: f32) -> bool {
  return bitcast<u32>(x) * 2u > 0xff000000u;
}

// x as an int, with the limits and the 0 for NaN that WGSL's own conversion lacks.
fn cl_saturate_to_int(x: f32) -> i32 {
  return select(select(i32(x), 2147483647, x >= 2147483648.0), 0, cl_isnan(x));
}

// x as a uint, with the limits and the 0 for NaN that WGSL's own conversion lacks.
fn cl_saturate_to_uint(x: f32) -> u32 {
  return select(select(u32(x), 0xffffffffu, x >= 4294967296.0), 0u, cl_isnan(x));
}

// The float nearest to n. Both halves convert exactly, so only their sum rounds.
fn cl_nearest_float(n: u32) -> f32 {
  return f32(n >> 16u) * 65536.0 + f32(n & 0xffffu);
}

// Whether x is an infinity.
fn cl_isinf(x: f32) -> bool {
  return cl_magnitude(x) == 0x7f800000u;
}

// Whether x is neither an infinity nor NaN.
fn cl_isfinite(x: f32) -> bool {
  return cl_magnitude(x) < 0x7f800000u;
}

// Whether x is finite, and neither zero nor a denormal.
fn cl_isnormal(x: f32) -> bool {
  return cl_magnitude(x) - 0x00800000u < 0x7f000000u;
}

// Whether the sign bit of x is set.
fn cl_signbit(x: f32) -> bool {
  return bitcast<i32>(x) < 0;
}

// Whether neither operand is NaN.
fn cl_isordered(a: f32, b: f32) -> bool {
  return max(cl_magnitude(a), cl_magnitude(b)) <= 0x7f800000u;
}

// Whether a < b or a > b.
fn cl_islessgreater(a: f32, b: f32) -> bool {
  return cl_isordered(a, b) & (a != b);
}

// The magnitude of x with the sign of y.
fn cl_copysign(x: f32, y: f32) -> f32 {
  return cl_from_bits(cl_magnitude(x) | (bitcast<u32>(y) & 0x80000000u));
}

// -x if the sign bit of y is set, and otherwise x.
fn cl_flip_sign(x: f32, y: f32) -> f32 {
  return cl_from_bits(bitcast<u32>(x) ^ (bitcast<u32>(y) & 0x80000000u));
}

// 2^n for n from -126 to 127.
fn cl_power_of_two(n: i32) -> f32 {
  return bitcast<f32>((n + 127) << 23u);
}

// The leading 12 digits of x. The product of two such numbers is exact.
fn cl_leading_digits(x: f32) -> f32 {
  return cl_from_bits(bitcast<u32>(x) & 0xfffff000u);
}

// A quiet NaN that carries the code.
fn cl_nan_with_code(code: u32) -> f32 {
  return cl_from_bits((code & 0x3fffffu) | 0x7fc00000u);
}

// The next float after x in the direction of y.
fn cl_nextafter(x: f32, y: f32) -> f32 {
  let sizes = vec2i(vec2u(cl_magnitude(x), cl_magnitude(y)));
  let ranks = select(sizes, -sizes, vec2(cl_signbit(x), cl_signbit(y)));
  let rank = ranks.x + select(-1, 1, ranks.x < ranks.y);
  let next = cl_copysign(bitcast<f32>(abs(rank)), select(f32(rank), x, rank == 0));
  return select(cl_nan(), select(next, y, ranks.x == ranks.y), cl_isordered(x, y));
}
