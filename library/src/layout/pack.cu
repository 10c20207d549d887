// A block reads a tile down its columns, and writes it along its rows, so that both touch whole lines.
#include "layout/pack.hpp"

#include <bit>

#include "core/entry.hpp"
#include "primitives/strided_range.cuh"

namespace sparse {
namespace {

template <class T>
struct PackKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 4;
  static constexpr int kCount = sizeof(T) < 16 ? 8 : 4;
  static constexpr int kBits = std::countr_zero<unsigned>(kThreads * kCount);

  DenseView from;
  DenseView to;
  int row_bits;  ///< The tile is 2^row_bits high. Narrow matrices get tall ones.
  int64_t tiles_across;
  int64_t tiles_down;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int column_bits = kBits - row_bits;
    const int64_t band = divide(block, tiles_across);
    const int64_t member = divide(band, tiles_down);
    const int64_t top = (band - member * tiles_down) << row_bits;
    const int64_t left = (block - band * tiles_across) << column_bits;
    const auto height = static_cast<int>(std::min<int64_t>(from.rows - top, 1 << row_bits));
    const auto width_of = [&](const DenseView& d) {
      return static_cast<int>(std::min<int64_t>(d.cols - left, 1 << column_bits));
    };
    const T* source = from.at<T>(member, top, left);
    const auto items = generate<kCount>([&](int i) {
      const int row = (thread_index() + i * kThreads) & ((1 << row_bits) - 1);
      const int column = (thread_index() + i * kThreads) >> row_bits;
      const T* address = pin(source + row * from.row_stride + column * from.column_stride);
      return row < height && column < width_of(from) ? load(address) : T{};
    });
    T* tile = shared_memory<T>();
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i)
      tile[thread_index() + i * kThreads + ((thread_index() + i * kThreads) >> row_bits)] = items[i];
    sync_block();
    T* target = to.at<T>(member, top, left);
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const int row = (thread_index() + i * kThreads) >> column_bits;
      const int column = (thread_index() + i * kThreads) & ((1 << column_bits) - 1);
      if (row < height && column < width_of(to))
        store(target + row * to.row_stride + column, tile[(column << row_bits) + column + row]);
    }
  }
};

template <class T>
void pack(const Queue& queue, const DenseView& from, const DenseView& to) {
  using Kernel = PackKernel<T>;
  constexpr int kWidest = 5;
  const int column_bits = std::min(kWidest, static_cast<int>(std::bit_width(static_cast<uint64_t>(to.cols - 1))));
  const int row_bits = Kernel::kBits - column_bits;
  const int64_t across = ceil_div(to.cols, 1 << column_bits);
  const int64_t down = ceil_div(to.rows, 1 << row_bits);
  launch(queue, to.count * across * down, sizeof(T) * ((1 << Kernel::kBits) + (1 << kWidest)),
         Kernel{from, to, row_bits, across, down});
}

}  // namespace

DenseLayout Packed::layout_for(const DenseLayout& from, int element_bytes) {
  const int64_t cols = ceil_div(from.cols * element_bytes, 16) * 16 / element_bytes;
  const int64_t size = require_product(from.rows, cols, "a packed operand's size");
  require_product(size, from.count, "a packed operand's size");
  return {from.rows, cols, from.count, cols, 1, from.count > 1 ? size : 0};
}

Packed::Packed(Context& context, const DenseLayout& layout, int element_bytes)
    : layout_(layout_for(layout, element_bytes)),
      element_bytes_(element_bytes),
      memory_(context, layout_.count * layout_.rows * layout_.cols * element_bytes) {}

DenseView Packed::of(const Queue& queue, const DenseView& from) const {
  if (!is_used()) return from;
  // Complex numbers of 8 bytes may be aligned to only 4, and those of 16 to 8.
  static constexpr void (*kPack[])(const Queue&, const DenseView&, const DenseView&) = {
      pack<int8_t>, pack<Half>, pack<float>, pack<Complex<float>>, pack<Complex<double>>};
  const DenseView to{layout_, memory_.data()};
  kPack[std::countr_zero<unsigned>(element_bytes_)](queue, from, to);
  return to;
}

}  // namespace sparse
