// The Cholesky factors of many 16x16 positive definite matrices in double, from their lower triangles, one for each group.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define N 16

__kernel __attribute__((reqd_work_group_size(N, N, 1)))
void cholesky_batch(__global const double *A, __global double *L)
{
  __local double a[N][N + 1];
  const int j = get_local_id(0), i = get_local_id(1);
  const size_t at = get_group_id(0) * N * N + i * N + j;

  a[i][j] = (j <= i) ? A[at] : 0.0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int k = 0; k < N; ++k)
  {
    if (i == k && j == k) a[k][k] = sqrt(a[k][k]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (j == k && i > k) a[i][k] /= a[k][k];
    barrier(CLK_LOCAL_MEM_FENCE);

    // trailing submatrix
    if (j > k && i >= j) a[i][j] -= a[i][k] * a[j][k];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  L[at] = a[i][j];
}
