// The candidates that run rows.cuh: "rows", and "wide-rows" with blocks of 1,024 threads.
#include "spmm/kernels/rows.cuh"

#include "core/entry.hpp"

namespace sparse::spmm {
namespace {

/// A small block does not wait long for its longest row. Where rows are even and sums small, larger ones share more.
constexpr RowShape kNarrowShape{128, 9, 4};
constexpr RowShape narrow_shape(size_t sums_bytes) { return sums_bytes <= 32 ? kNarrowShape : RowShape{128, 4, 4}; }
constexpr RowShape kEvenShape{256, 5, 4};
constexpr RowShape kWideShape{1024, 1, 8};
constexpr RowShape kSpareColumnShape{128, 8, 4};

/// The sums of pieces are padded to the widest vector of any type.
int64_t pitch_of(const Operands& o) { return ceil_div(o.c.cols, 8) * 8; }

/// How a product is shared among groups and teams of lanes.
struct Sharing {
  explicit Sharing(const Problem& problem)
      : policy(problem.policy),
        a(problem.csr.value()),
        cols(problem.operands.c.cols),
        busy(policy.busy_threads * problem.device.multiprocessors) {
    const int64_t mean = a.nnz / a.rows;
    if (!problem.operands.c.has_consecutive_rows())
      policy.most_lanes = mean < policy.short_row ? 4 : mean < 2 * policy.short_row ? 8 : 16;
    const int width = vector_width(problem.input_bytes());
    const int64_t row_threads = problem.operands.members() * threads_for(width);
    const int chunk = policy.shortest_chunk * (a.nnz >= policy.shortest_chunk * busy / row_threads ? 2 : 1);
    const Groups groups{row_threads, kNarrowShape.batch, problem.device.wave_size / lanes_for(width), chunk,
                        policy.tolerable_chunks};
    teams =
        choose_teams(a, groups, busy, problem.profile ? std::optional(problem.profile->longest_line()) : std::nullopt);
  }

  /// Of a group whose lanes have `width` columns each. It has at least as many as a batch has entries.
  int lanes_for(int width, int64_t batch = kNarrowShape.batch) const {
    return static_cast<int>(std::bit_ceil<uint64_t>(
        std::clamp<int64_t>(ceil_div(cols, width), batch, std::max<int64_t>(policy.most_lanes, batch))));
  }
  /// The lanes that a row takes, in all its slabs.
  int64_t threads_for(int width) const { return ceil_div(cols, width * lanes_for(width)) * lanes_for(width); }

  Policy policy;
  CsrPattern a;
  int64_t cols;
  int64_t busy;  ///< The threads that fill the device.
  Teams teams;
};

class Rows final : public Executor, private Sharing {  // NOLINT(misc-multiple-inheritance)
 public:
  Rows(Context& context, const Problem& problem, bool wide = false)
      : Executor(context, problem), Sharing(problem), wide_(wide), is_planned_(problem.hints != nullptr) {
    const Operands& o = problem.operands;
    const bool is_real = !info(problem.types().compute).complex;
    may_pick_ = o.fusion.picks() || (is_planned_ && is_real && is_plain_csr(problem.a.layout, problem.transposed));
    if (!teams.splits) return;
    segments_ = split(context, teams.chunk_bits);
    if (may_pick_) segments_to_pick_ = split(context, teams.chunk_bits + 2);
    const int64_t bytes = std::max<int64_t>(segments_.pieces.size() * info(problem.types().compute).bytes,
                                            segments_to_pick_.pieces.size() * int64_t{sizeof(Greatest<double>)});
    piece_sums_ = {context, require_product(bytes, o.members() * pitch_of(o), "the product's scratch")};
  }

 private:
  Segments split(Context& context, int chunk_bits) const {
    Segments segments = split_long_rows(context, a, chunk_bits, true);
    if (is_planned_) list_long_rows(context, a, segments);
    return segments;
  }

  void multiply(const Queue& queue, const Operands& o) const override {
    with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
      using Compute = typename Types::Compute;
      constexpr int kWidth = Product<Types>::kVector;
      if (!o.fusion.picks()) launch_for<Types, Sum<Compute>, kWidth>(queue, o);
      if constexpr (!kIsComplex<Compute>) {
        if (o.fusion.picks() || (may_pick_ && queue.only_loads()))
          launch_for<Types, Greatest<Compute>, std::min(kWidth, 4)>(queue, o);
      }
    });
  }

  /// A plan loads every shape that a B at another address could need.
  template <class Types, class Partial, int kWidth>
  void launch_for(const Queue& queue, const Operands& o) const {
    constexpr int kNarrow = std::min(kWidth, 4);
    const bool vectors = o.b.splits_into(kWidth, sizeof(typename Types::Input)) && a.nnz < INT64_C(0xff000000);
    // With a spare column for each lane, columns that just pass a power of two need not take twice the lanes.
    if constexpr (kNarrow > 1 && kNarrow * sizeof(Partial) == 16) {
      const bool saves_lanes = threads_for(kNarrow + 1) * (kNarrow + 1) < threads_for(kNarrow) * kNarrow;
      const bool beats_vectors = !o.c.has_consecutive_rows() && kWidth == kNarrow && cols <= policy.most_spare_columns;
      if (saves_lanes && (!vectors || beats_vectors || queue.only_loads())) {
        launch_shape<Types, Partial, kNarrow + 1, false, kSpareColumnShape>(queue, o);
        if (!queue.only_loads()) return;
      }
    }
    if (!vectors || queue.only_loads())
      launch_shape<Types, Partial, kNarrow, false, narrow_shape(kNarrow * sizeof(Partial))>(queue, o);
    if (!vectors && !queue.only_loads()) return;
    if constexpr (!Partial::kPicks && !kIsComplex<typename Types::Compute>) {
      if (wide_) return launch_shape<Types, Partial, kWidth, true, kWideShape>(queue, o);
    }
    if constexpr (kWidth * sizeof(Partial) <= 16) {
      if (!teams.splits) return launch_shape<Types, Partial, kWidth, true, kEvenShape>(queue, o);
    }
    launch_shape<Types, Partial, kWidth, true, narrow_shape(kWidth * sizeof(Partial))>(queue, o);
  }

