// The product on a wave's sparse matrix cores (mma.sp): for few columns, and for GPUs that have no warpgroups.
//
// With few columns the cost is reading A once, so most of shared memory is a ring of stages on their way from memory.
// Slabs are copied as they are. A block's waves divide its tile's rows and columns, and take a stage's steps one each;
// at the end their sums meet in shared memory.
#include <bit>

#include "structured/kernels/tiling.cuh"

namespace sparse::structured {
namespace {

/// The next kernel starts this many stages before the end. Any sooner, and what it fetches competes with this one.
constexpr int kHandOverStages = 6;

/// A stage has kSteps steps, each with kWavesDown x kWavesAcross waves of its own.
template <class Types, int kRows, int kColumns, int kWavesDown, int kWavesAcross, int kSteps>
struct WaveKernel {
  using Input = typename Types::Input;
  using Sum = typename Types::Compute;
  using Step = Slab<Input>;

  static constexpr int kThreads = 32 * kWavesDown * kWavesAcross * kSteps;
  static constexpr int kBlocksPerMultiprocessor = 2;
  static constexpr bool kStartsEarly = true;
  static constexpr int kBands = kRows / kBandRows;
  static constexpr int kRowTiles = kRows / kWavesDown / 16;  ///< Of a wave.
  static constexpr int kColumnTiles = kColumns / kWavesAcross / 8;

  static constexpr int kWord = 16 / sizeof(Input);  ///< Copies move words of 16 bytes.
  static constexpr int kSlabWords = sizeof(Step) / 16;
  static constexpr int kStepWords = kColumns * kStepBytes / 16;  ///< Of B.

  struct Stage {
    Step a[kBands][kSteps];
    Word16 b[kSteps][kStepWords];
  };
  using Results = Sum[kSteps][kRows][kColumns + 1];
  using Sums = Registers<Registers<CoreSums<Sum>, kColumnTiles>, kRowTiles>;

  static constexpr size_t shared_bytes(int stages) { return std::max(stages * sizeof(Stage), sizeof(Results)); }

  Tiling tiling;
  CompressedView a;
  DenseView b;
  bool by_rows;  ///< A line of B in memory, and so in a stage, is part of a row and not of a column.
  int stages;    ///< 3 or 4.
  Epilogue<Types> epilogue;

  SPARSE_DEVICE bool has_rows() const { return sizeof(Input) == 2 && by_rows; }
  /// A line has 2 to this power words.
  SPARSE_DEVICE int line_bits() const { return has_rows() ? std::countr_zero<unsigned>(kColumns / kWord) : 3; }

  /// Words are swizzled within 128 bytes, so that the same word of eight lines is in eight different banks.
  SPARSE_DEVICE int place_of(int line, int word) const {
    const int i = (line << line_bits()) + word;
    return i ^ (i >> std::max(line_bits(), 3) & 7);
  }

  /// Copies a tile's steps, stage after stage. What lies past an edge of B comes as zeros.
  class Loader {
   public:
    SPARSE_DEVICE Loader(const WaveKernel& kernel, const Tile<>& tile)
        : b_(kernel.b),
          steps_left_(tile.steps),
          rows_left_(std::min(b_.rows - tile.first_step * Step::kColumns, tile.steps * Step::kColumns)) {
      slabs_ = generate<kBands>([&](int band) {
        return reinterpret_cast<const Word16*>(
            kernel.a.template slab<Input>(tile.member, tile.top / kBandRows + band, tile.first_step));
      });
      words_ = generate<kCopies>([&](int copy) {
        const int i = thread_index() + copy * kThreads;
        const int line = i % kStepWords >> kernel.line_bits();
        const int word = i % kStepWords - (line << kernel.line_bits());
        const int row = i / kStepWords * Step::kColumns + (kernel.has_rows() ? line : word * kWord);
        const int64_t column = tile.left + (kernel.has_rows() ? word * kWord : line);
        return WordOfB{b_.place(tile.member, tile.first_step * Step::kColumns + row, column),
                       column < b_.cols ? row : kStageRows, i / kStepWords * kStepWords + kernel.place_of(line, word)};
      });
    }

