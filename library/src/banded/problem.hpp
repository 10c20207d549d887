// A batch of banded systems, and how it is shared among blocks.
#pragma once

#include <vector>

#include "core/context.hpp"
#include "core/dense_view.hpp"

namespace sparse::banded {

enum class Method { pivoting, no_pivoting, qr };

/// All that a plan depends on.
struct Shape {
  sparse_type type;
  int half;  ///< The diagonals on each side of the main one: 1 or 2.
  Method method;
  bool periodic;
  bool interleaved;  ///< Neighbouring systems, not neighbouring rows, are adjacent in x.
  int64_t rows;
  int64_t columns;  ///< The systems in each matrix of a batch.
  int64_t systems;
};

struct Operands {
  DenseView inputs[6];  ///< The diagonals from the lowest up, then b.
  DenseView x;
};

/// Each system has `units`: segments of rows at the first level, and the tiles of the level before at the others.
/// They are grouped in `tiles` of `length`. A block takes `width` tiles, with a thread for each of their units.
struct Level {
  int64_t units;
  int64_t tiles;
  int length;
  int width;
  int narrow_gap;  ///< From this distance between the units that are merged, one wave has all of a round.
};

struct Workspace {
  std::vector<Level> levels;     ///< The last has one tile for each system.
  std::vector<Bytes> relations;  ///< For each level but the last, what its tiles reduce to; then their Balances.
  bool sweeps = false;           ///< For sweep.cuh, which has checkpoints and no levels.
  Bytes checkpoints;
  Buffer<uint8_t> singular;  ///< For each system. Empty if nobody can ask.
};

/// Everything but `singular`. Does not wait.
Workspace make_workspace(Context& context, const Shape& shape);

/// Does not allocate or wait.
void solve(const Queue& queue, const Shape& shape, const Operands& operands, const Workspace& workspace);

struct Breakdowns {
  int64_t first;
  int64_t count;
};

/// Waits for the stream.
Breakdowns find_breakdowns(Context& context, const Workspace& workspace);

}  // namespace sparse::banded
