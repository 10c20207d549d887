// cuSPARSE's objects and statuses in C++.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED  // Several baselines have no successor.
#include <cusparse.h>

#include "bench/baselines/cusparse.hpp"

namespace client::bench::cusparse {

struct Unsupported : std::exception {};

void check(cusparseStatus_t status);

/// Adds make() to the contenders, unless cuSPARSE turns out not to support it, which may show only when it is called.
void offer(std::vector<Contender>& contenders, const std::function<Contender()>& make);

int narrow(int64_t size);
cudaDataType data_type(sparse_type type);
cusparseIndexBase_t base_of(sparse_base base);
cusparseOperation_t operation(sparse_op op, sparse_type type);
cusparseDirection_t direction(const Storage& storage);

std::shared_ptr<cusparseContext> make_handle(const device::Stream& stream);
std::shared_ptr<cusparseSpMatDescr> describe(const DeviceMatrix& a);
std::shared_ptr<cusparseDnMatDescr> describe_dense(const DeviceMatrix& a);
std::shared_ptr<cusparseDnMatDescr> describe(const DeviceDense& d);
std::shared_ptr<cusparseDnVecDescr> describe(const DeviceVector& v);
std::shared_ptr<cusparseSpVecDescr> describe(int64_t size, const DeviceArray& indices, const DeviceArray& values,
                                             sparse_base base);

/// A matrix as the typed routines take it. They have only 32-bit indices.
struct Legacy {
  explicit Legacy(const DeviceMatrix& a);

  /// Converts to whichever pointer a typed routine wants.
  struct Pointer {
    const void* address;

    template <class T>
    operator T*() const {
      return static_cast<T*>(const_cast<void*>(address));
    }
  };

  std::shared_ptr<cusparseMatDescr> owner;
  cusparseMatDescr_t descriptor = nullptr;
  sparse_type type;
  int rows;
  int cols;
  int block_rows;
  int block_cols;
  int mb;
  int nb;
  int nnz;
  int ld;
  int* offsets;
  int* row_indices;
  int* indices;
  Pointer values;
};

/// Calls the one of a routine's forms for f32, f64 and optionally c32 and c64 that suits the type.
template <class... Forms>
auto typed(sparse_type type, Forms... forms) {
  return [=](auto... arguments) {
    if (type >= static_cast<int>(sizeof...(forms))) throw Unsupported();
    int form = 0;
    ((form++ == type ? check(forms(arguments...)) : void()), ...);
  };
}

#define REAL_FORMS(type, name) typed(type, cusparseS##name, cusparseD##name)
#define ALL_FORMS(type, name) typed(type, cusparseS##name, cusparseD##name, cusparseC##name, cusparseZ##name)

/// A contender that calls run(buffer), with a buffer of this size made beforehand.
Contender with_buffer(const char* name, size_t bytes, std::function<void(void*)> run);

}  // namespace client::bench::cusparse
