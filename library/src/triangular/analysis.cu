#include "triangular/analysis.hpp"

#include "primitives/entry_loop.cuh"
#include "primitives/scan.hpp"
#include "scheduler/dependencies.cuh"
#include "scheduler/scheduled_plan.hpp"
#include "triangular/tuning.hpp"

namespace sparse::triangular {
namespace {

void require_single_diagonal(Context& context, const Triangle& t) {
  const int64_t row = find_first(context, t.a.rows, [t] SPARSE_LAMBDA(int64_t i) {
    const int64_t place = load(t.diagonal, i);
    const int64_t next = t.upper ? place - 1 : place + 1;
    return place >= 0 && next >= row_begin(t.a, i) && next < row_begin(t.a, i + 1) && column_of(t.a, next) == i;
  });
  if (row < t.a.rows) {
    fail(SPARSE_ERROR_INVALID_MATRIX, "row ", row + t.a.base,
         " holds its diagonal entry more than once: sum the duplicates with sparse_sort");
  }
}

int64_t entries_in_long_rows(Context& context, const Triangle& t) {
  return reduce<Reduction::sum>(context, t.a.rows, [t] SPARSE_LAMBDA(int64_t row) {
    const int count = side_of(t, row).count;
    return count > kLaneEntries * wave_size() ? count : 0;
  });
}

Buffer<uint8_t> lanes_wanted(Context& context, const Triangle& t) {
  Buffer<uint8_t> lane_bits(context, t.a.rows);
  for_each(context, t.a.rows, [t, bits = lane_bits.data()] SPARSE_LAMBDA(int64_t row) {
    bits[row] = lane_bits_for(side_of(t, row).count, kLaneEntries);
  });
  return lane_bits;
}

}  // namespace

Analysis::Analysis(Context& context, const sparse_matrix_s& a, bool transposed, const Labels* lower_levels)
    : upper_((a.layout.fill == SPARSE_UPPER) != transposed), unit_(a.layout.structure == SPARSE_UNIT_TRIANGULAR) {
  // Taking both triangles keeps compress on its fast paths, and each row's side is then a range of it.
  sparse_matrix_s whole = a;
  whole.layout.structure = SPARSE_GENERAL;
  Compressed rows = compress(context, whole, {.transposed = transposed}, true);
  const Indices diagonal = find_diagonal(context, rows.pattern, upper_);
  const Triangle triangle{rows.pattern, diagonal.view(), upper_};
  if (!unit_ && !rows.known_distinct) require_single_diagonal(context, triangle);

  std::optional<Labels> levels = lower_levels ? adopt_levels(context, triangle, *lower_levels) : std::nullopt;
  shares_levels_ = levels.has_value();
  if (!levels) levels = find_levels(context, triangle);
  const Buffer<uint8_t> lane_bits = lanes_wanted(context, triangle);
  const int bytes = info(a.type).bytes;
  schedule_ = Schedule(context, triangle, *levels,
                       Workload{lane_bits.data(), block_threads(bytes, false), kMostSteps, kLanesPerCrossing,
                                kLanesPerLongEntry * entries_in_long_rows(context, triangle)},
                       triangle.a.rows * bytes);
  if (!unit_) report_missing_pivots(context, schedule_, triangle);

  wide_ = rows.pattern.offsets.wide || rows.sources.wide;
  wide_ ? list_dependencies<int64_t>(context, triangle) : list_dependencies<int32_t>(context, triangle);
  sources_ = std::move(rows.own_sources);
  if (rows.sources.data && rows.sources.wide != wide_) {
    Indices widened(context, rows.pattern.nnz, true);
    copy_indices(context, widened.view(), rows.sources, rows.pattern.nnz);
    sources_ = std::move(widened);
  }
}

template <class Offset>
void Analysis::list_dependencies(Context& context, const Triangle& t) {
  const int64_t rows = t.a.rows;
  const int32_t* order = schedule_.view().order;
  const Buffer<int32_t> positions(context, rows);
  const Buffer<int64_t> starts(context, rows + 1);
  int32_t* position_of = positions.data();
  int64_t* start = starts.data();
  for_each(context, rows + 1, [=] SPARSE_LAMBDA(int64_t position) {
    start[position] = position < rows ? side_of(t, order[position]).count : 0;
    if (position < rows) position_of[order[position]] = static_cast<int32_t>(position);
  });
  exclusive_scan(context, starts);

  Buffer<RowRecord<Offset>> records(context, rows + 1);
  RowRecord<Offset>* record = records.data();
  for_each(context, rows + 1, [=] SPARSE_LAMBDA(int64_t position) {
    const int64_t diagonal = position < rows ? load(t.diagonal, order[position]) : 0;
    record[position] = {static_cast<Offset>(start[position]), static_cast<Offset>(diagonal)};
  });
  records_ = Bytes(std::move(records));

  dependencies_ = Buffer<int32_t>(context, starts.read(rows));
  EntryLoop(context, {.rows = rows, .cols = rows, .nnz = dependencies_.size(), .offsets = {start, true}})
      .for_each([=, dependency = dependencies_.data()] SPARSE_LAMBDA(int64_t position, int64_t k) {
        const RowRecord<Offset> row = record[position];
        const Offset place = Side<Offset>::beside(row.diagonal, t.upper, 0).place(static_cast<int>(k - row.start));
        dependency[k] = position_of[column_of(t.a, place)];
      });
}

}  // namespace sparse::triangular
