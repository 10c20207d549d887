// The candidates that run substitution.cuh, which differ in how they deal the rows out to blocks (scheduler.hpp).
#include "triangular/kernels/substitution.cuh"

#include <cmath>

#include "primitives/algorithms.hpp"
#include "primitives/entry_loop.cuh"

namespace sparse::triangular {
namespace {

/// The most levels that one wave takes in a task.
constexpr int kMostSteps = 8;

struct Sweep final : Executor {
  Sweep(Context& context, const Problem& problem, Chunking chunking)
      : upper(problem.triangle.upper),
        unit(problem.unit),
        wide(problem.triangle.a.offsets.wide || problem.sources.wide),
        sources(problem.sources.data) {
    schedule = Schedule(context, problem.triangle, problem.levels, {problem.lane_bits, chunking, kMostSteps, true},
                        problem.triangle.a.rows * info(problem.type).bytes);
    wide ? list_dependencies<int64_t>(context, problem.triangle)
         : list_dependencies<int32_t>(context, problem.triangle);
  }

  template <class Offset>
  void list_dependencies(Context& context, const Triangle& t) {
    const int64_t rows = t.a.rows;
    const int32_t* order = schedule.view().order;
    const Buffer<int32_t> positions(context, rows);
    const Buffer<int64_t> starts(context, rows + 1);
    int32_t* position_of = positions.data();
    int64_t* start = starts.data();
    for_each(context, rows + 1, [=] SPARSE_LAMBDA(int64_t position) {
      start[position] = position < rows ? side_of(t, order[position]).count : 0;
      if (position < rows) position_of[order[position]] = static_cast<int32_t>(position);
    });
    exclusive_scan(context, starts);

    Buffer<RowRecord<Offset>> made(context, rows + 1);
    RowRecord<Offset>* record = made.data();
    for_each(context, rows + 1, [=] SPARSE_LAMBDA(int64_t position) {
      const int64_t diagonal = position < rows ? load(t.diagonal, order[position]) : 0;
      record[position] = {static_cast<Offset>(start[position]), static_cast<Offset>(diagonal)};
    });
    records = Bytes(std::move(made));

    dependencies = Buffer<int32_t>(context, starts.read(rows));
    EntryLoop(context, {.rows = rows, .cols = rows, .nnz = dependencies.size(), .offsets = {start, true}})
        .for_each([=, dependency = dependencies.data()] SPARSE_LAMBDA(int64_t position, int64_t k) {
          const RowRecord<Offset> row = record[position];
          const Offset place = Side<Offset>::beside(row.diagonal, t.upper, 0).place(static_cast<int>(k - row.start));
          dependency[k] = position_of[column_of(t.a, place)];
        });
  }

  template <class T, class Offset, int kColumns>
  void solve_slabs(const Queue& queue, const Operands& o) const {
    using Work = Substitution<T, Offset, kColumns>;
    // The board is sized as a mailbox, and as flags has room for this many columns at a time.
    const auto* rows = reinterpret_cast<const RowRecord<Offset>*>(records.data());
    const auto* places = static_cast<const Offset*>(sources);
    const auto* values = static_cast<const T*>(o.values);
    constexpr int64_t kMostColumns = 8 * sizeof(T) * kColumns;
    for (int64_t member = 0; member < o.x.count; ++member) {
      for (int64_t first = 0; first < o.x.cols; first += kMostColumns) {
        const int64_t columns = std::min(kMostColumns, o.x.cols - first);
        const auto part_of = [&](const DenseView& d) {
          return Slabs<T, kColumns>(
              {{d.rows, columns, 1, d.row_stride, d.column_stride, 0}, d.at<T>(member, 0, first)});
        };
        const Work work{schedule.view(), rows,          dependencies.data(), places,       values,      upper, unit,
                        o.conjugate_a,   o.conjugate_b, o.scalars,           part_of(o.b), part_of(o.x)};
        const int64_t slabs = ceil_div(columns, kColumns);
        const auto board_bytes = kColumns == 1 ? sizeof(T) : ceil_div(slabs, Flags::kPerWord) * sizeof(Flags::Item);
        sweep(queue, schedule, work, o.x.rows * static_cast<int64_t>(board_bytes), static_cast<int>(slabs));
      }
    }
  }

  void run(const Queue& queue, const Operands& operands) const override {
    if (operands.x.rows == 0) return;
    with_types<kUniformTypes>(operands.type, [&]<class Types>(Types) {
      using T = typename Types::Matrix;

      const auto with_offsets = [&]<class Offset>(Offset) {
        operands.x.cols == 1 ? solve_slabs<T, Offset, 1>(queue, operands)
                             : solve_slabs<T, Offset, kSlabBytes / sizeof(T)>(queue, operands);
      };
      wide ? with_offsets(int64_t{}) : with_offsets(int32_t{});
    });
  }

  bool upper;
  bool unit;
  bool wide;
  const void* sources;
  Bytes records;                 ///< A RowRecord for each position, and one more.
  Buffer<int32_t> dependencies;  ///< Their positions, row after row, and in each from the diagonal outwards.
};

int threads_of(const Problem& problem) { return block_threads(info(problem.type).bytes, false); }

/// How many times a mean level fills the device.
int64_t rounds_of(const Problem& problem) {
  return problem.lanes / std::max<int64_t>(problem.levels.count, 1) / problem.device.multiprocessors /
         threads_of(problem);
}

/// With c chunks of rows, a solve pays for c crossings and for a c-th of the work. This is the best c.
int64_t count_row_chunks(const Problem& problem) {
  const Policy& policy = problem.policy;
  const int64_t work = (problem.lanes + policy.lanes_per_long_entry * problem.long_entries) / policy.lanes_per_crossing;
  return std::clamp<int64_t>(std::llround(std::sqrt(work)), 1, problem.device.multiprocessors);
}

}  // namespace

Candidate row_chunks() {
  return {"row-chunks", Serves::both,
          [](const Problem& problem) -> std::optional<Estimate> {
            return rounds_of(problem) == 0 ? Estimate{static_cast<double>(count_row_chunks(problem))} : kUnsuited;
          },
          [](Context& context, const Problem& problem) -> Candidate::Built {
            const int64_t span = ceil_div(problem.triangle.a.rows, count_row_chunks(problem));
            return std::make_unique<Sweep>(context, problem, Chunking::by_rows(span));
          }};
}

Candidate level_chunks() {
  return {"level-chunks", Serves::both,
          [](const Problem& problem) -> std::optional<Estimate> {
            return Estimate{static_cast<double>(problem.policy.crossings_per_level * problem.levels.count)};
          },
          [](Context& context, const Problem& problem) -> Candidate::Built {
            const int64_t rounds = std::clamp<int64_t>(rounds_of(problem), 1, problem.policy.most_rounds);
            const int64_t tasks = rounds * threads_of(problem) / problem.device.wave_size;
            return std::make_unique<Sweep>(context, problem, Chunking::by_levels(problem.triangle.a.rows, tasks));
          }};
}

}  // namespace sparse::triangular
