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
  const int64_t block_rows = std::max<int64_t>((rows + storage.block_rows - 1) / storage.block_rows, 1);
  const int64_t width = (sizes.indices - sizes.row_indices) / block_rows;
  void* o = offsets.data();
  void* r = row_indices.data();
  void* i = indices.data();
  void* v = values.data();
  const auto make = [&](auto create, auto... arguments) {
    descriptor = Matrix(create, rows, cols, arguments..., format.columns, format.base, values.type());
  };
  switch (storage.format) {
    case Format::csr: return make(sparse_matrix_create_csr, sizes.indices, o, i, v, format.offsets);
    case Format::csc: return make(sparse_matrix_create_csc, sizes.indices, o, i, v, format.offsets);
    case Format::coo: return make(sparse_matrix_create_coo, sizes.indices, r, i, v);
    case Format::coo_pairs: return make(sparse_matrix_create_coo_pairs, sizes.indices / 2, i, v);
    case Format::ell: return make(sparse_matrix_create_ell, width, i, v);
    case Format::sliced_ell:
      return make(sparse_matrix_create_sliced_ell, storage.slice_rows, sizes.indices, o, i, v, format.offsets);
    case Format::hyb: return make(sparse_matrix_create_hyb, i ? width : storage.hyb_width, sizes.row_indices, r, i, v);
    case Format::bsr:
      return make(sparse_matrix_create_bsr, sizes.indices, storage.block_rows, storage.block_cols, storage.order, o, i,
                  v, format.offsets);
    case Format::blocked_ell: return make(sparse_matrix_create_blocked_ell, storage.block_rows, width, i, v);
    case Format::dense: descriptor = Matrix(sparse_matrix_create_dense, as_dense());
  }
}

Dense DeviceMatrix::as_dense() const {
  return Dense(sparse_dense_create_matrix, rows, cols, storage.ld(rows, cols), values.data(), storage.order,
               values.type());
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
  const sparse_sizes used = storage.format == Format::dense ? sizes() : descriptor.sizes();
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
    : indices(format.columns, host_indices, format.base, placement),
      values(type, host_values, placement),
      descriptor(sparse_vector_create, size, indices.size(), indices.data(), values.data(), format.columns, format.base,
                 type) {}

}  // namespace client
