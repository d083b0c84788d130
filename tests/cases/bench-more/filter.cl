kernel void filter(global const float *signal, constant float *taps, global float *out, local float *window, int width)
{
    int me = get_local_id(0), size = get_local_size(0), first = get_group_id(0) * size;
    for (int i = me; i < size + width - 1; i += size) window[i] = signal[first + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0.0f;
    for (int t = 0; t < width; t++) sum += taps[t] * window[me + t];
    out[first + me] = sum;
}
