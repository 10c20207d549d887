// The kernels that add to their output atomically, on entries in every order. With one column they are SpMV's.
#include "common/generators.hpp"
#include "spmm/types.hpp"
#include "tests/spmm/product.hpp"

namespace client::test {
namespace {

/// Each has several tiles: of short rows that share columns, of rows that cross tiles among empty ones, and of random
/// columns, which share lists.
std::vector<Pattern> patterns() {
  const int64_t size = 300 * device::info().multiprocessors;
  std::vector<int64_t> lengths(3000);
  std::ranges::copy(std::array{1, 7, 0, 224, 225, 4500, 0, 3}, lengths.begin() + 2100);
  return {stencil(Stencil::box, 20, size / 10, 1), with_lengths(5000, lengths), uniform(size, 40'000, 9)};
}

class SpmmScatter : public testing::TestWithParam<Types> {
 protected:
  static void expect_right(const char* operation, const char* kernel, const Storage& storage, sparse_op op,
                           std::span<const int64_t> widths) {
    static int64_t turn = 0;
    const Pattern pattern = patterns()[++turn % 3];
    SpmmSpec spec = SpmmSpec{GetParam(), storage, widths[turn / 3 % widths.size()], Planning::none, op}.varied(turn);
    if (spec.columns == 1) spec.dense_operation = SPARSE_OP_NONE, spec.padding = 0;
    if (spec.columns > 1 && pattern.cols > 10'000) spec.columns = 4;
    spec.count = spec.columns > 1 && turn % 4 == 0 ? 2 : 1;
    spec.own = Own::values;
    if (turn % 5 == 0) spec.beta = 1;
    if (turn % 11 == 0) spec.alpha = 0;
    SpmmProduct product(pattern, spec);
    force(product.handle, operation, kernel);
    EXPECT_TRUE(product.matches_reference()) << kernel << ", turn " << turn;
  }
};

INSTANTIATE_TEST_SUITE_P(Spmm, SpmmScatter, testing::ValuesIn(types_in(sparse::kSpmmTypes)),
                         [](const auto& each) { return test_name(each.param); });

TEST_P(SpmmScatter, TakesEntriesInAnyOrder) {
  constexpr int64_t kOne[] = {1};
  constexpr int64_t kSeveral[] = {3, 8, 40, 4};
  for (const Storage& storage : {Storage{Format::coo}, Storage{.format = Format::coo, .by_column = true}}) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
      expect_right("spmv", "runs", storage, op, kOne);
      expect_right("spmm", "runs", storage, op, kSeveral);
    }
    for (const char* kernel : {"window", "lists", "entries"})
      expect_right("spmv", kernel, storage, SPARSE_OP_TRANSPOSE, kOne);
  }
  for (const auto& [format, op] : {std::pair(Format::csr, SPARSE_OP_TRANSPOSE),
                                   {Format::csc, SPARSE_OP_NONE},
                                   {Format::csr, SPARSE_OP_CONJUGATE_TRANSPOSE}}) {
    for (const char* kernel : {"window", "lists", "entries"}) expect_right("spmv", kernel, {format}, op, kOne);
    expect_right("spmm", "runs", {format}, op, kSeveral);
  }
}

}  // namespace
}  // namespace client::test
