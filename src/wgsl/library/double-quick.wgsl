// The tuned form calls cl_quick_f in place of cl_f. Each takes a short way for the usual numbers, and otherwise calls the
// general routine. The bits are the same; the code is longer for a driver to build. None returns early, which would
// cost a second branch.

// The 53 digits of a normal double.
fn cl_double_digits(x: vec2u) -> vec2u {
  return vec2u(x.x, (x.y & 0xfffffu) | 0x100000u);
}

// Those digits in pieces of 15, lowest first. Sums of their products fit a word, so they need no carries.
fn cl_double_pieces(x: vec2u) -> vec4u {
  return vec4u(x.x & 0x7fffu, (x.x >> 15u) & 0x7fffu, ((x.x >> 30u) | (x.y << 2u)) & 0x7fffu, ((x.y >> 13u) & 0x7fu) | 0x80u);
}

// The lower 26 of those digits followed by 3 zeros, and the upper 27. The room above them takes the place of a carry.
fn cl_double_halves(x: vec2u) -> vec2u {
  return vec2u((x.x << 3u) & 0x1fffffffu, (((x.y << 6u) | (x.x >> 26u)) & 0x3ffffffu) | 0x4000000u);
}

// Whether both exponents are within 510 of 0, so that the product and the quotient are normal.
fn cl_double_are_moderate(a: vec2u, b: vec2u) -> bool {
  return max(a.y * 2u - (513u << 21u), b.y * 2u - (513u << 21u)) < (1021u << 21u);
}

// Rounds 31 upper digits, 22 lower ones and `spare` more. `top` is the sign, and one less than the exponent field.
fn cl_double_rounded(top: u32, upper: u32, lower: u32, spare: u32) -> vec2u {
  let rounded = lower + (1u << (spare - 1u)) - 1u + ((lower >> spare) & 1u);
  return vec2u((upper << 22u) + (rounded >> spare), top + ((upper + (rounded >> (22u + spare))) >> 10u));
}

// A product of digits, in columns 15 places apart. Each of the first three has been carried into the next.
struct cl_double_columns {
  low: vec4u,
  high: vec2u,
}

// Multiplies the digits of two normal doubles.
fn cl_double_columns_of(a: vec2u, b: vec2u) -> cl_double_columns {
  let x = cl_double_pieces(a);
  let y = cl_double_pieces(b);
  let column0 = x.x * y.x;
  let column1 = x.x * y.y + x.y * y.x + (column0 >> 15u);
  let column2 = x.x * y.z + x.y * y.y + x.z * y.x + (column1 >> 15u);
  let column3 = x.x * y.w + x.y * y.z + x.z * y.y + x.w * y.x + (column2 >> 15u);
  let column4 = x.y * y.w + x.z * y.z + x.w * y.y;
  let column5 = (x.w * 0x8000u + x.z) * y.w + x.w * y.z;
  return cl_double_columns(vec4u(column0, column1, column2, column3), vec2u(column4, column5));
}

// a * b for doubles.
fn cl_quick_double_multiply(a: vec2u, b: vec2u) -> vec2u {
  let c = cl_double_columns_of(a, b);
  let carried = c.high.x + (c.low.w >> 15u);
  let grows = (c.high.y + (carried >> 15u)) >> 30u;
  let scale = 2u - grows;
  let lower = (((c.high.x * 0x8000u + c.low.w) * scale) & 0x3fffffffu) | min((c.low.x | c.low.y | c.low.z) << 17u, 1u);
  let top = (a.y & 0xfff00000u) + (b.y & 0xfff00000u) + (grows - 1024u) * 0x100000u;
  var product = cl_double_rounded(top, c.high.y * scale + (carried >> ((14u + grows) & 31u)), lower, 8u);
  if (!cl_double_are_moderate(a, b)) {
    product = vec2u(0u, (a.y ^ b.y) & 0x80000000u);
    let isZero = (cl_double_is_zero(a) & cl_double_isfinite(b)) | (cl_double_is_zero(b) & cl_double_isfinite(a));
    if (!isZero) { product = cl_double_multiply(a, b); }
  }
  return product;
}

