// Chooses a kernel from a few measured properties of a matrix: its size, its row lengths, and how its gathers of x
// fall.
#include "core/views.cuh"
#include "primitives/for_each.cuh"
#include "primitives/rows.hpp"
#include "spmv/schedule.hpp"
#include "spmv/tuning.hpp"

namespace sparse::spmv {
namespace {

/// Gives up the room for partial sums, and with it their kernel, if no row is split.
void drop_unused_partial_sums(Context& context, Tiles& tiles) {
  const int64_t count = tiles.partition.tiles();
  const TileBound* bounds = tiles.partition.bounds.data();
  if (find_first(context, count, [bounds] SPARSE_LAMBDA(int64_t t) { return bounds[t].splits_row(); }) == count) {
    tiles.partial_sums = {};
  }
}

/// The fewest lanes, up to `most`, that give each at most `per_lane` of a row's entries.
int lanes_for(int64_t length, int per_lane, int most) {
  int lanes = 1;
  while (lanes < most && length > int64_t{lanes} * per_lane) lanes *= 2;
  return lanes;
}

/// A small product takes as long as its slowest row, so rows get all the lanes that the device has room for.
std::optional<RowSchedule> rows_for_latency(const Device& device, const CsrPattern& a, int64_t longest) {
  if (longest > kSmallUnevenness * ceil_div(a.nnz, a.rows)) return {};
  int lanes = lanes_for(longest, kRowUnroll, longest > kLongRow ? kMostRowLanes : 32);
  while (lanes > 1 && a.rows * lanes > device.multiprocessors * kSmallThreadsPerMultiprocessor) lanes /= 2;
  if (longest > kSmallRounds * kRowUnroll * lanes) return {};
  return RowSchedule{lanes, {}};
}

std::optional<RowSchedule> find_rows(Context& context, const CsrPattern& a, bool large, bool scattered) {
  if (a.nnz > INT32_MAX) return {};
  const int64_t longest = longest_row(context, a);
  if (!large) return rows_for_latency(context.device, a, longest);
  const int lanes = lanes_for(a.nnz / a.rows, kEntriesPerLane, 32);
  if (auto stencils = longest <= kLongestStencil ? find_stencils(context, Layout::of(a)) : std::nullopt)
    return RowSchedule{lanes, std::move(*stencils)};
  if (!scattered && a.nnz <= kShortRowMean * a.rows && longest <= kShortRowMost) return RowSchedule{lanes, {}};
  return {};
}

}  // namespace

TileSpacing tile_spacing(const Device& device, const CsrPattern& a, sparse_type compute) {
  const int capacity = kTileThreads * entries_per_thread(info(compute).bytes) - kTileAlignment;
  const int64_t even_share = ceil_div(a.rows + a.nnz, device.multiprocessors * kTilesPerMultiprocessor);
  const int64_t step = std::clamp<int64_t>(even_share, kSmallestTile, capacity - kTileSlack);
  return {step, capacity - step};
}

Tiles make_tiles(Context& context, const CsrPattern& a, sparse_type compute) {
  return make_tiles(context, a, compute, tile_spacing(context.device, a, compute));
}

Tiles make_tiles(Context& context, const CsrPattern& a, sparse_type compute, TileSpacing spacing) {
  Partition tiles = partition(context, a, spacing);
  Bytes partial_sums(context, 2 * tiles.tiles() * info(compute).bytes);
  return {std::move(tiles), std::move(partial_sums)};
}

Schedule choose_schedule(Context& context, const CsrPattern& a, const TypeCombination& types, IndexArray sources) {
  const bool narrow = fits_32_bits(a) && !sources.wide;
  const int64_t entries_each = a.nnz / context.device.multiprocessors;
  const bool large = entries_each >= kSmallEntriesPerMultiprocessor;
  const bool scattered = large && is_scattered(context, a, info(types.input).bytes);
  if (narrow) {
    if (auto rows = find_rows(context, a, large, scattered)) return std::move(*rows);
  }
  const bool may_recode = narrow && large && sources.data == nullptr;
  if (may_recode) {
    if (auto panels = find_panels(context, a, types, scattered)) return std::move(*panels);
  }
  if (may_recode && scattered && entries_each >= kHotEntriesPerMultiprocessor) {
    if (auto hot = find_hot_columns(context, a, types)) return std::move(*hot);
  }
  TileSchedule schedule{make_tiles(context, a, types.compute), {}};
  drop_unused_partial_sums(context, schedule.tiles);
  if (may_recode && !scattered) {
    if (auto pages = find_pages(context, a, schedule.tiles.partition)) schedule.pages = std::move(*pages);
  }
  return schedule;
}

}  // namespace sparse::spmv
