#include "tests/harness/formats.hpp"

#include <fmt/format.h>

#include <cmath>

namespace client::test {

const std::vector<Storage>& all_storages() {
  static const std::vector<Storage> kStorages = {
      {Format::csr},
      {Format::csc},
      {Format::coo},
      {.format = Format::coo, .by_column = true},
      {Format::coo_pairs},
      {Format::ell},
      {.format = Format::sliced_ell, .slice_rows = 5},
      {Format::hyb},
      {.format = Format::hyb, .hyb_width = 2},
      {Format::bsr, 1, 1},
      {Format::bsr, 2, 3},
      {Format::bsr, 5, 4, SPARSE_ORDER_COLUMN},
      {Format::blocked_ell, 3, 3},
      {.format = Format::dense},
      {.format = Format::dense, .order = SPARSE_ORDER_COLUMN, .ld_padding = 3}};
  return kStorages;
}

std::string name_of(const Storage& storage) {
  return fmt::format("{}{}{}", storage.name(),
                     storage.is_blocked() ? fmt::format(" {}x{}", storage.block_rows, storage.block_cols) : "",
                     storage.by_column || storage.order == SPARSE_ORDER_COLUMN ? " by columns" : "");
}

const std::vector<TestPattern>& small_patterns() {
  static const std::vector<TestPattern> kPatterns = [] {
    std::vector<TestPattern> patterns = {{"one long row", with_lengths(600, {3, 0, 700, 257, 256, 1})}};
    for (const TestPattern& p : awkward_patterns()) {
      if (p.pattern.rows <= 300 && p.pattern.nnz() <= 2000) patterns.push_back(p);
    }
    return patterns;
  }();
  return kPatterns;
}

Values small_values(sparse_type type, int64_t count, uint64_t seed) {
  Random random(seed);
  std::vector<Number> list(count);
  for (Number& value : list)
    value = {static_cast<double>(random.below(8) - 3), static_cast<double>(random.below(8) - 3)};
  return values_of(type, list);
}

Stored stored_in(const Storage& storage, const Pattern& pattern, sparse_type type, uint64_t seed) {
  Stored stored = reference::lay_out(pattern, small_values(type, pattern.nnz(), seed), storage,
                                     element_info(type).is_integer() ? 77 : NAN);
  stored.values = round_to(type, stored.values);
  return stored;
}

reference::Csr meaning_of(const Stored& a, sparse_structure structure, sparse_fill fill) {
  reference::Csr whole = reference::expanded(reference::entries_of(a), structure, fill);
  if (a.storage.format != Format::dense) return whole;
  return reference::filtered(whole, [](int64_t, int64_t, Number value) { return value != 0.0; });
}

}  // namespace client::test
