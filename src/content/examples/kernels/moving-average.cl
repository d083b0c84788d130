// Smooths a noisy signal. Each sample is needed by 2 * RADIUS + 1 work-items,
// so the group fetches its stretch once, with a halo of RADIUS on each side.

__kernel void smooth(__global const float* noisy, __global float* smoothed,
                     int n, __local float* window)
{
    int id = get_local_id(0);
    int size = get_local_size(0);
    int first = (int)get_group_id(0) * size - RADIUS;

    // There are more cells than work-items, so some fetch twice.
    for (int cell = id; cell < size + 2 * RADIUS; cell += size)
        window[cell] = noisy[clamp(first + cell, 0, n - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += window[id + k];
    if (get_global_id(0) < n)
        smoothed[get_global_id(0)] = sum / (2 * RADIUS + 1);
}
