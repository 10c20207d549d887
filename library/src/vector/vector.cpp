// The C entries for sparse vectors.
#include "sparse/vector.h"

#include "core/entry.hpp"
#include "plan/profile.hpp"
#include "vector/launch.hpp"
#include "vector/types.hpp"

using namespace sparse;

namespace {

void check_vector(Context& context, const sparse_vector_s& x, bool distinct) {
  check_list(context, "indices", x.indices, x.nnz, x.size, x.base, distinct);
}

enum class Use { product, update };

/// Checks the arguments that all the operations have. y has `y_size` elements, or by default as many as x.
void require_vectors(Context& context, sparse_vector sparse, sparse_dense dense, Use use, int64_t y_size = -1) {
  const sparse_vector_s& x = deref(sparse, "x");
  const sparse_dense_s& y = deref(dense, "y");
  y.require_single("y");
  y.require_vector("y", y_size < 0 ? x.size : y_size, y_size < 0 ? "x has " : "op(A) has ", y_size < 0 ? "" : " rows");
  const bool overlaps = y.extent().overlaps({x.values, x.nnz * info(x.type).bytes}) ||
                        y.extent().overlaps({x.indices.data, x.nnz * x.indices.element_bytes()});
  require(!overlaps || (use == Use::product && y_size < 0), "y overlaps x");
  if (should_check(context)) check_vector(context, x, use == Use::update);
}

void move(Context& context, vector::Move how, sparse_vector x, sparse_dense y) {
  require_vectors(context, x, y, how == vector::Move::gather ? Use::product : Use::update);
  if (x->type != y->type)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "x has ", info(x->type).name, " values and y ", info(y->type).name);
  require(!y->extent().overlaps({x->values, x->nnz * info(x->type).bytes}), "y overlaps x");
  vector::move(context, how, *x, y->values);
}

void add(Context& context, const void* alpha, sparse_vector x, const void* beta, bool scales_y, sparse_dense y,
         sparse_type compute_type) {
  require_vectors(context, x, y, Use::update);
  require_value_type(compute_type, "compute_type");
  const Scalars scalars = require_scalars(context, compute_type, alpha, beta);
  vector::axpby(context, find_types(kAxpbyTypes, {x->type, x->type, y->type, compute_type}), scalars, scales_y, *x,
                y->values);
}

}  // namespace

sparse_status sparse_vector_create(sparse_vector* vector, int64_t size, int64_t nnz, void* indices, void* values,
                                   sparse_type index_type, sparse_base base, sparse_type value_type) {
  return guard_creation(__func__, vector, "vector", [&] {
    require_size(size, "size");
    require_size(nnz, "nnz");
    require(nnz == 0 || size > 0, "a vector of size 0 has no entries, but ", nnz, " are given");
    require_enum(base, SPARSE_BASE_ONE, "base");
    require_value_type(value_type, "value_type");
    const bool wide = require_index_type(index_type, "index_type", size - 1 + base);
    require_array(indices, nnz, index_type, "indices");
    require_array(values, nnz, value_type, "values");
    return sparse_vector_s{size, nnz, {indices, wide}, base, values, value_type};
  });
}

sparse_status sparse_vector_destroy(sparse_vector vector) {
  return guard(__func__, [&] { delete vector; });
}

sparse_status sparse_vector_set_values(sparse_vector vector, void* values) {
  return guard(__func__, [&] {
    sparse_vector_s& x = deref(vector, "vector");
    require_array(values, x.nnz, x.type, "values");
    x.values = values;
  });
}

sparse_status sparse_vector_get_info(sparse_vector vector, sparse_vector_info* info) {
  return guard(__func__, [&] {
    const sparse_vector_s& x = deref(vector, "vector");
    write_info(info, {0, x.size, x.nnz, const_cast<void*>(x.indices.data), x.values, type_of(x.indices), x.type,
                      static_cast<sparse_base>(x.base)});
  });
}

