// What the kernels share that add to C atomically, in any order. They need no plan.
#pragma once

#include "spmm/kernels/product.cuh"

namespace sparse::spmm {

/// Where a kernel adds its sums: to C itself, or to an array of the compute type whose rows are whole 16-byte words.
struct Destination {
  DenseView view;
  bool is_c;                 ///< Then the kernel applies alpha and any conjugation.
  const int32_t* condition;  ///< For launch_if.
};

/// Prepares the destination, has the kernel add to it, and if need be finishes C from it.
class Scatterer : public Executor {
 public:
  Scatterer(Context& context, const Problem& problem, bool can_add_to_c);

  /// It does nothing if `condition`, in device memory, is 0.
  void multiply_if(const int32_t* condition, const Queue& queue, const Operands& o) const;

 private:
  virtual void add(const Queue& queue, const Operands& o, const Destination& to) const = 0;
  void multiply(const Queue& queue, const Operands& o) const final { multiply_if(nullptr, queue, o); }

  DenseLayout layout_;
  Bytes sums_;  ///< Empty if the sums go to C.
};

}  // namespace sparse::spmm
