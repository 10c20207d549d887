// Rows that the direct kernels sum in pieces, with a plan and without.
#include <cmath>

#include "common/generators.hpp"
#include "reference/spmv.hpp"
#include "spmv/types.hpp"
#include "tests/harness/batch.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

constexpr int64_t kColumns = 9001;

/// Full first and last rows, and one of a third of their length, among short and empty ones.
Pattern with_long_rows(int64_t rows, int64_t cols = kColumns) {
  return from_functions(
      rows, cols, [=](int64_t i) { return i == 0 || i == rows - 1 ? cols
                                          : i == rows / 2         ? cols / 3
                                                                  : i % 4; },
      [=](int64_t i, int64_t k) { return (i + k) % cols; });
}

/// A batch of products y = alpha A x + beta y that share x.
struct Products {
  Products(const Pattern& pattern, const Storage& storage, const ProductSpec& given, int64_t members = 1)
      : spec(given),
        count(members),
        a(pattern, storage, spec.types.matrix, spec.mode, count > 1 ? Own::pattern : Own::nothing, count),
        x(spec.types.input, random_values(spec.types.input, pattern.cols, 2)),
        old_y(random_values(spec.types.output, count * pattern.rows, 3)),
        y(spec.types.output, old_y, {.guarded = true}) {
    sparse_dense raw = nullptr;
    check(sparse_dense_create_vector(&raw, pattern.rows, y.data(), y.type()));
    ys.reset(raw);
    check(sparse_dense_set_batch(raw, count, pattern.rows));
    allocator.attach(handle);
  }

  Values run(bool planned) {
    sparse_plan raw = nullptr;
    sparse_dense input = x.descriptor.get();
    if (planned) check(sparse_spmv_plan(handle.get(), spec.op, a.get(), input, ys.get(), spec.types.compute, 0, &raw));
    const Plan plan(raw);
    if (planned) kernel = kernel_of(plan);
    y.write(old_y);
    const int64_t before = allocator.allocations;
    check(
        sparse_spmv(handle.get(), spec.op, alpha.get(), a.get(), input, beta.get(), ys.get(), spec.types.compute, raw));
    allocations = allocator.allocations - before;
    return y.read();
  }

  std::string first_mismatch(const Values& actual, sparse_structure structure = SPARSE_GENERAL) const {
    const int64_t rows = actual.size() / count;
    std::string fault = y.guards_intact() ? "" : "memory next to y was written";
    for (int64_t b = 0; b < count; ++b) {
      const reference::Csr whole = meaning_of(a.member(b), structure, SPARSE_UPPER);
      fault += reference::first_mismatch(reference::spmv(spec.op, alpha.value(), whole.pattern, whole.values, x.read(),
                                                         beta.value(), slice(old_y, b * rows, rows)),
                                         slice(actual, b * rows, rows), spec.types);
    }
    return fault;
  }

  /// A plan must name its pieces and hold their sums, and a call with none must take scratch for them.
  void expect_pieces(const std::string& name, sparse_structure structure = SPARSE_GENERAL) {
    check(sparse_matrix_set_structure(a.get(), structure, SPARSE_UPPER));
    force(handle, "spmv", name.substr(0, name.find('+')).c_str());
    for (const bool planned : {true, false}) {
      const Values result = run(planned);
      EXPECT_EQ(first_mismatch(result, structure), "") << spec.name() << ", " << planned;
      EXPECT_EQ(allocations == 0, planned);
      EXPECT_EQ(list_of(run(planned)), list_of(result));
    }
    EXPECT_EQ(kernel, name);
  }

  ProductSpec spec;
  int64_t count;
  device::Stream stream;
  CountingAllocator allocator;
  Handle handle = make_handle(stream);
  SparseBatch a;
  DeviceVector x;
  Values old_y;
  DeviceArray y;
  Dense ys;
  Scalar alpha{spec.types.compute, 2, {}};
  Scalar beta{spec.types.compute, -1, {}};
  std::string kernel;
  int64_t allocations = 0;
};

