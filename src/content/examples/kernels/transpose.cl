// Transposes a matrix through a __local tile, so that global memory is both
// read and written along its rows.
//
// Reading the tile by columns would send many work-items to the same bank.
// One cell of padding shifts each row to another. Remove the + 1 and compare
// the hints under Profile.

#define TILE 32

__kernel void transpose(__global const float* input, __global float* output,
                        int n)
{
    __local float tile[TILE][TILE + 1];
    int x = get_local_id(0);
    int left = get_group_id(0) * TILE;
    int top = get_group_id(1) * TILE;

    // A group of 32 x 8 moves a tile of 32 x 32, four rows each.
    for (int y = get_local_id(1); y < TILE; y += get_local_size(1))
        tile[y][x] = input[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int y = get_local_id(1); y < TILE; y += get_local_size(1))
        output[(left + y) * n + top + x] = tile[x][y];
}
