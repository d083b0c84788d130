// The spectrum of a signal, by a fast Fourier transform in __local memory.
// Complex numbers are float2s. Each work-item does one butterfly a round, so
// the group has half as many work-items as there are samples.

float2 times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

int reverse_bits(int index, int n)
{
    int reversed = 0;
    for (int bit = 1; bit < n; bit *= 2)
        reversed = 2 * reversed + ((index & bit) != 0);
    return reversed;
}

__kernel void spectrum(__global const float* signal,
                       __global float* amplitudes, __local float2* cells)
{
    int id = get_local_id(0);
    int n = 2 * get_local_size(0);
    for (int i = id; i < n; i += n / 2)
        cells[reverse_bits(i, n)] = (float2)(signal[i], 0.0f);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int span = 1; span < n; span *= 2) {
        int k = id % span;
        int even = (id - k) * 2 + k;
        float turn = -(float)k / span;
        float2 twiddle = (float2)(cospi(turn), sinpi(turn));
        float2 twisted = times(cells[even + span], twiddle);
        cells[even + span] = cells[even] - twisted;
        cells[even] += twisted;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The upper half of a real signal's spectrum mirrors the lower.
    amplitudes[id] = length(cells[id]) * (id == 0 ? 1 : 2) / n;
}