    SPARSE_DEVICE bool has_started_all() const { return steps_left_ <= 0; }

    SPARSE_DEVICE void start_a(Stage& stage) {
      const int words = static_cast<int>(std::clamp<int64_t>(steps_left_, 0, kSteps)) * kSlabWords;
      SPARSE_UNROLL
      for (int band = 0; band < kBands; ++band) {
        SPARSE_UNROLL
        for (int first = 0; first < kSteps * kSlabWords; first += kThreads) {
          const int i = first + thread_index();
          if (i < words) copy_async<16>(reinterpret_cast<Word16*>(stage.a[band]) + i, slabs_[band] + i, true);
        }
        slabs_[band] += words;
      }
      steps_left_ -= kSteps;
    }

    SPARSE_DEVICE void start_b(Stage& stage) {
      const auto rows = static_cast<int>(std::min<int64_t>(rows_left_, kStageRows));
      SPARSE_UNROLL
      for (WordOfB& word : words_.item) {
        const bool exists = word.row < rows;
        copy_async<16>(reinterpret_cast<Word16*>(stage.b) + word.to,
                       static_cast<const Input*>(b_.data) + (exists ? word.from : 0), exists);
        word.from += kStageRows * b_.row_stride;
      }
      rows_left_ -= rows;
    }

   private:
    static constexpr int kCopies = kSteps * kStepWords / kThreads;
    static constexpr int kStageRows = kSteps * Step::kColumns;
    static_assert(kCopies * kThreads == kSteps * kStepWords);

    struct WordOfB {
      int64_t from;
      int row;  ///< Within a stage, or past its end if the word is past B's last column.
      int to;
    };

    const DenseView& b_;
    int64_t steps_left_;
    int64_t rows_left_;
    Registers<const Word16*, kBands> slabs_{};
    Registers<WordOfB, kCopies> words_{};
  };

  /// Where a wave's part is in a stage.
  struct Part {
    int top;
    int left;
    int step;
  };

  /// One instruction takes half a step: two strips of A, and 64 bytes of each of eight columns of B.
  template <int kHalf>
  SPARSE_DEVICE void multiply(const Stage& stage, Part part, Sums& sums) const {
    const int lane = lane_index();
    const auto right = generate<kColumnTiles>([&](int n) {
      const Word16* words = stage.b[part.step];
      return has_rows() ? load_pieces<true>(words + place_of(32 * kHalf + lane, part.left / 8 + n))
                        : load_pieces<false>(words + place_of(part.left + 8 * n + lane % 8, 4 * kHalf + lane / 8));
    });
    SPARSE_UNROLL
    for (int m = 0; m < kRowTiles; ++m) {
      const Step& slab = stage.a[part.top / kBandRows][part.step];
      const int top = part.top % kBandRows + 16 * m;
      const CorePieces left = load_pieces<false>(slab.values[2 * kHalf + lane / 16][top + lane % 16]);
      const uint32_t positions = slab.words[sizeof(Input) == 1 ? kHalf : 0][top / 16][lane];
      SPARSE_UNROLL
      for (int n = 0; n < kColumnTiles; ++n)
        multiply_add_sparse<kCoreInput<Input>, kHalf>(sums[m][n], left, positions, right[n]);
    }
  }

