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

/// What an operation tells the scheduler about its cost.
struct Workload {
  const uint8_t* lane_bits;  ///< Each row wants 2^lane_bits lanes, which is at most a wave.
  int threads;               ///< In a block.
  int most_steps = 1;
  /// The lanes' worth of rows that a block gets through while one result crosses to another block; 0 for an
  /// operation that hands nothing on within a block, and so has no stages.
  int64_t lanes_per_crossing = 0;
  int64_t extra_lanes = 0;  ///< What rows that want more than a wave are worth.
};

/// What every sweep starts from, with all bits set.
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
  void* board;  ///< Where blocks leave what others wait for.
};

class Schedule {
 public:
  Schedule() = default;
  /// Waits for the stream.
  Schedule(Context& context, const Triangle& triangle, const Labels& levels, const Workload& workload,
           int64_t board_bytes);

  const char* name() const { return by_level_ ? "level-chunks" : "row-chunks"; }
  int64_t chunks() const { return first_tasks_.size() - 1; }

  ScheduleView view() const;

  /// Readies the state, and so much of the board, for a sweep.
  void reset(const Queue& queue, int64_t board_bytes) const;
  /// Waits for the stream.
  SweepState read_state(const Queue& queue) const;

 private:
  bool by_level_ = false;
  Buffer<int32_t> order_;
  Buffer<Task> tasks_;
  Buffer<int32_t> first_tasks_;
  Buffer<SweepState> state_and_board_;
};

}  // namespace sparse
