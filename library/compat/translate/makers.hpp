// Operations whose result is sparse, which the vendors make in two calls: one counts the entries and writes the
// offsets, and the other fills the arrays that the caller has then made.
#pragma once

#include "translate/call.hpp"

namespace compat {

/// Such an operation, with its operands.
class Maker {
 public:
  static Maker converting(const SparseMatrix& a);
  static Maker converting(const DenseMatrix& a);
  static Maker pruning(Matrix a, double threshold);
  static Maker adding(sparse_op op_a, sparse_op op_b, const void* alpha, const SparseMatrix& a, const void* beta,
                      const SparseMatrix& b);

  /// The first call, by a plan, which makes the second faster. Waits for the stream, and sets the result's size.
  Plan count(const Call& call, SparseMatrix& result) const;
  /// The first call with no plan. `total` may be null, and is wherever the pointer mode says: only on the host does
  /// that wait.
  void count_in_stream(const Call& call, const SparseMatrix& result, int* total) const;
  /// The second call, with the first's plan or null. It waits only if the library has no other way.
  void fill(const Call& call, SparseMatrix result, sparse_plan plan = nullptr) const;

  /// The buffer that either call needs with no plan. The operands should be placeholders.
  size_t measure(Context handle, const SparseMatrix& result) const;

 private:
  using MakePlan = std::function<sparse_status(sparse_handle, sparse_matrix result, sparse_plan*)>;
  using Run = std::function<sparse_status(sparse_handle, sparse_matrix result, uint32_t flags, sparse_plan)>;

  Maker(MakePlan make_plan, Run run) : make_plan_(std::move(make_plan)), run_(std::move(run)) {}
  static Maker converting(Matrix a);

  Plan plan_for(const Call& call, const SparseMatrix& result) const;

  MakePlan make_plan_;
  Run run_;
};

/// The number of stored entries whose magnitude is above the threshold. Waits, and sets the call to host scalars.
int64_t count_above(const Call& call, const Matrix& a, double threshold);

/// The caller's buffer for either phase of a sparse sum, with the size that the size query gives.
Buffer sum_buffer(Context handle, void* memory, int64_t rows, int64_t nnz_a, int64_t nnz_b);
/// The count phase of a sum. Waits for the stream. It makes a plan if there is memory for one: a temporary one that may
/// use the buffer, or for `kept` one in the pool.
void count_sum(Context handle, const Maker& sum, SparseMatrix& result, Buffer buffer, Plan* kept = nullptr);

}  // namespace compat
