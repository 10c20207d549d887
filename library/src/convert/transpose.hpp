// Transposing a CSR pattern, and moving values through the permutation that results.
#pragma once

#include "core/context.hpp"
#include "core/descriptors.hpp"

namespace sparse {

/// A zero-based transpose. Its three arrays are 32 bits wide if everything fits, and 64 otherwise.
struct Transpose {
  CsrPattern pattern;
  Bytes offsets;
  Bytes columns;
  Bytes permutation;  ///< For each entry, its position in the original matrix.

  IndexArray sources() const { return {permutation.data(), pattern.offsets.wide}; }
};

/// Entries of one column keep their order. The matrix must have some.
Transpose transpose(Context& context, const CsrPattern& a);

/// Sets to[i] = from[sources[i]] for each i below count.
void gather(const Queue& queue, void* to, const void* from, sparse_type type, IndexArray sources, int64_t count);

}  // namespace sparse
