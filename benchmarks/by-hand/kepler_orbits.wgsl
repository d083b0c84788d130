// Fewer operations than any faithful translation of kepler_orbits. A number is the sum of two floats in fixed point, as
// in epidemic_sweep.wgsl. It knows only numbers below 16, and computes a sine and its cosine together. Its results are
// within 2^-36, or no better than floats if fma is unfused.
@group(0) @binding(0) var<storage, read> orbits: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> places: array<vec2u>;

// The biases for numbers below 1, for angles and for lengths.
const UNIT = 3.0;
const ANGLE = 12.0;
const LENGTH = 48.0;

// Polynomials in the square of an angle. The last entry holds the two highest coefficients.
const SINE = array(
  vec2f(1.0, -4.288478e-15), vec2f(-0.16666675, 7.947336e-8), vec2f(0.008333445, -1.1127147e-7),
  vec2f(-1.9836426e-4, -4.837512e-8), vec2f(2.755527e-6, -2.4756483e-8),
);
const COSINE = array(
  vec2f(1.0, -5.567459e-14), vec2f(-0.5, 6.497102e-12), vec2f(0.041666746, -7.959574e-8),
  vec2f(-0.0013887882, -9.9815466e-8), vec2f(2.4798928e-5, -2.717333e-7),
);

// a * b, with its high part a multiple of the last place of `bias`. No driver can see that abs changes nothing, so none
// can cancel the bias, and it costs a GPU no instruction.
fn times(a: vec2f, b: vec2f, bias: f32) -> vec2f {
  let high = abs(fma(a.x, b.x, bias)) - bias;
  return vec2f(high, fma(a.y, b.x + b.y, fma(a.x, b.y, fma(a.x, b.x, -high))));
}

// The same number, with its high part rounded as in `times`.
fn settled(a: vec2f, bias: f32) -> vec2f {
  let high = abs(a.x + a.y + bias) - bias;
  return vec2f(high, fma(high, -1.0, a.x) + a.y);
}

fn quotient(a: vec2f, b: vec2f, bias: f32) -> vec2f {
  let inverse = 1.0 / (b.x + b.y);
  let high = abs(fma(a.x + a.y, inverse, bias)) - bias;
  return vec2f(high, fma(-high, b.y, fma(-high, b.x, a.x) + a.y) * inverse);
}

// Of a positive double, or 0.
fn unpacked(x: vec2u) -> vec2f {
  let high = bitcast<f32>(((max(x.y, 0x38000000u) << 3u) | (x.x >> 29u)) + 0x40000000u);
  return vec2f(high, f32(x.x << 3u) * 0x1p-55 * bitcast<f32>(bitcast<u32>(high) & 0x7f800000u));
}

fn packed(a: vec2f) -> vec2u {
  let size = abs(a.x + a.y);
  let parts = select(a, -a, a.x + a.y < 0.0);
  let bits = bitcast<u32>(size) - u32(size - parts.x > parts.y);
  let rest = fma(bitcast<f32>(bits), -1.0, parts.x) + parts.y;
  let low = min(u32(rest * 0x1p+52 * bitcast<f32>(0x7f000000u - (bits & 0x7f800000u))), 0x1fffffffu);
  return vec2u((bits << 29u) | low, ((bits >> 3u) + 0x38000000u) | (bitcast<u32>(a.x + a.y) & 0x80000000u));
}

fn root(a: vec2f) -> vec2f {
  let inverse = inverseSqrt(a.x + a.y);
  let high = abs((a.x + a.y) * inverse);
  return vec2f(high, (fma(-high, high, a.x) + a.y) * 0.5 * inverse);
}

fn series(z: vec2f, c: array<vec2f, 5>) -> vec2f {
  let tail = vec2f(c[3].x, fma(fma(c[4].y, z.x + z.y, c[4].x), z.x + z.y, c[3].y));
  return c[0] + times(c[1] + times(c[2] + times(tail, z, UNIT), z, UNIT), z, UNIT);
}

// The cosine and the sine.
fn direction(angle: vec2f) -> mat2x2f {
  let biased = abs(fma(angle.x, 0.63661975, 0x1.8p+23));
  let rest = fma(vec2f(biased - 0x1.8p+23), -vec2f(1.5707964, -4.371139e-8), angle);
  let z = times(rest, rest, UNIT);
  let c = series(z, COSINE);
  let s = times(series(z, SINE), rest, UNIT);
  let quarters = bitcast<u32>(biased);
  let isOdd = (quarters & 1u) == 1u;
  return mat2x2f(select(c, -s, isOdd), select(s, c, isOdd)) * bitcast<f32>(((quarters << 30u) & 0x80000000u) | 0x3f800000u);
}

fn turn(x: vec2f, y: vec2f, angle: vec2u) -> mat2x2f {
  let d = direction(unpacked(angle));
  return mat2x2f(times(d[0], x, LENGTH) - times(d[1], y, LENGTH), times(d[1], x, LENGTH) + times(d[0], y, LENGTH));
}

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let o = array(orbits[3u * id.x], orbits[3u * id.x + 1u], orbits[3u * id.x + 2u]);
  let one = vec2f(1.0, 0.0);
  let axis = unpacked(o[0].xy);
  let e = settled(unpacked(o[0].zw), UNIT);
  let rate = root(quotient(1.25 * one, times(times(axis, axis, 0.0), axis, 0.0), 0.0));
  let mean = settled(unpacked(o[2].zw), ANGLE) + times(rate, 7.5 * one, ANGLE);
  var E = mean + times(direction(mean)[1], e, ANGLE);
  for (var k = 0; k < 5; k++) {
    let d = direction(E);
    E -= quotient(E - times(d[1], e, ANGLE) - mean, one - times(d[0], e, UNIT), ANGLE);
  }
  let d = direction(E);
  let across = times(root(one - times(e, e, UNIT)), d[1], UNIT);
  let plane = turn(times(d[0] - e, axis, LENGTH), times(across, axis, LENGTH), o[2].xy);
  let tilt = direction(unpacked(o[1].xy));
  let ground = turn(plane[0], times(tilt[0], plane[1], LENGTH), o[1].zw);
  places[3u * id.x] = packed(ground[0]);
  places[3u * id.x + 1u] = packed(ground[1]);
  places[3u * id.x + 2u] = packed(times(tilt[1], plane[1], LENGTH));
}
