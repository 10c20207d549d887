#include "tests/banded/solve.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "banded/problem.hpp"

namespace client::test {
namespace {

void spoil_unused_ends(reference::Banded& a) {
  for (int offset = -a.half(); offset <= a.half() && !a.periodic; ++offset) {
    Values& diagonal = a.diagonals[offset + a.half()];
    for (int64_t i = 0; i < diagonal.size(); ++i) {
      if (i % a.rows + offset < 0 || i % a.rows + offset >= a.rows) diagonal.set(i, NAN);
    }
  }
}

}  // namespace

Solution solve_on_device(reference::Banded a, const SolveSpec& spec) {
  static const device::Stream kStream;
  static const Handle kHandle = make_handle(kStream);
  const auto has = [&](int bit) { return (spec.mode >> bit & 1) != 0; };
  check(sparse_handle_set_kernel(kHandle.get(), spec.kernel ? "banded" : nullptr, spec.kernel));
  spoil_unused_ends(a);
  const DenseLayout layout{a.rows, a.systems / spec.members, spec.order, spec.members, has(4) ? 3 : 0};
  const Placement placement{.misaligned = has(2), .guarded = has(4)};
  const DeviceBanded system(spec.type, a, layout, spec.method, placement);
  const DeviceDense b(spec.type, {a.rows, layout.cols, kOrders[has(5)], layout.count}, a.b, placement);
  if (!has(0)) system.x.write(constant_values(spec.type, layout.size(), NAN));
  const auto inputs = [&] {
    std::vector<Array<std::byte>> bytes = {b.array().read_bytes()};
    for (const DeviceDense& diagonal : system.diagonals) bytes.push_back(diagonal.array().read_bytes());
    return bytes;
  };
  const auto before = inputs();

  const Plan plan = has(1) ? Plan() : system.plan(kHandle);
  const auto call = [&] { check(system.solve(kHandle, plan.get(), has(0) ? nullptr : b.get())); };
  has(3) ? kStream.capture(call)() : call();

  Solution solution{system.x.read()};
  EXPECT_TRUE(system.x.padding_intact());
  EXPECT_TRUE(inputs() == before);
  if (!plan) return solution;
  check(sparse_plan_get_singular(kHandle.get(), plan.get(), &solution.first_singular, &solution.singular));
  solution.kernel = kernel_of(plan);
  solution.plan_bytes = bytes_of(plan);
  return solution;
}

int64_t longest_in_one_pass(sparse_type type, int half, sparse_order order) {
  static const device::Stream kStream;
  static const Handle kHandle = make_handle(kStream);
  const DeviceArray any(type, 1);  // Planning reads no array.
  return *std::ranges::partition_point(std::views::iota(0, 10000), [&](int rows) {
    sparse_dense x = nullptr;
    sparse_plan plan = nullptr;
    check(sparse_dense_create_matrix(&x, rows + 1, 2, rows + 2, any.data(), order, type));
    const Dense owner(x);
    check(half == 1 ? sparse_tridiagonal_plan(kHandle.get(), x, 0, &plan)
                    : sparse_pentadiagonal_plan(kHandle.get(), x, &plan));
    return kernel_of(Plan(plan)) == "one-pass";
  });
}

std::vector<int64_t> sizes_around_switches(sparse_type type, int half, sparse_order order) {
  using sparse::banded::segment_rows;
  const ElementInfo& info = element_info(type);
  const int64_t segment = segment_rows(half, info.bytes(), info.is_complex());
  const int64_t block = longest_in_one_pass(type, half, order);
  const int64_t next_tile = block + segment * sparse::banded::Policy().tile_segments;
  return {1,
          2,
          3,
          4,
          5,
          segment,
          segment + 1,
          segment + 3,
          2 * segment,
          3 * segment + 2,
          17 * segment - 1,
          block / 2,
          block / 2 + 1,
          block,
          block + 1,
          next_tile,
          next_tile + 1};
}

}  // namespace client::test
