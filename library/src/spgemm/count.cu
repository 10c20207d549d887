// The C entry that counts a product's multiplications.
#include "core/entry.hpp"
#include "layout/compress.hpp"
#include "primitives/for_each.cuh"
#include "sparse/spgemm.h"

using namespace sparse;

namespace {

Compressed rows_of(Context& context, sparse_op op, const sparse_matrix_s& a) {
  require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "an op");
  if (a.layout.batch.count != 1 || a.layout.format == Format::dense)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "an operand is a batch, or dense");
  return compress(context, check_matrix(context, a), {.transposed = op != SPARSE_OP_NONE}, false);
}

int64_t count_products(Context& context, const CsrPattern& a, const CsrPattern& b) {
  require(a.cols == b.rows, "op(A) has ", a.cols, " columns, op(B) has ", b.rows, " rows");
  return reduce<Reduction::sum>(context, a.nnz, [=] SPARSE_LAMBDA(int64_t k) {
    return row_begin(b, column_of(a, k) + 1) - row_begin(b, column_of(a, k));
  });
}

}  // namespace

sparse_status sparse_count_products(sparse_handle handle, sparse_op op_a, sparse_op op_b, sparse_matrix a,
                                    sparse_matrix b, int64_t* count) {
  return guard(__func__, handle, [&](Context& context) {
    int64_t& result = deref(count, "count");
    require_not_capturing(context);
    const Compressed left = rows_of(context, op_a, deref(a, "a"));
    const Compressed right = rows_of(context, op_b, deref(b, "b"));
    result = count_products(context, left.pattern, right.pattern);
  });
}
