// The second derivatives of a natural cubic spline through each curve's knots, by the Thomas tridiagonal algorithm.
#define KNOTS 32

kernel void spline_fit(global const float *xs, global const float *ys, global float *bends, int curves)
{
    int curve = get_global_id(0);
    if (curve >= curves) return;

    float upper[KNOTS], right[KNOTS];
    upper[0] = right[0] = 0.0f;
    float x = xs[curves + curve], y = ys[curves + curve];
    float gap = x - xs[curve];
    float slope = (y - ys[curve]) / gap;

    for (int k = 1; k < KNOTS - 1; k++) {
        float next_x = xs[(k + 1) * curves + curve], next_y = ys[(k + 1) * curves + curve];
        float next_gap = next_x - x;
        float next_slope = (next_y - y) / next_gap;
        float pivot = 2.0f * (gap + next_gap) - gap * upper[k - 1];
        upper[k] = next_gap / pivot;
        right[k] = (6.0f * (next_slope - slope) - gap * right[k - 1]) / pivot;
        x = next_x;
        y = next_y;
        gap = next_gap;
        slope = next_slope;
    }

    float bend = 0.0f;
    bends[(KNOTS - 1) * curves + curve] = bend;
    for (int k = KNOTS - 2; k >= 0; k--) {
        bend = right[k] - upper[k] * bend;
        bends[k * curves + curve] = bend;
    }
}