  template <class Types, class Partial, int kWidth, bool kVectors, RowShape kShape>
  void launch_shape(const Queue& queue, const Operands& o) const {
    using Kernel = RowKernel<Types, Partial, kWidth, kVectors, kShape>;
    const Device& device = queue.device;
    const SegmentView segments(a, Partial::kPicks ? segments_to_pick_ : segments_);
    const int lanes = lanes_for(kWidth, kShape.batch);
    const int team = std::min(lanes << teams.group_bits, device.wave_size);
    const int block_teams = kShape.threads / team;
    const int64_t slabs = ceil_div(cols, kWidth * lanes);
    const int64_t turns = o.members() * slabs * ceil_div(a.rows + segments.chunks, block_teams) /
                          (policy.rounds_of_blocks * kShape.blocks * device.multiprocessors);
    const int tasks =
        block_teams * static_cast<int>(std::clamp<int64_t>(turns, 1, std::min(policy.most_tasks_each, team)));
    const int64_t piece_blocks = ceil_div(segments.chunks, tasks);
    const int64_t down = piece_blocks + ceil_div(a.rows, tasks);
    const PieceSums<Partial> piece_sums{reinterpret_cast<Partial*>(piece_sums_.data()), segments.chunks, pitch_of(o)};
    launch(queue, o.members() * slabs * down, sizeof(typename Kernel::Shared),
           Kernel{Product<Types>(o, kVectors ? kWidth : 0, a), segments, piece_sums, lanes, team,
                  std::countr_zero<unsigned>(team), tasks, piece_blocks, Divisor(down), Divisor(slabs),
                  is_planned_ ? 0 : piece_blocks});

    using Sums = LongRowKernel<Types, Partial>;
    const int64_t most = ceil_div(o.members() * std::min(a.rows, segments.chunks) * cols, Sums::kThreads);
    const int64_t blocks = std::min<int64_t>(most, Sums::kBlocksPerMultiprocessor * device.multiprocessors);
    launch(queue, blocks, 0, Sums{Product<Types>(o, 0, a), segments, piece_sums, blocks * Sums::kThreads, is_planned_});
  }

  bool wide_;
  bool is_planned_;
  bool may_pick_;  ///< It may be asked for a max or min.
  Segments segments_;
  Segments segments_to_pick_;  ///< Longer ones, since a piece of a max or min takes more room than one of a sum.
  Bytes piece_sums_;
};

/// Of a sample of the entries, the share whose column the next row has too.
double share_in_next_row(Context& context, const CsrPattern& a) {
  constexpr int64_t kSamples = 1024;
  const int64_t found = reduce<Reduction::sum>(context, kSamples, [a] SPARSE_LAMBDA(int64_t i) {
    const int64_t row = i * 2654435761 % (a.rows - 1);  // Even steps could all meet the edge of a grid.
    const int64_t first = row_begin(a, row);
    const int64_t next = row_begin(a, row + 1);
    const int64_t end = row_begin(a, row + 2);
    if (first == next) return false;
    const int64_t column = column_of(a, first + i % (next - first));
    const int64_t k = binary_search(next, end, [&](int64_t t) { return column_of(a, t) >= column; });
    return k < end && column_of(a, k) == column;
  });
  return static_cast<double>(found) / kSamples;
}

/// Large blocks pay where rows share much with the hundreds around them, but little with the next. That holds for a
/// fairly dense matrix. A large one with even rows is worth sampling, which takes about as long as a product.
std::optional<Estimate> estimate_wide(const Problem& problem) {
  if (!problem.csr || !problem.is_narrow() || info(problem.types().compute).complex) return {};
  const Sharing sharing(problem);
  const auto& [policy, a, cols, busy, teams] = sharing;
  const int width = vector_width(problem.input_bytes());
  const int lanes = sharing.lanes_for(width);
  const int64_t mean = a.nnz / a.rows;
  const int64_t threads = problem.operands.members() * a.rows * ceil_div(cols, width) << teams.group_bits;
  if (static_cast<double>(mean) >= policy.wide_density * static_cast<double>(a.cols) && lanes >= kWideShape.batch &&
      4 * threads >= 3 * busy)
    return Estimate{0.8};
  const bool is_worth_sampling = problem.hints && policy.neighbour_share > 0 && mean > 0 && a.rows > 1 &&
                                 !teams.splits && 2 * lanes >= problem.policy.most_lanes &&
                                 threads >= policy.rounds_of_blocks * busy;
  return is_worth_sampling ? Estimate{0.9, 1} : kUnsuited;
}

Candidate::Built build_wide(Context& context, const Problem& problem) {
  const bool samples = estimate_wide(problem).value().build > 0 && !candidates().is_forced(context);
  if (samples && share_in_next_row(context, problem.csr.value()) >= problem.policy.neighbour_share) return nullptr;
  return std::make_unique<Rows>(context, problem, true);
}

}  // namespace

Candidate rows() {
  return {"rows", Serves::both,
          [](const Problem& problem) {
            return problem.csr && problem.is_narrow() ? std::optional(Estimate{1}) : std::nullopt;
          },
          Candidate::construct<Rows>};
}

Candidate wide_rows() { return {"wide-rows", Serves::both, estimate_wide, build_wide}; }

}  // namespace sparse::spmm
