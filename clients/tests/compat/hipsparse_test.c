/* A C program written for hipSPARSE. Its translation is cuSPARSE's, so this covers the names and what differs. */
#include <hipsparse.h>
#include <math.h>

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

int main(void) {
  const int offsets[] = {0, 1, 3, 5};
  const int columns[] = {0, 0, 1, 1, 2};
  const double values[] = {2, 1, 4, 3, 5};
  const double counting[] = {1, 2, 3};
  const double one = 1;
  const double zero = 0;
  static const char kJunk[4096] = {1};
  void* arrays[] = {to_device(offsets, sizeof offsets),   to_device(columns, sizeof columns),
                    to_device(values, sizeof values),     to_device(counting, sizeof counting),
                    to_device(counting, sizeof counting), to_device(kJunk, sizeof kJunk)};
  void* buffer = arrays[5];
  const hipsparseOperation_t none = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  size_t bytes = 0;

  hipsparseHandle_t handle;
  hipsparseConstSpMatDescr_t l;
  hipsparseConstDnVecDescr_t x;
  hipsparseDnVecDescr_t y;
  CALL(hipsparseCreate(&handle));
  CALL(hipsparseCreateConstCsr(&l, 3, 3, 5, arrays[0], arrays[1], arrays[2], HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I,
                               HIPSPARSE_INDEX_BASE_ZERO, HIP_R_64F));
  CALL(hipsparseCreateConstDnVec(&x, 3, arrays[3], HIP_R_64F));
  CALL(hipsparseCreateDnVec(&y, 3, arrays[4], HIP_R_64F));
  CALL(hipsparseSpMV_bufferSize(handle, none, &one, l, x, &zero, y, HIP_R_64F, HIPSPARSE_MV_ALG_DEFAULT, &bytes));
  expect(bytes <= sizeof kJunk, "a small buffer");
  CALL(hipsparseSpMV(handle, none, &one, l, x, &zero, y, HIP_R_64F, HIPSPARSE_MV_ALG_DEFAULT, buffer));
  expect_values(arrays[4], 2, 9, 21, "SpMV");

  hipsparseDnMatDescr_t b;
  hipsparseSpSMDescr_t solver;
  CALL(hipsparseCreateDnMat(&b, 3, 1, 3, arrays[4], HIP_R_64F, HIPSPARSE_ORDER_COLUMN));
  CALL(hipsparseSpSM_createDescr(&solver));
  CALL(hipsparseSpSM_bufferSize(handle, none, none, &one, l, b, b, HIP_R_64F, HIPSPARSE_SPSM_ALG_DEFAULT, solver,
                                &bytes));
  CALL(
      hipsparseSpSM_analysis(handle, none, none, &one, l, b, b, HIP_R_64F, HIPSPARSE_SPSM_ALG_DEFAULT, solver, buffer));
  CALL(hipsparseSpSM_solve(handle, none, none, &one, l, b, b, HIP_R_64F, HIPSPARSE_SPSM_ALG_DEFAULT, solver, buffer));
  expect_values(arrays[4], 1, 2, 3, "SpSM_solve");
  CALL(hipsparseSpSM_solve_ex(handle, none, none, &one, l, b, b, HIP_R_64F, HIPSPARSE_SPSM_ALG_DEFAULT, solver));
  expect_values(arrays[4], 0.5, 0.375, 0.375, "SpSM_solve_ex");
  expect(hipsparseCreateDnVec(&y, -1, NULL, HIP_R_64F) == HIPSPARSE_STATUS_INVALID_VALUE, "a negative size is refused");

  CALL(hipsparseSpSM_destroyDescr(solver));
  CALL(hipsparseDestroyDnMat(b));
  CALL(hipsparseDestroyDnVec(y));
  CALL(hipsparseDestroyDnVec(x));
  CALL(hipsparseDestroySpMat(l));
  CALL(hipsparseDestroy(handle));
  for (int i = 0; i < 6; ++i) cudaFree(arrays[i]);
  return 0;
}
