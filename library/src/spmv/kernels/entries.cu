// With no plan, a matrix that is stored by columns. Each term is added to y atomically, and the rate at which the
// device can do that binds it.
#include "spmv/kernels/atomic_sums.cuh"

namespace sparse::spmv {
namespace {

template <class Types>
struct EntryKernel : TermAdder<Types> {
  static constexpr int kThreads = 256;
  static constexpr int kCount = 4;
  static constexpr int kBlocksPerMultiprocessor = sizeof(typename Types::Compute) <= 8 ? 6 : 4;
  static constexpr size_t kSharedBytes = kCount * kThreads * sizeof(int);

  CoordinateTiles tiles;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    const auto terms = this->template terms_of<kThreads, kCount>(tiles, tile);
    SPARSE_UNROLL
    for (const auto& [row, term] : terms.item) {
      if (row != Coordinates::kNone) this->add_to_y(row, term);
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
