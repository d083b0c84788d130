// The quantised 8x8 cosine transform of a grey picture in fixed point, stored block after block as a JPEG encoder needs it.
#define BLOCKS 4

__kernel void block_dct(__global const uchar* picture, __global const short* cosines, __global const uchar* quanta,
                        __global short* coefficients, int width) {
  __local int basis[8][9];
  __local int samples[8][8 * BLOCKS];
  __local int rows[8][8 * BLOCKS];
  const int lx = get_local_id(0), v = get_local_id(1);
  const int u = lx & 7, first = lx - u;
  const int x = get_global_id(0), y = get_global_id(1);

  if (lx < 8) basis[v][lx] = cosines[v * 8 + lx];
  samples[v][lx] = picture[y * width + x] - 128;
  barrier(CLK_LOCAL_MEM_FENCE);

  int sum = 0;
  for (int k = 0; k < 8; k++) sum += basis[u][k] * samples[v][first + k];
  rows[v][lx] = (sum + (1 << 9)) >> 10;
  barrier(CLK_LOCAL_MEM_FENCE);

  sum = 0;
  for (int k = 0; k < 8; k++) sum += basis[v][k] * rows[k][lx];
  int value = (sum + (1 << 15)) >> 16;

  int q = quanta[v * 8 + u];
  int level = ((int)abs(value) + q / 2) / q;
  int block = (y / 8) * (width / 8) + x / 8;
  coefficients[block * 64 + v * 8 + u] = (short)(value < 0 ? -level : level);
}
