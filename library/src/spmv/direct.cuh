// The direct kernels, for the formats whose rows can be walked as they are stored. They need no analysis.
//
// A group of lanes owns a row, and neighbouring groups have neighbouring rows, which is the order that these formats
// store them in. Padding, and whatever lies outside the matrix or its triangle, is left out by one comparison.
#pragma once

#include <utility>

#include "primitives/stored_blocks.cuh"
#include "spmv/product.cuh"
#include "spmv/stored_rows.cuh"
#include "spmv/tuning.hpp"

namespace sparse::spmv {

/// A thread's part of the work.
template <class Types>
struct RowTask {
  int64_t member;
  int64_t row;
  int lane;
  int lanes;
  const typename Types::Matrix* values;  ///< The member's, as is x.
  const typename Types::Input* x;
  int lowest;  ///< The columns that count are the `width` from here on.
  unsigned width;
};

/// ELL, sliced ELL, HYB, and CSR in a batch or as a triangle.
template <class Types>
struct SlotWalker {
  using Compute = typename Types::Compute;
  static constexpr int kCount = kDirectUnroll;

  StoredRows rows;
  IndexArray columns;
  int64_t offsets_stride;
  int64_t indices_stride;

  // HYB's overflow: its sums if tiles have made them, or else its entries.
  const Compute* overflow_sums;
  IndexArray overflow_rows;
  int64_t overflow;

  SPARSE_DEVICE int64_t row_of(int64_t item) const { return item; }

  SPARSE_DEVICE Compute operator()(const Product<Types>& product, const RowTask<Types>& task) const {
    const StoredRow row = rows(task.row, task.member * offsets_stride);
    const int64_t first = row.first + task.lane * rows.stride;
    const int64_t value_step = task.lanes * rows.stride;
    const int64_t index_step = value_step * columns.element_bytes();
    const auto* index = static_cast<const char*>(columns.from(task.member * indices_stride + first).data);
    const auto* value = task.values + first;
    const auto origin = static_cast<unsigned>(task.lowest + rows.base);

    Compute sum{};
    SPARSE_NO_UNROLL
    for (int64_t left = row.length - task.lane; left > 0; left -= kCount * task.lanes) {
      const Strand strand{0, task.lanes, static_cast<int>(std::min<int64_t>(left, INT32_MAX))};
      const auto column = fetch_each<kCount>(
          strand, [&](int i) { return load(reinterpret_cast<const uint32_t*>(index + i * index_step)); }, origin - 1);
      const auto entry = fetch_each<kCount>(strand, [&](int i) { return load<Reuse::never>(value + i * value_step); });
      add_terms(sum, product, task.x + task.lowest, task.width, map(column, [=](unsigned j) { return j - origin; }),
                entry);
      index += kCount * index_step;
      value += kCount * value_step;
    }
    return overflow > 0 ? sum + overflow_of(product, task) : sum;
  }

  SPARSE_DEVICE Compute overflow_of(const Product<Types>& product, const RowTask<Types>& task) const {
    if (overflow_sums) return task.lane == 0 ? overflow_sums[task.row] : Compute{};
    const int64_t shift = task.member * indices_stride;
    const auto row_at = [&](int64_t k) { return load(overflow_rows, shift + k) - rows.base; };
    int64_t k = task.lane + binary_search<int64_t>(0, overflow, [&](int64_t t) { return row_at(t) >= task.row; });
    Compute sum{};
    SPARSE_NO_UNROLL
    for (; k < overflow && row_at(k) == task.row; k += task.lanes) {
      const int64_t slot = rows.stride * rows.width + k;
      const int64_t column = load(columns, shift + slot) - rows.base;
      if (static_cast<unsigned>(column - task.lowest) < task.width)
        sum = sum + product.term(task.values[slot], task.x[column]);
    }
    return sum;
  }
};

/// BSR and Blocked ELL. A lane steps along its row's blocks laid end to end, without dividing.
template <class Types>
struct BlockWalker {
  using Matrix = typename Types::Matrix;
  using Compute = typename Types::Compute;
  static constexpr int kCount = kBlockUnroll;

