// The tile kernel with columns in 16 bits, for large matrices with locality.
//
// The columns that a tile uses lie in a few pages of x. A code is the number of one of the tile's pages, and a place
// within that page. This saves 2 of the 12 bytes of an f64 entry.
#include "spmv/kernels/tiles.cuh"

namespace sparse::spmv {
namespace {

constexpr int kPagesPerTile = 32;
constexpr int kPageBits = 11;
/// Fills the table of a tile that has too many pages, and so reads the matrix's own columns.
constexpr int32_t kUnpaged = INT32_MIN;

/// Each lane holds one of the tile's pages, and a shuffle looks it up.
struct PagedColumns {
  const int32_t* table;  ///< kPagesPerTile a tile: what to add to a code on that page.
  const uint16_t* codes;
  NearbyColumns own;  ///< For a tile that has too many pages.

  template <int kCount>
  struct Fetched {
    int32_t page;
    Registers<int32_t, kCount> code;
  };

  template <int kCount>
  SPARSE_DEVICE Fetched<kCount> fetch(int64_t tile, StridedRange range) const {
    const auto code = [first = pin(codes + range.first), range](int i) -> int32_t {
      return load<Reuse::never>(first + i * range.stride);
    };
    return {load<Reuse::never>(table + tile * kPagesPerTile + thread_index() % kPagesPerTile),
            fetch_each<kCount>(range, code)};
  }

  template <int kCount, class Input>
  SPARSE_DEVICE auto gather(const Fetched<kCount>& fetched, StridedRange range, const Input* x) const {
    const auto decode = [&](int32_t code) { return code + shuffle(fetched.page, code >> kPageBits); };
    const bool paged = ballot(fetched.page == kUnpaged) == 0;
    return NearbyColumns::gather(paged ? map(fetched.code, decode) : own.fetch<kCount>(0, range), range, x);
  }
};

/// A block enters its tile's pages in a hash table in shared memory, whose slots become their numbers.
struct PageKernel {
  static constexpr int kThreads = 256;
  static constexpr int32_t kFree = -1;

  struct Shared {
    int32_t page[kPagesPerTile];
    int32_t overflowed;
  };

  CsrPattern a;
  const TileBound* bounds;
  int32_t* table;
  uint16_t* codes;

  static SPARSE_DEVICE int slot_of(Shared& shared, int32_t page) {
    for (int probe = 0; probe < kPagesPerTile; ++probe) {
      const int slot = (page + probe) % kPagesPerTile;
      const int32_t found = atomic_cas(shared.page + slot, kFree, page);
      if (found == kFree || found == page) return slot;
    }
    atomic_max(&shared.overflowed, 1);
    return 0;
  }

  SPARSE_DEVICE void operator()(int64_t tile) const {
    Shared& shared = *shared_memory<Shared>();
    const int t = thread_index();
    if (t < kPagesPerTile) shared.page[t] = kFree;
    if (t == 0) shared.overflowed = 0;
    sync_block();
    const int64_t end = bounds[tile + 1].entry;
    for (int64_t k = bounds[tile].entry + t; k < end; k += kThreads) {
      const auto column = static_cast<int32_t>(column_of(a, k));
      codes[k] = static_cast<uint16_t>(slot_of(shared, column >> kPageBits) << kPageBits | column % (1 << kPageBits));
    }
    sync_block();
    if (t < kPagesPerTile)
      table[tile * kPagesPerTile + t] =
          shared.overflowed ? kUnpaged : (std::max(shared.page[t], 0) - t) * (1 << kPageBits);
  }
};

struct PagedTiles final : Executor {
  PagedTiles(Context& context, const Problem& problem)
      : tiles(context, problem, tile_spacing(problem)),
        table(context, tiles.partition.tiles() * kPagesPerTile),
        codes(context, tiles.a.nnz) {
    launch(context, tiles.partition.tiles(), sizeof(PageKernel::Shared),
           PageKernel{tiles.a, tiles.partition.bounds.data(), table.data(), codes.data()});
  }

  void run(const Queue& queue, const Operands& operands) const override {
    const PagedColumns columns{table.data(), codes.data(), {tiles.a}};
    with_product(operands, [&](auto product) { multiply_tiles(queue, tiles, product, columns); });
    tiles.finish_split_rows(queue, operands);
  }

  Tiles tiles;
  Buffer<int32_t> table;
  Buffer<uint16_t> codes;
};

std::optional<Estimate> estimate(const Problem& problem) {
  if (!problem.is_narrow() || problem.sources.data) return {};
  return problem.is_large() && !problem.is_scattered() ? Estimate{0.9, 2} : kUnsuited;
}

Candidate::Built build(Context& context, const Problem& problem) {
  auto made = std::make_unique<PagedTiles>(context, problem);
  const int64_t count = made->tiles.partition.tiles();
  const auto is_unpaged = [table = made->table.data()] SPARSE_LAMBDA(int64_t t) {
    return table[t * kPagesPerTile] == kUnpaged;
  };
  // A tile that does not fit reads both forms of its columns, one after the other.
  if (!candidates().is_forced(context) && reduce<Reduction::sum>(context, count, is_unpaged) > count / 8)
    return nullptr;
  return made;
}

}  // namespace

Candidate paged_tiles() { return {"paged-tiles", Serves::plans, estimate, build}; }

}  // namespace sparse::spmv
