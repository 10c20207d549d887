// The warpgroup kernel's launcher.
#include "structured/warpgroups.cuh"

namespace sparse::structured {
namespace {

/// Whether the copy engine's coordinates and strides reach all of a matrix, with room for a tile past its edge.
bool is_within_reach(const DenseLayout& m) {
  return std::max({m.rows, m.cols, m.count}) < (1 << 30) &&
         std::max({m.row_stride, m.column_stride, m.member_stride, m.rows * m.cols}) < (int64_t{1} << 37);
}

/// A matrix whose rows are consecutive. A stride that is never used must still be valid.
[[maybe_unused]] BoxedArray boxed(const DenseView& m, int bytes) {
  const int64_t line_stride = std::max(m.row_stride, m.cols) * bytes;
  return {m.data,
          bytes,
          m.cols,
          m.rows,
          m.member_stride > 0 ? m.count : 1,
          line_stride,
          m.member_stride > 0 ? m.member_stride * bytes : line_stride};
}

template <class Types, size_t kShape>
void launch_shape(const Queue& queue, const Operands& o, const Cut& cut) {
  using Kernel = WarpgroupKernel<Types, kShape>;
  const bool by_rows = reads_rows(o.b);
  const BoxedArray array = boxed(o.b.transposed(!by_rows), sizeof(typename Types::Input));
  const int edge_lines = by_rows ? kBoxLines : static_cast<int>((o.b.cols - 1) % kBoxLines + 1);
  const BoxMap b = map_boxes(array, kStepBytes, kBoxLines);
  const BoxMap b_edge = edge_lines == kBoxLines ? b : map_boxes(array, kStepBytes, edge_lines);

  const int bytes = info(o.out.type).bytes;
  StagedOutput output{{}, false, o.out.d.has_consecutive_rows()};
  const DenseView d = o.out.d.transposed(!output.by_rows);
  output.is_mapped = is_within_reach(d) && d.splits_into(16 / bytes, bytes);
  if (output.is_mapped) output.map = map_boxes(boxed(d, bytes), box_line_bytes(bytes), kSquare);

  const Tiling tiling(o, cut.tile, cut.shares);
  const auto tiles = static_cast<int>(tiling.count());
  const int blocks = std::min(tiles, queue.device.multiprocessors);
  launch_warpgroups(queue, blocks, Kernel::kSharedBytes,
                    Kernel{b, b_edge, output, tiling, o.a, Epilogue<Types>(o.out), by_rows, o.b.member_stride > 0,
                           static_cast<int>(o.b.cols), edge_lines, blocks, tiles});
}

}  // namespace

bool suits_warpgroups(const Device& device, const Operands& o) {
  const DenseView& d = o.out.d;
  return device.has_warpgroups && is_within_reach(o.b) && is_within_reach({d.rows, d.cols, d.count}) &&
         is_within_reach({.count = d.count * ceil_div(d.rows, kBandRows) * ceil_div(d.cols, kBoxLines)});
}

void multiply_by_warpgroups(const Queue& queue, const Operands& o, const Cut& cut) {
  with_types<kStructuredInputs>(find_structured_input(o.a.type), [&]<class Types>(Types) {
    with_shape<kWarpgroupShapes>(cut.tile, [&]<size_t kShape>() {
      if constexpr (kHasWarpgroups && kWarpgroupShapes[kShape].takes(std::is_same_v<typename Types::Input, Float8>))
        launch_shape<Types, kShape>(queue, o, cut);
    });
  });
}

}  // namespace sparse::structured
