// A Gaussian blur. To blur your own photo, press "Use your own picture" or
// drop it on the results: WIDTH and HEIGHT follow.
//
// Blurring across and then down gives the same picture as a whole square of
// weights, for far less work. So this one kernel is launched twice, with
// `direction` (1, 0) and then (0, 1).

__kernel void blur(__global const uchar4* input, __global uchar4* output,
                   int width, int height, int radius, int2 direction)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    int2 last = (int2)(width, height) - 1;
    if (any(pixel > last))
        return;

    float4 sum = 0.0f;
    float total = 0.0f;
    for (int k = -radius; k <= radius; k++) {
        float away = (float)k / max(radius, 1);
        float weight = native_exp(-2.0f * away * away);

        // Past the edge of the photo, repeat its last pixel.
        int2 from = clamp(pixel + k * direction, (int2)(0), last);
        sum += weight * convert_float4(input[from.y * width + from.x]);
        total += weight;
    }
    output[pixel.y * width + pixel.x] = convert_uchar4_sat_rte(sum / total);
}
