// With no plan, a large matrix that is stored by columns. L2 makes about one atomic addition a clock in each slice,
// which binds a kernel that sends it every term. Neighbouring columns mostly have the same rows, so a block first adds
// up the terms of a few hundred columns in a window of y in shared memory.
//
// Half the window is the rows around the diagonal. The other half is a cache of short lines of y, each slot of which
// goes to the first line that asks for it: that catches the other bands of a grid or an RCM mesh, and hubs. Terms that
// miss both go straight to y. Each wave walks a tile of its own, with no barrier until the window is added to y.
#include "spmv/kernels/atomic_sums.cuh"

namespace sparse::spmv {
namespace {

constexpr int kWindowThreads = 512;

template <class Types>
struct WindowKernel : TermAdder<Types> {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kWindowThreads;
  static constexpr int kBlocksPerMultiprocessor = sizeof(Compute) <= 8 ? 3 : 2;
  static constexpr int kCount = 4;
  static constexpr uint32_t kHalf = sizeof(Compute) <= 8 ? 2048 : 1024;
  static constexpr uint32_t kLine = 16;
  static constexpr uint32_t kSlots = kHalf / kLine;
  static constexpr uint32_t kFree = UINT32_MAX;

  struct Shared {
    Compute sums[2 * kHalf];
    uint32_t lines[kSlots];
    uint16_t marks[kThreads * kCount];
  };

  CoordinateTiles tiles;
  float slope;  ///< The rows for each column.
  int rows;

  SPARSE_DEVICE int64_t waves() const { return kThreads / wave_size(); }

  /// The first of the rows around the diagonal.
  SPARSE_DEVICE uint32_t first_row_for(int64_t block) const {
    const TileBound middle = tiles.at(std::min(block * waves() + waves() / 2, tiles.count() - 1)).first;
    const IndexArray listed = tiles.entries.listed;
    const int64_t column = listed.data ? load(listed, middle.entry) : middle.row();
    const auto diagonal = static_cast<int>(std::min(slope * static_cast<float>(std::max<int64_t>(column, 0)), 0x1p30F));
    return std::max(std::min<int>(diagonal - kHalf / 2, rows - kHalf + kLine - 1), 0) / kLine * kLine;
  }

  /// The columns of a wave's next entries, from `first` on. They are counted from the tile's first, as is `open`, the
  /// first column that has not ended. Each column that ends marks its last entry.
  SPARSE_DEVICE Registers<int, kCount> columns_from(const CoordinateTiles::Tile& tile, int64_t first, int& open) const {
    uint16_t* marks = shared_memory<Shared>()->marks + (thread_index() - lane_index()) * kCount;
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) marks[lane_index() + i * wave_size()] = 0;
    sync_wave();
    const NearbyIndices starts = row_starts(tiles.entries.lines, tile.first.row(), first);
    const auto columns = static_cast<int>(tile.last.row() - tile.first.row());
    for (int ended = wave_size(); ended == wave_size(); open += ended) {
      const int column = open + lane_index();
      const int end = column < columns ? starts.at(column + 1) : INT32_MAX;
      const bool ends = end <= kCount * wave_size();
      if (ends && end > (column > 0 ? std::max(starts.at(column), 0) : 0))
        marks[end - 1] = static_cast<uint16_t>(column + 1);
      ended = lane_count(ballot(ends));
    }
    sync_wave();
    Registers<int, kCount> found;
    int later = open;
    SPARSE_UNROLL
    for (int i = kCount - 1; i >= 0; --i) {
      const int mark = marks[lane_index() + i * wave_size()];
      const LaneMask ahead = ballot(mark != 0) >> lane_index();
      const int next = shuffle(mark, lane_index() + (ahead != 0 ? first_lane(ahead) : 0));
      found[i] = ahead != 0 ? next - 1 : later;
      later = shuffle(found[i], 0);
    }
    return found;
  }

  /// Where a row is summed in the window, or -1.
  static SPARSE_DEVICE int place_of(uint32_t row, uint32_t first_row) {
    if (row - first_row < kHalf) return static_cast<int>(row - first_row);
    // Neighbouring lines get neighbouring slots, but bands a power of two apart do not meet.
    const uint32_t line = row / kLine;
    const uint32_t slot = (line + (line / kSlots * 0x9e3779b1U >> 20)) % kSlots;
    uint32_t* tag = shared_memory<Shared>()->lines + slot;
    uint32_t owner = atomic_load(tag);
    if (owner == kFree) owner = atomic_cas(tag, kFree, line);
    return owner == line || owner == kFree ? static_cast<int>(kHalf + slot * kLine + row % kLine) : -1;
  }

