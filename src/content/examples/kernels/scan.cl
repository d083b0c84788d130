// Running totals within a work-group, in log2(size) rounds.
// In each round a cell adds the one `reach` places before it. The running
// totals of the odd numbers are the squares.

__kernel void scan(__global const int* input, __global int* totals,
                   __local int* cells)
{
    int id = get_local_id(0);
    cells[id] = input[get_global_id(0)];

    for (int reach = 1; reach < get_local_size(0); reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);    // all writes are done: now read
        int before = id >= reach ? cells[id - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);    // all reads are done: now write
        cells[id] += before;
    }
    totals[get_global_id(0)] = cells[id];
}
