// Finite-volume steps of the shallow-water equations in a walled basin, with Rusanov fluxes between cells.
#define GRAVITY 9.81f

// A state is (depth, momentum across the face, momentum along the face).
float3 flux(float3 q, float *speed)
{
    float u = q.y / q.x;
    *speed = fabs(u) + sqrt(GRAVITY * q.x);
    return (float3)(q.y, q.y * u + 0.5f * GRAVITY * q.x * q.x, q.z * u);
}

float3 face(float3 left, float3 right)
{
    float a, b;
    float3 sum = flux(left, &a) + flux(right, &b);
    return 0.5f * (sum - fmax(a, b) * (right - left));
}

kernel void shallow_water(global const float *h, global const float *hu, global const float *hv, global float *new_h,
                          global float *new_hu, global float *new_hv, int nx, int ny, float dt_over_dx)
{
#define STATE(k) ((float3)(h[k], hu[k], hv[k]))
    int x = get_global_id(0), y = get_global_id(1);
    int at = y * nx + x;
    float3 q = STATE(at);
    float3 west = x > 0 ? STATE(at - 1) : (float3)(q.x, -q.y, q.z);
    float3 east = x < nx - 1 ? STATE(at + 1) : (float3)(q.x, -q.y, q.z);
    float3 south = y > 0 ? STATE(at - nx) : (float3)(q.x, q.y, -q.z);
    float3 north = y < ny - 1 ? STATE(at + nx) : (float3)(q.x, q.y, -q.z);

    float3 across = face(q, east) - face(west, q);
    float3 along = face(q.xzy, north.xzy) - face(south.xzy, q.xzy);
    q -= dt_over_dx * (across + along.xzy);
    new_h[at] = q.x;
    new_hu[at] = q.y;
    new_hv[at] = q.z;
}
