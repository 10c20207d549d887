// Conversion between every pair of formats.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/generators.hpp"
#include "tests/convert/conversion.hpp"

namespace client::test {
namespace {

reference::Csr apply(sparse_op op, const reference::Csr& a) {
  return op == SPARSE_OP_NONE ? a : reference::transposed(a.pattern, a.values, op == SPARSE_OP_CONJUGATE_TRANSPOSE);
}

testing::AssertionResult converts(const Storage& from, const Storage& to, const Pattern& pattern, int64_t variant) {
  Random random(variant);
  const auto type = static_cast<sparse_type>(random.below(std::ssize(sparse::kStorageTypes)));
  const sparse_op op = kOps[random.below(3)];
  const bool sums = random.below(3) == 0;
  const Stored stored = stored_in(from, pattern, type);
  const reference::Csr entries = reference::sorted(apply(op, meaning_of(stored)));
  const uint32_t flags = (sums ? SPARSE_SUM_DUPLICATES : 0) | (to.by_column ? SPARSE_BY_COLUMN : 0);
  return makes(converting(op, flags), on_device(stored, type, random.below(48)),
               sums ? reference::summed(entries) : entries, to, random.below(96))
         << ", op "
         << "NTC"[op] << ", flags " << flags;
}

TEST(Convert, EveryPairOfFormats) {
  int64_t variant = 0;
  const Pattern patterns[] = {with_lengths(17, {4, 0, 30, 2, 9, 0, 0, 1, 5, 3, 3}), stencil(Stencil::star, 4, 3, 1)};
  for (const Pattern& pattern : patterns) {
    for (const Storage& from : all_storages()) {
      for (const Storage& to : all_storages()) EXPECT_TRUE(converts(from, to, pattern, variant++));
    }
  }
}

TEST(Convert, AwkwardPatternsToAndFromCsr) {
  int64_t variant = 1000;
  for (const auto& [name, pattern] : small_patterns()) {
    for (const Storage& other : all_storages()) {
      EXPECT_TRUE(converts({}, other, pattern, variant++)) << ", " << name;
      EXPECT_TRUE(converts(other, {}, pattern, variant++)) << ", " << name;
    }
  }
  for (const auto& [name, pattern] : awkward_patterns()) {
    for (const Format format : {Format::csr, Format::csc, Format::coo})
      EXPECT_TRUE(converts({}, {format}, pattern, variant++)) << ", " << name;
  }
}

TEST(Convert, EveryTinyPatternIsSortedAndTransposed) {
  int64_t variant = 0;
  for (const Pattern& pattern : tiny_patterns()) {
    const Stored stored{{}, 3, 3, pattern.offsets, {}, pattern.columns, random_values(SPARSE_F32, pattern.nnz(), 1)};
    const DeviceMatrix a = on_device(stored, SPARSE_F32, ++variant);
    for (const Format format : {Format::csr, Format::csc})
      EXPECT_TRUE(makes(converting(), a, meaning_of(stored), {format}, variant)) << ", pattern " << variant;
  }
}

/// A symmetric pattern takes a short cut, which one entry out of place must end, wherever the sample falls.
TEST(Convert, TransposesNearlySymmetricPatterns) {
  const Pattern symmetric = stencil(Stencil::box, 30, 20, 1);
  const int64_t k = symmetric.offsets[317] + 2;
  std::vector<Pattern> patterns(4, symmetric);
  patterns[1].columns[k] += 3;
  patterns[2].columns[k] = patterns[2].columns[k - 1];
  std::swap(patterns[3].columns[k], patterns[3].columns[k + 1]);
  int64_t variant = 0;
  for (const Pattern& pattern : patterns) {
    const Stored stored = stored_in({}, pattern, SPARSE_F32);
    for (int i = 0; i < 3; ++i, ++variant)
      EXPECT_TRUE(
          makes(converting(), on_device(stored, SPARSE_F32, variant), meaning_of(stored), {Format::csc}, variant));
  }
}

/// Many columns leave a key few bits for its row, and here long runs of empty rows outgrow them.
TEST(Convert, TransposesWideMatricesWithGaps) {
  const int64_t cols = (1 << 20) + 1;
  const Pattern pattern = from_functions(
      30'000, cols, [](int64_t i) { return i % 9000 < 700 ? 4 : 0; },
      [=](int64_t i, int64_t k) { return (i * 7919 + k * k) % cols; });
  const Stored stored = stored_in({}, pattern, SPARSE_F32);
  EXPECT_TRUE(makes(converting(), on_device(stored, SPARSE_F32, 1), meaning_of(stored), {Format::csc}, 1));
}

TEST(Convert, RandomChainsComeBack) {
  for (int seed = 0; seed < 25; ++seed) {
    Random random(seed);
    const Pattern pattern = uniform(1 + random.below(70), 1 + random.below(70), random.below(9));
    const Stored start = reference::lay_out(pattern, random_values(SPARSE_C32, pattern.nnz(), seed), {});
    const device::Stream stream;
    const Handle handle = make_handle(stream);
    DeviceMatrix a(start, SPARSE_C32);
    for (int step = 0; step < 5; ++step) {  // Four conjugate transposes through any formats, and a pruning of the fill.
      const bool last = step == 4;
      const Storage& storage = all_storages()[last ? 0 : random.below(std::ssize(all_storages()))];
      DeviceMatrix b = empty_matrix(storage, last ? a.rows : a.cols, last ? a.cols : a.rows, SPARSE_C32,
                                    Mode::number(random.below(48)));
      sparse_matrix from = a.descriptor.get();
      sparse_matrix to = b.descriptor.get();
      sparse_plan raw = nullptr;
      check(last ? sparse_prune_plan(handle.get(), from, SPARSE_PRUNE_THRESHOLD, 0, to, &raw)
                 : sparse_convert_plan(handle.get(), SPARSE_OP_CONJUGATE_TRANSPOSE, from, to, 0, &raw));
      const Plan plan(raw);
      sparse_sizes sizes{};
      check(sparse_plan_get_sizes(raw, &sizes));
      b.attach(sizes);
      check(last ? sparse_prune(handle.get(), from, SPARSE_PRUNE_THRESHOLD, 0, to, 0, raw)
                 : sparse_convert(handle.get(), SPARSE_OP_CONJUGATE_TRANSPOSE, from, to, 0, raw));
      device::synchronize();
      a = std::move(b);
    }
    EXPECT_EQ(reference::first_difference(start, a.read()), "") << "seed " << seed;
  }
}

TEST(Convert, ExpandsStructures) {
  const Pattern pattern = with_lengths(9, {4, 0, 9, 2, 5, 0, 7, 1, 5});
  int64_t variant = 0;
  for (const Storage& from : all_storages()) {
    for (const sparse_structure structure :
         {SPARSE_SYMMETRIC, SPARSE_HERMITIAN, SPARSE_TRIANGULAR, SPARSE_UNIT_TRIANGULAR}) {
      const auto fill = static_cast<sparse_fill>(++variant / 4 % 2);
      const Stored stored = stored_in(from, pattern, SPARSE_C64);
      const DeviceMatrix a = on_device(stored, SPARSE_C64, variant);
      check(sparse_matrix_set_structure(a.descriptor.get(), structure, fill));
      const sparse_op op = kOps[variant % 3];
      EXPECT_TRUE(makes(converting(op), a, apply(op, meaning_of(stored, structure, fill)), {}, variant))
          << ", structure " << structure;
    }
  }
}

class ConvertKnown : public testing::Test {
 protected:
  sparse_status convert(const DeviceMatrix& from, const DeviceMatrix& to, uint32_t flags = 0,
                        sparse_plan plan = nullptr) const {
    return sparse_convert(handle.get(), SPARSE_OP_NONE, from.descriptor.get(), to.descriptor.get(), flags, plan);
  }

