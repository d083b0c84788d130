kernel void median(global const float *in, global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1), count = 0;
    float v[9];
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) v[count++] = in[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++)
            if (v[j] < v[i]) { float t = v[i]; v[i] = v[j]; v[j] = t; }
    out[y * n + x] = v[4];
}