  static SPARSE_DEVICE void spread(const Sums& sums, Part part, Results& results) {
    SPARSE_UNROLL
    for (int m = 0; m < kRowTiles; ++m) {
      SPARSE_UNROLL
      for (int i = 0; i < 4 * kColumnTiles; ++i) {
        const int row = part.top + 16 * m + i / 2 % 2 * 8 + lane_index() / 4;
        results[part.step][row][part.left + i / 4 * 8 + lane_index() % 4 * 2 + i % 2] = sums[m][i / 4].item[i % 4];
      }
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const Tile<> tile = tiling[block];
    const int wave = thread_index() / 32;
    const Part part{wave % kWavesDown * 16 * kRowTiles, wave / kWavesDown % kWavesAcross * 8 * kColumnTiles,
                    wave / (kWavesDown * kWavesAcross)};
    Stage* ring = shared_memory<Stage>();
    Loader loader(*this, tile);
    // A never changes, so it can be fetched while the previous kernel is still running.
    SPARSE_NO_UNROLL
    for (int i = 0; i < stages - 1; ++i) loader.start_a(ring[i]);
    static_assert(kStartsEarly);
    wait_for_earlier_kernels();

    SPARSE_NO_UNROLL
    for (int i = 0; i < stages - 1; ++i) {
      loader.start_b(ring[i]);
      commit_copies();
    }
    Sums sums{};
    int stage = stages - 1;
    SPARSE_NO_UNROLL
    for (int64_t left = tile.steps; left > 0; left -= kSteps) {
      stages == 3 ? wait_for_copies<1>() : wait_for_copies<2>();
      sync_block();
      if (left <= kHandOverStages * kSteps) allow_later_kernels();
      if (!loader.has_started_all()) {
        loader.start_a(ring[stage]);
        loader.start_b(ring[stage]);
      }
      commit_copies();
      stage = stage == stages - 1 ? 0 : stage + 1;
      if (part.step >= left) continue;
      multiply<0>(ring[stage], part, sums);
      multiply<1>(ring[stage], part, sums);
    }
    wait_for_copies<0>();
    sync_block();
    Results& results = *shared_memory<Results>();
    spread(sums, part, results);
    sync_block();
    write_tile<kRows, kColumns, kThreads>(epilogue, tile.output_member, tile.top, tile.left,
                                          [&]<class P>(P, int row, int column) {
                                            return generate<P::kCount>([&](int e) {
                                              Sum sum = results[0][row + P::down(e)][column + P::across(e)];
                                              SPARSE_UNROLL
                                              for (int step = 1; step < kSteps; ++step)
                                                sum += results[step][row + P::down(e)][column + P::across(e)];
                                              return sum;
                                            });
                                          });
  }
};

template <int... kShape>
void launch_tiles(const Queue& queue, const Policy& policy, const Operands& o, const Tiling& tiling) {
  with_types<kStructuredInputs>(find_structured_input(o.a.type), [&]<class Types>(Types) {
    if constexpr (kHasMatrixCores) {
      using Kernel = WaveKernel<Types, kShape...>;
      const int stages = Kernel::shared_bytes(4) <= static_cast<size_t>(policy.wave_shared_bytes) ? 4 : 3;
      launch(queue, tiling.count(), Kernel::shared_bytes(stages),
             Kernel{tiling, o.a, o.b, reads_rows(o.b), stages, Epilogue<Types>(o.out)});
    }
  });
}

template <int kRows, int kColumns, int kWavesDown, int kWavesAcross, int kSteps, int kStepCycles>
Candidate waves(const char* name) {
  static const TiledKernel kKernel{
      {kRows, kColumns}, kStepCycles, launch_tiles<kRows, kColumns, kWavesDown, kWavesAcross, kSteps>};
  const auto estimate = [](const Problem& problem) -> std::optional<Estimate> {
    if (!problem.has_wave_cores) return {};
    return problem.has_warpgroups && !problem.has_few_columns() ? kUnsuited : kKernel.estimate(problem);
  };
  return {name, Serves::both, estimate,
          [](Context& context, const Problem& problem) { return kKernel.build(context, problem); }};
}

}  // namespace

Candidate waves_64x16() { return waves<64, 16, 2, 1, 4, 130>("waves-64x16"); }
Candidate waves_64x32() { return waves<64, 32, 2, 1, 3, 190>("waves-64x32"); }
Candidate waves_128x128() { return waves<128, 128, 2, 4, 1, 1200>("waves-128x128"); }

}  // namespace sparse::structured
