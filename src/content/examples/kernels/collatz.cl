// Halve an even number; triple an odd one and add 1. How many steps to reach 1?
// The values outgrow 32 bits, so they are ulongs. Neighbouring work-items loop
// for very different times, and a warp is as slow as its slowest member.

__kernel void collatz(__global int* steps, __global ulong* peaks, ulong first)
{
    int i = get_global_id(0);
    ulong value = first + i;
    ulong peak = value;
    int count = 0;

    while (value > 1) {
        value = (value & 1) ? 3 * value + 1 : value >> 1;
        peak = max(peak, value);
        count++;
    }
    steps[i] = count;
    peaks[i] = peak;
}
