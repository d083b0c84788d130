float total(local float *cells, float value)
{
    int me = get_local_id(0);
    cells[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < get_local_size(0); gap *= 2) {
        if (me % (2 * gap) == 0) cells[me] += cells[me + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return cells[0];
}

kernel void normalise(global const float *in, global float *out, int width)
{
    local float cells[128];
    int row = get_group_id(0) * width;
    float squares = 0.0f;
    for (int i = get_local_id(0); i < width; i += 128) squares += in[row + i] * in[row + i];
    float scale = rsqrt(total(cells, squares) / width + 1e-5f);
    for (int i = get_local_id(0); i < width; i += 128) out[row + i] = tanh(in[row + i] * scale);
}
