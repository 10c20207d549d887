// A dense matrix times a sparse vector; a dot product is the case of one row.
//
// A block takes some rows and a part of x's entries. Its threads lie along whichever of the two is consecutive in
// memory. If the rows alone cannot fill the device, x is split (split-k), and a second launch adds the partial sums in
// order.
#include "primitives/for_each.cuh"
#include "primitives/segmented_sum.cuh"
#include "vector/launch.hpp"
#include "vector/types.hpp"

namespace sparse::vector {
namespace {

template <class Types>
struct Terms {
  using Compute = typename Types::Compute;

  sparse_vector_s x;
  const typename Types::Input* a;
  int64_t row_stride;
  int64_t column_stride;
  bool conjugate_x;
  bool conjugate_a;

  SPARSE_DEVICE Compute operator()(int64_t row, int64_t k) const {
    const auto value = load(static_cast<const typename Types::Matrix*>(x.values) + k);
    const auto element = load(a + row * row_stride + (load(x.indices, k) - x.base) * column_stride);
    return convert<Compute>(conjugate_if(conjugate_x, value)) * convert<Compute>(conjugate_if(conjugate_a, element));
  }
};

template <class Compute>
struct PartialSums {
  Compute* sums;
  int64_t rows;

  SPARSE_DEVICE Compute operator()(int64_t row, int64_t split) const { return sums[split * rows + row]; }
};

/// Sums term(row, k) over k. With one split the sums go to y, and otherwise to `partial`.
template <class Compute, class Term>
struct SumKernel {
  static constexpr int kThreads = 256;
  static constexpr int kCount = 4;

  Term term;
  ScaledOutput<Compute, Compute> y;
  PartialSums<Compute> partial;
  int64_t count;
  int height;  ///< The rows of a block: 1 or 32.
  int64_t splits;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t row = block / splits * height + thread_index() % height;
    const int64_t split = block % splits;
    const int across = kThreads / height;
    Compute sum{};
    const int64_t stride = splits * across;
    SPARSE_NO_UNROLL
    for (int64_t k = split * across + thread_index() / height; k < count && row < partial.rows; k += kCount * stride) {
      // Places past the end take the first term again, which keeps branches from between the loads.
      const auto terms =
          generate<kCount>([&](int i) { return term(row, k + i * stride < count ? k + i * stride : k); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) sum = choose(k + i * stride < count, sum + terms[i], sum);
    }

    Compute* sums = shared_memory<Compute>();
    sums[thread_index()] = height == 1 ? group_sum(sum, 32) : sum;
    sync_block();
    if (thread_index() >= height || row >= partial.rows) return;
    sum = strided_sum(sums + thread_index(), kThreads - thread_index(), 32);
    if (splits == 1) return y.update(row, sum);
    partial.sums[split * partial.rows + row] = sum;
  }
};

template <class Compute, class Term>
void sum_rows(const Queue& queue, const SumKernel<Compute, Term>& kernel) {
  launch(queue, ceil_div(kernel.partial.rows, kernel.height) * kernel.splits, kernel.kThreads * sizeof(Compute),
         kernel);
}

template <class Types, class Compute = typename Types::Compute>
void multiply(Context& context, const Terms<Types>& terms, int64_t rows, const ScaledOutput<Compute, Compute>& y) {
  constexpr int kTermsInSplit = 1024;
  const int height = terms.row_stride == 1 && rows > 1 ? 32 : 1;
  const int64_t blocks_wanted = 8 * context.device.multiprocessors;
  const int64_t splits = std::clamp<int64_t>(
      std::min(terms.x.nnz * height / kTermsInSplit, blocks_wanted / std::max<int64_t>(ceil_div(rows, height), 1)), 1,
      blocks_wanted);
  const Buffer<Compute> sums(context, splits > 1 ? splits * rows : 0);
  const PartialSums<Compute> partial{sums.data(), rows};
  sum_rows<Compute, Terms<Types>>(context, {terms, y, partial, terms.x.nnz, height, splits});
  if (splits > 1) sum_rows<Compute, PartialSums<Compute>>(context, {partial, y, partial, splits, height, 1});
}

}  // namespace

void dot(Context& context, size_t types, bool conjugate, const sparse_vector_s& x, const void* y, void* result) {
  with_types<kDotTypes>(types, [&]<class Types>(Types) {
    multiply<Types>(context, {x, static_cast<const typename Types::Input*>(y), 0, 1, conjugate, false}, 1,
                    {result, {}});
  });
}

void gemvi(Context& context, size_t types, sparse_op op, const Scalars& scalars, const sparse_dense_s& a,
           const sparse_vector_s& x, void* y) {
  const DenseView view = a.view().transposed(op != SPARSE_OP_NONE);
  with_types<kUniformTypes>(types, [&]<class Types>(Types) {
    const auto* values = static_cast<const typename Types::Input*>(a.values);
    const Terms<Types> terms{
        x, values, view.row_stride, view.column_stride, false, op == SPARSE_OP_CONJUGATE_TRANSPOSE};
    multiply<Types>(context, terms, view.rows, {y, scalars});
  });
}

}  // namespace sparse::vector
