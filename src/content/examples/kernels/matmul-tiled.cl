// c = a * b for square matrices, a tile at a time.
// The group copies one tile of each matrix into __local memory, one element a
// work-item, and then everyone uses all of it. That divides the reads of
// global memory by TILE. n must be a multiple of TILE.

__kernel void multiply(__global const float* a, __global const float* b,
                       __global float* c, int n)
{
    __local float left[TILE][TILE];
    __local float right[TILE][TILE];
    int x = get_local_id(0), column = get_global_id(0);
    int y = get_local_id(1), row = get_global_id(1);

    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);    // the tiles are complete

        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);    // nobody still needs them
    }
    c[row * n + column] = sum;
}
