// The sparse-vector launchers. `types` is a row of the operation's table.
#pragma once

#include "core/context.hpp"
#include "core/descriptors.hpp"

namespace sparse::vector {

enum class Move { gather, gather_and_zero, scatter };

void move(const Queue& queue, Move how, const sparse_vector_s& x, void* y);
/// Beta counts only if `scales_y`.
void axpby(Context& context, size_t types, const Scalars& scalars, bool scales_y, const sparse_vector_s& x, void* y);
/// The scalars are c and s.
void rotate(const Queue& queue, size_t types, const Scalars& scalars, const sparse_vector_s& x, void* y);

/// `result` is on the device.
void dot(Context& context, size_t types, bool conjugate, const sparse_vector_s& x, const void* y, void* result);
void gemvi(Context& context, size_t types, sparse_op op, const Scalars& scalars, const sparse_dense_s& a,
           const sparse_vector_s& x, void* y);

}  // namespace sparse::vector
