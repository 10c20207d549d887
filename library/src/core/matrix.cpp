#include "core/descriptors.hpp"
#include "core/entry.hpp"

using namespace sparse;

namespace {

/// Requires an index type whose values reach `largest`, and returns whether it is the wide one.
bool require_index_type(sparse_type type, const char* name, int64_t largest) {
  require(type == SPARSE_I32 || type == SPARSE_I64, name, " is ", sparse_type_name(type), ", not i32 or i64");
  require(type == SPARSE_I64 || largest <= INT32_MAX, name, " is i32, which cannot hold ", largest);
  return type == SPARSE_I64;
}

}  // namespace

bool sparse_matrix_s::overlaps(const Extent& other) const {
  const auto& [rows, cols, nnz, offsets, columns, base] = pattern;
  return other.overlaps({values, nnz * info(type).bytes}) ||
         other.overlaps({columns.data, nnz * columns.element_bytes()}) ||
         other.overlaps({offsets.data, offsets.data ? (rows + 1) * offsets.element_bytes() : 0});
}

sparse_status sparse_matrix_create_csr(sparse_matrix* matrix, int64_t rows, int64_t cols, int64_t nnz, void* offsets,
                                       void* columns, void* values, sparse_type offset_type, sparse_type index_type,
                                       sparse_base base, sparse_type value_type) {
  return guard(__func__, [&] {
    sparse_matrix& result = deref(matrix, "matrix");
    require_size(rows, "rows");
    require_size(cols, "cols");
    require_size(nnz, "nnz");
    require(nnz == 0 || (rows > 0 && cols > 0), "nnz is ", nnz, ", but a ", rows, " x ", cols,
            " matrix has no entries");
    require_enum(base, SPARSE_BASE_ONE, "base");
    require_value_type(value_type, "value_type");
    const bool wide_offsets = require_index_type(offset_type, "offset_type", nnz + base);
    const bool wide_columns = require_index_type(index_type, "index_type", cols - 1 + base);
    if (wide_columns && !wide_offsets)
      fail(SPARSE_ERROR_NOT_SUPPORTED, "index_type is i64, so offset_type must be too");
    require_array(offsets, nnz > 0 || offsets != nullptr ? rows + 1 : 0, offset_type, "offsets");
    require_array(columns, nnz, index_type, "columns");
    require_array(values, nnz, value_type, "values");
    const CsrPattern pattern{rows, cols, nnz, {offsets, wide_offsets}, {columns, wide_columns}, base};
    result = new sparse_matrix_s{pattern, values, value_type};
  });
}

sparse_status sparse_matrix_destroy(sparse_matrix matrix) {
  return guard(__func__, [&] { delete matrix; });
}

sparse_status sparse_matrix_set_values(sparse_matrix matrix, void* values) {
  return guard(__func__, [&] {
    sparse_matrix_s& a = deref(matrix, "matrix");
    require_array(values, a.pattern.nnz, a.type, "values");
    a.values = values;
  });
}

sparse_status sparse_matrix_get_size(sparse_matrix matrix, int64_t* rows, int64_t* cols, int64_t* nnz) {
  return guard(__func__, [&] {
    const CsrPattern& pattern = deref(matrix, "matrix").pattern;
    if (rows) *rows = pattern.rows;
    if (cols) *cols = pattern.cols;
    if (nnz) *nnz = pattern.nnz;
  });
}
