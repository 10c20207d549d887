// The matrix-core kernel, for 16-bit and i8 blocks whose sides are multiples of 16. blocks.cu is its portable twin.
//
// A thread block multiplies 16 or 32 rows of a block row by a slab of B, 64 bytes of its width to each wave. A step is
// 16 columns of a block and the 16 rows of B that they meet. Fetching those from L2 is the cost, so several stages of
// steps are always on their way to shared memory while the waves multiply an earlier one.
//
// "block-cores" runs it on stored blocks, and "dense-cores" on a copy of CSR with its zeros filled in.
#include "layout/stored_blocks.cuh"
#include "platform/matrix_cores.cuh"
#include "spmm/kernels/product.cuh"

namespace sparse::spmm {
namespace {

constexpr int kSide = 16;
constexpr int kStageSteps = 2;
/// The height of the blocks of a dense copy.
constexpr int kCopyRows = 32;

constexpr int64_t place_in_copy(const CsrPattern& a, int64_t row, int64_t column) {
  return ((row / kCopyRows * ceil_div(a.cols, kSide) + column / kSide) * kCopyRows + row % kCopyRows) * kSide +
         column % kSide;
}

template <class Types, int kTiles, bool kByColumns, int kWaves>
struct CoreKernel {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr CoreInput kInput = std::is_same_v<Input, Half> ? CoreInput::f16
                                      : sizeof(Input) == 2        ? CoreInput::bf16
                                                                  : CoreInput::i8;
  static constexpr bool kBytes = kInput == CoreInput::i8;

  static constexpr int kThreads = 32 * kWaves;
  static constexpr int kBlocksPerMultiprocessor = 16 / kWaves;
  static constexpr int kStages = kWaves > 4 ? 3 : 4;
  static constexpr int kRows = kSide * kTiles;
  static constexpr int kWord = 16 / sizeof(Input);  ///< Copies move words of 16 bytes.
  static constexpr int kWords = 4 * kWaves;         ///< Across a slab.
  static constexpr int kColumns = kWords * kWord;
  static constexpr int kWaveTiles = 4 * kWord / 8;

  /// A tile's lines are its rows, or if kByColumns its columns. Padding puts neighbouring lines in different banks.
  struct alignas(16) Step {
    Input a[kTiles][kSide][kBytes ? kSide : kSide + kWord];
    Input b[kSide][kColumns + kWord];
  };

  /// The k that a line holds if it is loaded transposed. That moves bytes in pairs, so i8 needs this order to give a
  /// lane four consecutive k.
  static constexpr int k_of_line(int line) { return kBytes ? line % 8 / 2 * 4 + line / 8 * 2 + line % 2 : line; }

  using Results = Compute[kRows][kColumns + 8];
  using Sums = Registers<Registers<CoreSums<Compute>, kWaveTiles>, kTiles>;
  static constexpr size_t kSharedBytes = std::max(kStages * kStageSteps * sizeof(Step), sizeof(Results));

  Product<Types> product;
  StoredBlocks a;
  const Input* values;
  CsrPattern exact;  ///< The entries of a dense copy, or none.
  Divisor by_steps;  ///< The steps in a block.
  Divisor by_slabs;
  Divisor by_bands;

  /// Copies the steps of a band of rows. What lies in padding or past an edge comes as zeros.
  class Loader {
   public:
    SPARSE_DEVICE Loader(const CoreKernel& kernel, int64_t member, int64_t top, int64_t left) : kernel_(kernel) {
      const StoredBlocks& shape = kernel.a;
      const int64_t block_row = divide(top, shape.block_rows);
      blocks_ = shape.at(member, block_row);
      steps_ = static_cast<int>(blocks_.count * kernel.by_steps.value);
      const int element = thread_index() * kWord;
      const int line = element / kSide % kSide;
      const int row = element / (kSide * kSide) * kSide + (kByColumns ? element % kSide : line);
      const int column = kByColumns ? k_of_line(line) : element % kSide;
      has_a_ = top + row < kernel.product.o.c.rows;
      a_ = kernel.values + member * shape.batch.values_stride + blocks_.first_slot +
           (top - block_row * shape.block_rows + row) * shape.row_stride + column * shape.column_stride;
      const int64_t own = left + thread_index() % kWords * kWord;
      rows_of_b_ = own < kernel.product.o.c.cols ? static_cast<uint32_t>(shape.cols) : 0;
      b_ = kernel.product.template lane_of_b<kWord>(member, own);
    }

    SPARSE_DEVICE int steps() const { return steps_; }

