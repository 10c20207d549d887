// The portable block kernel, for BSR and Blocked ELL, and for CSR as blocks of one. It needs no analysis.
//
// A lane owns a few rows of a block row and a few columns of C, and uses each piece of B that it fetches for all of
// them. Where that leaves the device idle, a group of lanes shares out the sum. A long block row would hold the others
// up, so it is left to helpers: the first thread blocks of the launch. A helper takes a few columns of one row of C,
// and its threads share out that row's blocks. This needs no memory, and no launch of its own.
#include "layout/stored_blocks.cuh"
#include "primitives/lanes.cuh"
#include "spmm/kernels/product.cuh"

namespace sparse::spmm {
namespace {

/// Helpers form teams, each of which looks through at most kTeamLines block rows. There are at least kLeastTeams.
constexpr int kTeamSize = 16;
constexpr int kTeamLines = 1024;
constexpr int kLeastTeams = 32;

template <class Types>
struct BlockKernel {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 3;
  static constexpr int kRows = 4;
  static constexpr int kWidth = std::min(Product<Types>::kVector, 4);
  using Sums = Registers<Compute, kWidth>;

  /// An entry for each wave of a helper.
  struct Shared {
    Sums sums[kThreads / kWidestGroup];
    LaneMask long_lines[kThreads / kWidestGroup];
  };

  /// Where a thread's sums are in C.
  struct Place {
    int64_t member;
    int64_t line;
    int within;  ///< The rows of its block row that are above it.
    int64_t top;
    int height;
    int64_t column;
  };

  Product<Types> product;
  StoredBlocks a;
  int64_t rows;
  Band band;
  bool unit_diagonal;
  bool whole_vectors;
  int64_t vectors;  ///< Across C.
  int64_t parts;    ///< The items down a block row.
  int64_t lines;    ///< The block rows of the whole batch.
  int64_t longest;  ///< A block row with more blocks is long.
  int64_t teams;
  int team_size;
  int split_bits;   ///< An item has 2 to this power lanes.
  int across_bits;  ///< The low bits of a lane's number choose its columns of a block, and the others its blocks.

  SPARSE_DEVICE Sums row_of_b(int64_t member, int64_t row, int64_t column) const {
    const Input* b = product.o.b.template at<Input>(member, row, column);
    const auto count = static_cast<int>(std::min<int64_t>(product.o.c.cols - column, kWidth));
    const auto input = whole_vectors ? load_vector<kWidth>(b) : fetch_each<kWidth>({0, 1, count}, [&](int j) {
      return load(b + j * product.o.b.column_stride);
    });
    return map(input, [](Input v) { return Compute(convert<Compute>(v)); });
  }

  /// An item is kWidth columns of `tallest` rows of C. A block row is `stacked` items high.
  SPARSE_DEVICE Place place_of(int64_t item, int tallest, int64_t stacked) const {
    const int64_t job = divide(item, vectors);
    const int64_t batch_line = divide(job, stacked);
    const int64_t member = divide(batch_line, a.lines);
    const int64_t line = batch_line - member * a.lines;
    const auto within = static_cast<int>(job - batch_line * stacked) * tallest;
    const int64_t top = line * a.block_rows + within;
    const auto height = static_cast<int>(std::min<int64_t>({tallest, a.block_rows - within, rows - top}));
    return {member, line, within, top, height, (item - job * vectors) * kWidth};
  }

  /// One lane's share of the sums, of `lanes`.
  template <int kHeight>
  SPARSE_DEVICE Registers<Sums, kHeight> sum(const Place& place, const BlockRow& blocks, int lane, int lanes) const {
    const int across = 1 << across_bits;
    Registers<Sums, kHeight> sums{};
    SPARSE_NO_UNROLL
    for (int64_t k = lane >> across_bits; k < blocks.count; k += lanes >> across_bits) {
      const int64_t left = a.first_column(blocks, k);
      const int64_t slot = blocks.first_slot + k * a.block_stride + place.within * a.row_stride;
      const auto width = static_cast<int>(left < 0 ? 0 : std::min<int64_t>(a.block_cols, a.cols - left));
      for (int j = lane & (across - 1); j < width; j += across) {
        const Sums input = row_of_b(place.member, left + j, place.column);
        const auto value = fetch_each<kHeight>({0, 1, place.height}, [&](int i) {
          return load(product.values_of(place.member) + slot + i * a.row_stride + j * a.column_stride);
        });
        SPARSE_UNROLL
        for (int i = 0; i < kHeight; ++i) {
          if (band.has(place.top + i, left + j))
            sums[i] = generate<kWidth>([&](int v) { return sums[i][v] + product.factor(value[i]) * input[v]; });
        }
      }
    }
    return sums;
  }

