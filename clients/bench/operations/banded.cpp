// The banded solvers' bench functions. They solve in place, and are checked by their backward error.
#include <fmt/format.h>

#include "bench/baselines/cusparse.hpp"

namespace client::bench {
namespace {

constexpr double kMostBackwardError = 50;

/// Replaces the diagonals by those of a matrix, for every system.
void take_diagonals(reference::Banded& a, const Problem& problem, int64_t copies) {
  const Pattern& p = problem.pattern;
  if (p.rows != p.cols)
    throw std::runtime_error(fmt::format("{} is {} x {}, not square", problem.name, p.rows, p.cols));
  for (Values& diagonal : a.diagonals) diagonal = constant_values(problem.types.matrix, p.rows * copies, 0);
  for (int64_t row = 0; row < p.rows; ++row) {
    for (int64_t k = p.offsets[row]; k < p.offsets[row + 1]; ++k) {
      int64_t offset = p.columns[k] - row;
      if (a.periodic && std::abs(offset) > 1) offset += offset > 0 ? -p.rows : p.rows;
      if (std::abs(offset) > a.half())
        throw std::runtime_error(
            fmt::format("{} has an entry outside the band, at ({}, {})", problem.name, row + 1, p.columns[k] + 1));
      for (int64_t copy = 0; copy < copies; ++copy)
        a.diagonals[offset + a.half()].set(copy * p.rows + row, problem.values[k]);
    }
  }
}

reference::Banded systems_for(const Problem& problem, const Settings& settings) {
  const bool shared = settings.function.systems == Systems::shared;
  const int half = settings.function.kind == Kind::pentadiagonal ? 2 : 1;
  const int64_t rows = problem.pattern.rows;
  const int64_t systems = problem.dense ? problem.dense->cols : shared ? settings.columns : settings.batch_count;
  require_room_for_dense(rows, systems * (shared ? 1 : 2 * half + 2));
  reference::Banded a = reference::random_banded(problem.types.matrix, half, rows, systems, shared, 3 * half + 1);
  a.periodic = settings.periodic;
  if (problem.pattern.cols > 0) take_diagonals(a, problem, shared ? 1 : systems);
  if (problem.dense) a.b = problem.dense->values;
  // cuSPARSE wants zeros in the ends that lie outside the matrix.
  for (int64_t first = 0; first < a.diagonals[0].size() && !a.periodic; first += rows) {
    for (int offset = 1; offset <= half; ++offset) {
      for (int64_t i = 0; i < std::min<int64_t>(offset, rows); ++i) {
        a.diagonals[half - offset].set(first + i, 0);
        a.diagonals[half + offset].set(first + rows - 1 - i, 0);
      }
    }
  }
  return a;
}

}  // namespace

Case bench_banded(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output) {
  const sparse_type type = problem.types.matrix;
  const Function& function = settings.function;
  if (settings.op != SPARSE_OP_NONE) throw std::runtime_error(function.name + " has no transposed form");
  if (settings.periodic && function.kind == Kind::pentadiagonal)
    throw std::runtime_error(function.name + " has no periodic form");
  const reference::Banded a = systems_for(problem, settings);
  const bool interleaved = function.systems == Systems::interleaved;
  const DeviceBanded system(type, a, {a.rows, a.systems, interleaved ? SPARSE_ORDER_ROW : SPARSE_ORDER_COLUMN},
                            interleaved ? settings.interleaved_method : function.method);

  std::vector<const DeviceArray*> arrays = {&system.x.array()};
  for (const DeviceDense& diagonal : system.diagonals) arrays.push_back(&diagonal.array());
  const Snapshot before(stream, arrays);
  const Handle handle = make_handle(stream);
  const auto mismatch = [&] {
    const double error = reference::backward_error(type, a, system.x.read());
    return error <= kMostBackwardError ? "" : fmt::format("the backward error is {:.3g} epsilon", error);
  };
  const auto make = [&] { return system.plan(handle); };
  const auto call = [&](sparse_plan plan) { return system.solve(handle, plan); };
  Case result = measure(stream, problem, settings,
                        {.flops = (a.half() == 1 ? 8 : 19) * (element_info(type).is_complex() ? 4 : 1) * a.b.size(),
                         .bytes = 2 * arrays[0]->bytes() + std::ssize(system.diagonals) * arrays[1]->bytes(),
                         .handle = handle.get(),
                         .ours = [&] { return planned(settings, make, call); },
                         .theirs = [&] { return cusparse_banded(stream, system, function.systems); },
                         .restore = [&] { before.restore(); },
                         .mismatch = mismatch,
                         .output = [&] { write_dense(output, system.x); }});
  result.cols = a.systems;
  result.nnz = std::ssize(system.diagonals) * a.diagonals[0].size();
  return result;
}

}  // namespace client::bench
