// The peak and the final size of an SEIR epidemic for many sets of rates, by fourth-order Runge-Kutta in double.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
    double s, e, i;
} State;

State slope(State y, double beta, double sigma, double gamma)
{
    double infections = beta * y.s * y.i;
    State d = { -infections, infections - sigma * y.e, sigma * y.e - gamma * y.i };
    return d;
}

State moved(State y, State d, double h)
{
    y.s += h * d.s;
    y.e += h * d.e;
    y.i += h * d.i;
    return y;
}

__kernel void epidemic_sweep(__global const double *contact, __global const double *illDays, __global double *peak,
                             __global double *finalSize, double latentDays, double dt, int steps)
{
    size_t id = get_global_id(0);
    double beta = contact[id], sigma = 1.0 / latentDays, gamma = 1.0 / illDays[id];
    State y = { 0.99, 0.0, 0.01 };
    double highest = y.i;

    for (int n = 0; n < steps; n++) {
        State k1 = slope(y, beta, sigma, gamma);
        State k2 = slope(moved(y, k1, 0.5 * dt), beta, sigma, gamma);
        State k3 = slope(moved(y, k2, 0.5 * dt), beta, sigma, gamma);
        State k4 = slope(moved(y, k3, dt), beta, sigma, gamma);
        y.s += dt / 6.0 * (k1.s + 2.0 * (k2.s + k3.s) + k4.s);
        y.e += dt / 6.0 * (k1.e + 2.0 * (k2.e + k3.e) + k4.e);
        y.i += dt / 6.0 * (k1.i + 2.0 * (k2.i + k3.i) + k4.i);
        highest = fmax(highest, y.i);
    }
    peak[id] = highest;
    finalSize[id] = 1.0 - y.s;
}
