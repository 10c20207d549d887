// With no plan, a matrix that is stored by columns. Each term is added to y atomically, and the rate at which the
// device can do that binds it.
#include "spmv/kernels/tile_scatter.cuh"

namespace sparse::spmv {
namespace {

template <class Types>
struct EntryKernel : TileTerms<Types, 4> {
  static constexpr int kBlocksPerMultiprocessor = sizeof(typename Types::Compute) <= 8 ? 6 : 4;
  static constexpr size_t kSharedBytes = EntryKernel::kCount * kScatterThreads * sizeof(int);

  SPARSE_DEVICE void operator()(int64_t tile) const {
    const auto terms = this->terms_of(tile);
    SPARSE_UNROLL
    for (const auto& [row, term] : terms.item) {
      if (row != Coordinates::kNone) atomic_accumulate(this->product.y.data() + row, term);
    }
  }
};

std::optional<Estimate> estimate(const Problem& problem) {
  return TileScatter<EntryKernel>::takes(problem) ? std::optional(Estimate{2}) : std::nullopt;
}

}  // namespace

Candidate entries() {
  return {"entries", Serves::single_calls, estimate, Candidate::construct<TileScatter<EntryKernel>>};
}

}  // namespace sparse::spmv
