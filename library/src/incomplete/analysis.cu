#include "incomplete/analysis.hpp"

#include "incomplete/row.cuh"
#include "primitives/algorithms.hpp"
#include "primitives/entries.cuh"
#include "scheduler/scheduled_plan.hpp"

namespace sparse::incomplete {
namespace {

void require_distinct(Context& context, const CsrPattern& a) {
  if (Profile(context, a).order() == RowOrder::strictly_sorted) return;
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
  if (rows.pattern.columns.wide) rows.own_columns = narrow_columns(context, rows.pattern);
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

/// Decides which entries of long rows can go into pieces.
struct Cutter {
  Triangle lower;
  const PivotRow* pivot_rows;
  Method method;

  /// Where the row's border begins, or 0 if the row is too short to be cut.
  SPARSE_DEVICE int border(int64_t row) const {
    const int in_lower = side_of(lower, row).count;
    if (in_lower < kFewestPieces * kPieceEntries + kBorderEntries) return 0;
    const auto count = static_cast<int>(row_begin(lower.a, row + 1) - row_begin(lower.a, row));
    return method == Method::ic0 ? in_lower : border_of(in_lower, count);
  }

  /// Whether a wave can stage the pivot row of the row's entry k, and the two share no column outside that entry's
  /// piece and the border.
  SPARSE_DEVICE bool stays_in_piece(int64_t row, int k) const {
    const CsrPattern& a = lower.a;
    const int64_t begin = row_begin(a, row);
    const int64_t end = row_begin(a, row + 1);
    const PivotRow j = pivot_rows[column_of(a, begin + k)];
    if (j.length > kPivotRowEntries * wave_size()) return false;
    const Side<> side = method == Method::ic0 ? side_read<Method::ic0>(j) : side_read<Method::ilu0>(j);
    const int64_t border_begin = begin + border(row);
    for (int e = 0; e < side.count; ++e) {
      const int64_t column = column_of(a, side.place(e));
      const int64_t place = binary_search(begin, end, [&](int64_t p) { return column_of(a, p) >= column; });
      const bool is_shared = place < end && column_of(a, place) == column;
      const bool in_border = place >= border_begin && place < border_begin + kBorderEntries;
      if (is_shared && !in_border && (place - begin) / kPieceEntries != k / kPieceEntries) return false;
    }
    return true;
  }
};

/// The row that a piece belongs to, from the first piece of each.
SPARSE_DEVICE int64_t owner_of(int64_t piece, const int64_t* first, int64_t rows) {
  return binary_search<int64_t>(0, rows, [=](int64_t row) { return first[row + 1] > piece; });
}

/// A row is cut as far as its first piece that cannot be eliminated alone.
Pieces find_pieces(Context& context, const Cutter& cutter) {
  const int64_t rows = cutter.lower.a.rows;
  const auto most_of = [=] SPARSE_LAMBDA(int64_t row) { return row < rows ? cutter.border(row) / kPieceEntries : 0; };
  const int64_t candidates = reduce<Reduction::sum>(context, rows, most_of);
  if (candidates == 0 || candidates + rows >= INT32_MAX) return {};

  Buffer<int32_t> counts(context, rows + 1);
  const Buffer<int64_t> firsts(context, rows + 1);
  int32_t* count = counts.data();
  int64_t* first = firsts.data();
  for_each(context, rows + 1, [=] SPARSE_LAMBDA(int64_t row) { first[row] = count[row] = most_of(row); });
  exclusive_scan(context, firsts);
  for_each(context, candidates * kPieceEntries, [=] SPARSE_LAMBDA(int64_t entry) {
    const int64_t row = owner_of(entry / kPieceEntries, first, rows);
    const auto k = static_cast<int>(entry - first[row] * kPieceEntries);
    if (k / kPieceEntries < atomic_load(count + row) && !cutter.stays_in_piece(row, k))
      atomic_min(count + row, k / kPieceEntries);
  });

  for_each(context, rows + 1,
           [=] SPARSE_LAMBDA(int64_t row) { first[row] = count[row] >= kFewestPieces ? count[row] : 0; });
  exclusive_scan(context, firsts);
  const int64_t total = firsts.read(rows);
  if (total == 0) return {};
  Pieces pieces{std::move(counts), {context, total}};
  copy_indices(context, {pieces.first.data()}, {first, true}, rows + 1);
  for_each(context, total, [=, row_of = pieces.row_of.data()] SPARSE_LAMBDA(int64_t piece) {
    row_of[piece] = static_cast<int32_t>(owner_of(piece, first, rows));
  });
  return pieces;
}

/// From a property of each row, that of each piece, which is its row's, and then of each row.
template <class T>
Buffer<T> with_pieces(Context& context, const Pieces& pieces, const T* of_row) {
  Buffer<T> of_item(context, pieces.count() + pieces.first.size() - 1);
  for_each(context, of_item.size(),
           [=, count = pieces.count(), row_of = pieces.row_of.data(), to = of_item.data()] SPARSE_LAMBDA(int64_t item) {
             to[item] = of_row[item < count ? row_of[item] : item - count];
           });
  return of_item;
}

/// Pieces are scheduled like further rows before the first, since a schedule reads only how many a triangle has.
Schedule make_schedule(Context& context, Triangle lower, const Labels& levels, const uint8_t* lane_bits,
                       const Pieces& pieces, int64_t board_bytes) {
  lower.a.rows += pieces.count();
  const Chunking chunking = Chunking::by_levels(lower.a.rows, kBlockThreads / context.device.wave_size);
  if (pieces.count() == 0) return {context, lower, levels, {lane_bits, chunking}, board_bytes};
  const Labels item_levels{with_pieces(context, pieces, levels.of_row.data()), levels.count};
  const Buffer<uint8_t> item_lane_bits = with_pieces(context, pieces, lane_bits);
  return {context, lower, item_levels, {item_lane_bits.data(), chunking}, board_bytes};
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
  pieces_ = find_pieces(context, {lower, pivot_rows_.data(), method});
  schedule_ = make_schedule(context, lower, levels_, lane_bits.data(), pieces_, board_bytes());
  report_missing_pivots(context, schedule_, lower);
}

int64_t Analysis::board_bytes() const {
  return (rows_.pattern.nnz + pieces_.count() * sums_per_piece(method_)) * info(type_).bytes;
}

}  // namespace sparse::incomplete
