// Counts the triangles of a graph by intersecting sorted lists, where each vertex lists its higher-numbered neighbours.
static int common(__global const int *adj, int a, int a_end, int b, int b_end)
{
    int found = 0;
    while (a < a_end && b < b_end) {
        int p = adj[a], q = adj[b];
        if (p < q) {
            a++;
        } else if (p > q) {
            b++;
        } else {
            found++;
            a++;
            b++;
        }
    }
    return found;
}

__kernel void count_triangles(__global const int *offsets, __global const int *adj, int num_vertices,
                              __global int *per_vertex, volatile __global int *total)
{
    int u = get_global_id(0);
    if (u >= num_vertices) return;

    int count = 0;
    for (int e = offsets[u]; e < offsets[u + 1]; e++) {
        int v = adj[e];
        count += common(adj, e + 1, offsets[u + 1], offsets[v], offsets[v + 1]);
    }
    per_vertex[u] = count;
    if (count != 0) atomic_add(total, count);
}
