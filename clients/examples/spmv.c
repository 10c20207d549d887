/* y = A x for a small CSR matrix, with a plan. */
#include "support.h"

int main(void) {
  /* A = [1 0 2 0; 0 0 0 0; 0 3 0 4] */
  const int32_t offsets[] = {0, 2, 2, 4};
  const int32_t columns[] = {0, 2, 1, 3};
  const double values[] = {1, 2, 3, 4};
  const double input[] = {1, 2, 3, 4};
  double output[3] = {0};
  const double alpha = 1;
  const double beta = 0;

  sparse_handle handle;
  check(sparse_handle_create(&handle));

  void* d_offsets = to_device(offsets, sizeof offsets);
  void* d_columns = to_device(columns, sizeof columns);
  void* d_values = to_device(values, sizeof values);
  void* d_x = to_device(input, sizeof input);
  void* d_y = to_device(output, sizeof output);

  sparse_matrix a;
  sparse_dense x;
  sparse_dense y;
  check(sparse_matrix_create_csr(&a, 3, 4, 4, d_offsets, d_columns, d_values, SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F64));
  check(sparse_dense_create_vector(&x, 4, d_x, SPARSE_F64));
  check(sparse_dense_create_vector(&y, 3, d_y, SPARSE_F64));

  /* A plan pays when the pattern is used many times. For a single product, pass NULL in its place. */
  sparse_plan plan;
  check(sparse_spmv_plan(handle, SPARSE_OP_NONE, a, x, y, SPARSE_F64, 0, &plan));
  check(sparse_spmv(handle, SPARSE_OP_NONE, &alpha, a, x, &beta, y, SPARSE_F64, plan));

  to_host(output, d_y, sizeof output);
  printf("y = %g %g %g\n", output[0], output[1], output[2]);

  sparse_plan_destroy(plan);
  sparse_dense_destroy(y);
  sparse_dense_destroy(x);
  sparse_matrix_destroy(a);
  sparse_handle_destroy(handle);
  cudaFree(d_y);
  cudaFree(d_x);
  cudaFree(d_values);
  cudaFree(d_columns);
  cudaFree(d_offsets);
  return 0;
}
