// With no plan, a matrix that is stored by columns and has few rows. Atomic additions to so short a y would queue, so a
// block first adds up the terms that its tile has for each row.
//
// Shared memory adds floats only by a slow loop, but it exchanges integers at once. So each term links itself into a
// list for its row, by one exchange, and then a thread sums each list. Neighbouring threads have neighbouring rows,
// whose atomic additions the device makes together.
#include "spmv/kernels/atomic_sums.cuh"

namespace sparse::spmv {
namespace {

template <class Types>
struct ListKernel : TermAdder<Types> {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = 256;
  static constexpr int kCount = std::bit_floor<unsigned>(entries_per_thread(sizeof(Compute)));
  static constexpr int kBlocksPerMultiprocessor = 4;
  static constexpr int kBits = std::countr_zero(unsigned{kCount * kThreads});
  static constexpr uint32_t kLists = 1 << kBits;  ///< As many as the terms.
  static constexpr uint32_t kEnd = kLists;

  /// A list is for all the rows that have its hash. Their high bits tell them apart.
  struct Link {
    uint32_t next : kBits + 1;
    uint32_t high : 31 - kBits;
  };

  struct Shared {
    Link links[kLists];  ///< Until the first barrier, terms_of() has this space.
    uint32_t heads[kLists];
    Compute terms[kLists];
  };
  static constexpr size_t kSharedBytes = sizeof(Shared);

  CoordinateTiles tiles;

  /// What the hash adds to a row's low bits, so that rows a power of two apart seldom share a list.
  static constexpr uint32_t shift_of(uint32_t high) { return high * 808; }

  SPARSE_DEVICE void add_list(const Shared& shared, uint32_t list) const {
    uint32_t at = shared.heads[list];
    if (at == kEnd) return;
    uint32_t high = shared.links[at].high;
    Compute sum{};
    const auto add_sum = [&] {
      atomic_accumulate(this->product.y.data() + (high << kBits | (list - shift_of(high)) % kLists), sum);
    };
    SPARSE_NO_UNROLL
    while (at != kEnd) {
      const Link link = shared.links[at];
      const Compute term = shared.terms[at];
      if (link.high != high) add_sum();
      sum = choose(link.high == high, sum + term, term);
      high = link.high;
      at = link.next;
    }
    add_sum();
  }

  SPARSE_DEVICE void operator()(int64_t tile) const {
    Shared& shared = *shared_memory<Shared>();
    const auto own = [](int i) { return static_cast<uint32_t>(thread_index() + i * kThreads); };
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) shared.heads[own(i)] = kEnd;
    const auto terms = this->template terms_of<kThreads, kCount>(tiles, tile);
    sync_block();
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (terms[i].row == Coordinates::kNone) continue;
      const uint32_t high = terms[i].row >> kBits;
      shared.links[own(i)] = {atomic_exchange(shared.heads + (terms[i].row + shift_of(high)) % kLists, own(i)), high};
      shared.terms[own(i)] = terms[i].value;
    }
    sync_block();
    SPARSE_NO_UNROLL
    for (int i = 0; i < kCount; ++i) add_list(shared, own(i));
  }
};

std::optional<Estimate> estimate(const Problem& problem) {
  const Layout& a = problem.stored;
  if (!TileScatter<ListKernel>::takes(problem)) return {};
  const int64_t rows = problem.transposed ? a.cols : a.rows;
  const bool suits = rows <= problem.policy.few_rows && a.stored >= rows * problem.policy.crowded_row;
  return suits ? Estimate{1.8} : kUnsuited;
}

}  // namespace

Candidate lists() { return {"lists", Serves::single_calls, estimate, Candidate::construct<TileScatter<ListKernel>>}; }

}  // namespace sparse::spmv
