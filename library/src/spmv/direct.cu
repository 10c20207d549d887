// The direct kernel, for the formats whose rows can be walked as they are stored: ELL, sliced ELL, HYB, BSR and
// Blocked ELL, and CSR in batches or as a triangle. It needs no analysis.
//
// In all of them a row is a sequence of blocks at a fixed stride, and each block a few consecutive columns at another.
// A group of lanes owns a row and steps along that sequence. Neighbouring groups have neighbouring rows, which is the
// order that these formats store them in.
#include <bit>

#include "primitives/entries.cuh"
#include "primitives/segmented_sum.cuh"
#include "spmv/product.cuh"
#include "spmv/tuning.hpp"
#include "spmv/types.hpp"

namespace sparse::spmv {
namespace {

/// Where a row's blocks lie.
struct RowPlace {
  int64_t first_index;
  int64_t first_value;
  int64_t blocks;
};

/// The steps between a row's entries, which are the same in every row.
struct Walk {
  Walk(const Layout& a, int lanes_in_row) : lanes(lanes_in_row), block_cols(static_cast<int>(a.block_cols)) {
    index_stride = a.format == Format::sliced_ell                       ? a.width
                   : a.format == Format::ell || a.format == Format::hyb ? a.rows
                                                                        : 1;
    block_stride = a.format == Format::bsr ? a.block_rows * a.block_cols : index_stride * a.block_cols;
    column_stride = a.order == SPARSE_ORDER_ROW ? 1 : a.block_rows;
    index_stride *= a.indices.element_bytes();
    column_step = lanes % block_cols;
    index_step = lanes / block_cols * index_stride;
    value_step = lanes / block_cols * block_stride + column_step * column_stride;
    value_wrap = block_stride - block_cols * column_stride;
  }

  int lanes;
  int block_cols;
  int64_t index_stride;  ///< In bytes.
  int64_t block_stride;
  int64_t column_stride;
  // A lane's step to its next entry, and what it adds on passing the end of a block.
  int column_step;
  int64_t index_step;
  int64_t value_step;
  int64_t value_wrap;
};

template <class Types, bool kBlocked>
struct DirectKernel {
  using Matrix = typename Types::Matrix;
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kDirectThreads;
  static constexpr int kBlocksPerMultiprocessor = direct_residents(kIsComplex<Compute>) / kThreads;

  Product<Types> product;
  Layout batch;
  Batched strides;
  Mask mask;
  Walk walk;
  int lane_bits;
  int64_t rows;  ///< Of each matrix, that are computed.
  const Compute* overflow_sums;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t item = (block * kThreads + thread_index()) >> lane_bits;
    const int lane = thread_index() & (walk.lanes - 1);
    const int64_t member = strides.count == 1 ? 0 : divide(item, rows);
    int64_t row = item - member * rows;
    bool exists = item < strides.count * rows;
    if (kBlocked && mask.rows.data && exists) {
      const int64_t listed = divide(row, batch.block_rows);
      row += (load(mask.rows, listed) - batch.base - listed) * batch.block_rows;
      exists = row < batch.rows;
    }
    const Compute sum = group_sum(exists ? sum_of_lane(member, row, lane) : Compute{}, walk.lanes);
    if (exists && lane == 0) product.y.update(member * strides.y + row, sum);
  }

  SPARSE_DEVICE RowPlace place_of(int64_t member, int64_t row) const {
    const Layout& a = batch;
    if (a.format == Format::ell || a.format == Format::hyb) return {row, row, a.width};
    const int64_t height = a.format == Format::sliced_ell ? a.width : a.block_rows;
    const int64_t line = divide(row, height);
    const int64_t within = row - line * height;
    if (a.format == Format::blocked_ell) return {line * a.width, row * a.width * a.block_cols, a.width};
    if (a.stored == 0) return {0, 0, 0};
    const int64_t offset = member * a.batch.offsets_stride + line;
    const int64_t begin = load(a.offsets, offset) - a.base;
    const int64_t length = (mask.ends.data ? load(mask.ends, line) : load(a.offsets, offset + 1)) - a.base - begin;
    if (a.format == Format::sliced_ell) return {begin + within, begin + within, divide(length, height)};
    return {begin, begin * walk.block_stride + within * (a.order == SPARSE_ORDER_ROW ? a.block_cols : 1), length};
  }

