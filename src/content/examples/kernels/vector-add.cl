// A kernel is the body of a loop. The launch runs it once for each index,
// all at the same time, and get_global_id says which index this one is.

__kernel void add(__global const float* a, __global const float* b,
                  __global float* sum)
{
    int i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
