// Each work-group reverses its own stretch of the input.
// Its work-items hand their values to each other through __local memory.
// Try deleting the barrier, then press Run.

__kernel void reverse(__global const int* input, __global int* output)
{
    __local int tile[GROUP];    // one copy for each work-group

    int id = get_local_id(0);
    tile[id] = input[get_global_id(0)];

    // Wait until every work-item of the group has filled its cell.
    barrier(CLK_LOCAL_MEM_FENCE);

    output[get_global_id(0)] = tile[GROUP - 1 - id];
}
