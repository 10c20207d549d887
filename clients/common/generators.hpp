// Generated patterns. Each has sorted rows, no duplicates, and is the same on every run.
#pragma once

#include <span>
#include <string_view>

#include "common/host_matrix.hpp"

namespace client {

/// The neighbours of a grid point: those along the axes (5 or 7 points), or the whole box (9 or 27).
enum class Stencil { star, box };

/// A stencil on an nx * ny * nz grid, with `unknowns` fully coupled unknowns at each point.
Pattern stencil(Stencil shape, int64_t nx, int64_t ny, int64_t nz, int unknowns = 1);

/// Random points in a cube in Morton order, each joined to its 12 nearest.
Pattern mesh(int64_t points);

/// A side * side grid that keeps each edge with probability 0.6, with no diagonal.
Pattern road(int64_t side);

/// Three random neighbours within 1000 of each node, and 16 rails, each joined to a sixteenth of the nodes.
Pattern circuit(int64_t nodes);

/// An R-MAT (0.57, 0.19, 0.19) graph of 2^scale nodes with shuffled labels.
Pattern rmat(int scale, int edges_per_node);

/// Groups of 256 nodes, with 16 edges a node, 90% of them inside its group.
Pattern community(int64_t nodes);

/// `per_row` random columns in each row, fewer where two coincide.
Pattern uniform(int64_t rows, int64_t cols, int64_t per_row);

/// The main diagonal, and those whose column minus row is one of `offsets`.
Pattern band(int64_t rows, int64_t cols, std::span<const int64_t> offsets);

/// A matrix that keeps each entry with the given probability.
Pattern pruned(int64_t rows, int64_t cols, double density);
inline Pattern pruned(int64_t side, double density) { return pruned(side, side, density); }

/// A square matrix of blocks * blocks full blocks, of which each block row keeps that share, chosen at random.
Pattern pruned_blocks(int64_t blocks, int64_t size, double density);

/// Two halves, each row of the second joined to `per_row` random rows of the first, with a diagonal.
Pattern two_levels(int64_t nodes, int64_t per_row);

// These make the irregular matrices from others, which must be square.

/// Renumbered by reverse Cuthill-McKee.
Pattern in_rcm_order(const Pattern& a);
/// With a full block of that side for each entry.
Pattern with_unknowns(const Pattern& a, int unknowns);
/// Without a share of the rows, chosen at random, and their columns.
Pattern with_holes(const Pattern& a, double share);
/// P^T A P for a symmetric A. An aggregate is 8 consecutive nodes, and P is their indicator times A.
Pattern coarsened(const Pattern& a);

/// The large matrices include the grids, the medium ones those for products, and those the pruned ones. The layers are
/// the pruned ones and one more.
enum class MatrixSet {
  none,
  grid,
  large,
  irregular,
  medium,
  irregular_small,
  product,
  pruned,
  layer,
  sweep,
  blocked,
  tiled,
  dense,
  named,
  real
};

struct NamedPattern {
  std::string_view name;
  MatrixSet set;
  Pattern (*make)();
  int block_size = 0;  ///< For the blocked and tiled sets.
};

/// The benchmark's matrices.
std::span<const NamedPattern> named_patterns();

}  // namespace client
