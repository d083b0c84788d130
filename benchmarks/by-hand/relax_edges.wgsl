// The kernel's own loads and atomics, with no step count. Loading four edges ahead, or storing in place of the atomic,
// takes the same time.
@group(0) @binding(0) var<storage, read> firstEdge: array<u32>;
@group(0) @binding(1) var<storage, read> targets: array<u32>;
@group(0) @binding(2) var<storage, read> weights: array<u32>;
@group(0) @binding(3) var<storage, read> distances: array<u32>;
@group(0) @binding(4) var<storage, read_write> improved: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let here = distances[id.x];
  if (here == 0xffffffffu) { return; }
  atomicMin(&improved[id.x], here);
  var edge = firstEdge[id.x];
  for (var left = firstEdge[id.x + 1u] - edge; left > 0u; left--) {
    let to = targets[edge];
    let offer = here + ((weights[edge / 2u] >> (edge % 2u * 16u)) & 0xffffu);
    if (offer < distances[to]) { atomicMin(&improved[to], offer); }
    edge++;
  }
}