sparse_status sparse_vector_check(sparse_handle handle, sparse_vector vector) {
  return guard(__func__, handle, [&](Context& context) {
    require_not_capturing(context);
    check_vector(context, deref(vector, "vector"), true);
  });
}

sparse_status sparse_axpby(sparse_handle handle, const void* alpha, sparse_vector x, const void* beta, sparse_dense y,
                           sparse_type compute_type) {
  return guard(__func__, handle, [&](Context& context) { add(context, alpha, x, beta, true, y, compute_type); });
}

sparse_status sparse_axpy(sparse_handle handle, const void* alpha, sparse_vector x, sparse_dense y,
                          sparse_type compute_type) {
  return guard(__func__, handle, [&](Context& context) { add(context, alpha, x, alpha, false, y, compute_type); });
}

sparse_status sparse_dot(sparse_handle handle, sparse_op op, sparse_vector x, sparse_dense y, void* result,
                         sparse_type compute_type) {
  return guard(__func__, handle, [&](Context& context) {
    require_vectors(context, x, y, Use::product);
    require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op");
    require_value_type(compute_type, "compute_type");
    const size_t types = find_types(kDotTypes, {x->type, y->type, compute_type, compute_type});
    require_array(result, 1, compute_type, "result");
    const bool to_host = context.scalar_mode == SPARSE_SCALARS_HOST;
    if (to_host) require_not_capturing(context);
    const Bytes sum(context, to_host ? info(compute_type).bytes : 0);
    vector::dot(context, types, op == SPARSE_OP_CONJUGATE_TRANSPOSE, *x, y->values, to_host ? sum.data() : result);
    if (to_host) copy_to_host(context.stream, result, sum.data(), sum.size());
  });
}

sparse_status sparse_gather(sparse_handle handle, sparse_dense y, sparse_vector x) {
  return guard(__func__, handle, [&](Context& context) { move(context, vector::Move::gather, x, y); });
}

sparse_status sparse_gather_and_zero(sparse_handle handle, sparse_dense y, sparse_vector x) {
  return guard(__func__, handle, [&](Context& context) { move(context, vector::Move::gather_and_zero, x, y); });
}

sparse_status sparse_scatter(sparse_handle handle, sparse_vector x, sparse_dense y) {
  return guard(__func__, handle, [&](Context& context) { move(context, vector::Move::scatter, x, y); });
}

sparse_status sparse_rotate(sparse_handle handle, const void* c, const void* s, sparse_vector x, sparse_dense y) {
  return guard(__func__, handle, [&](Context& context) {
    require_vectors(context, x, y, Use::update);
    const sparse_type compute_type = compute_type_of(x->type);
    const size_t types = find_types(kFloatTypes, {x->type, x->type, y->type, compute_type});
    require_array(c, 1, compute_type, "c");
    require_array(s, 1, compute_type, "s");
    vector::rotate(context, types, {c, s, context.scalar_mode}, *x, y->values);
  });
}

sparse_status sparse_gemvi(sparse_handle handle, sparse_op op, const void* alpha, sparse_dense a, sparse_vector x,
                           const void* beta, sparse_dense y, sparse_type compute_type) {
  return guard(__func__, handle, [&](Context& context) {
    require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op");
    deref(a, "a").require_single("a");
    require_vectors(context, x, y, Use::product, op == SPARSE_OP_NONE ? a->rows : a->cols);
    const int64_t cols = op == SPARSE_OP_NONE ? a->cols : a->rows;
    require(x->size == cols, "x has ", x->size, " elements, op(A) has ", cols, " columns");
    require(!y->extent().overlaps(a->extent()), "y overlaps A");
    require_value_type(compute_type, "compute_type");
    const Scalars scalars = require_scalars(context, compute_type, alpha, beta);
    vector::gemvi(context, find_types(kUniformTypes, {a->type, x->type, y->type, compute_type}), op, scalars, *a, *x,
                  y->values);
  });
}
