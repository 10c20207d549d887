// The tile kernel, for any matrix: a team of threads owns a tile of equal work (primitives/partition.hpp).
//
// Each thread first issues all its loads of columns and values, coalesced and aligned, then all its gathers of x, so
// that the team waits for memory twice however the rows fall. The products go to shared memory, and after one barrier
// the rows are summed from there. A row that is split between tiles leaves partial sums, which a second small kernel
// adds in order.
#pragma once

#include "core/math.hpp"
#include "primitives/segmented_sum.cuh"
#include "spmv/product.cuh"
#include "spmv/tuning.hpp"

namespace sparse::spmv {

// A source of columns has two steps: fetch() issues a strand's loads, and gather() turns them into elements of x.
// Where the strand has no entry, fetch() supplies a valid column, so that gather() need not ask again.

/// The matrix's own columns.
template <class Index>
struct PlainColumns {
  const Index* columns;
  Index base;

  template <int kCount>
  SPARSE_DEVICE auto fetch(int64_t, Strand strand) const {
    return load_strand<kCount, Reuse::never>(columns, strand, base);
  }

  template <int kCount, class Input>
  SPARSE_DEVICE auto gather(const Registers<Index, kCount>& fetched, Strand, const Input* x) const {
    return map(fetched, [origin = pin(x - base)](Index column) { return load(origin + column); });
  }
};

/// The same in either width, where they fit in an int.
struct NearbyColumns {
  CsrPattern a;

  template <int kCount>
  SPARSE_DEVICE auto fetch(int64_t, Strand strand) const {
    const NearbyIndices columns(a.columns, strand.first, a.base);
    return fetch_each<kCount>(strand, [&](int i) { return columns.at(i * strand.stride); });
  }

  template <int kCount, class Input>
  static SPARSE_DEVICE auto gather(const Registers<int, kCount>& fetched, Strand, const Input* x) {
    return map(fetched, [origin = pin(x)](int column) { return load(origin + column); });
  }
};

/// Columns in 16 bits. Each lane holds one of the tile's pages, and a shuffle looks it up.
struct PagedColumns {
  const int32_t* table;
  const uint16_t* codes;
  NearbyColumns own;  ///< For a tile that has too many pages.

  template <int kCount>
  struct Fetched {
    int32_t page;
    Registers<int32_t, kCount> code;
  };

  template <int kCount>
  SPARSE_DEVICE Fetched<kCount> fetch(int64_t tile, Strand strand) const {
    const auto code = [first = pin(codes + strand.first), strand](int i) -> int32_t {
      return load<Reuse::never>(first + i * strand.stride);
    };
    return {load<Reuse::never>(table + tile * kPagesPerTile + thread_index() % kPagesPerTile),
            fetch_each<kCount>(strand, code)};
  }

  template <int kCount, class Input>
  SPARSE_DEVICE auto gather(const Fetched<kCount>& fetched, Strand strand, const Input* x) const {
    const auto decode = [&](int32_t code) { return code + shuffle(fetched.page, code >> kPageBits); };
    const bool paged = ballot(fetched.page == kUnpaged) == 0;
    return NearbyColumns::gather(paged ? map(fetched.code, decode) : own.fetch<kCount>(0, strand), strand, x);
  }
};

/// A partition, and what its tiles leave for the rows they share.
template <class Compute>
struct TilesView {
  TilesView() = default;
  explicit TilesView(const Tiles& tiles)
      : bounds(tiles.partition.bounds.data()),
        count(tiles.partition.tiles()),
        partial_sums(reinterpret_cast<Compute*>(tiles.partial_sums.data())) {}

  /// A tile's share of the row that it leaves unfinished, and of the one that it finishes but did not begin.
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
    const Strand strand{origin + team.rank, team.size, count - team.rank, team.rank < skipped};
    const NearbyIndices ends = row_starts(a, first.row() + 1 + team.rank, origin);

    const auto fetched = columns.template fetch<kCount>(tile, strand);
    const auto value = product.template load_values<kCount, Reuse::never>(strand);
    constexpr int kEarlyRows = kCount / 4;
    const auto early_end = fetch_each<kEarlyRows>({0, team.size, rows - team.rank},
                                                  [&](int i) { return ends.at<Reuse::never>(i * team.size); });
    sync_wave();  // Here and below, it keeps the compiler from waiting for one load before issuing the others.
    const auto input = columns.gather(fetched, strand, product.x);
    sync_wave();

    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Compute term = product.term(value[i], input[i]);
      if (team.rank + i * team.size < count) terms[team.rank + i * team.size] = term;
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
    for (int r = team.rank + kEarlyRows * team.size; r < rows; r += team.size) {
      starts[r + 1] = static_cast<uint16_t>(ends.at<Reuse::never>(r - team.rank));
    }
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
  static constexpr int kBlocksPerMultiprocessor = tile_blocks(sizeof(Compute), kIsComplex<Compute>);
  static constexpr size_t kSharedBytes = tile_shared_bytes(kThreads * kCount, sizeof(Compute));

  TileMultiplier<ProductType, Columns, kCount> multiply;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    if (thread_index() == 0 && tile + kTilePrefetch < multiply.tiles.count)
      prefetch(multiply.tiles.bounds + tile + kTilePrefetch);
    multiply(tile, {thread_index(), kThreads}, shared_memory<Compute>(), [] { sync_block(); });
  }
};

/// A thread for each tile: if a split row ends there, it adds that row's partial sums.
template <class Output, class Compute>
struct SplitRowKernel {
  static constexpr int kThreads = 128;
  static constexpr int kBlocksPerMultiprocessor = 1;

  ScaledOutput<Output, Compute> y;
  CsrPattern a;
  TilesView<Compute> tiles;
  TileSpacing spacing;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t tile = std::min(block * kThreads + thread_index(), tiles.count);
    const TileBound first = load(tiles.bounds + tile);
    const int64_t row = first.row();
    const bool ends_here = first.splits_row() && load(tiles.bounds + tile + 1).row() > row;
    const int64_t begun_in = ends_here ? (row + row_begin(a, row) + spacing.slack) / spacing.step : tile;
    const Compute sum = sum_in_groups<1>(tiles.unfinished(), begun_in, tile - begun_in);
    if (ends_here) y.update(row, sum + tiles.finished()[tile]);
  }
};

template <class Output, class Compute>
void finish_split_rows(const Queue& queue, const CsrPattern& a, const Tiles& tiles, ScaledOutput<Output, Compute> y) {
  if (tiles.partial_sums.size() == 0) return;
  using Kernel = SplitRowKernel<Output, Compute>;
  const TilesView<Compute> view(tiles);
  launch(queue, ceil_div(view.count, Kernel::kThreads), 0, Kernel{y, a, view, tiles.partition.spacing});
}

template <class ProductType, class Columns>
void multiply_tiles(const Queue& queue, const CsrPattern& a, const Tiles& tiles, const ProductType& product,
                    const Columns& columns) {
  using Kernel = TileKernel<ProductType, Columns>;
  const TilesView<typename ProductType::Compute> view(tiles);
  launch(queue, view.count, Kernel::kSharedBytes, Kernel{{product, a, columns, view}});
  finish_split_rows(queue, a, tiles, product.y);
}

}  // namespace sparse::spmv
