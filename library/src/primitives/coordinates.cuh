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

/// The tiles of op(A).
class CoordinateTiles {
 public:
  using Tile = EntryTiles::Tile;

  static bool take(const Layout& a) {
    return (a.is_compressed() || a.format == Format::coo) && a.structure == SPARSE_GENERAL && a.batch.patterns() == 1 &&
           std::max(a.rows, a.cols) < INT32_MAX;
  }
  /// What the constructor needs of a pattern that has offsets.
  static Partition bounds_of(Context& context, const Layout& a, int step) {
    return a.is_coo() ? Partition{} : bounds_if_many(context, a.lines(), step);
  }

  CoordinateTiles(const Layout& a, bool transposed, int step, const Partition& bounds)
      : lines_{a.lines(), step, bounds.bounds.data()},
        listed_(a.row_indices),
        swaps_(transposed != (a.format == Format::csc)) {}

  constexpr int step() const { return lines_.step; }
  /// Whether the entries are stored by the columns of op(A), if they are in any order.
  constexpr bool go_by_columns() const { return swaps_; }
  int64_t count() const { return listed_.data ? ceil_div(lines_.a.nnz, step()) : lines_.count(); }

  SPARSE_DEVICE Tile at(int64_t tile) const {
    if (listed_.data == nullptr) return lines_.at(tile);
    return {{0, tile * step()}, {0, std::min(lines_.a.nnz, (tile + 1) * step())}};
  }

  /// Of a thread's entries. It may use shared memory as EntryTiles::rows_in does.
  template <int kThreads, int kCount>
  SPARSE_DEVICE Registers<Coordinates, kCount> read(const Tile& tile) const {
    return lines_.a.columns.wide ? read_as<int64_t, kThreads, kCount>(tile) : read_as<int32_t, kThreads, kCount>(tile);
  }

 private:
  template <class Index, int kThreads, int kCount>
  SPARSE_DEVICE Registers<Coordinates, kCount> read_as(const Tile& tile) const {
    using Unsigned = std::make_unsigned_t<Index>;
    const CsrPattern& a = lines_.a;
    const auto load_all = [&](IndexArray array) {
      return load_strided<kCount, Reuse::never>(static_cast<const Unsigned*>(array.data), tile.own_entries(kThreads),
                                                ~Unsigned{0});
    };
    const auto index = load_all(a.columns);
    const auto line = listed_.data ? load_all(listed_) : map(lines_.rows_in<kThreads, kCount>(tile), [&](int r) {
      return static_cast<Unsigned>(tile.first.row() + a.base + r);
    });
    return generate<kCount>([&](int i) {
      const Unsigned major = line[i] - a.base;
      const Unsigned minor = index[i] - a.base;
      const bool exists = major < static_cast<Unsigned>(a.rows) && minor < static_cast<Unsigned>(a.cols);
      return Coordinates{exists ? static_cast<uint32_t>(swaps_ ? minor : major) : Coordinates::kNone,
                         exists ? static_cast<uint32_t>(swaps_ ? major : minor) : 0};
    });
  }

  EntryTiles lines_;
  IndexArray listed_;  ///< COO's rows.
  bool swaps_;
};

}  // namespace sparse
