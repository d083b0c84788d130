// long and ulong are a vec2u: the low word, then the high word. ulong shares cl_long_... where the sign is irrelevant.
// Shift counts are masked everywhere: WGSL takes them modulo 32, but Firefox's compiler leaves that to the driver.
// A driver's compile time grows with each call that it inlines, so the routines used most call few others.

// An int widened to a long.
fn cl_long_from_int(a: i32) -> vec2u {
  return vec2u(u32(a), u32(a >> 31u));
}

// a + b in 64 bits.
fn cl_long_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

// a - b in 64 bits.
fn cl_long_subtract(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

// -a in 64 bits.
fn cl_long_negate(a: vec2u) -> vec2u {
  return cl_long_negate_if(a, true);
}

// Whether the sign bit of a long or a double is set.
fn cl_long_is_negative(a: vec2u) -> bool {
  return a.y >= 0x80000000u;
}

// -a if the condition holds, and otherwise a.
fn cl_long_negate_if(a: vec2u, condition: bool) -> vec2u {
  return select(a, vec2u(0u - a.x, ~a.y + u32(a.x == 0u)), condition);
}

// |a|, as a ulong.
fn cl_long_abs(a: vec2u) -> vec2u {
  return cl_long_negate_if(a, cl_long_is_negative(a));
}

// All 64 bits of the product of two uints. The low word shows what the product of the low halves carries.
fn cl_uint_product(a: u32, b: u32) -> vec2u {
  let low = a * b;
  let first = (a >> 16u) * (b & 0xffffu) + (~low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return vec2u(low, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

// a * b in 64 bits.
fn cl_long_multiply(a: vec2u, b: vec2u) -> vec2u {
  return cl_uint_product(a.x, b.x) + vec2u(0u, a.x * b.y + a.y * b.x);
}

// a * b + c in 64 bits, for a constant b. Where the halves of its low word add up to less than 2^16, so do the middle
// terms to less than 2^32. Where they do not, those of -b do, and the result is also ~a * -b + c - b.
fn cl_long_multiply_add(a: vec2u, b: vec2u, c: vec2u) -> vec2u {
  let flips = (b.x >> 16u) + (b.x & 0xffffu) > 0xffffu;
  let x = select(a, ~a, flips);
  let y = cl_long_negate_if(b, flips);
  let z = select(c, cl_long_subtract(c, b), flips);
  let low = x.x * y.x + z.x;
  let middle = x.x * (y.x >> 16u) + (x.x >> 16u) * ((y.x & 0xffffu) - (y.x & 0xffff0000u)) + (z.x >> 16u) + (~low >> 16u);
  return vec2u(low, (x.x >> 16u) * (y.x >> 16u) + x.x * y.y + x.y * y.x + z.y + (middle >> 16u));
}

// All 128 bits of the product of two ulongs, lowest word first. Each lane multiplies one pair of words.
fn cl_ulong_product(a: vec2u, b: vec2u) -> vec4u {
  let mask = vec4u(0xffffu);
  let half = vec4u(16u);
  let x = a.xyxy;
  let y = b.xxyy;
  let low = x * y;
  let first = (x >> half) * (y & mask) + (~low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  let high = (x >> half) * (y >> half) + (first >> half) + (second >> half);
  let partial1 = high.x + low.y;
  let word1 = partial1 + low.z;
  let partial2 = high.y + u32(partial1 < low.y) + low.w;
  let word2 = partial2 + high.z + u32(word1 < low.z);
  return vec4u(low.x, word1, word2, high.w + u32(partial2 < low.w) + u32(word2 < partial2));
}

// a + b in 128 bits.
fn cl_quad_add(a: vec4u, b: vec4u) -> vec4u {
  let low = cl_long_add(a.xy, b.xy);
  let carry = vec2u(u32(cl_ulong_less(low, a.xy)), 0u);
  return vec4u(low, cl_long_add(cl_long_add(a.zw, b.zw), carry));
}

// a << count in 64 bits, for a count below 64.
fn cl_long_shift_left(a: vec2u, count: u32) -> vec2u {
  let shift = count & 31u;
  let low = a.x << shift;
  return select(vec2u(low, (a.y << shift) | ((a.x >> 1u) >> (31u - shift))), vec2u(0u, low), count >= 32u);
}

// a >> count for a ulong and a count below 64.
fn cl_ulong_shift_right(a: vec2u, count: u32) -> vec2u {
  let shift = count & 31u;
  let high = a.y >> shift;
  return select(vec2u((a.x >> shift) | ((a.y << 1u) << (31u - shift)), high), vec2u(high, 0u), count >= 32u);
}

// a >> count for a long and a count below 64.
fn cl_long_shift_right(a: vec2u, count: u32) -> vec2u {
  let signs = vec2u(u32(i32(a.y) >> 31u));
  return cl_ulong_shift_right(a ^ signs, count) ^ signs;
}

// a < b for ulongs.
fn cl_ulong_less(a: vec2u, b: vec2u) -> bool {
  return select((a.y < b.y), (a.x < b.x), a.y == b.y);
}

// a < b for longs.
fn cl_long_less(a: vec2u, b: vec2u) -> bool {
  return select((i32(a.y) < i32(b.y)), (a.x < b.x), a.y == b.y);
}

// The number of leading zero bits, from a float's exponent. WGSL's own count becomes a long chain of tests.
fn cl_leading_zeros(word: u32) -> u32 {
  // With the second bit cleared, rounding cannot carry into the exponent.
  return min(158u - (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u), 32u);
}

// The same in 64 bits.
fn cl_long_leading_zeros(a: vec2u) -> u32 {
  return cl_leading_zeros(select(a.y, a.x, a.y == 0u)) + select(0u, 32u, a.y == 0u);
}

// The quotient and the remainder of two ulongs, x / 0 being x as in WGSL. Each turn takes a float's low estimate.
fn cl_ulong_division(a: vec2u, b: vec2u) -> vec4u {
  if ((a.y | b.y) == 0u) { return vec4u(a.x / b.x, 0u, a.x % b.x, 0u); }
  if ((b.x | b.y) == 0u) { return vec4u(a, 0u, 0u); }
  let scale = 0.999998 / (f32(b.y) * 0x1p+32 + f32(b.x));
  var quotient = vec2u();
  var rest = a;
  for (var turn = 0; (turn < 8) & !cl_ulong_less(rest, b); turn++) {
    let estimate = max((f32(rest.y) * 0x1p+32 + f32(rest.x)) * scale, 1.0);
    let high = floor(estimate * 0x1p-32);
    let part = vec2u(u32(estimate - high * 0x1p+32), u32(high));
    rest = cl_long_subtract(rest, cl_long_multiply(part, b));
    quotient = cl_long_add(quotient, part);
  }
  return vec4u(quotient, rest);
}

// The quotient and the remainder of a ulong and a constant b, given (2^64 - 1) / b. The estimate is at most 1 too low.
fn cl_ulong_division_by(a: vec2u, b: vec2u, reciprocal: vec2u) -> vec4u {
  let estimate = cl_ulong_product(a, reciprocal).zw;
  let rest = cl_long_subtract(a, cl_long_multiply(estimate, b));
  return select(vec4u(cl_long_add(estimate, vec2u(1u, 0u)), cl_long_subtract(rest, b)), vec4u(estimate, rest), cl_ulong_less(rest, b));
}

// Brings 16 more digits down to a rest below 2b, and gives their quotient and the new rest. A float's estimate is at
// most 1 too low, and never too high.
fn cl_uint_division_step(rest: u32, digits: u32, b: u32) -> vec2u {
  let part = u32((f32(rest) * 65536.0 + f32(digits)) * (0x1.ffffcp-1 / f32(b)));
  return vec2u(part, ((rest << 16u) | digits) - part * b);
}

// The quotient and the remainder of a ulong and a constant b of at most 2^31, which need no product wider than a word.
fn cl_ulong_division_by_word(a: vec2u, b: vec2u) -> vec4u {
  let first = cl_uint_division_step(a.y % b.x, a.x >> 16u, b.x);
  let second = cl_uint_division_step(first.y, a.x & 0xffffu, b.x);
  let isLow = second.y >= b.x;
  return vec4u((first.x << 16u) + second.x + u32(isLow), a.y / b.x, second.y - select(0u, b.x, isLow), 0u);
}

// The quotient and the remainder of a long, from those of its magnitude.
fn cl_long_with_sign(both: vec4u, a: vec2u) -> vec4u {
  return vec4u(cl_long_negate_if(both.xy, cl_long_is_negative(a)), cl_long_negate_if(both.zw, cl_long_is_negative(a)));
}

// The quotient and the remainder of a long and a positive constant b, given (2^64 - 1) / b.
fn cl_long_division_by(a: vec2u, b: vec2u, reciprocal: vec2u) -> vec4u {
  return cl_long_with_sign(cl_ulong_division_by(cl_long_abs(a), b, reciprocal), a);
}

// The quotient and the remainder of a long and a positive constant of at most 2^31.
fn cl_long_division_by_word(a: vec2u, b: vec2u) -> vec4u {
  return cl_long_with_sign(cl_ulong_division_by_word(cl_long_abs(a), b), a);
}

// a / b for ulongs.
fn cl_ulong_divide(a: vec2u, b: vec2u) -> vec2u {
  return cl_ulong_division(a, b).xy;
}

// a % b for ulongs.
fn cl_ulong_modulo(a: vec2u, b: vec2u) -> vec2u {
  return cl_ulong_division(a, b).zw;
}

// a / b for longs.
fn cl_long_divide(a: vec2u, b: vec2u) -> vec2u {
  return cl_long_negate_if(cl_ulong_divide(cl_long_abs(a), cl_long_abs(b)), cl_long_is_negative(a ^ b));
}

// a % b for longs.
fn cl_long_modulo(a: vec2u, b: vec2u) -> vec2u {
  return cl_long_negate_if(cl_ulong_modulo(cl_long_abs(a), cl_long_abs(b)), cl_long_is_negative(a));
}
