#include "layout/ordered_coo.hpp"

#include "primitives/for_each.cuh"

namespace sparse {
namespace {

void look_for_disorder(const Queue& queue, const Layout& a, int32_t* found) {
  transform(
      queue, a.batch.patterns() * a.stored,
      [a] SPARSE_LAMBDA(int64_t t) {
        const int64_t member = t < a.stored ? 0 : divide(t, a.stored);
        const int64_t k = t - member * a.stored;
        const int64_t place = member * a.batch.indices_stride + k;
        return load(a.row_indices, place) < load(a.row_indices, place - (k > 0));
      },
      [found] SPARSE_LAMBDA(int64_t, bool falls) {
        if (falls) raise_flag(found);
      });
}

template <class T>
void write_csr(const Queue& queue, const Layout& a, const int32_t* is_out_of_order, IndexArray offsets,
               ScalarPair<T> given, T* scalars) {
  for_each(queue, a.batch.patterns() * (a.rows + 1), [=] SPARSE_LAMBDA(int64_t t) {
    const bool in_order = *is_out_of_order == 0;
    const int64_t member = divide(t, a.rows + 1);
    const int64_t row = t - member * (a.rows + 1) + a.base;
    const auto is_reached = [&](int64_t k) { return load(a.row_indices, member * a.batch.indices_stride + k) >= row; };
    store(offsets, t, a.base + binary_search<int64_t>(0, in_order ? a.stored : 0, is_reached));
    if (t > 0) return;
    scalars[0] = choose(in_order, given.get().first, T{});
    scalars[1] = choose(in_order, given.get().second, one<T>());
  });
}

}  // namespace

bool OrderedCoo::suits(const sparse_matrix_s& a, bool transposed) {
  const Layout& layout = a.layout;
  return a.hints.ordered_rows != 0 && !transposed && layout.format == Format::coo &&
         layout.structure == SPARSE_GENERAL && layout.stored > 0 && layout.cols < INT32_MAX && layout.batch.count > 0;
}

OrderedCoo::OrderedCoo(Context& context, const sparse_matrix_s& a, sparse_type compute, const Scalars& scalars)
    : is_out_of_order_(Buffer<int32_t>(context, 1).filled(0)),
      scalars_(context, 2 * info(compute).bytes),
      offsets_(context, a.layout.batch.patterns() * (a.layout.rows + 1),
               a.layout.indices.wide || a.layout.stored >= INT32_MAX),
      csr_(a) {
  Layout& csr = csr_.layout;
  csr.format = Format::csr;
  csr.offsets = offsets_.view();
  csr.row_indices = {};
  if (csr.batch.patterns() > 1) csr.batch.offsets_stride = csr.rows + 1;
  look_for_disorder(context, a.layout, is_out_of_order_.data());
  with_types<kStorageTypes>(compute, [&]<class Types>(Types) {
    using T = typename Types::Compute;
    write_csr<T>(context, a.layout, is_out_of_order(), csr.offsets, scalars, reinterpret_cast<T*>(scalars_.data()));
  });
}

}  // namespace sparse
