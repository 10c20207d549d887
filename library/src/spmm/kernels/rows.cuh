// The CSR kernel. Fetching B is the cost, and it is paid in L1: neighbouring rows mostly use the same rows of B at
// about the same place, so a block walks neighbouring rows side by side, and each fetch serves several of them.
//
// A group of lanes spans a slab of B's columns. Its lanes load one entry each and pass them round through shared
// memory, four to a load, which leaves nearly all of L1's bandwidth to B. Where rows are few, a team of groups shares
// each one.
//
// The pieces of long rows (primitives/segments.cuh) are walked like rows, and LongRowKernel then adds them up.
#pragma once

#include "primitives/pieces.cuh"
#include "primitives/segments.cuh"
#include "spmm/kernels/product.cuh"

namespace sparse::spmm {

/// The threads of a block, the blocks that a multiprocessor should hold, and the rows of B that a lane has in flight.
struct RowShape {
  int threads;
  int blocks;
  int batch;
};

/// What a row's terms are reduced to: their sum, or below the greatest of them with its entry.
template <class T>
struct Sum {
  static constexpr bool kPicks = false;
  T value{};

  SPARSE_DEVICE void add(T term, int64_t) { value = value + term; }
  SPARSE_DEVICE Sum operator+(const Sum& other) const { return {value + other.value}; }
};

/// The least term is the greatest once the values are negated. A NaN beats any number, and an earlier entry its equal.
template <class T>
struct alignas(16) Greatest {
  static constexpr bool kPicks = true;
  T value{};
  int64_t entry = -1;

  SPARSE_DEVICE bool loses_to(T term) const {
    return entry < 0 || (!(as_signed(term) <= as_signed(value)) && !is_nan(value));
  }
  /// For terms that come in order.
  SPARSE_DEVICE void add(T term, int64_t at) {
    if (loses_to(term)) *this = {term, at};
  }
  /// Combines the results of two parts of a row.
  SPARSE_DEVICE Greatest operator+(const Greatest& other) const {
    Greatest winner = *this;
    if (other.entry >= 0 && (other.entry < entry ? !other.loses_to(value) : loses_to(other.value))) winner = other;
    return winner;
  }
};

template <class Types, class Partial, int kWidth>
SPARSE_DEVICE void write_partials(const Product<Types>& product, int64_t member, int64_t row, Columns columns,
                                  const Registers<Partial, kWidth>& partials) {
  using Compute = typename Types::Compute;
  const Operands& o = product.o;
  const bool negated = Partial::kPicks && o.fusion.reduction == SPARSE_REDUCE_MIN;
  product.write(member, row, columns,
                map(partials, [&](Partial p) { return choose(negated, Compute{} - p.value, p.value); }));
  if constexpr (Partial::kPicks) {
    SPARSE_UNROLL
    for (int j = 0; j < kWidth; ++j) {
      if (o.fusion.positions && columns[j] < o.c.cols)
        o.fusion.positions[(member * o.c.rows + row) * o.c.cols + columns[j]] = partials[j].entry;
    }
  }
}

/// The sums of pieces, by member, then chunk, then column.
template <class Partial>
struct PieceSums {
  Partial* data;
  int64_t chunks;
  int64_t pitch;

  SPARSE_DEVICE Partial* at(int64_t member, int64_t chunk, int64_t column) const {
    return data + (member * chunks + chunk) * pitch + column;
  }
};

/// A task is a segment. If kVectors, a lane loads kWidth adjacent columns at once and there are fewer than 2^32
/// entries. Otherwise its columns are a group's width apart.
template <class Types, class Partial, int kWidth, bool kVectors, RowShape kShape>
struct RowKernel {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  using Sums = Aligned<Partial, kWidth>;
  using Place = std::conditional_t<kVectors, uint32_t, int64_t>;
  static constexpr int kThreads = kShape.threads;
  static constexpr int kBlocksPerMultiprocessor = kShape.blocks;
  static constexpr int kBatch = kShape.batch;

  struct alignas(8) Task {
    Place first;
    int length;  ///< Negative if it has nothing to write.
  };

  struct Shared {
    alignas(16) Compute values[kThreads];
    alignas(16) uint32_t columns[kThreads];
    Task tasks[kThreads + 1];  ///< The block's segments, then an empty one.
  };

