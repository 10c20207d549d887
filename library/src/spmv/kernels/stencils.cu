// Finds the few lists of (column - row) that a grid's rows repeat.
//
// Each row hashes its list into a small table, and the first row to claim a slot writes its list down. A second pass
// compares every row with its slot's list, so a collision of hashes can only cost the kernel, never the result.

#include "spmv/kernels/stencils.hpp"

#include "primitives/for_each.cuh"
#include "spmv/kernels/stored_rows.cuh"

namespace sparse::spmv {
namespace {

constexpr int kMostStencils = 1024;
constexpr int kSlots = 4 * kMostStencils;

struct StencilTable {
  uint64_t hash[kSlots];  ///< 0 while the slot is free.
  int32_t start[kSlots];
  int32_t length[kSlots];
  int32_t stencils;
  int32_t words;
};

struct StencilFinder {
  StoredRows rows;
  IndexArray columns;
  int most_words;
  StencilTable* table;
  int32_t* deltas;
  uint16_t* start_of_row;

  SPARSE_DEVICE int32_t delta(int64_t row, int64_t first, int k) const {
    const int column = NearbyIndices(columns, first + k * rows.stride, rows.base).at(0);
    return column < 0 ? INT32_MIN : static_cast<int32_t>(column - row);
  }

  SPARSE_DEVICE bool overflowed() const {
    return atomic_load(&table->stencils) > kMostStencils || atomic_load(&table->words) > most_words;
  }

  /// Leaves the row's slot in start_of_row.
  SPARSE_DEVICE void enter(int64_t row) const {
    const auto [begin, slots] = rows(row);
    const int length = static_cast<int>(std::min<int64_t>(slots, most_words + 1));
    uint64_t hash = length + 1;
    for (int k = 0; k < length; ++k)
      hash = (hash ^ hash >> 29 ^ static_cast<uint32_t>(delta(row, begin, k))) * 0x9e3779b97f4a7c15;
    hash |= 1;
    for (int slot = static_cast<int>((hash >> 40) % kSlots);; slot = (slot + 1) % kSlots) {
      uint64_t found = load(table->hash + slot);  // From L1. A stale 0 only costs the exchange below.
      if (found != hash && overflowed()) return;
      if (found == 0) found = atomic_cas<uint64_t>(table->hash + slot, 0, hash);
      if (found == 0) write_down(slot, row, begin, length);
      if (found == 0 || found == hash) {
        start_of_row[row] = static_cast<uint16_t>(slot);
        return;
      }
    }
  }

  SPARSE_DEVICE void write_down(int slot, int64_t row, int64_t begin, int length) const {
    atomic_add(&table->stencils, 1);
    const int start = atomic_add(&table->words, length);
    table->start[slot] = start;
    table->length[slot] = length;
    for (int k = 0; k < length && start + k < most_words; ++k) deltas[start + k] = delta(row, begin, k);
  }

  /// Whether the list in the row's slot is not its own.
  SPARSE_DEVICE bool differs(int64_t row) const {
    const int slot = start_of_row[row];
    const int start = table->start[slot];

    const auto [begin, slots] = rows(row);
    const int length = static_cast<int>(std::min<int64_t>(slots, most_words + 1));
    if (length != table->length[slot]) return true;
    bool different = false;
    for (int k = 0; k < length; ++k) different |= deltas[start + k] != delta(row, begin, k);
    return different;
  }
};

}  // namespace

std::optional<Stencils> find_stencils(Context& context, const Layout& a, const Policy& policy) {
  if (a.rows > std::min<int64_t>(a.stored, INT32_MAX)) return {};
  const int most_words = static_cast<int>(std::min<int64_t>(policy.stencil_words, a.stored / 8));
  const auto table = Buffer<StencilTable>(context, 1).filled(0);
  Stencils stencils{{context, most_words}, {context, a.rows}};
  const StencilFinder finder{
      StoredRows(a), a.indices, most_words, table.data(), stencils.deltas.data(), stencils.start_of_row.data()};

  // The first rows alone rule out most matrices, and fill the table before every thread contends for it.
  const int64_t first_rows = std::min<int64_t>(a.rows, 2 * kMostStencils);
  for (const auto& [from, to] : {std::pair<int64_t, int64_t>{0, first_rows}, {first_rows, a.rows}}) {
    for_each(context, to - from, [finder, first = from] SPARSE_LAMBDA(int64_t i) { finder.enter(first + i); });
    if (find_first(context, 1, [finder] SPARSE_LAMBDA(int64_t) { return finder.overflowed(); }) == 0) return {};
  }
  if (find_first(context, a.rows, [finder] SPARSE_LAMBDA(int64_t row) { return finder.differs(row); }) < a.rows)
    return {};
  for_each(context, a.rows, [finder] SPARSE_LAMBDA(int64_t row) {
    finder.start_of_row[row] = static_cast<uint16_t>(finder.table->start[finder.start_of_row[row]]);
  });
  return stencils;
}

}  // namespace sparse::spmv