TEST(SpmvLongRows, InEveryTypeAndFormat) {
  const Storage storages[] = {{Format::bsr, 2, 2},
                              {Format::bsr, 5, 3, SPARSE_ORDER_COLUMN},
                              {Format::bsr, 1, 1500},
                              {Format::blocked_ell, 3, 3},
                              {Format::ell},
                              {.format = Format::sliced_ell, .slice_rows = 3},
                              {.format = Format::hyb, .hyb_width = 8500}};
  int64_t variant = 0;
  for (const Types& types : types_in(sparse::kSpmvTypes)) {
    const Storage& storage = storages[variant++ % std::ssize(storages)];
    SCOPED_TRACE(name_of(storage));
    Products(with_long_rows(7, 9300), storage, {.types = types, .mode = Mode::number(variant)})
        .expect_pieces(storage.format == Format::hyb ? "direct+tiles+pieces" : "direct+pieces");
  }
}

TEST(SpmvLongRows, AmongVeryManyShortOnes) {
  const Pattern pattern = with_long_rows(1000 * device::info().multiprocessors + 1);
  Products(pattern, {Format::bsr, 2, 2}, {}).expect_pieces("direct+pieces");
  Products(pattern, {.format = Format::sliced_ell, .slice_rows = 2}, {}).expect_pieces("ell+pieces");
}

TEST(SpmvLongRows, InTrianglesAndBatches) {
  Products(with_long_rows(9), {Format::bsr, 2, 2}, {}).expect_pieces("direct+pieces", SPARSE_UNIT_TRIANGULAR);
  for (const Storage storage : {Storage{}, Storage{Format::bsr, 1, 2}})
    Products(with_long_rows(5, 9000), storage, {}, 3).expect_pieces("direct+pieces");
}

TEST(SpmvLongRows, CostEvenRowsNothingWithAPlan) {
  Products even(uniform(300, kColumns, 20), {Format::bsr, 2, 2}, {});
  EXPECT_EQ(even.first_mismatch(even.run(true)), "");
  EXPECT_EQ(even.kernel, "direct");
  EXPECT_EQ(even.first_mismatch(even.run(false)), "");
}

/// Three full rows of ones, in blocks of one, and then room for a fourth that is full of NaN.
TEST(SpmvLongRows, EndWhereTheOffsetsOrAMaskSay) {
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  Stored stored =
      reference::lay_out(full_pattern(3, kColumns), constant_values(SPARSE_F64, 3 * kColumns, 1), {Format::bsr});
  stored.indices.resize(4 * kColumns, 0);
  stored.values.real.resize(4 * kColumns, NAN);
  const DeviceMatrix a(stored, SPARSE_F64);
  const DeviceVector x(SPARSE_F64, constant_values(SPARSE_F64, kColumns, 1));
  const DeviceVector y(SPARSE_F64, constant_values(SPARSE_F64, 3, 7));
  const DeviceArray mask(SPARSE_I32, Array<int64_t>{2, 0}, 0);
  const DeviceArray ends(SPARSE_I32, Array<int64_t>{kColumns + 10, 0, 3 * kColumns - 500}, 0);
  const double scalars[] = {1, 0};
  check(sparse_spmv_masked(handle.get(), scalars, a.descriptor.get(), 2, mask.data(), ends.data(), x.descriptor.get(),
                           scalars + 1, y.descriptor.get(), SPARSE_F64));
  EXPECT_EQ(y.read().real, (Array<double>{kColumns + 10, 7, kColumns - 500}));
  check(sparse_spmv(handle.get(), SPARSE_OP_NONE, scalars, a.descriptor.get(), x.descriptor.get(), scalars + 1,
                    y.descriptor.get(), SPARSE_F64, nullptr));
  EXPECT_EQ(y.read().real, Array<double>(3, kColumns));
}

}  // namespace
}  // namespace client::test
