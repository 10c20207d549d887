// What every candidate for a solve starts from: op(A) as sorted CSR, its levels, and the lanes that its rows want.
#include "primitives/for_each.cuh"
#include "scheduler/dependencies.cuh"
#include "scheduler/scheduled_plan.hpp"
#include "triangular/problem.hpp"

namespace sparse::triangular {
namespace {

void require_single_diagonal(Context& context, const Triangle& t) {
  const int64_t row = find_first(context, t.a.rows, [t] SPARSE_LAMBDA(int64_t i) {
    const int64_t place = load(t.diagonal, i);
    const int64_t next = t.upper ? place - 1 : place + 1;
    return place >= 0 && next >= row_begin(t.a, i) && next < row_begin(t.a, i + 1) && column_of(t.a, next) == i;
  });
  if (row < t.a.rows)
    fail(SPARSE_ERROR_INVALID_MATRIX, "row ", row + t.a.base,
         " holds its diagonal entry more than once: sum the duplicates with sparse_sort");
}

/// Problem::lanes and Problem::long_entries, with one wait.
std::array<int64_t, 2> count_work(Context& context, const Triangle& t, const uint8_t* lane_bits) {
  const auto totals = Buffer<std::array<int64_t, 2>>(context, 1).filled(0);
  auto* total = reinterpret_cast<uint64_t*>(totals.data());
  reduce_to<Reduction::sum>(context, total, t.a.rows, [=] SPARSE_LAMBDA(int64_t row) { return 1 << lane_bits[row]; });
  reduce_to<Reduction::sum>(context, total + 1, t.a.rows, [t] SPARSE_LAMBDA(int64_t row) {
    const int count = side_of(t, row).count;
    return count > kLaneEntries * wave_size() ? count : 0;
  });
  return totals.read();
}

Buffer<uint8_t> lanes_wanted(Context& context, const Triangle& t) {
  Buffer<uint8_t> lane_bits(context, t.a.rows);
  for_each(context, t.a.rows, [t, bits = lane_bits.data()] SPARSE_LAMBDA(int64_t row) {
    bits[row] = lane_bits_for(side_of(t, row).count, kLaneEntries);
  });
  return lane_bits;
}

}  // namespace

Analysis::Analysis(Context& context, const sparse_matrix_s& a, bool transposed, const Labels* lower_levels,
                   const Hints* plan) {
  const bool upper = (a.layout.fill == SPARSE_UPPER) != transposed;
  const bool unit = a.layout.structure == SPARSE_UNIT_TRIANGULAR;
  // Taking both triangles keeps compress on its fast paths, and each row's side is then a range of it.
  sparse_matrix_s whole = a;
  whole.layout.structure = SPARSE_GENERAL;
  Compressed rows = compress(context, whole, {.transposed = transposed}, true);
  const Indices diagonal = find_diagonal(context, rows.pattern, upper);
  const Triangle triangle{rows.pattern, diagonal.view(), upper};
  if (!unit && !rows.known_distinct) require_single_diagonal(context, triangle);

  sources = std::move(rows.own_sources);
  if (rows.sources.data && !rows.sources.wide && rows.pattern.offsets.wide) {  // A kernel has one type for both.
    Indices widened(context, rows.pattern.nnz, true);
    copy_indices(context, widened.view(), rows.sources, rows.pattern.nnz);
    sources = std::move(widened);
  }

  std::optional<Labels> levels = lower_levels ? adopt_levels(context, triangle, *lower_levels) : std::nullopt;
  shares_levels = levels.has_value();
  if (!levels) levels = find_levels(context, triangle);
  const Buffer<uint8_t> lane_bits = lanes_wanted(context, triangle);
  const auto [lanes, long_entries] = count_work(context, triangle, lane_bits.data());
  // This function still holds scratch, so only `deliver` can hold a plan to its limit of bytes.
  const Hints hints{.expected_calls = plan ? plan->expected_calls : 1};
  executor = choose(context, candidates(),
                    {context.device, policy_for(context.device), a.type, triangle, unit, sources.view(), *levels,
                     lane_bits.data(), lanes, long_entries},
                    &hints);
  if (!unit) report_missing_pivots(context, executor->schedule, triangle);
}

}  // namespace sparse::triangular
