#include "spmv/problem.hpp"

#include "spmv/kernels/product.cuh"

namespace sparse::spmv {
namespace {

template <class Output, class Compute>
void update_output(const Queue& queue, int64_t size, Batched batched, ScaledOutput<Output, Compute> y,
                   const Compute* sums, const int32_t* condition) {
  for_each_if(condition, queue, batched.count * size,
              [=] SPARSE_LAMBDA(int64_t i) { y.update(batched.place_in_y(i, size), sums[i]); });
}

template <class Output, class Compute>
void scale_output(const Queue& queue, int64_t size, Batched batched, ScaledOutput<Output, Compute> y) {
  scale_each(queue, batched.count * size, y, [=] SPARSE_LAMBDA(int64_t i) { return batched.place_in_y(i, size); });
}

}  // namespace

Operands Operands::summing_into(void* sums) const {
  TypeCombination plain = kSpmvTypes[types];
  plain.output = plain.compute;
  return {find_types(kSpmvTypes, plain), conjugate, values, sources, x, sums};
}

Operands Operands::member(int64_t b, int64_t values_stride) const {
  const TypeCombination& of = kSpmvTypes[types];
  Operands one = *this;
  one.values = advance(values, b * values_stride, of.matrix);
  one.x = advance(x, b * batched.x, of.input);
  one.y = const_cast<void*>(advance(y, b * batched.y, of.output));
  one.batched = {};
  return one;
}

bool scale(const Queue& queue, int64_t size, const Operands& operands) {
  bool changes = false;
  with_product(operands, [&](auto product) {
    changes = size > 0 && !product.y.keeps_old();
    if (changes) scale_output(queue, size, operands.batched, product.y);
  });
  return changes;
}

void finish_sums(const Queue& queue, int64_t size, const void* sums, const Operands& operands) {
  with_product(operands, [&]<class Types>(Product<Types> product) {
    update_output(queue, size, operands.batched, product.y, static_cast<const typename Types::Compute*>(sums),
                  operands.condition);
  });
}

Problem::Problem(const Device& on, const TypeCombination& in, const Layout& a, bool transpose, int64_t products)
    : device(on),
      policy(policy_for(on)),
      types(in),
      count(products),
      stored(a),
      transposed(transpose),
      by_rows(a.by_rows(transpose)) {
  if (by_rows && by_rows->format == Format::csr && a.structure == SPARSE_GENERAL && count == 1) csr = a.lines();
  if (by_rows && by_rows->cols + 2 * by_rows->block_cols > INT32_MAX) by_rows.reset();
}

}  // namespace sparse::spmv
