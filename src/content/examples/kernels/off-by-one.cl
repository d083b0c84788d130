// This kernel has a mistake. n samples have only n - 1 differences, so the
// last work-item reads past the end. A GPU gives it some value and carries on.

__kernel void differences(__global const float* samples,
                          __global float* steps, int n)
{
    int i = get_global_id(0);
    if (i < n)
        steps[i] = samples[i + 1] - samples[i];
}
