// The dependency scheduler: runs a triangle's rows in one kernel, each after those it depends on.
//
// Time is levels times the latency of handing a result on, and that is ten times shorter within a block than between
// blocks. So the rows are cut into contiguous chunks, one a block, and each chunk is put in order of level.
// Dependencies never lead to a later chunk, so a path through any number of levels leaves its block at most once a
// chunk. Where levels are few or wide, or an operation hands everything on through device memory, all rows are put in
// order of level first and that order is cut.
//
// A row's place in the whole order is its position. A task is a run of positions that one wave takes, and a stage is a
// run of tasks that do not depend on each other. A block's waves take its tasks in turn, far enough ahead of the
// current stage to have their loads done when it reaches them.
#pragma once

#include "scheduler/dependencies.hpp"
#include "sparse/triangular.h"

namespace sparse {

struct alignas(16) Task {
  int32_t first;  ///< Its first position.
  int32_t stage;
  uint8_t rows;
  uint8_t lane_bits;  ///< Each row has 2^lane_bits lanes.
  uint8_t steps;      ///< The levels that its rows span.
  uint8_t arrivals;   ///< Its count at the stage barrier. Those of a stage's tasks add up to kArrivalsPerStage.
};

/// The most lanes that the tasks of a stage have in all, and so the most positions.
inline constexpr int kStageLanes = 512;

/// How the rows are dealt out to blocks.
struct Chunking {
  /// Each block takes `span` consecutive rows.
  static Chunking by_rows(int64_t span) { return {std::max<int64_t>(span, 1), 0}; }
  /// All the rows are sorted by level, and each block takes so many tasks of that order.
  static Chunking by_levels(int64_t rows, int64_t tasks) { return {std::max<int64_t>(rows, 1), tasks}; }

  constexpr int64_t chunk_of(int64_t task, int64_t position) const {
    return tasks > 0 ? task / tasks : position / span;
  }

  int64_t span;
  int64_t tasks;
};

/// What an operation asks of a schedule.
struct Workload {
  const uint8_t* lane_bits;  ///< Each row wants 2^lane_bits lanes, which is at most a wave.
  Chunking chunking;
  int most_steps = 1;       ///< The most levels in a task.
  bool has_stages = false;  ///< Whether waves pass results to each other within a block.
};

/// What a sweep, which is one run of the schedule, keeps in device memory. It starts with all bits set.
struct alignas(16) SweepState {
  uint64_t pivot;  ///< The least of the reports; see pivots.cuh.
  int32_t ticket;
  int32_t level;  ///< The highest that has been announced.
};

struct ScheduleView {
  const int32_t* order;  ///< The row at each position.
  const Task* tasks;
  const int32_t* first_tasks;  ///< Of each chunk, and the end of the last.
  int32_t rows;
  SweepState* state;
  void* board;  ///< The device memory in which blocks publish results that other blocks poll for.
};

class Schedule {
 public:
  Schedule() = default;
  /// Waits for the stream.
  Schedule(Context& context, const Triangle& triangle, const Labels& levels, const Workload& workload,
           int64_t board_bytes);

  int64_t chunks() const { return first_tasks_.size() - 1; }

  ScheduleView view() const;

  /// Readies the state, and so much of the board, for a sweep.
  void reset(const Queue& queue, int64_t board_bytes) const;
  /// Waits for the stream.
  SweepState read_state(const Queue& queue) const;

 private:
  Buffer<int32_t> order_;
  Buffer<Task> tasks_;
  Buffer<int32_t> first_tasks_;
  Buffer<SweepState> state_and_board_;
};

struct PivotReport {
  static constexpr int kCauseBits = 3;

  int64_t row;
  sparse_pivot_cause cause;

  /// So that the least has the lowest row.
  constexpr uint64_t packed() const { return static_cast<uint64_t>(row) << kCauseBits | cause; }
};

/// Reports the rows that have no diagonal entry, as a sweep would.
void report_missing_pivots(const Queue& queue, const Schedule& schedule, const Triangle& triangle);

}  // namespace sparse
