// The parts of operands.hpp that know each format's descriptor.
#include <algorithm>

#include "common/operands.hpp"

namespace client {
namespace {

Array<int64_t> read_indices(const DeviceArray& array, int64_t count, int base) {
  const Values values = array.read(count);
  Array<int64_t> indices(count);
#pragma omp parallel for if (count > 10000)
  for (int64_t i = 0; i < count; ++i)
    indices[i] = values.real[i] == -1 ? -1 : values.real[i] < base ? -2 : static_cast<int64_t>(values.real[i]) - base;
  return indices;
}

}  // namespace

DeviceMatrix::DeviceMatrix(const Pattern& pattern, const Values& host_values, sparse_type type,
                           IndexFormat index_format, Placement placement)
    : rows(pattern.rows),
      cols(pattern.cols),
      format(index_format),
      offsets(format.offsets, pattern.offsets, format.base, placement),
      row_indices(format.columns, 0),
      indices(format.columns, pattern.columns, format.base, placement),
      values(type, host_values, placement) {
  describe(sizes());
}

DeviceMatrix::DeviceMatrix(const Stored& stored, sparse_type type, IndexFormat index_format, Placement placement)
    : storage(stored.storage),
      rows(stored.rows),
      cols(stored.cols),
      format(index_format),
      offsets(format.offsets, stored.offsets, format.base, placement),
      row_indices(format.columns, stored.row_indices, format.base, placement),
      indices(format.columns, stored.indices, format.base, placement),
      values(type, stored.values, placement) {
  describe(sizes());
}

void DeviceMatrix::describe(const sparse_sizes& sizes) {
  const sparse_type type = values.type();
  const auto [offset_type, index_type, base] = format;
  const int64_t block_rows = std::max<int64_t>((rows + storage.block_rows - 1) / storage.block_rows, 1);
  const int64_t width = (sizes.indices - sizes.row_indices) / block_rows;
  void* o = offsets.data();
  void* r = row_indices.data();
  void* i = indices.data();
  void* v = values.data();
  sparse_matrix m = nullptr;
  switch (storage.format) {
    case Format::csr:
      check(sparse_matrix_create_csr(&m, rows, cols, sizes.indices, o, i, v, offset_type, index_type, base, type));
      break;
    case Format::csc:
      check(sparse_matrix_create_csc(&m, rows, cols, sizes.indices, o, i, v, offset_type, index_type, base, type));
      break;
    case Format::coo:
      check(sparse_matrix_create_coo(&m, rows, cols, sizes.indices, r, i, v, index_type, base, type));
      break;
    case Format::coo_pairs:
      check(sparse_matrix_create_coo_pairs(&m, rows, cols, sizes.indices / 2, i, v, index_type, base, type));
      break;
    case Format::ell: check(sparse_matrix_create_ell(&m, rows, cols, width, i, v, index_type, base, type)); break;
    case Format::sliced_ell:
      check(sparse_matrix_create_sliced_ell(&m, rows, cols, storage.slice_rows, sizes.indices, o, i, v, offset_type,
                                            index_type, base, type));
      break;
    case Format::hyb:
      check(sparse_matrix_create_hyb(&m, rows, cols, i ? width : storage.hyb_width, sizes.row_indices, r, i, v,
                                     index_type, base, type));
      break;
    case Format::bsr:
      check(sparse_matrix_create_bsr(&m, rows, cols, sizes.indices, storage.block_rows, storage.block_cols,
                                     storage.order, o, i, v, offset_type, index_type, base, type));
      break;
    case Format::blocked_ell:
      check(sparse_matrix_create_blocked_ell(&m, rows, cols, storage.block_rows, width, i, v, index_type, base, type));
      break;
    case Format::dense: check(sparse_matrix_create_dense(&m, as_dense().get())); break;
  }
  descriptor.reset(m);
}

Dense DeviceMatrix::as_dense() const {
  sparse_dense dense = nullptr;
  check(sparse_dense_create_matrix(&dense, rows, cols, storage.ld(rows, cols), values.data(), storage.order,
                                   values.type()));
  return Dense(dense);
}

void DeviceMatrix::attach(const sparse_sizes& sizes, Placement placement) {
  if (storage.format == Format::dense) return;
  offsets = {format.offsets, sizes.offsets, placement};
  row_indices = {format.columns, sizes.row_indices, placement};
  indices = {format.columns, sizes.indices, placement};
  values = {values.type(), sizes.values, placement};
  check(sparse_matrix_set_arrays(descriptor.get(), &sizes, offsets.data(), row_indices.data(), indices.data(),
                                 values.data()));
}

Stored DeviceMatrix::read() const {
  sparse_sizes used = sizes();
  if (storage.format != Format::dense) check(sparse_matrix_get_size(descriptor.get(), nullptr, nullptr, &used));
  return {storage,
          rows,
          cols,
          read_indices(offsets, used.offsets, format.base),
          read_indices(row_indices, used.row_indices, format.base),
          read_indices(indices, used.indices, format.base),
          values.read(used.values)};
}

bool DeviceMatrix::guards_intact() const {
  return offsets.guards_intact() && row_indices.guards_intact() && indices.guards_intact() && values.guards_intact();
}

DeviceSparseVector::DeviceSparseVector(int64_t size, std::span<const int64_t> host_indices, const Values& host_values,
                                       sparse_type type, IndexFormat format, Placement placement)
    : indices(format.columns, host_indices, format.base, placement), values(type, host_values, placement) {
  sparse_vector raw = nullptr;
  check(sparse_vector_create(&raw, size, indices.size(), indices.data(), values.data(), format.columns, format.base,
                             type));
  descriptor.reset(raw);
}

}  // namespace client
