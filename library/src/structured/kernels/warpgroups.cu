// The product on Hopper's warpgroup cores (wgmma.mma_async.sp).
//
// A block stays on its multiprocessor and takes tile after tile. One warpgroup, the producers, has the copy engine fill
// a ring of stages in shared memory, each with one step of A and B. The others, the consumers, each own some bands of
// the tile. Their cores read both operands straight from the stage: only A's positions pass through registers. Nothing
// waits but on a stage's two barriers, so the next tile's first steps arrive while this one is written out.
#include "structured/kernels/staging.cuh"

namespace sparse::structured {
namespace {

/// B is copied in boxes of this many lines.
constexpr int kBoxLines = 64;
/// The most shared memory that a block can have where there are warpgroups, less room for its barriers.
constexpr int kWarpgroupSharedBytes = 226 << 10;

template <class Types, int kRows, int kColumns, int kConsumers>
struct WarpgroupKernel {
  using Input = typename Types::Input;
  using Step = Slab<Input>;

  static constexpr int kThreads = (kConsumers + 1) * kWarpgroupThreads;
  static constexpr int kBands = kRows / kBandRows;
  static constexpr int kOwnBands = kBands / kConsumers;
  static constexpr int kBoxes = kColumns / kBoxLines;
  static constexpr int kStagingBytes = (kConsumers > 1 ? 24 : 16) << 10;  ///< For each consumer.

  /// A line of B is 128 bytes of one of its columns, or if by_rows 64 elements of one of its rows.
  struct alignas(1024) Stage {
    std::byte b[kBoxes][kBoxLines * kStepBytes];
    Step a[kBands];
  };
  static constexpr int kStages = (kWarpgroupSharedBytes - kConsumers * kStagingBytes) / sizeof(Stage);

  struct Shared {
    Stage ring[kStages];
    std::byte staging[kConsumers][kStagingBytes];
    PhaseBarrier full[kStages];   ///< The stage's bytes have come.
    PhaseBarrier empty[kStages];  ///< Every consumer has done with it.
  };
  static constexpr size_t kSharedBytes = sizeof(Shared);

  /// A stage of the ring, and the phase of its barriers, which flips on each pass.
  struct Turn {
    int stage = 0;
    int parity = 0;

    SPARSE_DEVICE void advance() {
      parity ^= stage == kStages - 1;
      stage = stage == kStages - 1 ? 0 : stage + 1;
    }
  };

  BoxMap b;
  BoxMap b_edge;  ///< For the box that has B's last columns, which may have fewer lines.
  StagedOutput output;
  Tiling tiling;
  CompressedView a;
  Epilogue<Types> epilogue;
  bool by_rows;
  bool b_is_batch;
  int b_columns;
  int edge_lines;
  int blocks;
  int tiles;

  // The producers. A wave issues an instruction only every few cycles, so two waves share an operand's bands or boxes,
  // and their loops hold little but the copies.

  /// Calls start(stage, full) in one lane for each of a tile's steps, once the stage is free, and then next().
  template <class Start, class Next>
  static SPARSE_DEVICE void fill(Shared& shared, Turn& turn, int steps, int bytes, Start start, Next next) {
    SPARSE_NO_UNROLL
    for (; steps > 0; --steps, turn.advance(), next()) {
      wait_for_phase(shared.empty[turn.stage], turn.parity ^ 1);
      if (!is_chosen_lane()) continue;
      arrive_expecting(shared.full[turn.stage], bytes);
      start(shared.ring[turn.stage], shared.full[turn.stage]);
    }
  }

  /// A never changes, so it can be fetched while the previous kernel is still running.
  SPARSE_DEVICE void produce_a(Shared& shared, int block, int first) const {
    constexpr int kOwn = (kBands + 1) / 2;
    Turn turn;
    for (int i = block; i < tiles; i += blocks) {
      const Tile<int> tile = tiling[i];
      auto slabs = generate<kOwn>([&](int j) {
        return pin(a.slab<Input>(tile.member, tile.top / kBandRows + first + 2 * j, tile.first_step));
      });
      const auto start = [&](Stage& stage, PhaseBarrier& full) {
        SPARSE_UNROLL
        for (int j = 0; j < kOwn; ++j) load_bytes(&stage.a[first + 2 * j], slabs[j], sizeof(Step), full);
      };
      fill(shared, turn, tile.steps, kOwn * sizeof(Step), start,
           [&] { slabs = map(slabs, [](Step* slab) { return slab + 1; }); });
    }
  }

