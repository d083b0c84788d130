// Parallel-beam tomographic back-projection of a sinogram, with linear interpolation between detector bins.
__kernel void back_project(__global const float *sinogram, __global const float *cosines, __global const float *sines,
                           __global float *slice, int size, int views, int bins)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    if (col >= size || row >= size) return;

    float x = col - 0.5f * (size - 1);
    float y = row - 0.5f * (size - 1);
    float centre = 0.5f * (bins - 1);
    float sum = 0.0f;

    for (int v = 0; v < views; v++) {
        float t = clamp(x * cosines[v] + y * sines[v] + centre, 0.0f, (float)(bins - 1));
        int bin = min((int)floor(t), bins - 2);
        sum += mix(sinogram[v * bins + bin], sinogram[v * bins + bin + 1], t - bin);
    }
    slice[row * size + col] = sum * M_PI_F / views;
}
