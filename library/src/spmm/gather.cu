#include "primitives/entries.cuh"
#include "spmm/launch.hpp"
#include "spmm/types.hpp"

namespace sparse::spmm {
namespace {

template <class T>
void gather_as(const Queue& queue, const T* values, int64_t stride, IndexArray sources, int64_t nnz, int64_t count,
               T* to) {
  for_each(queue, count * nnz, [=] SPARSE_LAMBDA(int64_t i) {
    const int64_t member = i < nnz ? 0 : divide(i, nnz);
    to[i] = value_at<Reuse::whole_line>(values + member * stride, load(sources, i - member * nnz));
  });
}

}  // namespace

void gather_values(const Queue& queue, const Operands& o, IndexArray sources, int64_t nnz, int64_t count, void* to) {
  with_types<kStorageTypes>(kSpmmTypes[o.types].matrix, [&]<class Types>(Types) {
    using T = typename Types::Matrix;
    gather_as(queue, static_cast<const T*>(o.values), o.values_stride, sources, nnz, count, static_cast<T*>(to));
  });
}

}  // namespace sparse::spmm
