// The pattern of a short row. A group of lanes merges its runs in a hash table in shared memory, keyed by word. The
// atomics' old values count the entries on the way. To write the columns, only the distinct words need sorting.
#include "primitives/segmented_sum.cuh"
#include "spgemm/kernels/runs.cuh"

namespace sparse::spgemm {
namespace {

template <class Index, int kLanes, bool kWrites>
struct HashKernel : Symbolic<Index> {
  static constexpr int kThreads = kGroupThreads;
  static constexpr int kBlocksPerMultiprocessor = 12;
  static constexpr int kGroups = kThreads / kLanes;
  using Group = Lanes<kLanes>;
  using Word = std::make_unsigned_t<Index>;
  static constexpr Word kEmpty = ~Word{0};

  int slots;  ///< More than any row has words.

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int group = thread_index() / kLanes;
    const Index listed = static_cast<Index>(block) * kGroups + group;
    const bool exists = listed < this->rows.count;
    const Index row = this->rows.at(exists ? listed : 0);
    const Range<Index> in_a = exists ? this->a.entries(row) : Range<Index>{};
    Run<Index>* table = shared_memory<Run<Index>>() + group * slots;
    SPARSE_NO_UNROLL
    for (int i = Group::rank(); i < slots; i += kLanes) table[i] = {kEmpty, 0};
    sync_wave();

    int found = 0;  // Words in the high half, and entries in the low.
    const auto add = [&](Run<Index> run) { found += insert(table, run); };
    for (Index k = in_a.begin + Group::rank(); ballot(k < in_a.end) != 0; k += kLanes)
      for_each_run<kLanes>(this->b, k < in_a.end ? this->b.pattern.entries(this->a.column(k)) : Range<Index>{}, 0, 1,
                           add);
    const Range<Index> in_d = exists ? this->d.row(row) : Range<Index>{};
    SPARSE_NO_UNROLL
    for (Index k = Group::rank(); k < in_d.size(); k += kLanes) add(this->d.at(in_d.begin + k));

    if constexpr (kWrites) {
      int64_t place = this->offsets[row];
      sync_wave();
      const int words = compact(table);
      sort(table, words);
      for (int i = Group::rank(); ballot(i < words) != 0; i += kLanes)
        place += write_runs<kLanes>(this->c, place, i < words ? table[i] : Run<Index>{});
    } else {
      found = group_sum(found, kLanes);
      if (exists && Group::rank() == 0) this->set_count(row, found & low_bits(kEntryBits), found >> kEntryBits);
    }
  }

  static constexpr int kEntryBits = 17;
  static_assert(32 * kMostHashedWords < 1 << kEntryBits);

  SPARSE_DEVICE int insert(Run<Index>* table, Run<Index> run) const {
    const uint32_t hash = static_cast<uint32_t>(run.word ^ uint64_t{run.word} >> 32) * 0x9e3779b1U;
    int slot = static_cast<int>(uint64_t{hash} * static_cast<uint32_t>(slots) >> 32);
    Word old = atomic_cas(&table[slot].word, kEmpty, run.word);
    while (old != kEmpty && old != run.word) {
      slot = slot + 1 < slots ? slot + 1 : 0;
      old = atomic_cas(&table[slot].word, kEmpty, run.word);
    }
    return lane_count(run.bits & ~atomic_or(&table[slot].bits, run.bits)) + (old == kEmpty ? 1 << kEntryBits : 0);
  }

  /// Moves the words to the front, and counts them.
  SPARSE_DEVICE int compact(Run<Index>* table) const {
    int words = 0;
    for (int first = 0; first < slots; first += kLanes) {
      const Run<Index> run = first + Group::rank() < slots ? table[first + Group::rank()] : Run<Index>{};
      const uint32_t used = Group::votes(run.bits != 0);
      sync_wave();
      if (run.bits != 0) table[words + lane_count(used & low_bits(Group::rank()))] = run;
      words += lane_count(used);
    }
    sync_wave();
    return words;
  }

  /// A bitonic sort whose exchanges all go the same way, so that those past the end can be left out.
  static SPARSE_DEVICE void sort(Run<Index>* runs, int count) {
    for (int size = 2; ballot(size / 2 < count) != 0; size *= 2) {
      for (int half = size / 2, partner = size - 1; half > 0; half /= 2, partner = half) {
        for (int pair = Group::rank();; pair += kLanes) {
          const int i = 2 * pair - (pair & (half - 1));
          if (i >= count) break;
          if ((i ^ partner) >= count) continue;
          const Run<Index> first = runs[i];
          const Run<Index> second = runs[i ^ partner];
          if (first.word < second.word) continue;
          runs[i] = second;
          runs[i ^ partner] = first;
        }
        sync_wave();
      }
    }
  }
};

/// A large bound on the words is seldom reached, so its table needs less slack than one for their true number.
int slots_for(const Problem& p) {
  const int words = p.bin.words;
  return (words + (p.phase == Phase::count ? words / 4 + std::min(words / 4, 128) : words / 2) + 1) | 1;
}

template <class Index, bool kWrites, int kLanes = sizeof(Index) == 4 ? 4 : kWidestGroup>
void launch_hash(const Queue& queue, const Problem& p, const ResultOperands& o) {
  const int slots = slots_for(p);
  if constexpr (kLanes < kWidestGroup) {
    const Policy& policy = p.product.policy;
    if (p.bin.runs / p.bin.rows >= kLanes * policy.runs_per_lane || slots >= kLanes * policy.slots_per_lane)
      return launch_hash<Index, kWrites, 2 * kLanes>(queue, p, o);
  }
  using Kernel = HashKernel<Index, kLanes, kWrites>;
  launch(queue, ceil_div(p.bin.rows, Kernel::kGroups), Kernel::kGroups * slots * sizeof(Run<Index>),
         Kernel{{p, o}, slots});
}

struct Hash final : Executor {
  using Executor::Executor;

  void run(const Queue& queue, const ResultOperands& o) const override {
    const auto count = product.is_wide ? launch_hash<int64_t, false> : launch_hash<int32_t, false>;
    const auto write = product.is_wide ? launch_hash<int64_t, true> : launch_hash<int32_t, true>;
    (phase == Phase::count ? count : write)(queue, *this, o);
  }
};

std::optional<Estimate> estimate(const Problem& p) {
  const int run_bytes = p.product.is_wide ? sizeof(Run<int64_t>) : sizeof(Run<int32_t>);
  const bool fits = kGroupThreads / kWidestGroup * slots_for(p) * run_bytes <= p.device.shared_bytes;
  if (!p.finds_pattern() || p.bin.kind < BinKind::grouped || !fits) return {};
  return Estimate{1};
}

}  // namespace

Candidate hash() { return {"hash", Serves::both, estimate, Candidate::construct<Hash>}; }

}  // namespace sparse::spgemm
