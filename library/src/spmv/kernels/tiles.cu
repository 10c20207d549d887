// The candidate for any CSR matrix, with a plan or without: tiles.cuh on the matrix's own columns.
#include "spmv/kernels/tiles.cuh"

#include "primitives/pieces.cuh"

namespace sparse::spmv {
namespace {

/// Whether tiles may split a row. A row too long for a tile's slack is split only if a cut falls late in it.
bool may_split_rows(Context& context, const Problem& problem, const Partition& tiles) {
  if (problem.profile == nullptr) return true;
  const auto [step, slack] = tiles.spacing;
  const int64_t longest = problem.profile->longest_line();
  if (longest <= slack || longest > slack + step || step <= slack) return longest > slack;
  const auto splits = [bounds = tiles.bounds.data()] SPARSE_LAMBDA(int64_t t) { return bounds[t].splits_row(); };
  return find_first(context, tiles.tiles(), splits) < tiles.tiles();
}

/// A thread for each tile: if a split row ends there, it adds that row's partial sums.
template <class Output, class Compute>
void join_rows(const Queue& queue, const Tiles& of, ScaledOutput<Output, Compute> y) {
  const TilesView<Compute> tiles(of);
  const auto locate = [tiles, a = of.a, spacing = of.partition.spacing] SPARSE_LAMBDA(int64_t tile) {
    const TileBound first = load(tiles.bounds + tile);
    const int64_t row = first.row();
    const bool ends_here = first.splits_row() && load(tiles.bounds + tile + 1).row() > row;
    const int64_t begun_in = ends_here ? (row + row_begin(a, row) + spacing.slack) / spacing.step : tile;
    return Pieces<Compute>{tiles.unfinished() + begun_in, tile - begun_in, 1};
  };
  join_pieces<1>(queue, tiles.count, locate, [tiles, y] SPARSE_LAMBDA(int64_t tile, Compute sum) {
    y.update(load(tiles.bounds + tile).row(), sum + tiles.finished()[tile]);
  });
}

class PlainTiles final : public Executor {
 public:
  PlainTiles(Context& context, const Problem& problem)
      : tiles_(context, problem, tile_spacing(problem)),
        narrow_(narrow_columns_if_it_pays(context, problem, tiles_.a)) {}

  Reads reads() const override { return {.columns = narrow_.view().data == nullptr}; }

  void run(const Queue& queue, const Operands& operands) const override {
    tiles_.a.columns.wide ? multiply<int64_t>(queue, operands) : multiply<int32_t>(queue, operands);
    tiles_.finish_split_rows(queue, operands);
  }

 private:
  /// Halving 64-bit columns takes about as long as a product, and saves a quarter of each.
  static Indices narrow_columns_if_it_pays(Context& context, const Problem& problem, CsrPattern& a) {
    const Hints* hints = problem.hints;
    const bool pays = hints && (hints->expected_calls == 0 || hints->expected_calls > 4) && problem.is_narrow() &&
                      hints->allow(context.bytes_held() + a.nnz * sizeof(int32_t));
    const bool must = problem.sources.data && !problem.sources.wide;  // The kernel has one type for both.
    return pays || must ? narrow_columns(context, a) : Indices();
  }

  template <class Index>
  void multiply(const Queue& queue, const Operands& operands) const {
    const PlainColumns<Index> columns{static_cast<const Index*>(tiles_.a.columns.data), tiles_.a.base};
    with_sourced_product<Index>(operands, [&](auto product) { multiply_tiles(queue, tiles_, product, columns); });
  }

  Tiles tiles_;
  Indices narrow_;
};

}  // namespace

TileSpacing tile_spacing(const Problem& problem) {
  constexpr int kLeastSlack = 96;  // The room that a full tile leaves for finishing its last row.
  const int capacity = kTileThreads * entries_per_thread(problem.compute_bytes()) - kTileAlignment;
  const int64_t even_share = ceil_div(problem.csr.value().rows + problem.csr.value().nnz,
                                      problem.device.multiprocessors * problem.policy.tiles_per_multiprocessor);
  const int64_t step = std::clamp<int64_t>(even_share, problem.policy.smallest_tile, capacity - kLeastSlack);
  return {step, capacity - step};
}

Tiles::Tiles(Context& context, const Problem& problem, TileSpacing spacing)
    : a(problem.csr.value()), partition(sparse::partition(context, a, spacing)) {
  if (may_split_rows(context, problem, partition))
    partial_sums = {context, 2 * partition.tiles() * problem.compute_bytes()};
}

void Tiles::finish_split_rows(const Queue& queue, const Operands& operands) const {
  if (partial_sums.size() > 0) with_product(operands, [&](auto product) { join_rows(queue, *this, product.y); });
}

Candidate tiles() {
  return {"tiles", Serves::both,
          [](const Problem& problem) { return problem.csr ? std::optional(Estimate{1}) : std::nullopt; },
          Candidate::construct<PlainTiles>};
}

}  // namespace sparse::spmv
