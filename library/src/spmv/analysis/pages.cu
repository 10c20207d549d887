// Rewrites each tile's columns in 16 bits: which of the tile's pages, and where in it.
#include "core/views.cuh"
#include "primitives/for_each.cuh"
#include "spmv/schedule.hpp"
#include "spmv/tuning.hpp"

namespace sparse::spmv {
namespace {

/// A block enters its tile's pages in a hash table in shared memory, whose slots become their numbers.
struct PageKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 1;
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
    if (t < kPagesPerTile) {
      table[tile * kPagesPerTile + t] =
          shared.overflowed ? kUnpaged : (std::max(shared.page[t], 0) - t) * (1 << kPageBits);
    }
  }
};

}  // namespace

std::optional<Pages> find_pages(Context& context, const CsrPattern& a, const Partition& tiles) {
  Pages pages{{context, tiles.tiles() * kPagesPerTile}, {context, a.nnz}};
  const int32_t* table = pages.table.data();
  launch(context, tiles.tiles(), sizeof(PageKernel::Shared),
         PageKernel{a, tiles.bounds.data(), pages.table.data(), pages.codes.data()});
  const int64_t unpaged = reduce<Reduction::sum>(
      context, tiles.tiles(), [table] SPARSE_LAMBDA(int64_t tile) { return table[tile * kPagesPerTile] == kUnpaged; });
  // A tile that does not fit reads both forms of its columns, one after the other.
  if (unpaged > tiles.tiles() / 8) return {};
  return pages;
}

}  // namespace sparse::spmv
