// This kernel has a mistake that WebGPU hides, because it clears __local
// memory. OpenCL does not: `found` starts with whatever was left there.
// Have one work-item set it to 0, and add a barrier after that.

__kernel void count_positive(__global const int* numbers, __global int* counts)
{
    __local int found;

    if (numbers[get_global_id(0)] > 0)
        atomic_inc(&found);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == 0)
        counts[get_group_id(0)] = found;
}
