#include "incomplete/analysis.hpp"

#include "incomplete/tuning.hpp"
#include "primitives/dependencies.cuh"
#include "primitives/entries.cuh"
#include "primitives/scheduled_plan.hpp"

namespace sparse::incomplete {
namespace {

void require_distinct(Context& context, const CsrPattern& a) {
  if (order_of_rows(context, a) == RowOrder::strictly_sorted) return;
  const int64_t row = find_first(context, a.rows, [a] SPARSE_LAMBDA(int64_t i) {
    for (int64_t k = row_begin(a, i) + 1; k < row_begin(a, i + 1); ++k) {
      if (column_of(a, k) == column_of(a, k - 1)) return true;
    }
    return false;
  });
  fail(SPARSE_ERROR_INVALID_MATRIX, "row ", row + a.base, " repeats a column: sum the duplicates with sparse_sort");
}

Compressed sorted_rows(Context& context, sparse_matrix_s a) {
  a.layout.structure = SPARSE_GENERAL;
  Compressed rows = compress(context, a, {}, true);
  if (!rows.known_distinct) require_distinct(context, rows.pattern);
  if (rows.pattern.columns.wide) {
    Indices narrow(context, rows.pattern.nnz, false);
    copy_indices(context, narrow.view(), rows.pattern.columns, rows.pattern.nnz);
    rows.pattern.columns = narrow.view();
    rows.own_columns = std::move(narrow);
  }
  return rows;
}

Buffer<PivotRow> describe_rows(Context& context, const Triangle& read, const Labels& levels) {
  Buffer<PivotRow> rows(context, read.a.rows);
  for_each(context, read.a.rows,
           [read, level = levels.of_row.data(), described = rows.data()] SPARSE_LAMBDA(int64_t row) {
             described[row] = {load(read.diagonal, row), side_of(read, row).count, level[row]};
           });
  return rows;
}

/// Enough lanes to stage the row, and to take each of its pivot rows at once.
Buffer<uint8_t> lanes_wanted(Context& context, const Triangle& t, const PivotRow* rows, Method method) {
  Buffer<uint8_t> lane_bits(context, t.a.rows);
  for_each(context, t.a.rows, [=, bits = lane_bits.data()] SPARSE_LAMBDA(int64_t row) {
    const Side<> lower = side_of(t, row);
    const int64_t length = method == Method::ic0 ? lower.count + 1 : row_begin(t.a, row + 1) - row_begin(t.a, row);
    int longest = 0;
    for (int e = 0; e < std::min(lower.count, kStagedEntries * wave_size()); ++e)
      longest = std::max(longest, rows[column_of(t.a, lower.place(e))].length);
    bits[row] = std::max(lane_bits_for(length, kStagedEntries), lane_bits_for(longest, kPivotRowEntries));
  });
  return lane_bits;
}

}  // namespace

Analysis::Analysis(Context& context, const sparse_matrix_s& a, Method method)
    : method_(method), type_(a.type), rows_(sorted_rows(context, a)) {
  const int bytes = info(type_).bytes;
  if (rows_.sources.data) values_ = Bytes(context, rows_.pattern.nnz * bytes);
  const Indices diagonal = find_diagonal(context, rows_.pattern, false);
  const Triangle lower{rows_.pattern, diagonal.view(), false};
  levels_ = find_levels(context, lower);
  pivot_rows_ = describe_rows(context, {lower.a, lower.diagonal, method == Method::ilu0}, levels_);
  const Buffer<uint8_t> lane_bits = lanes_wanted(context, lower, pivot_rows_.data(), method);
  schedule_ = Schedule(context, lower, levels_, Workload{lane_bits.data(), kBlockThreads}, rows_.pattern.nnz * bytes);
  report_missing_pivots(context, schedule_, lower);
}

}  // namespace sparse::incomplete
