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

// Whether x is NaN.
fn cl_isnan(x: f32) -> bool {
  return cl_magnitude(x) > 0x7f800000u;
}

// x as an int, with the limits and the 0 for NaN that WGSL's own conversion lacks.
fn cl_saturate_to_int(x: f32) -> i32 {
  return select(select(i32(x), 2147483647, x >= 2147483648.0), 0, cl_isnan(x));
}

// x as a uint, with the limits and the 0 for NaN that WGSL's own conversion lacks.
fn cl_saturate_to_uint(x: f32) -> u32 {
  return select(select(u32(x), 0xffffffffu, x >= 4294967296.0), 0u, cl_isnan(x));
}
