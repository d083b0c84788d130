// The fewest operations that we know for heat_double, and fewer than a compiler may use: it rounds correctly, but knows
// only zeros and positive numbers of like size, tests for no others, and keeps numbers unpacked between operations.
@group(0) @binding(0) var<storage, read> now: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> next: array<vec2u>;

// 27 upper digits, and 26 lower ones followed by 3 for rounding.
struct Number {
  high: u32,
  low: u32,
  field: i32,
}

fn unpacked(x: vec2u) -> Number {
  let top = min(x.y, (x.y & 0xfffffu) | 0x100000u);
  return Number((top << 6u) | (x.x >> 26u), (x.x << 3u) & 0x1fffffffu, i32(x.y >> 20u));
}

// Of a sum or a product, which may have grown by a digit.
fn rounded(high: u32, low: u32, field: i32) -> Number {
  let grows = high >> 27u;
  let shifted = (((high & grows) << 28u) + (low >> grows)) | (low & grows);
  let raised = shifted + 3u + ((shifted >> 3u) & 1u);
  return Number((high >> grows) + (raised >> 29u), raised & 0x1ffffff8u, field + i32(grows));
}

fn add(a: Number, b: Number) -> Number {
  let swap = a.field < b.field;
  let small = select(vec2u(b.low, b.high), vec2u(a.low, a.high), swap);
  let gap = u32(abs(a.field - b.field));
  let raise = 0x20000000u >> gap;
  let aligned = ((small.y * raise) & 0x1fffffffu) | (small.x >> gap) | min(small.x * 8u * raise, 1u);
  let low = a.low + b.low - small.x + aligned;
  let high = a.high + b.high - small.y + (small.y >> gap) + (low >> 29u);
  return rounded(high, low & 0x1fffffffu, max(a.field, b.field));
}

// Pieces of 13 digits, whose products add up without carries.
fn pieces(x: Number) -> vec4u {
  return vec4u((x.low >> 3u) & 0x1fffu, x.low >> 16u, x.high & 0x1fffu, x.high >> 13u);
}

fn multiply(a: Number, b: Number) -> Number {
  let x = pieces(a);
  let y = pieces(b);
  let column0 = x.x * y.x;
  let column1 = x.x * y.y + x.y * y.x + (column0 >> 13u);
  let column2 = x.x * y.z + x.y * y.y + x.z * y.x + (column1 >> 13u);
  let column3 = x.x * y.w + x.y * y.z + x.z * y.y + x.w * y.x + (column2 >> 13u);
  let column4 = x.y * y.w + x.z * y.z + x.w * y.y;
  let column5 = x.z * y.w + x.w * y.z;
  let high = x.w * y.w + ((column5 + ((column4 + (column3 >> 13u)) >> 13u)) >> 13u);
  let lost = min(((column0 | column1 | column2) << 19u) | (column3 << 22u), 1u);
  let low = ((column5 * 0x10000u + column4 * 8u + (column3 >> 10u)) & 0x1fffffffu) | lost;
  return rounded(high, low, a.field + b.field - 1023);
}

@compute @workgroup_size(32, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (max(id.x - 1u, id.y - 1u) >= 3070u) { return; }
  let at = id.y * 3072u + id.x;
  let around = add(add(add(unpacked(now[at - 1u]), unpacked(now[at + 1u])), unpacked(now[at - 3072u])), unpacked(now[at + 3072u]));
  let kept = multiply(unpacked(vec2u(0x33333333u, 0x3fe33333u)), unpacked(now[at]));
  let x = add(kept, multiply(unpacked(vec2u(0x9999999au, 0x3fb99999u)), around));
  next[at] = vec2u((x.high << 26u) | (x.low >> 3u), select((u32(x.field - 1) << 20u) + (x.high >> 6u), 0u, x.high == 0u));
}
