// The row kernel, for rows of similar length: a group of lanes owns a row, and sums it in registers.
//
// Neighbouring groups have neighbouring rows, so a wave reads one stretch of the values, whose lines stay in L1 from
// one load to the next, and on a grid it reads consecutive x. There is no shared memory and no barrier, which also
// makes this the kernel with the least latency. Where rows repeat a few stencils, the columns come from a table in L1
// and the values are nearly all the traffic.
#include "primitives/segmented_sum.cuh"
#include "spmv/kernels/product.cuh"
#include "spmv/kernels/stencils.hpp"

namespace sparse::spmv {
namespace {

constexpr int kRowUnroll = 4;
constexpr int kMostRowLanes = 1024;
/// How many threads ahead the offsets of rows are prefetched.
constexpr int kRowPrefetch = 1 << 19;

/// For matrices of fewer than 2^31 entries, with 32-bit columns.
template <class ProductType>
struct RowMultiplier {
  using Compute = typename ProductType::Compute;

  ProductType product;
  CsrPattern a;
  const int32_t* deltas;  ///< Stencils::deltas, or null.
  const uint16_t* stencil_of_row;

  /// One lane's share of a row. It also starts fetching what the row `ahead` further on will need first.
  SPARSE_DEVICE Compute sum_of_lane(int64_t row, int lane, int lanes, int ahead) const {
    if (row >= a.rows) return {};
    const NearbyIndices starts = row_starts(a, row, 0);
    const int begin = starts.at(0);
    StridedRange range{int64_t{begin} + lane, lanes, starts.at(1) - begin - lane};
    const int32_t* columns =
        deltas ? deltas + load(stencil_of_row + row) + lane : static_cast<const int32_t*>(a.columns.data) + range.first;
    const auto* x = pin(product.x + (deltas ? row : -a.base));
    // Wider values saturate memory without this.
    if (sizeof(Compute) <= 4 && row + ahead < a.rows) {
      prefetch(starts.address(ahead));
      if (deltas) prefetch(stencil_of_row + row + ahead);
    }

    const int step = kRowUnroll * lanes;
    Compute sum{};
    SPARSE_NO_UNROLL
    for (; range.remaining > 0; range.remaining -= step, range.first += step, columns += step) {
      const auto column = fetch_each<kRowUnroll>(range, [=](int i) { return load(columns + i * lanes); });
      const auto value = product.template load_values<kRowUnroll, Reuse::whole_line>(range);
      const auto input = gather(x, column, range);
      SPARSE_UNROLL
      for (int i = 0; i < kRowUnroll; ++i) sum = sum + product.term(value[i], input[i]);
    }
    return sum;
  }
};

template <class ProductType, int kLanes>
struct RowKernel : RowMultiplier<ProductType> {
  using Compute = typename ProductType::Compute;
  static constexpr int kThreads = kLanes < 4 ? 256 : 128;
  static constexpr int kResident = sizeof(Compute) == 16 ? 1024 : sizeof(Compute) == 8 ? 1536 : 2048;
  static constexpr int kBlocksPerMultiprocessor = kResident / kThreads;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = block * (kThreads / kLanes) + thread_index() / kLanes;
    const int lane = thread_index() % kLanes;
    const Compute sum = group_sum(this->sum_of_lane(row, lane, kLanes, kRowPrefetch / kLanes), kLanes);
    if (row < this->a.rows && lane == 0) this->product.y.update(row, sum);
  }
};

/// For a few long rows: from 64 lanes to a whole block each, meeting in shared memory.
template <class ProductType>
struct LongRowKernel : RowMultiplier<ProductType> {
  using Compute = typename ProductType::Compute;
  static constexpr int kThreads = kMostRowLanes;
  static constexpr int kGroup = 32;

  int lanes;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = block * (kThreads / lanes) + thread_index() / lanes;
    const int lane = thread_index() & (lanes - 1);
    Compute* own = shared_memory<Compute>() + thread_index() / kGroup;
    const Compute sum = group_sum(this->sum_of_lane(row, lane, lanes, kRowPrefetch), kGroup);
    if (lane % kGroup == 0) *own = sum;
    sync_block();
    const Compute total = group_sum(lane < lanes / kGroup ? own[lane] : Compute{}, kGroup);
    if (row < this->a.rows && lane == 0) this->product.y.update(row, total);
  }
};