  SPARSE_DEVICE bool is_edge(int column) const { return column + kBoxLines > b_columns; }

  /// The lines that are copied for kCount boxes, which are every second one from column `left` on.
  template <int kCount>
  SPARSE_DEVICE int lines_of(int left) const {
    int lines = 0;
    SPARSE_UNROLL
    for (int j = 0; j < kCount; ++j) {
      const int column = left + 2 * j * kBoxLines;
      if (column < b_columns) lines += is_edge(column) ? edge_lines : kBoxLines;
    }
    return lines;
  }

  /// The copy engine is slow to zero-fill lines that lie outside B, so those past its last column are left out. The
  /// stale data in their place reaches only sums that are never written.
  SPARSE_DEVICE void produce_b(Shared& shared, int block, int first) const {
    constexpr int kOwn = (kBoxes + 1) / 2;
    Turn turn;
    for (int i = block; i < tiles; i += blocks) {
      const Tile<int> tile = tiling[i];
      const int member = b_is_batch ? tile.member : 0;
      const int left = tile.left + first * kBoxLines;
      const int lines = lines_of<kOwn>(left);
      int row = tile.first_step * Step::kColumns;
      const auto start = [&](Stage& stage, PhaseBarrier& full) {
        SPARSE_UNROLL
        for (int j = 0; j < kOwn; ++j) {
          const int column = left + 2 * j * kBoxLines;
          if (column < b_columns)
            load_box(stage.b[first + 2 * j], is_edge(column) ? b_edge : b,
                     {by_rows ? column : row, by_rows ? row : column, member}, full);
        }
      };
      if (i == block) {
        wait_for_earlier_kernels();
        allow_later_kernels();
      }
      fill(shared, turn, tile.steps, lines * kStepBytes, start, [&] { row += Step::kColumns; });
    }
  }

  // The consumers.

  using Sums = Registers<WarpgroupSums<kColumns>, kOwnBands>;
  using Positions = Registers<uint32_t, 2>;

  class Multiplier {
   public:
    SPARSE_DEVICE Multiplier(Shared& shared, int first_band) : shared_(shared), first_band_(first_band) {}

    /// A step is started before the one before it is waited for, so that the cores are never without work. The last
    /// one runs during meanwhile().
    template <bool kByRows, class Meanwhile>
    SPARSE_DEVICE void multiply(Sums& sums, int steps, Meanwhile meanwhile) {
      int previous = 0;
      const auto take = [&](int step) {
        const auto positions = wait_for_stage();
        begin_products();
        SPARSE_UNROLL
        for (int i = 0; i < kOwnBands; ++i) start<kByRows>(sums[i], i, positions[i], step > 0);
        commit_products();
        wait_for_products<1>();
        if (step > 0) release(previous);
        previous = turn_.stage;
        turn_.advance();
      };
      // Two steps a round, since the one in flight still reads the registers that hold its positions.
      SPARSE_NO_UNROLL
      for (int step = 0;;) {
        take(step);
        if (++step == steps) break;
        take(step);
        if (++step == steps) break;
      }
      meanwhile();
      wait_for_products<0>();
      release(previous);
      SPARSE_UNROLL
      for (auto& band : sums.item) settle(band);
    }

    /// The cores add products of e4m3 with fewer bits than f32 has, so a step or two are summed apart and added here.
    /// Two consumers do that in turns, and one alone needs the longer parts to keep the cores busy.
    SPARSE_DEVICE void multiply_in_parts(Sums& sums, int steps) {
      sums = {};
      if constexpr (kOwnBands == 1) {
        SPARSE_NO_UNROLL
        for (; steps > 0; steps -= 2) {
          Sums part;
          multiply<false>(part, std::min(steps, 2), [] {});
          add(sums[0], part[0]);
        }
      } else {
        WarpgroupSums<kColumns> part;
        SPARSE_NO_UNROLL
        for (; steps > 0; --steps, turn_.advance()) {
          const auto positions = wait_for_stage();
          SPARSE_UNROLL
          for (int i = 0; i < kOwnBands; ++i) {
            settle(part);
            begin_products();
            start<false>(part, i, positions[i], false);
            commit_products();
            wait_for_products<0>();
            settle(part);
            if (i == kOwnBands - 1) release(turn_.stage);
            add(sums[i], part);
          }
        }
      }
    }

