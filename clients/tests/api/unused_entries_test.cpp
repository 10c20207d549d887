// What a matrix stores but does not use has no effect on any operation: spare room past its last offset, and COO's
// entries with a negative index. Each operation runs on a matrix with and without those.
#include <cmath>

#include "common/device_dense.hpp"
#include "common/generators.hpp"
#include "tests/convert/conversion.hpp"

namespace client::test {
namespace {

constexpr sparse_type kType = SPARSE_F64;
constexpr sparse_op kNone = SPARSE_OP_NONE;
constexpr double kTwo = 2;

Values joined(const Values& values, int64_t count) {
  std::vector<Number> list = list_of(values);
  list.resize(list.size() + count, NAN);
  return values_of(kType, list);
}

/// `count` more indices, which would do harm if they were followed, and their values.
Stored with_spare_room(Stored a, int64_t count) {
  for (int64_t k = 0; k < count; ++k) a.indices.push_back(k % 3 == 0 ? 1 << 30 : k % 3 == 1 ? -9 : 0);
  a.values = joined(a.values, count * a.storage.block_rows * a.storage.block_cols);
  return a;
}

/// For COO: before every third entry comes one that does not count.
Stored with_negative_indices(const Stored& a) {
  Stored result{a.storage, a.rows, a.cols};
  std::vector<Number> values;
  const auto add = [&](int64_t row, int64_t column, Number value) {
    result.row_indices.push_back(row);
    result.indices.push_back(column);
    values.push_back(value);
  };
  for (int64_t k = 0; k < a.values.size(); ++k) {
    if (k % 3 == 0) add(k % 2 == 0 ? -1 : a.row_indices[k], k % 2 == 0 ? a.indices[k] : -7, NAN);
    add(a.row_indices[k], a.indices[k], a.values[k]);
  }
  result.values = values_of(kType, values);
  return result;
}

/// The results of the operations that take a matrix, each under its name.
class Results {
 public:
  Results(const Stored& stored, const Stored& plain, int variant)
      : stored_(stored), plain_(plain), variant_(variant), a_(on_device(stored, kType, variant)) {}

  std::map<std::string, std::vector<double>> all(bool solvable) {
    for (const bool planned : {false, true}) {
      planned_ = planned;
      for (const sparse_op op : {kNone, SPARSE_OP_TRANSPOSE}) {
        spmv(op);
        if (stored_.storage.format != Format::sliced_ell) spmm(op);
        convert(op);
      }
      sddmm();
      sum_and_product();
      if (solvable) solve_and_factor();
    }
    return results_;
  }

 private:
  sparse_handle h() const { return handle_.get(); }
  sparse_matrix a() const { return a_.descriptor.get(); }

  template <class Make>
  Plan plan_by(Make make) const {
    sparse_plan plan = nullptr;
    if (planned_) check(make(&plan));
    return Plan(plan);
  }

  /// The values that were NaN are left out.
  template <class Numbers>
  void keep(const std::string& name, const Numbers& numbers) {
    auto& kept = results_[name + (planned_ ? ", planned" : "")];
    for (const auto number : numbers) {
      if (!std::isnan(static_cast<double>(number))) kept.push_back(static_cast<double>(number));
    }
  }
  void keep_matrix(const std::string& name, const DeviceMatrix& matrix) {
    const Stored result = matrix.read();
    keep(name, result.offsets);
    keep(name, result.indices);
    keep(name, result.values.real);
  }

  static DeviceDense dense(int64_t rows, int64_t cols) {
    return {kType, {rows, cols, SPARSE_ORDER_ROW}, small_values(kType, rows * cols)};
  }

  void spmv(sparse_op op) {
    const DeviceVector x(kType, small_values(kType, op == kNone ? a_.cols : a_.rows));
    const DeviceVector y(kType, small_values(kType, op == kNone ? a_.rows : a_.cols), {.guarded = true});
    const Plan plan = planned_ ? plan_spmv(handle_, op, a_, x, y, kType) : Plan();
    check(sparse_spmv(h(), op, &kTwo, a(), x.descriptor.get(), &kTwo, y.descriptor.get(), kType, plan.get()));
    keep("spmv", y.read().real);
    EXPECT_TRUE(y.guards_intact());
  }

  void spmm(sparse_op op) {
    const DeviceDense b = dense(op == kNone ? a_.cols : a_.rows, 6);
    const DeviceDense c = dense(op == kNone ? a_.rows : a_.cols, 6);
    const Plan plan =
        plan_by([&](auto* made) { return sparse_spmm_plan(h(), op, kNone, a(), b.get(), c.get(), kType, 0, made); });
    check(sparse_spmm(h(), op, kNone, &kTwo, a(), b.get(), &kTwo, c.get(), kType, plan.get()));
    keep("spmm", c.array().read().real);
  }

