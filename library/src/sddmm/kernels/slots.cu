// For any format, structure and batch. A thread takes a slot, which is a place in the array of values, and finds its
// row and column by itself. With a width of 1 it reads operands of any layout, so "strided-slots" needs no memory at
// all.
#include "sddmm/kernels/dots.cuh"

namespace sparse::sddmm {
namespace {

template <class Types, int kWidth>
struct SlotKernel {
  using Input = typename Types::Input;
  static constexpr int kThreads = 128;
  static constexpr int kBlocksPerMultiprocessor = 4;

  struct Rows {
    const Input* left;
    const Input* right;
  };
  static constexpr size_t kSharedBytes = kThreads * sizeof(Rows);

  Dots<Types, kWidth> dots;
  Layout c;
  int64_t blocks_each;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t member = divide(block, blocks_each);
    const int64_t slot = (block - member * blocks_each) * kThreads + thread_index();
    const Entry e = slot < c.slots() ? slot_entry(c.member(member), slot) : Entry{0, -1, 0};
    // Lanes with no entry take (0, 0).
    const bool counts = e.exists() && e.row < c.rows && e.column < c.cols && c.stored_band().has(e.row, e.column);
    shared_memory<Rows>()[thread_index()] = {dots.o.left.template at<Input>(member, counts ? e.row : 0, 0),
                                             dots.o.right.template at<Input>(member, counts ? e.column : 0, 0)};
    sync_wave();
    const Rows* rows = shared_memory<Rows>() + thread_index() / kLanes * kLanes;
    using Own = Dots<Types, kWidth>;
    typename Own::Sums sums{};
    SPARSE_NO_UNROLL
    for (int64_t k = thread_index() % kLanes * kWidth; k < dots.o.inner; k += Own::kChunk) {
      const int64_t left = kWidth > 1 ? k : k * dots.o.left.column_stride;
      const int64_t right = kWidth > 1 ? k : k * dots.o.right.column_stride;
      SPARSE_UNROLL
      for (int i = 0; i < kLanes; ++i)
        dots.add(sums[i], load_vector<kWidth>(rows[i].left + left), load_vector<kWidth>(rows[i].right + right));
    }
    const auto sum = dots.own_total(sums);
    if (counts) dots.output.update(member * c.batch.values_stride + slot, sum);
  }
};

/// Whether copying the operands whose rows are not consecutive would take longer than reading them where they lie.
bool copies_cost_more(const Problem& problem) {
  const Operands& o = problem.operands;
  const auto copied = [](const DenseView& d) { return d.has_consecutive_rows() ? 0 : d.count * d.rows; };
  const int64_t rows = copied(o.left) + copied(o.right);
  const int64_t entries = problem.c.batch.count * problem.c.slots();
  const int64_t few = problem.policy.few_terms * problem.device.multiprocessors / std::max<int64_t>(o.inner, 1);
  return rows > 0 && (entries <= few || entries * problem.policy.rows_per_entry_to_pack <= rows);
}

template <bool kPacks>
struct Slots final : Sampler<Slots<kPacks>> {
  Slots(Context& context, const Problem& problem) : Sampler<Slots>(context, problem, kPacks) {}

  static std::optional<Estimate> estimate(const Problem& problem) {
    return Estimate{kPacks ? 2 : copies_cost_more(problem) ? 0.5 : 10};
  }

  template <class Types, int kWidth>
  void sample(const Queue& queue, const Dots<Types, kWidth>& dots) const {
    using Kernel = SlotKernel<Types, kWidth>;
    const int64_t blocks = ceil_div(this->c_.slots(), Kernel::kThreads);
    launch(queue, this->c_.batch.count * blocks, Kernel::kSharedBytes, Kernel{dots, this->c_, blocks});
  }
};

}  // namespace

Candidate slots() { return {"slots", Serves::both, Slots<true>::estimate, Candidate::construct<Slots<true>>}; }

Candidate strided_slots() {
  return {"strided-slots", Serves::both, Slots<false>::estimate, Candidate::construct<Slots<false>>};
}

}  // namespace sparse::sddmm
