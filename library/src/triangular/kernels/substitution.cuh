// Substitution on the scheduler: x(i) = (alpha b(i) - the sum of a(i, j) x(j)) / a(i, i).
//
// A block keeps its latest unknowns in a window of shared memory, a ring indexed by position. Before its turn, a wave
// loads its rows, inverts their pivots, and sums every term whose unknown is not in the window. What is left for the
// turn itself, and so for each level of the critical path, is a load from the window, four multiply-adds and a store.
//
// One right-hand side passes between blocks through a mailbox. Several are cut into slabs, each a sweep of its own, and
// pass through X behind flags, so the plan does not grow with them and X may be B.
#pragma once

#include "primitives/division.cuh"
#include "scheduler/dependencies.cuh"
#include "scheduler/scheduler.cuh"
#include "triangular/problem.hpp"

namespace sparse::triangular {

/// With several right-hand sides, a lane takes this much of a row of X.
inline constexpr int kSlabBytes = 32;
/// The shared memory for a block's latest unknowns.
inline constexpr int kWindowBytes = 32 << 10;
/// A wave that lacks unknowns of other blocks polls for them only once its turn is this many stages away.
inline constexpr int kPollingLead = 8;

/// As many as have the registers they need.
constexpr int block_threads(size_t value_bytes, bool several) { return value_bytes > 8 ? 512 : several ? 768 : 1024; }

/// What is kept of a row, at its position in the schedule.
template <class Offset>
struct alignas(2 * sizeof(Offset)) RowRecord {
  Offset start;     ///< Of its dependencies.
  Offset diagonal;  ///< As in Triangle.
};

/// Up to kColumns neighbouring elements of each row of a dense matrix.
template <class T, int kColumns>
struct Slabs {
  using Slab = Registers<T, kColumns>;

  explicit Slabs(const DenseView& dense) : view(dense), aligned(dense.splits_into(kColumns, sizeof(T))) {}

  SPARSE_DEVICE Slab read(int row, int slab) const {
    const T* first = view.at<T>(0, row, slab * kColumns);
    if (kColumns > 1 && aligned) return load_vector<kColumns>(first);
    return fetch_each<kColumns>(columns_of(slab), [&](int c) { return load(first + c * view.column_stride); });
  }

  SPARSE_DEVICE void write(int row, int slab, const Slab& values) const {
    T* first = view.at<T>(0, row, slab * kColumns);
    if (kColumns > 1 && aligned) return store_vector(first, values);
    SPARSE_UNROLL
    for (int c = 0; c < kColumns; ++c) {
      if (columns_of(slab).has(c)) store(first + c * view.column_stride, values[c]);
    }
  }

  SPARSE_DEVICE StridedRange columns_of(int slab) const {
    return {0, 1, kColumns == 1 ? 1 : static_cast<int>(view.cols) - slab * kColumns};
  }

  DenseView view;
  bool aligned;
};

template <class T, class Offset, int kColumns>
struct Substitution {
  using Slab = Registers<T, kColumns>;
  using WindowSlab = Aligned<T, kColumns>;
  static constexpr int kThreads = block_threads(sizeof(T), kColumns > 1);
  static constexpr int kWindow = kWindowBytes / sizeof(Slab);
  /// The slot past the ring holds zeros, for entries that a lane does not have.
  static constexpr int kSharedBytes = kWindowBytes + std::max<int>(sizeof(Slab), 8);
  static_assert(kWindow > kStageLanes);

  ScheduleView schedule;
  const RowRecord<Offset>* records;
  const int32_t* dependencies;
  const Offset* sources;
  const T* values;
  bool upper;
  bool unit;
  bool conjugate_a;
  bool conjugate_b;
  ScalarPair<T> alpha;
  Slabs<T, kColumns> b;
  Slabs<T, kColumns> x;

  struct Row {
    int index;
    RowRecord<Offset> record;
    Offset end;
  };

  /// A lane's entries. Those that it does not have are zero, at position -1.
  struct Terms {
    Registers<int, kLaneEntries> position;
    Registers<T, kLaneEntries> value;
  };

  SPARSE_DEVICE void start() const {
    if (thread_index() == 0) shared_memory<WindowSlab>()[kWindow] = {};
  }

  SPARSE_DEVICE Row fetch(int position) const {
    return {load(schedule.order + position), load(records + position), load(&records[position + 1].start)};
  }

  SPARSE_DEVICE Offset source_of(Offset place) const { return sources ? load(sources + place) : place; }

  SPARSE_DEVICE Terms load_terms(const Row& row, const Side<Offset>& side, int first) const {
    const StridedRange range{row.record.start + first, 1, side.count - first};
    const auto position = load_strided<kLaneEntries, Reuse::likely>(dependencies, range, -1);
    const auto source = fetch_each<kLaneEntries>(range, [&](int i) { return source_of(side.place(first + i)); });
    return {position, fetch_each<kLaneEntries>(range, [&](int i) { return load(values + source[i]); })};
  }

  SPARSE_DEVICE void subtract(Slab& sum, T value, const Slab& unknown) const {
    SPARSE_UNROLL
    for (int c = 0; c < kColumns; ++c) sum[c] = minus_product(sum[c], conjugate_if(conjugate_a, value), unknown[c]);
  }

