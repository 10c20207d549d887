// The staged transposed product, for scattered matrices whose values are read live.
//
// Reading such values in column order would fetch a line from memory for each one. Instead a first pass reads them in
// their own order, multiplies by x, and writes the products sorted by column within chunks. The second pass is the tile
// kernel on the transpose, adding products. Its tiles are half as long as chunks, and fetch their products in order of
// address, so that one request to L2 brings all that a chunk has for the tile.
#include "primitives/algorithms.hpp"
#include "primitives/entry_loop.cuh"
#include "spmv/kernels/tiles.cuh"

namespace sparse::spmv {
namespace {

constexpr int kStageThreads = 1024;
/// The longer a chunk of staged products, the sooner each of its cache lines is used up.
constexpr int stage_entries_per_thread(size_t compute_bytes) { return compute_bytes <= 8 ? 16 : 8; }

template <class Types>
struct StageKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kStageThreads;
  static constexpr int kCount = stage_entries_per_thread(sizeof(Compute));

  Product<Types> product;
  int64_t nnz;
  int bits;
  const int32_t* first_row;
  const uint32_t* codes;
  Compute* products;

  SPARSE_DEVICE void operator()(int64_t chunk) const {
    const int64_t first = (chunk << bits) + thread_index();
    const StridedRange range{first, kThreads, static_cast<int>(std::min(nnz, (chunk + 1) << bits) - first)};
    const auto code = load_strided<kCount, Reuse::never>(codes, range);
    const auto value = load_strided<kCount, Reuse::never>(product.values, range);
    const auto* x = product.x + load(first_row + chunk);
    sync_wave();
    Compute* sorted = shared_memory<Compute>();
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Compute term = product.term(value[i], load(x + (code[i] >> bits)));
      if (range.has(i)) sorted[code[i] & ((1U << bits) - 1)] = term;
    }
    sync_block();
    range.for_each<kCount>([&](int i) { products[first + i * kThreads] = sorted[thread_index() + i * kThreads]; });
  }
};

/// A Product whose "x" is the staged products, and whose values are all one.
template <class Output, class ComputeType>
struct StagedProduct {
  using Compute = ComputeType;
  struct One {};

  const Compute* x;
  ScaledOutput<Output, Compute> y;

  template <int kCount, Reuse>
  SPARSE_DEVICE Registers<One, kCount> load_values(StridedRange) const {
    return {};
  }
  SPARSE_DEVICE Compute term(One, Compute product) const { return product; }
};

struct SortedPositions : PlainColumns<int32_t> {
  const uint16_t* places;
};

template <class Types>
struct SumKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kStageThreads / 2;
  static constexpr int kBlocksPerMultiprocessor = 2;

  TileMultiplier<StagedProduct<typename Types::Output, Compute>, SortedPositions,
                 stage_entries_per_thread(sizeof(Compute))>
      multiply;

  SPARSE_DEVICE void operator()(int64_t tile) const {
    multiply(tile, {thread_index(), kThreads}, shared_memory<Compute>(), [] { sync_block(); });
  }
};

struct Staged final : Executor {
  /// A tile's products and row starts fit in half the shared memory of a chunk.
  static TileSpacing spacing_for(int bits) {
    constexpr int kSlack = 512;
    return {(1 << (bits - 1)) - 2 * kTileAlignment - kSlack, kSlack};
  }

  Staged(Context& context, const Problem& problem, int bits)
      : tiles(context, problem, spacing_for(bits)), chunk_bits(bits) {}

  Reads reads() const override { return {.columns = false, .sources = false}; }

  void run(const Queue& queue, const Operands& operands) const override {
    with_product(operands, [&]<class Types>(Product<Types> product) {
      using Compute = typename Types::Compute;
      auto* staged = reinterpret_cast<Compute*>(products.data());
      const size_t shared_bytes = sizeof(Compute) << chunk_bits;
      launch(queue, first_row.size(), shared_bytes,
             StageKernel<Types>{product, tiles.a.nnz, chunk_bits, first_row.data(), codes.data(), staged});
      const SortedPositions sorted{{positions.data(), 0}, places.data()};
      launch(queue, tiles.partition.tiles(), shared_bytes / 2,
             SumKernel<Types>{{{staged, product.y}, tiles.a, sorted, TilesView<Compute>(tiles)}});
    });
    tiles.finish_split_rows(queue, operands);
  }

  Tiles tiles;                ///< Of op(A).
  int chunk_bits;             ///< A chunk has 2 to this power entries.
  Buffer<int32_t> first_row;  ///< Of each chunk, in the matrix as it is stored.
  Buffer<uint32_t> codes;     ///< Of each stored entry: (row - first_row) << chunk_bits, plus its staged place.
  Buffer<int32_t> positions;  ///< Where each tile's products are staged, in rising order.
  Buffer<uint16_t> places;    ///< Where each of those goes in its tile.
  Bytes products;
};

