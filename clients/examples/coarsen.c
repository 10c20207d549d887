/* A multigrid coarse operator P^T A P, planned once and computed again when A's values change. */
#include "support.h"

/* C = op(A) B, with its plan and arrays. */
typedef struct {
  sparse_op op;
  sparse_matrix a, b, c;
  sparse_plan plan;
  void* arrays[3];
} product;

static void multiply(sparse_handle handle, const product* p, uint32_t flags) {
  const double one = 1;
  check(sparse_spgemm(handle, p->op, SPARSE_OP_NONE, &one, p->a, p->b, NULL, NULL, p->c, flags, p->plan));
}

/* Finds C's pattern, which the plan of a later product needs. */
static product prepare(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_matrix b, int rows, int cols) {
  product p = {op, a, b, NULL, NULL, {NULL}};
  sparse_sizes sizes;
  check(sparse_matrix_create_csr(&p.c, rows, cols, 0, NULL, NULL, NULL, SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F64));
  check(sparse_spgemm_plan(handle, op, SPARSE_OP_NONE, a, b, NULL, p.c, &p.plan));
  check(sparse_plan_get_sizes(p.plan, &sizes));
  if (cudaMalloc(&p.arrays[0], sizes.offsets * sizeof(int32_t)) ||
      cudaMalloc(&p.arrays[1], sizes.indices * sizeof(int32_t)) ||
      cudaMalloc(&p.arrays[2], sizes.values * sizeof(double)))
    exit(1);
  check(sparse_matrix_set_arrays(p.c, &sizes, p.arrays[0], NULL, p.arrays[1], p.arrays[2]));
  multiply(handle, &p, SPARSE_PATTERN_ONLY);
  return p;
}

static void release(product* p) {
  sparse_plan_destroy(p->plan);
  sparse_matrix_destroy(p->c);
  for (int i = 0; i < 3; ++i) cudaFree(p->arrays[i]);
}

int main(void) {
  /* A is the Laplacian on a line of 5 points, and P interpolates linearly from 2 of them. */
  const int32_t a_offsets[] = {0, 2, 5, 8, 11, 13};
  const int32_t a_columns[] = {0, 1, 0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4};
  double a_values[] = {2, -1, -1, 2, -1, -1, 2, -1, -1, 2, -1, -1, 2};
  const int32_t p_offsets[] = {0, 1, 2, 4, 5, 6};
  const int32_t p_columns[] = {0, 0, 0, 1, 1, 1};
  const double p_values[] = {0.5, 1, 0.5, 0.5, 1, 0.5};
  void* arrays[] = {to_device(a_offsets, sizeof a_offsets), to_device(a_columns, sizeof a_columns),
                    to_device(a_values, sizeof a_values),   to_device(p_offsets, sizeof p_offsets),
                    to_device(p_columns, sizeof p_columns), to_device(p_values, sizeof p_values)};
  sparse_handle handle;
  sparse_matrix a;
  sparse_matrix p;
  check(sparse_handle_create(&handle));
  check(sparse_matrix_create_csr(&a, 5, 5, 13, arrays[0], arrays[1], arrays[2], SPARSE_I32, SPARSE_I32,
                                 SPARSE_BASE_ZERO, SPARSE_F64));
  check(sparse_matrix_create_csr(&p, 5, 2, 6, arrays[3], arrays[4], arrays[5], SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F64));
  product ap = prepare(handle, SPARSE_OP_NONE, a, p, 5, 2);
  product coarse = prepare(handle, SPARSE_OP_TRANSPOSE, p, ap.c, 2, 2);

  for (int step = 0; step < 2; ++step) {
    double values[4];
    multiply(handle, &ap, SPARSE_VALUES_ONLY);
    multiply(handle, &coarse, SPARSE_VALUES_ONLY);
    to_host(values, coarse.arrays[2], sizeof values);
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);

    for (int k = 0; k < 13; k += 3) a_values[k] += 4; /* The diagonal. */
    if (cudaMemcpy(arrays[2], a_values, sizeof a_values, cudaMemcpyDefault)) exit(1);
  }

  release(&coarse);
  release(&ap);
  sparse_matrix_destroy(p);
  sparse_matrix_destroy(a);
  sparse_handle_destroy(handle);
  for (int i = 0; i < 6; ++i) cudaFree(arrays[i]);
  return 0;
}
