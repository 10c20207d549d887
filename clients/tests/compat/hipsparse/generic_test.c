/* A C program written for hipSPARSE. Its translation is cuSPARSE's, so this covers the names and what differs. */
#include <hipsparse.h>
#include <math.h>
#include <string.h>

#include "examples/support.h"

#define CALL(call) expect((call) == HIPSPARSE_STATUS_SUCCESS, #call)

static void expect(int condition, const char* what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static void expect_values(const void* device, double first, double second, double third, const char* what) {
  double host[3];
  to_host(host, device, sizeof host);
  expect(fabs(host[0] - first) + fabs(host[1] - second) + fabs(host[2] - third) < 1e-12, what);
}

#define INTS(...) kept((const int[]){__VA_ARGS__}, sizeof((const int[]){__VA_ARGS__}))
#define DOUBLES(...) kept((const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))
/* Calls a function that takes a size and a buffer last: for the size, and then with the buffer. */
#define TWICE(function, ...)                            \
  do {                                                  \
    size_t needed = 0;                                  \
    CALL(function(__VA_ARGS__, &needed, NULL));         \
    CALL(function(__VA_ARGS__, &needed, junk(needed))); \
  } while (0)

enum { kMostObjects = 128 };
static const hipsparseOperation_t kNone = HIPSPARSE_OPERATION_NON_TRANSPOSE;
static const double kOne = 1;
static const double kZero = 0;

/* All of these last until the end of main. */
static hipsparseHandle_t handle;
static void* arrays[kMostObjects];
static hipsparseSpMatDescr_t matrices[kMostObjects];
static hipsparseDnVecDescr_t vectors[kMostObjects];
static int array_count, matrix_count, vector_count;

static void* kept(const void* host, size_t bytes) { return arrays[array_count++] = to_device(host, bytes); }

static void* junk(size_t bytes) {
  void* host = malloc(bytes);
  if (host == NULL) exit(1);
  void* device = kept(memset(host, 0x5a, bytes), bytes);
  free(host);
  return device;
}

static void overwrite(void* to, const void* from, size_t doubles) {
  expect(!cudaMemcpy(to, from, doubles * sizeof(double), cudaMemcpyDefault), "a copy");
}

static hipsparseSpMatDescr_t square(int size, int nnz, void* offsets, void* columns, void* values) {
  CALL(hipsparseCreateCsr(&matrices[matrix_count], size, size, nnz, offsets, columns, values, HIPSPARSE_INDEX_32I,
                          HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ZERO, HIP_R_64F));
  return matrices[matrix_count++];
}

/* [a 0 0; b c 0; 0 d e] */
static hipsparseSpMatDescr_t lower(void* values) { return square(3, 5, INTS(0, 1, 3, 5), INTS(0, 0, 1, 1, 2), values); }

/* [a b; 0 c] */
static hipsparseSpMatDescr_t upper(void* values) { return square(2, 3, INTS(0, 2, 3), INTS(0, 1, 1), values); }

static hipsparseDnVecDescr_t vector(void* values) {
  CALL(hipsparseCreateDnVec(&vectors[vector_count], 3, values, HIP_R_64F));
  return vectors[vector_count++];
}

static void products(void) {
  const hipsparseSpMVAlg_t any = HIPSPARSE_MV_ALG_DEFAULT;
  void* result = DOUBLES(0, 0, 0);
  void* values = DOUBLES(2, 1, 4, 3, 5);
  hipsparseSpMatDescr_t a = lower(values);
  hipsparseDnVecDescr_t x = vector(DOUBLES(1, 2, 3));
  hipsparseDnVecDescr_t y = vector(result);
  size_t bytes = 0;
  CALL(hipsparseSpMV_bufferSize(handle, kNone, &kOne, a, x, &kZero, y, HIP_R_64F, any, &bytes));
  expect(bytes <= 4096, "a small buffer");
  void* buffer = junk(bytes);
  CALL(hipsparseSpMV_preprocess(handle, kNone, &kOne, a, x, &kZero, y, HIP_R_64F, any, buffer));
  CALL(hipsparseSpMV(handle, kNone, &kOne, a, x, &kZero, y, HIP_R_64F, any, buffer));
  expect_values(result, 2, 9, 21, "SpMV");
  CALL(hipsparseCsrSetPointers(a, INTS(0, 2, 4, 5), INTS(0, 1, 1, 2, 2), values));
  CALL(hipsparseSpMV(handle, kNone, &kOne, a, x, &kZero, y, HIP_R_64F, any, buffer));
  expect_values(result, 4, 17, 15, "new pointers drop the plan");

  const hipsparseSpMVAlg_t repeatable = HIPSPARSE_SPMV_COO_ALG2;
  hipsparseConstSpMatDescr_t coo;
  CALL(hipsparseCreateConstCoo(&coo, 3, 3, 5, INTS(0, 2, 1, 2, 0), INTS(0, 0, 1, 1, 2), values, HIPSPARSE_INDEX_32I,
                               HIPSPARSE_INDEX_BASE_ZERO, HIP_R_64F));
  CALL(hipsparseSpMV_bufferSize(handle, kNone, &kOne, coo, x, &kZero, y, HIP_R_64F, repeatable, &bytes));
  CALL(hipsparseSpMV(handle, kNone, &kOne, coo, x, &kZero, y, HIP_R_64F, repeatable, junk(bytes)));
  expect_values(result, 17, 8, 7, "COO in column order");
  CALL(hipsparseDestroySpMat(coo));
}

static void solve_in_place(void) {
  const hipsparseSpSMAlg_t any = HIPSPARSE_SPSM_ALG_DEFAULT;
  void* result = DOUBLES(2, 9, 21);
  hipsparseSpMatDescr_t l = lower(DOUBLES(2, 1, 4, 3, 5));
  hipsparseDnMatDescr_t b;
  hipsparseSpSMDescr_t solver;
  size_t bytes = 0;
  CALL(hipsparseCreateDnMat(&b, 3, 1, 3, result, HIP_R_64F, HIPSPARSE_ORDER_COLUMN));
  CALL(hipsparseSpSM_createDescr(&solver));
  CALL(hipsparseSpSM_bufferSize(handle, kNone, kNone, &kOne, l, b, b, HIP_R_64F, any, solver, &bytes));
  void* buffer = junk(bytes);
  CALL(hipsparseSpSM_analysis(handle, kNone, kNone, &kOne, l, b, b, HIP_R_64F, any, solver, buffer));
  CALL(hipsparseSpSM_solve(handle, kNone, kNone, &kOne, l, b, b, HIP_R_64F, any, solver, buffer));
  expect_values(result, 1, 2, 3, "SpSM_solve");
  CALL(hipsparseSpSM_solve_ex(handle, kNone, kNone, &kOne, l, b, b, HIP_R_64F, any, solver));
  expect_values(result, 0.5, 0.375, 0.375, "SpSM_solve_ex");
  CALL(hipsparseSpSM_destroyDescr(solver));
  CALL(hipsparseDestroyDnMat(b));
}

static void solve_with_changing_values(void) {
  const hipsparseSpSVAlg_t any = HIPSPARSE_SPSV_ALG_DEFAULT;
  void* values = DOUBLES(9, 9, 9, 9, 9);
  void* result = DOUBLES(0, 0, 0);
  hipsparseSpMatDescr_t l = lower(values);
  hipsparseDnVecDescr_t b = vector(DOUBLES(2, 9, 21));
  hipsparseDnVecDescr_t x = vector(result);
  hipsparseSpSVDescr_t solver;
  size_t bytes = 0;
  CALL(hipsparseSpSV_createDescr(&solver));
  CALL(hipsparseSpSV_bufferSize(handle, kNone, &kOne, l, b, x, HIP_R_64F, any, solver, &bytes));
  CALL(hipsparseSpSV_analysis(handle, kNone, &kOne, l, b, x, HIP_R_64F, any, solver, junk(bytes)));
  overwrite(values, DOUBLES(2, 1, 4, 3, 5), 5);
  CALL(hipsparseSpSV_solve(handle, kNone, &kOne, l, b, x, HIP_R_64F, any, solver));
  expect_values(result, 1, 2, 3, "a solve reads the present values");
  CALL(hipsparseSpSV_updateMatrix(handle, solver, DOUBLES(1, 7, 9), HIPSPARSE_SPSV_UPDATE_DIAGONAL));
  overwrite(values, DOUBLES(9, 9, 9, 9, 9), 5);
  CALL(hipsparseSpSV_solve(handle, kNone, &kOne, l, b, x, HIP_R_64F, any, solver));
  expect_values(result, 2, 1, 2, "until an update");
  CALL(hipsparseSpSV_updateMatrix(handle, solver, DOUBLES(4, 2, 8, 6, 10), HIPSPARSE_SPSV_UPDATE_GENERAL));
  CALL(hipsparseSpSV_solve(handle, kNone, &kOne, l, b, x, HIP_R_64F, any, solver));
  expect_values(result, 0.5, 1, 1.5, "an update of all values");
  CALL(hipsparseSpSV_destroyDescr(solver));
}

static void spgemm(void) {
  const hipsparseSpGEMMAlg_t any = HIPSPARSE_SPGEMM_DEFAULT;
  void* values = DOUBLES(1, 2, 3);
  void* result = DOUBLES(0, 0, 0);
  hipsparseSpMatDescr_t a = upper(values);
  hipsparseSpMatDescr_t c = square(2, 0, NULL, NULL, NULL);
  hipsparseSpGEMMDescr_t product;
  CALL(hipsparseSpGEMM_createDescr(&product));
  TWICE(hipsparseSpGEMM_workEstimation, handle, kNone, kNone, &kOne, a, a, &kZero, c, HIP_R_64F, any, product);
  TWICE(hipsparseSpGEMM_compute, handle, kNone, kNone, &kOne, a, a, &kZero, c, HIP_R_64F, any, product);
  overwrite(values, DOUBLES(0, 0, 0), 3);
  CALL(hipsparseCsrSetPointers(c, INTS(0, 0, 0), INTS(0, 0, 0), result));
  CALL(hipsparseSpGEMM_copy(handle, kNone, kNone, &kOne, a, a, &kZero, c, HIP_R_64F, any, product));
  expect_values(result, 1, 8, 9, "SpGEMM reads its factors in compute");
  CALL(hipsparseSpGEMM_destroyDescr(product));
}

static void spgemm_reuse(void) {
  const hipsparseSpGEMMAlg_t any = HIPSPARSE_SPGEMM_DEFAULT;
  void* result = DOUBLES(0, 0, 0);
  hipsparseSpMatDescr_t a = upper(DOUBLES(1, 2, 3));
  hipsparseSpMatDescr_t c = square(2, 0, NULL, NULL, NULL);
  hipsparseSpGEMMDescr_t product;
  size_t n[3] = {0};
  CALL(hipsparseSpGEMM_createDescr(&product));
  TWICE(hipsparseSpGEMMreuse_workEstimation, handle, kNone, kNone, a, a, c, any, product);
  CALL(hipsparseSpGEMMreuse_nnz(handle, kNone, kNone, a, a, c, any, product, n, NULL, n + 1, NULL, n + 2, NULL));
  void* buffers[] = {junk(n[0]), junk(n[1]), junk(n[2])};
  CALL(hipsparseSpGEMMreuse_nnz(handle, kNone, kNone, a, a, c, any, product, n, buffers[0], n + 1, buffers[1], n + 2,
                                buffers[2]));
  CALL(hipsparseCsrSetPointers(c, INTS(0, 0, 0), INTS(0, 0, 0), result));
  TWICE(hipsparseSpGEMMreuse_copy, handle, kNone, kNone, a, a, c, any, product);
  hipsparseSpMatDescr_t copy = upper(DOUBLES(5, 1, 2));
  CALL(hipsparseSpGEMMreuse_compute(handle, kNone, kNone, &kOne, copy, a, &kZero, c, HIP_R_64F, any, product));
  expect_values(result, 5, 13, 6, "SpGEMMreuse takes a copy of the pattern");
  CALL(hipsparseSpGEMM_destroyDescr(product));
}

static void refusals(void) {
  hipsparseDnVecDescr_t y;
  expect(hipsparseCreateDnVec(&y, -1, NULL, HIP_R_64F) == HIPSPARSE_STATUS_INVALID_VALUE, "a negative size is refused");
  hipsparseSpMatDescr_t a = square(2, 0, NULL, NULL, NULL);
  const int storage_in_cusparse = 2;
  int value = 1;
  expect(hipsparseSpMatSetAttribute(a, storage_in_cusparse, &value, sizeof value) == HIPSPARSE_STATUS_INVALID_VALUE,
         "an unknown attribute is refused");
  CALL(hipsparseSpMatGetAttribute(a, HIPSPARSE_SPMAT_DIAG_TYPE, &value, sizeof value));
  expect(value == HIPSPARSE_DIAG_TYPE_NON_UNIT, "and changes nothing");
}

int main(void) {
  CALL(hipsparseCreate(&handle));
  products();
  solve_in_place();
  solve_with_changing_values();
  spgemm();
  spgemm_reuse();
  refusals();
  while (vector_count > 0) CALL(hipsparseDestroyDnVec(vectors[--vector_count]));
  while (matrix_count > 0) CALL(hipsparseDestroySpMat(matrices[--matrix_count]));
  CALL(hipsparseDestroy(handle));
  while (array_count > 0) cudaFree(arrays[--array_count]);
  return 0;
}
