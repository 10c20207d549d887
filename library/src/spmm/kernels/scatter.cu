// The product with no plan for any format, structure and batch. It adds atomically, so in any order.
//
// Each lane decodes one entry. Then a group of lanes goes through its own entries, with its lanes across C's columns,
// and adds to memory only when the row changes.
//
// "ordered-coo" is for COO that the caller expects to be in order: it scatters only if that turns out to be untrue.
#include "spmm/kernels/scatter.cuh"

#include "layout/ordered_coo.hpp"

namespace sparse::spmm {
namespace {

template <class Types>
struct ScatterKernel {
  using Compute = typename Types::Compute;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 4;
  static constexpr int kBatch = 4;

  struct Term {
    int64_t row;
    int64_t column;  ///< Negative if there is no entry.
    Compute value;
  };

  Product<Types> product;
  Layout a;
  bool transposed;
  DenseView sums;
  int lanes;
  int64_t blocks_each;

  SPARSE_DEVICE Term decode(int64_t member, int64_t t) const {
    if (t >= possible_entries(a)) return {0, -1, {}};
    const Entry e = possible_entry(a.member(member), t, kIsComplex<Compute>, member * a.batch.values_stride);
    if (!e.exists()) return {0, -1, {}};
    const auto* values = static_cast<const typename Types::Matrix*>(product.o.values);
    return {transposed ? e.column : e.row, transposed ? e.row : e.column, product.factor(value_at(values, e.source))};
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t member = divide(block, blocks_each);
    shared_memory<Term>()[thread_index()] = decode(member, (block - member * blocks_each) * kThreads + thread_index());
    sync_wave();
    const Term* terms = shared_memory<Term>() + (thread_index() & -lanes);
    for (int64_t column = thread_index() & (lanes - 1); column < sums.cols; column += lanes) {
      const auto* b = product.o.b.template at<typename Types::Input>(member, 0, column);
      Compute sum{};
      for (int k = 0; k < lanes; k += kBatch) {
        const auto input = generate<kBatch>([&](int i) {
          return terms[k + i].column < 0 ? typename Types::Input{}
                                         : load(b + terms[k + i].column * product.o.b.row_stride);
        });
        SPARSE_UNROLL
        for (int i = 0; i < kBatch; ++i) {
          const Term& term = terms[k + i];
          sum = sum + term.value * convert<Compute>(input[i]);
          if (k + i + 1 == lanes || terms[k + i + 1].row != term.row)
            atomic_accumulate(sums.at<Compute>(member, term.row, column), std::exchange(sum, {}));
        }
      }
    }
  }
};

/// Updates all of C from the sums, or from zeros if they are null.
template <class Types>
void write_c(const int32_t* condition, const Queue& queue, const Operands& o, const typename Types::Compute* sums) {
  using Compute = typename Types::Compute;
  constexpr int kWidth = 16 / sizeof(Compute);
  const int64_t vectors = ceil_div(o.c.cols, kWidth);
  // Neighbouring threads take neighbouring elements of C.
  const bool by_rows = o.c.has_consecutive_rows();
  const int64_t inner = by_rows ? vectors : o.c.rows;
  const int64_t outer = by_rows ? o.c.rows : vectors;
  for_each_if(condition, queue, o.c.count * outer * inner,
              [=, product = Product<Types>(o, kWidth)] SPARSE_LAMBDA(int64_t i) {
                const int64_t line = divide(i, inner);
                const int64_t member = divide(line, outer);
                const int64_t row = by_rows ? line - member * outer : i - line * inner;
                const int64_t vector = by_rows ? i - line * inner : line - member * outer;
                const int64_t place = ((member * product.o.c.rows + row) * vectors + vector) * kWidth;
                product.write(member, row, {vector * kWidth},
                              sums ? load_vector<kWidth>(sums + place) : Registers<Compute, kWidth>{});
              });
}

void clear(const int32_t* condition, const Queue& queue, const Bytes& sums) {
  using Zeros = Aligned<uint32_t, 4>;
  for_each_if(condition, queue, sums.size() / 16,
              [to = reinterpret_cast<Zeros*>(sums.data())] SPARSE_LAMBDA(int64_t i) { to[i] = {}; });
}

class Scatter final : public Scatterer {
 public:
  Scatter(Context& context, const Problem& problem)
      : Scatterer(context, problem, false), a_(problem.a.layout), transposed_(problem.transposed) {}

