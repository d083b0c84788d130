// The unitary 512-point Fourier transform of each row, by radix-2 Stockham passes in local memory.
#define N 512

inline float2 cmul(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__kernel void fft_rows(__global const float2 *signal, __global float2 *spectrum)
{
    __local float2 row[N];
    const int t = get_local_id(0);
    const size_t base = get_group_id(0) * N;

    row[t] = signal[base + t];
    row[t + N / 2] = signal[base + t + N / 2];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int span = 1; span < N; span <<= 1) {
        int k = t & (span - 1);
        float angle = -M_PI_F * k / span;
        float2 even = row[t];
        float2 odd = cmul(row[t + N / 2], (float2)(cos(angle), sin(angle)));
        barrier(CLK_LOCAL_MEM_FENCE);
        int j = 2 * (t - k) + k;
        row[j] = even + odd;
        row[j + span] = even - odd;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    const float scale = 1.0f / sqrt((float)N);
    spectrum[base + t] = row[t] * scale;
    spectrum[base + t + N / 2] = row[t + N / 2] * scale;
}
