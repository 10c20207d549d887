#include "core/descriptors.hpp"
#include "core/entry.hpp"

using namespace sparse;

namespace {

/// A dense matrix is a number of lines, `ld` apart, each of consecutive elements.
struct Lines {
  int64_t count;
  int64_t length;
};

Lines lines_of(const sparse_dense_s& d) {
  return d.order == SPARSE_ORDER_ROW ? Lines{d.rows, d.cols} : Lines{d.cols, d.rows};
}

sparse_dense_s checked(const sparse_dense_s& d) {
  require_enum(d.order, SPARSE_ORDER_COLUMN, "order");
  if (d.type != SPARSE_E4M3) require_value_type(d.type, "type");
  const Lines lines = lines_of(d);
  require(d.ld >= lines.length, "ld is ", d.ld, ", less than the ", lines.length, " elements it must step over");
  require(d.ld == 0 || lines.count <= kMaxSize / d.ld, "ld is ", d.ld, ", so the matrix spans more than 2^56 elements");
  require_array(d.values, d.span(), d.type, "values");
  return d;
}

}  // namespace

int64_t sparse_dense_s::span() const {
  const Lines lines = lines_of(*this);
  return rows == 0 || cols == 0 ? 0 : (lines.count - 1) * ld + lines.length;
}

Extent sparse_dense_s::extent() const {
  const Lines lines = lines_of(*this);
  const int64_t bytes = info(type).bytes;
  return {values, lines.length * bytes, {{{lines.count, ld * bytes}, {count, stride * bytes}}}};
}

DenseView sparse_dense_s::view() const {
  const auto [down, across] = order == SPARSE_ORDER_ROW ? std::pair(ld, int64_t{1}) : std::pair(int64_t{1}, ld);
  return {{rows, cols, count, rows < 2 ? 0 : down, cols < 2 ? 0 : across, count < 2 ? 0 : stride}, values};
}

void sparse_dense_s::require_vector(const char* name, int64_t size, const char* of, const char* unit) const {
  require(cols == 1, name, " has ", cols, " columns, but must be a vector");
  require(rows == size, name, " has ", rows, " elements, ", of, size, unit);
  if (span() != rows) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " has ld ", ld, ", but its elements must be consecutive");
}

void sparse_dense_s::require_single(const char* name) const {
  if (count != 1) fail(SPARSE_ERROR_NOT_SUPPORTED, name, " is a batch, which this operation does not take");
}

void sparse_dense_s::require_distinct_members(const char* name) const {
  if (count < 2 || span() == 0) return;
  // If any two members meet, so do the first and a later one.
  sparse_dense_s first = *this;
  sparse_dense_s later = *this;
  first.count = 1;
  later.count = count - 1;
  later.values = const_cast<void*>(advance(values, stride, type));
  require(!first.extent().overlaps(later.extent()), name, "'s stride is ", stride,
          ", so the matrices of its batch overlap");
}

sparse_status sparse_dense_create_vector(sparse_dense* dense, int64_t size, void* values, sparse_type type) {
  return guard_creation(__func__, dense, "dense", [&] {
    require_size(size, "size");
    return checked({size, 1, size, SPARSE_ORDER_COLUMN, values, type});
  });
}

sparse_status sparse_dense_create_matrix(sparse_dense* dense, int64_t rows, int64_t cols, int64_t ld, void* values,
                                         sparse_order order, sparse_type type) {
  return guard_creation(__func__, dense, "dense", [&] {
    require_size(rows, "rows");
    require_size(cols, "cols");
    return checked({rows, cols, ld, order, values, type});
  });
}

sparse_status sparse_dense_destroy(sparse_dense dense) {
  return guard(__func__, [&] { delete dense; });
}

sparse_status sparse_dense_set_batch(sparse_dense dense, int64_t count, int64_t stride) {
  return guard(__func__, [&] {
    sparse_dense_s& d = deref(dense, "dense");
    require_size(count, "count");
    require_size(stride, "stride");
    require_product(count, std::max(stride, d.span()), "count * stride");
    d.count = count;
    d.stride = stride;
  });
}

sparse_status sparse_dense_set_values(sparse_dense dense, void* values) {
  return guard(__func__, [&] {
    sparse_dense_s& d = deref(dense, "dense");
    require_array(values, d.span(), d.type, "values");
    d.values = values;
  });
}

sparse_status sparse_dense_get_info(sparse_dense dense, sparse_dense_info* info) {
  return guard(__func__, [&] {
    const sparse_dense_s& d = deref(dense, "dense");
    write_info(info, {0, d.rows, d.cols, d.ld, d.order, d.values, d.type, d.count, d.stride});
  });
}
