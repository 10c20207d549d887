// Shared by the vendors' legacy routines, which have S, D, C and Z variants: the matrix descriptor, the info objects,
// and functions that gather a routine's separate sizes and arrays into a SparseMatrix.
#pragma once

#include "translate/pooled.hpp"
#include "translate/solves.hpp"
#include "translate/two_phase.hpp"

struct API(MatDescr) {
  API(MatrixType_t) type = CONSTANT(MATRIX_TYPE_GENERAL);
  sparse_fill fill = SPARSE_LOWER;
  sparse_structure diagonal = SPARSE_TRIANGULAR;
  sparse_base base = SPARSE_BASE_ZERO;
};

namespace compat {

using Action = API(Action_t);
using Base = API(IndexBase_t);
using MatDescr = API(MatDescr_t);
using Descriptor = const API(MatDescr) *;
using Direction = API(Direction_t);
using Op = API(Operation_t);
using Policy = API(SolvePolicy_t);

inline constexpr EnumMap<Direction, sparse_order, 2> kDirection{
    {{CONSTANT(DIRECTION_ROW), SPARSE_ORDER_ROW}, {CONSTANT(DIRECTION_COLUMN), SPARSE_ORDER_COLUMN}},
    "unknown direction"};

inline double real_part(double value) { return value; }
template <class Complex>
auto real_part(const Complex& value) -> decltype(double{value.x}) {
  return value.x;
}

/// The arrays of a matrix.
struct Arrays {
  sparse_type type;
  const void* values;
  const int* offsets;
  const int* indices;
};

/// The *Nnz routines have no value type, so any will do.
inline Arrays pattern(const int* offsets, const int* columns = nullptr) {
  return {SPARSE_F64, nullptr, offsets, columns};
}

SparseMatrix csr(int rows, int cols, int nnz, Descriptor descriptor, const Arrays& arrays);
/// `rows` and `cols` count blocks.
SparseMatrix bsr(Direction direction, int rows, int cols, int blocks, Descriptor descriptor, const Arrays& arrays,
                 int block_rows, int block_cols);
/// A result with no entries yet, and with `other`'s rows and columns.
SparseMatrix bsr_like(const SparseMatrix& other, Direction direction, Descriptor descriptor, const Arrays& arrays,
                      int block_rows, int block_cols);
SparseMatrix csr_like(const SparseMatrix& other, Descriptor descriptor, const Arrays& arrays);

/// Returns `a`, or throws unless the matrix type is general, as products and sums require.
SparseMatrix general(const SparseMatrix& a, Descriptor descriptor);

/// y = alpha op(A) x + beta y
void multiply_vector(Context handle, Op op, const void* alpha, const SparseMatrix& a, const void* x, const void* beta,
                     void* y);
/// C = alpha op(A) op(B) + beta C, where B and C are in column order, and C has n columns.
void multiply_matrix(Context handle, Op op_a, Op op_b, int n, const void* alpha, const SparseMatrix& a, const void* b,
                     int ldb, const void* beta, void* c, int ldc);

/// The entries, or blocks, of a matrix whose routine is not given their number. Waits for the stream.
int read_nnz(const Call& call, const SparseMatrix& a);

/// Returns such a matrix, or throws if it has entries but a null array. Only that case waits, to read their number.
SparseMatrix with_arrays_checked(Context handle, SparseMatrix a);

/// The count phase of a conversion to BSR. With a total on the host it waits, and so also validates A. a.nnz is 0 where
/// the routine is not given it.
void count_blocks(Context handle, SparseMatrix a, const SparseMatrix& c, int* total, void* buffer);
int blocks_bytes(Context handle, int64_t rows, int block_rows);

/// The prune* routines, for a dense or CSR matrix A.
class Pruning {
 public:
  Pruning(Context handle, const DenseMatrix& a, void* buffer);
  Pruning(Context handle, const SparseMatrix& a, void* buffer);