    /// For each stage in turn.
    SPARSE_DEVICE void start(int first, Step* to) {
      if (first % 32 == 0) look_up(first + lane_index());
      const int element = thread_index() * kWord;
      SPARSE_UNROLL
      for (int i = 0; i < kStageSteps; ++i) {
        const int top = shuffle(top_, first + i);
        const uint32_t shift = shuffle(shift_, first + i);
        if (element < kRows * kSide)
          copy_async<16>(&to[i].a[element / (kSide * kSide)][element / kSide % kSide][element % kSide],
                         a_ + uint64_t{shift} * kSide, top >= 0 && has_a_);
        SPARSE_UNROLL
        for (int half = 0; half < 2; ++half) {
          const int line = half * 8 + thread_index() / kWords % 8;
          const auto row = static_cast<uint32_t>(top + k_of_line(line));
          copy_async<16>(&to[i].b[line][thread_index() % kWords * kWord], b_.address(row), row < rows_of_b_);
        }
      }
    }

   private:
    SPARSE_DEVICE void look_up(int step) {
      const auto block = static_cast<int>(kernel_.by_steps.quotient(step));
      const auto within = static_cast<int>(step - block * kernel_.by_steps.value) * kSide;
      top_ = step < steps_ ? static_cast<int>(kernel_.a.first_column(blocks_, block)) + within : -kSide;
      shift_ =
          static_cast<uint32_t>(block) * (kernel_.a.block_stride / kSide) + within / kSide * kernel_.a.column_stride;
    }

    const CoreKernel& kernel_;
    BlockRow blocks_{};
    int steps_ = 0;
    const Input* a_ = nullptr;
    bool has_a_ = false;
    LaneOfB<Input, kWord> b_{};
    uint32_t rows_of_b_ = 0;
    // Each lane knows one of 32 steps: its first row of B, negative for padding, and where its values are, in lines.
    int top_ = 0;
    uint32_t shift_ = 0;
  };

  /// The even or the odd bytes of two words, which finishes a transposition of i8 that was made in pairs.
  static SPARSE_DEVICE uint32_t every_other(uint32_t first, uint32_t second, int odd) {
    const auto bytes = bit_cast<Registers<uint8_t, 8>>(Registers<uint32_t, 2>{first, second});
    return bit_cast<uint32_t>(generate<4>([&](int k) { return bytes[2 * k + odd]; }));
  }

  static SPARSE_DEVICE CorePieces tile_of(const Step& step, int t) {
    const int lane = lane_index();
    if constexpr (!kByColumns) return load_pieces<false>(&step.a[t][lane % 16][kBytes ? 0 : lane / 16 * 8]);
    if constexpr (!kBytes) return load_pieces<true>(&step.a[t][lane / 16 * 8 + lane % 8][lane / 8 % 2 * 8]);
    const CorePieces pairs = load_pieces<true>(step.a[t][lane % 16]);
    return {every_other(pairs.word[0], pairs.word[1], 0), every_other(pairs.word[0], pairs.word[1], 1)};
  }

  static SPARSE_DEVICE void multiply(const Step& step, Sums& sums) {
    const auto tiles = generate<kTiles>([&](int t) { return tile_of(step, t); });
    SPARSE_UNROLL
    for (int word = 0; word < 4; word += 2) {
      const CorePieces b =
          load_pieces<true>(&step.b[lane_index() % 16][(thread_index() / 32 * 4 + word + lane_index() / 16) * kWord]);
      SPARSE_UNROLL
      for (int n = 0; n < kWaveTiles / 2; ++n) {
        const uint32_t* halves = b.word + (kBytes ? n / 2 : n) * 2;
        SPARSE_UNROLL
        for (int t = 0; t < kTiles; ++t)
          multiply_add<kInput>(sums[t][word * kWaveTiles / 4 + n], tiles[t],
                               kBytes ? every_other(halves[0], halves[1], n % 2) : halves[0], halves[1]);
      }
    }
  }

  static SPARSE_DEVICE void spread(const Sums& sums, Results& results) {
    SPARSE_UNROLL
    for (int n = 0; n < kWaveTiles; ++n) {
      SPARSE_UNROLL
      for (int i = 0; i < 4 * kTiles; ++i) {
        const int row = kBytes && kByColumns ? lane_index() / 4 * 2 + i / 2 % 2 : i / 2 % 2 * 8 + lane_index() / 4;
        const int within = lane_index() % 4 * 2 + i % 2;
        const int column = kBytes ? n / 2 * 16 + 2 * within + n % 2 : n * 8 + within;
        results[i / 4 * kSide + row][thread_index() / 32 * (kColumns / kWaves) + column] = sums[i / 4][n].item[i % 4];
      }
    }
  }

