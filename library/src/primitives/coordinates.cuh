// The rows and columns of a matrix's entries, a tile at a time, whether it is stored as CSR, CSC or COO. Kernels that
// add to their output atomically need no more than that.
#pragma once

#include "primitives/entry_loop.cuh"

namespace sparse {

struct Coordinates {
  static constexpr uint32_t kNone = UINT32_MAX;

  uint32_t row;  ///< kNone, with a column of 0, where there is no entry or it is dropped.
  uint32_t column;
};

/// A matrix in CSR, CSC or COO, as op(A).
struct StoredEntries {
  static bool take(const Layout& a) {
    return (a.is_compressed() || a.format == Format::coo) && a.structure == SPARSE_GENERAL && a.batch.patterns() == 1 &&
           std::max(a.rows, a.cols) < INT32_MAX;
  }

  StoredEntries(const Layout& a, bool transposed)
      : lines(a.lines()), listed(a.row_indices), by_columns(transposed != (a.format == Format::csc)) {}

  /// Calls visit(Unsigned{}) with the unsigned type of the indices.
  template <class Visit>
  SPARSE_DEVICE auto with_index_type(Visit visit) const {
    return lines.columns.wide ? visit(uint64_t{}) : visit(uint32_t{});
  }

  /// From an entry's line and index as they are stored, with the base.
  template <class Unsigned>
  SPARSE_DEVICE Coordinates coordinates(Unsigned line, Unsigned index) const {
    const Unsigned major = line - lines.base;
    const Unsigned minor = index - lines.base;
    const bool exists = major < static_cast<Unsigned>(lines.rows) && minor < static_cast<Unsigned>(lines.cols);
    return {exists ? static_cast<uint32_t>(by_columns ? minor : major) : Coordinates::kNone,
            exists ? static_cast<uint32_t>(by_columns ? major : minor) : 0};
  }

  /// Of a range's entries. If the matrix has offsets, find_lines() gives their lines, counted from `first_line`.
  template <int kCount, class FindLines>
  SPARSE_DEVICE Registers<Coordinates, kCount> read(StridedRange range, int64_t first_line,
                                                    FindLines find_lines) const {
    return with_index_type([&]<class Unsigned>(Unsigned) {
      const auto load_all = [&](IndexArray array) {
        return load_strided<kCount, Reuse::never>(static_cast<const Unsigned*>(array.data), range, ~Unsigned{0});
      };
      const auto index = load_all(lines.columns);
      const auto line =
          listed.data ? load_all(listed)
                      : map(find_lines(), [&](int r) { return static_cast<Unsigned>(first_line + lines.base + r); });
      return generate<kCount>([&](int i) { return coordinates(line[i], index[i]); });
    });
  }

  CsrPattern lines;
  IndexArray listed;  ///< COO's rows.
  bool by_columns;    ///< The entries are stored by the columns of op(A), if they are in any order.
};

/// The tiles of op(A).
class CoordinateTiles {
 public:
  using Tile = EntryTiles::Tile;

  /// What the constructor needs. It may hold only the step.
  static Partition bounds_of(Context& context, const Layout& a, int step) {
    return a.is_coo() ? Partition{{step, 0}, {}} : bounds_if_many(context, a.lines(), step);
  }

  CoordinateTiles(const Layout& a, bool transposed, const Partition& bounds)
      : entries(a, transposed), step(static_cast<int>(bounds.spacing.step)), bounds_(bounds.bounds.data()) {}

  constexpr int64_t count() const {
    return entries.listed.data ? ceil_div(entries.lines.nnz, step) : of_lines().count();
  }

  SPARSE_DEVICE Tile at(int64_t tile) const {
    if (entries.listed.data == nullptr) return of_lines().at(tile);
    return {{0, tile * step}, {0, std::min(entries.lines.nnz, (tile + 1) * step)}};
  }

  /// Of a thread's entries. It may use shared memory as EntryTiles::rows_in does.
  template <int kThreads, int kCount>
  SPARSE_DEVICE Registers<Coordinates, kCount> read(const Tile& tile) const {
    return entries.read<kCount>(tile.own_entries(kThreads), tile.first.row(),
                                [&] { return of_lines().rows_in<kThreads, kCount>(tile); });
  }

  StoredEntries entries;
  int step;

 private:
  constexpr EntryTiles of_lines() const { return {entries.lines, step, bounds_}; }

  const TileBound* bounds_;
};

}  // namespace sparse
