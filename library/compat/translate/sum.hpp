// The generic sum of two sparse matrices: a size query, a count and a fill.
#pragma once

#include "translate/call.hpp"

namespace compat {

class GenericSum {
 public:
  using Op = API(Operation_t);

  static size_t buffer_bytes(Context handle, const SparseMatrix& a, const SparseMatrix& b, const SparseMatrix& c,
                             DataType compute);
  /// Writes C's offsets and sets its nnz.
  void count(Context handle, Op op_a, Op op_b, const SparseMatrix& a, const SparseMatrix& b, SparseMatrix& c,
             void* buffer);
  void fill(Context handle, Op op_a, Op op_b, const void* alpha, const SparseMatrix& a, const void* beta,
            const SparseMatrix& b, const SparseMatrix& c, DataType compute, void* buffer) const;

 private:
  Plan plan_;
};

}  // namespace compat