  Product<Types> product;
  SegmentView segments;
  PieceSums<Partial> piece_sums;
  int lanes;  ///< In a group, and in a team: powers of two.
  int team;
  int team_bits;
  int tasks;             ///< Of a block. Its teams take them in turn.
  int64_t piece_blocks;  ///< In each slab these come first, since pieces are the longest tasks.
  Divisor by_blocks_down;
  Divisor by_slabs;
  int64_t listing_blocks;  ///< With no plan, those of the first slab that have pieces also list the long rows.

  /// What a thread works on.
  struct Job {
    int64_t member;
    bool has_pieces;
    int64_t first_item;  ///< A chunk, or a row.
    Columns columns;
  };

  SPARSE_DEVICE Job job_of(int64_t block, int lane) const {
    const int64_t number = by_blocks_down.wide_quotient(block);
    const int64_t member = by_slabs.wide_quotient(number);
    const int64_t left = (number - member * by_slabs.value) * kWidth * lanes;
    const int64_t down = block - number * by_blocks_down.value;
    return {member,
            down < piece_blocks,
            (down < piece_blocks ? down : down - piece_blocks) * tasks,
            {left + lane * (kVectors ? kWidth : 1), kVectors ? 1 : lanes}};
  }

  SPARSE_DEVICE void list_tasks(Shared& shared, const Job& job, bool lists_long_rows) const {
    if (thread_index() < tasks) {
      const int64_t item = job.first_item + thread_index();
      if (lists_long_rows) segments.list_row_of(item);
      const Segment segment = job.has_pieces ? segments.of_chunk(item) : segments.of_row(item);
      shared.tasks[thread_index()] = {static_cast<Place>(segment.first), segment.length};
    }
    if (thread_index() == 0) shared.tasks[tasks] = {0, -1};
    sync_block();
  }

  /// Reads a lane's columns of B. Those past its edge repeat its first.
  class Reader {
   public:
    SPARSE_DEVICE Reader(const Product<Types>& product, const Job& job, int across)
        : parts_(generate<kWidth / kLoad>([&](int j) {
            return product.template lane_of_b<kLoad>(job.member, j * job.columns.step < across ? job.columns[j] : 0);
          })) {}

    SPARSE_DEVICE Registers<Input, kWidth> operator()(uint32_t row) const {
      return bit_cast<Registers<Input, kWidth>>(
          map(parts_, [row](const LaneOfB<Input, kLoad>& part) { return part(row); }));
    }

   private:
    static constexpr int kLoad = kVectors ? kWidth : 1;
    Registers<LaneOfB<Input, kLoad>, kWidth / kLoad> parts_;
  };

  /// Adds the terms of `count` entries from place `at` in shared memory, of which the first is `entry`.
  SPARSE_DEVICE void add_terms(Sums& sums, const Shared& shared, int at, int count, Place entry,
                               const Reader& b) const {
    SPARSE_NO_UNROLL
    for (; count > 0; count -= kBatch, at += kBatch, entry += kBatch) {
      // Places past the end have column 0, whose row is fetched but not used.
      const auto column = *reinterpret_cast<const Aligned<uint32_t, kBatch>*>(shared.columns + at);
      const auto input = map(column, b);
      const auto value = *reinterpret_cast<const Aligned<Compute, kBatch>*>(shared.values + at);
      SPARSE_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        if (i > 0 && i >= count) continue;
        SPARSE_UNROLL
        for (int j = 0; j < kWidth; ++j) sums[j].add(value[i] * convert<Compute>(input[i][j]), entry + i);
      }
    }
  }

