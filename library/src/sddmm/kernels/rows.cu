// For CSR with one pattern. A group stays in one segment (primitives/segments.cuh), so its entries share their left
// row; and neighbouring groups walk neighbouring rows side by side, so they find each other's right rows in L1.
#include <bit>

#include "primitives/segments.cuh"
#include "sddmm/kernels/dots.cuh"

namespace sparse::sddmm {
namespace {

/// The blocks that a multiprocessor should hold. With fewer, a thread has the registers for all its loads at once,
/// which is better as long as the whole launch is resident.
constexpr int kManyBlocks = 8;
constexpr int kFewBlocks = 6;

template <class Types, int kWidth, int kResident>
struct RowKernel {
  using Input = typename Types::Input;
  using Own = Dots<Types, kWidth>;
  static constexpr int kThreads = 128;
  static constexpr int kBlocksPerMultiprocessor = kResident;
  static constexpr size_t kSharedBytes = kThreads * sizeof(uint32_t);

  Dots<Types, kWidth> dots;
  SegmentView segments;
  int64_t values_stride;
  int inner;
  int right_row_bytes;
  int team;
  int team_bits;
  Divisor by_blocks_each;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t member = by_blocks_each.wide_quotient(block);
    // The pieces go first, as they are the longest.
    const int64_t item = ((block - member * by_blocks_each.value) * kThreads + thread_index()) >> team_bits;
    const int64_t row = item - segments.chunks;
    const Segment segment = row < 0 ? segments.of_chunk(item) : segments.of_row(row);
    const int along = (thread_index() & (kLanes - 1)) * kWidth;
    const Input* left = pin(dots.o.left.template at<Input>(member, segment.row, 0) + along);
    const Input* right = pin(dots.o.right.template at<Input>(member, 0, 0) + along);
    auto* values = pin(dots.output.data() + member * values_stride + segment.first);
    const NearbyIndices columns(segments.a.columns, segment.first, 0);
    // Lanes past the end take column 0.
    const auto fetch = [&](int k) { return k < segment.length ? columns.at(k) : segments.a.base; };
    int k = thread_index() & (team - 1);
    int next = fetch(k);
    SPARSE_NO_UNROLL
    for (; ballot(k < segment.length) != 0; k += team) {
      shared_memory<int>()[thread_index()] = next - segments.a.base;
      sync_wave();
      next = fetch(k + team);
      const auto sum = dots.own_total(partial_sums(left, right, (k & -kLanes) < segment.length ? inner - along : 0));
      auto output = dots.output.with_scalars();
      output.y = values;
      if (k < segment.length) output.update(k, sum);
      sync_wave();
    }
  }

  /// For the `remaining` elements from those given.
  SPARSE_DEVICE typename Own::Sums partial_sums(const Input* left, const Input* right, int remaining) const {
    const auto& columns = shared_memory<Aligned<uint32_t, kLanes>>()[static_cast<unsigned>(thread_index()) / kLanes];
    typename Own::Sums sums{};
    SPARSE_NO_UNROLL
    for (; remaining > 0; remaining -= Own::kChunk, left += Own::kChunk, right += Own::kChunk) {
      const uint64_t row_bytes = static_cast<uint32_t>(pin(right_row_bytes));
      const auto own = load_vector<kWidth>(left);
      const auto other = map(columns, [&](uint32_t j) {
        return load_vector<kWidth>(
            reinterpret_cast<const Input*>(reinterpret_cast<const char*>(right) + j * row_bytes));
      });
      SPARSE_UNROLL
      for (int i = 0; i < kLanes; ++i) dots.add(sums[i], own, other[i]);
    }
    return sums;
  }
};

class Rows final : public Sampler<Rows> {
 public:
  Rows(Context& context, const Problem& problem) : Sampler(context, problem) {
    const Groups groups{c_.batch.count * kLanes, kLanes, problem.device.wave_size / kLanes, kLanes, 1};
    const Teams teams = choose_teams(c_.lines(), groups, problem.policy.busy_threads * problem.device.multiprocessors,
                                     problem.profile ? std::optional(problem.profile->longest_line()) : std::nullopt);
    team_bits_ = std::countr_zero<unsigned>(kLanes) + teams.group_bits;
    if (teams.splits) segments_ = split_long_rows(context, c_.lines(), teams.chunk_bits, false);
  }

  template <int kResident = kFewBlocks, class Types, int kWidth>
  void sample(const Queue& queue, const Dots<Types, kWidth>& dots) const {
    using Kernel = RowKernel<Types, kWidth, kResident>;
    const SegmentView segments(c_.lines(), segments_);
    if constexpr (kResident == kFewBlocks && kWidth > 1 && sizeof(typename Types::Compute) == 4) {
      const int64_t working = c_.batch.count * std::max(segments.chunks, c_.rows) << team_bits_;
      if (working > kFewBlocks * Kernel::kThreads * queue.device.multiprocessors)
        return sample<kManyBlocks>(queue, dots);
    }
    const int64_t blocks = ceil_div((segments.chunks + c_.rows) << team_bits_, Kernel::kThreads);
    const auto row_bytes = static_cast<int>(dots.o.right.row_stride * sizeof(typename Types::Input));
    launch(queue, c_.batch.count * blocks, Kernel::kSharedBytes,
           Kernel{dots, segments, c_.batch.values_stride, static_cast<int>(dots.o.inner), row_bytes, 1 << team_bits_,
                  team_bits_, Divisor(blocks)});
  }

 private:
  int team_bits_;
  Segments segments_;
};

std::optional<Estimate> estimate(const Problem& problem) {
  const Layout& c = problem.c;
  const DenseLayout& right = problem.operands.right;
  const int bytes = info(kSddmmTypes[problem.operands.types].input).bytes;
  const int64_t row_bytes =
      (right.has_consecutive_rows() ? right : Packed::layout_for(right, bytes)).row_stride * bytes;
  if (c.format != Format::csr || c.structure != SPARSE_GENERAL || c.batch.patterns() != 1 || c.stored == 0 ||
      std::max({c.rows, c.cols, right.cols, row_bytes}) > INT32_MAX)
    return {};
  return Estimate{1, c.batch.count * c.stored <= problem.policy.few_entries ? 2.0 : 0};
}

}  // namespace

Candidate rows() { return {"rows", Serves::both, estimate, Candidate::construct<Rows>}; }

}  // namespace sparse::sddmm
