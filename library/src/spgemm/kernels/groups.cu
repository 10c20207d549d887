// The values of a short row. A group of lanes holds its columns and sums in shared memory, and goes across one row of B
// at a time, with several rows' loads in flight.
//
// Searches and additions in shared memory bind it. Where neighbouring rows of B are alike, lanes follow their columns,
// which saves both. The rows of one node of a mesh have the same columns, so a lane keeps its sum in a register until
// its column changes. Those of a grid are one column apart, and so are their places.
//
// A deep row is split among all the groups of a block, as in split-k: each sums its part of A's entries, and the
// parts are added last.
#include <bit>

#include "spgemm/kernels/sums.cuh"

namespace sparse::spgemm {
namespace {

/// What lies so many bytes into shared memory. Unlike a pointer, an offset stays in one register through a search.
template <class T>
SPARSE_DEVICE T& shared_at(int offset) {
  return *reinterpret_cast<T*>(shared_memory<char>() + offset);
}

template <class Stored, class Index, int kBlockThreads, bool kFollows>
struct GroupKernel : Numeric<Stored, Index> {
  using T = SumOf<Stored>;
  static constexpr int kThreads = kBlockThreads;
  static constexpr int kBlocksPerMultiprocessor = 1024 / kThreads;

  /// An entry of A, and what is left of the row of B that it multiplies.
  struct alignas(16) Term {
    T factor;
    Index begin;
    Index length;
  };

  ListView<Index> rows;
  int lane_bits;
  int split_bits;  ///< A row has 2^split_bits groups.
  int capacity;
  int stride;  ///< The first step of a search that halves: the largest power of two in the capacity.

  static size_t shared_bytes(int lanes, int capacity) {
    return kThreads * sizeof(Term) + kThreads / lanes * capacity * (sizeof(T) + sizeof(Index));
  }

  /// Where a group's arrays are in shared memory.
  struct Table {
    int keys;
    int sums;
  };

  /// The sum that a lane has yet to add, with the offsets of its key and its place.
  struct Held {
    Index column;
    int key;
    int place;
    T sum;
  };

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int lanes = 1 << lane_bits;
    const int group = thread_index() >> lane_bits;
    const int rank = thread_index() & (lanes - 1);
    const int share = group & ((1 << split_bits) - 1);
    const int groups = kThreads >> lane_bits;
    constexpr int kSums = kThreads * sizeof(Term);
    const Table table{kSums + capacity * (groups * int{sizeof(T)} + group * int{sizeof(Index)}),
                      kSums + capacity * group * int{sizeof(T)}};

    const Index listed = static_cast<Index>(block) * (groups >> split_bits) + (group >> split_bits);
    const Index row = rows.at(std::min(listed, rows.count - 1));
    const Range<Index> in_c = this->c_rows.entries(row);
    const Range<Index> in_a = this->a.entries(row);
    const int size = listed < rows.count ? static_cast<int>(in_c.size()) : 0;
    const Index end = size > 0 ? in_a.end : 0;
    Index entry = in_a.begin + (rank << split_bits) + share;
    Index named = entry < end ? this->a.column(entry) : -1;
    if (size > 0) start(&shared_at<Index>(table.keys), &shared_at<Sum<T>>(table.sums), in_c.begin, size, rank);

    while (ballot(named >= 0) != 0) {
      const Range<Index> in_b = named >= 0 ? this->b.entries(named) : Range<Index>{};
      const T factor = named >= 0 ? this->a.values.at(entry) : T{};
      entry += named >= 0 ? lanes << split_bits : 0;
      named = entry < end ? this->a.column(entry) : -1;
      accumulate({factor, in_b.size() > 0 ? in_b.begin : 0, in_b.size()}, table, rank);
    }

    if (split_bits > 0) add_splits(&shared_at<Sum<T>>(kSums), size);
    this->finish(&shared_at<Sum<T>>(split_bits > 0 ? kSums : table.sums), row, in_c.begin, size,
                 thread_index() & ((lanes << split_bits) - 1), lanes << split_bits);
  }

