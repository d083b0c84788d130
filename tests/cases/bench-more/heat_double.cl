#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void heat_double(global const double *now, global double *next, int n)
{
    int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
    next[at] = 0.6 * now[at] + 0.1 * (now[at - 1] + now[at + 1] + now[at - n] + now[at + n]);
}
