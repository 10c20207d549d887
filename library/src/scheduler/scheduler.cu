// Making a schedule: sort the rows, pack them into tasks, and group those into stages.
#include "scheduler/scheduler.hpp"

#include "platform/handoff.cuh"
#include "primitives/select.cuh"
#include "scheduler/dependencies.cuh"

namespace sparse {
namespace {

/// The positions that one thread packs into tasks.
constexpr int kPiece = 256;

/// Rows are sorted by chunk, then by level, then with those that want most lanes first.
struct Key {
  static constexpr int kLaneBits = 3;
  static constexpr int kLaneMask = (1 << kLaneBits) - 1;

  static SPARSE_DEVICE int64_t of(int64_t level, int lane_bits) { return level << kLaneBits | (kLaneMask - lane_bits); }
  static SPARSE_DEVICE int64_t level(int64_t key) { return key >> kLaneBits; }
  static SPARSE_DEVICE int lane_bits(int64_t key) { return kLaneMask - static_cast<int>(key & kLaneMask); }
};

struct Packer {
  const int64_t* keys;
  int most_steps;

  /// As many rows of one level as fit in a wave; or several whole levels, if they are narrow.
  SPARSE_DEVICE Task task_at(int first, int end) const {
    const int64_t first_level = Key::level(keys[first]);
    const bool starts_level = first == 0 || Key::level(keys[first - 1]) != first_level;
    Task whole_levels{};
    Task task{first, 0, 0, 0, 1, 0};
    for (int64_t level = first_level; first + task.rows < end; ++task.rows) {
      const int64_t key = keys[first + task.rows];
      if (Key::level(key) != level) {
        level = Key::level(key);
        if (!starts_level || level - first_level >= most_steps) break;
        whole_levels = task;
        ++task.steps;
      }
      const int lane_bits = std::max<int>(task.lane_bits, Key::lane_bits(key));
      if ((task.rows + 1) << lane_bits > wave_size()) return task.steps > 1 ? whole_levels : task;
      task.lane_bits = static_cast<uint8_t>(lane_bits);
    }
    return task;
  }
};

Buffer<Task> pack_tasks(Context& context, const Packer& packer, int64_t rows, int64_t span) {
  const auto at_position = Buffer<Task>(context, rows).filled(0);
  Task* placed = at_position.data();
  const int64_t chunks = ceil_div(rows, span);
  const int64_t pieces = ceil_div(span, kPiece);
  for_each(context, chunks * pieces, [=] SPARSE_LAMBDA(int64_t piece) {
    const int64_t chunk_first = piece / pieces * span;
    const int64_t chunk_end = std::min(chunk_first + span, rows);
    int64_t first = chunk_first + piece % pieces * kPiece;
    const int64_t end = std::min(chunk_end, first + kPiece);
    while (first < end) {
      const Task task = packer.task_at(static_cast<int>(first), static_cast<int>(end));
      placed[first] = task;
      first += task.rows;
    }
  });
  const Selected starts(context, rows, [placed] SPARSE_LAMBDA(int64_t position) { return placed[position].rows > 0; });
  Buffer<Task> tasks(context, starts.size());
  starts.for_each(context,
                  [=, task = tasks.data()] SPARSE_LAMBDA(int64_t t, int64_t first) { task[t] = placed[first]; });
  return tasks;
}

Buffer<int32_t> find_first_tasks(Context& context, const Buffer<Task>& tasks, int64_t rows, Chunking chunking) {
  Buffer<int32_t> first_tasks(context, rows == 0 ? 1 : chunking.chunk_of(tasks.size() - 1, rows - 1) + 2);
  write_offsets(context, {first_tasks.data()}, first_tasks.size() - 1, tasks.size(), 0,
                [=, task = tasks.data()] SPARSE_LAMBDA(int64_t t) { return chunking.chunk_of(t, task[t].first); });
  return first_tasks;
}

void assign_stages(Context& context, const Buffer<Task>& tasks, const int64_t* keys, Chunking chunking) {
  const int64_t count = tasks.size();
  Task* task = tasks.data();
  const Buffer<int64_t> stages(context, count + 1);
  int64_t* stage = stages.data();
  // Marks the last task of each stage. A task of several steps is alone in its stage.
  for_each(context, count + 1, [=] SPARSE_LAMBDA(int64_t t) {
    if (t + 1 >= count) return void(stage[t] = 1);
    const int64_t level = Key::level(keys[task[t].first]);
    const int64_t chunk = chunking.chunk_of(t, task[t].first);
    const auto is_beside = [&](int64_t other) {
      return chunking.chunk_of(other, task[other].first) == chunk && Key::level(keys[task[other].first]) == level;
    };
    const int64_t rank = t + 1 - binary_search<int64_t>(0, t, is_beside);
    stage[t] = !is_beside(t + 1) || task[t].steps > 1 || task[t + 1].steps > 1 || rank * wave_size() % kStageLanes == 0;
  });
  exclusive_scan(context, stages);
  for_each(context, count, [=] SPARSE_LAMBDA(int64_t t) {
    int before = 0;
    while (before < t && stage[t - before - 1] == stage[t]) ++before;
    task[t].stage = static_cast<int32_t>(stage[t]);
    task[t].arrivals = static_cast<uint8_t>(stage[t + 1] == stage[t] ? 1 : kArrivalsPerStage - before);
  });
}

/// Fills `order`, and gives its keys.
Buffer<int64_t> sort_rows(Context& context, const Triangle& t, const Labels& levels, const uint8_t* lane_bits,
                          Chunking chunking, Buffer<int32_t>& order) {
  const int64_t chunks = ceil_div(t.a.rows, chunking.span);
  Buffer<int64_t> keys(context, t.a.rows);
  for_each(context, t.a.rows,
           [=, count = levels.count, level = levels.of_row.data(), key = keys.data(),
            row_at = order.data()] SPARSE_LAMBDA(int64_t i) {
             const int row = in_sweep_order(t, i);
             key[i] = Key::of(divide(i, chunking.span) * count + level[row], lane_bits[row]);
             row_at[i] = row;
           });
  sort_pairs(context, keys, order, bits_below(chunks * levels.count) + Key::kLaneBits);
  return keys;
}

int64_t states_for(int64_t board_bytes) { return 1 + ceil_div(board_bytes, sizeof(SweepState)); }

}  // namespace

Schedule::Schedule(Context& context, const Triangle& triangle, const Labels& levels, const Workload& workload,
                   int64_t board_bytes)
    : order_(context, triangle.a.rows), state_and_board_(context, states_for(board_bytes)) {
  reset(context, 0);
  const int64_t rows = triangle.a.rows;
  const Chunking chunking = workload.chunking;
  const Buffer<int64_t> keys = sort_rows(context, triangle, levels, workload.lane_bits, chunking, order_);
  tasks_ = pack_tasks(context, {keys.data(), workload.most_steps}, rows, chunking.span);
  first_tasks_ = find_first_tasks(context, tasks_, rows, chunking);
  if (workload.has_stages) assign_stages(context, tasks_, keys.data(), chunking);
}

ScheduleView Schedule::view() const {
  SweepState* state = state_and_board_.data();
  return {order_.data(), tasks_.data(), first_tasks_.data(), static_cast<int32_t>(order_.size()), state, state + 1};
}

void Schedule::reset(const Queue& queue, int64_t board_bytes) const {
  // A kernel, unlike a memset, overlaps the launches on either side of it.
  for_each(queue, states_for(board_bytes), [to = state_and_board_.data()] SPARSE_LAMBDA(int64_t i) {
    store_vector(reinterpret_cast<int64_t*>(to + i), Registers<int64_t, 2>{-1, -1});
  });
}

SweepState Schedule::read_state(const Queue& queue) const {
  SweepState state{};
  copy_to_host(queue.stream, &state, state_and_board_.data(), sizeof(state));
  return state;
}

}  // namespace sparse
