#include "operand.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sparse::python {
namespace {

sparse_type type_of(const Array& array) {
  using enum nb::dlpack::dtype_code;
  constexpr std::tuple<nb::dlpack::dtype_code, uint8_t, sparse_type> kTypes[] = {
      {Float, 32, SPARSE_F32}, {Float, 64, SPARSE_F64},        {Complex, 64, SPARSE_C32}, {Complex, 128, SPARSE_C64},
      {Float, 16, SPARSE_F16}, {Bfloat, 16, SPARSE_BF16},      {Int, 8, SPARSE_I8},       {Int, 32, SPARSE_I32},
      {Int, 64, SPARSE_I64},   {Float8_E4M3FN, 8, SPARSE_E4M3}};
  for (const auto& [code, bits, type] : kTypes)
    if (array.dtype() == nb::dlpack::dtype{static_cast<uint8_t>(code), bits, 1}) return type;
  refuse("an array's type is none of f32, f64, c32, c64, f16, bf16, e4m3, i8, i32 and i64");
}

/// The leading dimension of `lines` lines of `length` consecutive elements, or 0 if the strides are not of that form.
int64_t leading_dimension(int64_t lines, int64_t line_stride, int64_t length, int64_t element_stride) {
  if (lines == 0 || length == 0) return std::max<int64_t>(length, 1);
  if (length > 1 && element_stride != 1) return 0;
  if (lines == 1) return length;
  return line_stride >= length ? line_stride : 0;
}

void require_size(const char* name, const Operand& array, int64_t size) {
  if (!array.is_vector()) refuse(std::string(name) + " must have one dimension");
  if (array.size() != size)
    refuse(std::string(name) + " has " + std::to_string(array.size()) + " elements, not " + std::to_string(size));
}

}  // namespace

void refuse(const std::string& message) { throw Exception(SPARSE_ERROR_INVALID_ARGUMENT, message.c_str()); }

Operand::Operand(const Array& array)
    : array_(array), type_(type_of(array)), rows_(array.shape_ptr()[0]), cols_(is_vector() ? 1 : array.shape_ptr()[1]) {
  if (!is_vector()) ld_ = leading_dimension(rows_, array.stride(0), cols_, array.stride(1));
  if (ld_ > 0) {
    order_ = SPARSE_ORDER_ROW;
  } else {
    ld_ = leading_dimension(cols_, is_vector() ? 0 : array.stride(1), rows_, array.stride(0));
  }
}

std::optional<Operand> Operand::of(const Array& array) {
  if (array.ndim() != 1 && array.ndim() != 2)
    refuse("an array has " + std::to_string(array.ndim()) + " dimensions, not 1 or 2");
  Operand operand(array);
  return operand.ld_ > 0 ? std::optional(std::move(operand)) : std::nullopt;
}

AnyDense Operand::dense() const {
  return AnyDense(sparse_dense_create_matrix, rows_, cols_, ld_, address(), order_, type_);
}

Sparse::Sparse(std::string_view format, int64_t rows, int64_t cols, Operand first, Operand second, Operand values,
               std::pair<int64_t, int64_t> block)
    : first_(std::move(first)),
      second_(std::move(second)),
      values_(std::move(values)),
      op_(format == "bsc" ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE) {
  const int64_t entries = second_.size();
  require_size("the array of indices", second_, entries);
  require_size("the array of values", values_, entries * block.first * block.second);
  if (op_ == SPARSE_OP_TRANSPOSE) std::swap(rows, cols);
  if (format == "coo") {
    require_size("the array of rows", first_, entries);
    if (first_.type() != second_.type()) refuse("the arrays of rows and columns have different types");
    descriptor_ = AnyMatrix(sparse_matrix_create_coo, rows, cols, entries, first_.address(), second_.address(),
                            values_.address(), second_.type(), SPARSE_BASE_ZERO, values_.type());
    return;
  }
  const auto compressed = [&](auto create, auto... blocks) {
    return AnyMatrix(create, rows, cols, entries, blocks..., first_.address(), second_.address(), values_.address(),
                     first_.type(), second_.type(), SPARSE_BASE_ZERO, values_.type());
  };
  descriptor_ = format.starts_with('b')
                    ? compressed(sparse_matrix_create_bsr, block.first, block.second, SPARSE_ORDER_ROW)
                    : compressed(format == "csr" ? sparse_matrix_create_csr : sparse_matrix_create_csc);
  require_size("the array of offsets", first_, descriptor_.sizes().offsets);
}

const AnyMatrix& Sparse::untransposed() const {
  if (op_ != SPARSE_OP_NONE) refuse("this operation does not take the transpose of a BSR matrix: call tocsr() first");
  return descriptor_;
}

Number::Number(int value, sparse_type type) {
  // The imaginary part of a complex number comes second, and stays 0.
  const auto store = [&](auto real) { std::memcpy(&bytes_, &real, sizeof real); };
  switch (type) {
    case SPARSE_F32:
    case SPARSE_C32: store(static_cast<float>(value)); break;
    case SPARSE_F64:
    case SPARSE_C64: store(static_cast<double>(value)); break;
    default: store(value);
  }
}

}  // namespace sparse::python