 private:
  void add(const Queue& queue, const Operands& o, const Destination& to) const override {
    with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
      using Kernel = ScatterKernel<Types>;
      const auto lanes = static_cast<int>(
          std::bit_ceil<uint64_t>(std::clamp<int64_t>(o.c.cols, Kernel::kBatch, queue.device.wave_size)));
      const int64_t blocks = ceil_div(possible_entries(a_), Kernel::kThreads);
      launch_if(to.condition, queue, o.c.count * blocks, Kernel::kThreads * sizeof(typename Kernel::Term),
                Kernel{Product<Types>(o, 0), a_, transposed_, to.view, lanes, blocks});
    });
  }

  Layout a_;
  bool transposed_;
};

class OrderedScatter final : public Executor {
 public:
  OrderedScatter(Context& context, Problem problem)
      : coo_(context, problem.a, problem.types().compute, problem.operands.scalars),
        by_rows_(choose_below("ordered-coo", context, {problem.device, coo_.as_csr(), false, problem.operands})) {
    problem.packs = false;  // Scattering is not expected, so it is not worth a copy of B.
    scatter_.emplace(context, problem);
  }

 private:
  void multiply(const Queue& queue, const Operands& o) const override {
    scatter_.value().multiply_if(coo_.is_out_of_order(), queue, o);
    by_rows_->run(queue, coo_.by_rows(o));
  }

  OrderedCoo coo_;
  Candidate::Built by_rows_;
  std::optional<Scatter> scatter_;
};

}  // namespace

Scatterer::Scatterer(Context& context, const Problem& problem, bool can_add_to_c) : Executor(context, problem) {
  const Operands& o = problem.operands;
  if (can_add_to_c && problem.types().output == problem.types().compute && o.c.has_consecutive_rows() &&
      !o.fusion.has_activation())
    return;
  layout_ = Packed::layout_for(o.c, info(problem.types().compute).bytes);
  sums_ = {context, o.c.count * o.c.rows * layout_.cols * info(problem.types().compute).bytes};
  layout_.cols = o.c.cols;
}

void Scatterer::multiply_if(const int32_t* condition, const Queue& queue, const Operands& o) const {
  const bool is_c = sums_.size() == 0;
  with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
    using Compute = typename Types::Compute;
    if (is_c && !ScalarPair<Compute>(o.scalars).has_unit_second()) write_c<Types>(condition, queue, o, nullptr);
    clear(condition, queue, sums_);
    add(queue, o, {is_c ? o.c : DenseView{layout_, sums_.data()}, is_c, condition});
    if (!is_c) write_c<Types>(condition, queue, o, reinterpret_cast<const Compute*>(sums_.data()));
  });
}

Candidate scatter() {
  const auto estimate = [](const Problem& problem) {
    return problem.operands.fusion.reduction == SPARSE_REDUCE_SUM ? std::optional(Estimate{10}) : std::nullopt;
  };
  return {"scatter", Serves::single_calls, estimate, Candidate::construct<Scatter>};
}

Candidate ordered_coo() {
  const auto estimate = [](const Problem& problem) {
    // Both of its products would apply the activation.
    const bool can = OrderedCoo::suits(problem.a, problem.transposed) && !problem.operands.fusion.has_activation();
    return can ? std::optional(Estimate{1.5}) : std::nullopt;
  };
  return {"ordered-coo", Serves::single_calls, estimate, Candidate::construct<OrderedScatter>};
}

}  // namespace sparse::spmm