  BlockWalker(const Layout& layout, const Mask& of_rows, int lanes)
      : a(layout),
        mask(of_rows),
        block_step(lanes / a.block_cols),
        column_step(lanes % a.block_cols),
        by_rows(a.block_rows),
        by_cols(a.block_cols) {}

  SPARSE_DEVICE int64_t row_of(int64_t item) const {
    if (mask.rows.data == nullptr) return item;
    const int64_t listed = divide(item, a.block_rows);
    return item + (load(mask.rows, listed) - a.base - listed) * a.block_rows;
  }

  SPARSE_DEVICE Compute operator()(const Product<Types>& product, const RowTask<Types>& task) const {
    const int64_t line = by_rows.wide_quotient(task.row);
    const BlockRow row = a.at(task.member, line, mask.ends);
    int64_t blocks = row.count;
    const Matrix* values = task.values + row.first_slot + (task.row - line * a.block_rows) * a.row_stride;
    const auto* index = static_cast<const char*>(a.indices.from(row.first_index).data);

    const auto origin = static_cast<unsigned>(a.base * a.block_cols + task.lowest);
    auto block = static_cast<int>(by_cols.quotient(task.lane));
    int j = task.lane - block * a.block_cols;
    Compute sum{};
    SPARSE_NO_UNROLL
    while (block < blocks) {
      const int left = static_cast<int>(std::min<int64_t>(blocks, INT32_MAX));
      Registers<unsigned, kCount> column;
      Registers<unsigned, kCount> offsets_in_x;
      Registers<Matrix, kCount> entry;
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        const bool exists = block < left;
        column[i] = exists ? load(reinterpret_cast<const uint32_t*>(index + block * a.indices.element_bytes())) : ~0U;
        entry[i] = exists ? load<Reuse::whole_line>(values + (int64_t{block} * a.block_stride + j * a.column_stride))
                          : Matrix{};
        offsets_in_x[i] = j - origin;
        const bool wraps = j + column_step >= a.block_cols;
        j += wraps ? column_step - a.block_cols : column_step;
        block += block_step + wraps;
      }
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) offsets_in_x[i] += column[i] * a.block_cols;
      add_terms(sum, product, task.x + task.lowest, task.width, offsets_in_x, entry);
      values += int64_t{block} * a.block_stride;
      index += block * a.indices.element_bytes();
      blocks -= std::exchange(block, 0);
    }
    return sum;
  }

  StoredBlocks a;
  Mask mask;
  // A lane's step to its next entry.
  int block_step;
  int column_step;
  Divisor by_rows;
  Divisor by_cols;
};

template <class Types, class Walker>
struct DirectKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kDirectThreads;
  static constexpr int kBlocksPerMultiprocessor = direct_residents(kIsComplex<Compute>) / kThreads;

  Product<Types> product;
  Walker walker;
  Batched batched;
  int64_t values_stride;
  int64_t items;  ///< The rows to compute in each member.
  int64_t rows;
  int64_t cols;
  Band band;
  bool unit_diagonal;
  int lane_bits;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int lanes = 1 << lane_bits;
    const int lane = thread_index() & (lanes - 1);
    const int64_t item = (block * kThreads + thread_index()) >> lane_bits;
    const int64_t member = batched.count == 1 ? 0 : divide(item, items);
    const int64_t row = item < batched.count * items ? walker.row_of(item - member * items) : rows;
    Compute sum{};
    if (row < rows) {
      const auto clamp = [](int64_t j, int64_t low, int64_t high) {
        return static_cast<int>(j < low ? low : j > high ? high : j);
      };
      const int lowest = clamp(row + band.lowest, 0, cols);
      const auto* x = product.x + member * batched.x;
      sum = walker(product, {member, row, lane, lanes, product.values + member * values_stride, x, lowest,
                             static_cast<unsigned>(clamp(row + band.highest + 1, lowest, cols) - lowest)});
      if (unit_diagonal && lane == 0 && row < cols) sum = sum + convert<Compute>(x[row]);
    }
    SPARSE_NO_UNROLL
    for (int mask = lanes / 2; mask > 0; mask /= 2) sum = sum + shuffle_xor(sum, mask);
    if (row < rows && lane == 0) product.y.update(member * batched.y + row, sum);
  }
};

}  // namespace sparse::spmv