   private:
    static SPARSE_DEVICE void add(WarpgroupSums<kColumns>& sums, const WarpgroupSums<kColumns>& part) {
      SPARSE_UNROLL
      for (int e = 0; e < kColumns / 2; ++e)
        sums.item[e] = bit_cast<uint32_t>(bit_cast<float>(sums.item[e]) + bit_cast<float>(part.item[e]));
    }

    SPARSE_DEVICE Registers<Positions, kOwnBands> wait_for_stage() const {
      wait_for_phase(shared_.full[turn_.stage], turn_.parity);
      return generate<kOwnBands>([&](int i) {
        const Step& slab = shared_.ring[turn_.stage].a[first_band_ + i];
        return generate<2>(
            [&](int half) { return slab.words[sizeof(Input) == 1 ? half : 0][thread_index() / 32 % 4][lane_index()]; });
      });
    }

    /// One instruction takes half a step: two strips of A, and 64 bytes of each column of B.
    template <bool kByRows>
    SPARSE_DEVICE void start(WarpgroupSums<kColumns>& sums, int band, Positions positions, bool adds) const {
      const int stage = turn_.stage * sizeof(Stage);
      const CoreOperand left = operand_of_pieces(&shared_.ring[0].a[first_band_]) + stage + band * sizeof(Step);
      const CoreOperand right = operand_of_boxes(shared_.ring[0].b) + stage;
      start_sparse_product<kCoreInput<Input>, kByRows, 0>(sums, left, positions[0], right, adds);
      start_sparse_product<kCoreInput<Input>, kByRows, 1>(sums, left + sizeof(Step::values) / 2, positions[1],
                                                          right + (kByRows ? 32 * kStepBytes : kStepBytes / 2), true);
    }

    SPARSE_DEVICE void release(int stage) const { arrive(shared_.empty[stage]); }

    Shared& shared_;
    int first_band_;
    Turn turn_;
  };

  using Writer = Staging<kStagingBytes>;
  using Rows = Registers<typename Epilogue<Types>::Row, 2>;
  using Scalars = typename Epilogue<Types>::Scalars;
  static constexpr int kSquaresAcross = kColumns / kSquare;
  static constexpr int kSquares = kOwnBands * kSquaresAcross;

  /// A warpgroup's part of a tile.
  struct Part {
    Tile<int> tile;
    Registers<Rows, kOwnBands> rows;

    SPARSE_DEVICE int top(int square) const { return tile.top + square / kSquaresAcross * kSquare; }
    SPARSE_DEVICE int left(int square) const { return tile.left + square % kSquaresAcross * kSquare; }
    SPARSE_DEVICE SquarePatch patch(int square) const {
      return patch_of_square(tile.member, top(square), left(square));
    }
  };

  SPARSE_DEVICE Part part_of(Tile<int> tile, int first_band) const {
    Part part{tile, {}};
    part.tile.top += first_band * kBandRows;
    part.rows = generate<kOwnBands>([&](int band) { return epilogue.rows_of(part.patch(band * kSquaresAcross)); });
    return part;
  }

  static SPARSE_DEVICE uint32_t sum_at(const Sums& sums, int square, int e) {
    const int column = square % kSquaresAcross * SquarePatch::kColumns + e % SquarePatch::kColumns;
    return sums[square / kSquaresAcross].item[column / 2 * 4 + e / SquarePatch::kColumns * 2 + column % 2];
  }

  /// The cores are idle while a tile is written, so the usual case has straight code of its own.
  template <class T>
  SPARSE_DEVICE void write_simply(const Sums& sums, const Part& part, Scalars scalars, Writer& staging) const {
    SPARSE_UNROLL
    for (int s = 0; s < kSquares; ++s) {
      Square square = generate<SquarePatch::kCount>([&](int e) {
        return epilogue.finish_simply(sum_at(sums, s, e), scalars,
                                      part.rows[s / kSquaresAcross][e / SquarePatch::kColumns]);
      });
      epilogue.apply_gelu(square);
      staging.template write<T, true>(square, part.tile.output_member, part.top(s), part.left(s));
    }
  }

