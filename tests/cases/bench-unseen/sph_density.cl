// The density and pressure at each particle of an SPH fluid, from the particles in the 27 grid cells around it.
#define REST_DENSITY 1000.0f
#define STIFFNESS 50.0f

inline float poly6(float r2, float h)
{
    float d = h * h - r2;
    return 315.0f / (64.0f * M_PI_F * pown(h, 9)) * d * d * d;
}

// Particles are sorted by cell, and w is the mass. Cells are h wide.
__kernel void sph_density(__global const float4* particles, __global const uint* cellStart,
                          __global float* density, __global float* pressure,
                          const int gridSize, const float h, const uint numParticles)
{
    uint id = get_global_id(0);
    if (id >= numParticles) return;

    float3 pos = particles[id].xyz;
    int3 home = convert_int3(pos / h);
    float rho = 0.0f;

    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
            {
                int3 c = home + (int3)(dx, dy, dz);
                if (any(c < 0) || any(c >= gridSize)) continue;

                int cell = (c.z * gridSize + c.y) * gridSize + c.x;
                for (uint j = cellStart[cell]; j < cellStart[cell + 1]; j++)
                {
                    float4 other = particles[j];
                    float3 r = pos - other.xyz;
                    float r2 = dot(r, r);
                    if (r2 < h * h) rho += other.w * poly6(r2, h);
                }
            }

    density[id] = rho;
    pressure[id] = STIFFNESS * pow(rho / REST_DENSITY, 7.0f);
}
