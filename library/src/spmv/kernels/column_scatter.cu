// With no plan, the product of a CSR matrix's transpose: a balanced loop over the entries adds each one's term to y
// atomically, so the order of the sums varies.
#include "primitives/entry_loop.cuh"
#include "spmv/kernels/product.cuh"

namespace sparse::spmv {
namespace {

template <class Index, class Matrix>
struct FetchEntry {
  struct Entry {
    Index column;
    Matrix value;
  };

  const Index* columns;
  const Matrix* values;

  SPARSE_DEVICE Entry operator()(int64_t k) const {
    return {load<Reuse::never>(columns + k), load<Reuse::never>(values + k)};
  }
};

/// Adds every term, times alpha if `scaled`, to its column's sum.
template <class Index, class Types>
void scatter_terms(const EntryLoop& entries, const CsrPattern& a, Product<Types> product, typename Types::Compute* sums,
                   bool scaled) {
  using Fetch = FetchEntry<Index, typename Types::Matrix>;
  const auto add = [=, base = a.base] SPARSE_LAMBDA(int64_t row, typename Fetch::Entry entry) {
    const auto term = product.term(entry.value, load(product.x + row));
    const auto alpha = product.y.with_scalars().alpha;
    if (!is_zero(alpha)) atomic_accumulate(sums + (entry.column - base), scaled ? alpha * term : term);
  };
  entries.for_each(add, Fetch{static_cast<const Index*>(a.columns.data), product.values});
}

class ColumnScatter final : public Executor {
 public:
  ColumnScatter(Context& context, const Problem& problem)
      : a_(problem.stored.lines()),
        entries_(context, a_),
        sums_(context, problem.types.output == problem.types.compute ? 0 : a_.cols * problem.compute_bytes()) {}

  void run(const Queue& queue, const Operands& operands) const override {
    const bool in_place = sums_.size() == 0;
    in_place ? scale(queue, a_.cols, operands) : sums_.fill(0);
    with_product(operands, [&]<class Types>(Product<Types> product) {
      const auto add = a_.columns.wide ? scatter_terms<int64_t, Types> : scatter_terms<int32_t, Types>;
      add(entries_, a_, product, static_cast<typename Types::Compute*>(in_place ? operands.y : sums_.data()), in_place);
    });
    if (!in_place) finish_sums(queue, a_.cols, sums_.data(), operands);
  }

 private:
  CsrPattern a_;
  EntryLoop entries_;
  Bytes sums_;  ///< Only if y is narrower than the compute type.
};

std::optional<Estimate> estimate(const Problem& problem) {
  return problem.is_stored_by_columns() && problem.count == 1 ? std::optional(Estimate{2}) : std::nullopt;
}

}  // namespace

Candidate column_scatter() {
  return {"column-scatter", Serves::single_calls, estimate, Candidate::construct<ColumnScatter>};
}

}  // namespace sparse::spmv
