// Adding to a value that other threads may be adding to as well.
#pragma once

#include "core/number.cuh"

namespace sparse {

/// Unlike the hardware's atomic addition it takes every type and keeps subnormals, and a term that is added to +0
/// keeps its bits. It costs one atomic operation where the sum was +0.
template <class T>
SPARSE_DEVICE void add_exactly(T* sum, T term) {
  if constexpr (kIsComplex<T>) {
    add_exactly(&sum->re, term.re);
    add_exactly(&sum->im, term.im);
  } else {
    using Bits = Word<sizeof(T)>;
    using Compute = std::conditional_t<sizeof(T) == 2, float, T>;
    T wanted = term;
    for (Bits seen = 0, found = 0;
         (found = atomic_cas(reinterpret_cast<Bits*>(sum), seen, bit_cast<Bits>(wanted))) != seen;) {
      seen = found;
      wanted = convert<T>(convert<Compute>(bit_cast<T>(seen)) + convert<Compute>(term));
    }
  }
}

}  // namespace sparse