  size_t bytes() const;
  /// The magnitude at or below which this percentage of the entries lies. Waits for the stream.
  double percentile(double percentage) const;
  void count(double threshold, Descriptor result, int* offsets, int* total) const;
  void fill(double threshold, Descriptor result, const Arrays& arrays) const;

 private:
  Matrix source() const;

  Context handle_;
  std::optional<DenseMatrix> dense_;
  SparseMatrix a_;  ///< For a dense matrix, only its shape and values.
  void* buffer_;
};

class Factorization {
 public:
  explicit Factorization(bool cholesky) : cholesky_(cholesky) {}

  void analyse(Context handle, const SparseMatrix& a);
  void factor(Context handle, const SparseMatrix& a);
  /// numericBoost. A host tolerance and value are read now; device ones by each factorisation.
  void set_boost(Context handle, bool on, const double* tolerance, const void* value, sparse_type type);

  sparse_plan plan() const { return plan_; }

 private:
  bool cholesky_;
  sparse_ilu0_options options_{};
  const double* device_tolerance_ = nullptr;
  const void* device_value_ = nullptr;
  Plan plan_;
};

struct Ilu0 : Factorization {
  Ilu0() : Factorization(false) {}
};
struct Ic0 : Factorization {
  Ic0() : Factorization(true) {}
};

/// The tridiagonal and pentadiagonal routines, which solve in place.
struct Banded {
  /// One matrix, with the columns of x as right-hand sides.
  static Banded shared(sparse_type type, int rows, int columns, int ld, uint32_t flags);
  static Banded strided(sparse_type type, int rows, int count, int stride);
  static Banded interleaved(sparse_type type, int rows, int count, int algorithm);

  size_t scratch_bytes(Context handle, size_t diagonal_count) const;
  void solve(Context handle, std::initializer_list<const void*> diagonals, void* x, void* buffer) const;

  DenseMatrix diagonal;
  DenseMatrix unknowns;
  uint32_t flags;
};

/// The body of a zeroPivot routine.
template <class Info>
Status zero_pivot(const char* function, Context handle, const Info* info, int* position) {
  int64_t row = -1;
  const Status status = guard(function, [&] {
    const Call call(handle);
    if (deref(info).plan() != nullptr) check(sparse_plan_get_pivot(call, info->plan(), &row, nullptr));
    call.write_scalar(position, static_cast<int>(row));
  });
  return status == CONSTANT(STATUS_SUCCESS) && row >= 0 ? CONSTANT(STATUS_ZERO_PIVOT) : status;
}

}  // namespace compat

// These define the entry points of an info object.

#define INFO_OBJECT(Name, Pointer)                                                                    \
  Status API(Create##Name##Info)(std::add_pointer_t<Pointer> info) { return create(__func__, info); } \
  Status API(Destroy##Name##Info)(Pointer info) { return destroy(__func__, info); }

#define ZERO_PIVOT(name)                                                              \
  Status API(X##name##_zeroPivot)(Context handle, name##Info_t info, int* position) { \
    return zero_pivot(__func__, handle, info, position);                              \
  }

struct bsrsv2Info : compat::Solver {};
struct bsrsm2Info : compat::Solver {};
struct csrilu02Info : compat::Ilu0 {};
struct bsrilu02Info : compat::Ilu0 {};
struct csric02Info : compat::Ic0 {};
struct bsric02Info : compat::Ic0 {};
struct API(ColorInfo) {};
struct pruneInfo {
  double threshold = -1;  ///< Refused as negative until a counting call sets it.
};

struct csru2csrInfo {
  /// The original position of each sorted entry.
  std::unique_ptr<void, compat::ReleaseAfterUse> permutation;
  int count = -1;

  static size_t bytes(const compat::SparseMatrix& a);
  void sort(compat::Context handle, const compat::SparseMatrix& a, void* buffer);
  void unsort(compat::Context handle, const compat::SparseMatrix& a, void* buffer) const;
};
