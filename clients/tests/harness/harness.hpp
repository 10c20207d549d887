// What the tests of every operation share: the modes a call can be made in, and checks of statuses and memory.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/operands.hpp"
#include "common/random.hpp"
#include "core/types.hpp"

namespace client::test {

inline constexpr sparse_op kOps[] = {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE, SPARSE_OP_CONJUGATE_TRANSPOSE};

enum class Planning { none, live, constant };
inline constexpr Planning kPlannings[] = {Planning::none, Planning::live, Planning::constant};

/// The choices that must not change a result.
struct Mode {
  IndexFormat format{};
  bool device_scalars = false;
  bool misaligned = false;
  bool graph = false;

  static constexpr int kCount = 48;
  /// Every combination once, as i runs to kCount.
  static Mode number(int64_t i);
  std::string name() const;
};

/// An operation's type table, for INSTANTIATE_TEST_SUITE_P.
std::vector<Types> types_in(std::span<const sparse::TypeCombination> table);
std::string test_name(const Types& types);

/// Values of a type, from a list.
Values values_of(sparse_type type, const std::vector<Number>& list);
std::vector<Number> list_of(const Values& values);

/// Whether a call failed with this status and a message that holds `text`.
testing::AssertionResult refused(sparse_status status, sparse_status expected, std::string_view text);

/// The names of an operation's kernels, for sparse_handle_set_kernel.
std::vector<std::string> kernels_of(const char* operation);
/// Forces a kernel, unless it is null.
void force(const Handle& handle, const char* operation, const char* kernel);
/// The device as the library sees it.
const sparse_device_info& device_info();

/// A scalar argument, wherever the mode wants it.
class Scalar {
 public:
  Scalar(sparse_type type, Number value, const Mode& mode);

  const void* get() const { return device_.size() > 0 ? device_.data() : host_.data(); }
  Number value() const { return value_[0]; }

 private:
  Values value_;
  Array<std::byte> host_;
  DeviceArray device_;
};

/// An allocator that hands out junk, keeps account, and can be told to fail.
class CountingAllocator {
 public:
  void attach(const Handle& handle);

  int64_t allocations = 0;
  int64_t failing_allocation = -1;
  size_t peak_bytes = 0;
  std::set<void*> release_streams;
  size_t live_bytes() const;

 private:
  struct Block {
    size_t bytes;
    device::Memory memory;
  };

  void* allocate(size_t bytes);
  void release(void* memory, size_t bytes, void* stream);

  std::map<void*, Block> blocks_;
};

}  // namespace client::test