  /// A zero of a dense copy makes a NaN of an Inf or NaN in B, so such sums are taken again from the entries alone.
  SPARSE_DEVICE Registers<Compute, 8> without_padding(int64_t member, int64_t row, int64_t column) const {
    const auto b = product.template lane_of_b<8>(member, column);
    Registers<Compute, 8> sums{};
    SPARSE_NO_UNROLL
    for (int64_t k = row_begin(exact, row); k < row_begin(exact, row + 1); ++k) {
      const int64_t j = column_of(exact, k);
      const Compute value = convert<Compute>(values[place_in_copy(exact, row, j)]);
      const auto input = b(static_cast<uint32_t>(j));
      sums = generate<8>([&](int v) { return sums[v] + value * convert<Compute>(input[v]); });
    }
    return sums;
  }

  /// A thread stays in its columns if C's rows are consecutive, and otherwise in its row.
  SPARSE_DEVICE void write(const Results& results, int64_t member, int64_t top, int64_t left) const {
    constexpr int kAcross = kColumns / 8;
    const bool by_rows = product.o.c.has_consecutive_rows();
    const auto height = static_cast<int>(std::min<int64_t>(product.o.c.rows - top, kRows));
    const auto width = static_cast<int>(std::min<int64_t>(product.o.c.cols - left, kColumns));
    int row = by_rows ? thread_index() / kAcross : thread_index() % kRows;
    int column = (by_rows ? thread_index() % kAcross : thread_index() / kRows) * 8;
    const auto writer = product.writer(member, top, {left + column});
    SPARSE_NO_UNROLL
    for (; row < height && column < width; by_rows ? row += kThreads / kAcross : column += kThreads / kRows * 8) {
      Registers<Compute, 8> sums = *reinterpret_cast<const Aligned<Compute, 8>*>(&results[row][column]);
      if (exact.nnz > 0) {
        bool spoilt = false;
        SPARSE_UNROLL
        for (const Compute sum : sums.item) spoilt = spoilt || is_nan(sum);
        if (spoilt) sums = without_padding(member, top + row, left + column);
      }
      by_rows&& writer.is_simple ? product.write_simply(writer, row, 1, width - column, sums)
                                 : product.write(member, top + row, {left + column}, sums);
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t band = by_slabs.wide_quotient(block);
    const int64_t member = by_bands.wide_quotient(band);
    const int64_t top = (band - member * by_bands.value) * kRows;
    const int64_t left = (block - band * by_slabs.value) * kColumns;
    Loader loader(*this, member, top, left);
    const auto stage_at = [](int stage) { return shared_memory<Step>() + stage * kStageSteps; };
    Sums sums{};
    int loading = 0;
    SPARSE_NO_UNROLL
    for (int first = 0; first < loader.steps() + (kStages - 1) * kStageSteps; first += kStageSteps) {
      wait_for_copies<kStages - 2>();
      sync_block();
      if (first < loader.steps()) loader.start(first, stage_at(loading));
      commit_copies();
      loading = loading == kStages - 1 ? 0 : loading + 1;
      if (first < (kStages - 1) * kStageSteps) continue;
      SPARSE_UNROLL
      for (int i = 0; i < kStageSteps; ++i) multiply(stage_at(loading)[i], sums);
    }
    sync_block();
    spread(sums, *shared_memory<Results>());
    sync_block();
    write(*shared_memory<Results>(), member, top, left);
  }
};

template <class Types>
constexpr bool kFitsCores = kHasMatrixCores &&
                            (sizeof(typename Types::Input) == 2 || std::is_integral_v<typename Types::Compute>);

template <class Types, int kTiles, bool kByColumns, int kWaves>
void launch_shape(const Queue& queue, const StoredBlocks& a, const void* values, const CsrPattern& exact,
                  const Operands& o) {
  using Kernel = CoreKernel<Types, kTiles, kByColumns, kWaves>;
  const int64_t bands = ceil_div(o.c.rows, Kernel::kRows);
  const int64_t slabs = ceil_div(o.c.cols, Kernel::kColumns);
  launch(queue, o.c.count * bands * slabs, Kernel::kSharedBytes,
         Kernel{Product<Types>(o, 8, exact), a, static_cast<const typename Types::Input*>(values), exact,
                Divisor(a.block_cols / kSide), Divisor(slabs), Divisor(bands)});
}

void launch_cores(const Queue& queue, const StoredBlocks& a, const void* values, const CsrPattern& exact,
                  const Operands& o) {
  with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
    if constexpr (kFitsCores<Types>) {
      const bool tall = a.block_rows % (2 * kSide) == 0;
      // A wider slab fetches the blocks less often, which counts most for tall ones.
      const bool wide = o.c.cols % CoreKernel<Types, 2, false, 8>::kColumns == 0;
      (a.column_stride != 1 ? launch_shape<Types, 1, true, 4>
       : !tall              ? launch_shape<Types, 1, false, 4>
       : wide               ? launch_shape<Types, 2, false, 8>
                            : launch_shape<Types, 2, false, 4>)(queue, a, values, exact, o);
    }
  });
}

/// Whether the kernel can copy these arrays 16 bytes at a time.
bool is_aligned(const Operands& o, const DenseView& b, bool with_values) {
  const int bytes = info(kSpmmTypes[o.types].input).bytes;
  return b.splits_into(16 / bytes, bytes) &&
         (!with_values || (reinterpret_cast<uintptr_t>(o.values) | o.values_stride * bytes) % 16 == 0);
}

bool suits_cores(const Problem& problem) {
  const Operands& o = problem.operands;
  return problem.device.has_matrix_cores && (problem.input_bytes() == 2 || problem.types().compute == SPARSE_I32) &&
         !o.stacked && o.b.rows < INT32_MAX - 2 * kSide && problem.is_narrow() &&
         is_aligned(o, problem.b(), !problem.csr);
}

class BlockCores final : public Executor {
 public:
  BlockCores(Context& context, const Problem& problem) : Executor(context, problem), a_(problem.by_rows.value()) {
    add_fallback(context, problem, "block-cores");
  }

