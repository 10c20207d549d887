#include "layout/from_dense.hpp"

#include "layout/magnitude.cuh"
#include "primitives/select.cuh"

namespace sparse {
namespace {

template <class T>
Selected select_large(Context& context, const T* values, DenseLayout d, double threshold) {
  if (d.column_stride == 1 && d.row_stride == d.cols) {
    return {context, d.rows * d.cols,
            [=] SPARSE_LAMBDA(int64_t t) { return survives(magnitude(load<Reuse::never>(values + t)), threshold); }};
  }
  // Walking across the order in memory takes a sector for each element, which costs more than two launches if many.
  constexpr int kLongColumn = 16;
  constexpr int kManyElements = 4096;  // For each multiprocessor.
  if (d.row_stride == 1 && d.rows >= kLongColumn && d.rows * d.cols >= kManyElements * context.device.multiprocessors) {
    return {context, d.rows, d.cols, [=] SPARSE_LAMBDA(int64_t row, int64_t column) {
              return survives(magnitude(load<Reuse::never>(values + d.place(0, row, column))), threshold);
            }};
  }
  return {context, d.rows * d.cols, [=] SPARSE_LAMBDA(int64_t t) {
            const int64_t row = divide(t, d.cols);
            return survives(magnitude(load(values + d.place(0, row, t - row * d.cols))), threshold);
          }};
}

/// Index holds any place in the dense matrix.
template <class T, class Index>
struct WriteEntry {
  struct Fetched {
    Index row;
    Index column;
    Index place;
    T value;
  };

  const T* from;
  DenseLayout d;
  Divisor by_cols;
  DenseEntries::Result to;

  SPARSE_DEVICE Fetched operator()(int64_t item) const {
    const auto t = static_cast<Index>(item);
    const Index row = sizeof(Index) == 4 ? by_cols.quotient(t) : t / d.cols;
    const Index column = t - row * static_cast<Index>(d.cols);
    const Index place = row * static_cast<Index>(d.row_stride) + column * static_cast<Index>(d.column_stride);
    return {row, column, place, to.values ? load<Reuse::never>(from + place) : T{}};
  }

  SPARSE_DEVICE void operator()(int64_t k, const Fetched& entry) const {
    if (to.rows.data) store(to.rows, k, entry.row + to.base);
    if (to.columns.data) store(to.columns, k, entry.column + to.base);
    if (to.sources.data) store(to.sources, k, entry.place);
    if (to.values) store(static_cast<T*>(to.values) + k, conjugate_if(to.conjugate, entry.value));
  }
};

}  // namespace

DenseEntries::DenseEntries(Context& context, const sparse_matrix_s& a, double threshold, bool transposed)
    : type_(a.type), wide_(a.extents()[3].span() / info(a.type).bytes > INT32_MAX) {
  elements_ = sparse_dense_s::of(a.layout).view().transposed(transposed);
  with_types<kStorageTypes>(type_, [&]<class Types>(Types) {
    selected_ = std::make_shared<Selected>(
        select_large(context, static_cast<const typename Types::Matrix*>(a.values), elements_, threshold));
  });
}

DenseEntries::Result DenseEntries::Result::in(const Layout& b, bool by_column, void* values, bool conjugate) {
  Result result{b.offsets, b.indices, b.base, {}, values, conjugate, b.row_indices};
  if (b.format == Format::coo && by_column) std::swap(result.rows, result.columns);
  return result;
}

int64_t DenseEntries::size() const { return selected_->size(); }

void DenseEntries::write(const Queue& queue, const void* from, const Result& result) const {
  for_each(queue, result.offsets.data ? elements_.rows + 1 : 0,
           [result, cols = elements_.cols, bits = selected_->bits()] SPARSE_LAMBDA(int64_t row) {
             store(result.offsets, row, bits.rank(row * cols) + result.base);
           });
  if (queue.runs() && !result.columns.data && !result.sources.data && !result.values) return;
  with_types<kStorageTypes>(type_, [&]<class Types>(Types) {
    using T = typename Types::Matrix;
    const auto run = [&](auto entry) { selected_->for_each(queue, entry, entry); };
    wide_ ? run(WriteEntry<T, int64_t>{static_cast<const T*>(from), elements_, Divisor(1), result})
          : run(WriteEntry<T, uint32_t>{static_cast<const T*>(from), elements_, Divisor(elements_.cols), result});
  });
}

Compressed DenseEntries::compressed(Context& context) const {
  Compressed c = Compressed::of(elements_.rows, elements_.cols, size(), {context, elements_.rows + 1, wide_},
                                {context, size(), wide_}, {context, size(), wide_});
  c.known_distinct = true;
  write(context, nullptr, {.offsets = c.pattern.offsets, .columns = c.pattern.columns, .sources = c.sources});
  return c;
}

}  // namespace sparse
