#include "core/descriptors.hpp"
#include "core/entry.hpp"

using namespace sparse;

namespace {

/// Requires counts that fit the shape and the types, and arrays to hold them.
void require_arrays(const sparse_matrix_s& matrix) {
  const Layout& a = matrix.layout;
  require(a.stored == 0 || (a.rows > 0 && (a.cols > 0 || a.has_padding())), "a ", a.rows, " x ", a.cols,
          " matrix has no entries, but ", a.stored, " are given");
  require_product(std::max(a.stored, a.rows * a.width), a.block_rows * a.block_cols, "the number of values");
  const sparse_sizes sizes = a.sizes();
  if (a.has_offsets()) require_index_type(type_of(a.offsets), "offset_type", a.stored + a.base);
  require_array(a.offsets.data, a.stored > 0 || a.offsets.data ? sizes.offsets : 0, type_of(a.offsets), "offsets");
  require_array(a.row_indices.data, sizes.row_indices, type_of(a.indices), "row_indices");
  require_array(a.indices.data, sizes.indices, type_of(a.indices), a.format == Format::csc ? "row_indices" : "columns");
  require_array(matrix.values, matrix.values ? sizes.values : 0, matrix.type, "values");
}

struct Arrays {
  void* offsets;
  void* row_indices;
  void* indices;
  void* values;

  void attach_to(sparse_matrix_s& matrix) const {
    matrix.layout.offsets.data = offsets;
    matrix.layout.row_indices.data = row_indices;
    matrix.layout.indices.data = indices;
    matrix.values = values;
    require_arrays(matrix);
  }
};

struct IndexTypes {
  sparse_type offsets;
  sparse_type indices;
  sparse_base base;
};

/// `a` has the format and the counts that the caller gave.
sparse_matrix_s checked(Layout a, Arrays arrays, IndexTypes types, sparse_type value_type) {
  require_size(a.rows, "rows");
  require_size(a.cols, "cols");
  require_size(a.stored, a.format == Format::hyb          ? "overflow"
                         : a.format == Format::bsr        ? "blocks"
                         : a.format == Format::sliced_ell ? "slots"
                                                          : "nnz");
  require(std::min(a.block_rows, a.block_cols) > 0 && std::max(a.block_rows, a.block_cols) <= 1 << 15, "a block is ",
          a.block_rows, " x ", a.block_cols, ", but each side must be from 1 to 32768");
  require_enum(a.order, SPARSE_ORDER_COLUMN, "block_order");
  require_enum(types.base, SPARSE_BASE_ONE, "base");
  require_value_type(value_type, "value_type");

  const int64_t hyb_width = a.width;
  if (a.format == Format::hyb && a.stored == 0 && a.width >= SPARSE_HYB_LONGEST_WIDTH &&
      (a.width < 0 || !arrays.indices))
    a.width = 0;
  require_size(a.width, "width");
  require_product(a.rows, a.width, "rows * width");
  if (a.format == Format::sliced_ell) {
    require(a.width > 0, "slice_rows is 0");
  } else {
    a.stored += ceil_div(a.rows, a.block_rows) * a.width;
  }

  const bool lists_rows = a.is_coo() || a.format == Format::hyb;
  a.base = types.base;
  a.offsets.wide = require_index_type(types.offsets, a.has_offsets() ? "offset_type" : "index_type", 0);
  a.indices.wide =
      require_index_type(types.indices, "index_type", std::max(a.lines().cols, lists_rows ? a.rows : 0) - 1 + a.base);
  a.row_indices.wide = a.indices.wide;
  if (a.indices.wide && !a.offsets.wide)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "index_type is i64, so offset_type must be too");

  sparse_matrix_s made{a, nullptr, value_type, hyb_width};
  arrays.attach_to(made);
  return made;
}

sparse_status create(const char* function, sparse_matrix* matrix, const Layout& a, Arrays arrays, IndexTypes types,
                     sparse_type value_type) {
  return guard_creation(function, matrix, "matrix", [&] { return checked(a, arrays, types, value_type); });
}

int64_t& hint_of(sparse_matrix matrix, sparse_hint hint) {
  constexpr std::array kHints{&Hints::ordered_rows, &Hints::constant_values, &Hints::expected_calls,
                              &Hints::plan_bytes};
  Hints& hints = deref(matrix, "matrix").hints;
  require_enum(hint, SPARSE_HINT_PLAN_BYTES, "hint");
  return hints.*kHints[hint];
}

}  // namespace

void Layout::resize(const sparse_sizes& sizes) {
  *this = as_given();
  stored = format == Format::coo_pairs ? sizes.indices / 2 : sizes.indices;
  if (format == Format::ell || format == Format::hyb || format == Format::blocked_ell) {
    width = rows == 0 ? 0 : (stored - sizes.row_indices) / ceil_div(rows, block_rows);
    stored = width * ceil_div(rows, block_rows) + (format == Format::hyb ? sizes.row_indices : 0);
  }
}

