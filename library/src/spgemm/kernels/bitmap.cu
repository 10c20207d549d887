// The pattern of a long or deep row. A block marks its runs in a bitmap in shared memory, which reads out in order.
// Where all the columns do not fit, it takes windows of them in turn, each from the next word that is in use.
#include "spgemm/kernels/runs.cuh"

namespace sparse::spgemm {
namespace {

template <class Index, bool kWrites, int kBlockThreads>
struct BitmapKernel : Symbolic<Index> {
  static constexpr int kThreads = kBlockThreads;
  static constexpr int kBlocksPerMultiprocessor = (sizeof(Index) == 4 ? 1536 : 1024) / kThreads;
  static constexpr int kGroups = kThreads / kWidestGroup;
  using Group = Lanes<kWidestGroup>;
  using Word = std::make_unsigned_t<Index>;

  struct Header {
    int64_t scratch[kGroups];
    Word lowest;
    Word highest;
  };

  /// The words from `low` to `high`.
  struct Window {
    Index low;
    Index high;
    bool is_whole;
  };

  int capacity;  ///< In words.
  Index words;   ///< Of all the columns.
  Index cols;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const Index row = this->rows.at(static_cast<Index>(block));
    const Range<Index> terms = this->a.entries(row);
    if (!kWrites && this->work[row].huge) return;  // A small product is counted before its rows have bins.
    Header& header = *shared_memory<Header>();
    auto* bitmap = reinterpret_cast<uint32_t*>(&header + 1);
    int64_t entries = 0;
    int64_t used = 0;
    for (Index low = 0; low < words;) {
      const Range<Index> span = words > capacity ? span_from(low, row, terms, header) : Range<Index>{0, words};
      if (span.begin >= span.end) break;
      const int size = static_cast<int>(std::min<Index>(span.end - span.begin, capacity));
      const bool is_last = span.begin + size == span.end;
      const Window window{span.begin, span.begin + size - 1, low == 0 && is_last};
      for (int i = thread_index(); i < size; i += kThreads) bitmap[i] = 0;
      sync_block();
      mark(bitmap, window, row, terms);
      sync_block();
      const int64_t found = read_out(bitmap, window, kWrites ? this->offsets[row] + entries : 0, header);
      entries += found & UINT32_MAX;
      used += found >> 32;
      low = is_last ? words : span.begin + size;
    }
    if (!kWrites && thread_index() == 0) this->set_count(row, entries, used);
  }

  static SPARSE_DEVICE Range<Index> within(const RunRows<Index>& matrix, Index row, const Window& window) {
    if (window.is_whole) return matrix.row(row);
    return between(matrix.row(row), window.low, window.high, [&](Index k) { return matrix.word(k); });
  }

  /// From the row's first word at or after `low`, to the end of its last.
  SPARSE_DEVICE Range<Index> span_from(Index low, Index row, Range<Index> terms, Header& header) const {
    if (thread_index() == 0) {
      header.lowest = words;
      header.highest = 0;
    }
    sync_block();
    Range<Index> span{words, 0};
    const auto include = [&](const RunRows<Index>& matrix, Index i) {
      const Range<Index> runs = within(matrix, i, {low, words, low == 0});
      if (runs.begin < runs.end)
        span = {std::min(span.begin, matrix.word(runs.begin)),
                std::max<Index>(span.end, matrix.word(runs.end - 1) + 1)};
    };
    for (Index k = terms.begin + thread_index(); k < terms.end; k += kThreads) include(this->b, this->a.column(k));
    if (thread_index() == 0) include(this->d, row);
    if (span.begin < span.end) {
      atomic_min<Word>(&header.lowest, span.begin);
      atomic_max<Word>(&header.highest, span.end);
    }
    sync_block();
    return {static_cast<Index>(header.lowest), static_cast<Index>(header.highest)};
  }

  /// Whether a bitmap that is narrow enough to count at once has every entry that the row can have.
  SPARSE_DEVICE bool is_complete(uint32_t* bitmap, Index row) const {
    if (words > kWidestGroup) return false;
    const int64_t most = kWrites ? this->offsets[row + 1] - this->offsets[row] : cols;
    const uint32_t bits = Group::rank() < words ? atomic_or(bitmap + Group::rank(), 0) : 0;
    return ballot(Spread<kWidestGroup>(lane_count(bits)).total() < most) == 0;
  }

  /// The groups take different batches of A's entries while there are enough, and otherwise share them.
  SPARSE_DEVICE void mark(uint32_t* bitmap, const Window& window, Index row, Range<Index> terms) const {
    const auto add = [&](Run<Index> run) { atomic_or(bitmap + (run.word - window.low), run.bits); };
    // A dense row brings the same bits again and again, and atomics on one word would take turns.
    Run<Index> seen{};
    const auto add_if_new = [&](Run<Index> run) {
      if (run.word != seen.word) seen = {run.word, 0};
      if ((run.bits & ~seen.bits) != 0) add(run);
      seen.bits |= run.bits;
    };
    int sharers = kGroups;
    while (sharers > 1 && terms.size() > kThreads / sharers) sharers /= 2;
    const int group = thread_index() / kWidestGroup;
    for (Index first = terms.begin; first < terms.end; first += kThreads / sharers) {
      if (first > terms.begin && is_complete(bitmap, row)) break;
      const Index k = first + group / sharers * kWidestGroup + Group::rank();
      const Range<Index> own = k < terms.end ? within(this->b, this->a.column(k), window) : Range<Index>{};
      const int share = group & (sharers - 1);
      const bool is_long = own.size() >= 2 * kWidestGroup;
      mark_long(own, Group::votes(is_long), share, sharers, add);
      for_each_run<kWidestGroup>(this->b, is_long ? Range<Index>{} : own, share, sharers, add_if_new);
    }
    const Range<Index> in_d = within(this->d, row, window);
    for (Index k = thread_index(); k < in_d.size(); k += kThreads) add(this->d.at(in_d.begin + k));
  }