  static std::optional<Estimate> estimate(const Problem& problem) {
    const std::optional<Layout>& a = problem.by_rows;
    if (!a || (a->block_rows | a->block_cols | a->cols) % kSide != 0 || a->structure != SPARSE_GENERAL ||
        a->slots() / kSide >= INT32_MAX || !suits_cores(problem))
      return {};
    return Estimate{0.5};
  }

 private:
  bool takes(const Operands& o) const override { return is_aligned(o, o.b, true); }
  void multiply(const Queue& queue, const Operands& o) const override { launch_cores(queue, a_, o.values, {}, o); }

  StoredBlocks a_;
};

template <class T>
void write_copy(const Queue& queue, const CsrPattern& a, const void* values, void* copy) {
  for_each(queue, a.nnz,
           [a, from = static_cast<const T*>(values), to = static_cast<T*>(copy)] SPARSE_LAMBDA(int64_t k) {
             to[place_in_copy(a, line_of(a, k), column_of(a, k))] = from[k];
           });
}

class DenseCores final : public Executor {
 public:
  DenseCores(Context& context, const Problem& problem)
      : Executor(context, problem),
        a_(problem.csr.value()),
        bytes_(problem.input_bytes()),
        copy_(Bytes(context, copy_bytes(problem)).filled(0)) {
    keeps_values_ = true;
    add_fallback(context, problem, "dense-cores");
  }

  static std::optional<Estimate> estimate(const Problem& problem) {
    const Operands& o = problem.operands;
    if (!problem.csr || !problem.has_constant_values() || (o.values_stride != 0 && o.c.count > 1) ||
        !suits_cores(problem) || !problem.hints->allow(copy_bytes(problem)))
      return {};
    const CsrPattern& a = problem.csr.value();
    const double density =
        static_cast<double>(a.nnz) / static_cast<double>(a.rows) / static_cast<double>(std::max<int64_t>(a.cols, 1));
    return density >= problem.policy.dense_density && o.c.cols >= problem.policy.dense_columns ? Estimate{0.5, 2}
                                                                                               : kUnsuited;
  }

  /// Duplicates would have to be added in 16 bits.
  static Candidate::Built build(Context& context, const Problem& problem) {
    return problem.profile->order() == RowOrder::strictly_sorted ? std::make_unique<DenseCores>(context, problem)
                                                                 : nullptr;
  }

 private:
  static int64_t copy_bytes(const Problem& problem) {
    return ceil_div(problem.csr.value().rows, kCopyRows) * kCopyRows * ceil_div(problem.csr.value().cols, kSide) *
           kSide * problem.input_bytes();
  }
  bool takes(const Operands& o) const override { return !o.fusion.picks() && is_aligned(o, o.b, false); }

  void repack(const Queue& queue, const void* values) const override {
    (bytes_ == 2 ? write_copy<uint16_t> : write_copy<uint8_t>)(queue, a_, values, copy_.data());
  }

  void multiply(const Queue& queue, const Operands& o) const override {
    StoredBlocks blocks(
        {.format = Format::bsr, .rows = a_.rows, .cols = a_.cols, .block_rows = kCopyRows, .block_cols = kSide});
    blocks.width = ceil_div(a_.cols, kSide);
    launch_cores(queue, blocks, copy_.data(), a_, o);
  }

  CsrPattern a_;
  int bytes_;
  Bytes copy_;
};

}  // namespace

Candidate block_cores() {
  return {"block-cores", Serves::both, BlockCores::estimate, Candidate::construct<BlockCores>};
}
Candidate dense_cores() { return {"dense-cores", Serves::plans, DenseCores::estimate, DenseCores::build}; }

}  // namespace sparse::spmm
