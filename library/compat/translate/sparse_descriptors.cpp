// Create, Get and Set for sparse matrices. Each non-const entry point forwards to its Const variant.
#include <algorithm>
#include <bit>

#include "translate/descriptors.hpp"

using namespace compat;

namespace {

using IndexType = API(IndexType_t);
using IndexBase = API(IndexBase_t);
constexpr auto kCsr = CONSTANT(FORMAT_CSR);
constexpr auto kCsc = CONSTANT(FORMAT_CSC);
constexpr auto kCoo = CONSTANT(FORMAT_COO);
constexpr auto kBsr = CONSTANT(FORMAT_BSR);
constexpr auto kBlockedEll = CONSTANT(FORMAT_BLOCKED_ELL);

int64_t times(int64_t a, int64_t b) {
  int64_t product = 0;
  require(!__builtin_mul_overflow(a, b, &product), "a size overflows");
  return product;
}

void make(API(ConstSpMatDescr_t) * matrix, API(Format_t) format, int64_t rows, int64_t cols, int64_t nnz,
          const void* major, const void* minor, const void* values, IndexType offset_type, IndexType index_type,
          IndexBase base, DataType type, BlockShape block = {}, int64_t width = 0, int64_t slots = 0) {
  auto& result = deref(matrix);
  require(std::min({rows, cols, nnz, width, slots}) >= 0, "a size is negative");
  require(block.rows > 0 && block.cols > 0, "a block has no elements");
  result = new API(SpMatDescr){{format, kValueType(type), rows, cols, nnz, major, minor, values, kBase(base), block,
                                kIndexType(offset_type), kIndexType(index_type), width, slots}};
}

template <class Descriptor>
Descriptor& in_format(Descriptor* matrix, API(Format_t) format) {
  require(deref(matrix).format == format, "the matrix has another format");
  return *matrix;
}

void get(const SparseMatrix& a, int64_t* rows, int64_t* cols, int64_t* nnz, const void** major, const void** minor,
         const void** values, IndexType* offset_type, IndexType* index_type, IndexBase* base, DataType* type) {
  give(rows, a.rows, cols, a.cols, nnz, a.nnz, major, a.offsets, minor, a.indices, values, a.values, offset_type,
       kIndexType.back(a.offset_type), index_type, kIndexType.back(a.index_type), base, kBase.back(a.base), type,
       kValueType.back(a.type));
}

void set_batch(SparseMatrix& a, int count, int64_t offsets_stride, int64_t indices_stride, int64_t values_stride) {
  require(count > 0 && std::min({offsets_stride, indices_stride, values_stride}) >= 0,
          "the batch's count or a stride is out of range");
  a.count = count;
  a.offsets_stride = offsets_stride;
  a.indices_stride = indices_stride;
  a.values_stride = values_stride;
}

/// Attributes 0 and 1 are the fill mode and diagonal type. Older headers do not name 2, storage, and 3, symmetry.
constexpr int kStorageAttribute = 2;

template <class Value, class Data>
Value& attribute_in(int which, Data* data, size_t bytes) {
  require(which >= 0 && which < kAttributes, "unknown attribute");
  require(bytes == sizeof(Value), "the attribute has another size");
  return deref(static_cast<Value*>(data));
}

}  // namespace

