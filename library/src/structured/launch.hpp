// What the product's launchers take. A is always the 2:4 operand here: with it on the right, all is transposed.
#pragma once

#include "core/dense_view.hpp"
#include "platform/runtime.hpp"
#include "sparse/structured.h"
#include "structured/compressed.hpp"
#include "structured/tuning.hpp"

namespace sparse::structured {

/// D, and all that happens to a sum on its way there. An absent operand has no data.
struct Output {
  sparse_type type = SPARSE_F32;
  DenseView d{};
  DenseView c{};
  DenseView scale{};
  DenseView bias{};
  sparse_type bias_type = SPARSE_F32;
  sparse_activation activation = SPARSE_ACTIVATION_NONE;
  float threshold = 0;
  float upper_bound = 0;
  const float* alpha = nullptr;  ///< Null for 1, with no C.
  const float* beta = nullptr;
  sparse_scalar_mode scalar_mode = SPARSE_SCALARS_HOST;
};

struct Operands {
  CompressedView a;
  DenseView b;
  Output out;
};

/// How a product is cut up.
struct Cut {
  TileShape tile{};
  /// Each share of A's steps has a matrix of its own in the output: share s of member m is s + m * shares.
  int shares = 1;
};

// The launchers that use matrix cores need the rows or the columns of B to be whole, aligned 16-byte words. For 8-bit
// types it must be the columns.

void multiply_portably(const Queue& queue, const Operands& o, const Cut& cut);

bool suits_waves(const Device& device, sparse_type type);
void multiply_by_waves(const Queue& queue, const Operands& o, const Cut& cut);

bool suits_warpgroups(const Device& device, const Operands& o);
void multiply_by_warpgroups(const Queue& queue, const Operands& o, const Cut& cut);

/// Adds up each member's shares in order, and finishes the sums.
void add_shares(const Queue& queue, sparse_type input, const DenseView& partial, int shares, const Output& out);

/// Whether kernels read B along its rows rather than down its columns.
inline bool reads_rows(const DenseView& b) { return b.column_stride == 1; }

}  // namespace sparse::structured
