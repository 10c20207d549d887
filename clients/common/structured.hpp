// The owning form of a compressed 2:4 matrix.
#pragma once

#include "common/operands.hpp"

namespace client {

using Structured = std::unique_ptr<sparse_structured_s, Destroy<sparse_structured_s, sparse_structured_destroy>>;

inline Structured compress24(const Handle& handle, sparse_groups groups, sparse_dense dense) {
  sparse_structured matrix = nullptr;
  check(sparse_compress24(handle.get(), groups, dense, &matrix));
  return Structured(matrix);
}

}  // namespace client
