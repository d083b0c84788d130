// Float trigonometry. WGSL promises its own sin and cos only to 2^-11, and only between -pi and pi.
// Each polynomial is a minimax fit on the stated range.

// An angle as a number of quarter turns and a rest of at most pi / 4.
struct cl_angle {
  quarters: i32,
  rest: f32,
}

// Reduces a large |x|. Of 1 / (2 pi), only the 96 digits that give fractions of a turn matter.
fn cl_reduce_large(x: f32) -> cl_angle {
  let table = array(0u, 0x28be60dbu, 0x9391054au, 0x7f09d5f4u, 0x7d4d3770u, 0x36d8a566u, 0x4f10e410u, 0x7f9458eau);
  let place = (cl_magnitude(x) >> 23u) - 118u;
  let digits = (bitcast<u32>(x) & 0x7fffffu) | 0x800000u;
  var sum = vec2u();
  var below = 0u;
  for (var left = 3u; left > 0u; left--) {
    let word = place / 32u + left - 1u;
    below = sum.x;
    let window = (table[word] << (place & 31u)) | ((table[word + 1u] >> 1u) >> (~place & 31u));
    sum = cl_long_add(cl_uint_product(digits, window), vec2u(sum.y, 0u));
  }
  let quarters = (sum.x + 0x20000000u) >> 30u;
  let turns = vec2u(below, sum.x - (quarters << 30u));
  let zeros = cl_long_leading_zeros(cl_long_abs(turns));
  // The constant is pi / 4 with 32 bits after the point.
  let size = f32(cl_uint_mul_hi(cl_long_shift_left(cl_long_abs(turns), zeros).y, 0xc90fdaa2u));
  let rest = select(size, -size, cl_long_is_negative(turns)) * cl_power_of_two(-29 - i32(zeros));
  return cl_angle(i32(quarters), select(cl_nan(), rest, cl_isfinite(x)));
}

// Reduces |x| radians below 4096. pi / 2 is subtracted in parts so short that their multiples are exact.
fn cl_reduce(x: f32) -> cl_angle {
  let k = round(abs(x) * 0.63661975);
  let rest = cl_opaque(cl_opaque(abs(x) - k * 1.57080078125) + k * 4.453584551811218e-6);
  return cl_angle(cl_low_bits(k), cl_opaque(rest + k * 8.706138032721356e-10) - k * 6.223372e-14);
}

// Reduces |x| half turns.
fn cl_reduce_half_turns(x: f32) -> cl_angle {
  let withinTurn = cl_opaque(abs(x) - 2.0 * floor(abs(x) * 0.5));
  let k = round(2.0 * withinTurn);
  return cl_angle(i32(k), select(cl_nan(), cl_opaque(withinTurn - 0.5 * k) * 3.1415927, cl_isfinite(x)));
}

// The sine of an angle that is turned on by `extra` quarters.
fn cl_sine(angle: cl_angle, extra: i32) -> f32 {
  let quarters = angle.quarters + extra;
  let z = angle.rest * angle.rest;
  let sine = angle.rest + angle.rest * z * (-0.16666655 + z * (0.008332188 - z * 0.00019517995));
  let cosine = 1.0 + z * (-0.5 + z * (0.041666646 + z * (-0.0013887301 + z * 2.4430661e-5)));
  return cl_flip_sign(select(sine, cosine, (quarters & 1) == 1), bitcast<f32>(quarters << 30u));
}

// The same for |x| radians. The branch comes last, so that a driver can share the rest between sin and cos.
fn cl_sine_of_radians(x: f32, extra: i32) -> f32 {
  var sine = cl_sine(cl_reduce(x), extra);
  if (abs(x) >= 4096.0) { sine = cl_sine(cl_reduce_large(x), extra); }
  return sine;
}

// The sine of x.
fn cl_sin(x: f32) -> f32 {
  return cl_flip_sign(cl_sine_of_radians(x, 0), x);
}

// The cosine of x.
fn cl_cos(x: f32) -> f32 {
  return cl_sine_of_radians(x, 1);
}

// The tangent of x.
fn cl_tan(x: f32) -> f32 {
  var angle = cl_reduce(x);
  if (abs(x) >= 4096.0) { angle = cl_reduce_large(x); }
  let z = angle.rest * angle.rest;
  let tail = 0.024486259 + z * (0.003029142 + z * 0.009439631);
  let value = angle.rest + angle.rest * z * (0.3333315 + z * (0.13338988 + z * (0.05339566 + z * tail)));
  return cl_flip_sign(select(value, -1.0 / value, (angle.quarters & 1) == 1), x);
}

