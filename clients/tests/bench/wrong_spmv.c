/* Preloaded into sparse-bench, this makes every product wrong, to show that its check can fail. */
#include <sparse/spmv.h>

sparse_status sparse_spmv(sparse_handle handle, sparse_op op, const void* alpha, sparse_matrix a, sparse_dense x,
                          const void* beta, sparse_dense y, sparse_type compute_type, sparse_plan plan) {
  (void)handle, (void)op, (void)alpha, (void)a, (void)x, (void)beta, (void)y, (void)compute_type, (void)plan;
  return SPARSE_SUCCESS;
}
