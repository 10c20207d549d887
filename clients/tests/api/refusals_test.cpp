// Arguments that are each valid, but do not go together.
#include <cmath>

#include "common/device_dense.hpp"
#include "common/structured.hpp"
#include "tests/harness/formats.hpp"

namespace client::test {
namespace {

constexpr sparse_op kNone = SPARSE_OP_NONE;
constexpr sparse_type kType = SPARSE_F32;

testing::AssertionResult invalid(sparse_status status, std::string_view text) {
  return refused(status, SPARSE_ERROR_INVALID_ARGUMENT, text);
}
testing::AssertionResult mismatch(sparse_status status, std::string_view text) {
  return refused(status, SPARSE_ERROR_PLAN_MISMATCH, text);
}

/// Its operands are 4 x 4 unless they are told otherwise, and last as long as the test.
class ApiRefusals : public testing::Test {
 protected:
  DeviceMatrix& stored(const Storage& storage = {}, int64_t cols = 4, sparse_type type = kType) {
    const Pattern full = full_pattern(4, cols);
    return *matrices_.emplace_back(std::make_unique<DeviceMatrix>(stored_in(storage, full, type), type));
  }
  sparse_matrix matrix(const Storage& storage = {}, int64_t cols = 4, sparse_type type = kType) {
    return stored(storage, cols, type).descriptor.get();
  }

  sparse_dense dense(DenseLayout layout = {4, 4}, sparse_type type = kType) {
    return denses_.emplace_back(type, layout, constant_values(type, layout.size(), 0)).get();
  }

  /// Lies on another operand's array.
  sparse_dense over(const DeviceArray& array, int64_t cols) {
    sparse_dense made = nullptr;
    check(sparse_dense_create_matrix(&made, 4, cols, 4, array.data(), SPARSE_ORDER_COLUMN, kType));
    return views_.emplace_back(made).get();
  }

  template <class... Parameters, class... Arguments>
  sparse_plan plan(sparse_status (*make)(Parameters...), Arguments... arguments) {
    sparse_plan made = nullptr;
    check(make(h, arguments..., &made));
    return plans_.emplace_back(made).get();
  }

  device::Stream stream;
  Handle handle = make_handle(stream);
  sparse_handle h = handle.get();
  std::array<double, 2> scalar_room{};
  const void* zero = scalar_room.data();

