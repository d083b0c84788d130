// Fewer operations than any faithful translation of epidemic_sweep. A number is the sum of two floats in fixed point: the
// high one is a multiple of 2^-23 or more, so a sum takes two additions and a product six or seven operations. It knows
// only small numbers, and no rule of rounding. Its results are within 2^-38, or no better than floats if fma is unfused.
@group(0) @binding(0) var<storage, read> contact: array<vec2u>;
@group(0) @binding(1) var<storage, read> illDays: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> peak: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> finalSize: array<vec2u>;

// a * b, with its high part a multiple of the last place of `bias`. No driver can see that abs changes nothing, so none
// can cancel the bias, and it costs a GPU no instruction.
fn times(a: vec2f, b: vec2f, bias: f32) -> vec2f {
  let high = abs(fma(a.x, b.x, bias)) - bias;
  return vec2f(high, fma(a.y, b.x + b.y, fma(a.x, b.y, fma(a.x, b.x, -high))));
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

// The columns are s, e and i. High parts are multiples of 2^-21, so that a quarter of one adds to a state exactly.
fn slope(y: mat3x2f, beta: vec2f, gamma: vec2f) -> mat3x2f {
  let infections = times(times(y[0], beta, 6.0), y[2], 6.0);
  let onsets = times(y[1], vec2f(0.22222222, -1.6556846e-9), 6.0);
  return mat3x2f(-infections, infections - onsets, onsets - times(y[2], gamma, 6.0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let beta = unpacked(contact[id.x]);
  let gamma = quotient(vec2f(1.0, 0.0), unpacked(illDays[id.x]), 0.0);
  var y = mat3x2f(vec2f(0.99, -9.536743e-9), vec2f(), vec2f(0.00999999, 9.536743e-9));
  var highest = y[2];
  for (var n = 0; n < 240; n++) {
    let k1 = slope(y, beta, gamma);
    let k2 = slope(y + 0.25 * k1, beta, gamma);
    let k3 = slope(y + 0.25 * k2, beta, gamma);
    let sum = k1 + 2.0 * (k2 + k3) + slope(y + 0.5 * k3, beta, gamma);
    let sixth = vec2f(0.083333336, -2.483527e-9);
    y += mat3x2f(times(sum[0], sixth, 1.5), times(sum[1], sixth, 1.5), times(sum[2], sixth, 1.5));
    highest = select(highest, y[2], y[2].x - highest.x > highest.y - y[2].y);
  }
  peak[id.x] = packed(highest);
  finalSize[id.x] = packed(vec2f(1.0, 0.0) - y[0]);
}