  void sddmm() {
    const DeviceMatrix c = on_device(stored_, kType, variant_);
    const DeviceDense left = dense(c.rows, 3);
    const DeviceDense right = dense(3, c.cols);
    constexpr double kZero = 0;
    const Plan plan = plan_by([&](auto* made) {
      return sparse_sddmm_plan(h(), kNone, kNone, left.get(), right.get(), c.descriptor.get(), kType, made);
    });
    check(
        sparse_sddmm(h(), kNone, kNone, &kTwo, left.get(), right.get(), &kZero, c.descriptor.get(), kType, plan.get()));
    keep("sddmm", c.values.read().real);
  }

  /// make(result, plan) plans, and run(result, plan) fills a CSR result of this shape.
  template <class Make, class Run>
  void make_matrix(const char* name, int64_t rows, int64_t cols, Make make, Run run) {
    DeviceMatrix c = empty_matrix({}, rows, cols, kType);
    sparse_plan made = nullptr;
    check(make(c.descriptor.get(), &made));
    const Plan plan(made);
    sparse_sizes sizes{};
    check(sparse_plan_get_sizes(made, &sizes));
    c.attach(sizes);
    check(run(c.descriptor.get(), planned_ ? made : nullptr));
    keep_matrix(name, c);
  }

  void convert(sparse_op op) {
    make_matrix(
        "convert", op == kNone ? a_.rows : a_.cols, op == kNone ? a_.cols : a_.rows,
        [&](auto c, auto* made) { return sparse_convert_plan(h(), op, a(), c, 0, made); },
        [&](auto c, auto plan) { return sparse_convert(h(), op, a(), c, 0, plan); });
    make_matrix(
        "prune", a_.rows, a_.cols,
        [&](auto c, auto* made) { return sparse_prune_plan(h(), a(), SPARSE_PRUNE_PERCENTAGE, 60, c, made); },
        [&](auto c, auto plan) { return sparse_prune(h(), a(), SPARSE_PRUNE_PERCENTAGE, 60, c, 0, plan); });
    if (stored_.storage.is_blocked() || stored_.storage.format == Format::sliced_ell || op != kNone) return;
    const DeviceMatrix sorted = on_device(stored_, kType, variant_);
    check(sparse_sort(h(), sorted.descriptor.get(), 0, nullptr));
    keep_matrix("sort", sorted);
  }

  void sum_and_product() {
    const DeviceMatrix other = on_device(plain_, kType, 0);
    sparse_matrix b = other.descriptor.get();
    make_matrix(
        "spgeam", a_.rows, a_.cols,
        [&](auto c, auto* made) { return sparse_spgeam_plan(h(), kNone, kNone, a(), b, c, made); },
        [&](auto c, auto plan) { return sparse_spgeam(h(), kNone, kNone, &kTwo, a(), &kTwo, b, c, 0, plan); });
    if (a_.rows != a_.cols || a_.rows > 1000) return;
    make_matrix(
        "spgemm", a_.rows, a_.cols,
        [&](auto c, auto* made) { return sparse_spgemm_plan(h(), kNone, kNone, a(), a(), a(), c, made); },
        [&](auto c, auto plan) { return sparse_spgemm(h(), kNone, kNone, &kTwo, a(), a(), &kTwo, a(), c, 0, plan); });
    if (stored_.storage.format != Format::csr) return;
    const DeviceMatrix mask = on_device(stored_, kType, variant_);
    sparse_matrix c = mask.descriptor.get();
    const Plan plan =
        plan_by([&](auto* made) { return sparse_spgemm_masked_plan(h(), kNone, kNone, a(), a(), c, made); });
    check(sparse_spgemm_masked(h(), kNone, kNone, &kTwo, a(), a(), &kTwo, c, plan.get()));
    keep("masked spgemm", mask.values.read().real);
  }

  void solve_and_factor() {
    const DeviceMatrix factors = on_device(stored_, kType, variant_);
    sparse_matrix f = factors.descriptor.get();
    check(sparse_ilu0(h(), f, nullptr, (planned_ ? plan_ilu0(h(), f) : Plan()).get()));
    keep("ilu0", factors.values.read().real);
    int64_t colors = 0;
    check(sparse_color(h(), f, nullptr, nullptr, SPARSE_I32, &colors));
    keep("colors", std::array{colors});
    check(sparse_matrix_set_structure(f, SPARSE_TRIANGULAR, SPARSE_UPPER));
    const DeviceDense x = dense(a_.rows, 1);
    check(sparse_triangular_solve(h(), kNone, kNone, &kTwo, f, x.get(), x.get(),
                                  (planned_ ? plan_solve(h(), kNone, f) : Plan()).get()));
    keep("solve", x.array().read().real);
  }

