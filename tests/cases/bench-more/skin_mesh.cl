// Poses the vertices and normals of a mesh by blending four bone matrices for each vertex.
typedef struct {
    float4 position;
    float4 normal;
} Vertex;

typedef struct {
    float4 row[3];
} Bone;

void add_bone(Bone *blend, __global const Bone *bone, float weight)
{
    for (int r = 0; r < 3; r++) blend->row[r] += weight * bone->row[r];
}

float3 transform(const Bone *m, float4 v)
{
    return (float3)(dot(m->row[0], v), dot(m->row[1], v), dot(m->row[2], v));
}

__kernel void skin_mesh(__global const Vertex *rest, __global const uchar4 *joints, __global const float4 *weights,
                        __global const Bone *bones, __global Vertex *posed, uint count)
{
    uint id = get_global_id(0);
    if (id >= count) return;

    uchar4 joint = joints[id];
    float4 w = weights[id];
    w /= w.x + w.y + w.z + w.w;

    Bone blend;
    blend.row[0] = blend.row[1] = blend.row[2] = (float4)(0.0f);
    add_bone(&blend, &bones[joint.x], w.x);
    add_bone(&blend, &bones[joint.y], w.y);
    add_bone(&blend, &bones[joint.z], w.z);
    add_bone(&blend, &bones[joint.w], w.w);

    Vertex v = rest[id];
    v.position = (float4)(transform(&blend, (float4)(v.position.xyz, 1.0f)), 1.0f);
    v.normal = (float4)(normalize(transform(&blend, (float4)(v.normal.xyz, 0.0f))), 0.0f);
    posed[id] = v;
}