  /// Ranges that can fill the group go one by one, with no search for their owners.
  template <class Add>
  SPARSE_DEVICE void mark_long(Range<Index> own, uint32_t owners, int share, int sharers, Add add) const {
    constexpr int kCount = 4;
    for (; ballot(owners != 0) != 0; owners &= owners - 1, ++share) {
      const Range<Index> range = Group::from(owners != 0 ? first_lane(owners) : 0, own);
      const int size = owners != 0 ? static_cast<int>(range.size()) : 0;
      for (int k = (share & (sharers - 1)) * kCount * kWidestGroup + Group::rank(); k < size;
           k += sharers * kCount * kWidestGroup) {
        const auto runs = this->b.at(
            generate<kCount>([&](int i) -> Index { return range.begin + std::min(k + i * kWidestGroup, size - 1); }));
        SPARSE_UNROLL
        for (int i = 0; i < kCount; ++i) {
          if (k + i * kWidestGroup < size) add(runs[i]);
        }
      }
    }
  }

  /// Each group takes a slice of the bitmap. Returns the words in use in the high half, and the entries in the low.
  SPARSE_DEVICE int64_t read_out(const uint32_t* bitmap, const Window& window, int64_t place, Header& header) const {
    const int size = static_cast<int>(window.high - window.low) + 1;
    const int slice = (size + kThreads - 1) / kThreads * kWidestGroup;
    const int first = thread_index() / kWidestGroup * slice + Group::rank();
    int64_t found = 0;
    for (int i = first; i < std::min(first + slice, size); i += kWidestGroup)
      found += lane_count(bitmap[i]) + (int64_t{bitmap[i] != 0} << 32);
    const auto [before, total] = block_prefix<kThreads>(found, header.scratch);
    if constexpr (kWrites) {
      place += Group::from(0, static_cast<uint32_t>(before));
      for (int i = first; i < first + slice; i += kWidestGroup) {
        const Run<Index> run{static_cast<Word>(window.low) + i, i < size ? bitmap[i] : 0};
        if (ballot(run.bits != 0) != 0) place += write_runs<kWidestGroup>(this->c, place, run);
      }
    }
    return total;
  }
};

/// Rows that are too few to fill the device get larger blocks.
template <class Index, bool kWrites, int kThreads = 256>
void launch_bitmap(const Queue& queue, const Problem& p, const ResultOperands& o) {
  if constexpr (sizeof(Index) == 4 && kThreads == 256) {
    if (p.bin.rows <= p.device.multiprocessors) return launch_bitmap<Index, kWrites, 1024>(queue, p, o);
  }
  using Kernel = BitmapKernel<Index, kWrites, kThreads>;
  const int64_t words = ceil_div(p.product.b.cols, 32);
  const auto capacity = static_cast<int>(std::min<int64_t>(words, p.product.policy.window_words));
  launch(queue, p.bin.rows, sizeof(typename Kernel::Header) + capacity * sizeof(uint32_t),
         Kernel{{p, o}, capacity, static_cast<Index>(words), static_cast<Index>(p.product.b.cols)});
}

struct Bitmap final : Executor {
  using Executor::Executor;

  void run(const Queue& queue, const ResultOperands& o) const override {
    const auto count = product.is_wide ? launch_bitmap<int64_t, false> : launch_bitmap<int32_t, false>;
    const auto write = product.is_wide ? launch_bitmap<int64_t, true> : launch_bitmap<int32_t, true>;
    (phase == Phase::count ? count : write)(queue, *this, o);
  }

  bool absorb(const Executor& heavier) override {
    if (heavier.candidate != candidate) return false;
    bin = {heavier.bin.kind, heavier.bin.rows + bin.rows, heavier.bin.list};
    return true;
  }
};

std::optional<Estimate> estimate(const Problem& p) {
  if (!p.finds_pattern() || p.bin.kind == BinKind::huge) return {};
  const Policy& policy = p.product.policy;
  const int64_t share = p.phase == Phase::count ? policy.bitmap_bound_share : policy.bitmap_share;
  const bool is_dense = p.bin.words > policy.many_words && ceil_div(p.product.b.cols, 32) <= share * p.bin.words;
  const bool saves_launch = p.product.is_small || p.lighter == "bitmap";
  return Estimate{is_dense || saves_launch ? 0.25 : 2};
}

}  // namespace

Candidate bitmap() { return {"bitmap", Serves::both, estimate, Candidate::construct<Bitmap>}; }

}  // namespace sparse::spgemm
