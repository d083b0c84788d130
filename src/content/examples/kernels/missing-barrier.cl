// This kernel has a mistake, though a GPU often gets the right answer anyway.
// Each work-item takes the value of its neighbour to the right. But has the
// neighbour written it yet? See Problems.

__kernel void rotate_left(__global const int* input, __global int* output)
{
    __local int tile[32];
    int id = get_local_id(0);

    tile[id] = input[get_global_id(0)];
    output[get_global_id(0)] = tile[(id + 1) % 32];
}
