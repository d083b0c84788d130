// One stream-and-collide step of a D2Q9 lattice Boltzmann fluid on a periodic grid with solid cells.
__constant int EX[9] = { 0, 1, 0, -1, 0, 1, -1, -1, 1 };
__constant int EY[9] = { 0, 0, 1, 0, -1, 1, 1, -1, -1 };
__constant int OPPOSITE[9] = { 0, 3, 4, 1, 2, 7, 8, 5, 6 };
__constant float WEIGHT[9] = { 4.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9,
                               1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36 };

__kernel void lattice_flow(__global const float *src, __global float *dst, __global const uchar *solid,
                           const int nx, const int ny, const float omega)
{
    const int x = get_global_id(0), y = get_global_id(1);
    const int cell = y * nx + x, cells = nx * ny;
    float f[9];
    float rho = 0.0f, ux = 0.0f, uy = 0.0f;

    for (int q = 0; q < 9; q++) {
        int fromX = (x - EX[q] + nx) % nx;
        int fromY = (y - EY[q] + ny) % ny;
        f[q] = src[q * cells + fromY * nx + fromX];
        rho += f[q];
        ux += EX[q] * f[q];
        uy += EY[q] * f[q];
    }

    if (solid[cell]) {
        for (int q = 0; q < 9; q++)
            dst[q * cells + cell] = f[OPPOSITE[q]];
        return;
    }

    ux /= rho;
    uy /= rho;
    const float speed2 = ux * ux + uy * uy;
    for (int q = 0; q < 9; q++) {
        float eu = EX[q] * ux + EY[q] * uy;
        float feq = WEIGHT[q] * rho * (1.0f + 3.0f * eu + 4.5f * eu * eu - 1.5f * speed2);
        dst[q * cells + cell] = f[q] + omega * (feq - f[q]);
    }
}
