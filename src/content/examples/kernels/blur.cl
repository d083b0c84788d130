// A Gaussian blur. To blur your own photo, drop it on the results, or choose
// it as the data of `photo`: WIDTH and HEIGHT follow.
//
// Each pixel is wanted by all its neighbours, so a group first copies its
// 16 x 16 pixels and a border of RADIUS into __local memory.

#define TILE 16
#define SIDE (TILE + 2 * RADIUS)

__kernel void blur(__global const uchar4* photo, __global uchar4* blurred, int width, int height)
{
    __local uchar4 tile[SIDE][SIDE];
    int2 id = (int2)(get_local_id(0), get_local_id(1));
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    int2 corner = pixel - id - RADIUS;

    // Past the edge of the photo, repeat its last pixel.
    for (int y = id.y; y < SIDE; y += TILE)
        for (int x = id.x; x < SIDE; x += TILE)
            tile[y][x] = photo[clamp(corner.y + y, 0, height - 1) * width + clamp(corner.x + x, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    // Only now may the spare work-items leave: they had to reach the barrier.
    if (pixel.x >= width || pixel.y >= height)
        return;

    float4 sum = 0.0f;
    float total = 0.0f;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            float weight = native_exp(-2.0f * (dx * dx + dy * dy) / (RADIUS * RADIUS));
            sum += weight * convert_float4(tile[id.y + RADIUS + dy][id.x + RADIUS + dx]);
            total += weight;
        }
    }
    blurred[pixel.y * width + pixel.x] = convert_uchar4_sat_rte(sum / total);
}
