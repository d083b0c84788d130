// A perspective picture of a cube of byte densities, sampled trilinearly along each ray and composited front to back.
float along_x(global const uchar *row, float t)
{
    return mix((float)row[0], (float)row[1], t);
}

float density_at(global const uchar *volume, int side, float3 p)
{
    float3 grid = clamp(p, 0.0f, 1.0f) * (float)(side - 1);
    int3 cell = min(convert_int3(grid), side - 2);
    float3 t = grid - convert_float3(cell);
    global const uchar *front = volume + (cell.z * side + cell.y) * side + cell.x;
    global const uchar *back = front + side * side;
    float a = mix(along_x(front, t.x), along_x(front + side, t.x), t.y);
    float b = mix(along_x(back, t.x), along_x(back + side, t.x), t.y);
    return mix(a, b, t.z) * (1.0f / 255.0f);
}

kernel void volume_render(global const uchar *volume, int side, global float4 *picture, int samples)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float3 eye = (float3)(0.7f, 0.6f, -2.0f);
    float3 entry = (float3)((x + 0.5f) / width, (y + 0.5f) / height, 0.0f);
    float3 direction = normalize(entry - eye);
    float stride = 1.0f / samples;

    float3 colour = 0.0f;
    float clear = 1.0f;
    for (int s = 0; s < samples; s++) {
        float d = density_at(volume, side, entry + direction * ((s + 0.5f) * stride));
        float alpha = 1.0f - exp(-4.0f * smoothstep(0.2f, 0.9f, d) * stride);
        colour += clear * alpha * mix((float3)(0.1f, 0.3f, 0.9f), (float3)(1.0f, 0.8f, 0.4f), d);
        clear *= 1.0f - alpha;
    }
    picture[y * width + x] = (float4)(colour, 1.0f - clear);
}
