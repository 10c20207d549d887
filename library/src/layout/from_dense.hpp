// Dense to CSR. The matrix is read once, leaving a bit for each element; its values are later read only where a bit is
// set.
#pragma once

#include <memory>

#include "layout/compress.hpp"

namespace sparse {

class Selected;

/// The elements of a dense matrix, or of its transpose, whose magnitudes are above a threshold.
class DenseEntries {
 public:
  DenseEntries(Context& context, const sparse_matrix_s& a, double threshold, bool transposed);

  /// Waits for the stream, the first time.
  int64_t size() const;

  /// Any of these may be null.
  struct Result {
    IndexArray offsets{};
    IndexArray columns{};
    int base = 0;
    IndexArray sources{};
    void* values = nullptr;
    bool conjugate = false;
    IndexArray rows{};

    /// The arrays of a CSR, CSC or COO matrix. `by_column` says that its entries are those of the transpose.
    static Result in(const Layout& b, bool by_column, void* values, bool conjugate);
  };

  /// `from` is the dense matrix's values. Does not allocate or wait.
  void write(const Queue& queue, const void* from, const Result& result) const;

  Compressed compressed(Context& context) const;

 private:
  DenseLayout elements_;
  sparse_type type_;
  bool wide_;  ///< A place in the dense matrix needs 64 bits.
  std::shared_ptr<const Selected> selected_;
};

}  // namespace sparse
