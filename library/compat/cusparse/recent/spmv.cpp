// SpMVGeneric and SpMVOp: z = alpha op(A) x + beta y. If z is not y, y is copied to z, which is then updated in place.
#include <cstring>

#include "cusparse/recent/api.hpp"
#include "translate/products.hpp"

namespace compat::recent {

struct SpmvOptions {
  Op op = CUSPARSE_OPERATION_NON_TRANSPOSE;
  int algorithm = CUSPARSE_SPMV_ALG_DEFAULT;
  void* buffer = nullptr;
};

struct SpmvAnalysis {
  Product product;
  /// The descriptor from which each call takes its values pointer, while it lives. Null for kFixedValuesAlgorithm.
  std::weak_ptr<const SparseMatrix> followed;
  void* buffer;
  std::shared_ptr<Plan> plan;  ///< Empty if the pool had no room.
};

struct SpmvPlan : SpmvAnalysis {};

namespace {

constexpr int kFixedValuesAlgorithm = 2;

void* parameter_of(SpmvOptions* options, int parameter, const void* data, size_t bytes) {
  require(parameter >= kOpParameter && parameter <= kBufferParameter, "unknown parameter");
  require(data != nullptr && bytes == (parameter == kBufferParameter ? sizeof(void*) : sizeof(int)),
          "the parameter is null or has another size");
  void* const places[] = {&deref(options).op, &options->algorithm, static_cast<void*>(&options->buffer)};
  return places[parameter];
}

Product product_of(const void* alpha, Input a, InputVector x, const void* beta, OutputVector z, cudaDataType compute,
                   const SpmvOptions* options) {
  return Product::spmv(deref(options).op, alpha, deref(a), deref(x), beta, deref(z), compute, options->algorithm);
}

/// Copies y to z. A dry run validates the arguments first, so that a refused call writes nothing.
void start_from(Handle handle, const Product& p, InputVector y) {
  const DenseMatrix& z = p.second;
  const Call call(handle);
  if (call.is_zero(p.beta, p.compute) || deref(y).values == z.values) return;
  require(y->rows == z.rows && y->type == z.type, "y and z have different sizes or types");
  p.scratch_bytes(handle);
  call.copy(const_cast<void*>(z.values), y->values, z.span_bytes());
}

}  // namespace

Status create_options(SpmvOptions** options) { return create("cusparseSpMV_createDescr", options); }
Status destroy_options(SpmvOptions* options) { return destroy("cusparseSpMV_destroyDescr", options); }

Status set_parameter(SpmvOptions* options, int parameter, void* data, size_t bytes) {
  return guard("cusparseSpMVDescrSetParam",
               [&] { std::memcpy(parameter_of(options, parameter, data, bytes), data, bytes); });
}

Status get_parameter(SpmvOptions* options, int parameter, void* data, size_t bytes) {
  return guard("cusparseSpMVDescrGetParam",
               [&] { std::memcpy(data, parameter_of(options, parameter, data, bytes), bytes); });
}

Status spmv_bytes(Handle handle, const void* alpha, Input a, InputVector x, const void* beta, InputVector,
                  OutputVector z, cudaDataType compute, SpmvOptions* options, size_t* bytes) {
  return guard("cusparseSpMVGeneric_bufferSize",
               [&] { deref(bytes) = product_of(alpha, a, x, beta, z, compute, options).scratch_bytes(handle); });
}

Status preprocess_spmv(Handle handle, const void* alpha, Input a, InputVector x, const void* beta, InputVector,
                       OutputVector z, cudaDataType compute, SpmvOptions* options) {
  return guard("cusparseSpMVGeneric_preprocess",
               [&] { product_of(alpha, a, x, beta, z, compute, options).preprocess(handle, *a, options->buffer); });
}

Status spmv(Handle handle, const void* alpha, Input a, InputVector x, const void* beta, InputVector y, OutputVector z,
            cudaDataType compute, SpmvOptions* options) {
  return guard("cusparseSpMVGeneric", [&] {
    const Product product = product_of(alpha, a, x, beta, z, compute, options);
    start_from(handle, product, y);
    product.multiply(handle, *a, options->buffer);
  });
}

Status analysis_bytes(Handle handle, Op op, Input a, InputVector x, OutputVector, OutputVector z, cudaDataType compute,
                      int, size_t* bytes) {
  return guard("cusparseSpMVOp_bufferSize", [&] {
    const SpmvOptions options{op};
    deref(bytes) = product_of(nullptr, a, x, nullptr, z, compute, &options).scratch_bytes(handle);
  });
}

Status create_analysis(Handle handle, SpmvAnalysis** analysis, Op op, Input a, InputVector x, OutputVector,
                       OutputVector z, cudaDataType compute, int algorithm, void* buffer) {
  return guard("cusparseSpMVOp_createDescr", [&] {
    SpmvAnalysis*& result = deref(analysis);
    const SpmvOptions options{op};
    const Product product = product_of(nullptr, a, x, nullptr, z, compute, &options);
    sparse_plan made = nullptr;
    succeeds_unless(SPARSE_ERROR_OUT_OF_MEMORY, product.plan(handle, &made));
    const auto plan = std::make_shared<Plan>(made);
    result = new SpmvAnalysis{product, algorithm == kFixedValuesAlgorithm ? nullptr : a->self, buffer, plan};
  });
}

Status destroy_analysis(SpmvAnalysis* analysis) { return destroy("cusparseSpMVOp_destroyDescr", analysis); }

Status create_plan(Handle, SpmvAnalysis* analysis, SpmvPlan** plan, const void* epilogue, size_t) {
  return guard("cusparseSpMVOp_createPlan", [&] {
    SpmvPlan*& result = deref(plan);
    if (epilogue != nullptr)
      throw Failure("an epilogue would have to be linked at run time", CUSPARSE_STATUS_NOT_SUPPORTED);
    result = new SpmvPlan{deref(analysis)};
  });
}

Status destroy_plan(SpmvPlan* plan) { return destroy("cusparseSpMVOp_destroyPlan", plan); }

Status set_epilogue_data(Handle, SpmvPlan*, const char*, void*, size_t) {
  return guard("cusparseSpMVOp_setGlobalUserData",
               [] { throw Failure("the plan has no epilogue, and so no such data"); });
}

Status planned_spmv(Handle handle, SpmvPlan* plan, const void* alpha, const void* beta, InputVector x, InputVector y,
                    OutputVector z) {
  return guard("cusparseSpMVOp", [&] {
    Product product = deref(plan).product;
    product.alpha = alpha;
    product.beta = beta;
    product.first = deref(x);
    product.second = deref(z);
    if (const auto a = plan->followed.lock()) product.sparse.values = a->values;
    start_from(handle, product, y);
    product.run(handle, Buffer::as_measured(plan->buffer), *plan->plan);
  });
}

}  // namespace compat::recent