// x, with a negative zero made positive.
fn cl_positive_zero(x: f32) -> f32 {
  return cl_from_bits(select(bitcast<u32>(x), 0u, cl_magnitude(x) == 0u));
}

// sin(pi x).
fn cl_sinpi(x: f32) -> f32 {
  return cl_flip_sign(cl_positive_zero(cl_sine(cl_reduce_half_turns(x), 0)), x);
}

// cos(pi x).
fn cl_cospi(x: f32) -> f32 {
  return cl_positive_zero(cl_sine(cl_reduce_half_turns(x), 1));
}

// tan(pi x).
fn cl_tanpi(x: f32) -> f32 {
  return cl_sinpi(x) / cl_cospi(x);
}

// asin(|x|) below 0.5625. From there it is asin(sqrt((1 - |x|) / 2)), which is half of acos(|x|).
fn cl_arcsine(x: f32) -> f32 {
  let isFar = abs(x) >= 0.5625;
  let z = select(x * x, 0.5 - 0.5 * abs(x), isFar);
  let s = select(abs(x), sqrt(z), isFar);
  let tail = 0.034063056 + z * (0.006594473 + z * 0.047640964);
  let value = s + s * z * (0.1666663 + z * (0.07502159 + z * (0.044223722 + z * tail)));
  return select(cl_opaque(value), cl_nan(), cl_magnitude(x) > 0x3f800000u);
}

// The inverse sine. The small constant is what pi / 2 loses as a float.
fn cl_asin(x: f32) -> f32 {
  let value = cl_arcsine(x);
  return cl_copysign(select(value, cl_opaque(1.5707964 - 2.0 * value) - 4.371139e-8, abs(x) >= 0.5625), x);
}

// The inverse cosine.
fn cl_acos(x: f32) -> f32 {
  let value = cl_copysign(cl_arcsine(x), x);
  return select(1.5707964 - value, select(0.0, 3.1415927, x < 0.0) + 2.0 * value, abs(x) >= 0.5625);
}

// atan(t) for t from 0 to 1, or pi / 2 - atan(t) if `isSteep`.
fn cl_arctangent(t: f32, isSteep: bool) -> f32 {
  let z = t * t;
  let tail = -0.075519934 + z * (0.043209426 + z * (-0.01636652 + z * 0.0029203598));
  let value = t + t * z * (-0.33333153 + z * (0.19993769 + z * (-0.14211024 + z * (0.10665893 + z * tail))));
  return select(value, 1.5707964 - value, isSteep);
}

// The inverse tangent.
fn cl_atan(x: f32) -> f32 {
  let isSteep = abs(x) > 1.0;
  return cl_copysign(cl_arctangent(select(abs(x), 1.0 / abs(x), isSteep), isSteep), x);
}

// The angle of the point (x, y). Two zeros count as flat, and two infinities as diagonal.
fn cl_atan2(y: f32, x: f32) -> f32 {
  let large = max(abs(x), abs(y));
  // WGSL's division is accurate only for divisors up to 2^126.
  let scale = select(1.0, 0.25, large > 0x1p+126);
  let ratio = cl_opaque(min(abs(x), abs(y)) * scale) / cl_opaque(large * scale);
  let slope = cl_arctangent(ratio, abs(y) > abs(x));
  let angle = select(slope, select(0.7853982, 0.0, large == 0.0), abs(x) == abs(y));
  return select(cl_nan(), cl_copysign(select(angle, 3.1415927 - angle, cl_signbit(x)), y), cl_isordered(x, y));
}

// asin(x) / pi.
fn cl_asinpi(x: f32) -> f32 {
  return cl_asin(x) * 0.31830987;
}

// acos(x) / pi.
fn cl_acospi(x: f32) -> f32 {
  return cl_acos(x) * 0.31830987;
}

// atan(x) / pi.
fn cl_atanpi(x: f32) -> f32 {
  return cl_atan(x) * 0.31830987;
}

// atan2(y, x) / pi.
fn cl_atan2pi(y: f32, x: f32) -> f32 {
  return cl_atan2(y, x) * 0.31830987;
}
