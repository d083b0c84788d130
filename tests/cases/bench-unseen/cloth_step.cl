// One Verlet step of a mass-spring cloth with stretch, shear and bend springs, pinned along its top row.
typedef struct {
  float4 pos;
  float4 prev;
} Node;

__constant int2 LINKS[12] = {
  (int2)(1, 0), (int2)(-1, 0), (int2)(0, 1),  (int2)(0, -1),
  (int2)(1, 1), (int2)(-1, 1), (int2)(1, -1), (int2)(-1, -1),
  (int2)(2, 0), (int2)(-2, 0), (int2)(0, 2),  (int2)(0, -2)
};

float3 spring(float3 from, float3 to, float rest, float k) {
  float3 d = to - from;
  return k * (length(d) - rest) * normalize(d);
}

__kernel void cloth_step(__global const Node *in, __global Node *out, float spacing, float k, float damping, float dt) {
  int2 size = (int2)(get_global_size(0), get_global_size(1));
  int2 me = (int2)(get_global_id(0), get_global_id(1));
  Node node = in[me.y * size.x + me.x];

  float3 accel = (float3)(0.0f, -9.81f, 0.0f);
  for (int s = 0; s < 12; s++) {
    int2 q = me + LINKS[s];
    if (q.x < 0 || q.y < 0 || q.x >= size.x || q.y >= size.y) continue;
    float rest = spacing * length(convert_float2(LINKS[s]));
    accel += spring(node.pos.xyz, in[q.y * size.x + q.x].pos.xyz, rest, s < 8 ? k : 0.25f * k);
  }

  float3 moved = (node.pos.xyz - node.prev.xyz) * (1.0f - damping) + accel * dt * dt;
  node.prev = node.pos;
  if (me.y != size.y - 1) node.pos.xyz += moved;
  out[me.y * size.x + me.x] = node;
}
