// Sorts one group's values in __local memory with a bitonic network.
// Which cells are compared never depends on the data, so all comparisons of a
// round can happen at once. The local size must be a power of two.

__kernel void sort(__global const int* shuffled, __global int* sorted,
                   __local int* cells)
{
    int id = get_local_id(0);
    cells[id] = shuffled[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    // Runs of this length are sorted, alternately up and down, then merged.
    for (int run = 2; run <= get_local_size(0); run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int partner = id ^ gap;
            if (id < partner) {
                int low = min(cells[id], cells[partner]);
                int high = max(cells[id], cells[partner]);
                bool ascending = (id & run) == 0;
                cells[id] = ascending ? low : high;
                cells[partner] = ascending ? high : low;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    sorted[get_global_id(0)] = cells[id];
}
