// Fewer operations than any faithful translation of cholesky_batch. It keeps about 48 digits, does not round, knows no
// special values and no terms over 25 places apart, and leaves numbers unpacked in workgroup memory.
@group(0) @binding(0) var<storage, read> A: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> L: array<vec2u>;

// (z * 2^26 + y) * 2^x, where z has the sign. Normalised, z has 27 digits and y is not negative.
alias Number = vec3i;
var<workgroup> a: array<array<Number, 17>, 16>;

const PIECE = 0x1fff;
const LOW = 0x3ffffff;

// For a high part of at most 27 digits.
fn normalised(exponent: i32, low: i32, uncarried: i32) -> Number {
  let high = uncarried + (low >> 26u);
  let shift = (153u - ((bitcast<u32>(f32(high)) >> 23u) & 0xffu)) & 31u;
  return Number(exponent - i32(shift), (low << shift) & LOW, (high << shift) + ((low & LOW) >> ((26u - shift) & 31u)));
}

fn lowered(n: Number, exponent: i32) -> vec2i {
  let gap = u32(exponent - n.x) & 31u;
  return vec2i((n.y >> gap) + ((n.z << ((26u - gap) & 31u)) & LOW), n.z >> gap);
}

fn add(m: Number, n: Number, sign: i32) -> Number {
  let exponent = max(m.x + 2, n.x + 3);
  let sum = lowered(m, exponent) + sign * lowered(n, exponent);
  return normalised(exponent, sum.x, sum.y);
}

fn pieces(n: Number) -> vec4i {
  return vec4i(n.y & PIECE, n.y >> 13u, n.z & PIECE, n.z >> 13u);
}

// Not normalised.
fn product(m: Number, n: Number) -> Number {
  let p = pieces(m);
  let q = pieces(n);
  let middle = dot(p.zw, q.wz);
  return Number(m.x + n.x + 52, ((middle & PIECE) << 13u) + dot(p.yzw, q.wzy) + (dot(p, q.wzyx) >> 13u), p.w * q.w + (middle >> 13u));
}

fn quotient(m: Number, n: Number) -> Number {
  let divisor = pieces(n);
  let scale = 8192.0 / f32(n.z);
  var rest = vec3i(pieces(m).xy, m.z);
  var digits = vec4i();
  for (var at = 0; at < 4; at++) {
    digits[at] = bitcast<i32>(f32(rest.z) * scale + 0x1.8p+23) - 0x4b400000;
    let low = -digits[at] * divisor.x;
    let middle = rest.x - digits[at] * divisor.y + (low >> 13u);
    rest = vec3i(low & PIECE, middle & PIECE, rest.z * 8192 + rest.y - digits[at] * n.z + (middle >> 13u));
  }
  return normalised(m.x - n.x - 52, digits.z * 8192 + digits.w, digits.x * 8192 + digits.y);
}

// A float's root, and one of Newton's steps.
fn root(n: Number) -> Number {
  let rough = normalised((n.x >> 1u) - 25, 0, i32(sqrt(f32(n.z) * f32(1 + (n.x & 1))) * 4096.0));
  return add(rough, quotient(n, rough), 1) - Number(1, 0, 0);
}

fn unpacked(x: vec2u) -> Number {
  let digits = vec2i(i32(x.x) & LOW, i32((((x.y & 0xfffffu) | 0x100000u) << 6u) | (x.x >> 26u))) * select(1, -1, i32(x.y) < 0);
  return Number(i32((x.y >> 20u) & 0x7ffu) - 1075, digits.x & LOW, digits.y + (digits.x >> 26u));
}

fn packed(n: Number) -> vec2u {
  let size = normalised(n.x + 1, (n.y >> 1u) * sign(n.z) + (((n.z & 1) * sign(n.z)) << 25u), (n.z >> 1u) * sign(n.z));
  return vec2u(u32(size.y | (size.z << 26u)), u32(((size.x + 1074) << 20u) + (size.z >> 6u)) | (u32(n.z) & 0x80000000u));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(local_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
  let i = id.y;
  let j = id.x;
  let at = group.x * 256u + i * 16u + j;
  if (j <= i) { a[i][j] = unpacked(A[at]); }
  workgroupBarrier();
  for (var k = 0u; k < 16u; k++) {
    if (i == k && j == k) { a[k][k] = root(a[k][k]); }
    workgroupBarrier();
    if (j == k && i > k) { a[i][k] = quotient(a[i][k], a[k][k]); }
    workgroupBarrier();
    if (j > k && i >= j) { a[i][j] = add(a[i][j], product(a[i][k], a[j][k]), -1); }
    workgroupBarrier();
  }
  L[at] = select(vec2u(), packed(a[i][j]), j <= i);
}
