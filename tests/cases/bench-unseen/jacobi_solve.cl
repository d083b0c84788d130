// Sweeps of Jacobi's method for a dense, diagonally dominant system Ax = b, with one group for each row.
kernel void jacobi_solve(global const float *A, global const float *b, global const float *x_old,
                         global float *x_new, local float *partial, unsigned int n)
{
	unsigned int row = get_group_id(0);
	unsigned int tid = get_local_id(0);

	float sigma = 0;
	for (unsigned int col = tid; col < n; col += get_local_size(0)) {
		if (col != row)
			sigma += A[row * n + col] * x_old[col];
	}
	partial[tid] = sigma;

	for (unsigned int s = get_local_size(0) / 2; s > 0; s >>= 1) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (tid < s)
			partial[tid] += partial[tid + s];
	}

	if (tid == 0)
		x_new[row] = (b[row] - partial[0]) / A[row * n + row];
}
