// The tile kernel, for any matrix: a team of threads owns a tile of equal work (primitives/partition.cuh).
//
// Each thread first issues all its loads of columns and values, coalesced and aligned, then all its gathers of x, so
// that the team waits for memory twice however the rows fall. The products go to shared memory, and after one barrier
// the rows are summed from there. A row that is split between tiles leaves partial sums, which a second small kernel
// adds in order.
#pragma once

#include "primitives/partition.cuh"
#include "primitives/segmented_sum.cuh"
#include "spmv/kernels/product.cuh"

namespace sparse::spmv {

inline constexpr int kTileThreads = 256;
/// A tile's loads start at a multiple of this many entries, so that each covers whole cache lines.
inline constexpr int kTileAlignment = 32;
/// The shared memory for a tile of so many items. Row starts take the room that entries leave.
constexpr size_t tile_shared_bytes(int items, size_t compute_bytes) { return (items + 1) * compute_bytes; }

/// For tiles that take a block each.
TileSpacing tile_spacing(const Problem& problem);

/// The tiles of Problem::csr, with room for the partial sums of rows that they split.
struct Tiles {
  /// Waits for the stream only for a plan of a matrix that is not small.
  Tiles(Context& context, const Problem& problem, TileSpacing spacing);

  /// Adds up the partial sums into y.
  void finish_split_rows(const Queue& queue, const Operands& operands) const;

  CsrPattern a;
  Partition partition;
  Bytes partial_sums;  ///< Two a tile, or none if no row is split.
};

// A source of columns has two steps: fetch() issues a range's loads, and gather() turns them into elements of x.
// Where the range has no entry, fetch() supplies a valid column, so that gather() need not ask again.
// One that lists a tile's entries in an order of its own has their `places`, counted from where the tile's loads start.

/// The matrix's own columns.
template <class Index>
struct PlainColumns {
  const Index* columns;
  Index base;

  template <int kCount>
  SPARSE_DEVICE auto fetch(int64_t, StridedRange range) const {
    return load_strided<kCount, Reuse::never>(columns, range, base);
  }

  template <int kCount, class Input>
  SPARSE_DEVICE auto gather(const Registers<Index, kCount>& fetched, StridedRange, const Input* x) const {
    return sparse::gather(pin(x - base), fetched);
  }
};

/// The same in either width, where they fit in an int.
struct NearbyColumns {
  CsrPattern a;

  template <int kCount>
  SPARSE_DEVICE auto fetch(int64_t, StridedRange range) const {
    const NearbyIndices columns(a.columns, range.first, a.base);
    return fetch_each<kCount>(range, [&](int i) { return columns.at(i * range.stride); });
  }

  template <int kCount, class Input>
  static SPARSE_DEVICE auto gather(const Registers<int, kCount>& fetched, StridedRange, const Input* x) {
    return sparse::gather(pin(x), fetched);
  }
};

/// Tiles as kernels see them.
template <class Compute>
struct TilesView {
  TilesView() = default;
  explicit TilesView(const Tiles& tiles)
      : bounds(tiles.partition.bounds.data()),
        count(tiles.partition.tiles()),
        partial_sums(reinterpret_cast<Compute*>(tiles.partial_sums.data())) {}

  /// A tile's partial sum of the row that it leaves unfinished, and of the one that it finishes but did not begin.
  SPARSE_DEVICE Compute* unfinished() const { return partial_sums; }
  SPARSE_DEVICE Compute* finished() const { return partial_sums + count; }

  const TileBound* bounds = nullptr;
  int64_t count = 0;
  Compute* partial_sums = nullptr;
};

template <class ProductType, class Columns, int kCount>
struct TileMultiplier {
  using Compute = typename ProductType::Compute;

  ProductType product;
  CsrPattern a;
  Columns columns;
  TilesView<Compute> tiles;

  template <class SyncTeam>
  SPARSE_DEVICE void operator()(int64_t tile, Team team, Compute* terms, SyncTeam sync_team) const {
    between(load(tiles.bounds + tile), load(tiles.bounds + tile + 1), tile, team, terms, sync_team);
  }

