// Exponentials, logarithms and powers on cl_wide, whose spare digits absorb the errors of plain formulas. An
// exponential is good to about 55 digits, and a logarithm to 60, since a power magnifies its error.

// The natural logarithm of 2.
const cl_wide_ln2 = cl_wide(vec2u(0xd1cf79acu, 0xb17217f7u), -1, false);

// The logarithm of e to base 2.
const cl_wide_log2_e = cl_wide(vec2u(0x5c17f0bcu, 0xb8aa3b29u), 0, false);

// The same in pieces.
const cl_fixed_log2_e = vec4i(12257, 2784, 1893, 23637);

// A power as 2^(whole + y / 2), which is 2^whole (1 + y * slope).
struct cl_wide_power {
  value: cl_wide,
  whole: i32,
  slope: vec3i,
}

// A base to the power x, given the pieces of its log2 and one piece more. From 4096 the result is merely huge or tiny.
fn cl_wide_exponential(x: cl_wide, base: vec4i, beyond: i32) -> cl_wide_power {
  // Twice |x| has a whole piece and four after the point.
  let exponent = min(x.exponent, 12);
  let lowered = cl_ulong_shift_right(x.digits, min(u32(2 - exponent), 63u));
  let fraction = select(lowered, cl_long_shift_left(x.digits, u32(exponent - 2) & 31u), exponent > 2);
  let units = i32((x.digits.y >> 1u) >> (min(u32(29 - exponent), 31u) & 31u));
  let product = cl_fixed_product(cl_fixed_from_long(fraction & vec2u(0xffffffffu, 0xfffffffu)), base);
  let sign = select(1, -1, x.negative);
  let twice = cl_fixed_carried(sign * (product + units * base.xyz + vec3i((units * beyond + 0x3fff) >> 14u, 0, 0)));
  let top = twice.w + sign * units * base.w;
  let whole = (top + 0x4000) >> 15u;
  let y = vec4i(twice.xyz, top - whole * 0x8000);
  var sum = vec3i(62698, 0, 0);
  sum = vec3i(1990757, 0, 0) + cl_fixed_times30(sum, y);
  sum = vec3i(57297399, 0, 0) + cl_fixed_times30(sum, y);
  sum = vec3i(1487926559, 0, 0) + cl_fixed_times30(sum, y);
  sum = vec3i(12701, 2096319, 0) + cl_fixed_times30(sum, y);
  sum = vec3i(1209, 42340902, 0) + cl_fixed_times44(sum, y);
  sum = vec3i(1322, 733020111, 0) + cl_fixed_times44(sum, y);
  sum = vec3i(192794864, 0, 645461) + cl_fixed_times44(sum, y);
  sum = vec3i(96544817, 0, 7449635) + cl_fixed_times58(sum, y);
  sum = vec3i(252021554, 0, 64485311) + cl_fixed_times58(sum, y);
  sum = vec3i(262381300, 0, 372130558) + cl_fixed_times58(sum, y);
  let digits = cl_long_from_fixed(vec3i(2, 0, 1 << 30u) + cl_fixed_times58(sum, y));
  let value = cl_wide_normalised(digits, whole + 1, false);
  return cl_wide_power(cl_wide(value.digits, select(value.exponent, x.exponent, cl_wide_is_nan(x)), false), whole, sum);
}

// 2^x.
fn cl_wide_exp2(x: cl_wide) -> cl_wide {
  return cl_wide_exponential(x, vec4i(0, 0, 0, 0x4000), 0).value;
}

// e^x.
fn cl_wide_exp(x: cl_wide) -> cl_wide {
  return cl_wide_exponential(x, cl_fixed_log2_e, 7647).value;
}

// 10^x.
fn cl_wide_exp10(x: cl_wide) -> cl_wide {
  return cl_wide_exponential(x, vec4i(11819, 15569, 7698, 54426), 15945).value;
}

// e^x - 1, accurate near 0.
fn cl_wide_expm1(x: cl_wide) -> cl_wide {
  let power = cl_wide_exponential(x, cl_fixed_log2_e, 7647);
  let near = cl_wide_times_fixed(cl_wide_scale(x, 1), vec3i(2, 0, 0) + cl_fixed_times58(power.slope, cl_fixed_log2_e));
  return cl_wide_select(cl_wide_subtract(power.value, cl_wide_one), near, power.whole == 0);
}

// A number as 2^power * m, with m between sqrt(0.5) and sqrt(2). It holds m - 1 and m + 1.
struct cl_wide_octave {
  power: i32,
  less: cl_wide,
  more: cl_wide,
}

// Takes an ordinary x apart for a logarithm.
fn cl_wide_octave_of(x: cl_wide) -> cl_wide_octave {
  let isHigh = x.digits.y > 0xb504f333u;
  let less = cl_wide_make(select(x.digits ^ cl_top_bit, cl_long_negate(x.digits), isHigh), -i32(isHigh), isHigh);
  let more = cl_ulong_shift_right(x.digits, 1u) + vec2u(0u, select(0x40000000u, 0x80000000u, isHigh));
  return cl_wide_octave(x.exponent + i32(isHigh), less, cl_wide(more, i32(!isHigh), false));
}

