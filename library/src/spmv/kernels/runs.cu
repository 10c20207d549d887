// With no plan, COO in any order. Where it is in order of row, as it nearly always is, neighbouring entries form runs
// of one row, and a wave adds each run to y just once.
//
// The terms are loaded across the block and change hands in shared memory, so that each thread has consecutive ones. A
// scan across the wave gives each thread the sum of the run that reaches it.
#include "spmv/kernels/tile_scatter.cuh"

namespace sparse::spmv {
namespace {

/// An odd count starts neighbouring threads in different banks.
template <class Types>
using RunTerms = TileTerms<Types, sizeof(typename Types::Compute) <= 8 ? 7 : 3>;

template <class Types>
struct RunKernel : RunTerms<Types> {
  using Compute = typename Types::Compute;
  using RunTerms<Types>::kCount;
  using RunTerms<Types>::kThreads;
  static constexpr int kBlocksPerMultiprocessor = 4;

  struct Shared {
    uint32_t rows[kThreads * kCount];
    Compute terms[kThreads * kCount];
  };
  static constexpr size_t kSharedBytes = sizeof(Shared);

  SPARSE_DEVICE void operator()(int64_t tile) const {
    Shared& shared = *shared_memory<Shared>();
    const auto loaded = this->terms_of(tile);
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      shared.rows[thread_index() + i * kThreads] = loaded[i].row;
      shared.terms[thread_index() + i * kThreads] = loaded[i].value;
    }
    sync_block();
    const auto row = generate<kCount>([&](int i) { return shared.rows[thread_index() * kCount + i]; });
    const auto term = generate<kCount>([&](int i) { return shared.terms[thread_index() * kCount + i]; });
    const uint32_t next = shuffle(row[0], (lane_index() + 1) % wave_size());
    const auto ends_run = [&](int i) {
      return i + 1 < kCount ? row[i] != row[i + 1] : row[i] != next || lane_index() == wave_size() - 1;
    };

    Compute open{};  // The sum of the terms after the thread's last complete run.
    bool ends_any = false;
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      open = choose(ends_run(i), Compute{}, open + term[i]);
      ends_any |= ends_run(i);
    }
    Compute sum = sum_of_open_run(open, ends_any);
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      sum = sum + term[i];
      if (ends_run(i) && row[i] != Coordinates::kNone) atomic_accumulate(this->product.y.data() + row[i], sum);
      if (ends_run(i)) sum = {};
    }
  }

  /// The sum of what the lanes before this one leave open, back to the last in which a run ends.
  static SPARSE_DEVICE Compute sum_of_open_run(Compute open, bool ends_any) {
    const LaneMask ends = ballot(ends_any) << (8 * sizeof(LaneMask) - 1 - lane_index());  // This lane's is the top bit.
    SPARSE_UNROLL
    for (int distance = 1; distance < wave_size(); distance *= 2) {
      const Compute before = shuffle(open, (lane_index() - distance) & (wave_size() - 1));
      if (lane_index() >= distance && ends >> (8 * sizeof(LaneMask) - distance) == 0) open = open + before;
    }
    return shuffle(open, (lane_index() - 1) & (wave_size() - 1));  // The last lane leaves nothing open.
  }
};

std::optional<Estimate> estimate(const Problem& problem) {
  if (!problem.stored.is_coo() || !TileScatter<RunKernel>::takes(problem)) return {};
  return Estimate{problem.transposed ? 3 : 1.3};
}

}  // namespace

Candidate runs() { return {"runs", Serves::single_calls, estimate, Candidate::construct<TileScatter<RunKernel>>}; }

}  // namespace sparse::spmv
