// The vendor's handle, and the two protocols that live in it: the caller's buffer, and results made in two calls.
#pragma once

#include <functional>

#include "translate/descriptors.hpp"

namespace compat {

/// An operation whose result is sparse.
struct Maker {
  std::function<sparse_status(sparse_matrix result, sparse_plan*)> plan;
  std::function<sparse_status(sparse_matrix result, uint32_t flags, sparse_plan)> run;
  /// The values that decide the result's pattern, if any do.
  const void* deciding_values = nullptr;
};

class Handle {
 public:
  sparse_handle get() const { return handle_.get(); }
  void* stream() const;
  bool has_device_scalars() const;

  /// From the device. Waits for the stream.
  template <class T>
  T read(const T* from) const {
    T value{};
    runtime::copy(stream(), &value, &deref(from), sizeof(T));
    runtime::wait_for(stream());
    return value;
  }

  // To and from wherever the pointer mode says.
  template <class T>
  T read_scalar(const T* from) const {
    return has_device_scalars() ? read(from) : deref(from);
  }
  void write_scalar(int* to, int64_t value) const;

  /// The first of two calls: writes the result's offsets, if it has any, and gives its entries or blocks.
  int64_t count(const SparseMatrix& result, const Maker& maker);
  /// The second writes it all, into arrays that the caller has made large enough. It does not need the first, but takes
  /// over its plan.
  void fill(SparseMatrix result, const Maker& maker);
  /// For a first call that is not told the type of the second.
  sparse_type likely_type() const { return likely_type_; }

 private:
  Owner<sparse_handle_s, sparse_handle_destroy> handle_ = own<decltype(handle_)>(sparse_handle_create);
  Plan counted_;
  const void* counted_values_ = nullptr;
  sparse_type likely_type_ = SPARSE_F64;
};

/// While it lives, the handle has this scalar mode.
class ScalarsIn {
 public:
  ScalarsIn(const Handle& handle, sparse_scalar_mode mode) : handle_(handle.get()) {
    check(sparse_handle_get_scalar_mode(handle_, &before_));
    check(sparse_handle_set_scalar_mode(handle_, mode));
  }
  ScalarsIn(const ScalarsIn&) = delete;
  ScalarsIn& operator=(const ScalarsIn&) = delete;
  ~ScalarsIn() { sparse_handle_set_scalar_mode(handle_, before_); }

 private:
  sparse_handle handle_;
  sparse_scalar_mode before_{};
};

/// While it lives, the library takes its scratch from the caller's buffer; or from its own pool, if that is null.
class Scratch {
 public:
  Scratch(const Handle& handle, void* buffer);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Null if there is no buffer.
  void* take(size_t bytes);

  /// The buffer that call(scratch) needs. It runs dry, so its arrays should be placeholders.
  static size_t measure(const Handle& handle, const std::function<void(Scratch&)>& call);

 private:
  sparse_handle handle_;
  uintptr_t next_;
};

/// Addresses for a size query, whose own may be null or all the same. They are aligned, apart, and never read.
class Placeholders {
 public:
  void* next();
  DenseMatrix operator()(DenseMatrix a);
  SparseVector operator()(SparseVector x);
  SparseMatrix operator()(SparseMatrix a);
  /// A zero of any type.
  static const void* scalar();

 private:
  uintptr_t count_ = 0;
};

}  // namespace compat

struct API(Context) : compat::Handle {};
