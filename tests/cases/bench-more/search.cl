kernel void search(global const uint *sorted, global int *found, int n)
{
    uint id = get_global_id(0), key = (id * 2654435761u >> 4) % (3u * n);
    int low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    found[id] = low;
}
