// Matrices for each kernel of CSR.
#include <algorithm>
#include <cmath>

#include "common/generators.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

/// Enough entries that tiles are full, and that every multiprocessor has several.
int64_t large() { return 9'000 * device::info().multiprocessors; }

template <int kLength>
Pattern few_rows() {
  return with_lengths(300, {kLength, 0, 1, kLength - 1, kLength / 2, kLength, 2});
}

template <int kLength>
Pattern band() {
  const int64_t rows = large() / kLength * 2 + 8 * kLength;
  return from_functions(
      rows, rows + 3 * kLength, [](int64_t i) { return i % 97 == 0 ? 0 : kLength - i % 2; },
      [](int64_t i, int64_t k) { return i + 3 * (kLength - 1 - k); });
}

/// Random columns near the diagonal. Every 400th row has `long_length` entries, and the first of those may stray.
Pattern near_diagonal(int64_t mean, int64_t long_length = 0, bool stray_row = false) {
  const int64_t rows = 2 * large() / mean;
  const int64_t cols = rows + 300'000;
  Random random(1);
  return from_functions(
      rows, cols, [&](int64_t i) { return long_length > 0 && i % 400 == 7 ? long_length : random.below(2 * mean + 1); },
      [&](int64_t i, int64_t k) { return stray_row && i == 7 ? k * 4099 % cols : i + random.below(500); });
}

/// Half the entries lie in a few hundred columns, and row lengths have a long tail.
Pattern power_law() {
  const int64_t cols = 70'000;
  const int64_t rows = std::max<int64_t>(large() / 10, cols / 8);
  Random random(2);
  return from_functions(
      rows, cols, [&](int64_t i) { return i % 1000 == 3 ? 2500 : random.below(21); },
      [&](int64_t, int64_t) { return random.unit() < 0.4 ? random.below(400) * 151 : random.below(cols); });
}

/// Long rows across many columns. One is empty.
Pattern long_rows() {
  constexpr int64_t kCols = 300'000;
  constexpr int64_t kLength = 1500;
  Random random(3);
  return from_functions(
      2 * large() / kLength, kCols, [](int64_t i) { return i == 5 ? 0 : kLength; },
      [&](int64_t, int64_t k) { return k * (kCols / kLength) + random.below(kCols / kLength); });
}

/// Enough for several chunks of staged products.
Pattern scattered() {
  const int64_t rows = 5000 + large() / 10;
  Random random(4);
  return from_functions(
      rows, rows + 11, [](int64_t) { return 10; }, [&](int64_t, int64_t) { return random.below(rows + 11); });
}

}  // namespace

const std::vector<KernelCase>& kernel_cases() {
  constexpr sparse_op kPlain = SPARSE_OP_NONE;
  constexpr sparse_op kTransposed = SPARSE_OP_CONJUGATE_TRANSPOSE;
  static const std::vector<KernelCase> kCases = {
      {"rows1", "rows", kPlain, few_rows<3>},
      {"rows2", "rows", kPlain, few_rows<7>},
      {"rows4", "rows", kPlain, few_rows<15>},
      {"rows8", "rows", kPlain, few_rows<31>},
      {"rows16", "rows", kPlain, few_rows<63>},
      {"rows32", "rows", kPlain, few_rows<300>},
      {"short_rows", "rows", kPlain, [] { return near_diagonal(4); }},
      {"few_long_rows", "rows", kPlain,
       [] {
         return with_lengths(900, {1500, 2000, 0, 1999, 1100});
       }},
      {"narrow_band", "stencil-rows", kPlain, band<5>},
      {"wide_band", "stencil-rows", kPlain, band<70>},
      {"transposed_grid", "stencil-rows", kTransposed, [] { return stencil(Stencil::star, 50, large() / 200, 1); }},
      {"small_uneven", "tiles", kPlain,
       [] {
         return with_lengths(900, {3, 5000, 0, 0, 700, 1});
       }},
      {"transposed_local", "tiles", kTransposed, [] { return community(large() / 16); }},
      {"local", "paged-tiles", kPlain, [] { return near_diagonal(15, 3000); }},
      {"local_but_one_row", "paged-tiles", kPlain, [] { return near_diagonal(15, 100, true); }},
      {"power_law", "hot-columns", kPlain, power_law},
      {"long_rows", "panels", kPlain, long_rows},
      {"transposed_scattered", "staged", kTransposed, scattered},
  };
  return kCases;
}

}  // namespace client::test
