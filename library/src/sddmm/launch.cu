// SDDMM's analysis and launcher.
#include <bit>

#include "sddmm/kernels.cuh"
#include "sddmm/types.hpp"

namespace sparse::sddmm {
namespace {

/// The blocks of the row kernel that a multiprocessor should hold. With fewer, a thread has the registers for all its
/// loads at once, which is better while they all fit.
constexpr int kManyBlocks = 8;
constexpr int kFewBlocks = 6;

/// With no plan and up to this many entries, a launch to cut long rows costs more than the row kernel saves.
constexpr int kFewEntries = 1 << 17;

template <class Types, int kWidth, int kResident>
void launch_rows(const Queue& queue, const Layout& c, const Schedule& schedule, const Dots<Types, kWidth>& dots) {
  using Kernel = RowKernel<Types, kWidth, kResident>;
  const SegmentView segments(c.lines(), schedule.segments);
  const int64_t blocks = ceil_div((segments.chunks + c.rows) << schedule.team_bits, Kernel::kThreads);
  if constexpr (kResident == kFewBlocks && kWidth > 1 && sizeof(typename Types::Compute) == 4) {
    const int64_t working = c.batch.count * std::max(segments.chunks, c.rows) << schedule.team_bits;
    if (working > kFewBlocks * Kernel::kThreads * queue.device.multiprocessors)
      return launch_rows<Types, kWidth, kManyBlocks>(queue, c, schedule, dots);
  }
  const auto row_bytes = static_cast<int>(dots.o.right.row_stride * sizeof(typename Types::Input));
  launch(queue, c.batch.count * blocks, Kernel::kSharedBytes,
         Kernel{dots, segments, c.batch.values_stride, static_cast<int>(dots.o.inner), row_bytes,
                1 << schedule.team_bits, schedule.team_bits, Divisor(blocks)});
}

template <class Types, int kWidth>
void launch_as(const Queue& queue, const Layout& c, const Schedule& schedule, const Operands& o) {
  const Dots<Types, kWidth> dots{o, {o.values, o.alpha, o.beta, o.scalar_mode}};
  if (schedule.by_rows) return launch_rows<Types, kWidth, kFewBlocks>(queue, c, schedule, dots);
  using Kernel = SlotKernel<Types, kWidth>;
  const int64_t blocks = ceil_div(c.slots(), Kernel::kThreads);
  launch(queue, c.batch.count * blocks, Kernel::kSharedBytes, Kernel{dots, c, blocks});
}

}  // namespace

Schedule make_schedule(Context& context, const Layout& c, const Operands& o, std::optional<int64_t> longest_row) {
  const int64_t row_bytes = o.right.row_stride * info(kSddmmTypes[o.types].input).bytes;
  if (c.format != Format::csr || c.structure != SPARSE_GENERAL || c.batch.patterns() != 1 || c.stored == 0 ||
      std::max({c.rows, c.cols, o.inner, row_bytes}) > INT32_MAX)
    return {};
  if (!longest_row && c.batch.count * c.stored <= kFewEntries) return {};
  const Teams teams =
      choose_teams(context.device, c.lines(),
                   {c.batch.count * kLanes, kLanes, context.device.wave_size / kLanes, kLanes, 1}, longest_row);
  return {true, std::countr_zero<unsigned>(kLanes) + teams.group_bits,
          teams.cuts ? cut_long_rows(context, c.lines(), teams.chunk_bits, false) : Segments{}};
}

void sample(const Queue& queue, const Layout& c, const Schedule& schedule, const Operands& o) {
  if (c.rows == 0 || c.cols == 0) return;
  with_types<kSddmmTypes>(o.types, [&]<class Types>(Types) {
    constexpr int kBytes = sizeof(typename Types::Input);
    const bool aligned = o.left.splits_into(16 / kBytes, kBytes) && o.right.splits_into(16 / kBytes, kBytes);
    // A later call may come with an array at an odd address.
    if (aligned || queue.only_loads()) launch_as<Types, 16 / kBytes>(queue, c, schedule, o);
    if (!aligned || queue.only_loads()) launch_as<Types, 1>(queue, c, schedule, o);
  });
}

}  // namespace sparse::sddmm
