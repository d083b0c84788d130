// The forward pass of a convolutional network's layer over a batch in NCHW order, with zero padding, bias and ReLU.
__kernel void conv_layer(const __global float* input, const __global float* weights, const __global float* bias,
                         __global float* output, int inChannels, int outChannels, int H, int W, int ksize)
{
    int ox = get_global_id(0);
    int oy = get_global_id(1);
    int oc = get_global_id(2) % outChannels;
    int n  = get_global_id(2) / outChannels;
    if (ox >= W || oy >= H) return;

    int pad = ksize / 2;
    float acc = bias[oc];
    for (int ic = 0; ic < inChannels; ic++) {
        for (int ky = 0; ky < ksize; ky++) {
            for (int kx = 0; kx < ksize; kx++) {
                int iy = oy + ky - pad;
                int ix = ox + kx - pad;
                if (iy >= 0 && iy < H && ix >= 0 && ix < W) {
                    acc += input[((n * inChannels + ic) * H + iy) * W + ix]
                         * weights[((oc * inChannels + ic) * ksize + ky) * ksize + kx];
                }
            }
        }
    }
    output[((n * outChannels + oc) * H + oy) * W + ox] = fmax(acc, 0.0f);
}