Status API(CreateConstCsr)(API(ConstSpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz,
                           const void* offsets, const void* columns, const void* values, IndexType offset_type,
                           IndexType index_type, IndexBase base, DataType type) {
  return guard(__func__, [&] {
    make(matrix, kCsr, rows, cols, nnz, offsets, columns, values, offset_type, index_type, base, type);
  });
}

Status API(CreateCsr)(API(SpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz, void* offsets, void* columns,
                      void* values, IndexType offset_type, IndexType index_type, IndexBase base, DataType type) {
  return API(CreateConstCsr)(readonly(matrix), rows, cols, nnz, offsets, columns, values, offset_type, index_type, base,
                             type);
}

Status API(CreateConstCsc)(API(ConstSpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz,
                           const void* offsets, const void* row_indices, const void* values, IndexType offset_type,
                           IndexType index_type, IndexBase base, DataType type) {
  return guard(__func__, [&] {
    make(matrix, kCsc, rows, cols, nnz, offsets, row_indices, values, offset_type, index_type, base, type);
  });
}

Status API(CreateCsc)(API(SpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz, void* offsets,
                      void* row_indices, void* values, IndexType offset_type, IndexType index_type, IndexBase base,
                      DataType type) {
  return API(CreateConstCsc)(readonly(matrix), rows, cols, nnz, offsets, row_indices, values, offset_type, index_type,
                             base, type);
}

Status API(CreateConstCoo)(API(ConstSpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz,
                           const void* row_indices, const void* columns, const void* values, IndexType index_type,
                           IndexBase base, DataType type) {
  return guard(__func__, [&] {
    make(matrix, kCoo, rows, cols, nnz, row_indices, columns, values, index_type, index_type, base, type);
  });
}

Status API(CreateCoo)(API(SpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz, void* row_indices,
                      void* columns, void* values, IndexType index_type, IndexBase base, DataType type) {
  return API(CreateConstCoo)(readonly(matrix), rows, cols, nnz, row_indices, columns, values, index_type, base, type);
}

Status API(CreateConstBsr)(API(ConstSpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t blocks,
                           int64_t block_rows, int64_t block_cols, const void* offsets, const void* columns,
                           const void* values, IndexType offset_type, IndexType index_type, IndexBase base,
                           DataType type, API(Order_t) order) {
  return guard(__func__, [&] {
    make(matrix, kBsr, times(rows, block_rows), times(cols, block_cols), blocks, offsets, columns, values, offset_type,
         index_type, base, type, {block_rows, block_cols, kOrder(order)});
  });
}

Status API(CreateBsr)(API(SpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t blocks, int64_t block_rows,
                      int64_t block_cols, void* offsets, void* columns, void* values, IndexType offset_type,
                      IndexType index_type, IndexBase base, DataType type, API(Order_t) order) {
  return API(CreateConstBsr)(readonly(matrix), rows, cols, blocks, block_rows, block_cols, offsets, columns, values,
                             offset_type, index_type, base, type, order);
}

Status API(CreateConstBlockedEll)(API(ConstSpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t block_size,
                                  int64_t ell_cols, const void* columns, const void* values, IndexType index_type,
                                  IndexBase base, DataType type) {
  return guard(__func__, [&] {
    require(block_size > 0 && ell_cols % block_size == 0, "the stored columns are not whole blocks");
    make(matrix, kBlockedEll, rows, cols, times(rows, ell_cols), nullptr, columns, values, index_type, index_type, base,
         type, {block_size, block_size}, ell_cols);
  });
}

Status API(CreateBlockedEll)(API(SpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t block_size,
                             int64_t ell_cols, void* columns, void* values, IndexType index_type, IndexBase base,
                             DataType type) {
  return API(CreateConstBlockedEll)(readonly(matrix), rows, cols, block_size, ell_cols, columns, values, index_type,
                                    base, type);
}

Status API(CreateConstSlicedEll)(API(ConstSpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz,
                                 int64_t slots, int64_t slice_rows, const void* offsets, const void* columns,
                                 const void* values, IndexType offset_type, IndexType index_type, IndexBase base,
                                 DataType type) {
  return guard(__func__, [&] {
    make(matrix, kSlicedEll, rows, cols, nnz, offsets, columns, values, offset_type, index_type, base, type, {},
         slice_rows, slots);
  });
}

Status API(CreateSlicedEll)(API(SpMatDescr_t) * matrix, int64_t rows, int64_t cols, int64_t nnz, int64_t slots,
                            int64_t slice_rows, void* offsets, void* columns, void* values, IndexType offset_type,
                            IndexType index_type, IndexBase base, DataType type) {
  return API(CreateConstSlicedEll)(readonly(matrix), rows, cols, nnz, slots, slice_rows, offsets, columns, values,
                                   offset_type, index_type, base, type);
}

Status API(DestroySpMat)(API(ConstSpMatDescr_t) matrix) { return destroy(__func__, matrix); }

Status API(ConstCsrGet)(API(ConstSpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* nnz, const void** offsets,
                        const void** columns, const void** values, IndexType* offset_type, IndexType* index_type,
                        IndexBase* base, DataType* type) {
  return guard(__func__, [&] {
    get(in_format(matrix, kCsr), rows, cols, nnz, offsets, columns, values, offset_type, index_type, base, type);
  });
}

Status API(CsrGet)(API(SpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* nnz, void** offsets, void** columns,
                   void** values, IndexType* offset_type, IndexType* index_type, IndexBase* base, DataType* type) {
  return API(ConstCsrGet)(matrix, rows, cols, nnz, readonly(offsets), readonly(columns), readonly(values), offset_type,
                          index_type, base, type);
}

Status API(ConstCscGet)(API(ConstSpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* nnz, const void** offsets,
                        const void** row_indices, const void** values, IndexType* offset_type, IndexType* index_type,
                        IndexBase* base, DataType* type) {
  return guard(__func__, [&] {
    get(in_format(matrix, kCsc), rows, cols, nnz, offsets, row_indices, values, offset_type, index_type, base, type);
  });
}

Status API(CscGet)(API(SpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* nnz, void** offsets,
                   void** row_indices, void** values, IndexType* offset_type, IndexType* index_type, IndexBase* base,
                   DataType* type) {
  return API(ConstCscGet)(matrix, rows, cols, nnz, readonly(offsets), readonly(row_indices), readonly(values),
                          offset_type, index_type, base, type);
}

Status API(ConstCooGet)(API(ConstSpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* nnz,
                        const void** row_indices, const void** columns, const void** values, IndexType* index_type,
                        IndexBase* base, DataType* type) {
  return guard(__func__, [&] {
    get(in_format(matrix, kCoo), rows, cols, nnz, row_indices, columns, values, index_type, index_type, base, type);
  });
}

Status API(CooGet)(API(SpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* nnz, void** row_indices,
                   void** columns, void** values, IndexType* index_type, IndexBase* base, DataType* type) {
  return API(ConstCooGet)(matrix, rows, cols, nnz, readonly(row_indices), readonly(columns), readonly(values),
                          index_type, base, type);
}

Status API(ConstBlockedEllGet)(API(ConstSpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* block_size,
                               int64_t* ell_cols, const void** columns, const void** values, IndexType* index_type,
                               IndexBase* base, DataType* type) {
  return guard(__func__, [&] {
    get(in_format(matrix, kBlockedEll), rows, cols, ell_cols, columns, columns, values, index_type, index_type, base,
        type);
    deref(block_size) = matrix->block.rows;
    *ell_cols = matrix->width;
  });
}

Status API(BlockedEllGet)(API(SpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* block_size,
                          int64_t* ell_cols, void** columns, void** values, IndexType* index_type, IndexBase* base,
                          DataType* type) {
  return API(ConstBlockedEllGet)(matrix, rows, cols, block_size, ell_cols, readonly(columns), readonly(values),
                                 index_type, base, type);
}

Status API(SpMatGetSize)(API(ConstSpMatDescr_t) matrix, int64_t* rows, int64_t* cols, int64_t* nnz) {
  return guard(__func__, [&] {
    const SparseMatrix& a = deref(matrix);
    give(rows, a.rows, cols, a.cols, nnz, a.format == kBsr ? a.value_count() : a.nnz);
  });
}

Status API(SpMatGetFormat)(API(ConstSpMatDescr_t) matrix, API(Format_t) * format) {
  return guard(__func__, [&] { deref(format) = deref(matrix).format; });
}

Status API(SpMatGetIndexBase)(API(ConstSpMatDescr_t) matrix, IndexBase* base) {
  return guard(__func__, [&] { deref(base) = kBase.back(deref(matrix).base); });
}

VALUE_ACCESSORS(SpMat)

Status API(CsrSetPointers)(API(SpMatDescr_t) matrix, void* offsets, void* columns, void* values) {
  return guard(__func__, [&] { in_format(matrix, kCsr).attach(offsets, columns, values); });
}

Status API(CscSetPointers)(API(SpMatDescr_t) matrix, void* offsets, void* row_indices, void* values) {
  return guard(__func__, [&] { in_format(matrix, kCsc).attach(offsets, row_indices, values); });
}

Status API(CooSetPointers)(API(SpMatDescr_t) matrix, void* row_indices, void* columns, void* values) {
  return guard(__func__, [&] { in_format(matrix, kCoo).attach(row_indices, columns, values); });
}

Status API(SpMatGetStridedBatch)(API(ConstSpMatDescr_t) matrix, int* count) {
  return guard(__func__, [&] { deref(count) = deref(matrix).count; });
}

Status API(CooSetStridedBatch)(API(SpMatDescr_t) matrix, int count, int64_t stride) {
  return guard(__func__, [&] { set_batch(in_format(matrix, kCoo), count, 0, stride, stride); });
}

/// It takes CSC too, since there is no CscSetStridedBatch.
Status API(CsrSetStridedBatch)(API(SpMatDescr_t) matrix, int count, int64_t offsets_stride, int64_t entries_stride) {
  return guard(__func__, [&] {
    set_batch(in_format(matrix, deref(matrix).format == kCsc ? kCsc : kCsr), count, offsets_stride, entries_stride,
              entries_stride);
  });
}

Status API(BsrSetStridedBatch)(API(SpMatDescr_t) matrix, int count, int64_t offsets_stride, int64_t columns_stride,
                               int64_t values_stride) {
  return guard(__func__,
               [&] { set_batch(in_format(matrix, kBsr), count, offsets_stride, columns_stride, values_stride); });
}

Status API(SpMatGetAttribute)(API(ConstSpMatDescr_t) matrix, API(SpMatAttribute_t) attribute, void* data,
                              size_t bytes) {
  return guard(__func__, [&, which = number_of(attribute)] {
    const SparseMatrix& a = deref(matrix);
    const int values[] = {kFill.back(a.fill), kDiagonal.back(a.diagonal), a.storage, a.symmetry};
    int& result = attribute_in<int>(which, data, bytes);
    result = values[which];
  });
}

Status API(SpMatSetAttribute)(API(SpMatDescr_t) matrix, API(SpMatAttribute_t) attribute, AttributeValue data,
                              size_t bytes) {
  return guard(__func__, [&, which = number_of(attribute)] {
    SparseMatrix& a = deref(matrix);
    const int value = attribute_in<const int>(which, data, bytes);
    require(value >= 0 && value <= (which < kStorageAttribute ? 1 : 2), "the attribute has an unknown value");
    switch (which) {
      case CONSTANT(SPMAT_FILL_MODE): a.fill = kFill(static_cast<API(FillMode_t)>(value)); break;
      case CONSTANT(SPMAT_DIAG_TYPE): a.diagonal = kDiagonal(static_cast<API(DiagType_t)>(value)); break;
      case kStorageAttribute: a.storage = value; break;
      default: a.symmetry = value;
    }
  });
}