 private:
  std::vector<std::unique_ptr<DeviceMatrix>> matrices_;
  std::vector<DeviceDense> denses_;
  std::vector<Dense> views_;
  std::vector<Plan> plans_;
};

TEST_F(ApiRefusals, Descriptors) {
  void* array = stored().values.data();
  constexpr sparse_base kBase = SPARSE_BASE_ZERO;
  constexpr int64_t kLarge = int64_t{1} << 32;
  sparse_matrix a = nullptr;
  const auto coo = [&](int64_t rows, int64_t nnz, sparse_type type) {
    return sparse_matrix_create_coo(&a, rows, 4, nnz, array, array, array, SPARSE_I32, kBase, type);
  };
  EXPECT_TRUE(invalid(coo(kLarge, 1, kType), "i32, which cannot hold 4294967295"));
  EXPECT_TRUE(invalid(coo(4, 1, SPARSE_I64), "only for offsets and indices"));
  EXPECT_TRUE(invalid(coo(0, 1, kType), "has no entries, but 1 are given"));
  EXPECT_TRUE(
      invalid(sparse_matrix_create_ell(&a, kLarge, 4, kLarge, array, array, SPARSE_I64, kBase, kType), "past 2^56"));
  EXPECT_TRUE(invalid(
      sparse_matrix_create_sliced_ell(&a, 4, 4, 0, 0, array, array, array, SPARSE_I32, SPARSE_I32, kBase, kType),
      "slice_rows is 0"));
  const auto attach = [&](sparse_sizes sizes) {
    return sparse_matrix_set_arrays(matrix(), &sizes, array, array, array, array);
  };
  EXPECT_TRUE(invalid(attach({5, 3, 2, 2}), "more row indices than indices"));
  EXPECT_TRUE(invalid(attach({5, 0, 2, 3}), "do not agree"));
  EXPECT_TRUE(invalid(sparse_matrix_set_structure(matrix({}, 3), SPARSE_SYMMETRIC, SPARSE_LOWER), "not 4 x 3"));
  sparse_vector x = nullptr;
  EXPECT_TRUE(invalid(sparse_vector_create(&x, 0, 1, array, array, SPARSE_I32, kBase, kType), "size 0"));
}

TEST_F(ApiRefusals, Conversions) {
  const DeviceMatrix& a = stored();
  sparse_matrix ad = a.descriptor.get();
  EXPECT_TRUE(
      invalid(sparse_convert(h, kNone, ad, matrix({Format::dense}), SPARSE_PATTERN_ONLY, nullptr), "no pattern"));
  EXPECT_TRUE(invalid(sparse_convert(h, kNone, ad, ad, SPARSE_OFFSETS_ONLY, nullptr), "B overlaps A"));
  EXPECT_TRUE(invalid(sparse_extract(h, ad, 1, 0, matrix(), nullptr), "lowest is 1"));
  EXPECT_TRUE(invalid(sparse_sample(h, dense(), 1, 0, ad), "lowest is 1"));
  EXPECT_TRUE(invalid(sparse_sample(h, over(a.values, 4), 0, 0, ad), "B overlaps A"));
  EXPECT_TRUE(invalid(sparse_sort(h, ad, SPARSE_BY_COLUMN, nullptr), "for COO, not CSR"));
  EXPECT_TRUE(invalid(sparse_sort(h, ad, 0, a.indices.data()), "permutation overlaps"));
  EXPECT_TRUE(invalid(sparse_pad_diagonal(h, matrix({Format::bsr, 2, 3}), zero), "must be square"));
  EXPECT_TRUE(invalid(
      sparse_indices_to_offsets(h, 0, 1, a.indices.data(), a.offsets.data(), SPARSE_I32, SPARSE_I32, SPARSE_BASE_ZERO),
      "no lines"));
  EXPECT_TRUE(invalid(sparse_count_entries(h, kNone, ad, NAN, nullptr, SPARSE_I32, nullptr), "NaN"));
  const sparse_sizes sizes = a.sizes();
  check(sparse_matrix_set_arrays(ad, &sizes, a.offsets.data(), nullptr, a.indices.data(), nullptr));
  EXPECT_TRUE(invalid(sparse_count_entries(h, kNone, ad, 0, nullptr, SPARSE_I32, nullptr), "no values"));
}

TEST_F(ApiRefusals, Spmv) {
  sparse_matrix a = matrix();
  sparse_dense x = dense({4, 1});
  sparse_dense two = dense({4, 1, SPARSE_ORDER_COLUMN, 2});
  sparse_dense three = dense({4, 1, SPARSE_ORDER_COLUMN, 3});
  sparse_plan planned = plan(sparse_spmv_plan, kNone, a, x, two, kType, 0U);
  EXPECT_TRUE(invalid(sparse_spmv(h, kNone, zero, a, two, zero, three, kType, nullptr), "x is a batch of 2"));
  EXPECT_TRUE(mismatch(sparse_spmv(h, kNone, zero, a, x, zero, three, kType, planned), "y's batch count = 2, not 3"));
  EXPECT_TRUE(
      mismatch(sparse_spmv(h, kNone, zero, matrix({Format::coo}), x, zero, two, kType, planned), "CSR, not COO"));
}

TEST_F(ApiRefusals, Spmm) {
  const DeviceMatrix& a = stored();
  sparse_matrix ad = a.descriptor.get();
  const DeviceArray room(SPARSE_I64, 16);
  const auto fused = [&](sparse_dense c, const sparse_fusion& fusion) {
    return sparse_spmm_fused(h, kNone, kNone, zero, ad, dense(), zero, c, kType, &fusion, nullptr);
  };
  EXPECT_TRUE(invalid(fused(over(a.values, 4), {}), "C overlaps an array of A"));
  EXPECT_TRUE(invalid(fused(over(room, 4), {SPARSE_REDUCE_SUM, over(room, 1), 0, nullptr}), "bias overlaps"));
  EXPECT_TRUE(invalid(fused(over(room, 4), {SPARSE_REDUCE_MAX, nullptr, 0, static_cast<int64_t*>(room.data())}),
                      "positions overlaps C"));
  check(sparse_matrix_set_batch(ad, 2, 0, 0, 0));
  EXPECT_TRUE(invalid(fused(dense(), {}), "A is a batch of 2"));

  sparse_matrix halves = matrix({}, 4, SPARSE_F16);
  sparse_dense b = dense({4, 4}, SPARSE_F16);
  sparse_plan planned = plan(sparse_spmm_plan, kNone, kNone, halves, b, dense(), kType, 0U);
  EXPECT_TRUE(mismatch(sparse_spmm(h, kNone, kNone, zero, halves, b, zero, dense({4, 4}, SPARSE_F16), kType, planned),
                       "type = f32, not f16"));
}

TEST_F(ApiRefusals, Sddmm) {
  const DeviceMatrix& c = stored({}, 4, SPARSE_C32);
  sparse_matrix cd = c.descriptor.get();
  sparse_dense a = dense({4, 4}, SPARSE_C32);
  sparse_plan planned = plan(sparse_sddmm_plan, SPARSE_OP_TRANSPOSE, kNone, a, a, cd, SPARSE_C32);
  const auto with = [&](sparse_op op, sparse_dense b) {
    return sparse_sddmm(h, op, kNone, zero, a, b, zero, cd, SPARSE_C32, planned);
  };
  EXPECT_TRUE(invalid(with(kNone, dense({4, 4, SPARSE_ORDER_COLUMN, 2}, SPARSE_C32)), "B is a batch of 2"));
  EXPECT_TRUE(mismatch(with(SPARSE_OP_CONJUGATE_TRANSPOSE, a), "A's conjugation"));
  EXPECT_TRUE(mismatch(with(kNone, a), "A's row stride = 4, not 1"));

  const DeviceMatrix& real = stored();
  sparse_matrix rd = real.descriptor.get();
  sparse_plan for_floats = plan(sparse_sddmm_plan, kNone, kNone, dense(), dense(), rd, kType);
  sparse_dense halves = dense({4, 4}, SPARSE_F16);
  EXPECT_TRUE(mismatch(sparse_sddmm(h, kNone, kNone, zero, halves, halves, zero, rd, kType, for_floats),
                       "type = f32, not f16"));
  EXPECT_TRUE(invalid(sparse_sddmm(h, kNone, kNone, zero, over(real.values, 4), dense(), zero, rd, kType, nullptr),
                      "overlap A"));
  check(sparse_matrix_set_values(rd, real.indices.data()));
  EXPECT_TRUE(
      invalid(sparse_sddmm(h, kNone, kNone, zero, dense(), dense(), zero, rd, kType, nullptr), "overlap its pattern"));
}

TEST_F(ApiRefusals, SparseResults) {
  sparse_matrix a = matrix();
  const DeviceMatrix& c = stored();
  sparse_matrix cd = c.descriptor.get();
  sparse_plan planned = plan(sparse_spgeam_plan, kNone, kNone, a, a, cd);
  const auto add = [&](sparse_matrix term, sparse_matrix sum) {
    return sparse_spgeam(h, kNone, kNone, zero, term, zero, term, sum, 0, planned);
  };
  DeviceMatrix& fewer = stored();
  fewer.describe({5, 0, 3, 3});
  EXPECT_TRUE(mismatch(add(fewer.descriptor.get(), cd), "A's entries = 16, not 3"));
  EXPECT_TRUE(mismatch(add(matrix({}, 4, SPARSE_F64), matrix({}, 4, SPARSE_F64)), "another array of A's offsets"));
  EXPECT_TRUE(mismatch(add(a, DeviceMatrix(c.read(), kType, {SPARSE_I64}).descriptor.get()), "C's offset type"));
  int64_t count = 0;
  EXPECT_TRUE(invalid(sparse_count_products(h, kNone, kNone, matrix({}, 3), a, &count), "3 columns, op(B) has 4 rows"));

  check(sparse_matrix_set_values(cd, c.indices.data()));
  EXPECT_TRUE(invalid(add(a, cd), "overlap one another"));
  EXPECT_TRUE(invalid(sparse_ilu0(h, cd, nullptr, nullptr), "overlap its pattern"));
}

TEST_F(ApiRefusals, Structured) {
  const auto halves = [&](int64_t rows, int64_t count = 1) {
    return dense({rows, 4, SPARSE_ORDER_COLUMN, count}, SPARSE_F16);
  };
  EXPECT_TRUE(invalid(sparse_prune24(h, SPARSE_PRUNE24_TILES, halves(4), halves(4, 2)), "a batch of 2, not 1"));
  const Structured a = compress24(handle, SPARSE_GROUPS_IN_ROWS, halves(4));
  sparse_plan planned = plan(sparse_spmm24_plan, kNone, kNone, a.get(), halves(4), halves(4), 0U);
  const float one = 1;
  const auto multiply = [&](sparse_dense d, const sparse_epilogue& epilogue) {
    return sparse_spmm24(h, kNone, kNone, &one, a.get(), halves(4), nullptr, nullptr, d, &epilogue, planned);
  };
  EXPECT_TRUE(invalid(multiply(halves(4), {nullptr, nullptr, SPARSE_ACTIVATION_CLIPPED_RELU, NAN, 1}), "NaN"));
  EXPECT_TRUE(mismatch(multiply(halves(4, 2), {}), "D's batch count"));
}

TEST_F(ApiRefusals, SparseVectors) {
  const DeviceSparseVector x(4, std::array<int64_t, 4>{0, 1, 2, 3}, constant_values(kType, 4, 1), kType);
  sparse_vector xd = x.descriptor.get();
  const DeviceArray& array = stored().values;
  EXPECT_TRUE(invalid(sparse_gather(h, over(x.values, 1), xd), "y overlaps x"));
  EXPECT_TRUE(invalid(sparse_scatter(h, xd, over(x.indices, 1)), "y overlaps x"));
  EXPECT_TRUE(invalid(sparse_gemvi(h, kNone, zero, over(array, 4), xd, zero, over(array, 1), kType), "y overlaps A"));
  const DeviceSparseVector twice(4, std::array<int64_t, 2>{1, 1}, constant_values(kType, 2, 1), kType);
  EXPECT_TRUE(refused(sparse_vector_check(h, twice.descriptor.get()), SPARSE_ERROR_INVALID_MATRIX, "1 again"));
}

}  // namespace
}  // namespace client::test
