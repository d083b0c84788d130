// The price of an American put by backward induction over a binomial tree in log price, one option for each group.
typedef struct {
    float spot, strike, years, volatility;
} Contract;

kernel void binomial_put(global const Contract *contracts, global float *prices, float rate, local float *payoff,
                         local float *now, local float *before)
{
    int node = get_local_id(0);
    int steps = get_local_size(0) - 1;
    Contract c = contracts[get_group_id(0)];

    float dt = c.years / steps;
    float variance = c.volatility * c.volatility;
    float drift = (rate - 0.5f * variance) * dt;
    float dx = sqrt(variance * dt + drift * drift);
    float up = 0.5f + 0.5f * drift / dx;
    float decay = expm1(-rate * dt);

    for (int level = node; level <= 2 * steps; level += steps + 1)
        payoff[level] = fmax(c.strike - c.spot * exp((level - steps) * dx), 0.0f);
    barrier(CLK_LOCAL_MEM_FENCE);
    now[node] = payoff[2 * node];

    for (int t = steps - 1; t >= 0; t--) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (node <= t) {
            float held = mix(now[node], now[node + 1], up);
            before[node] = fmax(held + held * decay, payoff[steps - t + 2 * node]);
        }
        local float *spare = now;
        now = before;
        before = spare;
    }
    if (node == 0) prices[get_group_id(0)] = now[0];
}