  /// The row's keys are followed by some that no column reaches.
  SPARSE_DEVICE void start(Index* keys, Sum<T>* sums, Index first, int size, int rank) const {
    constexpr int kCount = 4;
    const int lanes = 1 << lane_bits;
    SPARSE_NO_UNROLL
    for (int k = rank; k < capacity; k += kCount * lanes) {
      const auto key = generate<kCount>([&](int i) { return this->key_of(first + std::min(k + i * lanes, size - 1)); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        const int place = k + i * lanes;
        if (place >= capacity) continue;
        keys[place] = place < size ? key[i] : std::numeric_limits<Index>::max();
        sums[place] = {};
      }
    }
  }

  /// Each lane brings a term. A round takes a group's width of every term that has any left.
  SPARSE_DEVICE void accumulate(Term own, const Table& table, int rank) const {
    const int lanes = 1 << lane_bits;
    Term* terms = shared_memory<Term>() + (thread_index() - rank);
    for (LaneMask wave = ballot(own.length > 0); wave != 0; wave = ballot(own.length > 0)) {
      const auto left = static_cast<uint32_t>(wave >> (lane_index() - rank)) & (~0U >> (32 - lanes));
      const int count = lane_count(left);
      const int before = lane_count(left & low_bits(rank));
      terms[own.length > 0 ? before : count + rank - before] = own;
      own.begin += own.length > lanes ? lanes : 0;
      own.length = own.length > lanes ? own.length - lanes : 0;
      sync_wave();
      Held held{-1, table.keys, -1, {}};
      int k = 0;
      for (; ballot(k + 2 < count) != 0; k += 4) add<4>(terms + k, table, rank, held);
      if (ballot(k < count) != 0) add<2>(terms + k, table, rank, held);
      flush(held.place, held.sum);
      sync_wave();
    }
  }

  template <int kCount>
  SPARSE_DEVICE void add(const Term* terms, const Table& table, int rank, Held& held) const {
    Registers<Index, kCount> column;
    Registers<T, kCount> left;
    Registers<T, kCount> right;
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Term term = terms[i];
      const Index entry = term.begin + (rank < term.length ? rank : 0);  // Idle lanes load too, which saves a branch.
      const Index loaded = this->b.columns.at(entry);
      column[i] = rank < term.length ? loaded : -1;
      left[i] = term.factor;
      right[i] = this->b.values.at(static_cast<std::make_unsigned_t<Index>>(entry));
    }
    if constexpr (kFollows) {
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        follow(held, column[i], table);
        held.sum = plus_product(held.sum, left[i], right[i]);
      }
    } else {
      const auto key = search(column, table);
      const auto place = generate<kCount>([&](int i) { return sum_of(column[i], key[i], table); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (place[i] >= 0)
          shared_at<Sum<T>>(place[i]) = {plus_product(shared_at<Sum<T>>(place[i]).value, left[i], right[i])};
        sync_wave();
      }
    }
  }

  /// The offset of a column's sum, or -1 if it has none.
  SPARSE_DEVICE int sum_of(Index column, int key, const Table& table) const {
    const Index found = this->masked ? shared_at<Index>(key) : column;
    return column >= 0 && found == column ? table.sums + sum_offset(key - table.keys) : -1;
  }

  SPARSE_DEVICE void follow(Held& held, Index column, const Table& table) const {
    const auto moved = static_cast<uint32_t>(column - held.column);
    flush(moved != 0 ? held.place : -1, held.sum);
    held.sum = choose(moved != 0, T{}, held.sum);
    sync_wave();
    // In a mask, the next column may be missing.
    const uint32_t reach = held.column < 0 ? 0 : this->masked ? 1 : 2;
    if (ballot(column >= 0 && moved >= reach) != 0) {
      held.key = search<1>({column}, table)[0];
    } else if (column >= 0) {
      held.key += static_cast<int>(moved * sizeof(Index));
    }
    held.column = column;
    held.place = sum_of(column, held.key, table);
  }

  static SPARSE_DEVICE void flush(int place, T sum) {
    if (place >= 0) shared_at<Sum<T>>(place) = {shared_at<Sum<T>>(place).value + sum};
  }

  /// The last key that is not above the column. After the first step, every distance is a constant.
  template <int kCount>
  SPARSE_DEVICE Registers<int, kCount> search(const Registers<Index, kCount>& column, const Table& table) const {
    auto key = generate<kCount>([&](int) { return table.keys; });
    const auto step = [&](int distance) {
      const int bytes = distance * int{sizeof(Index)};
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (shared_at<Index>(key[i] + bytes) <= column[i]) key[i] += bytes;
        key[i] = pin(key[i]);
      }
    };
    step(capacity - stride);
    if (stride > 64) {
      SPARSE_UNROLL
      for (int distance = kMostGroupEntries / 2; distance > 64; distance /= 2) {
        if (distance < stride) step(distance);
      }
      step(64);
    }
    if (stride > 32) step(32);
    if (stride > 16) step(16);
    if (stride > 8) step(8);
    step(4);
    step(2);
    step(1);
    return key;
  }

