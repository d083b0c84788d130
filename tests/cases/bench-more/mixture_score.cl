// The log-likelihood of each feature vector under a mixture of Gaussians with diagonal covariances.
#define FEATURES 12

typedef struct {
  float log_weight;  // includes the normalising constant
  float mean[FEATURES];
  float precision[FEATURES];
} Gaussian;

float log_add(float a, float b) { return fmax(a, b) + log1p(exp(-fabs(a - b))); }

__kernel void mixture_score(__global const float* frames, __constant Gaussian* model, __global float* scores,
                            int frame_count, int components) {
  int id = get_global_id(0);
  if (id >= frame_count) return;

  float x[FEATURES];
  for (int f = 0; f < FEATURES; f++) x[f] = frames[f * frame_count + id];

  float total = -1e30f;
  for (int c = 0; c < components; c++) {
    float distance = 0.0f;
    for (int f = 0; f < FEATURES; f++) {
      float d = x[f] - model[c].mean[f];
      distance += d * d * model[c].precision[f];
    }
    total = log_add(total, model[c].log_weight - 0.5f * distance);
  }
  scores[id] = total;
}
