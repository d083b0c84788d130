// y = a * x + y, for any length.
// The global size must be a multiple of the local size, so the launch rounds
// it up and the spare work-items do nothing.

__kernel void saxpy(float a, __global const float* x, __global float* y, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}
