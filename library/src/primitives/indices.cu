#include "primitives/indices.hpp"

#include "primitives/for_each.cuh"

namespace sparse {
namespace {

template <class Index>
void copy_from(const Queue& queue, IndexArray to, const void* from, int64_t count, int shift, int step, bool padded) {
  transform(
      queue, count, [=] SPARSE_LAMBDA(int64_t i) { return static_cast<const Index*>(from)[i]; },
      [=] SPARSE_LAMBDA(int64_t i, int64_t index) {
        store(to, i * step, padded && index < 0 ? index : index + shift);
      });
}

}  // namespace

int64_t read(const Queue& queue, IndexArray array, int64_t i) {
  const auto element = [&]<class T>(T value) {
    copy_to_host(queue.stream, &value, array.from(i).data, sizeof(T));
    return value;
  };
  return array.wide ? element(int64_t{}) : element(int32_t{});
}

void copy_indices(const Queue& queue, IndexArray to, IndexArray from, int64_t count, int shift, int step, bool padded) {
  if (from.data == nullptr)
    return for_each(queue, count, [=] SPARSE_LAMBDA(int64_t i) { store(to, i * step, i + shift); });
  if (to == from && shift == 0 && step == 1) return;
  (from.wide ? copy_from<int64_t> : copy_from<int32_t>)(queue, to, from.data, count, shift, step, padded);
}

Indices narrow_columns(Context& context, CsrPattern& a) {
  if (!a.columns.wide) return {};
  Indices narrow(context, a.nnz, false);
  copy_indices(context, narrow.view(), a.columns, a.nnz);
  a.columns = narrow.view();
  return narrow;
}

void write_offsets_of_rows(const Queue& queue, IndexArray to, IndexArray rows_listed, int64_t count, int64_t rows,
                           int base) {
  write_offsets(queue, to, rows, count, base, [=] SPARSE_LAMBDA(int64_t k) { return load(rows_listed, k) - base; });
}

Indices offsets_of_rows(Context& context, IndexArray rows_listed, int64_t count, int64_t rows, int base) {
  Indices offsets(context, rows + 1, count + base > INT32_MAX);
  write_offsets_of_rows(context, offsets.view(), rows_listed, count, rows, base);
  return offsets;
}

int64_t longest_row(Context& context, const CsrPattern& a) {
  return reduce<Reduction::max>(context, a.rows,
                                [a] SPARSE_LAMBDA(int64_t i) { return row_begin(a, i + 1) - row_begin(a, i); });
}

}  // namespace sparse
