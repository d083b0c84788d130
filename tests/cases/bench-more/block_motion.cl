// The motion vector of each 16x16 block of a video frame, by full search for the least sum of absolute differences.
#define BLOCK 16
#define RANGE 8
#define AREA (BLOCK + 2 * RANGE)

__kernel __attribute__((reqd_work_group_size(BLOCK, BLOCK, 1)))
void block_motion(__global const uchar *current, __global const uchar *previous,
                  __global short2 *motion, __global uint *cost, int width, int height)
{
    __local uchar block[BLOCK][BLOCK];
    __local uchar area[AREA][AREA];
    __local uint best;
    int lx = get_local_id(0), ly = get_local_id(1);
    int x0 = get_group_id(0) * BLOCK, y0 = get_group_id(1) * BLOCK;

    if (lx == 0 && ly == 0) best = UINT_MAX;
    block[ly][lx] = current[(y0 + ly) * width + x0 + lx];
    for (int y = ly; y < AREA; y += BLOCK) {
        int sy = clamp(y0 + y - RANGE, 0, height - 1);
        for (int x = lx; x < AREA; x += BLOCK)
            area[y][x] = previous[sy * width + clamp(x0 + x - RANGE, 0, width - 1)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint sad = 0;
    for (int y = 0; y < BLOCK; y++)
        for (int x = 0; x < BLOCK; x++)
            sad += abs_diff(block[y][x], area[ly + y][lx + x]);
    atomic_min(&best, (sad << 8) | (ly << 4) | lx);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lx == 0 && ly == 0) {
        int index = get_group_id(1) * get_num_groups(0) + get_group_id(0);
        motion[index] = (short2)((short)((int)(best & 15) - RANGE), (short)((int)((best >> 4) & 15) - RANGE));
        cost[index] = best >> 8;
    }
}
