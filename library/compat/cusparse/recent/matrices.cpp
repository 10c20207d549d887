// The sizes and arrays of a matrix in any format, conversions, and sums.
#include "cusparse/recent/api.hpp"
#include "translate/bounds.hpp"
#include "translate/sum.hpp"

namespace compat::recent {

/// Empty: a conversion among CSR, CSC and COO keeps nnz, so its analysis has nothing to store.
struct Conversion {};

struct Sum : GenericSum {};

namespace {

size_t bytes_to_convert(Op op, const SparseMatrix& a, const SparseMatrix& b) {
  const auto is_compressed = [](const SparseMatrix& m) {
    return m.format == CUSPARSE_FORMAT_CSR || m.format == CUSPARSE_FORMAT_CSC;
  };
  for (const SparseMatrix& m : {a, b}) {
    if (!is_compressed(m) && m.format != CUSPARSE_FORMAT_COO)
      throw Failure("only CSR, CSC and COO are converted", CUSPARSE_STATUS_NOT_SUPPORTED);
  }
  const bool transposes = is_compressed(a) && is_compressed(b) && (a.format == b.format) == (kOp(op) != SPARSE_OP_NONE);
  return transposes ? bound::transposition(a) : bound::sort(a, std::max(a.rows, a.cols));
}

}  // namespace

Status get_sizes(Input matrix, Sizes* sizes) {
  return guard("cusparseSpMatGetSizes", [&] {
    const SparseMatrix& a = deref(matrix);
    switch (a.format) {
      case CUSPARSE_FORMAT_BLOCKED_ELL: deref(sizes) = {a.format, {a.rows, a.cols, a.block.rows, a.width}}; break;
      case kSlicedEll: deref(sizes) = {a.format, {a.rows, a.cols, a.nnz, a.slots, a.width}}; break;
      case CUSPARSE_FORMAT_BSR:
        deref(sizes) = {a.format, {a.rows / a.block.rows, a.cols / a.block.cols, a.nnz, a.block.rows, a.block.cols}};
        break;
      default: deref(sizes) = {a.format, {a.rows, a.cols, a.nnz}};
    }
  });
}

Status get_pointers(Output matrix, Pointers* pointers) {
  return guard("cusparseSpMatGetPointers", [&] {
    const SparseMatrix& a = deref(matrix);
    const void* arrays[] = {a.offsets, a.indices, a.values};
    deref(pointers) = {a.format, {}};
    const int first = a.format == CUSPARSE_FORMAT_BLOCKED_ELL ? 1 : 0;
    for (int i = first; i < 3; ++i) pointers->arrays[i - first] = const_cast<void*>(arrays[i]);
  });
}

Status set_pointers(Output matrix, const Pointers* pointers) {
  return guard("cusparseSpMatSetPointers", [&] {
    require(deref(matrix).format == deref(pointers).format, "the matrix has another format");
    void* const* arrays = pointers->arrays;
    matrix->format == CUSPARSE_FORMAT_BLOCKED_ELL ? matrix->attach(nullptr, arrays[0], arrays[1])
                                                  : matrix->attach(arrays[0], arrays[1], arrays[2]);
  });
}

Status create_conversion(Conversion** conversion) { return create("cusparseSpMatConvertDescrCreate", conversion); }
Status destroy_conversion(Conversion* conversion) { return destroy("cusparseSpMatConvertDescrDestroy", conversion); }

Status conversion_bytes(Handle, Op op, Input a, Output b, cusparseAction_t, int, Conversion*, size_t* bytes) {
  return guard("cusparseSpMatConvert_bufferSize", [&] { deref(bytes) = bytes_to_convert(op, deref(a), deref(b)); });
}

Status analyse_conversion(Handle, Op op, Input a, Output b, cusparseAction_t, int, Conversion*, void*) {
  return guard("cusparseSpMatConvert_analysis", [&] {
    bytes_to_convert(op, deref(a), deref(b));
    b->nnz = a->nnz;
  });
}

Status convert(Handle handle, Op op, Input a, Output b, cusparseAction_t action, int, Conversion*, void* buffer) {
  return guard("cusparseSpMatConvert", [&] {
    const Call call(handle, {buffer, bytes_to_convert(op, deref(a), deref(b))});
    check(sparse_convert(call, kOp(op), a->describe(), b->describe(),
                         action == CUSPARSE_ACTION_SYMBOLIC ? SPARSE_PATTERN_ONLY : 0, nullptr));
  });
}

Status create_sum(Sum** sum) { return create("cusparseSpGEAM_createDescr", sum); }
Status destroy_sum(Sum* sum) { return destroy("cusparseSpGEAM_destroyDescr", sum); }

Status size_sum(Handle handle, Op, Op, const void*, Output a, const void*, Output b, Output c, cudaDataType compute,
                int, Sum*, size_t* bytes) {
  return guard("cusparseSpGEAM_bufferSize",
               [&] { deref(bytes) = Sum::buffer_bytes(handle, deref(a), deref(b), deref(c), compute); });
}

Status count_entries(Handle handle, Op op_a, Op op_b, const void*, Output a, const void*, Output b, Output c,
                     cudaDataType, int, Sum* sum, void* buffer) {
  return guard("cusparseSpGEAM_nnz",
               [&] { deref(sum).count(handle, op_a, op_b, deref(a), deref(b), deref(c), buffer); });
}

Status add(Handle handle, Op op_a, Op op_b, const void* alpha, Output a, const void* beta, Output b, Output c,
           cudaDataType compute, int, Sum* sum, void* buffer) {
  return guard("cusparseSpGEAM", [&] {
    deref(sum).fill(handle, op_a, op_b, alpha, deref(a), beta, deref(b), deref(c), compute, buffer);
  });
}

}  // namespace compat::recent
