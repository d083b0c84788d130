// Enlarges a one-channel picture by bicubic (Catmull-Rom) interpolation, repeating the pixels at its border.
float cubicWeight(float t) {
    t = fabs(t);
    if (t <= 1.0f) {
        return (1.5f * t - 2.5f) * t * t + 1.0f;
    } else if (t < 2.0f) {
        return ((-0.5f * t + 2.5f) * t - 4.0f) * t + 2.0f;
    }
    return 0.0f;
}

__kernel void bicubic_resize(__global float* src, int srcW, int srcH, __global float* dst, int dstW, int dstH,
                             float step) {
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (col < dstW && row < dstH) {
        float sx = (col + 0.5f) * step - 0.5f;
        float sy = (row + 0.5f) * step - 0.5f;
        int ix = (int)floor(sx);
        int iy = (int)floor(sy);

        float value = 0.0f;
        for (int m = -1; m <= 2; m++) {
            int yy = clamp(iy + m, 0, srcH - 1);
            float wy = cubicWeight(sy - (iy + m));
            for (int n = -1; n <= 2; n++) {
                int xx = clamp(ix + n, 0, srcW - 1);
                value += src[yy * srcW + xx] * wy * cubicWeight(sx - (ix + n));
            }
        }
        dst[row * dstW + col] = value;
    }
}