  /// Bounds that split no row need no `tiles`.
  template <class SyncTeam>
  SPARSE_DEVICE void between(TileBound first, TileBound last, int64_t tile, Team team, Compute* terms,
                             SyncTeam sync_team) const {
    const int skipped = static_cast<int>(first.entry & (kTileAlignment - 1));
    const int64_t origin = first.entry - skipped;
    const int count = static_cast<int>(last.entry - origin);
    const int rows = static_cast<int>(last.row() - first.row());
    const StridedRange range{origin + team.rank, team.size, count - team.rank, team.rank < skipped};
    const NearbyIndices ends = row_starts(a, first.row() + 1 + team.rank, origin);

    const auto fetched = columns.template fetch<kCount>(tile, range);
    const auto value = product.template load_values<kCount, Reuse::never>(range);
    constexpr int kEarlyRows = kCount / 4;
    const auto early_end = fetch_each<kEarlyRows>({0, team.size, rows - team.rank},
                                                  [&](int i) { return ends.at<Reuse::never>(i * team.size); });
    sync_wave();  // Here and below, it keeps the compiler from waiting for one load before issuing the others.
    const auto input = columns.gather(fetched, range, product.x);
    sync_wave();

    if constexpr (requires { columns.places; }) {
      const auto place = load_strided<kCount, Reuse::never>(columns.places, range);
      range.for_each<kCount>([&](int i) { terms[place[i]] = product.term(value[i], input[i]); });
    } else {
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        const Compute term = product.term(value[i], input[i]);
        if (team.rank + i * team.size < count) terms[team.rank + i * team.size] = term;
      }
    }
    auto* starts = reinterpret_cast<uint16_t*>(terms + count);
    if (team.rank == 0) {
      starts[0] = static_cast<uint16_t>(skipped);
      starts[rows + 1] = static_cast<uint16_t>(count);
    }
    SPARSE_UNROLL
    for (int i = 0, r = team.rank; i < kEarlyRows; ++i, r += team.size) {
      if (r < rows) starts[r + 1] = static_cast<uint16_t>(early_end[i]);
    }
    SPARSE_NO_UNROLL
    for (int r = team.rank + kEarlyRows * team.size; r < rows; r += team.size)
      starts[r + 1] = static_cast<uint16_t>(ends.at<Reuse::never>(r - team.rank));
    sync_team();

    auto y = product.y.with_scalars();
    y.y += first.row();
    sum_segments(team, terms, starts, rows + last.splits_row(), [&](int r, Compute sum) {
      if (r == rows) {
        tiles.unfinished()[tile] = sum;
      } else if (r == 0 && first.splits_row()) {
        tiles.finished()[tile] = sum;
      } else {
        y.update(r, sum);
      }
    });
  }
};

/// A block for each tile.
template <class ProductType, class Columns>
struct TileKernel {
  using Compute = typename ProductType::Compute;
  static constexpr int kCount = entries_per_thread(sizeof(Compute));
  static constexpr int kThreads = kTileThreads;
  static constexpr int kBlocksPerMultiprocessor = sizeof(Compute) == 4 ? 6 : sizeof(Compute) == 8 ? 5 : 4;
  static constexpr int kPrefetchedTiles = 4096;  ///< How far ahead their bounds are prefetched.
  static constexpr size_t kSharedBytes = tile_shared_bytes(kThreads * kCount, sizeof(Compute));

  TileMultiplier<ProductType, Columns, kCount> multiply;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    if (thread_index() == 0 && tile + kPrefetchedTiles < multiply.tiles.count)
      prefetch(multiply.tiles.bounds + tile + kPrefetchedTiles);
    multiply(tile, {thread_index(), kThreads}, shared_memory<Compute>(), [] { sync_block(); });
  }
};

/// Leaves the split rows to Tiles::finish_split_rows.
template <class ProductType, class Columns>
void multiply_tiles(const Queue& queue, const Tiles& tiles, const ProductType& product, const Columns& columns) {
  using Kernel = TileKernel<ProductType, Columns>;
  const TilesView<typename ProductType::Compute> view(tiles);
  launch(queue, view.count, Kernel::kSharedBytes, Kernel{{product, tiles.a, columns, view}});
}

}  // namespace sparse::spmv
