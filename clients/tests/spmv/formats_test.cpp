// SpMV on every format, structure and kind of batch, and its masked form.
#include "tests/harness/formats.hpp"

#include <cmath>

#include "common/generators.hpp"
#include "reference/spmv.hpp"
#include "spmv/types.hpp"
#include "tests/spmv/product.hpp"

namespace client::test {
namespace {

std::span<const Storage> sparse_storages() { return std::span(all_storages()).first(all_storages().size() - 2); }

template <class T>
void append(Array<T>& to, const Array<T>& from, size_t stride, T gap) {
  to.insert(to.end(), from.begin(), from.end());
  to.insert(to.end(), stride - from.size(), gap);
}

/// Arrays one after another, with a gap of NaN after each.
Values joined(const std::vector<Values>& parts, sparse_type type) {
  Values all;
  for (const Values& part : parts) {
    append<double>(all.real, part.real, part.size() + 2, NAN);
    append<double>(all.imag, part.imag, part.size() + 2, NAN);
  }
  return round_to(type, all);
}

struct Shape {
  sparse_structure structure = SPARSE_GENERAL;
  sparse_fill fill = SPARSE_LOWER;
  int64_t count = 1;
  bool shares_pattern = false;
  bool shares_values = false;
  bool shares_x = false;
};

/// Another matrix of the same sizes: the same with its indices mirrored.
Stored sibling(Stored a, sparse_type type, uint64_t seed, bool same_pattern) {
  a.values = random_values(type, a.values.size(), seed);
  const int64_t limit =
      a.storage.format == Format::csc ? a.rows : (a.cols + a.storage.block_cols - 1) / a.storage.block_cols;
  for (size_t k = 0; k < a.indices.size() && !same_pattern; ++k) {
    if (a.indices[k] >= 0 && (a.storage.format != Format::coo_pairs || k % 2 == 1))
      a.indices[k] = limit - 1 - a.indices[k];
  }
  return a;
}

DeviceMatrix batch_of(const std::vector<Stored>& members, const Shape& shape, const ProductSpec& spec) {
  const sparse_sizes sizes = members[0].sizes();
  Stored all{members[0].storage, members[0].rows, members[0].cols};
  std::vector<Values> values;
  for (const Stored& member : members) {
    append<int64_t>(all.offsets, member.offsets, sizes.offsets, 0);
    append<int64_t>(all.row_indices, member.row_indices, sizes.row_indices > 0 ? sizes.indices : 0, 0);
    append<int64_t>(all.indices, member.indices, sizes.indices, 0);
    values.push_back(member.values);
  }
  DeviceMatrix a(members[0], spec.types.matrix, spec.mode.format, {spec.mode.misaligned});
  if (members.size() > 1) {
    const IndexFormat& f = a.format;
    a.offsets = {f.offsets, all.offsets, f.base};
    a.row_indices = {f.columns, all.row_indices, f.base};
    a.indices = {f.columns, all.indices, f.base};
    a.values = {spec.types.matrix, joined(values, spec.types.matrix)};
    a.describe(sizes);
    check(sparse_matrix_set_batch(a.descriptor.get(), shape.count, shape.shares_pattern ? 0 : sizes.offsets,
                                  shape.shares_pattern ? 0 : sizes.indices, sizes.values + 2));
  }
  check(sparse_matrix_set_structure(a.descriptor.get(), shape.structure, shape.fill));
  return a;
}

Dense vectors(const DeviceArray& array, int64_t size, int64_t count) {
  sparse_dense raw = nullptr;
  check(sparse_dense_create_vector(&raw, size, array.data(), array.type()));
  check(sparse_dense_set_batch(raw, count, size + 2));
  return Dense(raw);
}

/// `kernel`, if given, is the name that the plan must have.
testing::AssertionResult multiplies(const Storage& storage, const Pattern& pattern, const ProductSpec& spec,
                                    const Shape& shape = {}, const std::string& kernel = "") {
  const Types& types = spec.types;
  const int64_t x_size = spec.op == SPARSE_OP_NONE ? pattern.cols : pattern.rows;
  const int64_t y_size = spec.op == SPARSE_OP_NONE ? pattern.rows : pattern.cols;
  std::vector<Stored> members = {stored_in(storage, pattern, types.matrix)};
  std::vector<Values> xs;
  std::vector<Values> ys;
  for (int64_t b = 0; b < std::max<int64_t>(shape.count, 1); ++b) {
    if (b > 0 && !shape.shares_values)
      members.push_back(sibling(members.back(), types.matrix, b, shape.shares_pattern));
    if (b == 0 || !shape.shares_x) xs.push_back(random_values(types.input, x_size, 10 + b));
    ys.push_back(spec.beta == 0.0 ? constant_values(types.output, y_size, NAN)
                                  : random_values(types.output, y_size, 20 + b));
  }
  const DeviceMatrix a = batch_of(members, shape, spec);
  const DeviceArray x(types.input, joined(xs, types.input), {spec.mode.misaligned});
  const DeviceArray y(types.output, joined(ys, types.output), {spec.mode.misaligned, true});
  const Dense x_batch = vectors(x, x_size, std::ssize(xs));
  const Dense y_batch = vectors(y, y_size, shape.count);
  const Scalar alpha(types.compute, spec.alpha, spec.mode);
  const Scalar beta(types.compute, spec.beta, spec.mode);

  const device::Stream stream;
  const Handle handle = make_handle(stream);
  check(sparse_handle_set_scalar_mode(handle.get(),
                                      spec.mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
  force(handle, "spmv", spec.kernel);
  sparse_plan raw = nullptr;
  if (spec.planning != Planning::none) {
    check(sparse_spmv_plan(handle.get(), spec.op, a.descriptor.get(), x_batch.get(), y_batch.get(), types.compute,
                           spec.planning == Planning::constant, &raw));
  }
  const Plan plan(raw);
  const auto enqueue = [&] {
    check(sparse_spmv(handle.get(), spec.op, alpha.get(), a.descriptor.get(), x_batch.get(), beta.get(), y_batch.get(),
                      types.compute, raw));
  };
  const std::function<void()> launch = spec.mode.graph ? stream.capture(enqueue) : enqueue;
  reference::Expected expected{y.read(), Array<double>(y.size(), 0), Array<int64_t>(y.size(), 0)};
  launch();

  for (int64_t b = 0; b < shape.count; ++b) {
    const auto whole = meaning_of(members[b % members.size()], shape.structure, shape.fill);
    const auto one =
        reference::spmv(spec.op, alpha.value(), whole.pattern, whole.values, xs[b % xs.size()], beta.value(), ys[b]);
    for (int64_t i = 0, at = b * (y_size + 2); i < y_size; ++i, ++at) {
      expected.values.set(at, one.values[i]);
      expected.magnitude[at] = one.magnitude[i];
      expected.terms[at] = one.terms[i];
    }
  }
  std::string fault =
      y.guards_intact() ? reference::first_mismatch(expected, y.read(), types) : "memory next to y was written";
  if (!kernel.empty() && kernel_of(plan) != kernel) fault = "the kernel is " + kernel_of(plan);
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << "\n  for " << name_of(storage) << ", structure " << shape.structure
                                     << ", " << spec.name();
}

ProductSpec random_spec(Random& random, sparse_op op, Planning planning) {
  const std::vector<Types> types = types_in(sparse::kSpmvTypes);
  return ProductSpec{types[random.below(std::ssize(types))], op, planning}.variant(random.below(240));
}

Pattern uneven() { return with_lengths(23, {4, 0, 30, 2, 9, 0, 0, 1, 5, 3, 3, 70, 1, 1, 0, 8, 2, 2, 6, 0, 4, 11, 1}); }

class SpmvFormats : public testing::TestWithParam<size_t> {
 protected:
  const Storage& storage = sparse_storages()[GetParam()];
  Random random{GetParam()};
};

TEST_P(SpmvFormats, EveryTypeAndOp) {
  for (const Types& types : types_in(sparse::kSpmvTypes)) {
    for (const sparse_op op : kOps) {
      for (const Planning planning : {Planning::none, kPlannings[1 + random.below(2)]}) {
        EXPECT_TRUE(multiplies(storage, uneven(), ProductSpec{types, op, planning}.variant(random.below(240))));
      }
    }
  }
}

TEST_P(SpmvFormats, AwkwardPatterns) {
  for (const auto& [name, pattern] : small_patterns()) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
      for (const Planning planning : {Planning::none, Planning::live})
        EXPECT_TRUE(multiplies(storage, pattern, random_spec(random, op, planning))) << ", " << name;
    }
  }
}

TEST_P(SpmvFormats, Structures) {
  for (const sparse_structure structure :
       {SPARSE_SYMMETRIC, SPARSE_HERMITIAN, SPARSE_TRIANGULAR, SPARSE_UNIT_TRIANGULAR}) {
    for (const sparse_op op : kOps) {
      for (const Planning planning : kPlannings) {
        ProductSpec spec = random_spec(random, op, planning);
        if (structure == SPARSE_HERMITIAN) spec.types = Types::uniform(SPARSE_C32);
        EXPECT_TRUE(multiplies(storage, uneven(), spec, {structure, static_cast<sparse_fill>(random.below(2))}));
      }
    }
  }
  for (const Pattern& oblong : {with_lengths(7, {0, 0, 0}), with_lengths(3, {2, 0, 4, 1, 3})}) {
    for (const Planning planning : kPlannings)
      EXPECT_TRUE(multiplies(storage, oblong, {.planning = planning}, {SPARSE_UNIT_TRIANGULAR}));
  }
}

TEST_P(SpmvFormats, Batches) {
  const Shape shapes[] = {{.count = 3},
                          {.count = 3, .shares_pattern = true},
                          {.count = 4, .shares_values = true},
                          {.count = 2, .shares_x = true},
                          {SPARSE_HERMITIAN, SPARSE_UPPER, 3},
                          {SPARSE_UNIT_TRIANGULAR, SPARSE_LOWER, 3},
                          {.count = 0}};
  for (const Shape& shape : shapes) {
    for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_CONJUGATE_TRANSPOSE}) {
      for (const Planning planning : kPlannings)
        EXPECT_TRUE(multiplies(storage, uneven(), random_spec(random, op, planning), shape))
            << ", batch of " << shape.count;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, SpmvFormats, testing::Range<size_t>(0, sparse_storages().size()));

TEST(SpmvFormatKernels, AreRightInEveryType) {
  const Pattern grid = stencil(Stencil::star, 50, 20, 1);
  int variant = 0;
  for (const Types& types : types_in(sparse::kSpmvTypes)) {
    for (const char* kernel : {"ell", "stencil-ell", "direct"}) {
      const auto spec = ProductSpec{.types = types, .planning = Planning::live, .kernel = kernel}.variant(variant += 3);
      const Storage storage{.format = variant % 4 < 2 ? Format::ell : Format::sliced_ell, .slice_rows = 7};
      EXPECT_TRUE(multiplies(storage, grid, spec, {}, kernel));
    }
  }
}

TEST(SpmvFormatKernels, TakeOtherFormatsThanTheirOwn) {
  const auto forcing = [](const char* kernel) { return ProductSpec{.planning = Planning::live, .kernel = kernel}; };
  const Pattern grid = stencil(Stencil::star, 50, 20, 1);
  EXPECT_TRUE(
      multiplies({.format = Format::hyb, .hyb_width = 4}, grid, forcing("stencil-ell"), {}, "stencil-ell+tiles"));
  EXPECT_TRUE(multiplies({Format::hyb}, uneven(), forcing("direct"), {}, "direct+tiles"));
  for (const Storage& storage : sparse_storages()) {
    EXPECT_TRUE(multiplies(storage, uneven(), forcing("tiles"), {}, "tiles"));
    EXPECT_TRUE(multiplies(storage, uneven(), {.kernel = "scatter"}));
  }
  for (const Format format : {Format::coo, Format::csc})
    EXPECT_TRUE(multiplies({format}, grid, forcing("stencil-rows")));
}

TEST(SpmvFormatKernels, BlocksOfEverySize) {
  const Pattern pattern = uniform(75, 210, 25);
  Random random(1);
  for (const int64_t rows : {1, 2, 3, 8, 16, 33}) {
    for (const int64_t cols : {1, 2, 3, 5, 16, 33, 70}) {
      const Storage storage{Format::bsr, rows, cols, static_cast<sparse_order>(random.below(2))};
      EXPECT_TRUE(multiplies(storage, pattern, random_spec(random, SPARSE_OP_NONE, Planning::none)));
    }
  }
}

TEST(SpmvBatches, LargeMembersTakeTurns) {
  const Pattern pattern = uniform(7000, 6000, 20);
  for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
    for (const bool shares_values : {false, true}) {
      EXPECT_TRUE(multiplies({}, pattern, {.op = op, .planning = Planning::constant},
                             {.count = 2, .shares_pattern = true, .shares_values = shares_values}));
    }
  }
}

TEST(SpmvBatches, SeventyThousand) {
  const Pattern pattern = from_lists(4, {{0, 2}, {}, {1, 3}});
  for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_TRANSPOSE}) {
    for (const Planning planning : {Planning::none, Planning::live}) {
      EXPECT_TRUE(multiplies({}, pattern, {.op = op, .planning = planning},
                             {.count = 70'000, .shares_values = true, .shares_x = true}));
    }
  }
}

/// [1 0; 0 2] and [3 4; 0 0] times [1, 1] and [1, 2].
TEST(SpmvBatches, TwoPatterns) {
  const auto f64 = [](const std::vector<Number>& list) { return values_of(SPARSE_F64, list); };
  const DeviceMatrix a =
      batch_of({{{}, 2, 2, {0, 1, 2}, {}, {0, 1}, f64({1, 2})}, {{}, 2, 2, {0, 2, 2}, {}, {0, 1}, f64({3, 4})}},
               {.count = 2}, {});
  const DeviceArray x(SPARSE_F64, f64({1, 1, 9, 9, 1, 2}));
  const DeviceArray y(SPARSE_F64, f64({9, 9, 9, 9, 9, 9}));
  const double scalars[] = {1, 0};
  const device::Stream stream;
  check(sparse_spmv(make_handle(stream).get(), SPARSE_OP_NONE, scalars, a.descriptor.get(), vectors(x, 2, 2).get(),
                    scalars + 1, vectors(y, 2, 2).get(), SPARSE_F64, nullptr));
  EXPECT_EQ(y.read().real, (Array<double>{1, 2, 9, 9, 11, 0}));
}

/// Ones in 5 x 4, in blocks of 2 x 2. Block rows 2 and 0 are computed, the latter without its second block.
TEST(SpmvMasked, TouchesOnlyTheListedRows) {
  const Pattern pattern = full_pattern(5, 4);
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  int variant = 0;
  for (const Types& types : types_in(sparse::kSpmvTypes)) {
    const IndexFormat format = Mode::number(variant++).format;
    const DeviceMatrix a(reference::lay_out(pattern, constant_values(types.matrix, 20, 1), {Format::bsr, 2, 2}),
                         types.matrix, format);
    const DeviceVector x(types.input, values_of(types.input, {1, 2, 3, 4}));
    const DeviceVector y(types.output, constant_values(types.output, 5, 7), {.guarded = true});
    const DeviceArray mask(format.columns, Array<int64_t>{2, 0}, format.base);
    const DeviceArray ends(format.offsets, Array<int64_t>{1, 4, 6}, format.base);
    const Scalar two(types.compute, 2, {});
    const auto run = [&](int64_t size, const void* row_ends) {
      return sparse_spmv_masked(handle.get(), two.get(), a.descriptor.get(), size, mask.data(), row_ends,
                                x.descriptor.get(), two.get(), y.descriptor.get(), types.compute);
    };
    check(run(2, ends.data()));
    EXPECT_EQ(list_of(y.read()), (std::vector<Number>{20, 20, 7, 7, 34})) << types.name();
    check(run(1, nullptr));
    check(run(0, nullptr));
    EXPECT_EQ(list_of(y.read()), (std::vector<Number>{20, 20, 7, 7, 88})) << types.name();
    EXPECT_TRUE(y.guards_intact());
    EXPECT_TRUE(refused(run(4, nullptr), SPARSE_ERROR_INVALID_ARGUMENT, "mask_size is 4"));
  }
}

}  // namespace
}  // namespace client::test
