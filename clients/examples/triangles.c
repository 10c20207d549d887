/* Counts a graph's triangles: with L the strict lower triangle of its adjacency matrix, the sum of L L on L's pattern.
 */
#include "support.h"

int main(void) {
  /* Nodes 0 to 3 are all joined, node 4 is joined to 2 and 3, and node 5 to 4. */
  const int32_t offsets[] = {0, 0, 1, 3, 6, 8, 9};
  const int32_t columns[] = {0, 0, 1, 0, 1, 2, 2, 3, 4};
  const float ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  float paths[9] = {0};
  const float one = 1;
  const float zero = 0;

  void* arrays[] = {to_device(offsets, sizeof offsets), to_device(columns, sizeof columns),
                    to_device(ones, sizeof ones), to_device(paths, sizeof paths)};
  sparse_handle handle;
  sparse_matrix l;
  sparse_matrix c;
  check(sparse_handle_create(&handle));
  check(sparse_matrix_create_csr(&l, 6, 6, 9, arrays[0], arrays[1], arrays[2], SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F32));
  /* C shares L's pattern. Each edge gets the number of paths of two steps between its ends. */
  check(sparse_matrix_create_csr(&c, 6, 6, 9, arrays[0], arrays[1], arrays[3], SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F32));
  check(sparse_spgemm_masked(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, &one, l, l, &zero, c, NULL));

  to_host(paths, arrays[3], sizeof paths);
  double triangles = 0;
  for (int k = 0; k < 9; ++k) triangles += paths[k];
  printf("%g triangles\n", triangles);

  sparse_matrix_destroy(c);
  sparse_matrix_destroy(l);
  sparse_handle_destroy(handle);
  for (int i = 0; i < 4; ++i) cudaFree(arrays[i]);
  return 0;
}
