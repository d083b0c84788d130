kernel void grey(global const uchar *rgba, global uchar *out)
{
    size_t id = get_global_id(0);
    uchar4 p = vload4(id, rgba);
    uchar level = (77 * p.x + 150 * p.y + 29 * p.z) >> 8;
    vstore4((uchar4)(level, level, level, p.w), id, out);
}
