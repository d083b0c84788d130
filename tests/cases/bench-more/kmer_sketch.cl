// For each DNA read, the least 64-bit hash among its canonical k-mers, and where that k-mer starts.
static int base_code(uchar letter)
{
    switch (letter) {
    case 'A': return 0;
    case 'C': return 1;
    case 'G': return 2;
    case 'T': return 3;
    default: return -1;
    }
}

static ulong scramble(ulong x)
{
    x = (x ^ (x >> 31)) * 0x9E3779B97F4A7C15UL;
    x = (x ^ (x >> 29)) * 0xD1B54A32D192ED03UL;
    return x ^ (x >> 32);
}

__kernel void kmer_sketch(__global const uchar *reads, __global ulong *sketch, __global int *start, int readLength, int k)
{
    size_t id = get_global_id(0);
    __global const uchar *read = reads + id * readLength;
    const ulong mask = (1UL << (2 * k)) - 1;
    ulong forward = 0, reverse = 0, least = ULONG_MAX;
    int valid = 0, where = -1;

    for (int p = 0; p < readLength; p++) {
        int code = base_code(read[p]);
        if (code < 0) {
            valid = 0;
            continue;
        }
        forward = ((forward << 2) | code) & mask;
        reverse = (reverse >> 2) | ((ulong)(3 - code) << (2 * (k - 1)));
        if (++valid >= k) {
            ulong hash = scramble(min(forward, reverse));
            if (hash < least) {
                least = hash;
                where = p - k + 1;
            }
        }
    }
    sketch[id] = least;
    start[id] = where;
}
