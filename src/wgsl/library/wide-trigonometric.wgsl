// Trigonometric functions on cl_wide. Those of radians serve only doubles, and take their bits.

// Pi.
const cl_wide_pi = cl_wide(vec2u(0x2168c235u, 0xc90fdaa2u), 1, false);

// The binary digits of 1 / (2 pi), highest first, after two words for the places before the point.
const cl_turns_per_radian = array(
  0u, 0u, 0x28be60dbu, 0x9391054au, 0x7f09d5f4u, 0x7d4d3770u, 0x36d8a566u, 0x4f10e410u,
  0x7f9458eau, 0xf7aef158u, 0x6dc91b8eu, 0x909374b8u, 0x01924bbau, 0x82746487u, 0x3f877ac7u, 0x2c4a69cfu,
  0xba208d7du, 0x4baed121u, 0x3a671c09u, 0xad17df90u, 0x4e64758eu, 0x60d4ce7du, 0x272117e2u, 0xef7e4a0eu,
  0xc7fe25ffu, 0xf7816603u, 0xfbcbc462u, 0xd6829b47u, 0xdb4d9fb3u, 0xc9f2c26du, 0xd3d18fd9u, 0xa797fa8bu,
  0x5d49eeb1u, 0xfaf97c5eu, 0xcf41ce7du, 0xe294a4bau, 0x9afed7ecu, 0x47e35742u, 0x1580cc11u,
);

// An angle as a number of quarter turns and a rest of at most pi / 4, or a little more.
struct cl_wide_angle {
  quarters: u32,
  rest: cl_wide,
}

// 64 digits of 1 / (2 pi), from the given place in the table.
fn cl_turn_digits(place: u32) -> vec2u {
  let word = place / 32u;
  let words = vec3u(cl_turns_per_radian[word + 2u], cl_turns_per_radian[word + 1u], cl_turns_per_radian[word]);
  return (words.yz << vec2u(place & 31u)) | ((words.xy >> vec2u(1u)) >> vec2u(~place & 31u));
}

// Reduces |x| radians, from 0.5 up. Of 1 / (2 pi), only the 192 digits that give fractions of a turn matter.
fn cl_wide_reduce(x: cl_wide) -> cl_wide_angle {
  var sum = vec4u();
  var below = vec2u();
  for (var part = 2; part >= 0; part--) {
    below = sum.xy;
    let product = cl_ulong_product(x.digits, cl_turn_digits(u32(x.exponent + 1 + 64 * part)));
    sum = cl_quad_add(product, vec4u(sum.zw, 0u, 0u));
  }
  let quarters = (sum.y + 0x20000000u) >> 30u;
  let above = cl_wide_from_long(vec2u(sum.x, sum.y - (quarters << 30u)));
  let turns = cl_wide_add(above, cl_wide_make(below, -1, false));
  return cl_wide_angle(quarters, cl_wide_multiply(turns, cl_wide_scale(cl_wide_pi, -63)));
}

// Reduces |a| radians. Below 2^16 it takes away a multiple of pi / 2 in 96 bits, unless that leaves too few of them.
// It takes any bits for those of a normal number.
fn cl_double_reduce(a: vec2u) -> cl_wide_angle {
  let field = (a.y >> 20u) & 0x7ffu;
  let x = cl_wide(cl_double_top_digits(a), i32(field) - 1023, false);
  let rough = bitcast<f32>(((field - 897u) << 23u) + (x.digits.y >> 8u));
  let quarters = (u32(rough * 1.2732395) + 1u) >> 1u;
  // These have 63 bits after the point, and the constants are the digits of -pi / 2.
  let size = cl_long_shift_left(cl_ulong_shift_right(x.digits, 1u), u32(x.exponent + 1) & 31u);
  let carry = (quarters * 0x3b39u + ((quarters * 0x9d74u) >> 16u)) >> 16u;
  let lower = quarters * 0x3dcbu + carry + (size.x & 0xffffu);
  let upper = quarters * 0xde97u + (lower >> 16u) + (size.x >> 16u);
  let high = quarters * 0x36f0255du + (upper >> 16u) + size.y;
  let words = vec3u(quarters * 0x3b399d74u, (upper << 16u) | (lower & 0xffffu), high) ^ vec3u(u32(i32(high) >> 31u));
  let shift = cl_spare_places(words.z);
  let digits = (words.yz << vec2u(shift)) | ((words.xy >> vec2u(1u)) >> vec2u(31u - shift));
  let isSmall = x.exponent < -1;
  let rest = cl_wide_select(cl_wide(digits, -i32(shift), high >= 0x80000000u), x, isSmall);
  var angle = cl_wide_angle(select(quarters, 0u, isSmall), rest);
  if ((x.exponent > 15) | (!isSmall & (words.z < 0x200u))) { angle = cl_wide_reduce(x); }
  return angle;
}

