// A square wave as a sum of sines: each work-item computes one sample.
// Raise TERMS. The wave gets squarer, but the overshoot at each edge stays
// about 9% of the jump (the Gibbs phenomenon).

__kernel void square_wave(__global float* wave, int terms)
{
    int i = get_global_id(0);
    float x = 4.0f * i / get_global_size(0);    // two periods, in units of pi

    float sum = 0.0f;
    for (int k = 1; k < 2 * terms; k += 2)
        sum += sinpi(k * x) / k;
    wave[i] = sum * 4.0f / M_PI_F;
}
