// Mirrored spheres on a chequered floor, one ray for each pixel.
// OpenCL has no recursion, so reflection is a loop that carries along how much
// of the next bounce will still be seen.

typedef struct {
    float4 shape;    // centre and radius
    float4 paint;    // colour, and how much it mirrors
} Sphere;

#define SPHERES 3
#define FAR 1e4f
#define FLOOR SPHERES

__constant Sphere spheres[SPHERES] = {
    { (float4)(0.0f, 1.0f, 5.6f, 1.0f), (float4)(0.9f, 0.9f, 0.95f, 0.8f) },
    { (float4)(-1.7f, 0.65f, 4.7f, 0.65f), (float4)(0.9f, 0.15f, 0.08f, 0.2f) },
    { (float4)(1.4f, 0.5f, 4.2f, 0.5f), (float4)(0.05f, 0.35f, 0.9f, 0.25f) },
};

// How far the ray gets, and what stops it.
float trace(float3 from, float3 direction, int* object)
{
    float nearest = direction.y < 0.0f ? -from.y / direction.y : FAR;
    *object = FLOOR;
    for (int s = 0; s < SPHERES; s++) {
        float3 toCentre = spheres[s].shape.xyz - from;
        float along = dot(toCentre, direction);
        float radius = spheres[s].shape.w;
        float inside = radius * radius - dot(toCentre, toCentre) + along * along;
        if (along > 0.0f && inside > 0.0f && along - sqrt(inside) < nearest) {
            nearest = along - sqrt(inside);
            *object = s;
        }
    }
    return nearest;
}

float3 sky(float3 direction)
{
    float up = sqrt(max(direction.y, 0.0f));
    return mix((float3)(1.0f, 0.8f, 0.6f), (float3)(0.1f, 0.3f, 0.8f), up);
}

__kernel void render(__global uchar4* picture)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    float3 sun = normalize((float3)(-0.6f, 0.8f, -0.5f));
    float3 from = (float3)(0.0f, 1.3f, 0.0f);
    float2 onScreen = (float2)(x + 0.5f - width / 2, 0.4f * height - y);
    float3 direction = normalize((float3)(onScreen, 0.85f * width));

    float3 colour = 0.0f;
    float share = 1.0f;
    for (int bounce = 0; bounce < 4; bounce++) {
        int object, blocker;
        float reach = trace(from, direction, &object);
        float haze = 1.0f - exp(-reach * reach / 900.0f);
        colour += share * haze * sky(direction);
        share *= 1.0f - haze;
        if (reach >= FAR)
            break;

        from += reach * direction;
        float3 normal = (float3)(0.0f, 1.0f, 0.0f);
        int square = (int)floor(from.x) + (int)floor(from.z);
        float4 paint = (float4)((float3)(square & 1 ? 0.85f : 0.08f), 0.2f);
        if (object != FLOOR) {
            normal = normalize(from - spheres[object].shape.xyz);
            paint = spheres[object].paint;
        }
        from += 1e-3f * normal;    // so that the surface does not shade itself
        direction -= 2.0f * dot(direction, normal) * normal;

        bool seesSun = trace(from, sun, &blocker) >= FAR;
        float lit = seesSun ? max(dot(normal, sun), 0.0f) : 0.0f;
        float glint = lit * pown(max(dot(direction, sun), 0.0f), 60);
        colour += share * ((1.0f - paint.w) * (0.15f + lit) * paint.xyz + glint);
        share *= paint.w;
    }
    picture[y * width + x] = convert_uchar4_sat(255 * (float4)(sqrt(colour), 1));
}