// Reduces |x| half turns.
fn cl_wide_reduce_half_turns(x: cl_wide) -> cl_wide_angle {
  let quarters = cl_wide_scale(cl_wide_abs(x), 1);
  let rest = cl_wide_multiply(cl_wide_subtract(quarters, cl_wide_rint(quarters)), cl_wide_scale(cl_wide_pi, -1));
  return cl_wide_angle(select(cl_wide_whole_part(quarters, cl_rte).x, 0u, quarters.exponent > 63), rest);
}

// The sine of an angle that is turned on by `extra` quarters. A zero result is positive.
fn cl_wide_sine(angle: cl_wide_angle, extra: u32) -> cl_wide {
  let quarters = angle.quarters + extra;
  let isCosine = (quarters & 1u) == 1u;
  let z = cl_fixed_square(angle.rest, 0);
  var sum = select(vec3i(-218592, 0, 0), vec3i(-3275257, 0, 0), isCosine);
  sum = select(vec3i(46285430, 0, 0), vec3i(601704135, 0, 0), isCosine) + cl_fixed_times30(sum, z);
  sum = select(vec3i(11335, -440722, 0), vec3i(14233, -4847935, 0), isCosine) + cl_fixed_times30(sum, z);
  sum = select(vec3i(10775, 48479348, 0), vec3i(13770, 436314137, 0), isCosine) + cl_fixed_times44(sum, z);
  sum = select(vec3i(265026770, 0, -213045), vec3i(244574820, 0, -1491309), isCosine) + cl_fixed_times44(sum, z);
  sum = select(vec3i(143165577, 0, 8947848), vec3i(178956960, 0, 44739242), isCosine) + cl_fixed_times58(sum, z);
  sum = select(vec3i(89478486, 0, -178956971), vec3i(1, 0, -536870912), isCosine) + cl_fixed_times58(sum, z);
  let factor = cl_wide_select(angle.rest, cl_wide_one, isCosine & !cl_wide_is_nan(angle.rest));
  let value = cl_wide_times_fixed(factor, vec3i(0, 0, 1 << 30u) + cl_fixed_times58(sum, z));
  return cl_wide_negate_if(value, ((quarters & 2u) != 0u) & !cl_wide_is_zero(value));
}

// The tangent of an angle. A zero or an infinity is negative in the second half turn.
fn cl_wide_tangent(angle: cl_wide_angle) -> cl_wide {
  let sine = cl_wide_sine(cl_wide_angle(0u, angle.rest), 0u);
  let cosine = cl_wide_sine(cl_wide_angle(0u, angle.rest), 1u);
  let isOdd = (angle.quarters & 1u) == 1u;
  let ratio = cl_wide_divide(cl_wide_select(sine, cosine, isOdd), cl_wide_select(cosine, sine, isOdd));
  return cl_wide_negate_if(ratio, select(isOdd, (angle.quarters & 2u) != 0u, cl_wide_is_zero(sine)));
}

// The sine or the tangent of a, from that of |a|. Both are a itself near 0.
fn cl_double_odd_result(a: vec2u, value: cl_wide) -> vec2u {
  let result = select(cl_double_from_normal(value) ^ (a & cl_top_bit), a, cl_double_fabs(a).y < 0x3e400000u);
  return select(cl_double_nan(a), result, cl_double_isfinite(a));
}

// The sine of a double.
fn cl_double_sin(a: vec2u) -> vec2u {
  return cl_double_odd_result(a, cl_wide_sine(cl_double_reduce(a), 0u));
}

// The cosine of a double.
fn cl_double_cos(a: vec2u) -> vec2u {
  return select(cl_double_nan(a), cl_double_from_normal(cl_wide_sine(cl_double_reduce(a), 1u)), cl_double_isfinite(a));
}

// The tangent of a double.
fn cl_double_tan(a: vec2u) -> vec2u {
  return cl_double_odd_result(a, cl_wide_tangent(cl_double_reduce(a)));
}

// sin(pi x).
fn cl_wide_sinpi(x: cl_wide) -> cl_wide {
  return cl_wide_negate_if(cl_wide_sine(cl_wide_reduce_half_turns(x), 0u), x.negative);
}

// cos(pi x).
fn cl_wide_cospi(x: cl_wide) -> cl_wide {
  return cl_wide_sine(cl_wide_reduce_half_turns(x), 1u);
}

// tan(pi x).
fn cl_wide_tanpi(x: cl_wide) -> cl_wide {
  return cl_wide_negate_if(cl_wide_tangent(cl_wide_reduce_half_turns(x)), x.negative);
}

// atan(u) for |u| up to 1 / 8.
fn cl_wide_small_atan(u: cl_wide) -> cl_wide {
  let z = cl_fixed_square(u, 3);
  var sum = vec3i(9915628, 0, 0);
  sum = vec3i(-780447054, 0, 0) + cl_fixed_times30(sum, z);
  sum = vec3i(13835, 3728255, 0) + cl_fixed_times30(sum, z);
  sum = vec3i(1266, -306783375, 0) + cl_fixed_times44(sum, z);
  sum = vec3i(161056557, 0, 1677721) + cl_fixed_times44(sum, z);
  sum = vec3i(89478552, 0, -178956971) + cl_fixed_times58(sum, z);
  return cl_wide_grown(u, cl_fixed_times58(sum, z));
}

