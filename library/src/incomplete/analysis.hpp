// What an incomplete factorisation learns from a pattern, and the factorisation itself.
#pragma once

#include "layout/compress.hpp"
#include "scheduler/scheduler.hpp"
#include "sparse/incomplete.h"

namespace sparse::incomplete {

enum class Method { ilu0, ic0 };

/// A row as those that depend on it see it.
struct alignas(16) PivotRow {
  int64_t diagonal;  ///< As in Triangle.
  int32_t length;    ///< Of the side that they read: the upper for ILU0, and the lower for IC0.
  int32_t level;
};

/// The parts of long rows that waves of their own eliminate; see pieces.cuh. Both are empty if there are none.
struct Pieces {
  Buffer<int32_t> first;  ///< Of each row, and the end of the last.
  Buffer<int32_t> row_of;

  int64_t count() const { return row_of.size(); }
};

/// A boost's tolerance and value in device memory. Unless they are null, they stand in for those of the options.
struct DeviceBoost {
  const double* tolerance = nullptr;
  const void* value = nullptr;
};

class Analysis {
 public:
  /// Waits for the stream.
  Analysis(Context& context, const sparse_matrix_s& a, Method method);

  const Schedule& schedule() const { return schedule_; }
  const Labels& levels() const { return levels_; }

  /// IC0 takes only the tolerance from the options.
  void factor(const Queue& queue, void* values, const sparse_ilu0_options& options, DeviceBoost boost = {}) const;

  /// Where it reads the arrays of the analysed matrix, it goes on with those of a copy.
  void follow_copy(const Layout& analysed, const Layout& copy) {
    if (rows_.pattern.offsets == analysed.offsets) rows_.pattern.offsets = copy.offsets;
    if (rows_.pattern.columns == analysed.indices) rows_.pattern.columns = copy.indices;
  }

 private:
  int64_t board_bytes() const;

  Method method_;
  sparse_type type_;
  Compressed rows_;  ///< Sorted, with 32-bit columns.
  Bytes values_;     ///< Room for the values in that order, unless it is A's own.
  Labels levels_;
  Schedule schedule_;
  Buffer<PivotRow> pivot_rows_;
  Pieces pieces_;
};

}  // namespace sparse::incomplete
