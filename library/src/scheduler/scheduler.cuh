// Running a schedule; scheduler.hpp has the idea.
//
// It cannot deadlock. Blocks take chunks by ticket, and a task depends only on earlier positions, so the first task
// that is unfinished belongs to a block that is running, is the next for its wave, and has nothing to wait for.
#pragma once

#include "platform/handoff.cuh"
#include "primitives/lanes.cuh"
#include "scheduler/scheduler.hpp"

namespace sparse {

/// A lane's place among those that share a row of a task. Lanes that are left over follow the last row, idle.
struct Seat {
  SPARSE_DEVICE explicit Seat(const Task& task)
      : lanes(1 << task.lane_bits),
        rank(lane_index() & (lanes - 1)),
        active(lane_index() >> task.lane_bits < task.rows),
        position(task.first + std::min(lane_index() >> task.lane_bits, task.rows - 1)) {}

  SPARSE_DEVICE bool leads() const { return active && rank == 0; }

  int lanes;
  int rank;
  bool active;
  int position;
};

/// A task as the wave that runs it sees it.
struct Turn {
  Task task;
  int chunk_first;  ///< The chunk's first position.
  int first_stage;  ///< And its first stage.
  int copy;         ///< Which of several independent sweeps the block belongs to.
  StageBarrier barrier;

  /// Waits for an earlier stage, if that is in this chunk. Those beyond kStageReach ended before the wave's last turn.
  SPARSE_DEVICE void wait_for(int stage) const {
    if (stage >= std::max(first_stage, task.stage - kStageReach)) barrier.wait(stage - first_stage);
  }
  SPARSE_DEVICE void wait() const { wait_for(task.stage - 1); }

  /// The wave must arrive once, after wait().
  SPARSE_DEVICE StageBarrier::Arrival arrival() const {
    return barrier.arrival(task.stage - first_stage, task.arrivals);
  }
};

// In chunks of levels, thousands of waves may be ahead of the finished rows, and their polling would slow down the few
// whose turn it is. So every task announces its level, and the others sleep until that comes near.

SPARSE_DEVICE void announce_level(const ScheduleView& schedule, int level) {
  if (lane_index() == 0 && level > atomic_load(&schedule.state->level)) atomic_max(&schedule.state->level, level);
}

SPARSE_DEVICE void sleep_until_level(const ScheduleView& schedule, int level) {
  constexpr int kNanosecondsPerLevel = 250;
  constexpr int kMostLevels = 64;
  for (int left = 0; lane_index() == 0 && (left = level - atomic_load(&schedule.state->level)) > 0;)
    sleep_about(std::min(left, kMostLevels) * kNanosecondsPerLevel);
  sync_wave();
}

/// ScheduleView::board as ready flags: a bit for each index and copy, cleared once that result has been written.
struct Flags {
  using Item = uint32_t;
  static constexpr int kPerWord = 32;

  SPARSE_DEVICE Flags(const ScheduleView& schedule, int copy)
      : words(static_cast<uint32_t*>(schedule.board) + int64_t{copy / kPerWord} * schedule.rows),
        bit(1U << copy % kPerWord) {}

  SPARSE_DEVICE Item blank() const { return bit; }
  SPARSE_DEVICE bool is_blank(Item word) const { return (word & bit) != 0; }
  SPARSE_DEVICE Item read(int i) const { return load_relaxed(words + i); }

  /// The reader follows with acquire_fence.
  SPARSE_DEVICE void post(int i) const {
    release_fence();
    atomic_add(words + i, -bit);
  }

  uint32_t* words;
  uint32_t bit;
};

/// ScheduleView::board as a value for each index. The value is its own ready flag, so reading it takes one load and no
/// fence. Until it is posted it is blank: the NaN with all bits set, in either part of a complex number.
template <class T>
struct Mailbox {
  using Item = T;
  using Bits = Word<sizeof(RealOf<T>)>;
  static constexpr int kParts = sizeof(T) / sizeof(Bits);
  using Parts = Registers<Bits, kParts>;
  static constexpr Bits kBlank = ~Bits{0};

  SPARSE_DEVICE explicit Mailbox(const ScheduleView& schedule) : words(static_cast<Bits*>(schedule.board)) {}

  SPARSE_DEVICE T blank() const {
    return bit_cast<T>(generate<kParts>([](int) { return kBlank; }));
  }
  SPARSE_DEVICE bool is_blank(T value) const {
    const auto parts = bit_cast<Parts>(value);
    return parts[0] == kBlank || parts[kParts - 1] == kBlank;
  }
  SPARSE_DEVICE T read(int64_t i) const {
    return bit_cast<T>(generate<kParts>([&](int part) { return load_relaxed(words + i * kParts + part); }));
  }

