// The Hough transform for lines: every edge point votes, at each angle, for its fixed-point distance from the centre.
#define DISTANCES 1536

__kernel void hough_lines(__global const short2* points, int count, __global const int2* normals, int centre,
                          __global int* votes) {
  __local int row[DISTANCES];
  int lid = get_local_id(0), size = get_local_size(0);
  int angle = get_global_id(1);
  for (int d = lid; d < DISTANCES; d += size) row[d] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  int2 normal = normals[angle];
  for (int p = get_global_id(0); p < count; p += get_global_size(0)) {
    int2 at = convert_int2(points[p]) - centre;
    int d = ((mad24(at.x, normal.x, at.y * normal.y) + 8192) >> 14) + DISTANCES / 2;
    if (d >= 0 && d < DISTANCES) atomic_inc(&row[d]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int d = lid; d < DISTANCES; d += size)
    if (row[d] > 0) atomic_add(&votes[angle * DISTANCES + d], row[d]);
}
