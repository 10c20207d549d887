// Where memory comes from, and how long it lives.
#include "common/device_dense.hpp"
#include "platform/cuda/capability.hpp"
#include "tests/harness/formats.hpp"

namespace client::test {
namespace {

constexpr float kScalars[] = {1, 0};

/// A transposed product of 16-bit values, which needs scratch for its sums with no plan, and memory with one.
class ApiMemory : public testing::Test {
 protected:
  Plan plan() const { return plan_spmv(handle, SPARSE_OP_TRANSPOSE, a, x, y, SPARSE_F32); }

  sparse_status multiply(sparse_plan with) const {
    return sparse_spmv(handle.get(), SPARSE_OP_TRANSPOSE, kScalars, a.descriptor.get(), x.descriptor.get(),
                       kScalars + 1, y.descriptor.get(), SPARSE_F32, with);
  }

  /// And clears y.
  std::vector<Number> result() const {
    const Values values = y.read();
    y.fill(0);
    return list_of(values);
  }

  /// Makes the pool hand out whatever has been released, and fills that with something else.
  void reuse_memory() const {
    const DeviceMatrix other(with_lengths(70, std::vector<int64_t>(100, 9)), small_values(SPARSE_F16, 900), SPARSE_F16);
    for (int i = 0; i < 4; ++i) plan_spmv(handle, SPARSE_OP_TRANSPOSE, other, x, y, SPARSE_F32);
  }

  device::Stream stream;
  Handle handle = make_handle(stream);
  DeviceMatrix a{with_lengths(70, std::vector<int64_t>(100, 8)), small_values(SPARSE_F16, 800), SPARSE_F16};
  DeviceVector x{SPARSE_F16, small_values(SPARSE_F16, 100)};
  DeviceVector y{SPARSE_F16, small_values(SPARSE_F16, 70)};
  std::vector<Number> expected = (check(multiply(nullptr)), result());
};

TEST_F(ApiMemory, AGraphOutlivesItsPlan) {
  Plan kept = plan();
  const auto replay = stream.capture([&] { check(multiply(kept.get())); });
  kept.reset();
  reuse_memory();
  replay();
  EXPECT_EQ(result(), expected);
}

TEST_F(ApiMemory, APlanMayBeDestroyedDuringACapture) {
  Plan used = plan();
  Plan unused = plan();
  const auto replay = stream.capture([&] {
    check(multiply(used.get()));
    used.reset();
    check(sparse_plan_destroy_in_stream(handle.get(), unused.release()));
  });
  handle = make_handle(stream);
  reuse_memory();
  replay();
  EXPECT_EQ(result(), expected);
}

TEST_F(ApiMemory, DestroyingAPlanNeitherWaitsNorDisturbsItsLastCall) {
  Plan kept = plan();
  EXPECT_TRUE(stream.hold_during(
      [&] {
        check(multiply(kept.get()));
        kept.reset();
      },
      5));
  EXPECT_EQ(result(), expected);
}

TEST_F(ApiMemory, AWorkspaceOfTheSizeThatADryRunGivesIsEnough) {
  CountingAllocator allocator;
  allocator.attach(handle);
  size_t bytes = 0;
  check(sparse_handle_set_workspace(handle.get(), &bytes, SIZE_MAX / 2));
  check(sparse_handle_set_dry_run(handle.get(), 1));
  check(multiply(nullptr));
  check(sparse_handle_get_workspace_needed(handle.get(), &bytes));
  check(sparse_handle_set_dry_run(handle.get(), 0));

  const DeviceArray memory(SPARSE_I8, static_cast<int64_t>(bytes), {.misaligned = true, .guarded = true});
  check(sparse_handle_set_workspace(handle.get(), memory.data(), bytes));
  stream.capture([&] { check(multiply(nullptr)); })();
  EXPECT_EQ(result(), expected);
  EXPECT_EQ(allocator.allocations, 0);
  EXPECT_TRUE(memory.guards_intact());

  check(sparse_handle_set_workspace(handle.get(), memory.data(), bytes - 1));
  stream.capture(
      [&] { EXPECT_TRUE(refused(multiply(nullptr), SPARSE_ERROR_OUT_OF_MEMORY, "the workspace has no room")); });
  check(multiply(nullptr));
  EXPECT_EQ(result(), expected);
  EXPECT_EQ(allocator.allocations, 1);
}

TEST_F(ApiMemory, ACloneHasItsOwnSettings) {
  check(sparse_handle_set_scalar_mode(handle.get(), SPARSE_SCALARS_DEVICE));
  sparse_handle made = nullptr;
  check(sparse_handle_clone(handle.get(), &made));
  const Handle clone(made);
  check(sparse_handle_set_scalar_mode(handle.get(), SPARSE_SCALARS_HOST));
  sparse_scalar_mode mode{};
  void* its_stream = nullptr;
  check(sparse_handle_get_scalar_mode(made, &mode));
  check(sparse_handle_get_stream(made, &its_stream));
  EXPECT_EQ(mode, SPARSE_SCALARS_DEVICE);
  EXPECT_EQ(its_stream, stream.get());
}

TEST(ApiDevice, AGpuThatCannotRunTheKernelsIsNamed) {
  const auto message = [](int major, int minor, bool has_code) -> std::string {
    try {
      sparse::require_capability(major, minor, has_code);
    } catch (const sparse::Error& error) {
      return error.status == SPARSE_ERROR_NOT_SUPPORTED ? error.what() : "another status";
    }
    return "";
  };
  EXPECT_EQ(message(7, 5, false), "this GPU has compute capability 7.5, and libsparse needs 8.0 or later");
  EXPECT_TRUE(message(8, 6, false).ends_with("build with CUDAARCHS=86"));
  EXPECT_EQ(message(8, 0, true), "");
}

}  // namespace
}  // namespace client::test
