// Each operation at the suite's size and at ten times that, to show that time and memory grow as the work does.
// Every call is whole, with its analysis, and its results are not checked.
#include <fmt/format.h>

#include <cmath>

#include "bench/driver/pool.hpp"
#include "bench/driver/timing.hpp"
#include "common/device_dense.hpp"
#include "common/generators.hpp"
#include "common/structured.hpp"
#include "reference/triangular.hpp"

namespace client::bench {
namespace {

constexpr sparse_op kPlain = SPARSE_OP_NONE;
constexpr double kOne = 1;
constexpr double kZero = 0;
constexpr int kSmallNumber = 0x3c;  ///< As each byte of an f64.

struct Cost {
  const char* operation;
  double work;
  double seconds;
  double bytes;
};

class Run {
 public:
  Run(double side, double factor) {
    const double scaled = side * std::cbrt(factor);
    large_matrix(std::llround(scaled));
    medium_matrix(std::llround(scaled / 2));
    banded(std::llround(factor * side * side * side * 8));
    structured(std::llround(scaled * side / 64) * 32);
  }

  const std::vector<Cost>& costs() const { return costs_; }

 private:
  static FilledDense dense(int64_t rows, int64_t cols, sparse_type type = SPARSE_F64, int byte = kSmallNumber) {
    return {type, rows, cols, SPARSE_ORDER_ROW, byte};
  }

  static DeviceMatrix empty_like(const DeviceMatrix& a, Format format, const sparse_sizes& sizes = {}) {
    DeviceMatrix b(Stored{{format}, a.rows, a.cols}, SPARSE_F64);
    if (sizes.values > 0) b.attach(sizes);
    return b;
  }

  /// The first call warms the pool.
  void measure(const char* operation, int64_t work, const std::function<sparse_status()>& call) {
    const int64_t peak = pool_.peak_during([&] { check(call()); });
    const double seconds = std::min(time_on_host([&] { check(call()); }), time_on_host([&] { check(call()); }));
    costs_.push_back({operation, static_cast<double>(work), seconds, static_cast<double>(peak)});
  }

  /// Makes the plan anew for each call, and gives C room for the result in the first.
  void measure_sparse_result(const char* operation, int64_t work, DeviceMatrix& c,
                             const std::function<sparse_status(sparse_plan*)>& make,
                             const std::function<sparse_status(sparse_plan)>& call) {
    measure(operation, work, [&] {
      sparse_plan raw = nullptr;
      check(make(&raw));
      const Plan plan(raw);
      sparse_sizes sizes{};
      check(sparse_plan_get_sizes(raw, &sizes));
      if (c.values.size() == 0) c.attach(sizes);
      return call(raw);
    });
  }

  void large_matrix(int64_t side) {
    DeviceMatrix a(Stored{}, SPARSE_F64);
    {
      const Pattern pattern = stencil(Stencil::box, side, side, side);
      a.rows = a.cols = pattern.rows;
      a.offsets = {SPARSE_I32, pattern.offsets, 0};
      a.indices = {SPARSE_I32, pattern.columns, 0};
    }
    const int64_t nnz = a.indices.size();
    a.values = {SPARSE_F64, nnz};
    a.values.fill(kSmallNumber);
    a.describe(a.sizes());
    sparse_handle h = handle_.get();
    sparse_matrix m = a.descriptor.get();

    const DeviceVector x(SPARSE_F64, constant_values(SPARSE_F64, a.rows, 1));
    const DeviceVector y(SPARSE_F64, constant_values(SPARSE_F64, a.rows, 0));
    measure("SpMV with its plan", nnz, [&] {
      const Plan plan = plan_spmv(handle_, kPlain, a, x, y, SPARSE_F64);
      return sparse_spmv(h, kPlain, &kOne, m, x.descriptor.get(), &kZero, y.descriptor.get(), SPARSE_F64, plan.get());
    });
    const DeviceMatrix csc = empty_like(a, Format::csc, a.sizes());
    measure("CSR to CSC", nnz, [&] { return sparse_convert(h, kPlain, m, csc.descriptor.get(), 0, nullptr); });
    const DeviceMatrix coo = empty_like(a, Format::coo, {0, nnz, nnz, nnz});
    measure("CSR to COO", nnz, [&] { return sparse_convert(h, kPlain, m, coo.descriptor.get(), 0, nullptr); });
    uint32_t order = 0;
    measure("Sorting COO", nnz,
            [&] { return sparse_sort(h, coo.descriptor.get(), order ^= SPARSE_BY_COLUMN, nullptr); });
    DeviceMatrix c = empty_like(a, Format::csr);
    measure_sparse_result(
        "SpGEAM", nnz, c,
        [&](sparse_plan* plan) { return sparse_spgeam_plan(h, kPlain, kPlain, m, m, c.descriptor.get(), plan); },
        [&](sparse_plan plan) {
          return sparse_spgeam(h, kPlain, kPlain, &kOne, m, &kOne, m, c.descriptor.get(), 0, plan);
        });
  }