  /// Registers cannot be indexed, so this branches to a copy, and the long code that follows exists only once.
  template <int kFirst = 0>
  static SPARSE_DEVICE void select(int s, const Sums& sums, const Part& part, Square& square, Rows& rows) {
    if constexpr (kFirst + 1 < kSquares) {
      if (s != kFirst) return select<kFirst + 1>(s, sums, part, square, rows);
    }
    rows = part.rows[kFirst / kSquaresAcross];
    square = generate<SquarePatch::kCount>(
        [&](int e) { return static_cast<uint32_t>(pin(static_cast<int>(sum_at(sums, kFirst, e)))); });
  }

  SPARSE_DEVICE void write(const Sums& sums, const Part& part, Scalars scalars, Writer& staging) const {
    bool written = false;
    if (output.is_mapped && epilogue.is_simple(scalars)) {
      epilogue.with_type([&]<class T>(T) {
        if constexpr (sizeof(T) == 2 || std::is_same_v<T, int8_t>) {
          write_simply<T>(sums, part, scalars, staging);
          written = true;
        }
      });
    }
    if (written) return;
    SPARSE_NO_UNROLL
    for (int s = 0; s < kSquares; ++s) {
      if (part.top(s) >= epilogue.d().rows || part.left(s) >= epilogue.d().cols) continue;
      Square square;
      Rows rows;
      select(s, sums, part, square, rows);
      epilogue.finish(part.patch(s), square, scalars, rows);
      epilogue.with_type(
          [&]<class T>(T) { staging.template write<T>(square, part.tile.output_member, part.top(s), part.left(s)); });
    }
  }

  SPARSE_DEVICE void consume(Shared& shared, int block, int warpgroup) const {
    const int first_band = warpgroup * kOwnBands;
    Multiplier multiplier(shared, first_band);
    Writer staging(output, epilogue.d(), shared.staging[warpgroup], warpgroup);
    const Tile<int> first = tiling[block];
    wait_for_earlier_kernels();
    const Scalars scalars = epilogue.scalars();
    Part next = part_of(first, first_band);
    for (int i = block; i < tiles;) {
      const Part part = next;
      const auto look_ahead = [&] {
        i += blocks;
        if (i < tiles) next = part_of(tiling[i], first_band);
      };
      Sums sums;
      if constexpr (std::is_same_v<Input, Float8>) {
        multiplier.multiply_in_parts(sums, part.tile.steps);
        look_ahead();
      } else if (sizeof(Input) == 2 && by_rows) {
        multiplier.template multiply<sizeof(Input) == 2>(sums, part.tile.steps, look_ahead);
      } else {
        multiplier.template multiply<false>(sums, part.tile.steps, look_ahead);
      }
      write(sums, part, scalars, staging);
    }
    staging.drain();
  }

