// ILU0 and IC0 on the scheduler. A group of lanes holds row i in shared memory and takes its entries left of the
// diagonal in order. For entry (i, j), the lanes spread over one side of pivot row j:
//
//   ILU0  l(i, j) = a(i, j) / u(j, j), and then a(i, k) -= l(i, j) u(j, k) for each k right of j
//   IC0   l(i, j) = (a(i, j) - the sum of l(i, k) conj(l(j, k)) for each k left of j) / l(j, j)
//
// Most of the work is finding row j's columns in row i, and that needs no values, so it is done before any waiting.
// A finished row is published in device memory (Mailbox, in scheduler.cuh). A row waits for its pivot rows one at a
// time rather than for its whole level, so when the last of them arrives, little else is left to do.
//
// Rows that shared memory cannot hold go to long_row.cuh, and the longest may first be cut up by pieces.cuh.
#pragma once

#include "incomplete/long_row.cuh"
#include "layout/magnitude.cuh"

namespace sparse::incomplete {

/// Where each wanted column is among `count` that rise, or -1. The searches step together, so that their loads overlap.
template <int kCount>
SPARSE_DEVICE Registers<int, kCount> find_columns(const int32_t* columns, int count,
                                                  const Registers<int32_t, kCount>& wanted) {
  Registers<int, kCount> at{};
  SPARSE_NO_UNROLL
  for (int width = count; width > 1; width -= width / 2) {
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (columns[at[i] + width / 2] <= wanted[i]) at[i] += width / 2;
    }
  }
  return generate<kCount>([&](int i) { return count > 0 && columns[at[i]] == wanted[i] ? at[i] : -1; });
}

template <class T, Method kMethod>
struct Elimination {
  using Real = RealOf<T>;
  using Row = incomplete::Row<T>;
  static constexpr bool kCholesky = kMethod == Method::ic0;
  static constexpr int kThreads = kBlockThreads;
  static constexpr int kBlocksPerMultiprocessor = kResidentBlocks;
  static constexpr int kBatch = batch_rows(sizeof(T));
  static constexpr int kEach = kPivotRowEntries;

  /// One past where each of a lane's entries of a pivot row is in its own row, or 0.
  using Matches = Aligned<uint8_t, kEach>;

  struct Shared {
    PivotRow pivot_rows[kThreads * kStagedEntries];
    T values[kThreads * kStagedEntries];
    int32_t columns[kThreads * kStagedEntries];
    Matches matches[kMatchedRows * kThreads];
  };
  static constexpr int kSharedBytes = sizeof(Shared);

  ScheduleView schedule;
  const PivotRow* pivot_rows;
  CsrPattern a;
  T* values;
  double tolerance;
  sparse_boost boost;
  double boost_tolerance;
  T boost_value;
  DeviceBoost device_boost;

  SPARSE_DEVICE void start() const {}
  SPARSE_DEVICE int fetch(int position) const { return load(schedule.order + position); }

  SPARSE_DEVICE const int32_t* columns() const { return static_cast<const int32_t*>(a.columns.data); }

  /// Finds in the row the columns of a batch of its pivot rows.
  SPARSE_DEVICE void match_batch(const Seat& seat, const Row& row, const PivotRow* rows, int first,
                                 Matches* matches) const {
    const auto wanted = generate<kBatch * kEach>([&](int k) {
      const int q = first + k / kEach;
      const Side<> side = side_read<kMethod>(rows[std::max(q, 0)]);
      const int e = seat.rank + k % kEach * seat.lanes;
      return q >= 0 && e < side.count ? load(columns() + side.place(e)) : -1;
    });
    const auto found = find_columns(row.columns, row.count, wanted);
    SPARSE_UNROLL
    for (int i = 0; i < kBatch; ++i)
      matches[i * kThreads] = {generate<kEach>([&](int e) { return static_cast<uint8_t>(found[i * kEach + e] + 1); })};
  }

  /// A lane's share of a pivot row: the pivot, and then its entries that have a match.
  using Share = Registers<T, 1 + kEach>;

  /// The shares of kBatch pivot rows, which are blank until they are posted.
  class Batch {
   public:
    /// Polls once, and then sleeps until the levels of those that are missing are about to finish.
    SPARSE_DEVICE Batch(const ScheduleView& schedule, const Seat& seat, const PivotRow* rows, int first,
                        const Matches* matches)
        : mailbox_(schedule), seat_(seat) {
      int level = -1;
      SPARSE_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        const PivotRow j = rows[std::max(first + i, 0)];
        const auto match = matches[i * kThreads];
        pivot_places_[i] = side_read<kMethod>(j).place(-1);
        level = first + i >= 0 ? std::max(level, j.level) : level;
        shares_[i] = generate<1 + kEach>([&](int e) {
          return choose(e == 0 ? first + i >= 0 && j.diagonal >= 0 : match[e - 1] != 0, mailbox_.blank(), T{});
        });
      }
      poll(0);
      const bool missing = is_missing(0, kBatch);
      if (ballot(missing) != 0) sleep_until_level(schedule, wave_max(missing ? level : -1) - kPollingLead);
    }

