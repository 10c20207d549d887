/* A quantised linear layer with 2:4 weights, on a batch: Y = relu(scale W X + bias). */
#include "support.h"

enum { OUTPUTS = 2, INPUTS = 8, TOKENS = 2, BATCH = 2 };

int main(void) {
  /* Pruning will leave [0 5 0 -7 4 0 0 3] and [-6 0 8 0 0 9 -5 0]. */
  const int8_t weights[OUTPUTS][INPUTS] = {{1, 5, 2, -7, 4, 0, -1, 3}, {-6, 1, 8, 2, 3, 9, -5, 1}};
  const int8_t input[BATCH][TOKENS][INPUTS] = {{{1, 1, 1, 1, 1, 1, 1, 1}, {1, 2, 3, 4, 5, 6, 7, 8}},
                                               {{9, 0, 0, 9, 0, 0, 0, 0}, {0, 9, 9, 0, 9, 9, 0, 0}}};
  const float scale[OUTPUTS] = {2, 1};
  const float bias[OUTPUTS] = {1, -4};
  int8_t output[BATCH][TOKENS][OUTPUTS] = {{{0}}};
  const float alpha = 1;

  sparse_handle handle;
  check(sparse_handle_create(&handle));

  void* d_weights = to_device(weights, sizeof weights);
  void* d_input = to_device(input, sizeof input);
  void* d_scale = to_device(scale, sizeof scale);
  void* d_bias = to_device(bias, sizeof bias);
  void* d_output = to_device(output, sizeof output);

  /* Once: prune the weights in place, and compress them. */
  sparse_dense dense;
  sparse_structured w;
  check(sparse_dense_create_matrix(&dense, OUTPUTS, INPUTS, INPUTS, d_weights, SPARSE_ORDER_ROW, SPARSE_I8));
  check(sparse_prune24(handle, SPARSE_PRUNE24_ROW_STRIPS, dense, dense));
  check(sparse_compress24(handle, SPARSE_GROUPS_IN_ROWS, dense, &w));
  sparse_dense_destroy(dense);
  cudaFree(d_weights);

  /* A token is a column. The weights, the scale and the bias serve the whole batch. */
  sparse_dense x;
  sparse_dense y;
  sparse_epilogue epilogue = {.activation = SPARSE_ACTIVATION_RELU};
  check(sparse_dense_create_matrix(&x, INPUTS, TOKENS, INPUTS, d_input, SPARSE_ORDER_COLUMN, SPARSE_I8));
  check(sparse_dense_create_matrix(&y, OUTPUTS, TOKENS, OUTPUTS, d_output, SPARSE_ORDER_COLUMN, SPARSE_I8));
  check(sparse_dense_set_batch(x, BATCH, sizeof input[0]));
  check(sparse_dense_set_batch(y, BATCH, sizeof output[0]));
  check(sparse_dense_create_vector(&epilogue.scale, OUTPUTS, d_scale, SPARSE_F32));
  check(sparse_dense_create_vector(&epilogue.bias, OUTPUTS, d_bias, SPARSE_F32));

  sparse_plan plan;
  check(sparse_spmm24_plan(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, w, x, y, 0, &plan));
  check(sparse_spmm24(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, &alpha, w, x, NULL, NULL, y, &epilogue, plan));

  /* Results above 127 saturate. */
  to_host(output, d_output, sizeof output);
  for (int b = 0; b < BATCH; ++b)
    printf("%d %d, %d %d\n", output[b][0][0], output[b][0][1], output[b][1][0], output[b][1][1]);

  sparse_plan_destroy(plan);
  sparse_dense_destroy(epilogue.bias);
  sparse_dense_destroy(epilogue.scale);
  sparse_dense_destroy(y);
  sparse_dense_destroy(x);
  sparse_structured_destroy(w);
  sparse_handle_destroy(handle);
  cudaFree(d_output);
  cudaFree(d_bias);
  cudaFree(d_scale);
  cudaFree(d_input);
  return 0;
}
