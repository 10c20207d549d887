// The plan for a large sum is the merge of the two patterns, written down as two bits for each entry of the result.
#pragma once

#include "spgeam/problem.hpp"

namespace sparse::spgeam {

inline constexpr int kTileThreads = 256;
/// Odd, so that neighbouring threads start in different banks.
inline constexpr int kThreadItems = 15;
inline constexpr int kTileItems = kTileThreads * kThreadItems;
inline constexpr int kTileWords = kTileItems / 32;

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

/// The merge as kernels take it.
struct Tiles {
  PathPoint<int64_t>* splits;  ///< Where each tile starts, and where the last one ends.
  int64_t* firsts;             ///< The entries of the result before each of those.
  Origins* origins;
  uint16_t* row_ends;  ///< Counted from the first entry of the tile where the row ends.
};

struct Merge final : ResultExecutor {
  /// Does not wait, or set `entries`. It is empty if the word at `flawed`, which may be null, is not 0.
  Merge(Context& context, const CsrPattern& a, const CsrPattern& b, const int32_t* flawed);

  void run(const Queue& queue, const ResultOperands& o) const override;
  Tiles view() const { return {splits.data(), firsts.data(), origins.data(), row_ends.data()}; }

  int64_t tiles;
  Buffer<PathPoint<int64_t>> splits;
  Buffer<int64_t> firsts;
  Buffer<Origins> origins;
  Buffer<uint16_t> row_ends;
};

}  // namespace sparse::spgeam
