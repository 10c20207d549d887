// SPARSE_NO_WAIT gives what the usual way gives, from a graph.
#include "common/generators.hpp"
#include "tests/convert/conversion.hpp"

namespace client::test {
namespace {

constexpr sparse_op kNone = SPARSE_OP_NONE;

/// Unsorted rows with duplicates; and sorted ones that are long, over many windows of columns.
std::vector<Pattern> patterns() {
  return {
      from_lists(6, {{4, 0, 4}, {}, {5}, {1, 0}}), from_lists(2, {{}, {}}), with_lengths(5000, {300, 0, 7, 90, 1, 2}),
      from_functions(
          12, 9000, [](int64_t i) { return i % 3 * 400; }, [](int64_t i, int64_t k) { return k * (i % 11 + 1) + i; })};
}

class ConvertNoWait : public testing::Test {
 protected:
  using Run = std::function<sparse_status(sparse_matrix result, uint32_t flags)>;

  /// The result has the arrays that `expected` needs, and in two calls a descriptor that says that it has no entries.
  testing::AssertionResult gives(const Stored& expected, sparse_type type, const Run& run) {
    const Mode mode = Mode::number(++variant);
    DeviceMatrix b = empty_matrix(expected.storage, expected.rows, expected.cols, type, mode);
    b.attach(expected.sizes(), {mode.misaligned, true});
    stream.capture([&] {
      if (expected.storage.has_offsets()) check(run(b.descriptor.get(), SPARSE_NO_WAIT | SPARSE_OFFSETS_ONLY));
      check(run(b.descriptor.get(), SPARSE_NO_WAIT));
    })();
    const std::string fault = b.guards_intact() ? reference::first_difference(expected, b.read()) : "a write outside";
    return fault.empty() ? testing::AssertionSuccess()
                         : testing::AssertionFailure() << fault << " for " << name_of(expected.storage);
  }

  Run converting(const DeviceMatrix& a) const {
    return [&](sparse_matrix b, uint32_t flags) {
      return sparse_convert(handle.get(), kNone, a.descriptor.get(), b, flags, nullptr);
    };
  }

  static Stored laid_out(const reference::Csr& a, const Storage& storage, double padding = 0) {
    return reference::lay_out(a.pattern, a.values, storage, padding);
  }

