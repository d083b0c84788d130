void quarter(uint *s, int a, int b, int c, int d)
{
    s[a] += s[b]; s[d] = rotate(s[d] ^ s[a], 16u);
    s[c] += s[d]; s[b] = rotate(s[b] ^ s[c], 12u);
    s[a] += s[b]; s[d] = rotate(s[d] ^ s[a], 8u);
    s[c] += s[d]; s[b] = rotate(s[b] ^ s[c], 7u);
}

kernel void chacha(global uint *out)
{
    uint id = get_global_id(0), s[16], sum = 0;
    for (int i = 0; i < 16; i++) s[i] = id * 16 + i;
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 4; i++) quarter(s, i, 4 + i, 8 + i, 12 + i);
        for (int i = 0; i < 4; i++) quarter(s, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    for (int i = 0; i < 16; i++) sum ^= s[i];
    out[id] = sum;
}
