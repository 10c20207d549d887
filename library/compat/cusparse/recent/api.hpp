// The 27 functions added to cuSPARSE after 12.6, as 12.9 declares them. The toolkit's header may declare all, some or
// none. To avoid conflicts, they have other C++ names here, and asm labels give them cuSPARSE's symbols. Their new
// enumerations are passed as ints.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

#define EXPORTED_AS(name) __asm__("cusparse" #name)

namespace compat::recent {

using Status = cusparseStatus_t;
using Handle = cusparseHandle_t;
using Op = cusparseOperation_t;
using Input = cusparseConstSpMatDescr_t;
using Output = cusparseSpMatDescr_t;
using InputVector = cusparseConstDnVecDescr_t;
using OutputVector = cusparseDnVecDescr_t;

// Matrices

/// A matrix's arrays, in the order of its Create function. COO's first is the row indices; Blocked ELL has only two.
struct Pointers {
  cusparseFormat_t format;
  void* arrays[8];
};
/// Its sizes, in that order too. BSR's are in blocks.
struct Sizes {
  cusparseFormat_t format;
  int64_t sizes[8];
};

Status get_sizes(Input matrix, Sizes* sizes) EXPORTED_AS(SpMatGetSizes);
Status get_pointers(Output matrix, Pointers* pointers) EXPORTED_AS(SpMatGetPointers);
Status set_pointers(Output matrix, const Pointers* pointers) EXPORTED_AS(SpMatSetPointers);

// B = op(A)

struct Conversion;

Status create_conversion(Conversion** conversion) EXPORTED_AS(SpMatConvertDescrCreate);
Status destroy_conversion(Conversion* conversion) EXPORTED_AS(SpMatConvertDescrDestroy);
Status conversion_bytes(Handle handle, Op op, Input a, Output b, cusparseAction_t action, int algorithm,
                        Conversion* conversion, size_t* bytes) EXPORTED_AS(SpMatConvert_bufferSize);
Status analyse_conversion(Handle handle, Op op, Input a, Output b, cusparseAction_t action, int algorithm,
                          Conversion* conversion, void* buffer) EXPORTED_AS(SpMatConvert_analysis);
Status convert(Handle handle, Op op, Input a, Output b, cusparseAction_t action, int algorithm, Conversion* conversion,
               void* buffer) EXPORTED_AS(SpMatConvert);

// C = alpha op(A) + beta op(B)

struct Sum;

Status create_sum(Sum** sum) EXPORTED_AS(SpGEAM_createDescr);
Status destroy_sum(Sum* sum) EXPORTED_AS(SpGEAM_destroyDescr);
Status size_sum(Handle handle, Op op_a, Op op_b, const void* alpha, Output a, const void* beta, Output b, Output c,
                cudaDataType compute, int algorithm, Sum* sum, size_t* bytes) EXPORTED_AS(SpGEAM_bufferSize);
Status count_entries(Handle handle, Op op_a, Op op_b, const void* alpha, Output a, const void* beta, Output b, Output c,
                     cudaDataType compute, int algorithm, Sum* sum, void* buffer) EXPORTED_AS(SpGEAM_nnz);
Status add(Handle handle, Op op_a, Op op_b, const void* alpha, Output a, const void* beta, Output b, Output c,
           cudaDataType compute, int algorithm, Sum* sum, void* buffer) EXPORTED_AS(SpGEAM);

// z = alpha op(A) x + beta y, with its options in a descriptor

struct SpmvOptions;
enum SpmvParameter : int { kOpParameter, kAlgorithmParameter, kBufferParameter };

Status create_options(SpmvOptions** options) EXPORTED_AS(SpMV_createDescr);
Status destroy_options(SpmvOptions* options) EXPORTED_AS(SpMV_destroyDescr);
Status set_parameter(SpmvOptions* options, int parameter, void* data, size_t bytes) EXPORTED_AS(SpMVDescrSetParam);
Status get_parameter(SpmvOptions* options, int parameter, void* data, size_t bytes) EXPORTED_AS(SpMVDescrGetParam);
Status spmv_bytes(Handle handle, const void* alpha, Input a, InputVector x, const void* beta, InputVector y,
                  OutputVector z, cudaDataType compute, SpmvOptions* options, size_t* bytes)
    EXPORTED_AS(SpMVGeneric_bufferSize);
Status preprocess_spmv(Handle handle, const void* alpha, Input a, InputVector x, const void* beta, InputVector y,
                       OutputVector z, cudaDataType compute, SpmvOptions* options) EXPORTED_AS(SpMVGeneric_preprocess);
Status spmv(Handle handle, const void* alpha, Input a, InputVector x, const void* beta, InputVector y, OutputVector z,
            cudaDataType compute, SpmvOptions* options) EXPORTED_AS(SpMVGeneric);

// SpMVOp: the same product, with an analysis of A and then a plan, which may add an epilogue

struct SpmvAnalysis;
struct SpmvPlan;

Status analysis_bytes(Handle handle, Op op, Input a, InputVector x, OutputVector y, OutputVector z,
                      cudaDataType compute, int algorithm, size_t* bytes) EXPORTED_AS(SpMVOp_bufferSize);
Status create_analysis(Handle handle, SpmvAnalysis** analysis, Op op, Input a, InputVector x, OutputVector y,
                       OutputVector z, cudaDataType compute, int algorithm, void* buffer)
    EXPORTED_AS(SpMVOp_createDescr);
Status destroy_analysis(SpmvAnalysis* analysis) EXPORTED_AS(SpMVOp_destroyDescr);
Status create_plan(Handle handle, SpmvAnalysis* analysis, SpmvPlan** plan, const void* epilogue, size_t bytes)
    EXPORTED_AS(SpMVOp_createPlan);
Status destroy_plan(SpmvPlan* plan) EXPORTED_AS(SpMVOp_destroyPlan);
Status set_epilogue_data(Handle handle, SpmvPlan* plan, const char* name, void* data, size_t bytes)
    EXPORTED_AS(SpMVOp_setGlobalUserData);
Status planned_spmv(Handle handle, SpmvPlan* plan, const void* alpha, const void* beta, InputVector x, InputVector y,
                    OutputVector z) EXPORTED_AS(SpMVOp);

}  // namespace compat::recent