  SPARSE_DEVICE void operator()(int block) const {
    Shared& shared = *shared_memory<Shared>();
    // Through a shuffle, the compiler knows that the whole wave has the same value.
    const int wave = shuffle(thread_index() / 32, 0);
    if (thread_index() < kStages) {
      init_barrier(shared.full[thread_index()], std::min(+kBands, 2) + std::min(+kBoxes, 2));
      init_barrier(shared.empty[thread_index()], kConsumers * kWarpgroupThreads);
      publish_to_copies();
    }
    if (thread_index() == 32) prefetch_map(b);
    if (thread_index() == 96 && b_columns % kBoxLines != 0) prefetch_map(b_edge);
    if (thread_index() == 64 && output.is_mapped) prefetch_map(output.map);
    sync_block();
    // Three warpgroups start with 168 registers a thread, too few for the sums and more than a producer needs.
    if (wave >= 4 * kConsumers) {
      if constexpr (kConsumers > 1) shrink_registers<40>();
      const int first = wave % 2;
      if (wave % 4 < 2 && first < kBands) produce_a(shared, block, first);
      if (wave % 4 >= 2 && first < kBoxes) produce_b(shared, block, first);
    } else {
      if constexpr (kConsumers > 1) grow_registers<232>();
      consume(shared, block, wave / 4);
    }
  }
};

/// A matrix whose rows are consecutive. A stride that is never used must still be valid.
[[maybe_unused]] BoxedArray boxed(const DenseView& m, int bytes) {
  const int64_t line_stride = std::max(m.row_stride, m.cols) * bytes;
  return {m.data,
          bytes,
          m.cols,
          m.rows,
          m.member_stride > 0 ? m.count : 1,
          line_stride,
          m.member_stride > 0 ? m.member_stride * bytes : line_stride};
}

template <class Types, class Kernel>
void launch_kernel(const Queue& queue, const Operands& o, const Tiling& tiling) {
  const bool by_rows = reads_rows(o.b);
  const BoxedArray array = boxed(o.b.transposed(!by_rows), sizeof(typename Types::Input));
  const int edge_lines = by_rows ? kBoxLines : static_cast<int>((o.b.cols - 1) % kBoxLines + 1);
  const BoxMap b = map_boxes(array, kStepBytes, kBoxLines);
  const BoxMap b_edge = edge_lines == kBoxLines ? b : map_boxes(array, kStepBytes, edge_lines);

  const int bytes = info(o.out.type).bytes;
  StagedOutput output{{}, false, o.out.d.has_consecutive_rows()};
  const DenseView d = o.out.d.transposed(!output.by_rows);
  output.is_mapped = is_within_reach(d) && d.splits_into(16 / bytes, bytes);
  if (output.is_mapped) output.map = map_boxes(boxed(d, bytes), box_line_bytes(bytes), kSquare);

  const auto tiles = static_cast<int>(tiling.count());
  const int blocks = std::min(tiles, queue.device.multiprocessors);
  launch_warpgroups(queue, blocks, Kernel::kSharedBytes,
                    Kernel{b, b_edge, output, tiling, o.a, Epilogue<Types>(o.out), by_rows, o.b.member_stride > 0,
                           static_cast<int>(o.b.cols), edge_lines, blocks, tiles});
}

/// Summing e4m3 in parts takes registers for one more band, which the widest tile lacks. The tallest stands in for it.
constexpr bool takes(TileShape tile, bool is_e4m3) { return (is_e4m3 ? tile.columns : tile.rows) <= 128; }

template <int kRows, int kColumns, int kConsumers>
void launch_tiles(const Queue& queue, const Policy&, const Operands& o, const Tiling& tiling) {
  with_types<kStructuredInputs>(find_structured_input(o.a.type), [&]<class Types>(Types) {
    if constexpr (kHasWarpgroups && takes({kRows, kColumns}, std::is_same_v<typename Types::Input, Float8>))
      launch_kernel<Types, WarpgroupKernel<Types, kRows, kColumns, kConsumers>>(queue, o, tiling);
  });
}

template <int kRows, int kColumns, int kConsumers, int kStepCycles>
Candidate warpgroups(const char* name) {
  static const TiledKernel kKernel{{kRows, kColumns}, kStepCycles, launch_tiles<kRows, kColumns, kConsumers>};
  const auto estimate = [](const Problem& problem) -> std::optional<Estimate> {
    if (!problem.has_warpgroups || !takes(kKernel.tile, problem.a.type == SPARSE_E4M3)) return {};
    return problem.has_few_columns() ? kUnsuited : kKernel.estimate(problem);
  };
  return {name, Serves::both, estimate,
          [](Context& context, const Problem& problem) { return kKernel.build(context, problem); }};
}

}  // namespace

Candidate warpgroups_128x256() { return warpgroups<128, 256, 2, 680>("warpgroups-128x256"); }
Candidate warpgroups_256x128() { return warpgroups<256, 128, 2, 1000>("warpgroups-256x128"); }
Candidate warpgroups_64x128() { return warpgroups<64, 128, 1, 330>("warpgroups-64x128"); }
Candidate warpgroups_64x64() { return warpgroups<64, 64, 1, 260>("warpgroups-64x64"); }

}  // namespace sparse::structured
