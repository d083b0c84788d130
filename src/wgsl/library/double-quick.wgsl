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

// Whether a double is 0 or -0.
fn cl_double_is_zero(x: vec2u) -> bool {
  return ((x.y & 0x7fffffffu) | x.x) == 0u;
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

// a * b for doubles.
fn cl_quick_double_multiply(a: vec2u, b: vec2u) -> vec2u {
  let x = cl_double_pieces(a);
  let y = cl_double_pieces(b);
  let column0 = x.x * y.x;
  let column1 = x.x * y.y + x.y * y.x + (column0 >> 15u);
  let column2 = x.x * y.z + x.y * y.y + x.z * y.x + (column1 >> 15u);
  let column3 = x.x * y.w + x.y * y.z + x.z * y.y + x.w * y.x + (column2 >> 15u);
  let column4 = x.y * y.w + x.z * y.z + x.w * y.y;
  let column5 = (x.w * 0x8000u + x.z) * y.w + x.w * y.z;
  let carried = column4 + (column3 >> 15u);
  let grows = (column5 + (carried >> 15u)) >> 30u;
  let scale = 2u - grows;
  let lower = (((column4 * 0x8000u + column3) * scale) & 0x3fffffffu) | min((column0 | column1 | column2) << 17u, 1u);
  let top = (a.y & 0xfff00000u) + (b.y & 0xfff00000u) + (grows - 1024u) * 0x100000u;
  var product = cl_double_rounded(top, column5 * scale + (carried >> ((14u + grows) & 31u)), lower, 8u);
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

// The next 18 digits of a quotient, at most 1 too low, and then the rest, which stays below twice the divisor.
fn cl_double_quotient_step(rest: vec2u, divisor: vec2u, scale: f32) -> vec3u {
  let part = u32(f32((rest.y << 9u) | (rest.x >> 23u)) * scale);
  let shifted = vec2u(rest.x << 18u, (rest.y << 18u) | (rest.x >> 14u));
  return vec3u(part, cl_long_subtract(shifted, cl_long_multiply(vec2u(part, 0u), divisor)));
}

// a / b for doubles. A normal quotient never lies halfway between two doubles, so rounding needs only one more digit.
fn cl_quick_double_divide(a: vec2u, b: vec2u) -> vec2u {
  let divisor = cl_double_digits(b);
  let dividend = cl_double_digits(a);
  let isLess = cl_ulong_less(dividend, divisor);
  // It is 2^18 less 7 parts in 2^23, which outweighs the errors of two conversions, the division and a product.
  let scale = 0x1.ffffe4p+17 / f32((divisor.y << 9u) | (divisor.x >> 23u));
  let first = cl_double_quotient_step(select(dividend, cl_long_add(dividend, dividend), isLess), divisor, scale);
  let second = cl_double_quotient_step(first.yz, divisor, scale);
  let third = cl_double_quotient_step(second.yz, divisor, scale);
  let low = third.x + select(3u, 2u, cl_ulong_less(third.yz, divisor));
  let middle = second.x + (low >> 18u);
  let top = (a.y & 0xfff00000u) - (b.y & 0xfff00000u) + select(1022u << 20u, 1021u << 20u, isLess);
  var quotient = vec2u((middle << 16u) | ((low >> 2u) & 0xffffu), top + (first.x << 2u) + (middle >> 16u));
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