  SPARSE_DEVICE void finish(const Job& job, int task, const Sums& sums) const {
    if (!job.has_pieces) return write_partials(product, job.member, job.first_item + task, job.columns, sums);
    Partial* to = piece_sums.at(job.member, job.first_item + task, job.columns.first);
    if constexpr (kVectors) {
      *reinterpret_cast<Sums*>(to) = sums;
    } else {
      SPARSE_UNROLL
      for (int j = 0; j < kWidth; ++j) {
        if (job.columns[j] < product.o.c.cols) to[j * job.columns.step] = sums[j];
      }
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    Shared& shared = *shared_memory<Shared>();

    const int own = thread_index() & (team - 1);
    const int lane = thread_index() & (lanes - 1);
    const Job job = job_of(block, lane);
    list_tasks(shared, job, block < listing_blocks);

    const auto across = static_cast<int>(std::min<int64_t>(product.o.c.cols - job.columns.first, INT32_MAX));
    const Reader b(product, job, across);
    const auto* values = pin(product.values_of(job.member));
    const auto writer = product.writer(job.member, job.first_item, job.columns);
    const bool negates = Partial::kPicks && product.o.fusion.reduction == SPARSE_REDUCE_MIN;

    // Each lane prefetches its next entry, even when that belongs to the next task.
    Place entry = 0;
    int left = 0;  // In the segment, from the lane's entry on.
    uint32_t column = 0;
    typename Types::Matrix value{};
    const auto fetch = [&](bool from_start, int of) {
      const Task next = from_start ? shared.tasks[std::min(of, tasks)] : Task{entry, left};
      entry = next.first + (from_start ? own : team);
      left = next.length - (from_start ? own : team);
      column = left > 0 ? load(low_word(segments.a.columns, entry)) : segments.a.base;
      value = left > 0 ? load(values + entry) : typename Types::Matrix{};
    };
    const int teams = kThreads >> team_bits;
    int task = thread_index() >> team_bits;
    fetch(true, task);
    SPARSE_NO_UNROLL
    for (; task < tasks; task += teams) {
      const bool writes = own == lane && across > 0 && left + own >= 0;
      Sums sums{};
      SPARSE_NO_UNROLL
      for (bool last = false; !last;) {
        shared.columns[thread_index()] = column - segments.a.base;
        shared.values[thread_index()] = negates ? Compute{} - product.factor(value) : product.factor(value);
        sync_wave();
        const int count = std::min(left + lane, lanes);
        const Place first = entry - lane;
        last = ballot(left > team) == 0;
        fetch(last, task + teams);
        add_terms(sums, shared, thread_index() - lane, count, first, b);
        sync_wave();
      }
      SPARSE_NO_UNROLL
      for (int mask = lanes; mask < team; mask *= 2) {
        const Sums other = shuffle_xor(sums, mask);
        SPARSE_UNROLL
        for (int j = 0; j < kWidth; ++j) sums[j] = sums[j] + other[j];
      }
      if (!writes) continue;
      if (!Partial::kPicks && !job.has_pieces && writer.is_simple) {
        product.write_simply(writer, task, job.columns.step, across, map(sums, [](Partial p) { return p.value; }));
      } else {
        finish(job_of(pin(block), lane), task, sums);  // Working the job out again is cheaper than holding it.
      }
    }
  }
};

/// Adds up the pieces of each long row. A thread takes a column, and has many of its pieces in flight.
template <class Types, class Partial>
struct LongRowKernel {
  static constexpr int kThreads = 128;
  static constexpr int kBlocksPerMultiprocessor = 8;
  static constexpr bool kStartsEarly = true;
  static constexpr int kInFlight = 128 / sizeof(Partial);

  Product<Types> product;
  SegmentView segments;
  PieceSums<Partial> piece_sums;
  int64_t stride;
  bool is_planned;  ///< Then the list of long rows never changes, and is read while the pieces are still being summed.

  SPARSE_DEVICE void operator()(int64_t block) const {
    if (!is_planned) wait_for_earlier_kernels();
    const int64_t cols = product.o.c.cols;
    const int64_t long_rows = segments.long_row_count();
    for (int64_t i = block * kThreads + thread_index(); i < product.o.members() * long_rows * cols; i += stride) {
      const int64_t line = divide(i, cols);
      const int64_t member = divide(line, long_rows);
      const LongRow row = segments.long_row(line - member * long_rows);
      const Partial* next = piece_sums.at(member, row.first_chunk, i - line * cols);
      wait_for_earlier_kernels();
      allow_later_kernels();
      const Partial total =
          add_pieces<kInFlight>(row.chunks, [&] { return load(std::exchange(next, pin(next + piece_sums.pitch))); });
      write_partials(product, member, row.row, {i - line * cols}, Registers<Partial, 1>{total});
    }
    wait_for_earlier_kernels();
  }
};

}  // namespace sparse::spmm
