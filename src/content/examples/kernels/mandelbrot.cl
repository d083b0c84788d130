// The Mandelbrot set: the points c for which z -> z^2 + c stays bounded.
// Points outside are coloured by how soon they escape.
// For a close-up, try centre (-0.7453, 0.1127) with span 0.01.

float3 palette(float t)
{
    float3 colour = 0.5f + 0.5f * cospi(2.0f * (t + (float3)(0.5f, 0.6f, 0.7f)));
    return colour * min(1.0f, 4.0f * t);
}

__kernel void mandelbrot(__global uchar4* picture, float2 centre, float span,
                         int limit)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    float2 c = centre + (float2)(x - width / 2, height / 2 - y) * (span / width);

    float2 z = 0.0f;
    int turns = 0;
    while (turns < limit && dot(z, z) < 256.0f) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        turns++;
    }

    float3 colour = 0.0f;
    if (turns < limit) {
        // How far z overshot gives a fraction of a turn, which hides the bands.
        float escape = turns + 1 - log2(log2(dot(z, z)) / 2.0f);
        colour = palette(sqrt(max(escape, 0.0f)) / 8.0f);
    }
    picture[y * width + x] = convert_uchar4_sat((float4)(colour, 1.0f) * 255.0f);
}