  template <int kHeight>
  SPARSE_DEVICE void write(const Place& place, Registers<Sums, kHeight> sums) const {
    SPARSE_NO_UNROLL
    for (int64_t row = place.top; row < place.top + place.height; ++row) {
      const Sums diagonal = unit_diagonal && row < a.cols ? row_of_b(place.member, row, place.column) : Sums{};
      product.write(place.member, row, {place.column},
                    generate<kWidth>([&](int v) { return sums[0][v] + diagonal[v]; }));
      sums = generate<kHeight>([&](int r) { return sums[std::min(r + 1, kHeight - 1)]; });
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t helpers = teams * team_size;
    if (block < helpers) return help(block / team_size, static_cast<int>(block % team_size));
    const int64_t item = ((block - helpers) * kThreads + thread_index()) >> split_bits;
    const int lanes = 1 << split_bits;
    const int lane = thread_index() & (lanes - 1);
    const Place place = item < lines * parts * vectors ? place_of(item, kRows, parts) : Place{};
    const BlockRow blocks = place.height > 0 ? a.at(place.member, place.line) : BlockRow{};
    const bool is_own = place.height > 0 && blocks.count <= longest;
    const auto sums = map(is_own ? sum<kRows>(place, blocks, lane, lanes) : Registers<Sums, kRows>{},
                          [=](const Sums& row) { return group_sums(row, lanes); });
    if (is_own && lane == 0) write(place, sums);
  }

  /// The teams take the lines in turn, so that long ones that are neighbours go to different teams.
  SPARSE_DEVICE void help(int64_t team, int rank) const {
    Shared& shared = *shared_memory<Shared>();
    for (int64_t first = team; first < lines; first += kThreads * teams) {
      const int64_t line = first + thread_index() * teams;
      const int64_t member = divide(line, a.lines);
      const LaneMask found = ballot(line < lines && a.at(member, line - member * a.lines).count > longest);
      if (lane_index() == 0) shared.long_lines[thread_index() / wave_size()] = found;
      sync_block();
      SPARSE_NO_UNROLL
      for (int wave = 0; wave < kThreads / wave_size(); ++wave) {
        for (LaneMask left = shared.long_lines[wave]; left != 0; left &= left - 1)
          help_with(first + (wave * wave_size() + first_lane(left)) * teams, rank, shared);
      }
      sync_block();
    }
  }

  /// The team's helpers take the items of a long line in turn.
  SPARSE_DEVICE void help_with(int64_t line, int rank, Shared& shared) const {
    const int64_t items = a.block_rows * vectors;
    SPARSE_NO_UNROLL
    for (int64_t item = rank; item < items; item += team_size) {
      const Place place = place_of(line * items + item, 1, a.block_rows);
      if (place.height <= 0) return;
      Sums sums = group_sums(sum<1>(place, a.at(place.member, place.line), thread_index(), kThreads)[0], wave_size());
      if (lane_index() == 0) shared.sums[thread_index() / wave_size()] = sums;
      sync_block();
      if (thread_index() == 0) {
        SPARSE_NO_UNROLL
        for (int wave = 1; wave < kThreads / wave_size(); ++wave)
          sums = generate<kWidth>([&](int v) { return sums[v] + shared.sums[wave][v]; });
        write<1>(place, {sums});
      }
      sync_block();
    }
  }
};

class Blocks final : public Executor {
 public:
  Blocks(Context& context, const Problem& problem)
      : Executor(context, problem), a_(problem.by_rows.value()), policy_(problem.policy) {}

 private:
  void multiply(const Queue& queue, const Operands& o) const override {
    if (o.fusion.picks())
      fail(SPARSE_ERROR_NOT_SUPPORTED, "max and min need the row kernel, and so fewer than 2^32 rows and columns");
    with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
      using Kernel = BlockKernel<Types>;
      const StoredBlocks blocks(a_);
      const int64_t vectors = ceil_div(o.c.cols, Kernel::kWidth);
      const int64_t parts = ceil_div(std::min(a_.block_rows, a_.rows), Kernel::kRows);
      const int64_t lines = o.members() * blocks.lines;
      const int64_t items = lines * parts * vectors;
      const bool fills_device = 4 * items >= policy_.busy_threads * queue.device.multiprocessors;
      const int64_t mean = a_.slots() / a_.rows;
      int lanes = 1;
      while (lanes < kWidestGroup && 2 * lanes * items <= policy_.busy_threads * queue.device.multiprocessors &&
             (2 * lanes <= mean || 2 * lanes <= a_.block_cols))
        lanes *= 2;
      const auto across = std::min<uint64_t>(lanes, std::bit_floor<uint64_t>(a_.block_cols));
      const int64_t longest = std::max(ceil_div(policy_.long_entries * std::max(lanes / 4, 1), a_.block_cols),
                                       fills_device ? policy_.long_unevenness * a_.stored / blocks.lines : 0);
      const bool may_be_long = (a_.has_offsets() ? a_.stored : a_.width) > longest;
      const int64_t teams = may_be_long ? std::clamp<int64_t>(kLeastTeams, ceil_div(lines, kTeamLines), lines) : 0;
      const auto team_size = static_cast<int>(std::min<int64_t>(a_.block_rows * vectors, kTeamSize));
      launch(queue, teams * team_size + ceil_div(items * lanes, Kernel::kThreads), sizeof(typename Kernel::Shared),
             Kernel{Product<Types>(o, Kernel::kWidth, a_.lines()), blocks, a_.rows, a_.stored_band(),
                    a_.structure == SPARSE_UNIT_TRIANGULAR,
                    o.b.splits_into(Kernel::kWidth, sizeof(typename Types::Input)), vectors, parts, lines, longest,
                    teams, team_size, std::countr_zero<unsigned>(lanes), std::countr_zero(across)});
    });
  }

  Layout a_;
  Policy policy_;
};

}  // namespace

Candidate blocks() {
  return {"blocks", Serves::both,
          [](const Problem& problem) { return problem.by_rows ? std::optional(Estimate{4}) : std::nullopt; },
          Candidate::construct<Blocks>};
}

}  // namespace sparse::spmm
