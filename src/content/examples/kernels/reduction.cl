// Adds up a buffer as a tree: each round halves the number of partial sums.
// Groups cannot wait for each other, so each writes its own total, and a
// second launch of the same kernel adds those.
//
// The host chooses the size of `partial`, but cannot put anything into it.

__kernel void sum(__global const int* input, __global int* totals,
                  __local int* partial)
{
    int id = get_local_id(0);
    partial[id] = input[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (id < stride)
            partial[id] += partial[id + stride];
        // Outside the if: every work-item must reach a barrier.
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (id == 0)
        totals[get_group_id(0)] = partial[0];
}
