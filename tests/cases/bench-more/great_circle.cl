kernel void great_circle(global const float *places, global float *nearest, int count)
{
    int id = get_global_id(0);
    float2 from = vload2(id, places) * 0.25f + 1.25f;
    float least = INFINITY;
    for (int i = 0; i < count; i++) {
        float2 to = vload2(i, places), half_gap = sin(0.5f * (to - from));
        float h = half_gap.x * half_gap.x + cos(from.x) * cos(to.x) * half_gap.y * half_gap.y;
        least = fmin(least, 2.0f * atan2(sqrt(h), sqrt(fabs(1.0f - h))));
    }
    nearest[id] = least;
}
