// A tiny row, for one thread. It merges the few rows of B in registers, so the entries come out in order, each with its
// whole sum: there is nothing to look up or to sort. They pass through shared memory to be written by whole lines.
#include "spgemm/kernels/runs.cuh"
#include "spgemm/kernels/sums.cuh"

namespace sparse::spgemm {
namespace {

constexpr int kMergeThreads = 128;
constexpr int kMostBlocks = 64;  ///< Of the values' kernel, for each multiprocessor.

/// Gives the distinct columns of one row of a product, counted as B's are.
class Merger {
 public:
  static constexpr int kNone = INT32_MAX;

  /// A term that is missing reads B's first row and drops it, which keeps branches from between the loads.
  SPARSE_DEVICE Merger(const PatternView<int>& a, const PatternView<int>& b, Range<int> in_a) : columns_(b.columns) {
    if (in_a.size() > 0) {
      const auto named =
          generate<kTinyTerms>([&](int i) { return i < in_a.size() ? a.columns.at(in_a.begin + i) : a.base; });
      left_ = map(named, [&](int row) { return b.entries(row - a.base); });
    }
    SPARSE_UNROLL
    for (int i = 0; i < kTinyTerms; ++i) {
      if (i >= in_a.size()) left_[i] = {};
      head_[i] = left_[i].size() > 0 ? columns_.at(left_[i].begin) : kNone;
    }
  }

  SPARSE_DEVICE int front() const {
    int least = head_[0];
    SPARSE_UNROLL
    for (int i = 1; i < kTinyTerms; ++i) least = std::min(least, head_[i]);
    return pin(least);
  }

  /// Moves past the front column, calling visit(term, entry of B) for each term that has it.
  template <class Visit>
  SPARSE_DEVICE void pop(int column, Visit visit) {
    SPARSE_UNROLL
    for (int i = 0; i < kTinyTerms; ++i) {
      if (head_[i] != column) continue;
      const int entry = left_[i].begin++;
      head_[i] = left_[i].begin < left_[i].end ? columns_.at(left_[i].begin) : kNone;
      visit(i, entry);
    }
  }
  SPARSE_DEVICE void pop(int column) {
    pop(column, [](int, int) {});
  }

 private:
  IndexView<int> columns_;
  Registers<Range<int>, kTinyTerms> left_{};
  Registers<int, kTinyTerms> head_;
};

/// Each thread has `size` items for consecutive places from `first` on, which next() gives. After each batch of them,
/// start() gives a function put(place, item), which is called with neighbouring lanes on neighbouring places.
template <class T>
struct Transposer {
  static constexpr int kBatch = 8;
  static constexpr int kPitch = kBatch + 1;
  static constexpr size_t kSharedBytes = sizeof(T) * kPitch * kMergeThreads;

  template <class Place, class Next, class Start>
  static SPARSE_DEVICE void write(Place first, int size, Next next, Start start) {
    using Group = Lanes<kBatch>;
    Sum<T>* batches = shared_memory<Sum<T>>() + (thread_index() - Group::rank()) * kPitch;
    for (; ballot(size > 0) != 0; first += kBatch, size -= kBatch) {
      SPARSE_NO_UNROLL
      for (int i = 0; i < std::min(size, int{kBatch}); ++i) batches[Group::rank() * kPitch + i] = {next()};
      sync_wave();
      const auto put = start();
      SPARSE_UNROLL
      for (int member = 0; member < kBatch; ++member) {
        const Place place = Group::from(member, first) + Group::rank();
        if (Group::rank() < Group::from(member, size)) put(place, batches[member * kPitch + Group::rank()].value);
      }
      sync_wave();
    }
  }
};

template <bool kWrites>
struct MergePatternKernel : Symbolic<int> {
  static constexpr int kThreads = kMergeThreads;
  static constexpr int kBlocksPerMultiprocessor = 8;
  static constexpr size_t kSharedBytes = kWrites ? Transposer<int>::kSharedBytes : 0;

