/* Conjugate gradients on several GPUs, with one MPI rank and one handle for each: mpiexec -n 4 example-mpi_cg
 *
 * A is the five-point Laplacian, and each rank has the rows of a strip of the grid. Its columns are split between a
 * local matrix and a halo matrix, whose vector is the one line of the grid on either side. Only those lines are sent,
 * and they travel while the local product runs. */
#include <math.h>
#include <mpi.h>

#include "support.h"

enum { SIDE = 24, MOST_ITERATIONS = 1000 };

static sparse_handle handle;

/* An array, described both as a dense vector and as a sparse one with every index. */
typedef struct {
  double* values;
  void* indices;
  sparse_dense dense;
  sparse_vector sparse;
} Vector;

static Vector make_vector(int size, const double* values) {
  static int32_t indices[SIDE * SIDE];
  for (int i = 0; i < size; ++i) indices[i] = i;
  Vector v = {to_device(values, size * sizeof *values), to_device(indices, size * sizeof *indices), NULL, NULL};
  check(sparse_dense_create_vector(&v.dense, size, v.values, SPARSE_F64));
  check(sparse_vector_create(&v.sparse, size, size, v.indices, v.values, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
  return v;
}

static void free_vector(Vector v) {
  sparse_vector_destroy(v.sparse);
  sparse_dense_destroy(v.dense);
  cudaFree(v.indices);
  cudaFree(v.values);
}

/* y = a x + b y */
static void combine(double a, Vector x, double b, Vector y) {
  check(sparse_axpby(handle, &a, x.sparse, &b, y.dense, SPARSE_F64));
}

static double dot(Vector x, Vector y) {
  double sum = 0;
  check(sparse_dot(handle, SPARSE_OP_NONE, x.sparse, y.dense, &sum, SPARSE_F64));
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

/* A matrix that is filled row by row on the host, and then moved to the device and planned. */
typedef struct {
  int32_t offsets[SIDE * SIDE + 1];
  int32_t columns[5 * SIDE * SIDE];
  double values[5 * SIDE * SIDE];
  int32_t nnz;
  void* on_device[3];
  sparse_matrix matrix;
  sparse_plan plan;
} Part;

static void append(Part* part, int column, double value) {
  part->columns[part->nnz] = column;
  part->values[part->nnz++] = value;
}

static void finish(Part* part, int rows, int cols, Vector x, Vector y) {
  void** arrays = part->on_device;
  arrays[0] = to_device(part->offsets, sizeof part->offsets);
  arrays[1] = to_device(part->columns, sizeof part->columns);
  arrays[2] = to_device(part->values, sizeof part->values);
  check(sparse_matrix_create_csr(&part->matrix, rows, cols, part->nnz, arrays[0], arrays[1], arrays[2], SPARSE_I32,
                                 SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F64));
  check(sparse_spmv_plan(handle, SPARSE_OP_NONE, part->matrix, x.dense, y.dense, SPARSE_F64, 0, &part->plan));
}

static void free_part(Part* part) {
  sparse_plan_destroy(part->plan);
  sparse_matrix_destroy(part->matrix);
  for (int i = 0; i < 3; ++i) cudaFree(part->on_device[i]);
}

typedef struct {
  int first; /* Its first row, of all. */
  int rows;
  int neighbors[2];
  Part local;
  Part halo;
  Vector lines; /* The line before the strip, and the one after. */
} Strip;

/* The solution: no two neighbours are alike, so a wrong halo shows. */
static double exact(int row) { return row % 7; }

/* Also gives the strip's rows of b. */
static void assemble(Strip* s, double* b) {
  for (int i = 0; i < s->rows; ++i) {
    const int steps[] = {-SIDE, -1, 0, 1, SIDE};
    for (int k = 0; k < 5; ++k) {
      const int j = i + steps[k];
      const int wraps = abs(steps[k]) == 1 && (j + SIDE) / SIDE != (i + SIDE) / SIDE;
      if (wraps || s->first + j < 0 || s->first + j >= SIDE * SIDE) continue;
      const double value = j == i ? 4 : -1;
      b[i] += value * exact(s->first + j);
      if (j >= 0 && j < s->rows) {
        append(&s->local, j, value);
      } else {
        append(&s->halo, j < 0 ? j + SIDE : j - s->rows + SIDE, value);
      }
    }
    s->local.offsets[i + 1] = s->local.nnz;
    s->halo.offsets[i + 1] = s->halo.nnz;
  }
}

/* y = A x */
static void multiply(const Strip* s, Vector x, Vector y) {
  const double one = 1;
  const double zero = 0;
  double sent[2][SIDE];
  double received[2][SIDE] = {{0}};
  MPI_Request requests[4];
  for (int side = 0; side < 2; ++side) {
    to_host(sent[side], x.values + (side == 0 ? 0 : s->rows - SIDE), sizeof sent[side]);
    MPI_Irecv(received[side], SIDE, MPI_DOUBLE, s->neighbors[side], 0, MPI_COMM_WORLD, &requests[side]);
    MPI_Isend(sent[side], SIDE, MPI_DOUBLE, s->neighbors[side], 0, MPI_COMM_WORLD, &requests[2 + side]);
  }
  check(sparse_spmv(handle, SPARSE_OP_NONE, &one, s->local.matrix, x.dense, &zero, y.dense, SPARSE_F64, s->local.plan));
  MPI_Status statuses[4];
  MPI_Waitall(4, requests, statuses);
  if (cudaMemcpy(s->lines.values, received, sizeof received, cudaMemcpyDefault)) exit(1);
  check(sparse_spmv(handle, SPARSE_OP_NONE, &one, s->halo.matrix, s->lines.dense, &one, y.dense, SPARSE_F64,
                    s->halo.plan));
}

/* From x = 0 and r = b. Gives the iterations. */
static int solve(const Strip* s, Vector x, Vector r, Vector p, Vector q) {
  double square = dot(r, r);
  const double goal = 1e-20 * square;
  double beta = 0;
  int iterations = 0;
  for (; iterations < MOST_ITERATIONS && square > goal; ++iterations) {
    combine(1, r, beta, p);
    multiply(s, p, q);
    const double alpha = square / dot(p, q);
    combine(alpha, p, 1, x);
    combine(-alpha, q, 1, r);
    const double next = dot(r, r);
    beta = next / square;
    square = next;
  }
  return iterations;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  int devices = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > SIDE || cudaGetDeviceCount(&devices) || cudaSetDevice(rank % devices)) {
    fprintf(stderr, "This needs a GPU, and at most %d ranks.\n", SIDE);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  check(sparse_handle_create(&handle));

  static Strip s;
  static double b[SIDE * SIDE];
  static double host[SIDE * SIDE];
  s.first = rank * SIDE / ranks * SIDE;
  s.rows = (rank + 1) * SIDE / ranks * SIDE - s.first;
  s.neighbors[0] = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  s.neighbors[1] = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  assemble(&s, b);
  s.lines = make_vector(2 * SIDE, host);
  const Vector x = make_vector(s.rows, host);
  const Vector r = make_vector(s.rows, b);
  const Vector p = make_vector(s.rows, host);
  const Vector q = make_vector(s.rows, host);
  finish(&s.local, s.rows, s.rows, p, q);
  finish(&s.halo, s.rows, 2 * SIDE, s.lines, q);

  const int iterations = solve(&s, x, r, p, q);

  double error = 0;
  to_host(host, x.values, s.rows * sizeof *host);
  for (int i = 0; i < s.rows; ++i) error += fabs(host[i] - exact(s.first + i));
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d iterations, mean error %.0e\n", iterations, error / (SIDE * SIDE));

  free_part(&s.local);
  free_part(&s.halo);
  const Vector vectors[] = {s.lines, x, r, p, q};
  for (int i = 0; i < 5; ++i) free_vector(vectors[i]);
  sparse_handle_destroy(handle);
  MPI_Finalize();
  return error < 1e-4 ? 0 : 1;
}