    /// Waits for pivot row i, and polls the batch's later rows meanwhile.
    SPARSE_DEVICE const Share& wait_for(int i) {
      for (; ballot(is_missing(i, i + 1)) != 0; poll(i)) poll_again();
      return shares_[i];
    }

   private:
    SPARSE_DEVICE void poll(int first) {
      SPARSE_UNROLL
      for (int k = 0; k < kBatch * (1 + kEach); ++k) {
        const int e = k % (1 + kEach);
        const int distance = e == 0 ? 0 : 1 + seat_.rank + (e - 1) * seat_.lanes;
        T& item = shares_[k / (1 + kEach)][e];
        if (k / (1 + kEach) >= first && mailbox_.is_blank(item))
          item = mailbox_.read(pivot_places_[k / (1 + kEach)] + (kCholesky ? -distance : distance));
      }
    }

    SPARSE_DEVICE bool is_missing(int first, int end) const {
      bool missing = false;
      SPARSE_UNROLL
      for (int k = 0; k < kBatch * (1 + kEach); ++k) {
        const int i = k / (1 + kEach);
        missing |= i >= first && i < end && mailbox_.is_blank(shares_[i][k % (1 + kEach)]);
      }
      return missing;
    }

    Mailbox<T> mailbox_;
    const Seat& seat_;
    Registers<Share, kBatch> shares_;
    Registers<int64_t, kBatch> pivot_places_;
  };

  /// Eliminates entry q of a row in shared memory. With q below 0, the lanes only take part in the wave's exchanges.
  static SPARSE_DEVICE void eliminate_entry(const Seat& seat, const Row& row, int q, Matches match, const Share& share,
                                            Real& squares) {
    const Divider<T> divider(share[0]);
    T entry = q >= 0 && (!kCholesky || seat.rank == 0) ? row.values[q] : T{};
    const auto own = generate<kEach>([&](int e) { return match[e] != 0 ? row.values[match[e] - 1] : T{}; });
    if constexpr (kCholesky) {
      SPARSE_UNROLL
      for (int e = 0; e < kEach; ++e) entry = minus_product(entry, own[e], conjugate_if(true, share[1 + e]));
      entry = group_sums<T, 1>({entry}, seat.lanes)[0];
    }
    entry = divider.exact_quotient(entry);
    sync_wave();
    SPARSE_UNROLL
    for (int e = 0; e < (kCholesky ? 0 : kEach); ++e) {
      if (match[e] != 0) row.values[match[e] - 1] = minus_product(own[e], entry, share[1 + e]);
    }
    if (q >= 0 && seat.rank == 0) row.values[q] = entry;
    if (kCholesky && q >= 0) squares += squared_magnitude(entry);
    sync_wave();
  }

  /// For a row whose lanes take each of its pivot rows at once. Gives the sum of the squared magnitudes in L.
  SPARSE_DEVICE Real eliminate_staged(const Seat& seat, const Row& row, const PivotRow* rows) const {
    // The rows of a wave line up at their ends. Step s takes entry s + row.lower, for s below 0.
    const int most = wave_max(row.lower);
    Matches* matches = shared_memory<Shared>()->matches + thread_index();
    Real squares = 0;
    for (int begin = -(most + kBatch - 1) / kBatch * kBatch, end = 0; begin < 0; begin = end) {
      end = (begin + 1) / kMatchedRows * kMatchedRows;
      SPARSE_NO_UNROLL
      for (int s = begin; s < end; s += kBatch)
        match_batch(seat, row, rows, s + row.lower, matches + (s - begin) * kThreads);

      SPARSE_NO_UNROLL
      for (int s = begin; s < end; s += kBatch) {
        const auto* own_matches = matches + (s - begin) * kThreads;
        Batch batch(schedule, seat, rows, s + row.lower, own_matches);
        SPARSE_UNROLL
        for (int i = 0; i < kBatch; ++i) {
          if (s + i < -most) continue;
          eliminate_entry(seat, row, s + i + row.lower, own_matches[i * kThreads], batch.wait_for(i), squares);
        }
      }
    }
    return squares;
  }

  /// Multiplying by a complex 1 would make NaN of Inf.
  static SPARSE_DEVICE T from_real(Real v) {
    if constexpr (kIsComplex<T>) {
      return {v, 0};
    } else {
      return v;
    }
  }

  SPARSE_DEVICE T boosted(T pivot) const {
    const bool is_small = magnitude(pivot) <= (device_boost.tolerance ? load(device_boost.tolerance) : boost_tolerance);
    if (!is_small) return pivot;
    if (device_boost.value) return load(static_cast<const T*>(device_boost.value));
    const bool keeps_phase = boost == SPARSE_BOOST_MAGNITUDE && !is_zero(pivot);
    return keeps_phase ? real_part(boost_value) * phase_of(pivot) : boost_value;
  }

  /// Takes IC0's square root or applies ILU0's boost, and gives what is wrong with the pivot, if anything.
  SPARSE_DEVICE sparse_pivot_cause finish(T& pivot, Real squares) const {
    if constexpr (kCholesky) {
      const Real left = real_part(pivot) - squares;
      const Real square = boost == SPARSE_BOOST_MAGNITUDE ? std::abs(left) : left;
      pivot = from_real(std::sqrt(square));
      if (square < 0) return SPARSE_PIVOT_NEGATIVE;
    } else if (boost != SPARSE_BOOST_NONE) {
      pivot = boosted(pivot);
    }
    if (is_zero(pivot)) return SPARSE_PIVOT_ZERO;
    return tolerance > 0 && magnitude(pivot) <= tolerance ? SPARSE_PIVOT_SMALL : SPARSE_PIVOT_NONE;
  }

  /// Posts the side that later rows read, kLoads entries a lane at a time, and then the finished pivot. For IC0, the
  /// entries before `posted` are there already.
  template <int kLoads>
  SPARSE_DEVICE void post(const Seat& seat, const Row& row, int index, int64_t begin, bool has_pivot, Real squares,
                          int posted = 0) const {
    const Mailbox<T> mailbox(schedule);
    const int end = kCholesky ? row.lower : row.count;
    for (int left = end - (kCholesky ? posted : row.lower + has_pivot) - seat.rank; left > 0;
         left -= kLoads * seat.lanes) {
      const int k = end - left;
      const StridedRange range{k, seat.lanes, left};
      const auto entries = fetch_each<kLoads>(range, [&](int i) { return row.values[k + i * seat.lanes]; });
      range.for_each<kLoads>([&](int i) { mailbox.post(begin + k + i * seat.lanes, entries[i]); });
    }
    sparse_pivot_cause cause = SPARSE_PIVOT_MISSING;
    if (seat.leads() && has_pivot) {
      T pivot = row.values[row.lower];
      cause = finish(pivot, squares);
      mailbox.post(begin + row.lower, pivot);
      row.values[row.lower] = pivot;
    }
    if (seat.leads() && cause != SPARSE_PIVOT_NONE) report_pivot(schedule, index, cause);
  }

  /// The row where it lies in device memory; an empty one for idle lanes.
  SPARSE_DEVICE Row stored_row(const Seat& seat, int64_t begin, const PivotRow& own) const {
    const bool has_pivot = own.diagonal >= 0;
    const int lower = seat.active ? static_cast<int>((has_pivot ? own.diagonal : ~own.diagonal) - begin) : 0;
    return {columns() + begin, values + begin, lower,
            seat.active ? lower + has_pivot + (kCholesky ? 0 : own.length) : 0};
  }

  SPARSE_DEVICE void run(const Turn& turn, int index) const {
    const Seat seat(turn.task);
    const PivotRow own = load(pivot_rows + index);
    const int64_t begin = row_begin(a, index);
    const bool has_pivot = own.diagonal >= 0;
    const Row stored = stored_row(seat, begin, own);
    const int lower = stored.lower;

    Shared& shared = *shared_memory<Shared>();
    const int first = (thread_index() - seat.rank) * kStagedEntries;
    const StridedRange range{seat.rank, seat.lanes, stored.count - seat.rank};
    const auto column = load_strided<kStagedEntries, Reuse::likely>(stored.columns, range);
    const auto value = load_strided<kStagedEntries, Reuse::likely>(stored.values, range);
    const auto depends_on = fetch_each<kStagedEntries>({0, seat.lanes, lower - seat.rank},
                                                       [&](int i) { return load(pivot_rows + (column[i] - a.base)); });
    bool is_long = stored.count > std::min(kStagedEntries * seat.lanes, 255);
    SPARSE_UNROLL
    for (int i = 0; i < kStagedEntries; ++i) {
      const int k = first + seat.rank + i * seat.lanes;
      shared.columns[k] = column[i];
      shared.values[k] = value[i];
      shared.pivot_rows[k] = depends_on[i];
      is_long |= depends_on[i].length > kEach * seat.lanes;
    }
    sync_wave();

    if (ballot(is_long) != 0) {
      post<kLongRowLoads>(seat, stored, index, begin, has_pivot,
                          eliminate_long<kMethod>(schedule, a, pivot_rows, stored));
    } else {
      const Row row{shared.columns + first, shared.values + first, lower, stored.count};
      post<1>(seat, row, index, begin, has_pivot, eliminate_staged(seat, row, shared.pivot_rows + first));
      sync_wave();
      for (int k = seat.rank; k < row.count; k += seat.lanes) store(stored.values + k, row.values[k]);
    }
    announce_level(schedule, own.level);
    sync_wave();
  }
};

}  // namespace sparse::incomplete