// a + b for doubles. The short way is for exponents within 29 of each other, and a sum that keeps its upper half.
fn cl_quick_double_add(a: vec2u, b: vec2u) -> vec2u {
  // As floats, the upper words compare in one instruction. A wrong order fails the test below.
  let swap = abs(bitcast<f32>(a.y)) < abs(bitcast<f32>(b.y));
  let large = select(a, b, swap);
  let small = select(b, a, swap);
  // It holds the gap between the exponents, below a bit that is set if the signs differ.
  let apart = (large.y | 0xfffffu) - small.y;
  let gap = (apart >> 20u) & 31u;
  let raise = 0x20000000u >> gap;
  let x = cl_double_halves(large);
  let y = cl_double_halves(small);
  let aligned = ((y.y * raise) & 0x1fffffffu) | (y.x >> gap) | min((small.x << 6u) * raise, 1u);
  let sign = (i32(apart) >> 31u) | 1;
  let low = i32(x.x) + sign * i32(aligned);
  let high = u32(max(i32(x.y) + sign * i32(y.y >> gap) + (low >> 29u), 0));
  // Its lowest 5 bits are one less than the place of the leading digit, unless the conversion has rounded up.
  let field = bitcast<u32>(f32(high)) >> 23u;
  let scale = 0x20000000u >> (field & 31u);
  let upper = high * scale + ((u32(low) & 0x1fffffffu) >> (field & 31u));
  let top = (large.y & 0xfff00000u) + (field - 154u) * 0x100000u;
  var sum = cl_double_rounded(top, upper, (u32(low) * scale) & 0x1fffffffu, 7u);
  if ((upper < 0x40000000u) | (apart * 2u >= (30u << 21u)) | (large.y * 2u - (64u << 21u) >= (1982u << 21u))) {
    sum = vec2u(large.x, select(large.y, a.y & b.y, cl_double_is_zero(large)));
    if (!cl_double_is_zero(small)) { sum = cl_double_add(a, b); }
  }
  return sum;
}

// a - b for doubles.
fn cl_quick_double_subtract(a: vec2u, b: vec2u) -> vec2u {
  return cl_quick_double_add(a, b ^ cl_top_bit);
}

// a * b + c for doubles, in three words of 30 digits. Only the product can lose any, and its lowest keeps their trace.
// The short way is for terms within 30 places of each other, or a zero c, and a sum that cancels at most 22.
fn cl_quick_double_fma(a: vec2u, b: vec2u, c: vec2u) -> vec2u {
  let p = cl_double_columns_of(a, b);
  let lowest = ((p.low.z & 0x7fffu) << 15u) | (p.low.y & 0x7fffu) | min(p.low.x << 17u, 1u);
  let highest = p.high.y + ((p.high.x + (p.low.w >> 15u)) >> 15u);
  let product = vec3u(lowest, (p.high.x * 0x8000u + p.low.w) & 0x3fffffffu, highest);
  let isAlone = cl_double_is_zero(c);
  let addend = vec3u(0u, (c.x << 8u) & 0x3fffffffu, select(cl_double_top_digits(c).y >> 1u, 0u, isAlone));
  let fields = vec3i((vec3u(a.y, b.y, c.y) >> vec3u(20u)) & vec3u(0x7ffu));
  let productField = fields.x + fields.y - 1022;
  let swap = productField < fields.z;
  let gap = select(u32(abs(productField - fields.z)), 0u, isAlone);
  let large = vec3i(select(product, addend, swap));
  let small = select(addend, product, swap);
  let lost = (small * (0x40000000u >> (gap & 31u))) & vec3u(0x3fffffffu);
  let aligned = vec3i((small >> vec3u(gap & 31u)) | vec3u(lost.y | min(lost.x, 1u), lost.z, 0u));
  let isOpposed = (a.y ^ b.y ^ c.y) >= 0x80000000u;
  let turns = isOpposed & (large.z < aligned.z);
  let words = large * select(1, -1, turns) + aligned * select(1, -1, isOpposed != turns);
  let middle = words.y + (words.x >> 30u);
  let high = u32(words.z + (middle >> 30u));
  let shift = cl_spare_places(high);
  let low = u32(words.x) << 2u;
  let lower = (u32(middle) << 2u) | (low >> 30u);
  let kept = (vec2u(lower, high) << vec2u(shift)) | ((vec2u(low << 2u, lower) >> vec2u(1u)) >> vec2u(31u - shift));
  let digits = vec2u(kept.x | min((low << 2u) << shift, 1u), kept.y);
  let exponent = max(productField, fields.z) - 1022 - i32(shift);
  let negative = cl_long_is_negative(select(a ^ b, c, swap)) != turns;
  var sum = cl_double_from_normal(cl_wide(digits, exponent, negative));
  let isUsual = cl_double_are_moderate(a, b) & (gap <= 30u) & (high + 1u > 256u) & (u32(exponent + 960) < 1920u);
  if (!isUsual) { sum = cl_double_fma(a, b, c); }
  return sum;
}

