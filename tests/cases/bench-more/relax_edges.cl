// One round of Bellman-Ford: every reached vertex of a graph offers its distance along its outgoing edges.
#define UNREACHED 0xFFFFFFFFu

__kernel void relax_edges(__global const uint *firstEdge, __global const uint *target, __global const ushort *weight,
                          __global const uint *distance, volatile __global uint *improved, uint vertices)
{
    uint v = get_global_id(0);
    if (v >= vertices) return;

    uint here = distance[v];
    if (here == UNREACHED) return;
    atomic_min(&improved[v], here);

    uint end = firstEdge[v + 1];
    for (uint e = firstEdge[v]; e < end; e++) {
        uint to = target[e];
        uint offer = here + weight[e];
        if (offer < distance[to]) atomic_min(&improved[to], offer);
    }
}
