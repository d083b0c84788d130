// This kernel has a mistake. The bounds check sends the last group's spare
// work-items home, and the rest wait for them at the barrier. On some devices
// that hangs. Guard the reads and writes instead of returning.

__kernel void subtract_first(__global const int* input, __global int* output,
                             int n)
{
    __local int first;
    int i = get_global_id(0);
    if (i >= n)
        return;

    if (get_local_id(0) == 0)
        first = input[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    output[i] = input[i] - first;
}
