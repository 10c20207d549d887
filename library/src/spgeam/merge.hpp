// SpGEAM's plan is the merge of the two patterns, written down as two bits for each entry of the result.
#pragma once

#include "layout/result.hpp"
#include "sparse/handle.h"

namespace sparse::spgeam {

/// A place on the merge path: the rows that have ended before it, and the entries of A and B.
template <class Count>
struct PathPoint {
  Count row;
  Count a;
  Count b;
};

/// For 32 consecutive entries of a tile: which of them A and B have, and the tile's entries of each before these.
struct alignas(16) Origins {
  uint32_t in_a;
  uint32_t in_b;
  int a_before;
  int b_before;
};

struct Merge {
  int64_t tiles = 0;
  int64_t entries = 0;
  Buffer<PathPoint<int64_t>> cuts{};
  Buffer<int64_t> firsts{};  ///< The entries of the result before each tile.
  Buffer<Origins> origins{};
  Buffer<uint16_t> row_ends{};  ///< Counted from the first entry of the tile where the row ends.
};

struct Operands {
  sparse_type type;
  BlockRows a;
  BlockRows b;
  BlockRows c;
  const void* alpha = nullptr;
  const void* beta = nullptr;
  sparse_scalar_mode scalar_mode = SPARSE_SCALARS_HOST;
};

/// Takes the memory. It does not depend on the patterns' arrays.
Merge make_merge(Context& context, const CsrPattern& a, const CsrPattern& b);

/// For rows that are sorted and distinct; if the word at `flawed` says otherwise, the merge is empty. Does not wait, or
/// set `entries`.
void merge(Context& context, const CsrPattern& a, const CsrPattern& b, const Merge& m, const int32_t* flawed = nullptr);

/// Does not allocate or wait.
void add(const Queue& queue, const Merge& merged, const Operands& operands, const Parts& parts);

}  // namespace sparse::spgeam
