// Owners, descriptors, handles and plans, and where the memory of a result comes from and goes.
#include <algorithm>
#include <map>

#include "tests/cpp/fixture.hpp"

namespace client::test {
namespace {

static_assert(!std::is_copy_constructible_v<sparse::AnyMatrix> && std::is_nothrow_move_assignable_v<sparse::AnyMatrix>);
static_assert(!std::is_constructible_v<sparse::Plan, sparse::Plan&>);
static_assert(!std::is_constructible_v<sparse::AnyDense, sparse::Dense<float>&>);

/// Keeps account of what it has handed out.
struct Allocator {
  std::map<void*, device::Memory> live;
  void* released_in = nullptr;
  int until_failure = -1;

  sparse_allocator callbacks{[](void* self, size_t bytes, void*) -> void* {
                               auto& allocator = *static_cast<Allocator*>(self);
                               if (allocator.until_failure-- == 0) return nullptr;
                               device::Memory memory = device::allocate(bytes);
                               void* address = memory.get();
                               allocator.live.emplace(address, std::move(memory));
                               return address;
                             },
                             [](void* self, void* memory, size_t, void* stream) {
                               auto& allocator = *static_cast<Allocator*>(self);
                               allocator.released_in = stream;
                               EXPECT_EQ(allocator.live.erase(memory), 1U);
                             },
                             this};
};

class CppObjects : public Cpp {
 protected:
  const Floats elements{2, 0, 3, 4};
  const Floats square{4, 0, 18, 16};
  const sparse::Matrix<float> a = matrix(2, 2, elements);
  const sparse::Dense<float> x = vector({1, 2});
  const sparse::Dense<float> y = vector({0, 0});
  Allocator allocator;
};

TEST_F(CppObjects, UntypedOwnersMixWithTheCFunctions) {
  sparse::AnyDense b(sparse_dense_create_vector, 2, x.values(), SPARSE_F32);
  sparse::check(sparse_matrix_set_structure(a, SPARSE_TRIANGULAR, SPARSE_LOWER));
  const sparse::Plan plan(sparse_triangular_solve_plan, handle, kNone, a, nullptr);
  sparse::triangular_solve(handle, 8, a, b, y, plan);
  EXPECT_EQ(download(y), (Floats{4, 1}));

  sparse_dense raw = b.get();
  sparse::AnyDense other(b.release());
  EXPECT_FALSE(b);
  EXPECT_EQ(other.get(), raw);
  b.reset(other.release());
  EXPECT_EQ(b.info().rows, 2);
  b.reset();
  EXPECT_EQ(b, nullptr);
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_ARGUMENT, "size is -1", [] { sparse::Dense<float>(-1, nullptr); }));
}

TEST_F(CppObjects, DescribesEveryFormat) {
  const auto* offsets = upload<const size_t>({0, 1, 3});
  const auto* rows = upload<const unsigned>({0, 1, 1});
  const auto* columns = upload<const unsigned>({0, 0, 1});
  const float* values = a.values();
  const int* slots = upload<int>({0, 0, -1, 1});
  const float* padded = upload({2, 3, 0, 4});
  const int* first = upload<int>({0, 1});
  EXPECT_EQ(elements_of(sparse::csr(2, 2, 3, offsets, columns, values)), elements);
  EXPECT_EQ(elements_of(sparse::csc(2, 2, 3, offsets, columns, values)), (Floats{2, 3, 0, 4}));
  EXPECT_EQ(elements_of(sparse::coo(2, 2, 3, rows, columns, values)), elements);
  EXPECT_EQ(elements_of(sparse::coo_pairs(2, 2, 3, upload<long long>({1, 1, 2, 1, 2, 2}), values, SPARSE_BASE_ONE)),
            elements);
  EXPECT_EQ(elements_of(sparse::ell(2, 2, 2, slots, padded)), elements);
  EXPECT_EQ(elements_of(sparse::sliced_ell(2, 2, 2, 4, upload<int>({0, 4}), slots, padded)), elements);
  EXPECT_EQ(elements_of(sparse::hyb(2, 2, 1, 1, rows + 1, columns, values)), elements);
  EXPECT_EQ(elements_of(sparse::bsr(2, 2, 1, 2, 2, SPARSE_ORDER_COLUMN, first, first, padded)), elements);
  EXPECT_EQ(elements_of(sparse::blocked_ell(2, 2, 2, 1, first, upload(elements))), elements);
  EXPECT_TRUE(throws(SPARSE_ERROR_INVALID_MATRIX, "sparse_matrix_check",
                     [&] { sparse::check_indices(handle, sparse::csr(2, 1, 3, offsets, columns, values)); }));
}

TEST_F(CppObjects, Batches) {
  a.set_values(upload({2, 3, 4, 1, 1, 1}));
  a.set_batch(2, 0, 0, 3);
  y.set_values(upload(Floats(4)));
  y.set_batch(2, 2);
  sparse::spmv(handle, 1, a, x, 0, y);
  EXPECT_EQ(download(y.values(), 4), (Floats{2, 11, 1, 3}));
}

TEST_F(CppObjects, APlanKeepsValuesThatAreHintedConstant) {
  a.set_hint(SPARSE_HINT_CONSTANT_VALUES, 1);
  EXPECT_EQ(a.hint(SPARSE_HINT_CONSTANT_VALUES), 1);
  sparse::Plan plan = sparse::plan_spmv(handle, a, x, y, kTranspose);
  EXPECT_GE(plan.bytes(), 3 * sizeof(float));
  a.set_values(upload({1, 1, 1}));
  plan.update_values(handle, a);
  sparse::spmv(handle, 1, a, x, 0, y, plan, kTranspose);
  plan.destroy_in_stream(handle);
  EXPECT_FALSE(plan);
  EXPECT_EQ(download(y), (Floats{3, 2}));
}

