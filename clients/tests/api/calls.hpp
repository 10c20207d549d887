// One valid call of every public function that can fail, from which the tests of the whole API are derived.
#pragma once

#include <functional>

#include "common/device_dense.hpp"
#include "tests/harness/harness.hpp"

namespace client::test {

struct Call {
  static constexpr int kAsGiven = -1;

  std::string name;
  /// The arguments that have a value which must be refused: null, negative, or outside an enumeration or the flags.
  std::vector<int> spoilable;
  /// Makes the call with that value in one place, or kAsGiven.
  std::function<sparse_status(int spoiled)> run;
};

/// A handle and a stream, small operands, and the calls on them.
class Calls {
 public:
  Calls();
  Calls(const Calls&) = delete;
  Calls& operator=(const Calls&) = delete;

  const std::vector<Call>& all() const { return calls_; }
  const Handle& handle() const { return handle_; }

  /// Makes a call, and destroys any object that it made.
  sparse_status make(const Call& call, int spoiled = Call::kAsGiven);
  /// The bytes of every array that a call writes.
  std::string outputs() const;

 private:
  static constexpr int64_t kSize = 64;

  void add_descriptors();
  void add_products();
  void add_solvers();
  void add_conversions();
  void add_vectors();
  void add_structured();

  std::vector<Call> calls_;
  device::Stream stream_;
  Handle handle_ = make_handle(stream_);
  Pattern pattern_;

  // Only read.
  DeviceMatrix a_, triangle_;
  DeviceVector x_;
  DeviceDense b_;
  DeviceArray identity_;
  // Written.
  DeviceMatrix sampled_, blocks_, result_;
  DeviceVector y_;
  DeviceDense c_, halves_, product_;
  DeviceSparseVector sparse_;
  DeviceArray indices_;
  // Only described.
  DeviceMatrix spare_matrix_;
  DeviceVector spare_dense_;

  Plan product_plan_, solve_plan_, banded_plan_, convert_plan_;
  sparse::Structured compressed_;
  sparse::Memory memory_{handle_, 64};

  /// Where calls leave their answers.
  struct Answers {
    sparse_handle handle;
    sparse_matrix matrix;
    sparse_dense dense;
    sparse_vector vector;
    sparse_plan plan;
    sparse_structured structured;
    sparse_memory memory;
    void* address;
    void* stream;
    sparse_scalar_mode mode;
    sparse_sizes sizes;
    int64_t count;
    size_t bytes;
    const char* name;
    float sum;
  } out_{};
};

}  // namespace client::test
