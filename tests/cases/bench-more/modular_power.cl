kernel void modular_power(global uint *out)
{
    uint id = get_global_id(0);
    ulong base = id + 2, result = 1;
    for (uint e = id | 0x100000; e != 0; e >>= 1) {
        if (e & 1) result = result * base % 1000000007;
        base = base * base % 1000000007;
    }
    out[id] = result;
}
