// With no plan, any format, structure and batch: a thread for each entry adds its term to its row's sum atomically, so
// the order of the sums varies.
#include "spmv/kernels/product.cuh"

namespace sparse::spmv {
namespace {

template <class Types>
void add_any_terms(const Queue& queue, const Layout& a, bool transposed, Batched batched, Product<Types> product,
                   typename Types::Compute* sums, const int32_t* condition) {
  const int64_t per_member = possible_entries(a);
  const int64_t size = transposed ? a.cols : a.rows;
  for_each_if(condition, queue, batched.count * per_member, [=] SPARSE_LAMBDA(int64_t t) {
    const int64_t b = batched.count == 1 ? 0 : t / per_member;
    const Entry e =
        possible_entry(a.member(b), t - b * per_member, kIsComplex<typename Types::Matrix>, b * a.batch.values_stride);
    if (!e.exists()) return;
    const auto term = product.term(value_at(product.values, e.source),
                                   load(product.x + b * batched.x + (transposed ? e.row : e.column)));
    atomic_accumulate(sums + b * size + (transposed ? e.column : e.row), term);
  });
}

void clear(const Queue& queue, const Bytes& sums, const int32_t* condition) {
  for_each_if(condition, queue, sums.size() / 4,
              [to = reinterpret_cast<uint32_t*>(sums.data())] SPARSE_LAMBDA(int64_t i) { to[i] = 0; });
}

class Scatter final : public Executor {
 public:
  Scatter(Context& context, const Problem& problem)
      : a_(problem.stored),
        transposed_(problem.transposed),
        size_(transposed_ ? a_.cols : a_.rows),
        sums_(context, problem.count * size_ * problem.compute_bytes()) {}

  void run(const Queue& queue, const Operands& operands) const override {
    clear(queue, sums_, operands.condition);
    with_product(operands.summing_into(sums_.data()), [&]<class Types>(Product<Types> product) {
      if constexpr (std::is_same_v<typename Types::Output, typename Types::Compute>)
        add_any_terms(queue, a_, transposed_, operands.batched, product, product.y.data(), operands.condition);
    });
    finish_sums(queue, size_, sums_.data(), operands);
  }

 private:
  Layout a_;
  bool transposed_;
  int64_t size_;
  Bytes sums_;
};

}  // namespace

Candidate scatter() {
  return {"scatter", Serves::single_calls, [](const Problem&) { return std::optional(Estimate{10}); },
          Candidate::construct<Scatter>};
}

}  // namespace sparse::spmv