  /// Subtracts the terms before position `limit`, whose unknowns other blocks publish in device memory.
  SPARSE_DEVICE void subtract_posted(Slab& sum, const Terms& terms, int limit, const Turn& turn, int idle_until) const {
    const auto wanted = map(terms.position, [=](int position) { return position < limit ? position : -1; });
    const auto await = [&](const auto& board) {
      Awaited awaited(board, wanted);
      if (ballot(awaited.is_missing()) != 0) {
        turn.wait_for(idle_until);
        awaited.wait();
      }
      return awaited.items;
    };
    Registers<Slab, kLaneEntries> unknowns;
    if constexpr (kColumns == 1) {
      unknowns = bit_cast<decltype(unknowns)>(await(Mailbox<T>(schedule)));
    } else {
      const auto rows = map(wanted, [&](int position) { return position >= 0 ? load(schedule.order + position) : -1; });
      await(Flags(schedule, turn.copy));
      acquire_fence();
      unknowns = map(rows, [&](int row) { return row >= 0 ? x.read(row, turn.copy) : Slab{}; });
    }
    SPARSE_UNROLL
    for (int i = 0; i < kLaneEntries; ++i) subtract(sum, choose(wanted[i] >= 0, terms.value[i], T{}), unknowns[i]);
  }

  SPARSE_DEVICE void run(const Turn& turn, const Row& row) const {
    const Seat seat(turn.task);
    const Offset diagonal = row.record.diagonal;
    const auto side =
        Side<Offset>::beside(diagonal, upper, seat.active ? static_cast<int>(row.end - row.record.start) : 0);
    Terms near = load_terms(row, side, seat.rank * kLaneEntries);
    const T pivot = unit || !seat.leads() ? one<T>() : diagonal < 0 ? T{} : load(values + source_of(diagonal));
    const T factor = alpha.get().first;
    Slab rest = seat.leads() && !is_zero(factor) ? b.read(row.index, turn.copy) : Slab{};
    rest = map(rest, [&](T value) { return factor * conjugate_if(conjugate_b, value); });

    // A row that its lanes cannot hold has the wave to itself. Its farthest entries are usually known first.
    const int held = kLaneEntries * wave_size();
    for (int far = (shuffle(side.count, 0) - 1) / held * held; far > 0; far -= held)
      subtract_posted(rest, load_terms(row, side, far + seat.rank * kLaneEntries), INT32_MAX, turn, -1);

    // Waiting for several columns takes long enough to hide the pivot's inversion. One column's wait is delayed by it.
    Divider<T> divider(kColumns > 1 ? conjugate_if(conjugate_a, pivot) : one<T>());

    // The other tasks of the stage may overwrite the oldest slots of the ring.
    const int oldest = std::max(turn.chunk_first, turn.task.first - (kWindow - kStageLanes));
    subtract_posted(rest, near, oldest, turn, turn.task.stage - kPollingLead);
    rest = group_sums(rest, seat.lanes);
    if (seat.rank != 0) rest = {};
    if constexpr (kColumns == 1) divider = Divider<T>(conjugate_if(conjugate_a, pivot));

    // The entries in the window are next to the diagonal, so few of a row's lanes have any.
    WindowSlab* window = shared_memory<WindowSlab>();
    Registers<const WindowSlab*, kLaneEntries> slot;
    bool uses_window = false;
    SPARSE_UNROLL
    for (int i = 0; i < kLaneEntries; ++i) {
      const bool inside = near.position[i] >= oldest;
      slot[i] = window + pin(inside ? near.position[i] & (kWindow - 1) : kWindow);
      near.value[i] = choose(inside, near.value[i], T{});
      uses_window |= inside;
    }
    int busy_lanes = 1;
    while (busy_lanes < seat.lanes && ballot(uses_window && seat.rank >= busy_lanes) != 0) busy_lanes *= 2;
    WindowSlab* own_slot = window + pin(seat.position & (kWindow - 1));

    // Each step makes one more level right; the rows of later levels compute junk until then. With the wait and the
    // arrival inside the loop, the compiler does everything else outside the turn.
    const StageBarrier::Arrival arrival = turn.arrival();
    Slab result{};
    SPARSE_NO_UNROLL
    for (int steps = pin(int{turn.task.steps}); steps > 0; --steps) {
      if (steps == turn.task.steps) turn.wait();
      result = rest;
      SPARSE_UNROLL
      for (int i = kLaneEntries - 1; i >= 0; --i) subtract(result, near.value[i], WindowSlab(*slot[i]));
      result = group_sums(result, busy_lanes);
      result = map(result, [&](T sum) { return divider.quotient(sum); });
      sync_wave();
      if (seat.leads()) *own_slot = {result};
      arrival.arrive(steps == 1);
    }

    if (!seat.leads()) return;
    if constexpr (kColumns == 1) Mailbox<T>(schedule).post(seat.position, result[0]);
    x.write(row.index, turn.copy, result);
    if constexpr (kColumns > 1) Flags(schedule, turn.copy).post(seat.position);
    if (is_zero(pivot)) report_pivot(schedule, row.index, diagonal < 0 ? SPARSE_PIVOT_MISSING : SPARSE_PIVOT_ZERO);
  }
};

}  // namespace sparse::triangular