  /// Each 32 places are rotated, so that the bands of a grid whose side is a power of two fall in different banks.
  static SPARSE_DEVICE Compute& sum_at(uint32_t place) {
    return shared_memory<Shared>()->sums[(place & ~31U) | (place + place / 32 * 3) % 32];
  }

  SPARSE_DEVICE void add_tile(const CoordinateTiles::Tile& tile, uint32_t first_row) const {
    int open = 0;
    SPARSE_NO_UNROLL
    for (int64_t first = tile.first.entry; first < tile.last.entry; first += kCount * wave_size()) {
      const StridedRange own{first + lane_index(), wave_size(),
                             static_cast<int>(tile.last.entry - first) - lane_index()};
      const auto value = this->product.template load_values<kCount, Reuse::never>(own);
      const auto terms = this->terms_of(
          value, tiles.entries.read<kCount>(own, tile.first.row(), [&] { return columns_from(tile, first, open); }));
      SPARSE_UNROLL
      for (const auto& [row, term] : terms.item) {
        if (row == Coordinates::kNone) continue;
        const int place = place_of(row, first_row);
        place >= 0 ? atomic_accumulate(&sum_at(place), term) : this->add_to_y(row, term);
      }
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    Shared& shared = *shared_memory<Shared>();
    for (uint32_t i = thread_index(); i < 2 * kHalf; i += kThreads) shared.sums[i] = {};
    if (thread_index() < int{kSlots}) shared.lines[thread_index()] = kFree;
    this->wait_for_inputs();
    const uint32_t first_row = first_row_for(block);
    const int64_t tile = block * waves() + thread_index() / wave_size();
    sync_block();
    if (tile < tiles.count()) add_tile(tiles.at(tile), first_row);
    sync_block();
    wait_for_earlier_kernels();
    for (uint32_t i = thread_index(); i < 2 * kHalf; i += kThreads) {
      if (is_zero(sum_at(i))) continue;
      this->add_to_y(i < kHalf ? first_row + i : shared.lines[(i - kHalf) / kLine] * kLine + i % kLine, sum_at(i));
    }
  }
};

class Window final : public AtomicSums<Window> {
 public:
  Window(Context& context, const Problem& problem)
      : AtomicSums(context, problem),
        bounds_(problem.stored.is_coo() ? Partition{spacing_for(problem), {}}
                                        : partition(context, problem.stored.lines(), spacing_for(problem))),
        tiles_(problem.stored, problem.transposed, bounds_) {}

  template <class Types>
  void add_terms(const Queue& queue, const TermAdder<Types>& adder) const {
    const CsrPattern& a = tiles_.entries.lines;
    launch(queue, ceil_div(tiles_.count() * queue.device.wave_size, kWindowThreads),
           sizeof(typename WindowKernel<Types>::Shared),
           WindowKernel<Types>{adder, tiles_, static_cast<float>(a.cols) / static_cast<float>(a.rows),
                               static_cast<int>(a.cols)});
  }

 private:
  /// A block's columns should span the rows around the diagonal, and there should be blocks for several rounds.
  static TileSpacing spacing_for(const Problem& problem) {
    const CsrPattern a = problem.stored.lines();
    const int64_t items = a.nnz + a.rows;
    const int64_t wanted = std::min(items / std::max<int64_t>(a.cols, 1) * problem.policy.window_span,
                                    items / (8 * problem.device.multiprocessors));
    const int64_t rounds = std::clamp<int64_t>(wanted / (4 * kWindowThreads), 2, 16);
    return {rounds * 4 * problem.device.wave_size, 0};
  }

  Partition bounds_;
  CoordinateTiles tiles_;
};

std::optional<Estimate> estimate(const Problem& problem) {
  const Layout& a = problem.stored;
  if (!Window::takes(problem) || (a.is_coo() && !problem.transposed)) return {};
  const Policy& policy = problem.policy;
  const bool suits = a.stored >= policy.window_entries * problem.device.multiprocessors &&
                     a.stored / policy.window_row >= problem.rows();
  return suits ? Estimate{1.6} : kUnsuited;
}

}  // namespace

Candidate window() { return {"window", Serves::single_calls, estimate, Candidate::construct<Window>}; }

}  // namespace sparse::spmv