  PatternView<int> unpacked;  ///< B.

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int listed = static_cast<int>(block) * kThreads + thread_index();
    const bool exists = listed < rows.count;
    const int row = rows.at(exists ? listed : 0);
    Merger merger(a, unpacked, a.entries(row));
    if constexpr (kWrites) {
      const auto next = [&] {
        const int column = merger.front();
        merger.pop(column);
        return column - unpacked.base + c.base;
      };
      Transposer<int>::write(offsets[row], exists ? static_cast<int>(offsets[row + 1] - offsets[row]) : 0, next,
                             [&] { return [&](int64_t place, int column) { store(c.columns, place, column); }; });
    } else {
      int entries = 0;
      for (int column = merger.front(); column != Merger::kNone; column = merger.front(), ++entries) merger.pop(column);
      if (exists) set_count(row, entries, entries);
    }
  }
};

/// Its plan has no D, so any that it is given is C itself.
template <class Stored>
struct MergeValuesKernel : Numeric<Stored, int> {
  using T = SumOf<Stored>;
  static constexpr int kThreads = kMergeThreads;
  static constexpr int kBlocksPerMultiprocessor = sizeof(T) <= 8 ? 7 : 4;
  static constexpr size_t kSharedBytes = Transposer<T>::kSharedBytes;

  ListView<int> rows;
  int blocks;  ///< They take the rows in turn.

  SPARSE_DEVICE void operator()(int64_t block) const {
    for (int64_t first = block * kThreads; first < rows.count; first += blocks * kThreads)
      sum_row(static_cast<int>(first) + thread_index());
  }

  SPARSE_DEVICE void sum_row(int listed) const {
    const int row = rows.at(std::min(listed, rows.count - 1));
    const Range<int> in_a = this->a.entries(row);
    const Range<int> in_c = this->c_rows.entries(row);
    const ValueView<Stored> terms = this->a.values.from(in_a.begin);
    const auto left = fetch_each<kTinyTerms>({0, 1, in_a.size()}, [&](int i) { return terms.at(i); });
    Merger merger(this->a, this->b, in_a);
    const auto next = [&] {
      T sum{};
      merger.pop(merger.front(), [&](int term, int entry) {
        sum = plus_product(sum, left[term], this->b.values.at(static_cast<uint32_t>(entry)));
      });
      return sum;
    };
    Transposer<T>::write(in_c.begin, listed < rows.count ? in_c.size() : 0, next, [&] {
      const auto factors = this->scalars.get();
      const bool accumulates = this->d.values.exists() && !is_zero(factors.second);
      return [=, values = this->c.values](int place, T sum) {
        const T value = factors.first * choose(is_zero(factors.first), T{}, sum);
        values.set(place, accumulates ? value + factors.second * values.current(place) : value);
      };
    });
  }
};

template <bool kWrites>
void launch_pattern(const Queue& queue, const Problem& p, const ResultOperands& o) {
  using Kernel = MergePatternKernel<kWrites>;
  launch(queue, ceil_div(p.bin.rows, kMergeThreads), Kernel::kSharedBytes, Kernel{{p, o}, p.product.b});
}

struct Merge final : Executor {
  using Executor::Executor;

  void run(const Queue& queue, const ResultOperands& o) const override {
    if (finds_pattern()) return (phase == Phase::count ? launch_pattern<false> : launch_pattern<true>)(queue, *this, o);
    const auto blocks = std::min<int64_t>(ceil_div(bin.rows, kMergeThreads), kMostBlocks * device.multiprocessors);
    with_stored_type(o.type, [&]<class Stored>() {
      using Kernel = MergeValuesKernel<Stored>;
      launch(queue, blocks, Kernel::kSharedBytes, Kernel{{product, o}, bin, static_cast<int>(blocks)});
    });
  }
};

std::optional<Estimate> estimate(const Problem& p) {
  const bool has_phase = p.finds_pattern() || (p.sums_scalars() && !has_wide_sums(p.product));
  if (!has_phase || p.bin.kind != BinKind::tiny) return {};
  return Estimate{0.5};
}

}  // namespace

Candidate merge() { return {"merge", Serves::both, estimate, Candidate::construct<Merge>}; }

}  // namespace sparse::spgemm
