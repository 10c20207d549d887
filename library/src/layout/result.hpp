// The matrix C that a sparse product or sum writes, and the checks that it can.
#pragma once

#include "layout/operand.hpp"
#include "sparse/convert.h"

namespace sparse {

/// The arrays of C that a call writes.
struct Parts {
  bool offsets = true;
  bool columns = true;
  bool values = true;

  /// The flags that choose among them.
  static constexpr uint32_t kFlags = SPARSE_OFFSETS_ONLY | SPARSE_PATTERN_ONLY | SPARSE_VALUES_ONLY;
  static Parts of(uint32_t flags);
};

/// Checks that the matrix can be a result.
Argument result_argument(const sparse_matrix_s& c);

/// C as one call is to write it.
class Result {
 public:
  /// Requires room for so many entries.
  Result(const Argument& given, int64_t entries, Parts wanted);
  /// With no arrays, for loading kernels.
  Result(const Argument& shape, int64_t entries);

  /// Requires what is written to be clear of the operand.
  void require_apart(const Argument& operand) const;
  /// The same for a term that is added entry by entry. If it has the whole pattern, C may have its arrays.
  void require_apart_or_same(const Argument& term, const Operand& planned);

  const Parts& parts() const { return parts_; }
  BlockRows view() const { return {c_, c_.matrix.layout.lines(), c_.matrix.values}; }
  /// With the result's sizes, if they are to change.
  const sparse_matrix_s& matrix() const { return c_.matrix; }

 private:
  void require_apart(const Argument& operand, const Parts& parts) const;

  Argument c_;
  Parts parts_;
  int64_t entries_;
};

/// Refuses a count that C's offsets cannot hold.
void require_countable(const Argument& c, int64_t entries);
sparse_sizes sizes_with(const Argument& c, int64_t entries);

}  // namespace sparse