  void medium_matrix(int64_t side) {
    const Pattern pattern = stencil(Stencil::box, side, side, side);
    const int64_t nnz = pattern.nnz();
    const DeviceMatrix a(pattern, reference::laplacian_on(pattern), SPARSE_F64);
    sparse_handle h = handle_.get();
    sparse_matrix m = a.descriptor.get();

    DeviceMatrix c = empty_like(a, Format::csr);
    measure_sparse_result(
        "SpGEMM", nnz, c,
        [&](sparse_plan* plan) {
          return sparse_spgemm_plan(h, kPlain, kPlain, m, m, nullptr, c.descriptor.get(), plan);
        },
        [&](sparse_plan plan) {
          return sparse_spgemm(h, kPlain, kPlain, &kOne, m, m, &kZero, nullptr, c.descriptor.get(), 0, plan);
        });
    const FilledDense b = dense(a.rows, 32);
    const FilledDense d = dense(a.rows, 32);
    measure("SpMM", nnz,
            [&] { return sparse_spmm(h, kPlain, kPlain, &kOne, m, b.get(), &kZero, d.get(), SPARSE_F64, nullptr); });
    const Snapshot before(stream_, {&a.values});
    measure("SDDMM", nnz, [&] {
      return sparse_sddmm(h, kPlain, SPARSE_OP_TRANSPOSE, &kOne, b.get(), d.get(), &kZero, m, SPARSE_F64, nullptr);
    });
    measure("ILU0", nnz, [&] { return before.restore(), sparse_ilu0(h, m, nullptr, nullptr); });
    measure("IC0", nnz, [&] { return before.restore(), sparse_ic0(h, m, 0, nullptr); });
    const DeviceArray colors(SPARSE_I32, a.rows);
    measure("Colouring", nnz, [&] { return sparse_color(h, m, colors.data(), nullptr, SPARSE_I32, nullptr); });
    check(sparse_matrix_set_structure(m, SPARSE_TRIANGULAR, SPARSE_LOWER));
    const FilledDense x = dense(a.rows, 1);
    measure("Triangular solve", nnz,
            [&] { return sparse_triangular_solve(h, kPlain, kPlain, &kOne, m, x.get(), x.get(), nullptr); });
  }

  void banded(int64_t rows) {
    const FilledDense beside = dense(rows, 1);
    const FilledDense diagonal = dense(rows, 1, SPARSE_F64, 0x3f);
    const FilledDense x = dense(rows, 1);
    measure("Tridiagonal solve", rows, [&] {
      return sparse_tridiagonal(handle_.get(), beside.get(), diagonal.get(), beside.get(), x.get(), x.get(), 0,
                                nullptr);
    });
  }

  void structured(int64_t side) {
    const float one = 1;
    const FilledDense b = dense(side, side, SPARSE_F16, 0x1c);
    const FilledDense d = dense(side, side, SPARSE_F16);
    check(sparse_prune24(handle_.get(), SPARSE_PRUNE24_ROW_STRIPS, b.get(), d.get()));
    const Structured a = compress24(handle_, SPARSE_GROUPS_IN_ROWS, d.get());
    measure("2:4 product", side * side * side, [&] {
      return sparse_spmm24(handle_.get(), kPlain, kPlain, &one, a.get(), b.get(), nullptr, nullptr, d.get(), nullptr,
                           nullptr);
    });
  }

  device::Stream stream_;
  Pool pool_;
  Handle handle_ = make_handle(stream_, pool_);
  std::vector<Cost> costs_;
};

void print_growth() {
  const double side = device::info().is_gpu() ? 128 : 12;
  const std::vector<Cost> small = Run(side, 1).costs();
  const std::vector<Cost> large = Run(side, 10).costs();
  fmt::print("| Operation | Work grows | ms | ms, large | Scratch, MB | MB, large |\n|---|---:|---:|---:|---:|---:|\n");
  for (size_t i = 0; i < small.size(); ++i) {
    fmt::print("| {} | {:.1f} | {:.2f} | {:.2f} | {:.1f} | {:.1f} |\n", small[i].operation,
               large[i].work / small[i].work, small[i].seconds * 1e3, large[i].seconds * 1e3, small[i].bytes / 1e6,
               large[i].bytes / 1e6);
  }
}

}  // namespace
}  // namespace client::bench

int main() try { client::bench::print_growth(); } catch (const std::exception& error) {
  std::fprintf(stderr, "sparse-scaling: %s\n", error.what());
  return 1;
}
