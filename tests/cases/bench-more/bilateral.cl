// Edge-preserving smoothing of a colour picture: neighbours are weighted by their nearness in place and in colour.
__kernel void bilateral(__global const float4 *src, __global float4 *dst, int width, int height, int radius,
                        float sigmaSpace, float sigmaColour)
{
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    const float spaceFactor = -0.5f / (sigmaSpace * sigmaSpace);
    const float colourFactor = -0.5f / (sigmaColour * sigmaColour);
    const float4 centre = src[y * width + x];
    float3 sum = (float3)(0.0f);
    float total = 0.0f;

    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            int sx = x + i, sy = y + j;
            if (sx < 0 || sx >= width || sy < 0 || sy >= height) continue;
            float3 colour = src[sy * width + sx].xyz;
            float3 difference = colour - centre.xyz;
            float w = exp(spaceFactor * (i * i + j * j) + colourFactor * dot(difference, difference));
            sum += w * colour;
            total += w;
        }
    }
    dst[y * width + x] = (float4)(sum / total, centre.w);
}