  SPARSE_DEVICE Compute sum_of_lane(int64_t member, int64_t row, int lane) const {
    const Layout& a = batch;
    const RowPlace place = place_of(member, row);
    const Matrix* values = product.values + member * a.batch.values_stride;
    const Input* x = product.x + member * strides.x;
    const Band band = a.stored_band();
    // Padding, and whatever lies outside the matrix or its triangle, falls outside these columns.
    const auto lowest = static_cast<int>(std::clamp<int64_t>(row + band.lowest, 0, a.cols));
    const auto width = static_cast<unsigned>(std::clamp<int64_t>(row + band.highest + 1, lowest, a.cols) - lowest);

    const int first_block = kBlocked ? lane / walk.block_cols : lane;
    int within = kBlocked ? lane - first_block * walk.block_cols : 0;
    const char* index =
        static_cast<const char*>(a.indices.from(member * a.batch.indices_stride + place.first_index).data) +
        first_block * walk.index_stride;
    const Matrix* value = values + place.first_value + first_block * walk.block_stride + within * walk.column_stride;
    const Input* from_lowest = pin(x + lowest);
    const auto origin = static_cast<unsigned>(a.base * walk.block_cols + lowest);

    Compute sum{};
    SPARSE_NO_UNROLL
    for (int64_t left = place.blocks * walk.block_cols - lane; left > 0; left -= kDirectUnroll * walk.lanes) {
      const Strand strand{0, walk.lanes, static_cast<int>(std::min<int64_t>(left, INT32_MAX))};
      Registers<unsigned, kDirectUnroll> block_column;
      Registers<unsigned, kDirectUnroll> offset;
      Registers<Matrix, kDirectUnroll> entry;
      SPARSE_UNROLL
      for (int i = 0; i < kDirectUnroll; ++i) {
        block_column[i] =
            strand.has(i) ? load < kBlocked ? Reuse::likely : Reuse::never > (reinterpret_cast<const uint32_t*>(index))
                          : ~0U;
        entry[i] = strand.has(i) ? load < kBlocked ? Reuse::whole_line : Reuse::never > (value) : Matrix{};
        offset[i] = within - origin;
        const bool wraps = kBlocked && within + walk.column_step >= walk.block_cols;
        if (kBlocked) within += walk.column_step - (wraps ? walk.block_cols : 0);
        index += walk.index_step + (wraps ? walk.index_stride : 0);
        value += walk.value_step + (wraps ? walk.value_wrap : 0);
      }
      Registers<Input, kDirectUnroll> input;
      SPARSE_UNROLL
      for (int i = 0; i < kDirectUnroll; ++i) {
        offset[i] += block_column[i] * (kBlocked ? walk.block_cols : 1);
        input[i] = offset[i] < width ? load(from_lowest + offset[i]) : Input{};
      }
      SPARSE_UNROLL
      for (int i = 0; i < kDirectUnroll; ++i)
        sum = sum + product.term(offset[i] < width ? entry[i] : Matrix{}, input[i]);
    }
    if (a.listed() > 0) sum = sum + overflow_of(member, row, lane, values, x);
    if (a.structure == SPARSE_UNIT_TRIANGULAR && lane == 0 && row < a.cols) sum = sum + convert<Compute>(x[row]);
    return sum;
  }

