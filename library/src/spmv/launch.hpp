// The launchers: from untyped operands and a schedule to a kernel.
#pragma once

#include "spmv/schedule.hpp"

namespace sparse::spmv {

struct Operands {
  size_t types;  ///< A row of kSpmvTypes.
  bool conjugate;
  const void* values;
  const void* sources;  ///< If not null, entry k's value is values[sources[k]]. As wide as the columns.
  const void* x;
  void* y;
  const void* alpha;
  const void* beta;
  sparse_scalar_mode scalar_mode;
};

/// y = alpha A x + beta y. Does not allocate or wait.
void multiply(const Queue& queue, const CsrPattern& a, const Schedule& schedule, const Operands& operands);

/// y = alpha A^T x + beta y by atomic additions. Does not wait.
void scatter(Context& context, const CsrPattern& a, const Operands& operands);

}  // namespace sparse::spmv
