// Conway's Game of Life on a board whose edges wrap. Press Play in the results.
// A generation must not overwrite the cells that it still reads, so the launch
// repeats with `board` and `next` changing places.

__kernel void generation(__global const uchar* board, __global uchar* next)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);

    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++) {
        int row = (y + dy + height) % height;
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0)
                neighbours += board[row * width + (x + dx + width) % width];
    }

    bool alive = board[y * width + x];
    next[y * width + x] = neighbours == 3 || (alive && neighbours == 2);
}
