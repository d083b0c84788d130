// RGB bytes from an RGGB Bayer mosaic, by Malvar, He and Cutler's gradient-corrected interpolation.
/* past an edge, take the nearest sample of the same colour */
int inside(int i, int n)
{
    if (i < 0) return i + 2;
    if (i >= n) return i - 2;
    return i;
}

#define RAW(dx, dy) raw[inside(y + (dy), height) * width + inside(x + (dx), width)]

__kernel void demosaic(__global const uchar *raw, __global uchar *rgb, const int width, const int height)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int c = RAW(0, 0);
    int h1 = RAW(-1, 0) + RAW(1, 0), h2 = RAW(-2, 0) + RAW(2, 0);
    int v1 = RAW(0, -1) + RAW(0, 1), v2 = RAW(0, -2) + RAW(0, 2);
    int diag = RAW(-1, -1) + RAW(1, -1) + RAW(-1, 1) + RAW(1, 1);

    /* all four estimates are in sixteenths */
    int green = 8 * c + 4 * (h1 + v1) - 2 * (h2 + v2);
    int inRow = 10 * c + 8 * h1 - 2 * (h2 + diag) + v2;
    int inCol = 10 * c + 8 * v1 - 2 * (v2 + diag) + h2;
    int across = 12 * c + 4 * diag - 3 * (h2 + v2);

    int3 p;
    switch ((y % 2) * 2 + x % 2) {
    case 0:  p = (int3)(16 * c, green, across); break;
    case 1:  p = (int3)(inRow, 16 * c, inCol);  break;
    case 2:  p = (int3)(inCol, 16 * c, inRow);  break;
    default: p = (int3)(across, green, 16 * c); break;
    }
    vstore3(convert_uchar3_sat((p + 8) / 16), y * width + x, rgb);
}
