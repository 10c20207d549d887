// The product with no plan for a matrix that cannot be walked by rows. It adds atomically, so in any order.
//
// Each lane decodes one entry. Then a group of lanes goes through its own entries, with its lanes across C's columns,
// and adds to memory only when the row changes, so COO in order of row needs few atomics.
//
// "ordered-coo" is for COO that the caller expects to be in order: it scatters only if that turns out to be untrue.
#include "layout/ordered_coo.hpp"
#include "spmm/kernels/product.cuh"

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

/// `sums` has rows of whole 16-byte words.
template <class Types>
void scatter_as(const Queue& queue, const Layout& a, bool transposed, const Operands& o, const DenseView& sums,
                const int32_t* condition) {
  using Kernel = ScatterKernel<Types>;
  using Compute = typename Types::Compute;
  constexpr int kWidth = 16 / sizeof(Compute);
  const int64_t vectors = ceil_div(o.c.cols, kWidth);
  for_each_if(condition, queue, o.c.count * o.c.rows * vectors * kWidth,
              [to = static_cast<Compute*>(sums.data)] SPARSE_LAMBDA(int64_t i) { to[i] = Compute{}; });
  const Product<Types> product(o, kWidth);
  const auto lanes =
      static_cast<int>(std::bit_ceil<uint64_t>(std::clamp<int64_t>(o.c.cols, Kernel::kBatch, queue.device.wave_size)));
  const int64_t blocks = ceil_div(possible_entries(a), Kernel::kThreads);
  launch_if(condition, queue, o.c.count * blocks, Kernel::kThreads * sizeof(typename Kernel::Term),
            Kernel{product, a, transposed, sums, lanes, blocks});
  for_each_if(condition, queue, o.c.count * o.c.rows * vectors, [=] SPARSE_LAMBDA(int64_t i) {
    const int64_t line = divide(i, vectors);
    const int64_t member = divide(line, sums.rows);
    product.write(member, line - member * sums.rows, {(i - line * vectors) * kWidth},
                  load_vector<kWidth>(static_cast<const Compute*>(sums.data) + i * kWidth));
  });
}

class Scatter final : public Executor {
 public:
  Scatter(Context& context, const Problem& problem)
      : Executor(context, problem), a_(problem.a.layout), transposed_(problem.transposed) {
    const DenseView& c = problem.operands.c;
    const int bytes = info(problem.types().compute).bytes;
    layout_ = Packed::layout_for(c, bytes);
    sums_ = {context, c.count * c.rows * layout_.cols * bytes};
    layout_.cols = c.cols;
  }

  /// It does nothing if `condition`, in device memory, is 0.
  void multiply_if(const int32_t* condition, const Queue& queue, const Operands& o) const {
    with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
      scatter_as<Types>(queue, a_, transposed_, o, {layout_, sums_.data()}, condition);
    });
  }

 private:
  void multiply(const Queue& queue, const Operands& o) const override { multiply_if(nullptr, queue, o); }

  Layout a_;
  bool transposed_;
  DenseLayout layout_;
  Bytes sums_;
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
    scatter_->multiply_if(coo_.is_out_of_order(), queue, o);
    by_rows_->run(queue, coo_.by_rows(o));
  }

  OrderedCoo coo_;
  Candidate::Built by_rows_;
  std::optional<Scatter> scatter_;
};

}  // namespace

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
    return can ? std::optional(Estimate{2}) : std::nullopt;
  };
  return {"ordered-coo", Serves::single_calls, estimate, Candidate::construct<OrderedScatter>};
}

}  // namespace sparse::spmm
