// Several levels of the reversible 5/3 wavelet transform of each row of 16-bit samples, by lifting in local memory.
__kernel void lifting_wavelet(__global const short *samples, __global short *bands, __local int *even, __local int *odd,
                              __local int *smooth, int width, int levels)
{
    const int lid = get_local_id(0), threads = get_local_size(0);
    samples += get_group_id(0) * width;
    bands += get_group_id(0) * width;

    for (int i = lid; i < width; i += threads) smooth[i] = samples[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    int n = width;
    for (int level = 0; level < levels; level++) {
        n /= 2;
        for (int i = lid; i < n; i += threads) {
            int left = smooth[2 * i];
            int right = i + 1 < n ? smooth[2 * i + 2] : left;
            even[i] = left;
            odd[i] = smooth[2 * i + 1] - ((left + right) >> 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = lid; i < n; i += threads) {
            smooth[i] = even[i] + ((odd[max(i - 1, 0)] + odd[i] + 2) >> 2);
            bands[n + i] = (short)odd[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = lid; i < n; i += threads) bands[i] = (short)smooth[i];
}
