// The CSR kernel's analysis and launcher.
#include "spmm/rows.cuh"

#include <bit>

#include "core/entry.hpp"
#include "primitives/indices.hpp"

namespace sparse::spmm {
namespace {

/// The widest vector of any type, to which the sums of pieces are padded.
constexpr int kWidestVector = 8;
int64_t pitch_of(const Operands& o) { return ceil_div(o.c.cols, kWidestVector) * kWidestVector; }

/// A group has at least as many lanes as a batch has entries.
int lanes_for(const Operands& o, int width, int fewest, int most) {
  return static_cast<int>(
      std::bit_ceil<uint64_t>(std::max<int64_t>(std::min<int64_t>(ceil_div(o.c.cols, width), most), fewest)));
}

template <class Types, class Partial, int kWidth, bool kCommon, RowShape kShape>
void launch_rows(const Queue& queue, const CsrPattern& a, const RowSchedule& schedule, const Operands& o) {
  using Kernel = RowKernel<Types, Partial, kWidth, kCommon, kShape>;
  const Device& device = queue.device;
  const SegmentView segments(a, Partial::kPicks ? schedule.segments_to_pick : schedule.segments);
  const int lanes = lanes_for(o, kWidth, kShape.batch, schedule.most_lanes);
  const int team = std::min(lanes << schedule.group_bits, device.wave_size);
  const int teams = kShape.threads / team;
  const int64_t slabs = ceil_div(o.c.cols, kWidth * lanes);
  const int64_t turns = o.members() * slabs * ceil_div(a.rows + segments.chunks, teams) /
                        (kWavesOfBlocks * kShape.blocks * device.multiprocessors);
  const int tasks = teams * static_cast<int>(std::clamp<int64_t>(turns, 1, std::min(kMostTasksEach, team)));
  const int64_t piece_blocks = ceil_div(segments.chunks, tasks);
  const int64_t down = piece_blocks + ceil_div(a.rows, tasks);
  const PieceSums<Partial> piece_sums{reinterpret_cast<Partial*>(schedule.piece_sums.data()), segments.chunks,
                                      pitch_of(o)};
  launch(queue, o.members() * slabs * down, sizeof(typename Kernel::Shared),
         Kernel{Product<Types>(o, kCommon ? kWidth : 0, a), segments, piece_sums, lanes, team,
                std::countr_zero<unsigned>(team), tasks, piece_blocks, Divisor(down), Divisor(slabs),
                schedule.is_planned ? 0 : piece_blocks});

  using Join = JoinKernel<Types, Partial>;
  const int64_t most = ceil_div(o.members() * std::min(a.rows, segments.chunks) * o.c.cols, Join::kThreads);
  const int64_t blocks = std::min<int64_t>(most, Join::kBlocksPerMultiprocessor * device.multiprocessors);
  launch(queue, blocks, 0,
         Join{Product<Types>(o, 0, a), segments, piece_sums, blocks * Join::kThreads, schedule.is_planned});
}

/// The lanes that a row takes, in all its slabs.
int64_t threads_for(const Operands& o, const RowSchedule& schedule, int width) {
  const int lanes = lanes_for(o, width, kNarrowShape.batch, schedule.most_lanes);
  return ceil_div(o.c.cols, width * lanes) * lanes;
}

template <class Types, class Partial, int kWidth>
void launch_for(const Queue& queue, const CsrPattern& a, const RowSchedule& schedule, const Operands& o) {
  constexpr int kNarrow = std::min(kWidth, 4);
  const bool common = o.b.splits_into(kWidth, sizeof(typename Types::Input)) && a.nnz < INT64_C(0xff000000);
  // With a spare column for each lane, columns that just pass a power of two need not take twice the lanes.
  if constexpr (kNarrow > 1 && kNarrow * sizeof(Partial) == 16) {
    const int64_t spared = threads_for(o, schedule, kNarrow + 1) * (kNarrow + 1);
    const bool beats_vectors = !o.c.has_consecutive_rows() && kWidth == kNarrow && o.c.cols <= kMostSpareColumns;
    if (spared < threads_for(o, schedule, kNarrow) * kNarrow && (!common || beats_vectors || queue.only_loads())) {
      launch_rows<Types, Partial, kNarrow + 1, false, kSpareColumnShape>(queue, a, schedule, o);
      if (!queue.only_loads()) return;
    }
  }
  // A later call may come with a B at an odd address.
  if (!common || queue.only_loads())
    launch_rows<Types, Partial, kNarrow, false, narrow_shape(kNarrow * sizeof(Partial))>(queue, a, schedule, o);
  if (!common && !queue.only_loads()) return;
  if constexpr (!Partial::kPicks && !kIsComplex<typename Types::Compute>) {
    if (schedule.wide) return launch_rows<Types, Partial, kWidth, true, kWideShape>(queue, a, schedule, o);
  }
  if constexpr (kWidth * sizeof(Partial) <= 16) {
    if (schedule.segments.pieces.size() == 0)
      return launch_rows<Types, Partial, kWidth, true, kEvenShape>(queue, a, schedule, o);
  }
  launch_rows<Types, Partial, kWidth, true, narrow_shape(kWidth * sizeof(Partial))>(queue, a, schedule, o);
}

/// Of a sample of the entries, the share whose column the next row has too.
double share_in_next_row(Context& context, const CsrPattern& a) {
  constexpr int64_t kSamples = 1024;
  const int64_t found = reduce<Reduction::sum>(context, kSamples, [a] SPARSE_LAMBDA(int64_t i) {
    const int64_t row = i * 2654435761 % (a.rows - 1);  // Even steps could all meet the edge of a grid.
    const int64_t first = row_begin(a, row);
    const int64_t next = row_begin(a, row + 1);
    const int64_t end = row_begin(a, row + 2);
    if (first == next) return false;
    const int64_t column = column_of(a, first + i % (next - first));
    const int64_t k = binary_search(next, end, [&](int64_t t) { return column_of(a, t) >= column; });
    return k < end && column_of(a, k) == column;
  });
  return static_cast<double>(found) / kSamples;
}

}  // namespace

RowSchedule schedule_rows(Context& context, const CsrPattern& a, const Operands& o, std::optional<int64_t> longest_row,
                          bool picks) {
  const Device& device = context.device;
  const TypeCombination& types = kSpmmTypes[o.types];
  const int width = vector_width(info(types.input).bytes);
  const int64_t vectors = ceil_div(o.c.cols, width);
  const int64_t mean = a.nnz / a.rows;
  const int64_t busy = int64_t{kBusyThreads} * device.multiprocessors;
  RowSchedule schedule;
  schedule.is_planned = longest_row.has_value();
  schedule.most_lanes = o.c.has_consecutive_rows() ? kMostLanes : lanes_by_columns(mean);
  const int lanes = lanes_for(o, width, kNarrowShape.batch, schedule.most_lanes);
  const int64_t row_threads = o.members() * threads_for(o, schedule, width);
  const int chunk = a.nnz >= kShortestChunk * busy / row_threads ? 2 * kShortestChunk : kShortestChunk;
  const Teams teams = choose_teams(
      device, a, {row_threads, kNarrowShape.batch, device.wave_size / lanes, chunk, kTolerableChunks}, longest_row);
  schedule.group_bits = teams.group_bits;

  // Large blocks pay where rows share much with the hundreds around them, but little with the next.
  const int64_t threads = o.members() * a.rows * vectors << teams.group_bits;
  const bool dense = static_cast<double>(mean) >= kWideDensity * static_cast<double>(a.cols) &&
                     lanes >= kWideShape.batch && 4 * threads >= 3 * busy;
  const bool clustered = longest_row && mean > 0 && !teams.cuts && 2 * lanes >= kMostLanes &&
                         threads >= kWavesOfBlocks * busy && a.rows > 1 && !dense &&
                         share_in_next_row(context, a) < kNeighbourShare;
  schedule.wide = (dense || clustered) && !info(types.compute).complex;
  if (!teams.cuts) return schedule;

  schedule.segments = cut_long_rows(context, a, teams.chunk_bits, true);
  if (picks) schedule.segments_to_pick = cut_long_rows(context, a, teams.chunk_bits + 2, true);
  if (schedule.is_planned) {
    list_long_rows(context, a, schedule.segments);
    list_long_rows(context, a, schedule.segments_to_pick);
  }
  const int64_t bytes = std::max<int64_t>(schedule.segments.pieces.size() * info(types.compute).bytes,
                                          schedule.segments_to_pick.pieces.size() * int64_t{sizeof(Greatest<double>)});
  schedule.piece_sums = {context, require_product(bytes, o.members() * pitch_of(o), "the product's scratch")};
  return schedule;
}

void multiply_rows(const Queue& queue, const CsrPattern& a, const RowSchedule& schedule, const Operands& o) {
  with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
    using Compute = typename Types::Compute;
    constexpr int kWidth = Product<Types>::kVector;
    if (!o.fusion.picks()) return launch_for<Types, Sum<Compute>, kWidth>(queue, a, schedule, o);
    if constexpr (!kIsComplex<Compute>)
      launch_for<Types, Greatest<Compute>, std::min(kWidth, 4)>(queue, a, schedule, o);
  });
}

}  // namespace sparse::spmm
