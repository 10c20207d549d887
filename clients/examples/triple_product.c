/* C = A B A^T for a sparse A and a dense B, by two products whose dense operands have different orders. */
#include "support.h"

int main(void) {
  /* A = [1 0 2 0; 0 0 0 0; 0 3 0 4], and B row after row. */
  const int32_t offsets[] = {0, 2, 2, 4};
  const int32_t columns[] = {0, 2, 1, 3};
  const float values[] = {1, 2, 3, 4};
  const float input[4][4] = {{1, 2, 0, 0}, {2, 0, 4, 1}, {0, 2, 3, 1}, {5, 0, 2, -1}};
  float output[3][4] = {{0}};
  const float one = 1;
  const float zero = 0;

  void* arrays[] = {to_device(offsets, sizeof offsets), to_device(columns, sizeof columns),
                    to_device(values, sizeof values),   to_device(input, sizeof input),
                    to_device(output, sizeof output),   to_device(output, sizeof output)};
  sparse_handle handle;
  sparse_matrix a;
  sparse_dense b;
  sparse_dense ab;
  sparse_dense c;
  check(sparse_handle_create(&handle));
  check(sparse_matrix_create_csr(&a, 3, 4, 4, arrays[0], arrays[1], arrays[2], SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F32));
  check(sparse_dense_create_matrix(&b, 4, 4, 4, arrays[3], SPARSE_ORDER_ROW, SPARSE_F32));
  /* The second product reads A B a column at a time, so column order spares it a copy. */
  check(sparse_dense_create_matrix(&ab, 3, 4, 3, arrays[4], SPARSE_ORDER_COLUMN, SPARSE_F32));
  check(sparse_dense_create_matrix(&c, 3, 3, 4, arrays[5], SPARSE_ORDER_ROW, SPARSE_F32));

  check(sparse_spmm(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, &one, a, b, &zero, ab, SPARSE_F32, NULL));
  check(sparse_gemmi(handle, SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE, &one, ab, a, &zero, c, SPARSE_F32, NULL));

  to_host(output, arrays[5], sizeof output);
  for (int i = 0; i < 3; ++i) printf("%g %g %g\n", output[i][0], output[i][1], output[i][2]);

  sparse_dense_destroy(c);
  sparse_dense_destroy(ab);
  sparse_dense_destroy(b);
  sparse_matrix_destroy(a);
  sparse_handle_destroy(handle);
  for (int i = 0; i < 6; ++i) cudaFree(arrays[i]);
  return 0;
}
