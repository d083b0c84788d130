// One step of the Adam optimiser with clipped gradients and weight decay, updating weights and both moments in place.
__kernel void adam_step(__global float* weights, __global const float* gradients, __global float* means,
                        __global float* squares, const float rate, const float beta1, const float beta2,
                        const float decay, const int step, const int n) {
  const int i = get_global_id(0);
  if (i >= n) return;

  float g = clamp(gradients[i], -1.0f, 1.0f);
  float m = beta1 * means[i] + (1.0f - beta1) * g;
  float v = beta2 * squares[i] + (1.0f - beta2) * g * g;
  means[i] = m;
  squares[i] = v;

  float m_hat = m / (1.0f - pow(beta1, (float)step));
  float v_hat = v / (1.0f - pow(beta2, (float)step));
  weights[i] -= rate * (m_hat / (sqrt(v_hat) + 1e-8f) + decay * weights[i]);
}
