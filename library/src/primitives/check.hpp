#pragma once

#include "core/context.hpp"
#include "core/descriptors.hpp"

namespace sparse {

/// Throws for the first bad offset or column. Waits for the stream.
void check_pattern(Context& context, const CsrPattern& a);

/// The same if SPARSE_CHECK is set, unless the stream is being captured.
void check_pattern_if_asked(Context& context, const CsrPattern& a);

}  // namespace sparse
