// 2:4 matrices, held dense, and their product.
#pragma once

#include "reference/spmm.hpp"
#include "sparse/structured.h"

namespace client::reference {

/// Keeps the two largest of each group in a row.
DenseMatrix prune_strips(const DenseMatrix& a);

/// The largest sum of magnitudes that two elements from each row and column of a 4 x 4 tile can have.
double best_tile_weight(const DenseMatrix& a, int64_t top, int64_t left);

/// What follows the sums. `scale`, `bias` and `c` may be empty, and have one row or column to stand for all.
struct Finish {
  double alpha = 1;
  double beta = 0;
  DenseMatrix c{};
  DenseMatrix scale{};
  DenseMatrix bias{};
  sparse_activation activation = SPARSE_ACTIVATION_NONE;
  double threshold = 0;
  double upper_bound = 0;
};

/// activation(alpha scale A B + beta C + bias), with integer results rounded and saturated.
Expected spmm24(const DenseMatrix& a, const DenseMatrix& b, const Finish& finish, sparse_type output);

/// Like first_mismatch, allowing for the roundings that precede an integer result and for the sums of e4m3.
std::string first_mismatch24(const Expected& expected, const Values& actual, const Types& types);

}  // namespace client::reference