  /// A lane's share of what a row of HYB has past its ELL part.
  SPARSE_DEVICE Compute overflow_of(int64_t member, int64_t row, int lane, const Matrix* values, const Input* x) const {
    if (overflow_sums) return lane == 0 ? overflow_sums[row] : Compute{};
    const Layout& a = batch;
    const int64_t shift = member * a.batch.indices_stride;
    const auto row_of = [&](int64_t k) { return load(a.row_indices, shift + k) - a.base; };
    Compute sum{};
    SPARSE_NO_UNROLL
    for (int64_t k = lane + binary_search<int64_t>(0, a.listed(), [&](int64_t t) { return row_of(t) >= row; });
         k < a.listed() && row_of(k) == row; k += walk.lanes) {
      const int64_t slot = a.rows * a.width + k;
      const int64_t column = load(a.indices, shift + slot) - a.base;
      if (a.stored_band().has(row, column)) sum = sum + product.term(values[slot], x[column]);
    }
    return sum;
  }
};

/// Where neighbouring rows are adjacent in memory a row wants one lane, and otherwise more as it grows. A matrix with
/// too few rows to fill the device gets more.
int lanes_for(const Device& device, const Layout& a, int64_t items) {
  const int64_t mean = a.slots() / std::max<int64_t>(a.rows, 1);
  const bool rows_adjacent = !a.is_blocked() && a.format != Format::csr;
  const int64_t most = rows_adjacent                    ? 1
                       : a.order == SPARSE_ORDER_COLUMN ? std::max<int64_t>(32 / a.block_rows, 1)
                                                        : 32;
  int lanes = 1;
  while (2 * lanes <= most && mean > kDirectEntriesPerLane * lanes) lanes *= 2;
  while (lanes < 32 && mean > kDirectUnroll * lanes &&
         items * lanes < device.multiprocessors * kSmallThreadsPerMultiprocessor / 2)
    lanes *= 2;
  return lanes;
}

template <class Types, bool kBlocked>
void launch_direct(const Queue& queue, const Layout& a, const Operands& operands, const Mask& mask,
                   const void* overflow_sums) {
  using Kernel = DirectKernel<Types, kBlocked>;
  const int64_t rows = mask.rows.data ? mask.size * a.block_rows : a.rows;
  const int lanes = lanes_for(queue.device, a, rows * operands.batched.count);
  launch(queue, ceil_div(operands.batched.count * rows * lanes, Kernel::kThreads), 0,
         Kernel{Product<Types>(operands),
                a,
                operands.batched,
                mask,
                {a, lanes},
                std::countr_zero(static_cast<unsigned>(lanes)),
                rows,
                static_cast<const typename Types::Compute*>(overflow_sums)});
}

}  // namespace

std::optional<Overflow> prepare_overflow(Context& context, const Layout& a, int64_t count,
                                         const TypeCombination& types) {
  if (a.format != Format::hyb || a.listed() == 0 || a.structure != SPARSE_GENERAL || count != 1) return {};
  Indices offsets = offsets_of_rows(context, a.row_indices, a.listed(), a.rows, a.base);
  const CsrPattern pattern{a.rows, a.cols, a.listed(), offsets.view(), a.indices.from(a.rows * a.width), a.base};
  TileSchedule tiles{make_tiles(context, pattern, types.compute), {}};
  return Overflow{std::move(offsets), pattern, std::move(tiles), {context, a.rows * info(types.compute).bytes}};
}

void multiply_direct(const Queue& queue, const Layout& a, const Operands& operands,
                     const std::optional<Overflow>& overflow, const Mask& mask) {
  if (overflow) {
    Operands part = operands.summing_into(overflow->sums.data());
    part.values = advance(operands.values, a.rows * a.width, kSpmvTypes[operands.types].matrix);
    multiply(queue, overflow->pattern, overflow->schedule, part);
  }
  with_types<kSpmvTypes>(operands.types, [&]<class Types>(Types) {
    const bool blocked = a.is_blocked();
    (blocked ? launch_direct<Types, true> : launch_direct<Types, false>)(queue, a, operands, mask,
                                                                         overflow ? overflow->sums.data() : nullptr);
  });
}

}  // namespace sparse::spmv
