// Two small galaxies pass each other. Press Play in the results.
// Every star pulls on every other, so all work-items want the same positions:
// the group fetches them a tile at a time into __local memory.
// A star is a float4: position in xy, velocity in zw.

// The first star of each galaxy is its heavy core.
float mass(int star, int n)
{
    return star % (n / 2) == 0 ? 1.0f : 0.1f / n;
}

// Puts each star on a circular orbit, turning by the golden angle each time.
__kernel void place(__global float4* stars)
{
    int i = get_global_id(0), members = get_global_size(0) / 2;
    int rank = i % members;
    float radius = 0.12f + 0.5f * rank / members;
    float speed = radius / pow(radius * radius + 0.01f, 0.75f);
    float2 out = (float2)(cos(rank * 2.39996f), sin(rank * 2.39996f));

    float4 core = (float4)(1.1f, -0.35f, -0.2f, 0.5f) * (i < members ? 1 : -1);
    float4 orbit = (float4)(radius * out, -speed * out.y, speed * out.x);
    stars[i] = rank == 0 ? core : core + orbit;
}

__kernel void move(__global const float4* stars, __global float4* next,
                   float dt, __local float2* tile)
{
    int id = get_local_id(0), size = get_local_size(0), n = get_global_size(0);
    float4 star = stars[get_global_id(0)];

    float2 pull = 0.0f;
    for (int start = 0; start < n; start += size) {
        tile[id] = stars[start + id].xy;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < size; k++) {
            float2 apart = tile[k] - star.xy;
            // The 0.01 softens close passes, and lets a star ignore itself.
            float inverse = rsqrt(dot(apart, apart) + 0.01f);
            pull += mass(start + k, n) * inverse * inverse * inverse * apart;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    star.zw += dt * pull;
    star.xy += dt * star.zw;
    next[get_global_id(0)] = star;
}

// Each star adds its glow to the pixels around it. Glows overlap, hence atomics.
__kernel void shine(__global const float4* stars, __global int* glow,
                    int width, int height)
{
    int i = get_global_id(0), members = get_global_size(0) / 2;
    float2 centre = stars[i].xy * (width / 5.5f) + (float2)(width, height) / 2.0f;
    float size = i % members == 0 ? 14.0f : 1.0f;

    for (int k = 0; k < 16 * 16; k++) {
        int x = (int)centre.x + k % 16 - 7, y = (int)centre.y + k / 16 - 7;
        float away = fast_distance((float2)(x, y), centre);
        int light = 1000.0f * size / (0.6f + away * away) * (1.0f - away / 8.0f);
        if (light > 0 && x >= 0 && x < width && y >= 0 && y < height)
            atomic_add(&glow[2 * (y * width + x) + i / members], light);
    }
}

// One galaxy is gold and the other blue.
__kernel void develop(__global const int2* glow, __global uchar4* sky)
{
    int i = get_global_id(0);
    float2 light = convert_float2(glow[i]) / 1000.0f;
    float3 colour = light.x * (float3)(1.6f, 0.9f, 0.35f)
                  + light.y * (float3)(0.4f, 0.8f, 1.8f)
                  + (float3)(0.02f, 0.02f, 0.07f);
    sky[i] = convert_uchar4_sat((float4)(1.0f - exp(-colour), 1.0f) * 255.0f);
}