template <int kLanes = 1, class ProductType>
void multiply_rows(const Queue& queue, const RowMultiplier<ProductType>& rows, int lanes) {
  if constexpr (kLanes > 32) {
    using Kernel = LongRowKernel<ProductType>;
    const size_t shared_bytes = Kernel::kThreads / Kernel::kGroup * sizeof(typename Kernel::Compute);
    launch(queue, ceil_div(rows.a.rows * lanes, Kernel::kThreads), shared_bytes, Kernel{rows, lanes});
  } else if (lanes == kLanes) {
    using Kernel = RowKernel<ProductType, kLanes>;
    launch(queue, ceil_div(rows.a.rows * lanes, Kernel::kThreads), 0, Kernel{rows});
  } else {
    multiply_rows<2 * kLanes>(queue, rows, lanes);
  }
}

/// The fewest lanes, up to `most`, that give each at most `per_lane` of a row's entries.
int lanes_for(int64_t length, int per_lane, int most) {
  int lanes = 1;
  while (lanes < most && length > int64_t{lanes} * per_lane) lanes *= 2;
  return lanes;
}

/// A small product takes as long as its slowest row, so its rows get all the lanes that the device has room for.
int lanes_for(const Problem& problem) {
  const CsrPattern& a = problem.csr.value();
  const Policy& policy = problem.policy;
  if (problem.is_large()) return lanes_for(a.nnz / a.rows, policy.entries_per_lane, 32);
  const int64_t longest = problem.profile->longest_line();
  int lanes = lanes_for(longest, kRowUnroll, longest > policy.long_row ? kMostRowLanes : 32);
  while (lanes > 1 && a.rows * lanes > problem.device.multiprocessors * policy.small_threads) lanes /= 2;
  return lanes;
}

class Rows final : public Executor {
 public:
  Rows(Context& context, const Problem& problem, Stencils stencils = {})
      : a_(problem.csr.value()), lanes_(lanes_for(problem)), stencils_(std::move(stencils)) {
    if (stencils_.deltas.size() == 0) narrow_ = narrow_columns(context, a_);
  }

  std::string name() const override { return concat(candidate, '-', lanes_); }
  Reads reads() const override { return {.columns = stencils_.deltas.size() == 0 && narrow_.view().data == nullptr}; }

  void run(const Queue& queue, const Operands& operands) const override {
    with_sourced_product<int32_t>(operands, [&]<class ProductType>(ProductType product) {
      multiply_rows(queue,
                    RowMultiplier<ProductType>{product, a_, stencils_.deltas.data(), stencils_.start_of_row.data()},
                    lanes_);
    });
  }

 private:
  CsrPattern a_;
  int lanes_;
  Stencils stencils_;
  Indices narrow_;
};

bool fits(const Problem& problem) { return problem.is_narrow() && problem.csr.value().nnz <= INT32_MAX; }

std::optional<Estimate> estimate_plain(const Problem& problem) {
  if (!fits(problem)) return {};
  const CsrPattern& a = problem.csr.value();
  const Policy& policy = problem.policy;
  const int64_t longest = problem.profile->longest_line();
  const bool is_even = longest <= policy.unevenness * ceil_div(a.nnz, a.rows);
  const bool is_short = a.nnz <= policy.short_row_mean * a.rows && longest <= policy.short_row_most;
  // Tiles pass every term through shared memory, which binds them where a term has 16 bytes.
  const bool has_wide_terms = problem.compute_bytes() == 16 && is_even && longest <= policy.long_row;
  const bool suits = problem.is_large()
                         ? (is_short || has_wide_terms) && !problem.is_scattered()
                         : is_even && longest <= int64_t{policy.small_rounds} * kRowUnroll * lanes_for(problem);
  return suits ? Estimate{0.75} : kUnsuited;
}

std::optional<Estimate> estimate_with_stencils(const Problem& problem) {
  if (!fits(problem)) return {};
  const bool suits = problem.is_large() && problem.profile->longest_line() <= problem.policy.longest_stencil;
  return suits ? Estimate{0.65, 3} : kUnsuited;
}

Candidate::Built build_with_stencils(Context& context, const Problem& problem) {
  auto stencils = find_stencils(context, Layout::of(problem.csr.value()), problem.policy);
  return stencils ? std::make_unique<Rows>(context, problem, std::move(*stencils)) : nullptr;
}

}  // namespace

Candidate rows() { return {"rows", Serves::plans, estimate_plain, Candidate::construct<Rows>}; }
Candidate stencil_rows() { return {"stencil-rows", Serves::plans, estimate_with_stencils, build_with_stencils}; }

}  // namespace sparse::spmv
