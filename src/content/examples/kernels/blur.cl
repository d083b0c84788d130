// A Gaussian blur. To blur your own photo, press "Use your own picture" or
// drop it on the results: WIDTH and HEIGHT follow.
//
// Each pixel is wanted by all its neighbours, so a group first copies its
// 16 x 16 pixels and a border of RADIUS into __local memory. There it blurs
// across and then down, which is far cheaper than a square of weights.

#define TILE 16
#define SIDE (TILE + 2 * RADIUS)

float weight(int k)
{
    float away = (float)(k - RADIUS) / max(RADIUS, 1);
    return native_exp(-2.0f * away * away);
}

__kernel void blur(__global const uchar4* photo, __global uchar4* blurred,
                   int width, int height)
{
    __local uchar4 tile[SIDE][SIDE];
    __local float4 across[SIDE][TILE];
    int2 id = (int2)(get_local_id(0), get_local_id(1));
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    int2 corner = pixel - id - RADIUS;
    int2 last = (int2)(width, height) - 1;

    // Past the edge of the photo, repeat its last pixel.
    for (int cell = id.y * TILE + id.x; cell < SIDE * SIDE; cell += TILE * TILE) {
        int2 place = (int2)(cell % SIDE, cell / SIDE);
        int2 from = clamp(corner + place, (int2)(0), last);
        tile[place.y][place.x] = photo[from.y * width + from.x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int y = id.y; y < SIDE; y += TILE) {
        float4 sum = 0.0f;
        for (int k = 0; k <= 2 * RADIUS; k++)
            sum += weight(k) * convert_float4(tile[y][id.x + k]);
        across[y][id.x] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Only now may the spare work-items leave: they had to reach the barriers.
    if (pixel.x >= width || pixel.y >= height)
        return;

    float4 sum = 0.0f;
    float total = 0.0f;
    for (int k = 0; k <= 2 * RADIUS; k++) {
        sum += weight(k) * across[id.y + k][id.x];
        total += weight(k);
    }
    sum /= total * total;
    blurred[pixel.y * width + pixel.x] = convert_uchar4_sat_rte(sum);
}
