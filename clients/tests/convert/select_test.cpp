// Pruning, extracting, permuting, counting, sorting and padding.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/convert/conversion.hpp"

namespace client::test {
namespace {

using reference::Csr;

Operation pruning(sparse_prune_mode mode, double amount) {
  return {[=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan* plan) {
            return sparse_prune_plan(h, a, mode, amount, b, plan);
          },
          [=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan plan) {
            return sparse_prune(h, a, mode, amount, b, 0, plan);
          }};
}

Operation extracting(int64_t low, int64_t high) {
  return {[=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan* plan) {
            return sparse_extract_plan(h, a, low, high, b, plan);
          },
          [=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan plan) {
            return sparse_extract(h, a, low, high, b, plan);
          }};
}

Operation permuting(const void* p, const void* q, sparse_type type) {
  return {[=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan* plan) {
            return sparse_permute_plan(h, a, p, q, type, b, plan);
          },
          [=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan plan) {
            return sparse_permute(h, a, p, q, type, b, plan);
          }};
}

Csr above(const Csr& a, double threshold) {
  return reference::filtered(a, [=](int64_t, int64_t, Number value) { return !(std::abs(value) <= threshold); });
}

/// Each source format once, in a type that changes with it.
class ConvertSelect : public testing::TestWithParam<size_t> {
 protected:
  const int64_t variant = static_cast<int64_t>(GetParam());
  const sparse_type type = static_cast<sparse_type>(variant % std::ssize(sparse::kStorageTypes));
  const Stored stored =
      stored_in(all_storages()[GetParam()], with_lengths(14, {4, 0, 30, 2, 9, 0, 7, 1, 5, 12, 3}), type);
  const Csr entries = meaning_of(stored);
  const DeviceMatrix a = on_device(stored, type, variant);
  const device::Stream stream;
  const Handle handle = make_handle(stream);
};

TEST_P(ConvertSelect, PrunesByThreshold) {
  for (const double threshold : {0.0, 2.0, 2.5, 1e9}) {
    EXPECT_TRUE(makes(pruning(SPARSE_PRUNE_THRESHOLD, threshold), a, above(entries, threshold), {}, variant))
        << ", " << threshold;
  }
}

TEST_P(ConvertSelect, PrunesByPercentage) {
  // Magnitudes that differ in their last bits, so that every digit of the selection matters.
  Stored distinct = stored;
  distinct.values = random_values(SPARSE_F64, stored.values.size(), 5);
  for (double& value : distinct.values.real) value = std::copysign(1 + 0x1p-45 * value, value);
  const Csr all = reference::entries_of(distinct);
  for (const double percentage : {0.0, 1.0, 37.5, 99.9, 100.0}) {
    const Csr kept = above(all, reference::threshold_for(all.values, percentage));
    EXPECT_TRUE(makes(pruning(SPARSE_PRUNE_PERCENTAGE, percentage), on_device(distinct, SPARSE_F64, variant), kept, {},
                      variant))
        << ", " << percentage;
  }
  const double median = reference::threshold_for(reference::entries_of(stored).values, 50);
  if (!element_info(type).is_complex()) {
    EXPECT_TRUE(makes(pruning(SPARSE_PRUNE_PERCENTAGE, 50), a, above(entries, median), {}, variant));
  }
}

TEST_P(ConvertSelect, ExtractsBands) {
  const std::pair<int64_t, int64_t> bands[] = {{INT64_MIN, 0}, {1, INT64_MAX}, {0, 0}, {-2, 3}};
  for (const auto& band : bands) {
    const Csr kept = reference::filtered(
        entries, [&](int64_t i, int64_t j, Number) { return j - i >= band.first && j - i <= band.second; });
    EXPECT_TRUE(makes(extracting(band.first, band.second), a, kept, {Format::csc}, variant)) << ", from " << band.first;
  }
  Csr diagonal = reference::filtered(entries, [](int64_t i, int64_t j, Number) { return i == j; });
  diagonal.pattern.cols = 1;
  std::ranges::fill(diagonal.pattern.columns, 0);
  for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
    EXPECT_TRUE(
        makes(extracting(0, 0), a, diagonal, {.format = Format::dense, .order = order, .ld_padding = 2}, variant));
  }
}

TEST_P(ConvertSelect, Permutes) {
  Array<int64_t> p(11);
  Array<int64_t> q(14);
  for (int64_t i = 0; i < 11; ++i) p[i] = (3 * i + 2) % 11;
  for (int64_t j = 0; j < 14; ++j) q[j] = (5 * j + 1) % 14;
  const sparse_type index_type = a.format.columns;
  const int base = a.storage.format == Format::dense ? 0 : a.format.base;
  const DeviceArray rows(index_type, p, base);
  const DeviceArray columns(index_type, q, base);
  EXPECT_TRUE(
      makes(permuting(rows.data(), columns.data(), index_type), a, reference::permuted(entries, p, q), {}, variant));
  std::iota(q.begin(), q.end(), 0);
  EXPECT_TRUE(
      makes(permuting(rows.data(), nullptr, index_type), a, reference::permuted(entries, p, q), {}, variant + 1));

  p[7] = p[2];
  const DeviceArray repeats(index_type, p, base);
  const DeviceMatrix b = empty_matrix({}, 11, 14, type);
  EXPECT_TRUE(refused(sparse_permute(handle.get(), a.descriptor.get(), repeats.data(), nullptr, index_type,
                                     b.descriptor.get(), nullptr),
                      SPARSE_ERROR_INVALID_MATRIX, "p[7] is"));
}

TEST_P(ConvertSelect, CountsEntries) {
  for (const double threshold : {-1.0, 0.0, 2.0}) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
      Csr kept = above(reference::entries_of(stored), threshold);
      if (op != SPARSE_OP_NONE) kept = reference::transposed(kept.pattern, kept.values);
      const DeviceArray counts(threshold == 0 ? SPARSE_I32 : SPARSE_I64, kept.pattern.rows);
      int64_t total = -1;
      check(
          sparse_count_entries(handle.get(), op, a.descriptor.get(), threshold, counts.data(), counts.type(), &total));
      EXPECT_EQ(total, kept.pattern.nnz());
      const Values got = counts.read();
      for (int64_t i = 0; i < got.size(); ++i)
        EXPECT_EQ(got.real[i], kept.pattern.offsets[i + 1] - kept.pattern.offsets[i]);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ConvertSelect, testing::Range<size_t>(0, all_storages().size()));

TEST(ConvertPrune, DropsTiesAndKeepsNan) {
  const Pattern row = from_lists(5, {{0, 1, 2, 3, 4}});
  const DeviceMatrix a(row, values_of(SPARSE_F32, {-2, 1, NAN, 2, 3}), SPARSE_F32);
  const Csr kept{from_lists(5, {{2, 4}}), values_of(SPARSE_F32, {NAN, 3})};
  EXPECT_TRUE(makes(pruning(SPARSE_PRUNE_THRESHOLD, 2), a, kept, {}, 0));
  EXPECT_TRUE(makes(pruning(SPARSE_PRUNE_PERCENTAGE, 40), a, kept, {}, 1));
  EXPECT_THROW(makes(pruning(SPARSE_PRUNE_PERCENTAGE, 101), a, kept, {}, 0), LibraryError);
  EXPECT_THROW(makes(pruning(SPARSE_PRUNE_THRESHOLD, NAN), a, kept, {}, 0), LibraryError);
}

/// A's entries in an order that sorting must change: CSC and COO are laid out from the transpose, whose rows are
/// unsorted.
Stored unsorted(const Pattern& pattern, const Values& values, const Storage& storage) {
  if (storage.format == Format::csc) {
    Stored stored = reference::lay_out(pattern, values, {});
    stored.storage = storage;
    std::swap(stored.rows, stored.cols);
    return stored;
  }
  Storage other = storage;
  other.by_column = storage.is_coo() && pattern.rows % 2 == 0;
  return reference::lay_out(pattern, values, other);
}

TEST(ConvertSort, IsStableAndGivesItsPermutation) {
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  int64_t variant = 0;
  for (const auto& [name, pattern] : awkward_patterns()) {
    for (const Storage& storage : std::span(all_storages()).first(5)) {
      const bool sums = ++variant % 4 == 0;
      Stored stored = unsorted(pattern, constant_values(SPARSE_F64, pattern.nnz(), 0), storage);
      std::iota(stored.values.real.begin(), stored.values.real.end(), 0);  // Each value is its own position.
      const Csr sorted = reference::sorted(reference::entries_of(stored));
      const Csr kept = sums ? reference::summed(sorted) : sorted;

      const DeviceMatrix a = on_device(stored, SPARSE_F64, variant);
      const DeviceArray permutation(storage.is_coo() ? a.format.columns : a.format.offsets, pattern.nnz(),
                                    {.guarded = true});
      check(sparse_sort(handle.get(), a.descriptor.get(),
                        (sums ? SPARSE_SUM_DUPLICATES : 0) | (storage.by_column ? SPARSE_BY_COLUMN : 0),
                        permutation.data()));
      EXPECT_EQ(reference::first_difference(reference::lay_out(kept.pattern, kept.values, storage), a.read()), "")
          << name << ", " << name_of(storage);
      EXPECT_EQ(permutation.read().real, reference::lay_out(sorted.pattern, sorted.values, storage).values.real)
          << name << ", " << name_of(storage);
      EXPECT_TRUE(permutation.guards_intact());
    }
  }
  EXPECT_TRUE(
      refused(sparse_sort(handle.get(), empty_matrix({Format::ell}, 1, 1, SPARSE_F32).descriptor.get(), 0, nullptr),
              SPARSE_ERROR_NOT_SUPPORTED, "not ELL"));
}

TEST(ConvertPad, SetsTheDiagonalOfThePaddingRows) {
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  for (const bool on_device : {false, true}) {
    const Scalar seven(SPARSE_F32, 7, {.device_scalars = on_device});
    check(sparse_handle_set_scalar_mode(handle.get(), on_device ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
    const DeviceMatrix a(
        reference::lay_out(from_lists(4, {{}, {}, {}, {3}}), values_of(SPARSE_F32, {5}), {Format::bsr, 3, 3}),
        SPARSE_F32);
    check(sparse_pad_diagonal(handle.get(), a.descriptor.get(), seven.get()));
    EXPECT_EQ(a.values.read().real, (Array<double>{5, 0, 0, 0, 7, 0, 0, 0, 7}));
    const DeviceMatrix missing(
        reference::lay_out(from_lists(4, {{3}, {}, {}, {0}}), values_of(SPARSE_F32, {5, 5}), {Format::bsr, 3, 3}),
        SPARSE_F32);
    EXPECT_TRUE(refused(sparse_pad_diagonal(handle.get(), missing.descriptor.get(), seven.get()),
                        SPARSE_ERROR_INVALID_MATRIX, "not stored"));
  }
}

}  // namespace
}  // namespace client::test
