// Handles, descriptors and error messages.
#include <thread>

#include "tests/harness/harness.hpp"

namespace client::test {
namespace {

constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;

/// Descriptors read no array, so any aligned address serves.
alignas(16) char some_memory[32];

struct CsrArguments {
  int64_t rows = 3;
  int64_t cols = 4;
  int64_t nnz = 5;
  void* offsets = some_memory;
  void* columns = some_memory;
  void* values = some_memory;
  sparse_type offset_type = SPARSE_I32;
  sparse_type index_type = SPARSE_I32;
  sparse_base base = SPARSE_BASE_ZERO;
  sparse_type type = SPARSE_F64;
};

sparse_status create(const CsrArguments& a) {
  sparse_matrix matrix = nullptr;
  const sparse_status status = sparse_matrix_create_csr(&matrix, a.rows, a.cols, a.nnz, a.offsets, a.columns, a.values,
                                                        a.offset_type, a.index_type, a.base, a.type);
  EXPECT_EQ(Matrix(matrix) != nullptr, status == SPARSE_SUCCESS);
  return status;
}

TEST(Matrix, AcceptsEdgeSizes) {
  EXPECT_EQ(create({.nnz = 100}), SPARSE_SUCCESS);
  EXPECT_EQ(create({.values = nullptr}), SPARSE_SUCCESS);
  EXPECT_EQ(create({0, 0, 0, nullptr, nullptr, nullptr}), SPARSE_SUCCESS);
  EXPECT_EQ(create({.rows = int64_t{1} << 40, .cols = int64_t{1} << 31, .nnz = INT32_MAX}), SPARSE_SUCCESS);
  EXPECT_EQ(create({.values = some_memory + 8, .type = SPARSE_C64}), SPARSE_SUCCESS);
}

TEST(Matrix, RefusesBadArguments) {
  EXPECT_TRUE(refused(create({.rows = -1}), kInvalid, "sparse_matrix_create_csr: rows is -1"));
  EXPECT_TRUE(refused(create({.cols = -2}), kInvalid, "cols is -2"));
  EXPECT_TRUE(refused(create({.nnz = INT64_MAX}), kInvalid, "past 2^56"));
  EXPECT_TRUE(refused(create({.cols = 0}), kInvalid, "a 3 x 0 matrix has no entries"));
  EXPECT_TRUE(refused(create({.offsets = nullptr}), kInvalid, "offsets is null"));
  EXPECT_TRUE(refused(create({.columns = nullptr}), kInvalid, "columns is null"));

  EXPECT_TRUE(refused(create({.values = some_memory + 4}), kInvalid, "values is not aligned to 8"));
  EXPECT_TRUE(refused(create({.offset_type = SPARSE_F32}), kInvalid, "offset_type is f32"));
  EXPECT_TRUE(refused(create({.index_type = SPARSE_I64}), SPARSE_ERROR_NOT_SUPPORTED, "offset_type must be too"));
  EXPECT_TRUE(refused(create({.nnz = INT32_MAX, .base = SPARSE_BASE_ONE}), kInvalid, "cannot hold 2147483648"));
  EXPECT_TRUE(refused(create({.cols = (int64_t{1} << 31) + 1}), kInvalid, "index_type is i32"));
  EXPECT_TRUE(refused(create({.base = static_cast<sparse_base>(2)}), kInvalid, "base has the unknown value 2"));
  EXPECT_TRUE(refused(create({.type = SPARSE_I64}), kInvalid, "value_type is i64"));
  EXPECT_TRUE(refused(create({.type = static_cast<sparse_type>(99)}), kInvalid, "value_type has the unknown value 99"));
}

TEST(Matrix, GivesItsSizeAndRefusesNullValues) {
  const DeviceMatrix a({1, 7, {0, 2}, {3, 4}}, constant_values(SPARSE_F32, 2, 1), SPARSE_F32);
  int64_t rows = 0;
  int64_t cols = 0;
  sparse_sizes sizes{};
  check(sparse_matrix_get_size(a.descriptor.get(), &rows, nullptr, nullptr));
  check(sparse_matrix_get_size(a.descriptor.get(), nullptr, &cols, &sizes));
  EXPECT_EQ(std::tuple(rows, cols, sizes.offsets, sizes.indices), std::tuple(1, 7, 2, 2));
  EXPECT_TRUE(refused(sparse_matrix_set_values(a.descriptor.get(), nullptr), kInvalid, "values is null"));
  EXPECT_TRUE(refused(sparse_matrix_get_size(nullptr, &rows, &cols, &sizes), kInvalid, "matrix is null"));
}

TEST(Dense, RefusesBadArguments) {
  sparse_dense d = nullptr;
  EXPECT_TRUE(refused(sparse_dense_create_vector(nullptr, 1, some_memory, SPARSE_F32), kInvalid, "dense is null"));
  EXPECT_TRUE(refused(sparse_dense_create_vector(&d, -1, some_memory, SPARSE_F32), kInvalid, "size is -1"));
  EXPECT_TRUE(refused(sparse_dense_create_vector(&d, 1, nullptr, SPARSE_F32), kInvalid, "values is null"));
  EXPECT_TRUE(
      refused(sparse_dense_create_matrix(&d, 2, 3, 2, some_memory, SPARSE_ORDER_ROW, SPARSE_F32), kInvalid, "ld is 2"));
  EXPECT_TRUE(refused(sparse_dense_create_matrix(&d, 3, 2, 2, some_memory, SPARSE_ORDER_COLUMN, SPARSE_F32), kInvalid,
                      "ld is 2"));
  EXPECT_TRUE(refused(sparse_dense_create_matrix(&d, 3, 2, INT64_MAX, some_memory, SPARSE_ORDER_ROW, SPARSE_F32),
                      kInvalid, "2^56"));
  EXPECT_TRUE(refused(sparse_dense_create_matrix(&d, 1, 1, 1, some_memory, static_cast<sparse_order>(5), SPARSE_F32),
                      kInvalid, "order"));
  EXPECT_EQ(d, nullptr);
  check(sparse_dense_create_vector(&d, 2, some_memory, SPARSE_F32));
  const Dense owner(d);
  EXPECT_EQ(sparse_dense_set_values(d, some_memory + 4), SPARSE_SUCCESS);
  EXPECT_TRUE(refused(sparse_dense_set_values(d, some_memory + 1), kInvalid, "not aligned"));
}

TEST(Handle, KeepsItsSettings) {
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  void* native = some_memory;
  sparse_scalar_mode mode = SPARSE_SCALARS_DEVICE;
  check(sparse_handle_get_stream(handle.get(), &native));
  check(sparse_handle_get_scalar_mode(handle.get(), &mode));
  EXPECT_EQ(native, stream.get());
  EXPECT_EQ(mode, SPARSE_SCALARS_HOST);
  check(sparse_handle_set_scalar_mode(handle.get(), SPARSE_SCALARS_DEVICE));
  EXPECT_TRUE(
      refused(sparse_handle_set_scalar_mode(handle.get(), static_cast<sparse_scalar_mode>(7)), kInvalid, "mode"));
  check(sparse_handle_get_scalar_mode(handle.get(), &mode));
  EXPECT_EQ(mode, SPARSE_SCALARS_DEVICE);
  EXPECT_TRUE(refused(sparse_handle_create(nullptr), kInvalid, "handle is null"));
  EXPECT_TRUE(refused(sparse_handle_set_stream(nullptr, nullptr), kInvalid, "handle is null"));
}

TEST(Handle, UsesTheCallersAllocatorUntilItIsReset) {
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const DeviceMatrix a({1, 1, {0, 1}, {0}}, constant_values(SPARSE_F32, 1, 1), SPARSE_F32);
  CountingAllocator allocator;
  allocator.attach(handle);
  check(sparse_matrix_check(handle.get(), a.descriptor.get()));
  const int64_t allocations = allocator.allocations;
  EXPECT_GT(allocations, 0);
  check(sparse_handle_set_allocator(handle.get(), nullptr));
  check(sparse_matrix_check(handle.get(), a.descriptor.get()));
  EXPECT_EQ(allocator.allocations, allocations);

  sparse_allocator faulty{[](void*, size_t, void*) -> void* { return some_memory + 8; }, nullptr, nullptr};
  EXPECT_TRUE(refused(sparse_handle_set_allocator(handle.get(), &faulty), kInvalid, "both allocate and release"));
  faulty.release = [](void*, void*, size_t, void*) {};
  check(sparse_handle_set_allocator(handle.get(), &faulty));
  EXPECT_TRUE(refused(sparse_matrix_check(handle.get(), a.descriptor.get()), kInvalid, "not aligned to 16"));
}

TEST(Library, DestroysNullAndNamesItsValues) {
  EXPECT_EQ(sparse_handle_destroy(nullptr), SPARSE_SUCCESS);
  EXPECT_EQ(sparse_matrix_destroy(nullptr), SPARSE_SUCCESS);
  EXPECT_EQ(sparse_dense_destroy(nullptr), SPARSE_SUCCESS);
  EXPECT_EQ(sparse_plan_destroy(nullptr), SPARSE_SUCCESS);
  EXPECT_EQ(sparse_version(), 10000 * SPARSE_VERSION_MAJOR + 100 * SPARSE_VERSION_MINOR + SPARSE_VERSION_PATCH);
  EXPECT_STREQ(sparse_status_name(SPARSE_ERROR_OUT_OF_MEMORY), "out of memory");
  EXPECT_STREQ(sparse_status_name(static_cast<sparse_status>(-3)), "unknown status");
  EXPECT_STREQ(sparse_type_name(SPARSE_BF16), "bf16");
  EXPECT_STREQ(sparse_type_name(static_cast<sparse_type>(10)), "unknown");
}

TEST(Library, KeepsAMessageForEachThread) {
  create({.rows = -1});
  std::thread([] {
    EXPECT_STREQ(sparse_last_error(), "");
    create({.cols = -2});
  }).join();
  EXPECT_STREQ(sparse_last_error(), "sparse_matrix_create_csr: rows is -1, which is negative");
}

}  // namespace
}  // namespace client::test
