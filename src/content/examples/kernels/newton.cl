// Newton's method finds a root of z^5 = 1. Which of the five depends on where
// it starts: each pixel takes the colour of its root, darker the longer it took.
// Along the borders the last bit of a float decides, so two devices, or the GPU
// and the simulator, rightly differ in a few pixels.

float2 times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__kernel void newton(__global uchar4* picture, float span)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    float2 z = ((float2)(x - width / 2, y - height / 2) + 0.5f) * (span / width);

    float light = 1.0f;
    for (int turn = 0; turn < 40; turn++) {
        // z - (z^5 - 1) / (5 z^4) is (4 z + z^-4) / 5.
        float2 inverse = (float2)(z.x, -z.y) / dot(z, z);
        float2 square = times(inverse, inverse);
        float2 next = (4.0f * z + times(square, square)) / 5.0f;
        if (distance(next, z) < 0.01f)
            break;
        z = clamp(next, -1e6f, 1e6f);
        light *= 0.93f;
    }

    float3 hue = cos(atan2(z.y, z.x) + (float3)(0.0f, 2.1f, 4.2f));
    float3 colour = light * (180.0f + 100.0f * hue);
    picture[y * width + x] = convert_uchar4_sat((float4)(colour, 255.0f));
}
