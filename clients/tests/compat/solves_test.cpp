// The generic triangular solves, on S, which holds both triangles.
#include "tests/compat/fixture.hpp"

namespace client::test {
namespace {

class CusparseSolves : public Cusparse {
 protected:
  void choose(cusparseFillMode_t fill, cusparseDiagType_t diagonal) {
    OK(cusparseSpMatSetAttribute(s, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    OK(cusparseSpMatSetAttribute(s, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  }

  cusparseSpSVDescr_t analysed(cusparseOperation_t op) {
    auto* solver = made(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
    auto* in = vector(3, room(3));
    auto* out = vector(3, room(3));
    EXPECT_EQ(cusparseSpSV_bufferSize(handle, op, &kOne, s, in, out, kF64, CUSPARSE_SPSV_ALG_DEFAULT, solver, &bytes),
              0);
    EXPECT_EQ(
        cusparseSpSV_analysis(handle, op, &kOne, s, in, out, kF64, CUSPARSE_SPSV_ALG_DEFAULT, solver, buffer(bytes)),
        0);
    return solver;
  }

  /// In place.
  testing::AssertionResult solves(cusparseSpSVDescr_t solver, cusparseOperation_t op, const List& b) {
    double* values = array(b);
    auto* x = vector(3, values);
    EXPECT_EQ(cusparseSpSV_solve(handle, op, &kOne, s, x, x, kF64, CUSPARSE_SPSV_ALG_DEFAULT, solver), 0);
    return holds(values, {1, 2, 3});
  }

  double* s_values = array(s_list);
  cusparseSpMatDescr_t s = csr(3, 3, 7, s_offsets, s_columns, s_values);
};

TEST_F(CusparseSolves, OneMatrixServesSeveralSolvers) {
  choose(CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT);
  auto* forward = analysed(kN);
  auto* backward = analysed(kT);
  EXPECT_TRUE(solves(forward, kN, {4, 12, 19}));
  EXPECT_TRUE(solves(backward, kT, {8, 16, 15}));
  EXPECT_TRUE(solves(forward, kN, {4, 12, 19}));
  choose(CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_UNIT);
  EXPECT_TRUE(solves(analysed(kN), kN, {5, 8, 3}));
}

TEST_F(CusparseSolves, UpdatesComeFromOtherArrays) {
  choose(CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT);
  auto* solver = analysed(kN);
  double* fresh = array({1, 1, 1});
  OK(cusparseSpSV_updateMatrix(handle, solver, fresh, CUSPARSE_SPSV_UPDATE_DIAGONAL));
  write(fresh, {7, 7, 7});
  EXPECT_TRUE(solves(solver, kN, {1, 4, 7}));
  fresh = array({2, 9, 1, 4, 9, 3, 5});
  OK(cusparseSpSV_updateMatrix(handle, solver, fresh, CUSPARSE_SPSV_UPDATE_GENERAL));
  write(fresh, List(7, 7));
  EXPECT_TRUE(solves(solver, kN, {2, 9, 21}));
  EXPECT_TRUE(holds(s_values, s_list));
}

TEST_F(CusparseSolves, ManyRightHandSides) {
  choose(CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT);
  double* values = array({4, 12, 19, 4, 7, 7});
  auto* b = dense(2, 3, values, CUSPARSE_ORDER_ROW);
  double* result = room(6);
  auto* x = dense(3, 2, result, CUSPARSE_ORDER_ROW);
  auto* solver = made(cusparseSpSM_createDescr, cusparseSpSM_destroyDescr);
  const auto call = [&](auto function, auto... last) {
    return function(handle, kN, kT, &kOne, s, b, x, kF64, CUSPARSE_SPSM_ALG_DEFAULT, solver, last...);
  };
  OK(call(cusparseSpSM_bufferSize, &bytes));
  OK(call(cusparseSpSM_analysis, buffer(bytes)));
  OK(call(cusparseSpSM_solve));
  EXPECT_TRUE(holds(result, {1, 1, 2, 1, 3, 1}));
  OK(cusparseSpSM_updateMatrix(handle, solver, array({8, 4, 4, 10, 4, 4, 10}), CUSPARSE_SPSM_UPDATE_GENERAL));
  OK(cusparseDnMatSetValues(x, values));
  OK(call(cusparseSpSM_solve));
  EXPECT_TRUE(holds(values, {0.5, 0.5, 1, 0.5, 1.5, 0.5}));
}

}  // namespace
}  // namespace client::test
