// Descriptors and handles report what they were given.
#include "tests/harness/formats.hpp"
#include "tests/harness/harness.hpp"
#include "tests/harness/patterns.hpp"

namespace client::test {
namespace {

template <class Info, class Object>
Info info_of(sparse_status (*get)(Object*, Info*), std::type_identity_t<Object*> object) {
  Info info{};
  info.size = sizeof info;
  check(get(object, &info));
  return info;
}

TEST(Info, OfAMatrixInEveryFormat) {
  std::set<sparse_format> formats;
  for (const Storage& storage : all_storages()) {
    const DeviceMatrix a(stored_in(storage, with_lengths(9, {2, 7, 0, 1, 3, 1}), SPARSE_C32), SPARSE_C32,
                         {SPARSE_I64, SPARSE_I64, SPARSE_BASE_ONE});
    const auto info = info_of(sparse_matrix_get_info, a.descriptor.get());
    formats.insert(info.format);
    if (info.format == SPARSE_FORMAT_DENSE) continue;
    EXPECT_EQ(std::tuple(info.rows, info.cols, info.value_type, info.index_type, info.offset_type, info.base),
              std::tuple(a.rows, a.cols, SPARSE_C32, SPARSE_I64, SPARSE_I64, SPARSE_BASE_ONE));
    EXPECT_EQ(std::tuple(info.offsets, info.row_indices, info.indices, info.values),
              std::tuple(a.offsets.data(), a.row_indices.data(), a.indices.data(), a.values.data()));
    EXPECT_EQ(std::tuple(info.sizes.offsets, info.sizes.row_indices, info.sizes.indices, info.sizes.values),
              std::tuple(a.offsets.size(), a.row_indices.size(), a.indices.size(), a.values.size()));
    EXPECT_EQ(std::tuple(info.structure, info.batch_count), std::tuple(SPARSE_GENERAL, 1));
  }
  EXPECT_EQ(formats.size(), size_t{SPARSE_FORMAT_DENSE} + 1);
}

TEST(Info, OfBlocksStructureBatchAndHints) {
  const DeviceArray room(SPARSE_F64, 1000);
  sparse_matrix a = nullptr;
  check(sparse_matrix_create_bsr(&a, 12, 12, 5, 2, 3, SPARSE_ORDER_COLUMN, room.data(), room.data(), nullptr,
                                 SPARSE_I64, SPARSE_I32, SPARSE_BASE_ZERO, SPARSE_F16));
  const Matrix owner(a);
  check(sparse_matrix_set_structure(a, SPARSE_HERMITIAN, SPARSE_UPPER));
  check(sparse_matrix_set_batch(a, 4, 7, 5, 30));
  const auto info = info_of(sparse_matrix_get_info, a);
  EXPECT_EQ(std::tuple(info.format, info.block_rows, info.block_cols, info.order),
            std::tuple(SPARSE_FORMAT_BSR, 2, 3, SPARSE_ORDER_COLUMN));
  EXPECT_EQ(std::tuple(info.offset_type, info.index_type, info.structure, info.fill),
            std::tuple(SPARSE_I64, SPARSE_I32, SPARSE_HERMITIAN, SPARSE_UPPER));
  EXPECT_EQ(std::tuple(info.batch_count, info.offsets_stride, info.indices_stride, info.values_stride),
            std::tuple(4, 7, 5, 30));

  for (const sparse_hint hint :
       {SPARSE_HINT_ORDERED_ROWS, SPARSE_HINT_CONSTANT_VALUES, SPARSE_HINT_EXPECTED_CALLS, SPARSE_HINT_PLAN_BYTES}) {
    int64_t value = -1;
    check(sparse_matrix_get_hint(a, hint, &value));
    EXPECT_EQ(value, 0);
    check(sparse_matrix_set_hint(a, hint, 10 + hint));
    check(sparse_matrix_get_hint(a, hint, &value));
    EXPECT_EQ(value, 10 + hint);
  }
}

TEST(Info, OfDenseArraysAndSparseVectors) {
  const DeviceArray room(SPARSE_F64, 1000);
  sparse_dense d = nullptr;
  check(sparse_dense_create_matrix(&d, 3, 4, 6, room.data(), SPARSE_ORDER_ROW, SPARSE_BF16));
  const Dense owner(d);
  check(sparse_dense_set_batch(d, 2, 20));
  const auto dense = info_of(sparse_dense_get_info, d);
  EXPECT_EQ(std::tuple(dense.rows, dense.cols, dense.ld, dense.order, dense.values, dense.type, dense.batch_count,
                       dense.batch_stride),
            std::tuple(3, 4, 6, SPARSE_ORDER_ROW, room.data(), SPARSE_BF16, 2, 20));

  const DeviceSparseVector x(9, std::vector<int64_t>{1, 4}, values_of(SPARSE_F32, {1, 2}), SPARSE_F32,
                             {SPARSE_I64, SPARSE_I64, SPARSE_BASE_ONE});
  const auto vector = info_of(sparse_vector_get_info, x.descriptor.get());
  EXPECT_EQ(std::tuple(vector.length, vector.nnz, vector.indices, vector.values, vector.index_type, vector.value_type,
                       vector.base),
            std::tuple(9, 2, x.indices.data(), x.values.data(), SPARSE_I64, SPARSE_F32, SPARSE_BASE_ONE));
}

TEST(Info, NeedsItsSizeAndLeavesALargerStructuresRest) {
  const Handle handle = make_handle({});
  struct {
    sparse_device_info info;
    int64_t later;
  } grown{{}, 77};
  EXPECT_TRUE(
      refused(sparse_handle_get_device(handle.get(), &grown.info), SPARSE_ERROR_INVALID_ARGUMENT, "info->size is 0"));
  grown.info.size = sizeof grown;
  check(sparse_handle_get_device(handle.get(), &grown.info));
  EXPECT_EQ(std::tuple(grown.info.size, grown.later, grown.info.multiprocessors),
            std::tuple(sizeof grown, 77, device::info().multiprocessors));
}

TEST(Info, OfTheArchitectureThatTheHostPosesAs) {
  if (device::info().is_gpu()) GTEST_SKIP() << "a GPU is what it is";
  const std::map<std::string, std::pair<std::string, int>> expected = {
      {"hopper", {"hopper", 227}},      {"ampere", {"ampere", 163}}, {"ada", {"ampere", 99}},
      {"blackwell", {"blackwell", 99}}, {"cdna", {"cdna", 64}},      {"rdna", {"rdna", 64}}};
  const char* asked = std::getenv("SPARSE_HOST_ARCHITECTURE");
  const auto& [architecture, kib] = expected.at(asked ? asked : "hopper");
  EXPECT_EQ(device_info().architecture, architecture);
  EXPECT_EQ(device_info().shared_bytes, kib << 10);
}

}  // namespace
}  // namespace client::test
