#pragma once

#include "sparse/matrix.h"

namespace sparse {

/// A plan whose result is a sparse matrix. It answers sparse_plan_get_sizes.
class Sized {
 public:
  virtual ~Sized() = default;
  virtual sparse_sizes sizes() const = 0;
};

}  // namespace sparse
