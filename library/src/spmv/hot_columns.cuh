// The hot-column kernel, for power-law graphs, where gathering x from L2 is what takes the time.
//
// A few thousand columns hold half the entries. One resident block on each multiprocessor keeps their x in shared
// memory, and its waves take small tiles (tiles.cuh) in turn, without ever waiting for each other.
#pragma once

#include "primitives/for_each.cuh"
#include "spmv/tiles.cuh"

namespace sparse::spmv {

struct HotColumns {
  const int32_t* codes;

  template <int kCount>
  SPARSE_DEVICE auto fetch(int64_t, Strand strand) const {
    return load_strand<kCount, Reuse::never>(codes, strand, ~0);
  }

  template <int kCount, class Input>
  SPARSE_DEVICE auto gather(const Registers<int32_t, kCount>& fetched, Strand, const Input* x) const {
    const Input* hot = shared_memory<Input>();
    return map(fetched, [hot, origin = pin(x)](int32_t code) { return code < 0 ? hot[~code] : load(origin + code); });
  }
};

template <class Types>
struct HotKernel {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kResidentThreads;
  static constexpr int kBlocksPerMultiprocessor = 1;

  TileMultiplier<Product<Types>, HotColumns, kHotEntriesPerThread> multiply;
  const Input* hot_x;
  int hot_count;  ///< A multiple of 16, so that what follows in shared memory is aligned.
  int blocks;

  SPARSE_DEVICE void operator()(int64_t block) const {
    Input* hot = shared_memory<Input>();
    copy_to_shared<kThreads>(hot, hot_x, hot_count);
    sync_block();
    const int waves = kThreads / wave_size();
    const int wave = thread_index() / wave_size();
    const size_t bytes_each = hot_tile_bytes(wave_size(), sizeof(Compute));
    auto* terms = reinterpret_cast<Compute*>(reinterpret_cast<char*>(hot + hot_count) + wave * bytes_each);
    for (int64_t tile = block * waves + wave; tile < multiply.tiles.count; tile += blocks * waves) {
      multiply(tile, {lane_index(), wave_size()}, terms, [] { sync_wave(); });
    }
  }
};

template <class Types>
void multiply_hot(const Queue& queue, const CsrPattern& a, const HotSchedule& schedule, const Product<Types>& product) {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  auto* hot_x = reinterpret_cast<Input*>(schedule.hot_x.data());
  const int hot_count = static_cast<int>(schedule.hot_columns.size());
  for_each(queue, hot_count, [hot_x, x = product.x, column = schedule.hot_columns.data()] SPARSE_LAMBDA(int64_t i) {
    hot_x[i] = load(x + column[i]);
  });
  const int blocks = queue.device.multiprocessors;
  const int wave = queue.device.wave_size;
  const size_t shared_bytes =
      hot_count * sizeof(Input) + kResidentThreads / wave * hot_tile_bytes(wave, sizeof(Compute));
  launch(queue, blocks, shared_bytes,
         HotKernel<Types>{
             {product, a, {schedule.codes.data()}, TilesView<Compute>(schedule.tiles)}, hot_x, hot_count, blocks});
  finish_split_rows(queue, a, schedule.tiles, product.y);
}

}  // namespace sparse::spmv
