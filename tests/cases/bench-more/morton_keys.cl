// The 63-bit Morton key of each point of a cloud, which sorts the points along a Z-order curve.
inline ulong spread(uint cell)
{
    ulong bits = cell;
    bits = (bits | bits << 32) & 0x001f00000000ffffUL;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffUL;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fUL;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3UL;
    bits = (bits | bits << 2) & 0x1249249249249249UL;
    return bits;
}

kernel void morton_keys(global const float *points, global ulong *keys, float4 corner, float cells_per_unit, uint count)
{
    uint id = get_global_id(0);
    if (id < count) {
        float3 scaled = (vload3(id, points) - corner.xyz) * cells_per_unit;
        uint3 cell = convert_uint3(clamp(scaled, 0.0f, 2097151.0f));
        keys[id] = spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
    }
}