  device::Stream stream;
  Handle handle = make_handle(stream);
  int variant = 0;
};

TEST_F(ConvertNoWait, AnyFormatToDense) {
  for (const Storage& from : all_storages()) {
    if (from.format == Format::dense) continue;
    for (const sparse_type type : {SPARSE_C64, SPARSE_F16, SPARSE_I8}) {
      const Stored a = stored_in(from, patterns()[type == SPARSE_F16 ? 2 : 0], type);
      const Storage to{
          .format = Format::dense, .order = static_cast<sparse_order>(variant % 2), .ld_padding = variant % 4 / 2};
      EXPECT_TRUE(gives(laid_out(meaning_of(a), to, type == SPARSE_I8 ? 77 : NAN), type,
                        converting(on_device(a, type, variant))))
          << name_of(from);
    }
  }
}

/// The larger matrix has enough elements that the bits of a transposed walk are set by columns.
TEST_F(ConvertNoWait, DenseToSparse) {
  for (const Pattern& pattern : {patterns()[2], pruned(67, 63 * device::info().multiprocessors + 1, 0.3)}) {
    for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
      const Stored a = stored_in({.format = Format::dense, .order = order, .ld_padding = order}, pattern, SPARSE_F32);
      const auto kept = reference::filtered(meaning_of(a), [](int64_t, int64_t, Number v) { return v != Number(0); });
      for (const Format to : {Format::csr, Format::csc, Format::coo}) {
        EXPECT_TRUE(
            gives(laid_out(reference::sorted(kept), {to}), SPARSE_F32, converting(on_device(a, SPARSE_F32, variant))));
      }
    }
  }
}

TEST_F(ConvertNoWait, BetweenBlockShapes) {
  for (const Pattern& pattern : patterns()) {
    for (const Storage& from :
         {Storage{}, Storage{Format::bsr, 2, 2, SPARSE_ORDER_COLUMN}, Storage{Format::bsr, 3, 7}}) {
      const Stored a = stored_in(from, pattern, SPARSE_C32);
      const DeviceMatrix device = on_device(a, SPARSE_C32, variant);
      for (const Storage& to :
           {Storage{Format::bsr, 1, 1}, Storage{Format::bsr, 4, 3, SPARSE_ORDER_COLUMN}, Storage{Format::bsr, 19, 2}})
        EXPECT_TRUE(gives(laid_out(reference::sorted(meaning_of(a)), to), SPARSE_C32, converting(device)))
            << name_of(from);
      if (from.block_cols < 7) {
        EXPECT_TRUE(gives(laid_out(meaning_of(a), {}), SPARSE_C32, converting(device))) << name_of(from);
      }
    }
  }
}

TEST_F(ConvertNoWait, Pruning) {
  for (const Pattern& pattern : patterns()) {
    const Stored a = stored_in({}, pattern, SPARSE_F64);
    const DeviceMatrix device = on_device(a, SPARSE_F64, variant);
    const auto kept = reference::filtered(meaning_of(a), [](int64_t, int64_t, Number v) { return std::abs(v) > 2; });
    EXPECT_TRUE(gives(laid_out(kept, {}), SPARSE_F64, [&](sparse_matrix b, uint32_t flags) {
      return sparse_prune(handle.get(), device.descriptor.get(), SPARSE_PRUNE_THRESHOLD, 2, b, flags, nullptr);
    }));
    int64_t total = -1;
    const DeviceArray counts(SPARSE_I64, a.rows);
    check(sparse_count_stored(handle.get(), kNone, device.descriptor.get(), 2, counts.data(), SPARSE_I64, &total));
    EXPECT_EQ(total, kept.pattern.nnz());
    const Values each = counts.read();
    for (int64_t i = 0; i < a.rows; ++i) EXPECT_EQ(each.real[i], kept.pattern.offsets[i + 1] - kept.pattern.offsets[i]);
  }
}

TEST_F(ConvertNoWait, Sums) {
  constexpr double kScalars[] = {2, -3};
  for (const Pattern& pattern : patterns()) {
    // The last pattern is sorted, as B is, so those two are merged.
    const DeviceMatrix a = on_device(stored_in({}, pattern, SPARSE_F64), SPARSE_F64, variant);
    const Pattern pairs = from_functions(
        a.rows, a.cols, [](int64_t) { return 2; }, [&](int64_t, int64_t k) { return k * (a.cols - 1); });
    const DeviceMatrix b = on_device(stored_in({}, pairs, SPARSE_F64), SPARSE_F64, 0);
    const Run add = [&](sparse_matrix c, uint32_t flags) {
      return sparse_spgeam(handle.get(), kNone, kNone, kScalars, a.descriptor.get(), kScalars + 1, b.descriptor.get(),
                           c, flags, nullptr);
    };
    DeviceMatrix usual = empty_matrix({}, a.rows, a.cols, SPARSE_F64);
    const int64_t room = a.indices.size() + b.indices.size();
    usual.attach({a.rows + 1, 0, room, room});
    check(add(usual.descriptor.get(), 0));
    EXPECT_TRUE(gives(usual.read(), SPARSE_F64, add));
  }
}

TEST_F(ConvertNoWait, ASumNeedsItsArrays) {
  constexpr float kOne = 1;
  const DeviceMatrix a = on_device(stored_in({}, patterns()[0], SPARSE_F32), SPARSE_F32, 0);
  const DeviceMatrix c = empty_matrix({}, a.rows, a.cols, SPARSE_F32);
  const auto add_to = [&](sparse_matrix b) {
    return sparse_spgeam(handle.get(), kNone, kNone, &kOne, a.descriptor.get(), &kOne, b, c.descriptor.get(),
                         SPARSE_NO_WAIT, nullptr);
  };
  const sparse_matrix_info m = a.descriptor.info();
  const Matrix pattern(sparse_matrix_create_csr, m.rows, m.cols, m.sizes.indices, m.offsets, m.indices, nullptr,
                       m.offset_type, m.index_type, m.base, SPARSE_F32);
  EXPECT_TRUE(refused(add_to(a.descriptor), SPARSE_ERROR_INVALID_ARGUMENT, "C has no columns or no values"));
  EXPECT_TRUE(refused(add_to(pattern), SPARSE_ERROR_INVALID_ARGUMENT, "B has no values"));
}

TEST_F(ConvertNoWait, WhatItDoesNotCoverIsRefused) {
  const DeviceMatrix a = on_device(stored_in({}, patterns()[0], SPARSE_F32), SPARSE_F32, 0);
  EXPECT_TRUE(refused(converting(a)(empty_matrix({Format::ell}, 4, 6, SPARSE_F32).descriptor.get(), SPARSE_NO_WAIT),
                      SPARSE_ERROR_NOT_SUPPORTED, "CSR to ELL"));
}

}  // namespace
}  // namespace client::test
