#include "common/device_dense.hpp"

#include <algorithm>
#include <cmath>

namespace client {
namespace {

/// Calls visit(place on the host, place on the device) for each element, in squares that stay in the cache.
template <class Visit>
void for_each_element(const DenseLayout& d, Visit visit) {
  constexpr int64_t kSide = 32;
  const int64_t row_stride = d.order == SPARSE_ORDER_ROW ? d.ld() : 1;
  const int64_t column_stride = d.order == SPARSE_ORDER_ROW ? 1 : d.ld();
#pragma omp parallel for collapse(3) if (d.size() > 10000)
  for (int64_t member = 0; member < d.count; ++member) {
    for (int64_t left = 0; left < d.cols; left += kSide) {
      for (int64_t top = 0; top < d.rows; top += kSide) {
        for (int64_t j = left; j < std::min(left + kSide, d.cols); ++j) {
          for (int64_t i = top; i < std::min(top + kSide, d.rows); ++i)
            visit((member * d.cols + j) * d.rows + i, member * d.stride() + i * row_stride + j * column_stride);
        }
      }
    }
  }
}

}  // namespace

DeviceDense::DeviceDense(sparse_type type, const DenseLayout& layout, const Values& values, Placement placement)
    : layout_(layout), array_(type, layout.span(), placement) {
  write(values);
  // A batch of none still describes a matrix, which must have an address.
  void* data = layout.count == 0 ? &layout_ : array_.data();
  descriptor_ = Dense(sparse_dense_create_matrix, layout.rows, layout.cols, layout.ld(), data, layout.order, type);
  descriptor_.set_batch(layout.count, layout.stride());
}

Array<std::byte> DeviceDense::lay_out(const Values& values) const {
  if (values.size() != layout_.size()) throw std::logic_error("the values do not fit the dense matrix");
  const sparse_type type = array_.type();
  Values padded = constant_values(type, layout_.span(), element_info(type).is_integer() ? 77 : NAN);
  for_each_element(layout_, [&](int64_t host, int64_t device) { padded.set(device, values[host]); });
  return encode(type, padded);
}

void DeviceDense::write(const Values& values) const {
  device::copy(array_.data(), lay_out(values).data(), array_.bytes());
}

Values DeviceDense::read() const {
  const Values padded = array_.read();
  Values values{Array<double>(layout_.size()), Array<double>(padded.is_complex() ? layout_.size() : 0)};
  for_each_element(layout_, [&](int64_t host, int64_t device) { values.set(host, padded[device]); });
  return values;
}

bool DeviceDense::padding_intact() const {
  const int64_t bytes = element_info(array_.type()).bytes();
  Array<std::byte> actual = array_.read_bytes();
  const Array<std::byte> blank = lay_out(constant_values(array_.type(), layout_.size(), 0));
  for_each_element(layout_, [&](int64_t, int64_t device) { std::fill_n(&actual[device * bytes], bytes, std::byte{}); });
  return actual == blank && array_.guards_intact();
}

FilledDense::FilledDense(sparse_type type, int64_t rows, int64_t cols, sparse_order order, int byte)
    : array(type, rows * cols),
      descriptor(sparse_dense_create_matrix, rows, cols, DenseLayout{rows, cols, order}.ld(), array.data(), order,
                 type) {
  array.fill(byte);
}

}  // namespace client
