// The direct kernel, for any format whose rows can be walked where they lie (walkers.cuh), in batches and triangles
// too.
//
// A group of lanes owns a row, and neighbouring groups have neighbouring rows, which is the order that these formats
// store them in.
#include "spmv/kernels/walkers.cuh"

namespace sparse::spmv {
namespace {

constexpr int kDirectThreads = 256;

template <class Types, class Walker>
struct DirectKernel : RowWalks<Types, Walker> {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = kDirectThreads;
  static constexpr int kBlocksPerMultiprocessor = (kIsComplex<Compute> ? 512 : 1024) / kThreads;

  int64_t items;  ///< The rows to compute in each member.
  bool unit_diagonal;
  int lane_bits;

  SPARSE_DEVICE Compute sum_of(const RowTask<Types>& task) const {
    Compute sum{};
    this->walker.walk(sum, this->product, task, [&](int64_t steps) {
      if (steps <= this->long_rows.limit) return Range<int64_t>{0, steps};
      return Range<int64_t>{add_pieces(sum, this->long_rows, task.member, task.row, task.lane, task.lanes), steps};
    });
    if constexpr (std::is_same_v<Walker, SlotWalker<Types>>) {
      if (this->walker.overflow > 0) sum = sum + this->walker.overflow_of(this->product, task);
    }
    if (unit_diagonal && task.lane == 0 && task.row < this->cols) sum = sum + convert<Compute>(task.x[task.row]);
    return sum;
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const Batched& batch = this->batched;
    const int lanes = 1 << lane_bits;
    const int lane = thread_index() & (lanes - 1);
    const int64_t item = (block * kThreads + thread_index()) >> lane_bits;
    const int64_t member = batch.count == 1 ? 0 : divide(item, items);
    const int64_t row = item < batch.count * items ? this->walker.row_of(item - member * items) : this->rows;
    Compute sum = row < this->rows ? sum_of(this->task_of(member, row, lane, lanes)) : Compute{};
    SPARSE_NO_UNROLL
    for (int mask = lanes / 2; mask > 0; mask /= 2) sum = sum + shuffle_xor(sum, mask);
    if (row < this->rows && lane == 0) this->product.y.update(member * batch.y + row, sum);
  }
};

class Direct final : public RowWalker {
 public:
  Direct(Context& context, const Problem& problem) : RowWalker(context, problem), policy_(problem.policy) {}

 private:
  void sum_rows(const Queue& queue, const Operands& o) const override {
    const int64_t items = o.mask.rows.data ? o.mask.size * a_.block_rows : a_.rows;
    const int lanes = lanes_per_row(queue.device, policy_, a_, items * o.batched.count);
    with_walks(o, lanes, [&]<class Types, class Walker>(const RowWalks<Types, Walker>& walks) {
      launch(queue, ceil_div(o.batched.count * items * lanes, kDirectThreads), 0,
             DirectKernel<Types, Walker>{walks, items, a_.structure == SPARSE_UNIT_TRIANGULAR,
                                         std::countr_zero(static_cast<unsigned>(lanes))});
    });
  }

  Policy policy_;
};

}  // namespace

Candidate direct() {
  return {"direct", Serves::both,
          [](const Problem& problem) { return problem.by_rows ? std::optional(Estimate{1.5}) : std::nullopt; },
          Candidate::construct<Direct>};
}

}  // namespace sparse::spmv
