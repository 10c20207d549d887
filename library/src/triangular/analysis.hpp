// What a triangular solve learns from a pattern, and the solve itself.
#pragma once

#include "layout/compress.hpp"
#include "scheduler/scheduler.hpp"

namespace sparse::triangular {

/// A row at its position.
template <class Offset>
struct alignas(2 * sizeof(Offset)) RowRecord {
  Offset start;     ///< Of its dependencies.
  Offset diagonal;  ///< As in Triangle.
};

struct Operands {
  sparse_type type;
  const void* values = nullptr;
  bool conjugate_a = false;
  bool conjugate_b = false;
  const void* alpha = nullptr;
  sparse_scalar_mode scalar_mode = SPARSE_SCALARS_HOST;
  DenseView b;  ///< op(B), but for conjugation.
  DenseView x;
};

class Analysis {
 public:
  /// Reuses `lower_levels`, which may be null, if they fit. Waits for the stream.
  Analysis(Context& context, const sparse_matrix_s& a, bool transposed, const Labels* lower_levels);

  const Schedule& schedule() const { return schedule_; }
  bool shares_levels() const { return shares_levels_; }
  void solve(const Queue& queue, const Operands& operands) const;

  // Public only because device lambdas need that.
  template <class Offset>
  void list_dependencies(Context& context, const Triangle& triangle);

 private:
  template <class T, class Offset, int kColumns>
  void solve_slabs(const Queue& queue, const Operands& operands) const;

  bool upper_;  ///< Of op(A).
  bool unit_;
  bool wide_ = false;
  bool shares_levels_ = false;
  Schedule schedule_;
  Bytes records_;                 ///< A RowRecord for each position, and one more.
  Buffer<int32_t> dependencies_;  ///< Their positions, row after row, and in each from the diagonal outwards.
  Indices sources_;               ///< The place of each value of op(A), unless A is sorted CSR.
};

}  // namespace sparse::triangular
