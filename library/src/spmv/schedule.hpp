// A schedule is a kernel together with the arrays that analysis made for it.
#pragma once

#include <optional>
#include <variant>

#include "core/context.hpp"
#include "core/descriptors.hpp"
#include "primitives/partition.hpp"

namespace sparse::spmv {

/// The distinct lists of (column - row) in a matrix whose rows repeat a few of them.
struct Stencils {
  Buffer<int32_t> deltas;         ///< INT32_MIN for padding.
  Buffer<uint16_t> start_of_row;  ///< Where in `deltas` each row's list starts.
};

/// For rows.cuh.
struct RowSchedule {
  int lanes;
  Stencils stencils;  ///< Empty if the kernel reads the columns.
};

/// Columns in 16 bits, as a page of their tile and a place in it.
struct Pages {
  Buffer<int32_t> table;  ///< kPagesPerTile a tile: what to add to a code on that page. See kUnpaged.
  Buffer<uint16_t> codes;
};

/// Fills the table of a tile that has too many pages, and so reads the matrix's own columns.
inline constexpr int32_t kUnpaged = INT32_MIN;

struct Tiles {
  Partition partition;
  Bytes partial_sums;  ///< Two a tile, or none if no row is split.
};

/// For tiles.cuh.
struct TileSchedule {
  Tiles tiles;
  Pages pages;  ///< Empty if the kernel reads the columns.
};

/// For hot_columns.cuh.
struct HotSchedule {
  Tiles tiles;
  Buffer<int32_t> hot_columns;
  Buffer<int32_t> codes;  ///< A zero-based column, or ~i for hot_columns[i].
  Bytes hot_x;
};

/// For panels.cuh. Run p * rows + r is the entries that row r has in panel p.
struct PanelSchedule {
  int64_t width;
  int64_t panels;
  Buffer<int64_t> run_begin;  ///< A run ends where its row's run in the next panel begins.
  Buffer<uint16_t> codes;     ///< The column within the panel.
  Partition shares;           ///< The runs of each block.
  Bytes partial_sums;         ///< One a run.
};

/// For staged.cuh.
struct StagedSchedule {
  Tiles tiles;
  int chunk_bits;             ///< A chunk has 2 to this power entries.
  Buffer<int32_t> first_row;  ///< Of each chunk.
  Buffer<uint32_t> codes;     ///< For each entry: (row - first_row) << chunk_bits, plus its staged place in its chunk.
  Buffer<int32_t> staged_position;  ///< For each entry of the transpose.
  Bytes products;
};

/// The matrix has no entries, so y is only scaled.
struct EmptySchedule {};

using Schedule = std::variant<EmptySchedule, RowSchedule, TileSchedule, HotSchedule, PanelSchedule, StagedSchedule>;

/// For tiles that a block takes one each.
TileSpacing tile_spacing(const Device& device, const CsrPattern& a, sparse_type compute);

/// Tiles with room for the sums of split rows: of the given spacing, or else of that one. Does not wait.
Tiles make_tiles(Context& context, const CsrPattern& a, sparse_type compute, TileSpacing spacing);
Tiles make_tiles(Context& context, const CsrPattern& a, sparse_type compute);

// Each of these analyses waits for the stream, and gives nothing if the matrix does not suit its kernel.

std::optional<Stencils> find_stencils(Context& context, const Layout& a);
std::optional<Pages> find_pages(Context& context, const CsrPattern& a, const Partition& tiles);
std::optional<HotSchedule> find_hot_columns(Context& context, const CsrPattern& a, const TypeCombination& types);
std::optional<PanelSchedule> find_panels(Context& context, const CsrPattern& a, const TypeCombination& types,
                                         bool scattered);
std::optional<StagedSchedule> find_staging(Context& context, const CsrPattern& a, const CsrPattern& transposed,
                                           IndexArray sources, const TypeCombination& types);

/// The fastest schedule for y = A x. `sources` is the permutation that the values are read through, if there is one.
Schedule choose_schedule(Context& context, const CsrPattern& a, const TypeCombination& types, IndexArray sources);

/// All kernels but plain tiles need this of the columns.
inline bool fits_32_bits(const CsrPattern& a) { return a.cols - 1 + a.base <= INT32_MAX; }

}  // namespace sparse::spmv
