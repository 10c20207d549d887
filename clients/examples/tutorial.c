/* Solves -div(k grad u) = 1 on the unit square, with u = 0 on its edge, for two values of k. docs/tutorial.md explains
 * it. */
#include "support.h"

enum { CELLS = 32, N = (CELLS - 1) * (CELLS - 1), TRIPLETS = CELLS * CELLS * 2 * 9 };

/* The number of the unknown at a grid point, or -1 on the edge. */
static int32_t unknown(int i, int j) {
  return i == 0 || j == 0 || i == CELLS || j == CELLS ? -1 : (j - 1) * (CELLS - 1) + i - 1;
}

/* Each cell is two right triangles, and each triangle adds a 3 x 3 matrix. Its first corner has the right angle. */
static void make_triplets(double k, int32_t* rows, int32_t* columns, double* values) {
  const double stiffness[3][3] = {{1, -0.5, -0.5}, {-0.5, 0.5, 0}, {-0.5, 0, 0.5}};
  int next = 0;
  for (int triangle = 0; triangle < 2 * CELLS * CELLS; ++triangle) {
    const int i = triangle / 2 % CELLS;
    const int j = triangle / 2 / CELLS;
    const int32_t corners[3] = {unknown(i + triangle % 2, j + triangle % 2), unknown(i + 1, j), unknown(i, j + 1)};
    for (int e = 0; e < 9; ++e, ++next) {
      rows[next] = corners[e / 3];
      columns[next] = corners[e % 3];
      values[next] = k * stiffness[e / 3][e % 3];
    }
  }
}

static void* device_bytes(size_t bytes) {
  void* device = NULL;
  if (cudaMalloc(&device, bytes)) exit(1);
  return device;
}

/* A vector of N, described twice: the vector operations take one sparse operand and one dense. */
typedef struct {
  void* values;
  sparse_dense dense;
  sparse_vector sparse;
} vector;

