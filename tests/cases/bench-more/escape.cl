kernel void escape(global int *out, int n, int limit)
{
    int cx = (get_global_id(0) * 12288) / n - 8192, cy = (get_global_id(1) * 8192) / n - 4096;
    int x = 0, y = 0, turns = 0;
    while (turns < limit && x * x + y * y <= 4 << 24) {
        int next = ((x * x - y * y) >> 12) + cx;
        y = ((x * y) >> 11) + cy;
        x = next;
        turns++;
    }
    out[get_global_id(1) * n + get_global_id(0)] = turns;
}
