#pragma once

#include "core/context.hpp"
#include "sparse/handle.h"

struct sparse_handle_s {
  sparse::Context context;
  sparse_scalar_mode scalar_mode = SPARSE_SCALARS_HOST;
};

namespace sparse {

/// The handle's context, for a call that will use its device.
Context& context_of(sparse_handle handle);

/// Refuses a call that has to wait for its stream in a dry run, or while that is being captured, leaving the
/// capture intact.
void require_not_capturing(const Context& context);

}  // namespace sparse
