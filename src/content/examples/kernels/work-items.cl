// A launch is cut into work-groups of equal size. Each work-item knows its
// place in the whole launch and its place in its group:
//
//     global id = group id * local size + local id
//
// The lines appear under printf. OpenCL promises nothing about their order.

__kernel void introduce(__global int* groups, __global int* places)
{
    int id = get_global_id(0);
    int group = get_group_id(0);
    int place = get_local_id(0);

    groups[id] = group;
    places[id] = place;
    if (place == 0)
        printf("group %d starts at work-item %d\n", group, id);
}
