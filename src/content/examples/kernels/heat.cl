// Heat spreads through a plate whose surroundings are held at zero: each step
// moves a cell towards the mean of its four neighbours. Press Play in the
// results. With a rate above 0.25 the method is unstable; try it.

float at(__global const float* plate, int x, int y, int n)
{
    return x < 0 || y < 0 || x >= n || y >= n ? 0.0f : plate[y * n + x];
}

__kernel void conduct(__global const float* plate, __global float* next,
                      float rate)
{
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float here = plate[y * n + x];
    float around = at(plate, x - 1, y, n) + at(plate, x + 1, y, n)
                 + at(plate, x, y - 1, n) + at(plate, x, y + 1, n);
    next[y * n + x] = here + rate * (around - 4.0f * here);
}
