// Validation of offsets and indices. Each function throws for the first bad one, and waits for the stream.
#pragma once

#include "core/context.hpp"
#include "core/descriptors.hpp"

namespace sparse {

/// Gives the length of the longest of a.lines(), or 0 if the format has no offsets.
int64_t check_matrix(Context& context, const Layout& a);

/// `count` indices that must lie in [base, base + limit), and if `distinct` must not repeat.
void check_list(Context& context, const char* name, IndexArray list, int64_t count, int64_t limit, int base,
                bool distinct);

/// Whether SPARSE_CHECK is set, and the call can wait for its stream.
bool should_check(const Context& context);

}  // namespace sparse
