// Instantiates the S, D, C, Z and H variants of the legacy routines. Each is written once, in typed/, with these
// macros:
//
//   TYPED(name)   the variant's name, such as cusparseSname
//   VALUE, REAL   the C types of a value and of its real part
//   VALUE_TYPE    that type as libsparse names it
#include <algorithm>

#include "cusparse/legacy.hpp"
#include "translate/bounds.hpp"
#include "translate/products.hpp"

using namespace compat;

namespace {

double real_part(double value) { return value; }
double real_part(const __half& value) { return __half2float(value); }
double real_part(cuComplex value) { return value.x; }
double real_part(cuDoubleComplex value) { return value.x; }

/// The sizes of x and y follow from A's.
void gemvi(const Call& call, Op op, const void* alpha, const DenseMatrix& a, SparseVector x, const void* beta,
           void* y) {
  const bool plain = kOp(op) == SPARSE_OP_NONE;
  x.size = plain ? a.cols : a.rows;
  check(sparse_gemvi(call, kOp(op), alpha, a.describe(), x.describe(), beta,
                     DenseMatrix{a.type, y, plain ? a.rows : a.cols}.describe(), a.type));
}

int gemvi_bytes(Context handle, Op op, const DenseMatrix& a, int nnz) {
  Placeholders placeholder;
  const SparseVector x = placeholder(SparseVector{a.type, nullptr, nullptr, 0, nnz});
  return to_int(Call::measure(handle, [&](const Call& call) {
    gemvi(call, op, Placeholders::scalar(), placeholder(a), x, Placeholders::scalar(), placeholder.next());
  }));
}

}  // namespace

#define TYPED(name) cusparseS##name
#define VALUE float
#define REAL float
#define VALUE_TYPE SPARSE_F32
#include "cusparse/typed/pruning.ipp"

#include "cusparse/typed/uniform.ipp"

#define TYPED(name) cusparseD##name
#define VALUE double
#define REAL double
#define VALUE_TYPE SPARSE_F64
#include "cusparse/typed/pruning.ipp"

#include "cusparse/typed/uniform.ipp"

#define TYPED(name) cusparseC##name
#define VALUE cuComplex
#define REAL float
#define VALUE_TYPE SPARSE_C32
#include "cusparse/typed/uniform.ipp"

#define TYPED(name) cusparseZ##name
#define VALUE cuDoubleComplex
#define REAL double
#define VALUE_TYPE SPARSE_C64
#include "cusparse/typed/uniform.ipp"

#define TYPED(name) cusparseH##name
#define VALUE __half
#define VALUE_TYPE SPARSE_F16
#include "cusparse/typed/pruning.ipp"
