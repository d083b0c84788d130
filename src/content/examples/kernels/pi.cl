// Pi as the area under 4 / (1 + x^2) between 0 and 1.
// A fixed number of work-items strides over any number of slices, each adding
// into a private variable. Only their totals pass through __local memory.

__kernel void integrate(__global float* pi, int slices, __local float* partial)
{
    int id = get_local_id(0);
    int size = get_local_size(0);

    float area = 0.0f;
    for (int slice = id; slice < slices; slice += size) {
        float x = (slice + 0.5f) / slices;
        area += 4.0f / (1.0f + x * x);
    }
    partial[id] = area / slices;

    for (int stride = size / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride)
            partial[id] += partial[id + stride];
    }
    if (id == 0)
        *pi = partial[0];
}
