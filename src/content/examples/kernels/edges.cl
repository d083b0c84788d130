// Finds edges with the Sobel operator, on image objects instead of buffers.
// The sampler deals with the border, and read_imagef turns each byte into a
// float from 0 to 1. Drop a photo of your own on the results to try it.

__constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void sobel(__read_only image2d_t photo, __write_only image2d_t edges)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= get_image_width(edges) || pixel.y >= get_image_height(edges))
        return;

    float3 across = 0.0f, down = 0.0f;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int2 neighbour = pixel + (int2)(dx, dy);
            float3 colour = read_imagef(photo, nearest, neighbour).xyz;
            across += colour * (float)(dx * (2 - dy * dy));
            down += colour * (float)(dy * (2 - dx * dx));
        }
    }
    write_imagef(edges, pixel, (float4)(hypot(across, down) * 0.5f, 1.0f));
}
