// What the 2:4 kernels share: which tile of D and which part of k each block takes, and the executor that arranges it.
#pragma once

#include "layout/pack.hpp"
#include "platform/matrix_cores.cuh"
#include "structured/kernels/epilogue.cuh"

namespace sparse::structured {

template <class T>
inline constexpr CoreInput kCoreInput = std::is_same_v<T, Half>       ? CoreInput::f16
                                        : std::is_same_v<T, BFloat16> ? CoreInput::bf16
                                        : std::is_same_v<T, Float8>   ? CoreInput::e4m3
                                                                      : CoreInput::i8;

/// Whether kernels read B along its rows rather than down its columns.
inline bool reads_rows(const DenseView& b) { return b.column_stride == 1; }

struct TileShape {
  int rows;
  int columns;
};

template <class Index = int64_t>
struct Tile {
  Index member;
  Index output_member;  ///< With split-k, each split of each member writes a matrix of its own.
  Index top;
  Index left;
  Index first_step;
  Index steps;
};

/// Numbers the tiles down a sweep of rows before it moves right. The tiles that run at the same time then form a
/// square, so that they share the most of A and B in L2.
class Tiling {
 public:
  Tiling(const Operands& o, TileShape shape, int k_splits, int sweep_rows)
      : shape_(shape),
        down_(ceil_div(o.out.d.rows, shape.rows)),
        across_(ceil_div(o.out.d.cols, shape.columns)),
        k_splits_(k_splits),
        sweep_(std::max(1, sweep_rows / shape.rows)),
        rows_(o.out.d.count * down_.value),
        last_sweep_((rows_ - 1) % sweep_.value + 1),
        steps_(o.a.steps),
        split_steps_(ceil_div(steps_, k_splits)) {}

  constexpr int64_t count() const { return rows_ * across_.value; }

  /// Index must hold the count and every size.
  template <class Index>
  SPARSE_DEVICE Tile<Index> operator[](Index i) const {
    struct Division {
      Index quotient;
      Index remainder;
    };
    const auto divided = [](Index n, Divisor d) {
      const auto quotient = static_cast<Index>(sizeof(Index) == 4 ? d.quotient(n) : d.wide_quotient(n));
      return Division{quotient, static_cast<Index>(n - quotient * d.value)};
    };
    const Index lines = divided(i, across_).quotient;
    const Index first_row = lines - divided(lines, sweep_).remainder;
    const bool is_last = static_cast<Index>(rows_ - last_sweep_.value) == first_row;
    const auto [column, below] = divided(i - first_row * across_.value, choose(is_last, last_sweep_, sweep_));
    const auto [output_member, row] = divided(first_row + below, down_);
    const auto [member, split] = divided(output_member, k_splits_);
    const auto first_step = static_cast<Index>(split * split_steps_);
    return {member,
            output_member,
            row * shape_.rows,
            column * shape_.columns,
            first_step,
            std::min(static_cast<Index>(split_steps_), static_cast<Index>(steps_) - first_step)};
  }

 private:
  TileShape shape_;
  Divisor down_;
  Divisor across_;
  Divisor k_splits_;
  Divisor sweep_;
  int64_t rows_;  ///< Of tiles, in all members and splits.
  Divisor last_sweep_;
  int64_t steps_;
  int64_t split_steps_;
};

/// A kernel with one shape of tile.
struct TiledKernel {
  TileShape tile;
  int step_cycles;  ///< What a block takes for a step of A.
  /// Launches it. On matrix cores, B's rows or columns are whole, aligned 16-byte words; for 8-bit types its columns.
  void (*launch)(const Queue& queue, const Policy& policy, const Operands& o, const Tiling& tiling);
  bool uses_cores = true;

  /// Its cycles with the best number of splits of k.
  Estimate estimate(const Problem& problem) const;
  /// The executor copies B if it must, and splits k if the tiles alone would not fill the device.
  Candidate::Built build(Context& context, const Problem& problem) const;
};

/// It takes a B of any layout.
TiledKernel portable_kernel();

}  // namespace sparse::structured