TEST_F(CppObjects, KernelsAreForcedByName) {
  const std::vector<std::string> operations = sparse::operation_names();
  EXPECT_EQ(std::count(operations.begin(), operations.end(), "spmv"), 1);
  int forced = 0;
  for (const std::string& kernel : sparse::kernel_names("spmv")) {
    handle.set_kernel("spmv", kernel.c_str());
    try {
      EXPECT_EQ(sparse::plan_spmv(handle, a, x, y).kernel().rfind(kernel, 0), 0U) << kernel;
      ++forced;
    } catch (const sparse::Exception& error) {
      EXPECT_EQ(error.status(), SPARSE_ERROR_NOT_SUPPORTED) << error.what();
    }
  }
  EXPECT_GT(forced, 1);
}

TEST_F(CppObjects, Handles) {
  EXPECT_EQ(sparse::Handle().stream(), nullptr);
  EXPECT_EQ(sparse::Handle(nullptr).stream(), nullptr);
  EXPECT_EQ(handle.device().multiprocessors, device::info().multiprocessors);
  const sparse::Handle clone(handle.clone().release());
  handle.set_stream(nullptr);
  EXPECT_EQ(clone.stream(), stream.get());
  EXPECT_EQ(handle.stream(), nullptr);

  clone.set_workspace(&allocator, SIZE_MAX / 2);
  clone.set_dry_run(true);
  sparse::axpy(clone, 1, sparse::Vector(2, 1, upload<int>({0}), x.values()), y);
  EXPECT_EQ(clone.workspace_needed(), 0U);
  sparse::check(sparse_convert(clone, kNone, sparse::Matrix<float>(x), matrix(2, 1, {1, 1}), SPARSE_NO_WAIT, nullptr));
  EXPECT_GT(clone.workspace_needed(), 0U);
  EXPECT_EQ(download(y), (Floats{0, 0}));
}

TEST_F(CppObjects, AResultOutlivesItsHandleAndStream) {
  const auto result = [&] {
    const device::Stream own;
    auto c = sparse::spgemm(sparse::Handle(own.get()), a, a);
    device::synchronize();
    return c;
  }();
  EXPECT_EQ(elements_of(result), square);
}

TEST_F(CppObjects, AResultComesFromTheAllocatorAndNotTheWorkspace) {
  const sparse::Memory workspace(handle, 1 << 20);
  handle.set_workspace(workspace.data(), 1 << 20);
  handle.set_allocator(&allocator.callbacks);
  auto c = sparse::spgemm(handle, a, a);
  EXPECT_EQ(allocator.live.size(), 1U);
  handle.set_workspace(nullptr, 0);
  handle.set_allocator(nullptr);
  stream.fill(workspace.data(), 0xff, 1 << 20);
  EXPECT_EQ(elements_of(c), square);

  sparse::AnyMatrix untyped = std::move(c);
  EXPECT_EQ(allocator.live.size(), 1U);
  untyped.reset();
  EXPECT_TRUE(allocator.live.empty());
}

TEST_F(CppObjects, AResultMayReplaceItsOperand) {
  handle.set_allocator(&allocator.callbacks);
  auto c = sparse::convert(handle, a);
  c = sparse::spgemm(handle, c, c);
  EXPECT_EQ(allocator.live.size(), 1U);
  EXPECT_EQ(elements_of(c), square);
  c.destroy_in_stream(handle);
  EXPECT_FALSE(c);
  EXPECT_TRUE(allocator.live.empty());
  EXPECT_EQ(allocator.released_in, stream.get());
}

TEST_F(CppObjects, RunningOutOfMemoryLeaksNothing) {
  handle.set_allocator(&allocator.callbacks);
  int failures = 0;
  const auto multiply = [&] {
    allocator.until_failure = failures;
    sparse::spgemm(handle, a, a);
  };
  for (; throws(SPARSE_ERROR_OUT_OF_MEMORY, "bytes", multiply); ++failures) EXPECT_TRUE(allocator.live.empty());
  EXPECT_GE(allocator.until_failure, 0);
  EXPECT_GT(failures, 1);
}

TEST_F(CppObjects, MemoryIsReleasedInTheStreamWithNoWait) {
  sparse::Memory memory(handle, 100);
  EXPECT_TRUE(stream.hold_during([&] { memory.destroy_in_stream(handle); }, 5));
  EXPECT_EQ(memory.data(), nullptr);
  EXPECT_EQ(sparse::Memory(handle, 0).data(), nullptr);
}

TEST_F(CppObjects, MemoryIsNeitherTakenNorReleasedInACapture) {
  sparse::Memory memory(handle, 100);
  stream.capture([&] {
    EXPECT_TRUE(throws(SPARSE_ERROR_NOT_SUPPORTED, "captured", [&] { sparse::Memory(handle, 100); }));
    EXPECT_TRUE(throws(SPARSE_ERROR_NOT_SUPPORTED, "captured", [&] { memory.destroy_in_stream(handle); }));
    sparse::spmv(handle, 1, a, x, 0, y);
  })();
  EXPECT_NE(memory.data(), nullptr);
  EXPECT_EQ(download(y), (Floats{2, 11}));
}

}  // namespace
}  // namespace client::test
