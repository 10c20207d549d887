// Walking a row where it lies, in the formats that allow that. They need no analysis.
//
// Padding, and whatever lies outside the matrix or its triangle, is left out by one comparison. A row that would hold
// the others up is summed in pieces by an earlier launch (primitives/long_lines.hpp), and its own lanes only add those
// sums. Both launches use one walker, which takes a range of a row's steps: its slots or blocks.
#pragma once

#include <utility>

#include "layout/stored_blocks.cuh"
#include "spmv/kernels/product.cuh"
#include "spmv/kernels/stored_rows.cuh"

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
  static constexpr int kCount = 4;

  StoredRows rows;
  IndexArray columns;
  int64_t offsets_stride;
  int64_t indices_stride;

  // HYB's overflow: its sums if tiles have made them, or else its entries.
  const Compute* overflow_sums;
  IndexArray overflow_rows;
  int64_t overflow;

  SPARSE_DEVICE int64_t row_of(int64_t item) const { return item; }

  /// Adds the steps that choose_steps(the row's number of them) gives.
  template <class Choose>
  SPARSE_DEVICE void walk(Compute& sum, const Product<Types>& product, const RowTask<Types>& task,
                          Choose choose_steps) const {
    const StoredRow row = rows(task.row, task.member * offsets_stride);
    const Range<int64_t> steps = choose_steps(row.length);
    const int64_t first = row.first + (steps.begin + task.lane) * rows.stride;
    const int64_t value_step = task.lanes * rows.stride;
    const int64_t index_step = value_step * columns.element_bytes();
    const auto* index = static_cast<const char*>(columns.from(task.member * indices_stride + first).data);
    const auto* value = task.values + first;
    const auto origin = static_cast<unsigned>(task.lowest + rows.base);

    SPARSE_NO_UNROLL
    for (int64_t left = steps.size() - task.lane; left > 0; left -= kCount * task.lanes) {
      const StridedRange range{0, task.lanes, static_cast<int>(std::min<int64_t>(left, INT32_MAX))};
      const auto column = fetch_each<kCount>(
          range, [&](int i) { return load(reinterpret_cast<const uint32_t*>(index + i * index_step)); }, origin - 1);
      const auto entry = gather_where<kCount, Reuse::never>(
          value, [&](int i) { return range.has(i); }, [&](int i) { return i * value_step; });
      add_terms(sum, product, task.x + task.lowest, task.width, map(column, [=](unsigned j) { return j - origin; }),
                entry);
      index += kCount * index_step;
      value += kCount * value_step;
    }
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
  static constexpr int kCount = 8;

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

  template <class Choose>
  SPARSE_DEVICE void walk(Compute& sum, const Product<Types>& product, const RowTask<Types>& task,
                          Choose choose_steps) const {
    const int64_t line = by_rows.wide_quotient(task.row);
    const BlockRow row = a.at(task.member, line, mask.ends);
    const Range<int64_t> steps = choose_steps(row.count);
    int64_t blocks = steps.size();
    const Matrix* values =
        task.values + row.first_slot + steps.begin * a.block_stride + (task.row - line * a.block_rows) * a.row_stride;
    const auto* index = static_cast<const char*>(a.indices.from(row.first_index + steps.begin).data);

    const auto origin = static_cast<unsigned>(a.base * a.block_cols + task.lowest);
    auto block = static_cast<int>(by_cols.quotient(task.lane));
    int j = task.lane - block * a.block_cols;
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
  }

  StoredBlocks a;
  Mask mask;
  // A lane's step to its next entry.
  int block_step;
  int column_step;
  Divisor by_rows;
  Divisor by_cols;
};

/// What both launches know of the product.
template <class Types, class Walker>
struct RowWalks {
  Product<Types> product;
  Walker walker;
  Batched batched;
  int64_t values_stride;
  int64_t rows;
  int64_t cols;
  Band band;
  LongLines long_rows;

  SPARSE_DEVICE RowTask<Types> task_of(int64_t member, int64_t row, int lane, int lanes) const {
    const auto clamp = [](int64_t j, int64_t low, int64_t high) {
      return static_cast<int>(j < low ? low : j > high ? high : j);
    };
    const int lowest = clamp(row + band.lowest, 0, cols);
    const auto width = static_cast<unsigned>(clamp(row + band.highest + 1, lowest, cols) - lowest);
    return {member, row,  lane, lanes, product.values + member * values_stride, product.x + member * batched.x,
            lowest, width};
  }
};

/// The lanes that each of so many rows of Problem::by_rows gets.
int lanes_per_row(const Device& device, const Policy& policy, const Layout& a, int64_t rows);

/// What the direct and ELL executors share: the launches before their own, for HYB's overflow and for long rows.
class RowWalker : public Executor {
 public:
  RowWalker(Context& context, const Problem& problem);

  std::string name() const final;
  Reads reads() const final { return {false, false, false}; }
  void run(const Queue& queue, const Operands& operands) const final;

  /// Calls use(walks) with the RowWalks of this product, for rows that have so many lanes.
  template <class Use>
  void with_walks(const Operands& o, int lanes, Use use) const {
    with_product(o, [&]<class Types>(Product<Types> product) {
      const auto walks_of = [&]<class Walker>(const Walker& walker) {
        return RowWalks<Types, Walker>{product, walker,  o.batched,        a_.batch.values_stride,
                                       a_.rows, a_.cols, a_.stored_band(), long_rows_.view()};
      };
      if (a_.is_blocked()) return use(walks_of(BlockWalker<Types>(a_, o.mask, lanes)));
      use(walks_of(SlotWalker<Types>{StoredRows(a_), a_.indices, a_.batch.offsets_stride, a_.batch.indices_stride,
                                     overflow_sums<typename Types::Compute>(), a_.row_indices, a_.listed()}));
    });
  }

 protected:
  template <class Compute>
  const Compute* overflow_sums() const {
    return reinterpret_cast<const Compute*>(overflow_sums_.data());
  }

  Layout a_;
  SplitLines long_rows_;

 private:
  virtual void sum_rows(const Queue& queue, const Operands& operands) const = 0;

  // The entries of HYB past its ELL part may be in very uneven rows, so tiles sum them as CSR. Without these, the
  // walker finds those entries itself.
  Indices overflow_offsets_;
  Candidate::Built overflow_tiles_;
  Bytes overflow_sums_;
};

}  // namespace sparse::spmv