  static SPARSE_DEVICE int sum_offset(int key_offset) {
    constexpr int kSumBytes = sizeof(T);
    constexpr int kKeyBytes = sizeof(Index);
    return kSumBytes >= kKeyBytes ? key_offset * (kSumBytes / kKeyBytes) : key_offset / 2;
  }

  /// Into the first share's sums, by the threads that will finish them.
  SPARSE_DEVICE void add_splits(Sum<T>* sums, int size) const {
    sync_block();
    for (int i = thread_index(); i < size; i += kThreads) {
      T sum = sums[i].value;
      SPARSE_NO_UNROLL
      for (int share = 1; share < 1 << split_bits; ++share) sum = sum + sums[share * capacity + i].value;
      sums[i] = {sum};
    }
  }
};

/// The lanes that go across one row of B. A row slightly too long is rarer than idle lanes.
int lanes_for(const Problem& p) {
  const double wanted = std::max(0.9 * p.bin.mean_length(), 1.0 * p.bin.size / p.product.policy.entries_per_lane);
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(wanted + 0.999, 4.0, 32.0))));
}

/// Split rows that are too few to fill the device get larger blocks, if there is room for all their sums.
template <class Stored, class Index, int kThreads, bool kFollows = false>
void launch_groups(const Queue& queue, const Problem& p, const ResultOperands& o, bool splits) {
  using Kernel = GroupKernel<Stored, Index, kThreads, kFollows>;
  const int lanes = lanes_for(p);
  const int groups = kThreads / lanes;
  const int k_splits = splits ? groups : 1;
  // A search takes at least 8 keys. An odd number starts the groups of a wave in different banks.
  const int capacity = std::max(p.bin.size, 8) | 1;
  const size_t bytes = Kernel::shared_bytes(lanes, capacity);
  if constexpr (kThreads > kGroupThreads) {
    const bool is_needed = splits &&
                           p.bin.rows * kThreads <= p.device.threads_per_multiprocessor * p.device.multiprocessors &&
                           p.bin.terms >= p.product.policy.terms_per_split * groups * p.bin.rows;
    if (!is_needed || bytes > static_cast<size_t>(p.device.shared_bytes))
      return launch_groups<Stored, Index, (kThreads == 1024 ? 512 : kGroupThreads)>(queue, p, o, splits);
  }
  const auto bits = [](unsigned count) { return std::countr_zero(count); };
  const auto first_step = static_cast<int>(std::bit_floor<unsigned>(capacity));
  launch(queue, ceil_div(p.bin.rows * k_splits, groups), bytes,
         Kernel{{p.product, o}, p.bin, bits(lanes), bits(k_splits), capacity, first_step});
}

enum class Variant { plain, following, split };

template <Variant kVariant>
struct Groups final : Executor {
  using Executor::Executor;

  void run(const Queue& queue, const ResultOperands& o) const override {
    with_stored_type(o.type, [&]<class Stored>() {
      (kVariant == Variant::following ? launch_groups<Stored, int32_t, kGroupThreads, true>
       : has_wide_sums(product)       ? launch_groups<Stored, int64_t, kGroupThreads>
                                : launch_groups<Stored, int32_t, 1024>)(queue, *this, o, kVariant == Variant::split);
    });
  }

  std::string name() const override {
    return kVariant == Variant::split ? candidate : concat(candidate, '-', lanes_for(*this));
  }

  /// The bins' limits see to it that a row which is not long fits in shared memory.
  static std::optional<Estimate> estimate(const Problem& p) {
    if (!p.sums_scalars() || p.bin.kind < BinKind::deep) return {};
    if (kVariant != Variant::following)
      return (p.bin.kind == BinKind::deep) == (kVariant == Variant::split) ? Estimate{1} : kUnsuited;
    if (has_wide_sums(p.product)) return {};
    const bool are_alike = p.bin.kind == BinKind::grouped && p.product.policy.follow_share * p.bin.alike >= p.bin.rows;
    return are_alike ? Estimate{0.8} : kUnsuited;
  }

  static Candidate called(const char* name) { return {name, Serves::both, estimate, Candidate::construct<Groups>}; }
};

}  // namespace

Candidate groups() { return Groups<Variant::plain>::called("groups"); }
Candidate followers() { return Groups<Variant::following>::called("followers"); }
Candidate split_k() { return Groups<Variant::split>::called("split-k"); }

}  // namespace sparse::spgemm
