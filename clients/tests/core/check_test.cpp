// sparse_matrix_check, the same check in plans, and the environment's switches.
#include <cstdlib>

#include "tests/harness/formats.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

constexpr sparse_status kBad = SPARSE_ERROR_INVALID_MATRIX;

void expect_fault(const Pattern& pattern, std::string_view zero_based, std::string_view one_based) {
  for (int i = 0; i < 6; ++i) {
    Product p(pattern, {.planning = Planning::live, .mode = Mode::number(i)});
    const std::string_view text = p.a.format.base == SPARSE_BASE_ZERO ? zero_based : one_based;
    EXPECT_TRUE(refused(sparse_matrix_check(p.handle.get(), p.a.descriptor.get()), kBad, text));
    sparse_plan plan = nullptr;
    EXPECT_TRUE(refused(sparse_spmv_plan(p.handle.get(), SPARSE_OP_NONE, p.a.descriptor.get(), p.x.descriptor.get(),
                                         p.y.descriptor.get(), SPARSE_F64, 0, &plan),
                        kBad, text));
  }
}

TEST(MatrixCheck, AcceptsTheAwkwardPatterns) {
  int variant = 0;
  for (const auto& [name, pattern] : awkward_patterns()) {
    const Product p(pattern, {.mode = Mode::number(variant++)});
    EXPECT_EQ(sparse_matrix_check(p.handle.get(), p.a.descriptor.get()), SPARSE_SUCCESS) << name;
  }
}

TEST(MatrixCheck, NamesTheBadOffset) {
  expect_fault({2, 4, {1, 1, 2}, {0, 1}}, "offsets[0] is 1, not the base, 0", "offsets[0] is 2, not the base, 1");
  expect_fault({3, 4, {0, 2, 1, 2}, {0, 1}}, "offsets[2] is 1, less than the 2 before",
               "offsets[2] is 2, less than the 3");
  expect_fault({2, 4, {0, 9, 2}, {0, 1}}, "offsets[1] is 9, but the offsets must end at or before nnz + base, 2",
               "offsets[1] is 10");
  expect_fault({2, 4, {0, 1, 3}, {0, 1}}, "offsets[2] is 3, but", "offsets[2] is 4, but");
  expect_fault({1, 4, {0, 1}, {}}, "offsets[1] is 1, but", "offsets[1] is 2, but");
}

TEST(MatrixCheck, FindsOneFaultAnywhereInALongArray) {
  const Pattern good = with_lengths(50, std::vector<int64_t>(1000, 1));
  for (const int64_t place : {1, 31, 32, 255, 256, 257, 500, 767, 768, 999}) {
    const std::string index = '[' + std::to_string(place) + ']';
    for (const int64_t column : {-2, 50}) {
      Pattern bad = good;
      bad.columns[place] = column;
      expect_fault(bad, "columns" + index, "columns" + index);
    }
    for (const int64_t offset : {place - 2 - (place == 1), int64_t{1001}}) {
      Pattern bad = good;
      bad.offsets[place] = offset;
      expect_fault(bad, "offsets" + index, "offsets" + index);
    }
  }
}

