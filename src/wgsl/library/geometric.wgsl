// Geometric built-ins. Each takes four lanes; shorter vectors are padded with zeros.

// A power of two that brings a vector whose squares overflow or vanish back into range.
fn cl_length_scale(squares: f32) -> f32 {
  return select(0x1p+86, 0x1p-66, squares > 1.0);
}

// Whether a sum of squares has neither overflowed nor lost digits.
fn cl_is_moderate(squares: f32) -> bool {
  return bitcast<u32>(squares) - 0x0d800000u < 0x70000000u;
}

// The length of v. WGSL's own overflows beyond 1e19.
fn cl_length(v: vec4f) -> f32 {
  let squares = dot(v, v);
  var size = sqrt(squares);
  if (!cl_is_moderate(squares)) {
    let scale = cl_opaque(cl_length_scale(squares));
    size = cl_opaque(length(cl_opaque_vector(v * scale))) / scale;
  }
  return size;
}

// v itself, hidden from the driver, which may otherwise regroup float arithmetic.
fn cl_opaque_vector(v: vec4f) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(v) ^ vec4u(launch.zero));
}

// v scaled to length 1. Unlike WGSL's own, it leaves a zero vector as it is.
fn cl_normalize(v: vec4f) -> vec4f {
  let squares = dot(v, v);
  var unit = v * inverseSqrt(squares);
  if (!cl_is_moderate(squares)) {
    var scaled = cl_opaque_vector(v * cl_length_scale(squares));
    let isInfinite = (bitcast<vec4u>(v) << vec4u(1u)) == vec4u(0xff000000u);
    if (any(isInfinite) & !cl_isnan(squares)) { scaled = sign(v) * vec4f(isInfinite); }
    unit = select(scaled * inverseSqrt(dot(scaled, scaled)), v, all(v == vec4f()));
  }
  return unit;
}

// v scaled to length 1, for a length that is zero or between 1e-19 and 1e19.
fn cl_fast_normalize(v: vec4f) -> vec4f {
  return v * inverseSqrt(max(dot(v, v), 0x1p-126));
}

// The sum of the squares of doubles, not yet rounded.
fn cl_wide_sum_of_squares(v: array<vec2u, 4>) -> cl_wide {
  var sum = cl_wide_zero;
  for (var i = 0; i < 4; i++) {
    let lane = cl_wide_from_double(v[i]);
    sum = cl_wide_mad(lane, lane, sum);
  }
  return sum;
}

// The length of a vector of doubles.
fn cl_double_length(v: array<vec2u, 4>) -> vec2u {
  return cl_double_from_wide(cl_wide_sqrt(cl_wide_sum_of_squares(v)));
}

// A vector of doubles scaled to length 1. A zero vector stays as it is, and infinite lanes count as 1.
fn cl_double_normalize(v: array<vec2u, 4>) -> array<vec2u, 4> {
  var squares = cl_wide_sum_of_squares(v);
  if (cl_wide_is_zero(squares)) { return v; }
  var result = v;
  if (cl_wide_is_infinite(squares)) {
    var count = 0;
    for (var i = 0; i < 4; i++) {
      count += i32(cl_double_isinf(v[i]));
      result[i] = cl_double_copysign(vec2u(0u, select(0u, 0x3ff00000u, cl_double_isinf(v[i]))), v[i]);
    }
    squares = cl_wide_from_int(count);
  }
  let scale = cl_wide_rsqrt(squares);
  for (var i = 0; i < 4; i++) {
    result[i] = cl_double_from_wide(cl_wide_multiply(cl_wide_from_double(result[i]), scale));
  }
  return result;
}

// The cross product of doubles.
fn cl_double_cross(a: array<vec2u, 4>, b: array<vec2u, 4>) -> array<vec2u, 4> {
  var result = array<vec2u, 4>();
  for (var i = 0; i < 3; i++) {
    let j = (i + 1) % 3;
    let k = (i + 2) % 3;
    result[i] = cl_double_subtract(cl_double_multiply(a[j], b[k]), cl_double_multiply(a[k], b[j]));
  }
  return result;
}

// The cross product of floats.
fn cl_cross(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(cross(a.xyz, b.xyz), 0.0);
}
