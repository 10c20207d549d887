// What every function promises, whatever it computes.
#include "tests/api/calls.hpp"

#include <malloc.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include "common/device_dense.hpp"
#include "tests/harness/patterns.hpp"

#ifdef __SANITIZE_ADDRESS__
extern "C" size_t __sanitizer_get_current_allocated_bytes();  // g++ ships no header for it.
#endif

namespace client::test {
namespace {

TEST(Api, EveryFunctionThatCanFailHasACall) {
  const Calls calls;
  std::ifstream exports(std::filesystem::read_symlink("/proc/self/exe").replace_filename("exports.txt"));
  std::string without;
  for (std::string name; exports >> name;) {
    const bool has_call = std::ranges::find(calls.all(), name, &Call::name) != calls.all().end();
    if (!has_call && !name.ends_with("_destroy")) without += name + ' ';
  }
  EXPECT_EQ(without,
            "sparse_handle_set_allocator sparse_kernel_name sparse_last_error sparse_operation_name sparse_status_name "
            "sparse_type_name sparse_version ");
}

TEST(Api, EachBadArgumentIsRefusedAndNothingIsWritten) {
  Calls calls;
  for (const Call& call : calls.all()) {
    const std::string before = calls.outputs();
    for (const int place : call.spoilable) {
      const sparse_status status = calls.make(call, place);
      EXPECT_TRUE(refused(status, SPARSE_ERROR_INVALID_ARGUMENT, call.name + ": "))
          << call.name << ", argument " << place;
    }
    EXPECT_TRUE(calls.outputs() == before) << call.name;
    EXPECT_EQ(calls.make(call), SPARSE_SUCCESS) << sparse_last_error();
  }
}

TEST(Api, EachAllocationMayFail) {
  CountingAllocator allocator;
  Calls calls;
  allocator.attach(calls.handle());
  int failures = 0;
  for (const Call& call : calls.all()) {
    for (allocator.failing_allocation = 0;; ++allocator.failing_allocation, ++failures) {
      allocator.allocations = 0;
      const sparse_status status = calls.make(call);
      EXPECT_EQ(allocator.live_bytes(), 0U) << call.name;
      if (allocator.allocations <= allocator.failing_allocation) {
        EXPECT_EQ(status, SPARSE_SUCCESS) << sparse_last_error();
        break;
      }
      if (call.name == "sparse_sddmm" || call.name == "sparse_axpby") {  // Their scratch is optional.
        EXPECT_EQ(status, SPARSE_SUCCESS) << sparse_last_error();
      } else {
        EXPECT_TRUE(refused(status, SPARSE_ERROR_OUT_OF_MEMORY, " bytes")) << call.name;
      }
    }
  }
  EXPECT_GT(failures, 100);
}

/// Every call in turn, on a new handle and stream.
std::string outputs_of_all() {
  Calls calls;
  for (const Call& call : calls.all()) EXPECT_EQ(calls.make(call), SPARSE_SUCCESS) << sparse_last_error();
  return calls.outputs();
}

int64_t bytes_in_use() {
  if (device::info().is_gpu()) return -static_cast<int64_t>(device::free_bytes());
#ifdef __SANITIZE_ADDRESS__
  return static_cast<int64_t>(__sanitizer_get_current_allocated_bytes());
#else
  const auto heap = mallinfo2();
  return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
#endif
}

TEST(ApiSoak, MemoryGoesBackOnceAPlanIsGone) {
  const int64_t kept = device::info().is_gpu() ? 64 << 20 : 0;  // By the pool.
  const int64_t rows = (1 << 20) + kept / 16;
  const DeviceMatrix a(with_lengths(rows, {rows}), constant_values(SPARSE_F64, rows, 1), SPARSE_F64);
  const DeviceDense b(SPARSE_F64, {rows, 8}, constant_values(SPARSE_F64, 8 * rows, 1));
  const DeviceDense c(SPARSE_F64, {1, 8}, constant_values(SPARSE_F64, 8, 1));
  const device::Stream stream;
  sparse_plan with_copy_of_b = nullptr;
  const Handle handle = make_handle(stream);
  check(sparse_spmm_plan(handle.get(), SPARSE_OP_NONE, SPARSE_OP_NONE, a.descriptor.get(), b.get(), c.get(), SPARSE_F64,
                         0, &with_copy_of_b));
  const int64_t with_plan = bytes_in_use();
  check(sparse_plan_destroy(with_copy_of_b));
  device::synchronize();
  EXPECT_LE(bytes_in_use(), with_plan - b.array().bytes() + kept);
}

int64_t live_threads() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

TEST(ApiSoak, EightThreadsGetTheSameBitsAndMemoryDoesNotGrow) {
  const std::string expected = outputs_of_all();
  const int64_t at_rest = live_threads();
  const auto run_threads = [&] {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) thread = std::jthread([&] { EXPECT_TRUE(outputs_of_all() == expected); });
    threads.clear();
    // A thread's OpenMP workers end after it does, and on the host target hold their fibers' stacks until then.
    for (int i = 0; i < 10'000 && !device::info().is_gpu() && live_threads() > at_rest; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  run_threads();
  const int64_t before = bytes_in_use();
  const char* seconds = std::getenv("SPARSE_SOAK_SECONDS");
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds != nullptr ? std::stoi(seconds) : 0);
  do {
    run_threads();
  } while (std::chrono::steady_clock::now() < end && !HasFailure());
  EXPECT_LE(bytes_in_use() - before, device::info().is_gpu() ? 16 << 20 : 64 << 10);
}

}  // namespace
}  // namespace client::test
