// Which part of a product each block takes.
#pragma once

#include "core/number.cuh"
#include "structured/launch.hpp"

namespace sparse::structured {

template <class Index = int64_t>
struct Tile {
  Index member;
  Index output_member;
  Index top;
  Index left;
  Index first_step;
  Index steps;
};

/// Numbers the tiles down a few rows of them before it moves right. The tiles in work at any time then form a square,
/// and the least of A and B passes through the cache.
class Tiling {
 public:
  Tiling(const Operands& o, TileShape shape, int shares)
      : shape_(shape),
        down_(ceil_div(o.out.d.rows, shape.rows)),
        across_(ceil_div(o.out.d.cols, shape.columns)),
        shares_(shares),
        sweep_(std::max(1, kSweepRows / shape.rows)),
        rows_(o.out.d.count * down_.value),
        last_sweep_((rows_ - 1) % sweep_.value + 1),
        steps_(o.a.steps),
        share_steps_(ceil_div(steps_, shares)) {}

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
    const auto [member, share] = divided(output_member, shares_);
    const auto first_step = static_cast<Index>(share * share_steps_);
    return {member,
            output_member,
            row * shape_.rows,
            column * shape_.columns,
            first_step,
            std::min(static_cast<Index>(share_steps_), static_cast<Index>(steps_) - first_step)};
  }

 private:
  TileShape shape_;
  Divisor down_;
  Divisor across_;
  Divisor shares_;
  Divisor sweep_;
  int64_t rows_;  ///< Of tiles, in all members and shares.
  Divisor last_sweep_;
  int64_t steps_;
  int64_t share_steps_;
};

}  // namespace sparse::structured
