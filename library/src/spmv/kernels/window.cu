// With no plan, a matrix that is stored by columns. The device's atomic additions bind it, so a block first sums its
// terms in a window of y in shared memory: neighbouring columns mostly have the same rows.
//
// The window is a cache of short lines of y. The first term to reach a free slot claims it for its line, and a term
// that finds its two slots taken goes straight to y, as nearly all do where the rows are random.
#include "spmv/kernels/tile_scatter.cuh"

namespace sparse::spmv {
namespace {

template <class Types, int kEach, int kSlotBits>
struct WindowKernel : TileTerms<Types, kEach> {
  using Compute = typename Types::Compute;
  using Real = RealOf<Compute>;
  using TileTerms<Types, kEach>::kThreads;
  static constexpr int kBlocksPerMultiprocessor = kEach * sizeof(Compute) <= 16   ? 6
                                                  : kEach * sizeof(Compute) <= 32 ? 5
                                                                                  : 4;
  static constexpr int kSlots = 1 << kSlotBits;
  static constexpr int kLine = 8;
  static constexpr int kLineReals = kLine * sizeof(Compute) / sizeof(Real);
  static constexpr uint32_t kFree = UINT32_MAX;

  struct Shared {
    int for_reading_rows[kThreads * kEach];
    uint32_t lines[kSlots];
    Aligned<Compute, kLine> sums[kSlots];
  };
  static constexpr size_t kSharedBytes = sizeof(Shared);

  static SPARSE_DEVICE bool claims(Shared& shared, uint32_t slot, uint32_t line) {
    uint32_t owner = atomic_load(shared.lines + slot);
    if (owner == kFree) owner = atomic_cas(shared.lines + slot, +kFree, line);
    return owner == kFree || owner == line;
  }

  SPARSE_DEVICE void operator()(int64_t tile) const {
    Shared& shared = *shared_memory<Shared>();
    using Zeros = Aligned<uint32_t, 4>;
    for (int i = thread_index(); i < kSlots * kLine * int{sizeof(Compute)} / int{sizeof(Zeros)}; i += kThreads)
      reinterpret_cast<Zeros*>(shared.sums)[i] = {};
    for (int slot = thread_index(); slot < kSlots; slot += kThreads) shared.lines[slot] = kFree;
    sync_block();

    Compute* y = this->product.y.data();
    const auto terms = this->terms_of(tile);
    SPARSE_UNROLL
    for (const auto& [row, term] : terms.item) {
      if (row == Coordinates::kNone) continue;
      const uint32_t line = row / kLine;
      uint32_t slot = line * 0x9e3779b1U >> (32 - kSlotBits);
      if (claims(shared, slot, line) || claims(shared, slot ^= 1, line)) {
        atomic_accumulate(&shared.sums[slot][row % kLine], term);
      } else {
        atomic_accumulate(y + row, term);
      }
    }
    sync_block();

    SPARSE_UNROLL
    for (int i = thread_index(); i < kSlots * kLineReals; i += kThreads) {
      const Real sum = reinterpret_cast<const Real*>(shared.sums)[i];
      if (sum != 0)
        atomic_add(reinterpret_cast<Real*>(y) + int64_t{shared.lines[i / kLineReals]} * kLineReals + i % kLineReals,
                   sum);
    }
  }
};

template <class Types>
using Window =
    WindowKernel<Types, sizeof(typename Types::Compute) <= 8 ? 8 : 4, sizeof(typename Types::Compute) <= 8 ? 8 : 7>;
template <class Types>
using Window4 = WindowKernel<Types, 4, 7>;

std::optional<Estimate> estimate(const Problem& problem) {
  const bool suits = problem.stored.is_coo() || problem.is_stored_by_columns();
  return suits && TileScatter<Window>::takes(problem) ? std::optional(Estimate{2}) : std::nullopt;
}

}  // namespace

Candidate window() { return {"window", Serves::single_calls, estimate, Candidate::construct<TileScatter<Window>>}; }
Candidate window4() { return {"window4", Serves::single_calls, estimate, Candidate::construct<TileScatter<Window4>>}; }

}  // namespace sparse::spmv