std::array<Extent, 4> sparse_matrix_s::extents() const {
  const Layout& a = layout;
  if (a.format == Format::dense) return {{{}, {}, {}, sparse_dense_s::of(a, values, type).extent()}};
  const sparse_sizes sizes = a.sizes();
  const auto extent = [&](const void* data, int64_t size, int64_t stride, int bytes) {
    return Extent{data, size * bytes, {{{a.batch.count, stride * bytes}, {}}}};
  };
  return {extent(a.offsets.data, sizes.offsets, a.batch.offsets_stride, a.offsets.element_bytes()),
          extent(a.row_indices.data, sizes.row_indices, a.batch.indices_stride, a.indices.element_bytes()),
          extent(a.indices.data, sizes.indices, a.batch.indices_stride, a.indices.element_bytes()),
          extent(values, sizes.values, a.batch.values_stride, info(type).bytes)};
}

bool sparse_matrix_s::overlaps(const Extent& other) const {
  return std::ranges::any_of(extents(), [&](const Extent& own) { return own.overlaps(other); });
}

void sparse_matrix_s::require_values(const char* name) const {
  require(values != nullptr || layout.slots() == 0, name, " has no values");
}

sparse_status sparse_matrix_create_csr(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz, void* offsets,
                                       void* columns, void* values, sparse_type offset_type, sparse_type index_type,
                                       sparse_base base, sparse_type value_type) {
  return create(__func__, matrix, {Format::csr, rows, cols, nnz}, {offsets, nullptr, columns, values},
                {offset_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_csc(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz, void* offsets,
                                       void* row_indices, void* values, sparse_type offset_type, sparse_type index_type,
                                       sparse_base base, sparse_type value_type) {
  return create(__func__, matrix, {Format::csc, rows, cols, nnz}, {offsets, nullptr, row_indices, values},
                {offset_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_coo(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                       void* row_indices, void* columns, void* values, sparse_type index_type,
                                       sparse_base base, sparse_type value_type) {
  return create(__func__, matrix, {Format::coo, rows, cols, nnz}, {nullptr, row_indices, columns, values},
                {index_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_coo_pairs(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz,
                                             void* pairs, void* values, sparse_type index_type, sparse_base base,
                                             sparse_type value_type) {
  return create(__func__, matrix, {Format::coo_pairs, rows, cols, nnz}, {nullptr, nullptr, pairs, values},
                {index_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_ell(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t width, void* columns,
                                       void* values, sparse_type index_type, sparse_base base, sparse_type value_type) {
  return create(__func__, matrix, {Format::ell, rows, cols, 0, width}, {nullptr, nullptr, columns, values},
                {index_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_sliced_ell(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t slice_rows,
                                              int64_t slots, void* offsets, void* columns, void* values,
                                              sparse_type offset_type, sparse_type index_type, sparse_base base,
                                              sparse_type value_type) {
  return create(__func__, matrix, {Format::sliced_ell, rows, cols, slots, slice_rows},
                {offsets, nullptr, columns, values}, {offset_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_hyb(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t width,
                                       int64_t overflow, void* overflow_rows, void* columns, void* values,
                                       sparse_type index_type, sparse_base base, sparse_type value_type) {
  return create(__func__, matrix, {Format::hyb, rows, cols, overflow, width}, {nullptr, overflow_rows, columns, values},
                {index_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_bsr(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t blocks,
                                       int64_t block_rows, int64_t block_cols, sparse_order block_order, void* offsets,
                                       void* columns, void* values, sparse_type offset_type, sparse_type index_type,
                                       sparse_base base, sparse_type value_type) {
  return create(__func__, matrix, {Format::bsr, rows, cols, blocks, 0, block_rows, block_cols, block_order},
                {offsets, nullptr, columns, values}, {offset_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_blocked_ell(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t block_size,
                                               int64_t width, void* columns, void* values, sparse_type index_type,
                                               sparse_base base, sparse_type value_type) {
  return create(__func__, matrix, {Format::blocked_ell, rows, cols, 0, width, block_size, block_size},
                {nullptr, nullptr, columns, values}, {index_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_blocked_ell_by_columns(sparse_matrix* matrix, int64_t rows, int64_t cols,
                                                          int64_t block_size, int64_t width, void* columns,
                                                          void* values, sparse_type index_type, sparse_base base,
                                                          sparse_type value_type) {
  return create(__func__, matrix,
                {Format::blocked_ell, rows, cols, 0, width, block_size, block_size, SPARSE_ORDER_COLUMN},
                {nullptr, nullptr, columns, values}, {index_type, index_type, base}, value_type);
}

sparse_status sparse_matrix_create_dense(sparse_matrix* matrix, sparse_dense dense) {
  return guard_creation(__func__, matrix, "matrix", [&] {
    const sparse_dense_s& d = deref(dense, "dense");
    d.require_single("dense");
    require_value_type(d.type, "dense");
    return sparse_matrix_s{
        {.format = Format::dense, .rows = d.rows, .cols = d.cols, .width = d.ld, .order = d.order}, d.values, d.type};
  });
}

sparse_status sparse_matrix_destroy(sparse_matrix matrix) {
  return guard(__func__, [&] { delete matrix; });
}

sparse_status sparse_matrix_set_values(sparse_matrix matrix, void* values) {
  return guard(__func__, [&] {
    sparse_matrix_s& a = deref(matrix, "matrix");
    require_array(values, a.layout.slots(), a.type, "values");
    a.values = values;
  });
}

sparse_status sparse_matrix_set_arrays(sparse_matrix matrix, const sparse_sizes* sizes, void* offsets,
                                       void* row_indices, void* indices, void* values) {
  return guard(__func__, [&] {
    sparse_matrix_s changed = deref(matrix, "matrix");
    const sparse_sizes& given = deref(sizes, "sizes");
    require_size(given.row_indices, "sizes->row_indices");
    require_size(given.indices, "sizes->indices");
    require(given.row_indices <= given.indices, "sizes has more row indices than indices");
    changed.layout.resize(given);
    Arrays{offsets, row_indices, indices, values}.attach_to(changed);
    require(changed.layout.sizes() == given, "sizes do not agree with each other for this ",
            name_of(changed.layout.format), " matrix");
    *matrix = changed;
  });
}

sparse_status sparse_matrix_set_structure(sparse_matrix matrix, sparse_structure structure, sparse_fill fill) {
  return guard(__func__, [&] {
    Layout a = deref(matrix, "matrix").layout;
    require_enum(structure, SPARSE_UNIT_TRIANGULAR, "structure");
    require_enum(fill, SPARSE_UPPER, "fill");
    a.structure = structure;
    a.fill = structure == SPARSE_GENERAL ? SPARSE_LOWER : fill;
    require(!a.is_mirrored() || a.rows == a.cols, "a symmetric or Hermitian matrix is square, not ", a.rows, " x ",
            a.cols);
    matrix->layout = a;
  });
}

sparse_status sparse_matrix_set_batch(sparse_matrix matrix, int64_t count, int64_t offsets_stride,
                                      int64_t indices_stride, int64_t values_stride) {
  return guard(__func__, [&] {
    Layout& a = deref(matrix, "matrix").layout;
    require_size(count, "count");
    require_size(offsets_stride, "offsets_stride");
    require_size(indices_stride, "indices_stride");
    require_size(values_stride, "values_stride");
    require_product(count, std::max({offsets_stride, indices_stride, values_stride, a.slots()}), "count * stride");
    a.batch = count == 1 ? Batch{} : Batch{count, offsets_stride, indices_stride, values_stride};
  });
}

sparse_status sparse_matrix_set_hint(sparse_matrix matrix, sparse_hint hint, int64_t value) {
  return guard(__func__, [&] {
    int64_t& held = hint_of(matrix, hint);
    require_size(value, "value");
    held = value;
  });
}

sparse_status sparse_matrix_get_hint(sparse_matrix matrix, sparse_hint hint, int64_t* value) {
  return guard(__func__, [&] { deref(value, "value") = hint_of(matrix, hint); });
}

sparse_status sparse_matrix_get_info(sparse_matrix matrix, sparse_matrix_info* info) {
  return guard(__func__, [&] {
    const Layout& a = deref(matrix, "matrix").layout;
    const auto address = [](IndexArray array) { return const_cast<void*>(array.data); };
    write_info(info, {.size = 0,
                      .format = static_cast<sparse_format>(a.format),
                      .rows = a.rows,
                      .cols = a.cols,
                      .width = a.format == Format::hyb && a.stored == 0 ? matrix->hyb_width : a.width,
                      .block_rows = a.block_rows,
                      .block_cols = a.block_cols,
                      .order = a.order,
                      .sizes = a.sizes(),
                      .offsets = address(a.offsets),
                      .row_indices = address(a.row_indices),
                      .indices = address(a.indices),
                      .values = matrix->values,
                      .offset_type = type_of(a.offsets),
                      .index_type = type_of(a.indices),
                      .value_type = matrix->type,
                      .base = static_cast<sparse_base>(a.base),
                      .structure = a.structure,
                      .fill = a.fill,
                      .batch_count = a.batch.count,
                      .offsets_stride = a.batch.offsets_stride,
                      .indices_stride = a.batch.indices_stride,
                      .values_stride = a.batch.values_stride});
  });
}

sparse_status sparse_matrix_get_size(sparse_matrix matrix, int64_t* rows, int64_t* cols, sparse_sizes* sizes) {
  return guard(__func__, [&] {
    const Layout& a = deref(matrix, "matrix").layout;
    if (rows) *rows = a.rows;
    if (cols) *cols = a.cols;
    if (sizes) *sizes = a.sizes();
  });
}
