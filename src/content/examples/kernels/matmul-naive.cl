// c = a * b for square matrices, one work-item for each element of c.
// Each reads a whole row and a whole column from global memory: 2n reads.
//
// To compare with the tiled product: measure and pin this run under Profile,
// then open the other example and measure again.

__kernel void multiply(__global const float* a, __global const float* b,
                       __global float* c, int n)
{
    int column = get_global_id(0);
    int row = get_global_id(1);

    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
