// With no plan, COO in any order. Where it is in order of row, as it nearly always is, neighbouring entries form runs
// of one row, and a wave adds each run to y just once.
//
// A lane takes a few consecutive entries, and a scan across the wave gives it the sum of the run that reaches it. The
// finished sums are packed in shared memory, so that neighbouring lanes add to neighbouring rows.
#include "primitives/lanes.cuh"
#include "spmv/kernels/atomic_sums.cuh"

namespace sparse::spmv {
namespace {

template <class Types>
struct RunKernel : TermAdder<Types> {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 8;
  static constexpr int kCount = sizeof(Compute) <= 8 ? 4 : 2;

  struct Shared {
    Compute sums[kThreads * kCount];
    uint32_t rows[kThreads * kCount];
  };

  StoredEntries a;
  bool is_aligned;  ///< All three arrays are, to 16 bytes.

  template <class T>
  SPARSE_DEVICE Registers<T, kCount> load_own(const T* array, StridedRange own, T filler) const {
    constexpr Reuse kReuse = sizeof(T) * kCount <= 16 ? Reuse::never : Reuse::likely;  // Two loads share each sector.
    if (is_aligned && own.has(kCount - 1)) return load_vector<kCount, kReuse>(array + own.first);
    return load_strided<kCount, Reuse::likely>(array, own, filler);
  }

  SPARSE_DEVICE auto own_terms(int64_t block) const {
    const int64_t first = (block * kThreads + thread_index()) * kCount;
    const StridedRange own{first, 1, static_cast<int>(std::min<int64_t>(a.lines.nnz - first, kCount))};
    this->wait_for_inputs();
    const auto value = load_own(this->product.values, own, {});
    return this->terms_of(value, a.with_index_type([&]<class Unsigned>(Unsigned) {
      const auto index = load_own(static_cast<const Unsigned*>(a.lines.columns.data), own, ~Unsigned{0});
      const auto line = load_own(static_cast<const Unsigned*>(a.listed.data), own, ~Unsigned{0});
      return generate<kCount>([&](int i) { return a.coordinates(line[i], index[i]); });
    }));
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const auto term = own_terms(block);
    const uint32_t next = shuffle(term[0].row, (lane_index() + 1) % wave_size());
    const auto ends_run = [&](int i) {
      return i + 1 < kCount ? term[i].row != term[i + 1].row : term[i].row != next || lane_index() == wave_size() - 1;
    };

    Compute open{};  // The sum of the terms after the lane's last complete run.
    LaneMask ending = 0;
    int place = 0;
    int runs = 0;
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      open = choose(ends_run(i), Compute{}, open + term[i].value);
      const LaneMask ends = ballot(ends_run(i));
      ending |= ends;
      place += lane_count(ends & ((LaneMask{1} << lane_index()) - 1));
      runs += lane_count(ends);
    }

    Shared& shared = *shared_memory<Shared>();
    const int first = (thread_index() - lane_index()) * kCount;
    Compute sum = sum_of_open_run(open, ending);
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      sum = sum + term[i].value;
      if (!ends_run(i)) continue;
      shared.rows[first + place] = term[i].row;
      shared.sums[first + place++] = std::exchange(sum, {});
    }
    sync_wave();
    SPARSE_NO_UNROLL
    for (int run = first + lane_index(); run < first + runs; run += wave_size()) {
      if (shared.rows[run] != Coordinates::kNone) this->add_to_y(shared.rows[run], shared.sums[run]);
    }
  }

  /// The sum of what the lanes before this one leave open, back to the last in which a run ends.
  static SPARSE_DEVICE Compute sum_of_open_run(Compute open, LaneMask ending) {
    constexpr int kBits = 8 * sizeof(LaneMask);
    const LaneMask ends = ending << (kBits - 1 - lane_index());  // This lane's is the top bit.
    if (lane_count(ending) < wave_size()) {
      SPARSE_UNROLL
      for (int distance = 1; distance < wave_size(); distance *= 2) {
        const Compute before = shuffle(open, (lane_index() - distance) & (wave_size() - 1));
        if (lane_index() >= distance && ends >> (kBits - distance) == 0) open = open + before;
      }
    }
    return shuffle(open, (lane_index() - 1) & (wave_size() - 1));  // The last lane leaves nothing open.
  }
};

struct Runs final : AtomicSums<Runs> {
  Runs(Context& context, const Problem& problem)
      : AtomicSums(context, problem), a(problem.stored, problem.transposed) {}

  template <class Types>
  void add_terms(const Queue& queue, const TermAdder<Types>& adder) const {
    using Kernel = RunKernel<Types>;
    const auto address = [](const void* array) { return reinterpret_cast<uintptr_t>(array); };
    const bool is_aligned =
        (address(adder.product.values) | address(a.listed.data) | address(a.lines.columns.data)) % 16 == 0;
    launch(queue, ceil_div(a.lines.nnz, Kernel::kThreads * Kernel::kCount), sizeof(typename Kernel::Shared),
           Kernel{adder, a, is_aligned});
  }

  StoredEntries a;
};

std::optional<Estimate> estimate(const Problem& problem) {
  if (!problem.stored.is_coo() || !Runs::takes(problem)) return {};
  return Estimate{problem.transposed ? 3 : 1.3};
}

}  // namespace

Candidate runs() { return {"runs", Serves::single_calls, estimate, Candidate::construct<Runs>}; }

}  // namespace sparse::spmv
