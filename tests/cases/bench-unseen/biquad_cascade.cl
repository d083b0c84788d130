// Low-pass filters many interleaved channels of 12-bit readings through a cascade of second-order IIR sections.
#define SECTIONS 4

typedef struct { float b0, b1, b2, a1, a2; } biquad_t;

// transposed direct form II
float tick(__constant biquad_t *q, float *z1, float *z2, float x)
{
  float y = q->b0 * x + *z1;
  *z1 = q->b1 * x - q->a1 * y + *z2;
  *z2 = q->b2 * x - q->a2 * y;
  return y;
}

__kernel void biquad_cascade(__global const ushort *adc, __global float *volts, __constant biquad_t *sos,
                             int nchan, int nsamp, float vref)
{
  int ch = get_global_id(0);
  if (ch >= nchan) return;

  float z1[SECTIONS], z2[SECTIONS];
  for (int s = 0; s < SECTIONS; s++) z1[s] = z2[s] = 0.f;

  for (int n = 0; n < nsamp; n++) {
    float v = adc[n * nchan + ch] * vref / 4095.f;
    for (int s = 0; s < SECTIONS; s++)
      v = tick(&sos[s], &z1[s], &z2[s], v);
    volts[n * nchan + ch] = v;
  }
}
