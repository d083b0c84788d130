// Built-ins that take numbers apart or round them, on cl_wide. They serve double, and float where it has no routine.

// x rounded to a whole number in the given mode.
fn cl_wide_integer(x: cl_wide, mode: i32) -> cl_wide {
  return cl_wide_select(cl_wide_make(cl_wide_whole_part(x, mode), 63, x.negative), x, x.exponent >= 63);
}

// The whole number at or below x.
fn cl_wide_floor(x: cl_wide) -> cl_wide {
  return cl_wide_integer(x, cl_rtn);
}

// x without its fraction.
fn cl_wide_trunc(x: cl_wide) -> cl_wide {
  return cl_wide_integer(x, cl_rtz);
}

// The nearest whole number, and the even one of two.
fn cl_wide_rint(x: cl_wide) -> cl_wide {
  return cl_wide_integer(x, cl_rte);
}

// Whether x is a whole number or an infinity.
fn cl_wide_is_whole(x: cl_wide) -> bool {
  return !cl_wide_is_smaller(cl_wide_trunc(x), x);
}

// Whether x is an odd whole number.
fn cl_wide_is_odd(x: cl_wide) -> bool {
  return (x.exponent >= 0) & (x.exponent <= 63) & all(cl_long_shift_left(x.digits, u32(x.exponent)) == cl_top_bit);
}

// The fraction of x, with its sign.
fn cl_wide_modf(x: cl_wide) -> cl_wide {
  let fraction = cl_wide_select(cl_wide_subtract(x, cl_wide_trunc(x)), cl_wide_zero, cl_wide_is_infinite(x));
  return cl_wide_signed(fraction, x.negative);
}

// x scaled by a power of two into [0.5, 1).
fn cl_wide_frexp(x: cl_wide) -> cl_wide {
  return cl_wide_scale(x, -1 - x.exponent);
}

// The power of two that frexp takes out of x.
fn cl_wide_frexp_exponent(x: cl_wide) -> i32 {
  return select(0, x.exponent + 1, cl_wide_is_ordinary(x));
}

// x * 2^power, for any power.
fn cl_wide_ldexp(x: cl_wide, power: i32) -> cl_wide {
  return cl_wide_scale(x, clamp(power, -4096, 4096));
}

// The exponent of x: INT_MIN for zero, and INT_MAX for an infinity or NaN.
fn cl_wide_ilogb(x: cl_wide) -> i32 {
  return select((x.exponent >> 31u) ^ 0x7fffffff, x.exponent, cl_wide_is_ordinary(x));
}

// The exponent of x as a floating-point number.
fn cl_wide_logb(x: cl_wide) -> cl_wide {
  let special = cl_wide(cl_top_bit, abs(x.exponent), cl_wide_is_zero(x));
  return cl_wide_select(special, cl_wide_from_int(x.exponent), cl_wide_is_ordinary(x));
}

// What is left of a division, and the lowest bits of its whole quotient.
struct cl_wide_remains {
  rest: cl_wide,
  quotient: u32,
}

// Divides |x| by |y| exactly, one bit at a time.
fn cl_wide_divide_whole(x: cl_wide, y: cl_wide) -> cl_wide_remains {
  if ((x.exponent >= cl_far) | cl_wide_is_nan(y) | cl_wide_is_zero(y)) {
    return cl_wide_remains(cl_wide_undefined, 0u);
  }
  if (x.exponent < y.exponent) { return cl_wide_remains(cl_wide_abs(x), 0u); }
  let divisor = cl_ulong_shift_right(y.digits, 1u);
  var rest = cl_ulong_shift_right(x.digits, 2u);
  var quotient = 0u;
  for (var place = y.exponent; place <= x.exponent; place++) {
    rest = cl_long_add(rest, rest);
    let fits = !cl_ulong_less(rest, divisor);
    rest = select(rest, cl_long_subtract(rest, divisor), fits);
    quotient = 2u * quotient + u32(fits);
  }
  return cl_wide_remains(cl_wide_make(rest, y.exponent + 1, false), quotient);
}

// x - y * trunc(x / y), exactly.
fn cl_wide_fmod(x: cl_wide, y: cl_wide) -> cl_wide {
  return cl_wide_signed(cl_wide_divide_whole(x, y).rest, x.negative);
}

// Divides |x| by |y| with the quotient rounded to the nearest, and to the even one of two.
fn cl_wide_divide_nearest(x: cl_wide, y: cl_wide) -> cl_wide_remains {
  let whole = cl_wide_divide_whole(x, y);
  let twice = cl_wide_scale(whole.rest, 1);
  let goesUp = select(cl_wide_is_smaller(y, twice), !cl_wide_is_smaller(twice, y), (whole.quotient & 1u) == 1u);
  if (!goesUp | cl_wide_is_nan(twice)) { return whole; }
  return cl_wide_remains(cl_wide_subtract(whole.rest, cl_wide_abs(y)), whole.quotient + 1u);
}

// x - y * rint(x / y), exactly.
fn cl_wide_remainder(x: cl_wide, y: cl_wide) -> cl_wide {
  return cl_wide_negate_if(cl_wide_divide_nearest(x, y).rest, x.negative);
}

// The lowest seven bits of rint(x / y), with its sign.
fn cl_wide_remquo_quotient(x: cl_wide, y: cl_wide) -> i32 {
  let bits = i32(cl_wide_divide_nearest(x, y).quotient & 0x7fu);
  return select(bits, -bits, x.negative != y.negative);
}

// 1 or -1 by the sign of x. Zero stays as it is, and NaN gives 0.
fn cl_wide_sign(x: cl_wide) -> cl_wide {
  let unit = cl_wide_select(cl_wide_signed(cl_wide_one, x.negative), x, cl_wide_is_zero(x));
  return cl_wide_select(unit, cl_wide_zero, cl_wide_is_nan(x));
}

// x + (y - x) * amount.
fn cl_wide_mix(x: cl_wide, y: cl_wide, amount: cl_wide) -> cl_wide {
  return cl_wide_mad(cl_wide_subtract(y, x), amount, x);
}

// A smooth rise from 0 at low to 1 at high.
fn cl_wide_smoothstep(low: cl_wide, high: cl_wide, x: cl_wide) -> cl_wide {
  let ratio = cl_wide_divide(cl_wide_subtract(x, low), cl_wide_subtract(high, low));
  let t = cl_wide_select(cl_wide_select(ratio, cl_wide_one, ratio.exponent >= 0), cl_wide_zero, ratio.negative);
  return cl_wide_multiply(cl_wide_multiply(t, t), cl_wide_subtract(cl_wide_from_int(3), cl_wide_scale(t, 1)));
}
