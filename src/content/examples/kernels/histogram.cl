// Counts how often each total of three dice comes up.
// Many work-items want the same counter, so the additions are atomic. Each
// group counts in its own __local bins and adds them to the global ones once.

#define BINS 19

__kernel void histogram(__global const uchar* totals, __global uint* counts,
                        int n)
{
    __local uint bins[BINS];
    int id = get_local_id(0);
    int size = get_local_size(0);

    // __local memory starts with whatever was there before.
    for (int bin = id; bin < BINS; bin += size)
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&bins[min((int)totals[i], BINS - 1)]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = id; bin < BINS; bin += size)
        atomic_add(&counts[bin], bins[bin]);
}
