// The sparse-vector operations against their references.
#include "reference/vector.hpp"

#include <cmath>

#include "tests/harness/harness.hpp"
#include "vector/types.hpp"

namespace client::test {
namespace {

/// x with distinct indices in no order, and y between guards.
struct Operands {
  Operands(sparse_type x_type, sparse_type y_type, int64_t nnz, int64_t variant, int64_t y_size = -1)
      : mode(Mode::number(variant)),
        host{2 * nnz + 1, scattered(nnz), random_values(x_type, nnz, 1)},
        x(host.size, host.indices, host.values, x_type, mode.format, {mode.misaligned}),
        old_y(random_values(y_type, y_size < 0 ? host.size : y_size, 2)),
        y(y_type, old_y, {mode.misaligned, true}) {
    check(sparse_handle_set_scalar_mode(h, mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
  }
  ~Operands() { EXPECT_TRUE(y.guards_intact()); }

  static Array<int64_t> scattered(int64_t nnz) {
    Array<int64_t> indices(nnz);
    for (int64_t k = 0; k < nnz; ++k) indices[k] = k % 2 == 0 ? 2 * nnz - k : k;
    return indices;
  }

  void run(const std::function<sparse_status()>& call) const {
    const auto enqueue = [&] { check(call()); };
    const std::function<void()> launch = mode.graph ? stream.capture(enqueue) : enqueue;
    launch();
  }

  Mode mode;
  reference::SparseVector host;
  DeviceSparseVector x;
  Values old_y;
  DeviceVector y;
  device::Stream stream;
  Handle handle = make_handle(stream);
  sparse_handle h = handle.get();
  sparse_vector xd = x.descriptor.get();
  sparse_dense yd = y.descriptor.get();
};

constexpr int64_t kSizes[] = {0, 1, 300, 5000};

TEST(Vector, Axpby) {
  const Number betas[] = {1, 0, {-2, 1}};
  int64_t variant = 0;
  for (const Types& types : types_in(sparse::kAxpbyTypes)) {
    for (const Number beta_value : betas) {
      Operands o(types.matrix, types.output, kSizes[variant % 4], variant);
      ++variant;
      if (beta_value == 0.0) o.y.write(constant_values(types.output, o.y.size(), NAN));
      const Scalar alpha(types.compute, {3, 2}, o.mode);
      const Scalar beta(types.compute, beta_value, o.mode);
      const bool as_axpy = beta_value == 1.0 && variant % 2 == 0;
      o.run([&] {
        return as_axpy ? sparse_axpy(o.h, alpha.get(), o.xd, o.yd, types.compute)
                       : sparse_axpby(o.h, alpha.get(), o.xd, beta.get(), o.yd, types.compute);
      });
      EXPECT_EQ(
          reference::first_mismatch(reference::axpby(alpha.value(), o.host, beta.value(), o.old_y), o.y.read(), types),
          "")
          << types.name();
    }
  }
}

TEST(Vector, Dot) {
  int64_t variant = 0;
  for (const Types& types : types_in(sparse::kDotTypes)) {
    for (const int64_t nnz : kSizes) {
      for (const sparse_op op : {SPARSE_OP_NONE, SPARSE_OP_CONJUGATE_TRANSPOSE}) {
        Operands o(types.matrix, types.input, nnz, variant += 5);
        o.mode.graph = o.mode.graph && o.mode.device_scalars;
        const Values junk = constant_values(types.compute, 1, 99);
        const DeviceArray on_device(types.compute, junk);
        Array<std::byte> on_host = encode(types.compute, junk);
        o.run([&] {
          return sparse_dot(o.h, op, o.xd, o.yd, o.mode.device_scalars ? on_device.data() : on_host.data(),
                            types.compute);
        });
        const Values result = o.mode.device_scalars ? on_device.read() : decode(types.compute, on_host);
        EXPECT_EQ(reference::first_mismatch(reference::dot(op != SPARSE_OP_NONE, o.host, o.old_y), result, types), "")
            << types.name() << ", " << nnz;
      }
    }
  }
}

TEST(Vector, GatherAndScatter) {
  int64_t variant = 0;
  for (const Types& types : types_in(sparse::kStorageTypes)) {
    const Operands o(types.matrix, types.matrix, 300, variant += 7);
    const Values gathered = reference::gather(o.host, o.old_y);
    o.run([&] { return sparse_scatter(o.h, o.xd, o.yd); });
    EXPECT_EQ(list_of(o.y.read()), list_of(reference::scatter(o.host, o.old_y)));

    o.y.write(o.old_y);
    o.run([&] { return sparse_gather(o.h, o.yd, o.xd); });
    EXPECT_EQ(list_of(o.x.values.read()), list_of(gathered));
    EXPECT_EQ(list_of(o.y.read()), list_of(o.old_y));

    o.x.values.write(o.host.values);
    o.run([&] { return sparse_gather_and_zero(o.h, o.yd, o.xd); });
    EXPECT_EQ(list_of(o.x.values.read()), list_of(gathered));
    EXPECT_EQ(list_of(o.y.read()), list_of(reference::scatter(
                                       {o.host.size, o.host.indices, constant_values(types.matrix, 300, 0)}, o.old_y)));
  }
}

TEST(Vector, Rotate) {
  int64_t variant = 0;
  for (const Types& types : types_in(sparse::kFloatTypes)) {
    const Operands o(types.matrix, types.matrix, 300, variant += 7);
    const Scalar c(types.compute, 0.6, o.mode);
    const Scalar s(types.compute, {0.8, 0.1}, o.mode);
    o.run([&] { return sparse_rotate(o.h, c.get(), s.get(), o.xd, o.yd); });
    const auto [x, y] = reference::rotate(c.value(), s.value(), o.host, o.old_y);
    EXPECT_EQ(reference::first_mismatch(x, o.x.values.read(), types), "");
    EXPECT_EQ(reference::first_mismatch(y, o.y.read(), types), "");
  }
}

TEST(Vector, Gemvi) {
  const std::pair<int64_t, int64_t> shapes[] = {{0, 3}, {5, 0}, {1, 1}, {70, 40}, {3, 2500}, {33, 300}};
  int64_t variant = 0;
  for (const auto& [rows, nnz] : shapes) {
    for (const sparse_op op : kOps) {
      for (const sparse_order order : {SPARSE_ORDER_ROW, SPARSE_ORDER_COLUMN}) {
        const Types types = types_in(sparse::kUniformTypes)[(variant += 5) / 3 % 4];
        const Operands o(types.matrix, types.matrix, nnz, variant, rows);
        const bool plain = op == SPARSE_OP_NONE;
        const bool along_rows = plain == (order == SPARSE_ORDER_ROW);
        const int64_t ld = (along_rows ? o.host.size : rows) + 1;
        const Values values = random_values(types.matrix, ld * (along_rows ? rows : o.host.size), 4);
        const DeviceMatrix a({.storage = {.format = Format::dense, .order = order, .ld_padding = 1},
                              .rows = plain ? rows : o.host.size,
                              .cols = plain ? o.host.size : rows,
                              .values = values},
                             types.matrix);
        const Scalar alpha(types.compute, {2, 1}, o.mode);
        const Scalar beta(types.compute, static_cast<double>(variant % 2), o.mode);
        o.run([&] {
          return sparse_gemvi(o.h, op, alpha.get(), a.as_dense().get(), o.xd, beta.get(), o.yd, types.compute);
        });
        const auto expected = reference::gemvi(alpha.value(), values, along_rows ? ld : 1, along_rows ? 1 : ld,
                                               op == SPARSE_OP_CONJUGATE_TRANSPOSE, o.host, beta.value(), o.old_y);
        EXPECT_EQ(reference::first_mismatch(expected, o.y.read(), types), "")
            << rows << " rows, " << nnz << " entries, op " << op << ", order " << order;
      }
    }
  }
}

/// x = [0 1+i 0 2], y = [1 2 3 i]
TEST(Vector, KnownResults) {
  const device::Stream stream;
  const Handle handle = make_handle(stream);
  const DeviceSparseVector x(4, Array<int64_t>{3, 1}, values_of(SPARSE_C64, {2, {1, 1}}), SPARSE_C64);
  const DeviceVector y(SPARSE_C64, values_of(SPARSE_C64, {1, 2, 3, {0, 1}}));
  Number result;
  check(sparse_dot(handle.get(), SPARSE_OP_NONE, x.descriptor.get(), y.descriptor.get(), &result, SPARSE_C64));
  EXPECT_EQ(result, Number(2, 4));
  check(sparse_dot(handle.get(), SPARSE_OP_CONJUGATE_TRANSPOSE, x.descriptor.get(), y.descriptor.get(), &result,
                   SPARSE_C64));
  EXPECT_EQ(result, Number(2, 0));
  const Number c = 2;
  const Number s = 3;
  check(sparse_rotate(handle.get(), &c, &s, x.descriptor.get(), y.descriptor.get()));
  EXPECT_EQ(list_of(x.values.read()), (std::vector<Number>{{4, 3}, {8, 2}}));
  EXPECT_EQ(list_of(y.read()), (std::vector<Number>{1, {1, -3}, 3, {-6, 2}}));
}

TEST(Vector, Refusals) {
  constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
  const Operands o(SPARSE_F32, SPARSE_F32, 3, 0);
  const float one = 1;
  EXPECT_EQ(sparse_vector_check(o.h, o.xd), SPARSE_SUCCESS);
  const auto checked = [&](const Array<int64_t>& indices) {
    return sparse_vector_check(o.h, DeviceSparseVector(7, indices, o.host.values, SPARSE_F32).descriptor.get());
  };
  EXPECT_TRUE(refused(checked({0, 7, 1}), SPARSE_ERROR_INVALID_MATRIX, "indices[1] is 7, outside 0 to 6"));
  EXPECT_TRUE(refused(checked({4, 2, 4}), SPARSE_ERROR_INVALID_MATRIX, "indices[2] is 4 again"));
  const DeviceVector short_y(SPARSE_F32, o.host.values);
  const DeviceVector wide_y(SPARSE_F64, o.old_y);
  EXPECT_TRUE(refused(sparse_scatter(o.h, o.xd, short_y.descriptor.get()), kInvalid, "y has 3 elements, x has 7"));
  EXPECT_TRUE(refused(sparse_gather(o.h, wide_y.descriptor.get(), o.xd), SPARSE_ERROR_NOT_SUPPORTED,
                      "x has f32 values and y f64"));
  EXPECT_TRUE(refused(sparse_axpby(o.h, &one, o.xd, nullptr, o.yd, SPARSE_F32), kInvalid, "beta is null"));
  EXPECT_TRUE(refused(sparse_dot(o.h, SPARSE_OP_NONE, o.xd, o.yd, nullptr, SPARSE_F32), kInvalid, "result is null"));
  EXPECT_TRUE(refused(sparse_rotate(o.h, &one, &one, nullptr, o.yd), kInvalid, "x is null"));
  EXPECT_TRUE(refused(sparse_gemvi(o.h, SPARSE_OP_NONE, &one, o.yd, o.xd, &one, o.yd, SPARSE_F32), kInvalid,
                      "op(A) has 1 columns"));
  check(sparse_vector_set_values(o.xd, o.y.data()));
  EXPECT_TRUE(refused(sparse_scatter(o.h, o.xd, o.yd), kInvalid, "y overlaps x"));
  EXPECT_EQ(list_of(o.y.read()), list_of(o.old_y));
}

}  // namespace
}  // namespace client::test
