// The Gray-Scott model: a culture (x) eats a food (y) that is steadily topped
// up, and both spread. Press Play in the results to watch the pattern grow.
// Try feed 0.03 with kill 0.062 for spots, or 0.014 with 0.045 for waves.

__kernel void react(__global const float2* dish, __global float2* next,
                    float feed, float kill)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);

    float2 here = dish[y * width + x];
    float2 around = dish[y * width + (x + 1) % width]
                  + dish[y * width + (x + width - 1) % width]
                  + dish[(y + 1) % height * width + x]
                  + dish[(y + height - 1) % height * width + x];
    float2 spread = (float2)(0.06f, 0.12f) * (around - 4.0f * here);

    float eaten = here.x * here.x * here.y;
    float2 change = (float2)(eaten - (feed + kill) * here.x,
                             feed * (1.0f - here.y) - eaten);
    next[y * width + x] = here + 1.8f * (spread + change);
}
