kernel void nearest(global const int *points, global const int *centres, global int *owner, int count, int dimensions)
{
    int id = get_global_id(0), total = get_global_size(0), best = 0, least = INT_MAX;
    for (int c = 0; c < count; c++) {
        int distance = 0;
        for (int d = 0; d < dimensions; d++) {
            int gap = points[d * total + id] - centres[c * dimensions + d];
            distance += gap * gap;
        }
        if (distance < least) { least = distance; best = c; }
    }
    owner[id] = best;
}