  /// A result that looks blank becomes another NaN.
  SPARSE_DEVICE void post(int64_t i, T value) const {
    const auto parts = bit_cast<Parts>(value);
    SPARSE_UNROLL
    for (int part = 0; part < kParts; ++part)
      store_relaxed(words + i * kParts + part, parts[part] == kBlank ? kBlank >> 1 : parts[part]);
  }

  Bits* words;
};

/// The items of a board that a lane waits for. Those with a negative index are zero, and are not waited for.
template <class Board, int kCount>
struct Awaited {
  SPARSE_DEVICE Awaited(const Board& from, const Registers<int, kCount>& wanted)
      : board(from),
        indices(wanted),
        items(map(wanted, [&](int i) { return choose(i >= 0, from.blank(), typename Board::Item{}); })) {
    poll();
  }

  SPARSE_DEVICE void poll() {
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (board.is_blank(items[i])) items[i] = board.read(indices[i]);
    }
  }

  SPARSE_DEVICE bool is_missing() const {
    bool missing = false;
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) missing |= board.is_blank(items[i]);
    return missing;
  }

  /// The whole wave polls until the lanes that `need` theirs have them.
  SPARSE_DEVICE void wait(bool need = true) {
    for (; ballot(need && is_missing()) != 0; poll()) poll_again();
  }

  Board board;
  Registers<int, kCount> indices;
  Registers<typename Board::Item, kCount> items;
};

/// Work::fetch(position) loads what run(turn, fetched) starts from, a turn ahead. Work::start() readies the block's
/// Work::kSharedBytes, which come first in shared memory.
template <class Work>
struct ScheduledKernel {
  static constexpr int kThreads = Work::kThreads;
  static constexpr int kBlocksPerMultiprocessor = blocks_to_fit<Work>();
  static constexpr int kSharedBytes = Work::kSharedBytes + kStageBarrierBytes + sizeof(int);
  static_assert(kThreads > 32 && kThreads / 32 <= kStageReach);
  static_assert(kStageLanes / 32 <= kArrivalsPerStage && Work::kSharedBytes % 8 == 0);

  Work work;
  int copies;

  SPARSE_DEVICE void operator()(int64_t) const {
    const ScheduleView& schedule = work.schedule;
    std::byte* shared = shared_memory<std::byte>() + Work::kSharedBytes;
    int* ticket = reinterpret_cast<int*>(shared + kStageBarrierBytes);
    if (thread_index() == 0) *ticket = atomic_add(&schedule.state->ticket, 1) + 1;
    work.start();
    const StageBarrier barrier(shared);

    const int chunk = *ticket / copies;
    const Task* tasks = schedule.tasks + schedule.first_tasks[chunk];
    const int count = schedule.first_tasks[chunk + 1] - schedule.first_tasks[chunk];
    const int waves = kThreads / wave_size();
    const auto task_at = [&](int t) { return load(tasks + std::min(t, count - 1)); };
    int t = shuffle(thread_index() / wave_size(), 0);  // Tells the compiler that the wave stays together.
    Turn turn{task_at(t), tasks->first, tasks->stage, *ticket % copies, barrier};
    Task next = task_at(t + waves);
    auto fetched = work.fetch(Seat(turn.task).position);
    for (; t < count; t += waves) {
      const Task after_next = task_at(t + 2 * waves);
      const auto fetched_next = work.fetch(Seat(next).position);
      work.run(turn, fetched);
      turn.task = next;
      next = after_next;
      fetched = fetched_next;
    }
  }
};

/// Blanks so much of the board, and runs `copies` independent sweeps side by side.
template <class Work>
void sweep(const Queue& queue, const Schedule& schedule, const Work& work, int64_t board_bytes, int copies = 1) {
  using Kernel = ScheduledKernel<Work>;
  schedule.reset(queue, board_bytes);
  launch(queue, schedule.chunks() * copies, Kernel::kSharedBytes, Kernel{work, copies});
}

SPARSE_DEVICE void report_pivot(const ScheduleView& schedule, int row, sparse_pivot_cause cause) {
  const uint64_t report = PivotReport{row, cause}.packed();
  if (report < atomic_load(&schedule.state->pivot)) atomic_min(&schedule.state->pivot, report);
}

}  // namespace sparse