// The angle of the point (x, y). That of a slope t up to 1 is atan(c) + atan((t - c) / (1 + t c)), for the nearest
// quarter c. Two zeros count as flat, and two infinities as diagonal.
fn cl_wide_atan2(y: cl_wide, x: cl_wide) -> cl_wide {
  let isSteep = cl_wide_is_smaller(x, y);
  let gap = abs(x.exponent - y.exponent);
  let small = select(y.digits, x.digits, isSteep);
  let run = cl_ulong_shift_right(select(x.digits, y.digits, isSteep) | cl_top_bit, 3u);
  let rise = cl_ulong_shift_right(small, u32(min(gap + 3, 63)));
  let isPast = vec4u(rise.y) > vec4u(1u, 3u, 5u, 7u) * (run.y >> 3u);
  let quarters = vec2u(u32(isPast.x) + u32(isPast.y) + u32(isPast.z) + u32(isPast.w), 0u);
  let above = cl_long_subtract(cl_long_shift_left(rise, 2u), cl_long_multiply(run, quarters));
  let below = cl_wide_normalised(cl_long_add(cl_long_shift_left(run, 2u), cl_long_multiply(rise, quarters)), 0, false);
  let rest = cl_wide_make(select(small, cl_long_abs(above), isPast.x), select(-1 - gap, 0, isPast.x), false);
  let quotient = cl_digits_quotient(rest.digits, below.digits);
  let u = cl_wide_normalised(quotient, rest.exponent - below.exponent, isPast.x & cl_long_is_negative(above));
  // These angles have 62 bits after the point.
  var known = select(vec2u(), vec2u(0x96406eb1u, 0x0fadbafcu), isPast.x);
  known = select(known, vec2u(0x61bb4f69u, 0x1dac6705u), isPast.y);
  known = select(known, vec2u(0x4d3dc249u, 0x292f1f46u), isPast.z);
  known = select(known, vec2u(0x885a308du, 0x3243f6a8u), isPast.w);
  let isBack = isSteep != x.negative;
  let axis = select(select(vec2u(), cl_wide_pi.digits, x.negative), cl_ulong_shift_right(cl_wide_pi.digits, 1u), isSteep);
  let start = cl_wide(cl_long_add(axis, cl_long_negate_if(known, isBack)), 1, false);
  let angle = cl_wide_add_smaller(start, cl_wide_negate_if(cl_wide_small_atan(u), isBack));
  return cl_wide(angle.digits, select(angle.exponent, 2 * cl_far, cl_wide_is_nan(x) | cl_wide_is_nan(y)), y.negative);
}

// The inverse tangent.
fn cl_wide_atan(x: cl_wide) -> cl_wide {
  return cl_wide_atan2(x, cl_wide_one);
}

// sqrt(1 - x^2), accurate near 1.
fn cl_wide_other_leg(x: cl_wide) -> cl_wide {
  return cl_wide_sqrt(cl_wide_multiply(cl_wide_subtract(cl_wide_one, x), cl_wide_add(cl_wide_one, x)));
}

// The inverse sine.
fn cl_wide_asin(x: cl_wide) -> cl_wide {
  return cl_wide_atan2(x, cl_wide_other_leg(x));
}

// The inverse cosine.
fn cl_wide_acos(x: cl_wide) -> cl_wide {
  return cl_wide_atan2(cl_wide_other_leg(x), x);
}

// An angle in radians as half turns.
fn cl_wide_half_turns(angle: cl_wide) -> cl_wide {
  return cl_wide_multiply(angle, cl_wide(vec2u(0x4e44152au, 0xa2f9836eu), -2, false));
}

// asin(x) / pi.
fn cl_wide_asinpi(x: cl_wide) -> cl_wide {
  return cl_wide_half_turns(cl_wide_asin(x));
}

// acos(x) / pi.
fn cl_wide_acospi(x: cl_wide) -> cl_wide {
  return cl_wide_half_turns(cl_wide_acos(x));
}

// atan(x) / pi.
fn cl_wide_atanpi(x: cl_wide) -> cl_wide {
  return cl_wide_half_turns(cl_wide_atan(x));
}

// atan2(y, x) / pi.
fn cl_wide_atan2pi(y: cl_wide, x: cl_wide) -> cl_wide {
  return cl_wide_half_turns(cl_wide_atan2(y, x));
}

// Radians as degrees.
fn cl_wide_degrees(x: cl_wide) -> cl_wide {
  return cl_wide_multiply(x, cl_wide(vec2u(0x1e0fbdc3u, 0xe52ee0d3u), 5, false));
}

// Degrees as radians.
fn cl_wide_radians(x: cl_wide) -> cl_wide {
  return cl_wide_multiply(x, cl_wide(vec2u(0x94e9c8aeu, 0x8efa3512u), -6, false));
}
