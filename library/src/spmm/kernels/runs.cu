// With no plan, COO or a matrix that is stored by columns. Atomic additions to C bind it, so it makes few of them.
//
// A block lists its tile's entries in shared memory. If they are stored by columns it sorts them by a hash of their
// row, which neighbouring columns mostly share. Each group of lanes then walks a slice of the list with its lanes
// across a slab of C's columns, keeps the sums of a run of one row in registers, and adds them only where that ends.
#include "primitives/coordinates.cuh"
#include "primitives/lanes.cuh"
#include "spmm/kernels/scatter.cuh"

namespace sparse::spmm {
namespace {

constexpr int kRunThreads = 512;
constexpr int kSlabBytes = 256;  ///< Of a row of C.
constexpr int kBatch = 4;
constexpr int kBucketBits = 11;
constexpr int entries_each(size_t compute_bytes) { return compute_bytes <= 8 ? 8 : 4; }

/// The shared memory past the list: a count for each bucket, and block_prefix's scratch.
constexpr int kCountBytes = ((1 << kBucketBits) + kRunThreads / kWidestGroup) * sizeof(int);
constexpr int list_bytes(int entries, size_t compute_bytes) { return entries * static_cast<int>(8 + compute_bytes); }

template <class Types, int kWidth>
struct RunKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kRunThreads;
  static constexpr int kBlocksPerMultiprocessor = 2;
  static constexpr int kCount = entries_each(sizeof(Compute));

  Product<Types> product;
  CoordinateTiles tiles;
  Destination to;
  int lanes;         ///< In a group.
  Divisor by_parts;  ///< The blocks that share a tile, taking its slabs in turn.
  Divisor by_members;

  struct List {
    uint32_t* rows;
    uint32_t* columns;
    Compute* values;
    int* counts;
  };

  SPARSE_DEVICE List list() const {
    auto* rows = shared_memory<uint32_t>();
    auto* values = reinterpret_cast<Compute*>(rows + 2 * tiles.step);
    return {rows, rows + tiles.step, values, reinterpret_cast<int*>(values + tiles.step)};
  }

  /// A counting sort. Consecutive rows get consecutive buckets, so that the rows of B are still used in order.
  SPARSE_DEVICE Registers<int, kCount> sorted_places(const Registers<Coordinates, kCount>& at, StridedRange own) const {
    constexpr int kOwnBuckets = (1 << kBucketBits) / kThreads;
    int* counts = list().counts;
    auto& own_counts = reinterpret_cast<Aligned<int, kOwnBuckets>*>(counts)[thread_index()];
    const auto count_of = [&](int i) {
      return counts + (at[i].row + (at[i].row >> kBucketBits) * 781) % (1 << kBucketBits);
    };
    own_counts = {};
    sync_block();
    const auto rank = fetch_each<kCount>(own, [&](int i) { return atomic_add(count_of(i), 1); });
    sync_block();
    Aligned<int, kOwnBuckets> starts = own_counts;
    int total = 0;
    SPARSE_UNROLL
    for (int& start : starts.item) start = std::exchange(total, total + start);
    const int before = block_prefix<kThreads>(total, counts + (1 << kBucketBits)).before;
    own_counts = {map(starts, [=](int start) { return before + start; })};
    sync_block();
    return fetch_each<kCount>(own, [&](int i) { return *count_of(i) + rank[i]; });
  }

  SPARSE_DEVICE void fill_list(int64_t number, int64_t member) const {
    const CoordinateTiles::Tile tile = tiles.at(number);
    const auto value = load_strided<kCount, Reuse::never>(product.values_of(member), tile.own_entries(kThreads));
    const auto at = tiles.read<kThreads, kCount>(tile);
    const StridedRange own{0, kThreads, tiles.step - thread_index()};
    const auto place = tiles.entries.by_columns ? sorted_places(at, own)
                                                : generate<kCount>([](int i) { return thread_index() + i * kThreads; });
    own.for_each<kCount>([&, shared = list()](int i) {
      shared.rows[place[i]] = at[i].row;
      shared.columns[place[i]] = at[i].column;
      shared.values[place[i]] = product.factor(value[i]);
    });
    sync_block();
  }

