// cuSPARSE's objects and statuses in C++. With BASELINE_IS_HIPSPARSE, these names stand for hipSPARSE's.
#pragma once

#define DISABLE_CUSPARSE_DEPRECATED  // Several baselines have no successor.
#include <cusparse.h>

#include "bench/baselines/cusparse.hpp"

namespace client::bench::cusparse {

/// A function of the library in use, by its name without the prefix. Throws Unsupported if it is missing.
#ifdef BASELINE_IS_HIPSPARSE
inline constexpr bool kIsHipsparse = true;
#define CUSPARSE(name) client::bench::cusparse::find<decltype(hipsparse##name)>("hipsparse" #name)
#else
inline constexpr bool kIsHipsparse = false;
#define CUSPARSE(name) client::bench::cusparse::find<decltype(cusparse##name)>("cusparse" #name)
#endif
/// The same for one that the toolkit's header may lack, with its name in cusparse/recent/api.hpp.
#define RECENT(name, declaration) client::bench::cusparse::find<decltype(compat::recent::declaration)>("cusparse" #name)

template <class Signature>
Signature* find(const char* name) {
  void* address = LibraryInUse::get().library.find(name);
  if (address == nullptr) throw Unsupported();
  return reinterpret_cast<Signature*>(address);
}

/// Whether the library in use has the functions and algorithms that came after 12.6.
bool is_recent();
/// Whether each algorithm competes, or only the default one.
bool tries_all_algorithms(const Settings& settings);

inline constexpr cusparseOperation_t kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;

/// Throws Unsupported, or for any other status but success a BaselineError.
void check(cusparseStatus_t status);

/// Adds make() to the contenders, unless the library does not support it or fails. A failure is reported on standard
/// error, or if it is the drop-in's, thrown.
void offer_untried(std::vector<Contender>& contenders, const std::function<Contender()>& make);
/// The same, but also calls it, since only that may show what the library lacks.
void offer(std::vector<Contender>& contenders, const std::function<Contender()>& make);

/// A routine with its descriptors and buffer made, but not yet analysed.
struct Routine {
  Action analyse;
  Action run;
  size_t bytes = 0;
};

/// Times the analyses of several new routines, and keeps the last.
Contender analysed(std::string name, const std::function<Routine()>& make);

/// A generic product, preprocessed unless the settings say no plan. bind() makes new descriptors and returns
/// invoke(function, last), which calls one of the three functions: they take the same arguments but for the last.
template <class Bind, class Size, class Run>
Contender product(const char* name, const Settings& settings, Bind bind, Size size, Run preprocess, Run run) {
  const auto make = [&] {
    const auto invoke = bind();
    size_t bytes = 0;
    invoke(size, &bytes);
    const std::shared_ptr<void> buffer = device::allocate(bytes);
    return Routine{[=] { invoke(preprocess, buffer.get()); }, [=] { invoke(run, buffer.get()); }, bytes};
  };
  if (settings.plan != PlanMode::none) return analysed(name, make);
  const Routine routine = make();
  return {name, routine.run, 0, static_cast<int64_t>(routine.bytes)};
}

int narrow(int64_t size);
cudaDataType data_type(sparse_type type);
cusparseIndexBase_t base_of(sparse_base base);
cusparseOperation_t operation(sparse_op op, sparse_type type);
cusparseDirection_t direction(const Storage& storage);

std::shared_ptr<cusparseContext> make_handle(const device::Stream& stream);
std::shared_ptr<cusparseSpMatDescr> describe(const DeviceMatrix& a);
/// A batch of `count`, for which a matrix that is not a batch itself is repeated.
std::shared_ptr<cusparseSpMatDescr> describe_batch(const DeviceMatrix& a, int64_t count);
std::shared_ptr<cusparseDnMatDescr> describe_dense(const DeviceMatrix& a);
std::shared_ptr<cusparseDnMatDescr> describe(const DeviceDense& d);
std::shared_ptr<cusparseDnVecDescr> describe(const DeviceArray& v);
std::shared_ptr<cusparseSpVecDescr> describe(int64_t size, const DeviceArray& indices, const DeviceArray& values,
                                             sparse_base base);

/// A matrix as the typed routines take it. They have only 32-bit indices.
struct Legacy {
  explicit Legacy(const DeviceMatrix& a);

  bool has_whole_square_blocks() const;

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

#define REAL_FORMS(type, name) typed(type, CUSPARSE(S##name), CUSPARSE(D##name))
#define ALL_FORMS(type, name) typed(type, CUSPARSE(S##name), CUSPARSE(D##name), CUSPARSE(C##name), CUSPARSE(Z##name))

/// A contender that calls run(buffer), with a buffer of this size made beforehand.
Contender with_buffer(const char* name, size_t bytes, std::function<void(void*)> run);

}  // namespace client::bench::cusparse
