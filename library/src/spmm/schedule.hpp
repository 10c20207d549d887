// Which kernel a product goes to, and the memory that it needs. A plan keeps one; a call with no plan makes its own.
#pragma once

#include "layout/compress.hpp"
#include "layout/pack.hpp"
#include "spmm/launch.hpp"

namespace sparse::spmm {

enum class Planning { none, live, constant };

/// Whether op(A) is one general CSR pattern as it is stored, which mean, max and min need.
bool is_plain_csr(const Layout& a, bool transposed);

class Schedule {
 public:
  /// Reads no dense array. With no plan it does not wait; a plan gives the `longest_line` that check_matrix found.
  Schedule(Context& context, const sparse_matrix_s& a, bool transposed, const Operands& operands, Planning planning,
           std::optional<int64_t> longest_line = {});

  /// For the operands that it was made with.
  const char* kernel() const;
  void update_values(const Queue& queue, const void* values) const;
  /// Loads every kernel that run() may need.
  void load(const Context& context, Operands operands) const;
  /// Allocates only to scatter, which a plan never does.
  void run(Context& context, Operands operands) const;

 private:
  enum class Route { nothing, rows, dense_cores, blocks, block_cores, scatter };

  void compress_matrix(Context& context, const sparse_matrix_s& a, const Operands& operands);
  void choose_for_csr(Context& context, const Operands& operands, std::optional<int64_t> longest);
  const void* gather(const Queue& queue, const void* values) const;
  Operands adapted(const Queue& queue, Operands operands) const;
  void launch(const Queue& queue, Route route, const Operands& operands) const;

  Route route_ = Route::nothing;
  Layout layout_;  ///< op(A) for the block kernels, and A to scatter.
  bool transposed_;
  bool stacked_ = false;
  bool picks_ = false;  ///< There is room for max and min.
  size_t types_;
  Compressed csr_;
  Bytes values_;  ///< In the order of csr_, if that has sources.
  int64_t value_sets_ = 1;
  int64_t values_stride_;
  Planning planning_;
  Packed packed_;
  RowSchedule rows_;
  Bytes dense_copy_;
};

}  // namespace sparse::spmm