// a / b for doubles. A normal quotient never lies halfway between two doubles, so rounding needs only one more digit.
fn cl_quick_double_divide(a: vec2u, b: vec2u) -> vec2u {
  let digits = cl_digits_quotient(cl_double_top_digits(a), cl_double_top_digits(b));
  let grows = digits.y >> 31u;
  let top = (a.y & 0xfff00000u) - (b.y & 0xfff00000u) + (grows + 1021u) * 0x100000u;
  let lower = ((digits.x >> 9u) >> (grows & 31u)) + 1u;
  let upper = digits.y * (2u - grows);
  var quotient = vec2u((upper << 21u) + (lower >> 1u), top + ((upper + (lower >> 22u)) >> 11u));
  if (!cl_double_are_moderate(a, b)) {
    quotient = vec2u(0u, (a.y ^ b.y) & 0x80000000u);
    if (!(cl_double_is_zero(a) & cl_double_isnormal(b))) { quotient = cl_double_divide(a, b); }
  }
  return quotient;
}

// A root with 17 more digits, of which a float gives the estimate.
fn cl_double_root_step(root: vec2u, more: f32) -> vec2u {
  return cl_long_add(cl_long_shift_left(root, 17u), cl_long_from_int(i32(floor(more))));
}

// The square root: 19 digits from a float's, and two of Newton's steps. The nearest is then their result or the next.
fn cl_quick_double_sqrt(a: vec2u) -> vec2u {
  let square = cl_long_shift_left(cl_double_digits(a), (~a.y >> 20u) & 1u);
  let rough = f32(cl_ulong_shift_right(square, 22u).x) * 0x1p-30;
  let inverse = inverseSqrt(rough);
  let first = u32(rough * inverse * 0x1p+18);
  let firstRest = i32(cl_ulong_shift_right(square, 6u).x - ((first * first) << 10u));
  let second = cl_double_root_step(vec2u(first, 0u), f32(firstRest) * inverse * 0x1p-12);
  let secondRest = cl_long_subtract(cl_long_shift_left(square, 18u), cl_long_multiply(second, second));
  let third = cl_double_root_step(second, f32(i32(cl_ulong_shift_right(secondRest, 8u).x)) * inverse * 0x1p-11);
  let next = cl_long_add(third, vec2u(1u, 0u));
  let isLow = i32(cl_long_multiply(third, next).y - (square.x << 20u)) < 0;
  var root = select(third, next, isLow) + vec2u(0u, (((a.y >> 20u) + 1021u) >> 1u) << 20u);
  if (a.y - 0x100000u >= 0x7fe00000u) {
    root = a;
    if (!cl_double_is_zero(a)) { root = cl_double_sqrt(a); }
  }
  return root;
}

// Unpacks a double.
fn cl_quick_wide_from_double(x: vec2u) -> cl_wide {
  var wide = cl_wide(cl_double_top_digits(x), i32((x.y >> 20u) & 0x7ffu) - 1023, cl_long_is_negative(x));
  if (u32(wide.exponent + 1022) > 2045u) { wide = cl_wide_from_double(x); }
  return wide;
}

// The double nearest to x.
fn cl_quick_double_from_wide(x: cl_wide) -> vec2u {
  var nearest = cl_double_from_normal(x);
  if (u32(x.exponent + 1022) > 2045u) { nearest = cl_double_from_wide(x); }
  return nearest;
}

// A float as a double.
fn cl_quick_double_from_float(x: f32) -> vec2u {
  let bits = bitcast<u32>(x);
  let isZero = cl_magnitude(x) == 0u;
  var wide = vec2u(bits << 29u, (u32(i32(bits) >> 3u) & 0x8fffffffu) + select(0x38000000u, 0u, isZero));
  if (!(cl_isnormal(x) | isZero)) { wide = cl_double_from_float(x); }
  return wide;
}

// The float nearest to a double.
fn cl_quick_float_from_double(x: vec2u) -> f32 {
  let kept = ((x.y << 3u) | (x.x >> 29u)) + 0x40000000u;
  let size = select(kept + u32(((x.x << 3u) | (kept & 1u)) > 0x80000000u), 0u, x.y * 2u == 0u);
  var nearest = bitcast<f32>(size | (x.y & 0x80000000u));
  if ((x.y * 2u - (897u << 21u) >= (254u << 21u)) & (x.y * 2u != 0u)) { nearest = cl_float_from_double(x); }
  return nearest;
}
