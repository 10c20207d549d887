// What SDDMM's kernels share. Fetching the right operand's rows is the cost, so it is done in whole cache lines.
//
// A group of 8 lanes takes 8 entries, a lane each, and computes their dot products together with its lanes along the
// inner dimension. Seven shuffles then leave each lane with its own entry's sum.
#pragma once

#include "layout/pack.hpp"
#include "primitives/entries.cuh"
#include "sddmm/problem.hpp"

namespace sparse::sddmm {

inline constexpr int kLanes = 8;

/// A lane loads kWidth elements at once.
template <class Types, int kWidth>
struct Dots {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  using Sums = Registers<Compute, kLanes>;

  Operands o;
  ScaledOutput<typename Types::Output, Compute> output;

  using Vector = Registers<Input, kWidth>;
  static constexpr int kChunk = kLanes * kWidth;

  SPARSE_DEVICE void add(Compute& sum, const Vector& left, const Vector& right) const {
    SPARSE_UNROLL
    for (int j = 0; j < kWidth; ++j)
      sum = sum + convert<Compute>(conjugate_if(o.conjugate_left, left[j])) * convert<Compute>(right[j]);
  }

  /// Each step halves the sums that a lane holds, trading away those that its partner keeps.
  SPARSE_DEVICE Compute own_total(Sums sums) const {
    SPARSE_UNROLL
    for (int half = kLanes / 2; half > 0; half /= 2) {
      const bool upper = (thread_index() & half) != 0;
      SPARSE_UNROLL
      for (int i = 0; i < half; ++i)
        sums[i] = choose(upper, sums[i + half], sums[i]) + shuffle_xor(choose(upper, sums[i], sums[i + half]), half);
    }
    return conjugate_if(o.conjugate_sums, sums[0]);
  }
};

/// Copies each operand whose rows are not consecutive, and calls Derived::sample with the widest Dots that they allow.
template <class Derived>
class Sampler : public Executor<Operands> {
 public:
  void run(const Queue& queue, const Operands& operands) const final {
    if (c_.rows == 0 || c_.cols == 0) return;
    Operands o = operands;
    o.left = left_.of(queue, o.left);
    o.right = right_.of(queue, o.right);
    with_types<kSddmmTypes>(o.types, [&]<class Types>(Types) {
      constexpr int kBytes = sizeof(typename Types::Input);
      const bool aligned = o.left.splits_into(16 / kBytes, kBytes) && o.right.splits_into(16 / kBytes, kBytes);
      const ScaledOutput<typename Types::Output, typename Types::Compute> output(o.values, o.scalars);
      const auto& derived = static_cast<const Derived&>(*this);
      // A plan loads both, as a later call may come with an array at an odd address.
      if (aligned || queue.only_loads()) derived.sample(queue, Dots<Types, 16 / kBytes>{o, output});
      if (!aligned || queue.only_loads()) derived.sample(queue, Dots<Types, 1>{o, output});
    });
  }

 private:
  friend Derived;

  Sampler(Context& context, const Problem& problem, bool packs = true) : c_(problem.c) {
    const Operands& o = problem.operands;
    const int bytes = info(kSddmmTypes[o.types].input).bytes;
    if (packs && !o.left.has_consecutive_rows()) left_ = {context, o.left, bytes};
    if (packs && !o.right.has_consecutive_rows()) right_ = {context, o.right, bytes};
  }

  Layout c_;
  Packed left_;
  Packed right_;
};

}  // namespace sparse::sddmm