  const Stored& stored_;
  const Stored& plain_;
  int variant_;
  DeviceMatrix a_;
  device::Stream stream_;
  Handle handle_ = make_handle(stream_);
  bool planned_ = false;
  std::map<std::string, std::vector<double>> results_;
};

void expect_no_effect(const Stored& plain, const Stored& padded, int variant, bool solvable) {
  const auto expected = Results(plain, plain, variant).all(solvable);
  for (const auto& [name, actual] : Results(padded, plain, variant).all(solvable))
    EXPECT_TRUE(actual == expected.at(name)) << name;
}

/// With a diagonal that dominates, in whole blocks of 2 x 2.
Stored solvable_in(const Storage& storage) {
  const Pattern pattern = stencil(Stencil::star, 12, 10, 1);
  std::vector<Number> values;
  for (int64_t row = 0; row < pattern.rows; ++row) {
    for (int64_t k = pattern.offsets[row]; k < pattern.offsets[row + 1]; ++k)
      values.emplace_back(pattern.columns[k] == row ? 8 : 1);
  }
  return reference::lay_out(pattern, values_of(kType, values), storage);
}

/// Short rows; one that is cut into pieces; and enough entries that a product with no plan has tiles.
std::vector<Pattern> patterns() {
  std::vector<int64_t> uneven(40, 3);
  uneven[39] = 5000;
  return {from_lists(4, {{0}, {1, 2}, {}}), from_lists(3, {{}, {}, {}}), with_lengths(6000, uneven),
          with_lengths(4500, std::vector<int64_t>(4500, 30))};
}

TEST(UnusedEntries, SpareRoomInTheKnownCase) {
  const DeviceMatrix a(Pattern{3, 4, {0, 1, 3, 3}, {0, 1, 2, 3}}, values_of(kType, {1, 2, 3, 4}), kType);
  const DeviceVector x(kType, values_of(kType, {1, 2, 3, 4}));
  const DeviceVector y(kType, values_of(kType, {9, 9, 9}));
  const double scalars[] = {1, 0};
  const device::Stream stream;
  check(sparse_spmv(make_handle(stream).get(), kNone, scalars, a.descriptor.get(), x.descriptor.get(), scalars + 1,
                    y.descriptor.get(), kType, nullptr));
  EXPECT_EQ(list_of(y.read()), (std::vector<Number>{1, 13, 0}));
}

TEST(UnusedEntries, SpareRoom) {
  int variant = 0;
  for (const Storage& storage : {Storage{}, Storage{Format::csc}, Storage{Format::bsr, 2, 2},
                                 Storage{.format = Format::sliced_ell, .slice_rows = 4}}) {
    for (const Pattern& pattern : patterns()) {
      if (pattern.nnz() > 10'000 && storage.format != Format::csr) continue;
      const Stored plain = stored_in(storage, pattern, kType);
      for (const int64_t spare : {4, 3000}) {
        SCOPED_TRACE(name_of(storage) + ", " + std::to_string(pattern.nnz()) + " + " + std::to_string(spare));
        if (spare > 4 || pattern.nnz() < 10'000)
          expect_no_effect(plain, with_spare_room(plain, spare), variant++, false);
      }
    }
    expect_no_effect(solvable_in(storage), with_spare_room(solvable_in(storage), 8), variant++, true);
  }
}

TEST(UnusedEntries, NegativeIndicesInCoo) {
  int variant = 0;
  for (const Pattern& pattern : patterns()) {
    const Stored plain = stored_in({Format::coo}, pattern, kType);
    if (pattern.nnz() < 10'000) expect_no_effect(plain, with_negative_indices(plain), variant++, false);
  }
  expect_no_effect(solvable_in({Format::coo}), with_negative_indices(solvable_in({Format::coo})), variant, true);
}

TEST(UnusedEntries, ConversionsDropNegativeIndicesOfCompressedFormats) {
  const Pattern with_gaps = from_lists(4, {{2, -1, 0}, {-3}, {1}});
  const reference::Csr kept{from_lists(4, {{2, 0}, {}, {1}}), values_of(kType, {1, 2, 3})};
  const DeviceMatrix a(with_gaps, values_of(kType, {1, NAN, 2, NAN, 3}), kType);
  int variant = 0;
  for (const Storage& storage : all_storages())
    EXPECT_TRUE(
        makes(converting(SPARSE_OP_NONE, storage.by_column ? SPARSE_BY_COLUMN : 0), a, kept, storage, variant++));
  const device::Stream stream;
  check(sparse_sort(make_handle(stream).get(), a.descriptor.get(), 0, nullptr));
  const reference::Csr sorted = reference::sorted(kept);
  EXPECT_EQ(reference::first_difference(reference::lay_out(sorted.pattern, sorted.values, {}), a.read()), "");
}

}  // namespace
}  // namespace client::test