  SPARSE_DEVICE void add_slice(int64_t member, int64_t column, int first, int end, Compute alpha) const {
    const List shared = list();
    const auto b = product.template lane_of_b<kWidth>(member, column);
    Compute* c = pin(to.view.at<Compute>(member, 0, column));
    const bool conjugates = to.is_c && product.o.conjugate_sums;
    Registers<Compute, kWidth> sums{};
    uint32_t row = Coordinates::kNone;
    const auto end_run = [&] {
      if (row != Coordinates::kNone)
        accumulate_vector(c + row * to.view.row_stride,
                          map(sums, [&](Compute sum) { return alpha * conjugate_if(conjugates, sum); }));
      sums = {};
    };
    SPARSE_NO_UNROLL
    for (int k = first; k < end; k += kBatch) {
      const auto input = map(*reinterpret_cast<const Aligned<uint32_t, kBatch>*>(shared.columns + k), b);
      const auto rows = *reinterpret_cast<const Aligned<uint32_t, kBatch>*>(shared.rows + k);
      const auto value = *reinterpret_cast<const Aligned<Compute, kBatch>*>(shared.values + k);
      SPARSE_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        if (rows[i] != row) end_run();
        row = rows[i];
        sums = generate<kWidth>([&](int j) { return sums[j] + value[i] * convert<Compute>(input[i][j]); });
      }
    }
    end_run();
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const Compute alpha = to.is_c ? product.alpha() : one<Compute>();
    if (is_zero(alpha)) return;
    const int64_t job = by_parts.wide_quotient(block);
    const int64_t tile = by_members.wide_quotient(job);
    const int64_t member = job - tile * by_members.value;
    fill_list(tile, member);
    const int slice = std::max(tiles.step / kThreads * lanes, +kBatch);
    const int first = thread_index() / lanes * slice;
    if (first >= tiles.step) return;
    const int64_t start = ((block - job * by_parts.value) * lanes + thread_index() % lanes) * kWidth;
    for (int64_t column = start; column < to.view.cols; column += by_parts.value * lanes * kWidth)
      add_slice(member, column, first, first + slice, alpha);
  }
};

class Runs final : public Scatterer {
 public:
  Runs(Context& context, const Problem& problem)
      : Scatterer(context, problem, true),
        busy_blocks_(problem.policy.busy_threads * problem.device.multiprocessors / kRunThreads),
        bounds_(CoordinateTiles::bounds_of(context, problem.a.layout, step_for(problem))),
        tiles_(problem.a.layout, problem.transposed, bounds_) {}

  static std::optional<Estimate> estimate(const Problem& problem) {
    const bool can = !problem.by_rows && StoredEntries::take(problem.a.layout) && problem.is_narrow() &&
                     problem.operands.fusion.reduction == SPARSE_REDUCE_SUM && problem.operands.c.count < INT32_MAX;
    return can ? std::optional(Estimate{2}) : std::nullopt;
  }

 private:
  /// As many entries as the policy's shared memory holds, unless that would leave much of the device idle.
  int step_for(const Problem& problem) const {
    const Operands& o = problem.operands;
    const int bytes = info(problem.types().compute).bytes;
    const int64_t slabs = o.c.count * ceil_div(o.c.cols * bytes, kSlabBytes);
    const int64_t entries = std::min<int64_t>(problem.policy.run_list_bytes / list_bytes(1, bytes),
                                              problem.a.layout.stored / ceil_div(busy_blocks_, slabs));
    return kRunThreads * static_cast<int>(std::bit_floor<uint64_t>(
                             std::clamp<int64_t>(entries / kRunThreads, 1, entries_each(bytes))));
  }

  void add(const Queue& queue, const Operands& o, const Destination& to) const override {
    with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
      using Compute = typename Types::Compute;
      if constexpr (std::is_same_v<RealOf<Compute>, float>) {
        constexpr int kWidth = 16 / sizeof(Compute);
        DenseView padded = to.view;
        if (!to.is_c) padded.cols = o.b.cols;  // Those of a copy of B include its padding.
        if (o.b.splits_into(kWidth, sizeof(typename Types::Input)) && padded.splits_into(kWidth, sizeof(Compute)))
          return launch_as<Types, kWidth>(queue, o, to);
      }
      launch_as<Types, 1>(queue, o, to);
    });
  }

  template <class Types, int kWidth>
  void launch_as(const Queue& queue, const Operands& o, const Destination& to) const {
    constexpr int kBytes = sizeof(typename Types::Compute);
    const auto lanes = static_cast<int>(
        std::bit_ceil<uint64_t>(std::min<int64_t>({ceil_div(o.c.cols, kWidth), kSlabBytes / (kWidth * kBytes), 32})));
    const int64_t jobs = tiles_.count() * o.c.count;
    const int64_t parts =
        std::min(ceil_div(o.c.cols, lanes * kWidth), ceil_div(2 * busy_blocks_, std::max<int64_t>(jobs, 1)));
    launch(queue, jobs * parts, list_bytes(tiles_.step, kBytes) + kCountBytes,
           RunKernel<Types, kWidth>{Product<Types>(o, 0), tiles_, to, lanes, Divisor(parts), Divisor(o.c.count)});
  }

  int64_t busy_blocks_;
  Partition bounds_;
  CoordinateTiles tiles_;
};

}  // namespace

Candidate runs() { return {"runs", Serves::single_calls, Runs::estimate, Candidate::construct<Runs>}; }

}  // namespace sparse::spmm
