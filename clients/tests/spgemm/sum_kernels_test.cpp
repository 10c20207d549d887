// Each of SpGEAM's kernels, on the shapes that lie at its boundaries.
#include "common/generators.hpp"
#include "tests/spgemm/run.hpp"

namespace client::test {
namespace {

constexpr sparse_op kNone = SPARSE_OP_NONE;

class SpgeamKernels : public testing::TestWithParam<std::string> {
 protected:
  static std::unique_ptr<SparseRun> sum(const Stored& a, const Stored& b, int64_t variant,
                                        sparse_type type = SPARSE_F32) {
    auto run =
        std::make_unique<SparseRun>(SparseCase{.form = Form::sum, .type = type, .a = a, .b = b, .variant = variant});
    force(run->handle, "spgeam", GetParam().c_str());
    return run;
  }

  static sparse_status count(const SparseRun& run, int64_t& entries) {
    return sparse_spgeam_count(run.handle.get(), kNone, kNone, descriptor_of(run.a), descriptor_of(run.b),
                               run.c.descriptor.get(), &entries);
  }
};

INSTANTIATE_TEST_SUITE_P(, SpgeamKernels, testing::ValuesIn(kernels_of("spgeam")),
                         [](const auto& each) { return each.param; });

TEST_P(SpgeamKernels, AreRightInEveryType) {
  for (int i = 0; i <= SPARSE_BF16; ++i) {
    const auto type = static_cast<sparse_type>(i);
    const auto run = sum(as_csr(uniform(300, 40, 2 * i + 1), type), as_csr(uniform(300, 40, 9), type, 2), i, type);
    EXPECT_TRUE(run->is_right());
    EXPECT_EQ(run->kernel, GetParam());
  }
}

// A tile of the merge has 3840 items, which are entries and ends of rows.
TEST_P(SpgeamKernels, MatchesFallOnEveryPlaceAroundATilesEnd) {
  for (int64_t empty_rows = 0; empty_rows < 6; ++empty_rows) {
    std::vector<int64_t> lengths(empty_rows, 0);
    lengths.insert(lengths.end(), {1918, 5000, 1});
    const Stored a = as_csr(rows_of(20000, lengths, 1), SPARSE_F32);
    for (const int64_t spacing : {1, 3})
      EXPECT_TRUE(sum(a, as_csr(rows_of(20000, lengths, spacing), SPARSE_F32, 2), empty_rows)->is_right());
  }
}

TEST_P(SpgeamKernels, TilesOfOnlyRowsOrOfOneOperand) {
  std::vector<int64_t> lengths(9000, 0);
  lengths[8000] = 9000;
  const Stored some = as_csr(rows_of(20000, lengths, 1), SPARSE_F32);
  const Stored none = as_csr(reference::no_entries(9000, 20000).pattern, SPARSE_F32);
  EXPECT_TRUE(sum(some, none, 0)->is_right());
  EXPECT_TRUE(sum(none, some, 0)->is_right());
}

TEST_P(SpgeamKernels, OffsetsAloneFromTilesOfNoRowsToOnlyRows) {
  std::vector<int64_t> lengths(9000, 0);
  std::fill(lengths.begin(), lengths.begin() + 300, 20);
  lengths[1000] = 9000;
  for (int64_t variant = 0; variant < 4; ++variant) {
    const auto run =
        sum(as_csr(rows_of(20000, lengths, 1), SPARSE_F32), as_csr(rows_of(20000, lengths, 2), SPARSE_F32), variant);
    const Pattern expected = run->expected().pattern;
    run->c.attach({9001, 0, 0, 0});
    int64_t entries = expected.nnz();
    check(variant % 2 == 0 ? run->call(SPARSE_OFFSETS_ONLY) : count(*run, entries = 0));
    EXPECT_EQ(run->c.read().offsets, expected.offsets);
    EXPECT_EQ(entries, expected.nnz());
  }
}

TEST_P(SpgeamKernels, TheLargestColumns) {
  for (const int64_t cols : {int64_t{INT32_MAX}, kHugeColumns}) {
    const auto run = sum(as_csr(clustered(3, cols, 2000), SPARSE_F32), as_csr(clustered(3, cols, 900), SPARSE_F32), 1);
    if (cols == kHugeColumns && GetParam() == "ranks") {
      EXPECT_TRUE(refused(run->make_plan(), SPARSE_ERROR_NOT_SUPPORTED, "the forced kernel"));
    } else {
      EXPECT_TRUE(run->is_right());
    }
  }
}

/// One offset or column is spoiled at a time, in either operand.
TEST_P(SpgeamKernels, FindEveryFaultAndThenWriteNothing) {
  const Stored good = as_csr(rows_of(900, std::vector<int64_t>(150, 3), 2), SPARSE_F32);
  const std::function<void(Stored&)> faults[] = {
      [](Stored& a) { a.offsets.front() = 1; },     [](Stored& a) { a.offsets[37] = a.offsets[36] - 1; },
      [](Stored& a) { a.offsets[100] = 1 << 30; },  [](Stored& a) { a.offsets.back() += 1; },
      [](Stored& a) { a.indices.back() = a.cols; }, [](Stored& a) { a.indices[300] = -5; }};
  int64_t variant = 0;
  for (const auto& spoil : faults) {
    for (const bool is_first : {true, false}) {
      Stored bad = good;
      spoil(bad);
      const auto run = sum(is_first ? bad : good, is_first ? good : bad, variant++);
      run->c.attach({151, 0, 0, 0});
      const auto before = run->c.offsets.read_bytes();
      int64_t entries = -7;
      EXPECT_TRUE(refused(count(*run, entries), SPARSE_ERROR_INVALID_MATRIX, is_first ? "in A" : "in B")) << variant;
      EXPECT_EQ(entries, -7);
      EXPECT_TRUE(run->c.offsets.read_bytes() == before);
    }
  }
}

TEST_P(SpgeamKernels, SortRowsThatFallOrRepeat) {
  const Stored good = as_csr(rows_of(900, std::vector<int64_t>(150, 3), 2), SPARSE_F32);
  for (const int64_t step : {0, -1}) {
    Stored flawed = good;
    flawed.indices[302] = flawed.indices[301] + step;
    EXPECT_TRUE(sum(flawed, good, 0)->is_right());
    EXPECT_TRUE(sum(good, flawed, 1)->is_right(false));
  }
}

TEST(SpgeamChoice, OneLongRowAmongShortOnesIsLeftToTheMerge) {
  const Stored a = as_csr(rows_of(4000, {1, 2200, 1}, 1), SPARSE_F32);
  SparseRun run({Form::sum, SPARSE_F32, a, a});
  EXPECT_TRUE(run.is_right());
  EXPECT_EQ(run.kernel, "merge");
}

}  // namespace
}  // namespace client::test