TEST(MatrixCheck, NamesTheFirstBadColumn) {
  expect_fault(from_lists(4, {{0}, {}, {3, 4, -2}}), "columns[2], in row 2, is 4, outside 0 to 3",
               "columns[2], in row 3, is 5, outside 1 to 4");
  expect_fault(from_lists(4, {{0}, {}, {4}}), "columns[1], in row 2", "columns[1], in row 3");
  Pattern many = with_lengths(50, std::vector<int64_t>(3000, 10));
  for (int64_t k = 12'345; k < many.nnz(); k += 100) many.columns[k] = -2;
  expect_fault(many, "columns[12345], in row 1234, is -2", "columns[12345], in row 1235, is -1");
}

TEST(MatrixCheck, NamesTheFaultInEveryFormat) {
  const Pattern pattern = from_lists(6, {{0, 2, 5}, {}, {1}, {3, 4}});
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const auto status = [&](const Storage& storage, const std::function<void(Stored&)>& spoil) {
    Stored stored = reference::lay_out(pattern, constant_values(SPARSE_F32, 6, 1), storage);
    spoil(stored);
    return sparse_matrix_check(handle.get(), DeviceMatrix(stored, SPARSE_F32).descriptor.get());
  };
  for (const Storage& storage : all_storages()) {
    EXPECT_EQ(status(storage, [](Stored&) {}), SPARSE_SUCCESS) << storage.name();
    if (storage.format == Format::dense) continue;
    EXPECT_TRUE(refused(status(storage, [](Stored& s) { s.indices[1] = 6; }), kBad, "[1]")) << storage.name();
    const sparse_status negative = status(storage, [](Stored& s) { s.indices[0] = -2; });
    EXPECT_TRUE(storage.is_coo() ? negative == SPARSE_SUCCESS : refused(negative, kBad, " is -2, outside 0"))
        << storage.name();
  }
  EXPECT_TRUE(refused(status({Format::csc}, [](Stored& s) { s.indices[2] = 4; }), kBad,
                      "row_indices[2], in column 2, is 4, outside 0 to 3"));
  EXPECT_TRUE(refused(status({Format::coo}, [](Stored& s) { s.row_indices[5] = 4; }), kBad, "row_indices[5] is 4"));
  EXPECT_TRUE(
      refused(status({Format::csr}, [](Stored& s) { s.indices[5] = -1; }), kBad, "columns[5], in row 3, is -1"));
  EXPECT_TRUE(
      refused(status({Format::coo_pairs}, [](Stored& s) { s.indices[4] = 4; }), kBad, "pairs[4] is 4, outside 0 to 3"));
  EXPECT_TRUE(refused(status({Format::bsr, 2, 2}, [](Stored& s) { s.indices[0] = 3; }), kBad,
                      "in block row 0, is 3, outside 0 to 2"));
  EXPECT_TRUE(refused(status({.format = Format::sliced_ell, .slice_rows = 2}, [](Stored& s) { --s.offsets[1]; }), kBad,
                      "part of a column"));
  EXPECT_TRUE(refused(status({.format = Format::hyb, .hyb_width = 1}, [](Stored& s) { s.row_indices[0] = 2; }), kBad,
                      "row_indices[1] is 0, less than the one before"));
}

TEST(MatrixCheck, NamesTheMemberOfABatch) {
  const device::Stream stream;
  DeviceMatrix a({{}, 1, 3, {0, 2, 0, 2}, {}, {0, 1, 2, 3}, constant_values(SPARSE_F32, 4, 1)}, SPARSE_F32);
  a.describe({2, 0, 2, 2});
  check(sparse_matrix_set_batch(a.descriptor.get(), 2, 2, 2, 2));
  EXPECT_TRUE(refused(sparse_matrix_check(make_handle(stream).get(), a.descriptor.get()), kBad,
                      "columns[1] of matrix 1, in row 0, is 3"));
}

/// The library reads its environment once, so each of these runs in a process of its own.
class EnvironmentDeathTest : public testing::Test {
 protected:
  EnvironmentDeathTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  [[noreturn]] static void multiply_with(const char* variable, const char* value, const Pattern& pattern,
                                         const ProductSpec& spec) {
    setenv(variable, value, 1);
    try {
      Product(pattern, spec).run();
    } catch (const LibraryError& error) {
      std::fputs(error.what(), stderr);
      std::_Exit(error.status());
    }
    std::_Exit(0);
  }

  const Pattern good = from_lists(4, {{0, 2}, {}, {1, 3}});
};

TEST_F(EnvironmentDeathTest, CheckRefusesABadMatrixInEveryCall) {
  EXPECT_EXIT(multiply_with("SPARSE_CHECK", "1", from_lists(4, {{0, 7}}), {}), testing::ExitedWithCode(kBad),
              "sparse_spmv: columns\\[1\\], in row 0, is 7");
}

TEST_F(EnvironmentDeathTest, CheckLeavesGraphsWorking) {
  EXPECT_EXIT(multiply_with("SPARSE_CHECK", "1", good, {.planning = Planning::live, .mode = {.graph = true}}),
              testing::ExitedWithCode(0), "^$");
}

TEST_F(EnvironmentDeathTest, LogTracesCallsAndKernels) {
  EXPECT_EXIT(multiply_with("SPARSE_LOG", "1", good, {.planning = Planning::live}), testing::ExitedWithCode(0),
              "libsparse: sparse_spmv\nlibsparse:   CSR 3 x 4, 4 entries, op N, f64/f64/f64/f64: rows-1");
}

TEST_F(EnvironmentDeathTest, FewerMultiprocessorsMakeAMatrixLarge) {
  const auto log_with = [](const char* multiprocessors) {
    setenv("SPARSE_LOG", "1", 1);
    multiply_with("SPARSE_MULTIPROCESSORS", multiprocessors, with_lengths(100, {5000, 5000}), {});
  };
  EXPECT_EXIT(log_with("2"), testing::ExitedWithCode(0), ": whole-rows");
  EXPECT_EXIT(log_with("1"), testing::ExitedWithCode(0), ": tiles");
  EXPECT_EXIT(log_with("2x"), testing::ExitedWithCode(SPARSE_ERROR_INVALID_ARGUMENT), "'2x', not a positive number");
}

TEST_F(EnvironmentDeathTest, NothingIsPrintedUnasked) {
  EXPECT_EXIT(multiply_with("SPARSE_LOG", "0", good, {}), testing::ExitedWithCode(0), "^$");
}

}  // namespace
}  // namespace client::test
