// A Voronoi diagram by jump flooding: at halving strides, each pixel keeps the closest site that it or eight others know.
__kernel void jump_flood(__global const short2* known, __global short2* closest, int width, int height, int stride) {
  int x = get_global_id(0), y = get_global_id(1);
  short2 best = (short2)(-1, -1);
  int least = INT_MAX;

  for (int j = -1; j <= 1; j++) {
    for (int i = -1; i <= 1; i++) {
      int nx = x + i * stride, ny = y + j * stride;
      if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
      short2 site = known[ny * width + nx];
      if (site.x < 0) continue;
      int dx = site.x - x, dy = site.y - y;
      int squared = dx * dx + dy * dy;
      if (squared < least) {
        least = squared;
        best = site;
      }
    }
  }
  closest[y * width + x] = best;
}
