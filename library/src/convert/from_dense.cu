// Dense to CSR. The matrix is read once, leaving a bit for each element; its values are later read only where a bit is
// set.
#include "convert/compress.hpp"
#include "convert/magnitude.cuh"
#include "primitives/select.cuh"

namespace sparse {
namespace {

/// The elements of op(A), row by row.
struct Elements {
  int64_t cols;
  int64_t row_stride;
  int64_t column_stride;

  SPARSE_DEVICE int64_t row(int64_t t) const { return divide(t, cols); }
  SPARSE_DEVICE int64_t place(int64_t row, int64_t t) const {
    return row * row_stride + (t - row * cols) * column_stride;
  }
};

/// The same for fewer than 2^31 of them.
struct Elements32 {
  Divisor cols;
  uint32_t row_stride;
  uint32_t column_stride;
};

template <class T>
Selected select_large(Context& context, const T* values, int64_t count, Elements elements, double threshold) {
  if (elements.column_stride == 1 && elements.row_stride == elements.cols) {
    return {context, count,
            [=] SPARSE_LAMBDA(int64_t t) { return survives(magnitude(load<Reuse::never>(values + t)), threshold); }};
  }
  return {context, count, [=] SPARSE_LAMBDA(int64_t t) {
            return survives(magnitude(load(values + elements.place(elements.row(t), t))), threshold);
          }};
}

}  // namespace

Compressed compress_dense(Context& context, const sparse_matrix_s& a, double threshold, bool transposed) {
  const Layout& layout = a.layout;
  const int64_t rows = transposed ? layout.cols : layout.rows;
  const int64_t cols = transposed ? layout.rows : layout.cols;
  const bool along_rows = (layout.order == SPARSE_ORDER_ROW) != transposed;
  const Elements elements{cols, along_rows ? layout.width : 1, along_rows ? 1 : layout.width};
  std::optional<Selected> large;
  with_types<kStorageTypes>(a.type, [&]<class Types>(Types) {
    large =
        select_large(context, static_cast<const typename Types::Matrix*>(a.values), rows * cols, elements, threshold);
  });

  const bool wide = a.extents()[3].bytes / info(a.type).bytes > INT32_MAX;
  Compressed c = Compressed::of(rows, cols, large->size(), {context, rows + 1, wide}, {context, large->size(), wide},
                                {context, large->size(), wide});
  for_each(context, rows + 1, [cols, bits = large->bits(), offsets = c.pattern.offsets] SPARSE_LAMBDA(int64_t row) {
    store(offsets, row, bits.rank(row * cols));
  });
  if (wide) {
    large->for_each([elements, columns = c.pattern.columns, sources = c.sources] SPARSE_LAMBDA(int64_t k, int64_t t) {
      store(columns, k, t % elements.cols);
      store(sources, k, elements.place(elements.row(t), t));
    });
  } else {
    const auto narrow = [](IndexArray array) { return static_cast<uint32_t*>(const_cast<void*>(array.data)); };
    const Elements32 e{Divisor(cols), static_cast<uint32_t>(elements.row_stride),
                       static_cast<uint32_t>(elements.column_stride)};
    large->for_each(
        [e, column = narrow(c.pattern.columns), source = narrow(c.sources)] SPARSE_LAMBDA(int64_t k, int64_t t) {
          const uint32_t row = e.cols.quotient(static_cast<uint32_t>(t));
          const uint32_t j = static_cast<uint32_t>(t) - row * e.cols.value;
          column[k] = j;
          source[k] = row * e.row_stride + j * e.column_stride;
        });
  }
  return c;
}

}  // namespace sparse
