// Offsets and indices, sampling, and writing only a result's offsets.
#include <cmath>

#include "common/device_dense.hpp"
#include "tests/convert/conversion.hpp"

namespace client::test {
namespace {

class ConvertArrays : public testing::Test {
 protected:
  device::Stream stream;
  Handle owner = make_handle(stream);
  sparse_handle handle = owner.get();
};

TEST_F(ConvertArrays, OffsetsBecomeIndicesAndComeBack) {
  int64_t turn = 0;
  for (const auto& [name, pattern] : awkward_patterns()) {
    const auto [offset_type, index_type, base] = Mode::number(++turn).format;
    const DeviceArray offsets(offset_type, pattern.offsets, base);
    const DeviceArray rows(index_type, pattern.nnz(), {.guarded = true});
    const DeviceArray again(offset_type, pattern.rows + 1, {.guarded = true});
    stream.capture([&, o = offset_type, i = index_type, b = base, lines = pattern.rows] {
      check(sparse_offsets_to_indices(handle, lines, rows.size(), offsets.data(), rows.data(), o, i, b));
      check(sparse_indices_to_offsets(handle, lines, rows.size(), rows.data(), again.data(), o, i, b));
    })();
    const Stored coo = stored_in({Format::coo}, pattern, SPARSE_F32);
    EXPECT_EQ(rows.read_bytes(), DeviceArray(index_type, coo.row_indices, base).read_bytes()) << name;
    EXPECT_EQ(again.read_bytes(), offsets.read_bytes()) << name;
    EXPECT_TRUE(rows.guards_intact() && again.guards_intact());
  }
}

TEST_F(ConvertArrays, NullOffsetsGiveTheIdentity) {
  const DeviceArray p(SPARSE_I32, 3);
  const auto expand = [&](int64_t lines) {
    return sparse_offsets_to_indices(handle, lines, 3, nullptr, p.data(), SPARSE_I32, SPARSE_I32, SPARSE_BASE_ONE);
  };
  check(expand(3));
  EXPECT_EQ(p.read().real, (Array<double>{1, 2, 3}));
  EXPECT_TRUE(refused(expand(4), SPARSE_ERROR_INVALID_ARGUMENT, "offsets is null"));
  EXPECT_TRUE(
      refused(sparse_indices_to_offsets(handle, 2, 3, p.data(), p.data(), SPARSE_I32, SPARSE_I32, SPARSE_BASE_ONE),
              SPARSE_ERROR_INVALID_ARGUMENT, "overlaps"));
}

TEST_F(ConvertArrays, SamplingSetsOnlyTheBand) {
  const Pattern pattern = from_lists(7, {{0, 1, 6}, {1, 3}, {}, {0, 2, 3, 4}, {3, 5}});
  const Values full = small_values(SPARSE_C32, 35, 5);
  const DeviceDense a(SPARSE_C32, {5, 7, SPARSE_ORDER_ROW, 1, 2}, full);
  const DeviceVector column(SPARSE_C32, values_of(SPARSE_C32, {11, 12, 13, 14, 15}));
  for (const Storage& storage : all_storages()) {
    const DeviceMatrix b(stored_in(storage, pattern, SPARSE_C32), SPARSE_C32);
    reference::Csr expected = reference::entries_of(b.read());
    for (int64_t i = 0; i < 5; ++i) {
      for (int64_t k = expected.pattern.offsets[i]; k < expected.pattern.offsets[i + 1]; ++k) {
        const int64_t j = expected.pattern.columns[k];
        if (j >= i && j <= i + 2)
          expected.values.set(k, j == i ? Number(11.0 + static_cast<double>(i)) : full[5 * j + i]);
      }
    }
    check(sparse_sample(handle, a.get(), 0, 2, b.descriptor.get()));
    check(sparse_sample(handle, column.descriptor.get(), 0, 0, b.descriptor.get()));
    EXPECT_EQ(list_of(reference::entries_of(b.read()).values), list_of(expected.values)) << name_of(storage);
    EXPECT_TRUE(refused(sparse_sample(handle, column.descriptor.get(), 0, 1, b.descriptor.get()),
                        SPARSE_ERROR_INVALID_ARGUMENT, "A is 5 x 1, B is 5 x 7"));
  }
}

TEST_F(ConvertArrays, OffsetsAloneNeedNoOtherArray) {
  const Pattern pattern = from_lists(4, {{0, 2}, {}, {1, 2, 3}});
  for (const Format format : {Format::coo, Format::dense}) {
    const DeviceMatrix a(reference::lay_out(pattern, constant_values(SPARSE_F32, 5, 1), {format}), SPARSE_F32);
    DeviceMatrix b = empty_matrix({Format::csc}, 3, 4, SPARSE_F32);
    const auto convert = [&](uint32_t flags) {
      return sparse_convert(handle, SPARSE_OP_NONE, a.descriptor.get(), b.descriptor.get(), flags, nullptr);
    };
    EXPECT_TRUE(refused(convert(SPARSE_OFFSETS_ONLY), SPARSE_ERROR_INVALID_ARGUMENT, "B has no offsets"));
    b.attach({5, 0, 0, 0});
    check(convert(SPARSE_OFFSETS_ONLY));
    EXPECT_EQ(b.offsets.read().real, (Array<double>{0, 1, 2, 4, 5}));
    EXPECT_TRUE(
        refused(convert(SPARSE_OFFSETS_ONLY | SPARSE_VALUES_ONLY), SPARSE_ERROR_INVALID_ARGUMENT, "contradictory"));
  }
}

}  // namespace
}  // namespace client::test