  static std::string text(const DeviceMatrix& m) {
    const Stored s = m.read();
    return fmt::format("{}|{}|{}|{}", fmt::join(s.offsets, " "), fmt::join(s.row_indices, " "),
                       fmt::join(s.indices, " "), fmt::join(s.values.real, " "));
  }

  /// The arrays that A has in a format, after a conversion with a plan.
  std::string in(const Storage& storage, const DeviceMatrix& from) const {
    DeviceMatrix b = empty_matrix(storage, from.rows, from.cols, SPARSE_F64);
    sparse_plan raw = nullptr;
    check(sparse_convert_plan(handle.get(), SPARSE_OP_NONE, from.descriptor.get(), b.descriptor.get(), 0, &raw));
    const Plan plan(raw);
    sparse_sizes sizes{};
    check(sparse_plan_get_sizes(raw, &sizes));
    b.attach(sizes);
    check(convert(from, b, 0, raw));
    return text(b);
  }

  const device::Stream stream;
  const Handle handle = make_handle(stream);
  /// [1 0 2 0; 0 0 0 0; 0 3 0 4]
  const DeviceMatrix a{from_lists(4, {{0, 2}, {}, {1, 3}}), values_of(SPARSE_F64, {1, 2, 3, 4}), SPARSE_F64};
};

TEST_F(ConvertKnown, Layouts) {
  EXPECT_EQ(in({Format::csc}, a), "0 1 2 3 4||0 2 0 2|1 3 2 4");
  EXPECT_EQ(in({Format::coo}, a), "|0 0 2 2|0 2 1 3|1 2 3 4");
  EXPECT_EQ(in({Format::coo_pairs}, a), "||0 0 0 2 2 1 2 3|1 2 3 4");
  EXPECT_EQ(in({Format::ell}, a), "||0 -1 1 2 -1 3|1 0 3 2 0 4");
  EXPECT_EQ(in({.format = Format::sliced_ell, .slice_rows = 2}, a), "0 4 8||0 -1 2 -1 1 -1 3 -1|1 0 2 0 3 0 4 0");
  EXPECT_EQ(in({.format = Format::hyb, .hyb_width = 0}, a), "|0 0 2 2|0 2 1 3|1 2 3 4");
  EXPECT_EQ(in({.format = Format::hyb, .hyb_width = 1}, a), "|0 2|0 -1 1 2 3|1 0 3 2 4");
  EXPECT_EQ(in({.format = Format::hyb, .hyb_width = SPARSE_HYB_LONGEST_WIDTH}, a), "||0 -1 1 2 -1 3|1 0 3 2 0 4");
  EXPECT_EQ(in({Format::bsr, 2, 3}, a), "0 1 3||0 0 1|1 0 2 0 0 0 0 3 0 0 0 0 4 0 0 0 0 0");
  EXPECT_EQ(in({Format::bsr, 3, 2, SPARSE_ORDER_COLUMN}, a), "0 2||0 1|1 0 0 0 0 3 2 0 0 0 0 4");
  EXPECT_EQ(in({Format::blocked_ell, 2, 2}, a), "||0 1 0 1|1 0 2 0 0 0 0 0 0 3 0 4");
  EXPECT_EQ(in({Format::dense}, a), "|||1 0 2 0 0 0 0 0 0 3 0 4");
}

TEST_F(ConvertKnown, BlockedEllByColumnsIsOnlyASource) {
  const DeviceArray indices(SPARSE_I32, std::vector<int64_t>{0, 1, 1, -1}, 0);
  const DeviceArray values(SPARSE_F64, values_of(SPARSE_F64, {1, 2, 3, 4, 9, 0, 0, 0, 5, 6, 7, 8, NAN, NAN, NAN, NAN}));
  const auto blocks = sparse::blocked_ell_by_columns(4, 4, 2, 2, indices.as<int32_t>(), values.as<double>());
  const DeviceMatrix dense = empty_matrix({Format::dense}, 4, 4, SPARSE_F64);
  check(sparse_convert(handle.get(), SPARSE_OP_NONE, blocks, dense.descriptor.get(), 0, nullptr));
  EXPECT_EQ(text(dense), "|||1 3 5 7 2 4 6 8 0 0 9 0 0 0 0 0");
  EXPECT_TRUE(refused(sparse_convert(handle.get(), SPARSE_OP_NONE, dense.descriptor.get(), blocks, 0, nullptr),
                      SPARSE_ERROR_NOT_SUPPORTED, "cannot be a result"));
}

TEST_F(ConvertKnown, EmptyOneBased) {
  const Mode one_based{.format = {.base = SPARSE_BASE_ONE}};
  DeviceMatrix b = empty_matrix({Format::csc}, 3, 4, SPARSE_F64, one_based);
  b.attach({5, 0, 0, 0});
  check(convert(empty_matrix({}, 3, 4, SPARSE_F64, one_based), b));
  EXPECT_EQ(b.offsets.read().real, Array<double>(5, 1));
}

TEST_F(ConvertKnown, TripletsAssembleInOneCall) {
  const DeviceMatrix triplets({{Format::coo},
                               2,
                               2,
                               {},
                               {1, 1, 0, 1, 1, 1, 1},
                               {0, 0, 1, 0, 0, 0, 0},
                               values_of(SPARSE_F64, {1, 2, 9, 3, 4, 5, 6})},
                              SPARSE_F64);
  DeviceMatrix b = empty_matrix({}, 2, 2, SPARSE_F64);
  b.attach({3, 0, 7, 7});
  check(convert(triplets, b, SPARSE_SUM_DUPLICATES));
  EXPECT_EQ(text(b), "0 1 2||1 0|9 21");
  EXPECT_EQ(in({Format::dense}, triplets), "|||0 9 21 0");
}

TEST_F(ConvertKnown, PlanWritesThePatternOnceAndValuesAgain) {
  DeviceMatrix b = empty_matrix({Format::csc}, 3, 4, SPARSE_F64);
  sparse_plan raw = nullptr;
  CountingAllocator allocator;
  allocator.attach(handle);
  check(sparse_convert_plan(handle.get(), SPARSE_OP_NONE, a.descriptor.get(), b.descriptor.get(), 0, &raw));
  const Plan plan(raw);
  const int64_t allocations = allocator.allocations;
  b.attach({5, 0, 4, 4});
  b.values.write(constant_values(SPARSE_F64, 4, 9));
  check(convert(a, b, SPARSE_PATTERN_ONLY, raw));
  EXPECT_EQ(text(b), "0 1 2 3 4||0 2 0 2|9 9 9 9");
  a.values.write(values_of(SPARSE_F64, {5, 6, 7, 8}));
  b.indices.write(constant_values(SPARSE_I32, 4, 1));
  check(convert(a, b, SPARSE_VALUES_ONLY, raw));
  EXPECT_EQ(text(b), "0 1 2 3 4||1 1 1 1|5 7 6 8");
  EXPECT_EQ(allocator.allocations, allocations);
  EXPECT_TRUE(refused(convert(a, b, SPARSE_SUM_DUPLICATES, raw), SPARSE_ERROR_PLAN_MISMATCH,
                      "no flags, not SPARSE_SUM_DUPLICATES"));
  EXPECT_TRUE(
      refused(convert(a, empty_matrix({}, 3, 4, SPARSE_F64), 0, raw), SPARSE_ERROR_PLAN_MISMATCH, "B's format = "));
  EXPECT_TRUE(refused(sparse_extract(handle.get(), a.descriptor.get(), 0, 0, b.descriptor.get(), raw),
                      SPARSE_ERROR_PLAN_MISMATCH, "another operation"));
}

TEST_F(ConvertKnown, PatternsNeedNoValues) {
  const DeviceMatrix bare({{}, 2, 2, {0, 1, 2}, {}, {1, 0}}, SPARSE_F64);
  const DeviceMatrix b({{Format::coo}, 2, 2, {}, {5, 5}, {5, 5}}, SPARSE_F64);
  EXPECT_TRUE(refused(convert(bare, b), SPARSE_ERROR_INVALID_ARGUMENT, "A has no values"));
  check(convert(bare, b, SPARSE_PATTERN_ONLY));
  EXPECT_EQ(b.row_indices.read().real, (Array<double>{0, 1}));
  EXPECT_EQ(b.indices.read().real, (Array<double>{1, 0}));
}

TEST_F(ConvertKnown, AStructuredResultKeepsOneTriangle) {
  const DeviceMatrix lower(from_lists(2, {{0, 1}, {0, 1}}), values_of(SPARSE_F64, {1, 9, 2, 3}), SPARSE_F64);
  check(sparse_matrix_set_structure(lower.descriptor.get(), SPARSE_SYMMETRIC, SPARSE_LOWER));
  DeviceMatrix b = empty_matrix({Format::coo}, 2, 2, SPARSE_F64);
  b.attach({0, 4, 4, 4});
  check(sparse_matrix_set_structure(b.descriptor.get(), SPARSE_SYMMETRIC, SPARSE_UPPER));
  EXPECT_TRUE(refused(convert(lower, b), SPARSE_ERROR_NOT_SUPPORTED, "B must be general"));
  check(sparse_matrix_set_structure(b.descriptor.get(), SPARSE_SYMMETRIC, SPARSE_LOWER));
  check(convert(lower, b));
  EXPECT_EQ(text(b), "|0 1 1|0 0 1|1 2 3");
}

TEST_F(ConvertKnown, Refusals) {
  constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
  EXPECT_TRUE(refused(convert(a, a), kInvalid, "B overlaps A"));
  EXPECT_TRUE(refused(convert(a, empty_matrix({}, 3, 4, SPARSE_F64)), kInvalid,
                      "B has room for 0 indices and 0 row indices, but needs 4"));
  EXPECT_TRUE(refused(convert(a, empty_matrix({}, 4, 3, SPARSE_F64)), kInvalid, "B is 4 x 3, but the result is 3 x 4"));
  EXPECT_TRUE(refused(convert(a, empty_matrix({}, 3, 4, SPARSE_F32)), SPARSE_ERROR_NOT_SUPPORTED,
                      "A has f64 values and B f32"));
  EXPECT_TRUE(refused(convert(a, empty_matrix({}, 3, 4, SPARSE_F64), SPARSE_BY_COLUMN), kInvalid, "is for COO"));
  EXPECT_TRUE(refused(convert(a, a, SPARSE_PATTERN_ONLY | SPARSE_VALUES_ONLY), kInvalid, "flags"));
  EXPECT_TRUE(refused(convert(DeviceMatrix(from_lists(4, {{9}, {}, {}}), values_of(SPARSE_F64, {1}), SPARSE_F64), a),
                      SPARSE_ERROR_INVALID_MATRIX, "columns[0]"));
  check(sparse_matrix_set_batch(a.descriptor.get(), 2, 0, 0, 0));
  EXPECT_TRUE(refused(convert(a, empty_matrix({}, 3, 4, SPARSE_F64)), SPARSE_ERROR_NOT_SUPPORTED, "batches"));
}

TEST_F(ConvertKnown, PaddingThatCannotFitIsRefusedWithItsSize) {
  constexpr int64_t kSide = 400'000;
  const Pattern pattern = from_functions(
      kSide, kSide, [](int64_t i) { return i == 0 ? kSide : 0; }, [](int64_t, int64_t k) { return k; });
  const DeviceMatrix one_row(pattern, constant_values(SPARSE_F64, kSide, 1), SPARSE_F64);
  EXPECT_TRUE(refused(convert(one_row, empty_matrix({Format::ell}, kSide, kSide, SPARSE_F64)),
                      SPARSE_ERROR_OUT_OF_MEMORY, "needs 160000000000 slots"));
  EXPECT_TRUE(refused(
      convert(one_row, empty_matrix({.format = Format::sliced_ell, .slice_rows = 8192}, kSide, kSide, SPARSE_F64)),
      SPARSE_ERROR_OVERFLOW, "up to 3276800000"));
}

TEST_F(ConvertKnown, SurvivesEachAllocationFailing) {
  const Stored stored = stored_in({Format::coo_pairs}, with_lengths(9, {300, 0, 5}), SPARSE_F64);
  const DeviceMatrix from(stored, SPARSE_F64);
  for (const Storage& storage : all_storages()) {
    CountingAllocator allocator;
    allocator.attach(handle);
    const DeviceMatrix to = empty_matrix(storage, 3, 9, SPARSE_F64);
    sparse_plan raw = nullptr;
    for (allocator.failing_allocation = 0;
         sparse_convert_plan(handle.get(), SPARSE_OP_NONE, from.descriptor.get(), to.descriptor.get(), 0, &raw) ==
         SPARSE_ERROR_OUT_OF_MEMORY;
         ++allocator.failing_allocation) {
      ASSERT_EQ(allocator.live_bytes(), 0U);
      allocator.allocations = 0;
    }
    EXPECT_GT(bytes_of(Plan(raw)), 0U);
    EXPECT_EQ(allocator.live_bytes(), 0U);
  }
}

TEST_F(ConvertKnown, TranspositionNeedsAboutSixteenBytesAnEntry) {
  const Pattern pattern = uniform(20'000, 15'000, 20);
  const DeviceMatrix from(pattern, constant_values(SPARSE_F64, pattern.nnz(), 1), SPARSE_F64);
  DeviceMatrix to = empty_matrix({Format::csc}, pattern.rows, pattern.cols, SPARSE_F64);
  to.attach({pattern.cols + 1, 0, pattern.nnz(), pattern.nnz()});
  CountingAllocator allocator;
  allocator.attach(handle);
  check(convert(from, to));
  // The host target's sort has 8 more of its own.
  EXPECT_LE(static_cast<double>(allocator.peak_bytes), 16.6 * static_cast<double>(pattern.nnz()));
}

}  // namespace
}  // namespace client::test
