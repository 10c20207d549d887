// What cuSPARSE's typed routines share: their descriptor, their info objects, and their loose arguments as matrices.
#pragma once

#include "translate/makers.hpp"
#include "translate/pooled.hpp"
#include "translate/solves.hpp"

struct cusparseMatDescr {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  sparse_fill fill = SPARSE_LOWER;
  sparse_structure diagonal = SPARSE_TRIANGULAR;
  sparse_base base = SPARSE_BASE_ZERO;
};

namespace compat {

using Descriptor = const cusparseMatDescr*;
using Direction = cusparseDirection_t;
using Op = cusparseOperation_t;
using Policy = cusparseSolvePolicy_t;

inline constexpr Names<Direction, sparse_order, 2> kDirection{
    {{CUSPARSE_DIRECTION_ROW, SPARSE_ORDER_ROW}, {CUSPARSE_DIRECTION_COLUMN, SPARSE_ORDER_COLUMN}},
    "unknown direction"};

/// The arrays of a matrix.
struct Arrays {
  sparse_type type;
  const void* values;
  const int* offsets;
  const int* indices;
};

SparseMatrix csr(int rows, int cols, int nnz, Descriptor descriptor, const Arrays& arrays);
/// `rows` and `cols` count blocks.
SparseMatrix bsr(Direction direction, int rows, int cols, int blocks, Descriptor descriptor, const Arrays& arrays,
                 int block_rows, int block_cols);
/// The blocks that cover a matrix of the other's shape.
SparseMatrix bsr_like(const SparseMatrix& other, Direction direction, Descriptor descriptor, const Arrays& arrays,
                      int block_rows, int block_cols);
SparseMatrix csr_like(const SparseMatrix& other, Descriptor descriptor, const Arrays& arrays);

/// A product takes only a general matrix.
SparseMatrix general(const SparseMatrix& a, Descriptor descriptor);

/// The first call of a conversion to BSR. If it waits for its count, it checks A too. A's size may be unknown, and 0.
void count_blocks(Context handle, SparseMatrix a, const SparseMatrix& c, int* total, void* buffer);
int blocks_bytes(Context handle, int64_t rows, int block_rows);

/// The routines that prune, with A as a dense or a CSR matrix.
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
  /// Reads the tolerance and the value now if they are on the host. On the device, each factorisation reads them.
  void set_boost(Context handle, bool on, const double* tolerance, const void* value, sparse_type type);

  sparse_plan plan() const { return plan_.get(); }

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

}  // namespace compat

struct bsrsv2Info : compat::Solver {};
struct bsrsm2Info : compat::Solver {};
struct csrilu02Info : compat::Ilu0 {};
struct bsrilu02Info : compat::Ilu0 {};
struct csric02Info : compat::Ic0 {};
struct bsric02Info : compat::Ic0 {};
struct cusparseColorInfo {};
struct pruneInfo {
  double threshold = -1;  ///< Refused as negative until a counting call sets it.
};

struct csru2csrInfo {
  /// Where each sorted entry was.
  std::unique_ptr<void, compat::ReleaseAfterUse> permutation;
  int count = -1;

  static size_t bytes(const compat::SparseMatrix& a);
  void sort(compat::Context handle, const compat::SparseMatrix& a, void* buffer);
  void unsort(compat::Context handle, const compat::SparseMatrix& a, void* buffer) const;
};