static vector make_vector(void* every_index, double value) {
  static double host[N];
  for (int i = 0; i < N; ++i) host[i] = value;
  vector v = {to_device(host, sizeof host), NULL, NULL};
  check(sparse_dense_create_vector(&v.dense, N, v.values, SPARSE_F64));
  check(sparse_vector_create(&v.sparse, N, N, every_index, v.values, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
  return v;
}

static void destroy_vector(vector v) {
  sparse_vector_destroy(v.sparse);
  sparse_dense_destroy(v.dense);
  cudaFree(v.values);
}

static double dot(sparse_handle h, vector x, vector y) {
  double result = 0;
  check(sparse_dot(h, SPARSE_OP_NONE, x.sparse, y.dense, &result, SPARSE_F64));
  return result;
}

/* y = alpha x + beta y */
static void combine(sparse_handle h, double alpha, vector x, double beta, vector y) {
  check(sparse_axpby(h, &alpha, x.sparse, &beta, y.dense, SPARSE_F64));
}

typedef struct {
  sparse_matrix a, l;
  sparse_plan product, factorization, forward, backward;
  vector b, u, r, z, p;
} problem;

/* Conjugate gradients from u = 0, until the residual has fallen by 1e8. Returns the number of iterations. */
static int solve(sparse_handle h, const problem* s) {
  const double one = 1;
  const double zero = 0;
  const double goal = 1e-16 * dot(h, s->b, s->b);
  double rho = 1;
  int iterations = 0;
  combine(h, 0, s->b, 0, s->u);
  combine(h, 1, s->b, 0, s->r);
  for (; iterations < N && dot(h, s->r, s->r) > goal; ++iterations) {
    check(sparse_triangular_solve(h, SPARSE_OP_NONE, SPARSE_OP_NONE, &one, s->l, s->r.dense, s->z.dense, s->forward));
    check(sparse_triangular_solve(h, SPARSE_OP_TRANSPOSE, SPARSE_OP_NONE, &one, s->l, s->z.dense, s->z.dense,
                                  s->backward));
    const double previous = rho;
    rho = dot(h, s->r, s->z);
    combine(h, 1, s->z, iterations == 0 ? 0 : rho / previous, s->p);
    check(sparse_spmv(h, SPARSE_OP_NONE, &one, s->a, s->p.dense, &zero, s->z.dense, SPARSE_F64, s->product));
    const double step = rho / dot(h, s->p, s->z);
    combine(h, step, s->p, 1, s->u);
    combine(h, -step, s->z, 1, s->r);
  }
  return iterations;
}

static void factor_and_solve(sparse_handle h, const problem* s) {
  int64_t bad_row = -1;
  check(sparse_ic0(h, s->l, 0, s->factorization));
  check(sparse_plan_get_pivot(h, s->factorization, &bad_row, NULL));
  if (bad_row >= 0) exit(1);

  const int iterations = solve(h, s);
  double centre = 0;
  to_host(&centre, (double*)s->u.values + unknown(CELLS / 2, CELLS / 2), sizeof centre);
  printf("%d iterations, u = %.4f at the centre\n", iterations, centre);
}

int main(void) {
  static int32_t rows[TRIPLETS];
  static int32_t columns[TRIPLETS];
  static double values[TRIPLETS];
  problem s;

  sparse_handle h;
  check(sparse_handle_create(&h));
  make_triplets(1, rows, columns, values);
  void* d_rows = to_device(rows, sizeof rows);
  void* d_columns = to_device(columns, sizeof columns);
  void* d_values = to_device(values, sizeof values);
  sparse_matrix triplets;
  check(sparse_matrix_create_coo(&triplets, N, N, TRIPLETS, d_rows, d_columns, d_values, SPARSE_I32, SPARSE_BASE_ZERO,
                                 SPARSE_F64));

  sparse_plan assembly;
  sparse_sizes sizes;
  check(
      sparse_matrix_create_csr(&s.a, N, N, 0, NULL, NULL, NULL, SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
  check(sparse_convert_plan(h, SPARSE_OP_NONE, triplets, s.a, SPARSE_SUM_DUPLICATES, &assembly));
  check(sparse_plan_get_sizes(assembly, &sizes));
  void* offsets = device_bytes(sizes.offsets * sizeof(int32_t));
  void* indices = device_bytes(sizes.indices * sizeof(int32_t));
  void* a_values = device_bytes(sizes.values * sizeof(double));
  check(sparse_matrix_set_arrays(s.a, &sizes, offsets, NULL, indices, a_values));
  check(sparse_convert(h, SPARSE_OP_NONE, triplets, s.a, SPARSE_SUM_DUPLICATES, assembly));

  void* l_values = device_bytes(sizes.values * sizeof(double));
  if (cudaMemcpy(l_values, a_values, sizes.values * sizeof(double), cudaMemcpyDefault)) return 1;
  check(sparse_matrix_create_csr(&s.l, N, N, sizes.values, offsets, indices, l_values, SPARSE_I32, SPARSE_I32,
                                 SPARSE_BASE_ZERO, SPARSE_F64));
  check(sparse_matrix_set_structure(s.l, SPARSE_TRIANGULAR, SPARSE_LOWER));
  check(sparse_ic0_plan(h, s.l, &s.factorization));
  check(sparse_triangular_solve_plan(h, SPARSE_OP_NONE, s.l, s.factorization, &s.forward));
  check(sparse_triangular_solve_plan(h, SPARSE_OP_TRANSPOSE, s.l, s.factorization, &s.backward));

  void* every_index = device_bytes(N * sizeof(int32_t));
  check(sparse_offsets_to_indices(h, N, N, NULL, every_index, SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO));
  vector* const vectors[] = {&s.b, &s.u, &s.r, &s.z, &s.p};
  for (int i = 0; i < 5; ++i) *vectors[i] = make_vector(every_index, i == 0 ? 1.0 / (CELLS * CELLS) : 0);
  check(sparse_spmv_plan(h, SPARSE_OP_NONE, s.a, s.p.dense, s.z.dense, SPARSE_F64, 0, &s.product));
  factor_and_solve(h, &s);

  make_triplets(2, rows, columns, values);
  if (cudaMemcpy(d_values, values, sizeof values, cudaMemcpyDefault)) return 1;
  check(sparse_convert(h, SPARSE_OP_NONE, triplets, s.a, SPARSE_SUM_DUPLICATES | SPARSE_VALUES_ONLY, assembly));
  if (cudaMemcpy(l_values, a_values, sizes.values * sizeof(double), cudaMemcpyDefault)) return 1;
  factor_and_solve(h, &s);

  const sparse_plan plans[] = {assembly, s.product, s.factorization, s.forward, s.backward};
  const sparse_matrix matrices[] = {triplets, s.a, s.l};
  void* const arrays[] = {d_rows, d_columns, d_values, offsets, indices, a_values, l_values, every_index};
  for (int i = 0; i < 5; ++i) sparse_plan_destroy(plans[i]);
  for (int i = 0; i < 3; ++i) sparse_matrix_destroy(matrices[i]);
  for (int i = 0; i < 5; ++i) destroy_vector(*vectors[i]);
  for (int i = 0; i < 8; ++i) cudaFree(arrays[i]);
  sparse_handle_destroy(h);
  return 0;
}
