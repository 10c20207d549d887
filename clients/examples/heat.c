/* The heat equation on the unit square, by alternating directions: each step solves along x, then along y.
 * The one array is a strided batch for the first solve and an interleaved one for the second, so nothing is transposed.
 */
#include <math.h>

#include "support.h"

enum { N = 127, STEPS = 50 };

int main(void) {
  const double pi = acos(-1);
  const double h = 1.0 / (N + 1);
  const double dt = 0.001;
  const double r = dt / (2 * h * h);

  /* Crank-Nicolson in one direction is u = (I + r K)^-1 (I - r K) u = 2 (I + r K)^-1 u - u, for K = [-1 2 -1]. */
  static double side[N];
  static double centre[N];
  static double u[N * N];
  static int32_t everywhere[N * N];
  for (int i = 0; i < N; ++i) {
    side[i] = -r;
    centre[i] = 1 + 2 * r;
    for (int j = 0; j < N; ++j) {
      u[i * N + j] = sin(pi * (i + 1) * h) * sin(pi * (j + 1) * h);
      everywhere[i * N + j] = i * N + j;
    }
  }
  void* arrays[] = {to_device(side, sizeof side), to_device(centre, sizeof centre), to_device(u, sizeof u),
                    to_device(u, sizeof u), to_device(everywhere, sizeof everywhere)};

  sparse_handle handle;
  sparse_dense off_diagonal;
  sparse_dense diagonal;
  sparse_dense flat_u;
  sparse_vector flat_w;
  sparse_dense b[2];
  sparse_dense w[2];
  sparse_plan plans[2];
  check(sparse_handle_create(&handle));
  check(sparse_dense_create_vector(&off_diagonal, N, arrays[0], SPARSE_F64)); /* One column serves every line. */
  check(sparse_dense_create_vector(&diagonal, N, arrays[1], SPARSE_F64));
  check(sparse_dense_create_vector(&flat_u, N * N, arrays[2], SPARSE_F64));
  check(sparse_vector_create(&flat_w, N * N, N * N, arrays[4], arrays[3], SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
  for (int d = 0; d < 2; ++d) {
    const sparse_order order = d == 0 ? SPARSE_ORDER_COLUMN : SPARSE_ORDER_ROW;
    check(sparse_dense_create_matrix(&b[d], N, N, N, arrays[2], order, SPARSE_F64));
    check(sparse_dense_create_matrix(&w[d], N, N, N, arrays[3], order, SPARSE_F64));
    check(sparse_tridiagonal_plan(handle, w[d], 0, &plans[d]));
  }

  const double two = 2;
  const double minus_one = -1;
  for (int half_step = 0; half_step < 2 * STEPS; ++half_step) {
    const int d = half_step % 2;
    check(sparse_tridiagonal(handle, off_diagonal, diagonal, off_diagonal, b[d], w[d], 0, plans[d]));
    check(sparse_axpby(handle, &two, flat_w, &minus_one, flat_u, SPARSE_F64));
  }
  to_host(u, arrays[2], sizeof u);
  printf("centre %.4f, exact %.4f\n", u[N * N / 2], exp(-2 * pi * pi * dt * STEPS));

  for (int d = 0; d < 2; ++d) {
    sparse_plan_destroy(plans[d]);
    sparse_dense_destroy(w[d]);
    sparse_dense_destroy(b[d]);
  }
  sparse_vector_destroy(flat_w);
  sparse_dense_destroy(flat_u);
  sparse_dense_destroy(diagonal);
  sparse_dense_destroy(off_diagonal);
  sparse_handle_destroy(handle);
  for (int i = 0; i < 5; ++i) cudaFree(arrays[i]);
  return 0;
}
