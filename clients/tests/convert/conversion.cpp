#include "tests/convert/conversion.hpp"

#include <cmath>

namespace client::test {
namespace {

double untouched(sparse_type type) { return element_info(type).is_integer() ? 77 : NAN; }

}  // namespace

Operation converting(sparse_op op, uint32_t flags) {
  return {[=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan* plan) {
            return sparse_convert_plan(h, op, a, b, flags, plan);
          },
          [=](sparse_handle h, sparse_matrix a, sparse_matrix b, sparse_plan plan) {
            return sparse_convert(h, op, a, b, flags, plan);
          }};
}

DeviceMatrix empty_matrix(const Storage& storage, int64_t rows, int64_t cols, sparse_type type, const Mode& mode) {
  const int64_t size =
      storage.format == Format::dense ? storage.ld(rows, cols) * (storage.order == SPARSE_ORDER_ROW ? rows : cols) : 0;
  return {{.storage = storage, .rows = rows, .cols = cols, .values = constant_values(type, size, untouched(type))},
          type,
          mode.format,
          {mode.misaligned, true}};
}

DeviceMatrix on_device(const Stored& a, sparse_type type, int64_t variant) {
  const Mode mode = Mode::number(variant);
  return {a, type, mode.format, {mode.misaligned}};
}

testing::AssertionResult makes(const Operation& operation, const DeviceMatrix& a, const reference::Csr& expected,
                               const Storage& storage, int64_t variant) {
  const sparse_type type = a.values.type();
  const reference::Csr sorted = reference::sorted(expected);
  Stored wanted =
      reference::lay_out(sorted.pattern, sorted.values, storage, storage.format == Format::dense ? untouched(type) : 0);
  wanted.values = round_to(type, wanted.values);

  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const Mode mode = Mode::number(variant / 2);
  const bool planned = variant % 2 == 0;
  DeviceMatrix b = empty_matrix(storage, wanted.rows, wanted.cols, type, mode);
  sparse_sizes sizes = wanted.sizes();
  sparse_plan raw = nullptr;
  if (planned) check(operation.plan(handle.get(), a.descriptor.get(), b.descriptor.get(), &raw));
  const Plan plan(raw);
  if (planned) check(sparse_plan_get_sizes(raw, &sizes));
  b.attach(sizes, {mode.misaligned, true});
  const auto enqueue = [&] { check(operation.run(handle.get(), a.descriptor.get(), b.descriptor.get(), raw)); };
  const std::function<void()> launch = planned && mode.graph ? stream.capture(enqueue) : enqueue;
  launch();

  const std::string fault =
      b.guards_intact() ? reference::first_difference(wanted, b.read()) : "memory next to B was written";
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << "\n  for " << name_of(a.storage) << " to " << name_of(storage) << ", "
                                     << sparse_type_name(type) << (planned ? ", planned, " : ", ") << mode.name();
}

}  // namespace client::test