// log(m), which is 2 atanh((m - 1) / (m + 1)).
fn cl_wide_octave_log(octave: cl_wide_octave) -> cl_wide {
  let digits = cl_digits_quotient(octave.less.digits, octave.more.digits);
  let twice = cl_wide_normalised(digits, octave.less.exponent - octave.more.exponent + 1, octave.less.negative);
  let z = cl_fixed_square(twice, 1);
  var sum = vec3i(140519917, 0, 0);
  sum = vec3i(14072, 139132, 0) + cl_fixed_times30(sum, z);
  sum = vec3i(14018, 2581382, 0) + cl_fixed_times44(sum, z);
  sum = vec3i(16070, 48806385, 0) + cl_fixed_times44(sum, z);
  sum = vec3i(2896, 954437184, 0) + cl_fixed_times44(sum, z);
  sum = vec3i(153384644, 0, 1198372) + cl_fixed_times44(sum, z);
  sum = vec3i(161061433, 0, 26843545) + cl_fixed_times58(sum, z);
  sum = vec3i(178956971, 0, 715827882) + cl_fixed_times58(sum, z);
  return cl_wide_grown(twice, cl_fixed_times58(sum, z));
}

// A logarithm of x from that of its m. `unit` is that of 2, with 64 bits after the point, or 0 for 1.
fn cl_wide_logarithm(x: cl_wide, power: i32, part: cl_wide, unit: vec2u) -> cl_wide {
  let octaves = cl_wide_normalised(vec2u(0u, u32(abs(power)) << 16u), 15, power < 0);
  let digits = select(cl_ulong_times_fraction(unit, octaves.digits.y >> 16u), octaves.digits, unit.y == 0u);
  let sum = cl_wide_add_smaller(cl_wide(digits, octaves.exponent, octaves.negative), part);
  let limit = select(abs(x.exponent), 2 * cl_far, x.negative & !cl_wide_is_zero(x));
  return cl_wide_select(cl_wide(cl_top_bit, limit, cl_wide_is_zero(x)), sum, cl_wide_is_ordinary(x) & !x.negative);
}

// The logarithm of x to base 2.
fn cl_wide_log2(x: cl_wide) -> cl_wide {
  let octave = cl_wide_octave_of(x);
  return cl_wide_logarithm(x, octave.power, cl_wide_multiply(cl_wide_octave_log(octave), cl_wide_log2_e), vec2u());
}

// The natural logarithm of x.
fn cl_wide_log(x: cl_wide) -> cl_wide {
  let octave = cl_wide_octave_of(x);
  return cl_wide_logarithm(x, octave.power, cl_wide_octave_log(octave), cl_wide_ln2.digits);
}

// The logarithm of x to base 10.
fn cl_wide_log10(x: cl_wide) -> cl_wide {
  return cl_wide_times_fixed(cl_wide_scale(cl_wide_log(x), -1), vec3i(81568198, 0, 932640298));
}

// log(1 + x). Near 0, x itself is m - 1, and has digits that the sum has lost.
fn cl_wide_log1p(x: cl_wide) -> cl_wide {
  let sum = cl_wide_add(x, cl_wide_one);
  var octave = cl_wide_octave_of(sum);
  octave.less = cl_wide_select(octave.less, x, octave.power == 0);
  return cl_wide_logarithm(sum, octave.power, cl_wide_octave_log(octave), cl_wide_ln2.digits);
}

// x^y as 2^(y log2(x)), which leaves 0^0 and a negative x undefined.
fn cl_wide_powr(x: cl_wide, y: cl_wide) -> cl_wide {
  return cl_wide_exp2(cl_wide_multiply(y, cl_wide_log2(x)));
}

// x^y, with C's special cases.
fn cl_wide_pow(x: cl_wide, y: cl_wide) -> cl_wide {
  var power = cl_wide_powr(cl_wide_abs(x), y);
  if (x.negative) {
    power.negative = cl_wide_is_odd(y);
    power = cl_wide_select(power, cl_wide_undefined, cl_wide_is_ordinary(x) & !cl_wide_is_whole(y));
  }
  let isUnit = (x.exponent == 0) & all(x.digits == cl_top_bit);
  return cl_wide_select(power, cl_wide_one, cl_wide_is_zero(y) | (isUnit & (!x.negative | cl_wide_is_infinite(y))));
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

// The cube root of x. With powers of 8 taken out, the logarithm keeps its digits after the point.
fn cl_wide_cbrt(x: cl_wide) -> cl_wide {
  let power = x.exponent / 3;
  return cl_wide_scale(cl_wide_rootn(cl_wide_scale(x, -3 * power), 3), power);
}

// 1 / sqrt(x).
fn cl_wide_rsqrt(x: cl_wide) -> cl_wide {
  return cl_wide_root(x, true);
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
