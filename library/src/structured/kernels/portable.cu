// The product with no matrix cores, which every target runs.
//
// A block takes a band of A and 64 columns of B, a step at a time, both widened to the sums' type in shared memory.
// A thread has 4 x 4 sums. Each entry of A names a row of B, of which one load fetches the thread's four columns.
#include "structured/kernels/tiling.cuh"

namespace sparse::structured {
namespace {

template <class Types>
struct PortableKernel {
  using Input = typename Types::Input;
  using Sum = typename Types::Compute;
  using Step = Slab<Input>;

  static constexpr int kThreads = kBandRows * kStepStrips;
  static constexpr int kBlocksPerMultiprocessor = 2;
  static constexpr int kColumns = 64;
  static constexpr int kEntries = Step::kStripEntries;
  using Own = Patch<4, 4, kBandRows / 4, 1>;
  static_assert(Own::kCount * kThreads == kBandRows * kColumns);

  struct Shared {
    Aligned<Sum, 4> b[Step::kColumns][kColumns / 4 + 1];
    Aligned<Sum, kEntries> values[kStepStrips][kBandRows];
    uint32_t positions[kStepStrips][kBandRows];
  };

  Tiling tiling;
  CompressedView a;
  DenseView b;
  Epilogue<Types> epilogue;

  SPARSE_DEVICE void fetch(const Tile<>& tile, int64_t step, Shared& shared) const {
    const Step& slab = *a.slab<Input>(tile.member, tile.top / kBandRows, step);
    const int row = thread_index() % kBandRows;
    const int strip = thread_index() / kBandRows;
    shared.values[strip][row] = {
        map(load_vector<kEntries>(slab.values[strip][row]), [](Input v) { return convert<Sum>(v); })};
    shared.positions[strip][row] =
        load(reinterpret_cast<const typename Step::Positions*>(slab.words) + Step::place_of_positions(row, strip));
    const bool by_rows = b.has_consecutive_rows();
    for (int i = thread_index(); i < Step::kColumns * kColumns / 4; i += kThreads) {
      const int k = by_rows ? i / (kColumns / 4) : i % Step::kColumns;
      const int word = by_rows ? i % (kColumns / 4) : i / Step::kColumns;
      const Own::FirstRow four{tile.member, step * Step::kColumns + k, tile.left + 4 * word};
      Aligned<Sum, 4> sums{};
      four.for_each<Input>(b, [&](int j, const Input* p) { sums[j] = convert<Sum>(load(p)); });
      shared.b[k][word] = sums;
    }
  }

  static SPARSE_DEVICE void multiply(const Shared& shared, int top, int word, Registers<Sum, Own::kCount>& sums) {
    SPARSE_NO_UNROLL
    for (int strip = 0; strip < kStepStrips; ++strip) {
      SPARSE_UNROLL
      for (int first = 0; first < Own::kCount; first += 4) {
        const Registers<Sum, kEntries> values = shared.values[strip][top + Own::down(first)];
        const uint32_t positions = shared.positions[strip][top + Own::down(first)];
        SPARSE_UNROLL
        for (int entry = 0; entry < kEntries; ++entry) {
          const Aligned<Sum, 4> four =
              shared.b[strip * Step::kStripColumns + entry / 2 * 4 + (positions >> 2 * entry & 3)][word];
          SPARSE_UNROLL
          for (int j = 0; j < 4; ++j) sums[first + j] += values[entry] * four[j];
        }
      }
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const Tile<> tile = tiling[block];
    Shared& shared = *shared_memory<Shared>();
    const int top = thread_index() / (kColumns / 4);
    const int word = thread_index() % (kColumns / 4);
    const Own own{tile.output_member, tile.top + top, tile.left + 4 * word};
    const bool has_work = own.top < epilogue.d().rows && own.left < epilogue.d().cols;
    Registers<Sum, Own::kCount> sums{};
    for (int64_t step = 0; step < tile.steps; ++step) {
      fetch(tile, tile.first_step + step, shared);
      sync_block();
      if (has_work) multiply(shared, top, word, sums);
      sync_block();
    }
    if (has_work) epilogue.write(own, sums, epilogue.scalars(), epilogue.rows_of(own));
  }
};

void launch_tiles(const Queue& queue, const Policy&, const Operands& o, const Tiling& tiling) {
  with_types<kStructuredInputs>(find_structured_input(o.a.type), [&]<class Types>(Types) {
    using Kernel = PortableKernel<Types>;
    launch(queue, tiling.count(), sizeof(typename Kernel::Shared), Kernel{tiling, o.a, o.b, Epilogue<Types>(o.out)});
  });
}

}  // namespace

TiledKernel portable_kernel() { return {{kBandRows, 64}, 5000, launch_tiles, false}; }

Candidate portable_64x64() {
  return {"portable-64x64", Serves::both, [](const Problem&) { return std::optional(kUnsuited); },
          [](Context& context, const Problem& problem) { return portable_kernel().build(context, problem); }};
}

}  // namespace sparse::structured
