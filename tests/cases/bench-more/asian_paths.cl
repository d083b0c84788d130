// The Monte Carlo price of an arithmetic Asian call: one random path for each work-item, one estimate for each group.
typedef struct {
    uint x, y;
} Generator;

float uniform(Generator *g)
{
    uint t = g->x ^ (g->x << 10);
    g->x = g->y;
    g->y = g->y ^ (g->y >> 10) ^ t ^ (t >> 13);
    return ((g->y >> 9) + 0.5f) * (1.0f / 8388608.0f);
}

float2 gaussian_pair(Generator *g)
{
    float radius = sqrt(-2.0f * log(uniform(g)));
    float c;
    float s = sincos(2.0f * M_PI_F * uniform(g), &c);
    return radius * (float2)(c, s);
}

__kernel void asian_paths(__global const uint2 *seeds, __global float *estimates, __local float *payoffs, float spot,
                          float strike, float rate, float volatility, float years, int dates)
{
    const uint lid = get_local_id(0);
    const uint2 seed = seeds[get_global_id(0)];
    Generator g = { seed.x, seed.y | 1u };
    const float dt = years / dates;
    const float drift = (rate - 0.5f * volatility * volatility) * dt;
    const float shock = volatility * sqrt(dt);

    float logReturn = 0.0f, sum = 0.0f;
    for (int d = 0; d < dates; d += 2) {
        float2 z = gaussian_pair(&g);
        logReturn += drift + shock * z.x;
        sum += spot * exp(logReturn);
        logReturn += drift + shock * z.y;
        sum += spot * exp(logReturn);
    }
    payoffs[lid] = fmax(sum / dates - strike, 0.0f);

    for (uint stride = get_local_size(0) >> 1; stride > 0; stride >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < stride) payoffs[lid] += payoffs[lid + stride];
    }
    if (lid == 0) estimates[get_group_id(0)] = exp(-rate * years) * payoffs[0] / get_local_size(0);
}