/// `entries` lists those of op(A) in their staged order.
void list_by_tile(Context& context, Staged& staged, const int32_t* entries) {
  const int64_t nnz = staged.tiles.a.nnz;
  const int64_t count = staged.tiles.partition.tiles();
  const TileBound* bounds = staged.tiles.partition.bounds.data();
  Buffer<int32_t> tiles(context, nnz);
  staged.positions = {context, nnz};
  for_each(context, nnz, [=, tile = tiles.data(), position = staged.positions.data()] SPARSE_LAMBDA(int64_t j) {
    tile[j] = binary_search(0, static_cast<int>(count) - 1, [&](int t) { return bounds[t + 1].entry > entries[j]; });
    position[j] = static_cast<int32_t>(j);
  });
  sort_pairs(context, tiles, staged.positions, bits_below(count));
  staged.places = {context, nnz};
  for_each(context, nnz,
           [=, tile = tiles.data(), position = staged.positions.data(),
            place = staged.places.data()] SPARSE_LAMBDA(int64_t u) {
             place[u] = static_cast<uint16_t>(entries[position[u]] - (bounds[tile[u]].entry & -kTileAlignment));
           });
}

/// The share of the values that a walk in column order would fetch from memory one at a time: those whose neighbour a
/// sector further on is used only after the cache has dropped it.
double share_of_lone_values(Context& context, const CsrPattern& a, const CsrPattern& transposed, int value_bytes) {
  const int64_t cache_bytes = context.device.cache_bytes;
  constexpr int kSpacing = 61;
  const int per_sector = 32 / value_bytes;
  const int64_t remembered = cache_bytes / 32;
  const int64_t samples = (a.nnz - per_sector) / kSpacing;
  const int64_t lone = reduce<Reduction::sum>(context, samples, [=] SPARSE_LAMBDA(int64_t i) {
    const int64_t distance = row_begin(transposed, column_of(a, i * kSpacing + per_sector)) -
                             row_begin(transposed, column_of(a, i * kSpacing));
    return distance > remembered || -distance > remembered;
  });
  return static_cast<double>(lone) / static_cast<double>(samples);
}

/// Whether each value would take a request to L2 of its own, even if it is found there.
bool has_far_sources(Context& context, const Problem& problem) {
  const CsrPattern stored = problem.stored.lines();
  if (stored.nnz / problem.policy.staged_row < stored.rows) return false;
  CsrPattern sources = problem.csr.value();
  sources.columns = problem.sources;
  sources.base = 0;
  return Profile(context, sources).is_scattered(problem.value_bytes());
}

std::optional<Estimate> estimate(const Problem& problem) {
  if (!problem.sources.data || problem.sources.wide || !problem.is_stored_by_columns() || problem.count != 1) return {};
  const bool passes_cache = problem.csr.value().nnz * problem.value_bytes() >= problem.device.cache_bytes / 2;
  return passes_cache ? Estimate{0.6, 4} : kUnsuited;
}

Candidate::Built build(Context& context, const Problem& problem) {
  const CsrPattern a = problem.stored.lines();
  if (!candidates().is_forced(context) && !has_far_sources(context, problem) &&
      share_of_lone_values(context, a, problem.csr.value(), problem.value_bytes()) <= problem.policy.lone_value_share)
    return nullptr;
  const auto* source = static_cast<const int32_t*>(problem.sources.data);

  const int term_bytes = problem.compute_bytes();
  const int most =
      std::min(kStageThreads * stage_entries_per_thread(term_bytes), context.device.shared_bytes / term_bytes);
  const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(most))) - 1;
  const int chunk_size = 1 << bits;
  const int64_t chunk_count = ceil_div(a.nnz, chunk_size);
  Buffer<int32_t> first_row(context, chunk_count);
  int32_t* first = first_row.data();
  for_each(context, chunk_count,
           [=] SPARSE_LAMBDA(int64_t chunk) { first[chunk] = static_cast<int32_t>(line_of(a, chunk * chunk_size)); });
  const int64_t widest = reduce<Reduction::max>(context, chunk_count, [=] SPARSE_LAMBDA(int64_t chunk) {
    return line_of(a, std::min(a.nnz, (chunk + 1) * chunk_size) - 1) - first[chunk];
  });
  if (widest >= int64_t{1} << (32 - bits)) return nullptr;

  // Sorting the transpose's entries by chunk, stably, lists them in their staged order.
  Buffer<int32_t> chunks(context, a.nnz);
  Buffer<int32_t> order(context, a.nnz);
  for_each(context, a.nnz, [=, chunk = chunks.data(), entry = order.data()] SPARSE_LAMBDA(int64_t t) {
    chunk[t] = source[t] >> bits;
    entry[t] = static_cast<int32_t>(t);
  });
  sort_pairs(context, chunks, order, bits_below(chunk_count));

  Buffer<uint32_t> codes(std::move(chunks));  // The keys are no longer needed.
  uint32_t* code = codes.data();
  for_each(context, a.nnz,
           [=, entry = order.data()] SPARSE_LAMBDA(int64_t j) { code[source[entry[j]]] = j & (chunk_size - 1); });
  EntryLoop(context, a).for_each([=] SPARSE_LAMBDA(int64_t row, int64_t k) {
    code[k] |= static_cast<uint32_t>(row - first[k >> bits]) << bits;
  });
  auto made = std::make_unique<Staged>(context, problem, bits);
  made->first_row = std::move(first_row);
  made->codes = std::move(codes);
  list_by_tile(context, *made, order.data());
  order = {};
  made->products = {context, a.nnz * term_bytes};
  return made;
}

}  // namespace

Candidate staged() { return {"staged", Serves::plans, estimate, build}; }

}  // namespace sparse::spmv
