// The sparse-vector bench functions. x is the matrix's first row, and gemvi's dense matrix is random.
#include "reference/vector.hpp"

#include "bench/baselines/cusparse.hpp"

namespace client::bench {
namespace {

sparse_status run(const Handle& handle, const Settings& settings, const VectorOperands& o) {
  sparse_handle h = handle.get();
  sparse_vector x = o.x.descriptor.get();
  sparse_dense y = o.y.descriptor.get();
  switch (settings.function.kind) {
    case Kind::axpby: return sparse_axpby(h, o.alpha, x, o.beta, y, o.compute);
    case Kind::dot: return sparse_dot(h, SPARSE_OP_NONE, x, y, o.sum, o.compute);
    case Kind::conjugate_dot: return sparse_dot(h, SPARSE_OP_CONJUGATE_TRANSPOSE, x, y, o.sum, o.compute);
    case Kind::gather: return sparse_gather(h, y, x);
    case Kind::gather_and_zero: return sparse_gather_and_zero(h, y, x);
    case Kind::scatter: return sparse_scatter(h, x, y);
    case Kind::rotate: return sparse_rotate(h, o.alpha, o.beta, x, y);
    default: return sparse_gemvi(h, settings.op, o.alpha, o.a.as_dense().get(), x, o.beta, y, o.compute);
  }
}

reference::Expected exactly(Values values) {
  const int64_t size = values.size();
  return {std::move(values), Array<double>(size, 0), Array<int64_t>(size, 0)};
}

struct Outcome {
  reference::Expected x;
  reference::Expected y;
  reference::Expected sum{};
};

Outcome expect(const Settings& settings, const reference::SparseVector& x, const VectorOperands& o) {
  const Values y = o.y.read();
  const Number alpha = constant_values(o.compute, 1, settings.alpha)[0];
  const Number beta = constant_values(o.compute, 1, settings.beta)[0];
  const Kind kind = settings.function.kind;
  switch (kind) {
    case Kind::axpby: return {exactly(x.values), reference::axpby(alpha, x, beta, y)};
    case Kind::dot:
    case Kind::conjugate_dot: return {exactly(x.values), exactly(y), reference::dot(kind == Kind::conjugate_dot, x, y)};
    case Kind::gather: return {exactly(reference::gather(x, y)), exactly(y)};
    case Kind::gather_and_zero:
      return {exactly(reference::gather(x, y)),
              exactly(reference::scatter({x.size, x.indices, constant_values(o.y.type(), x.values.size(), 0)}, y))};
    case Kind::scatter: return {exactly(x.values), exactly(reference::scatter(x, y))};
    case Kind::rotate: {
      auto [new_x, new_y] = reference::rotate(alpha, beta, x, y);
      return {std::move(new_x), std::move(new_y)};
    }
    default: {
      const bool plain = settings.op == SPARSE_OP_NONE;
      return {exactly(x.values), reference::gemvi(alpha, o.a.values.read(), plain ? 1 : o.a.rows, plain ? o.a.rows : 1,
                                                  settings.op == SPARSE_OP_CONJUGATE_TRANSPOSE, x, beta, y)};
    }
  }
}

}  // namespace

Case bench_vector(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output) {
  const Kind kind = settings.function.kind;
  const Pattern& pattern = problem.pattern;
  const bool is_dot = kind == Kind::dot || kind == Kind::conjugate_dot;
  Types types = problem.types;
  if (kind != Kind::axpby) types.output = types.matrix;

  reference::SparseVector x{pattern.cols, pattern.columns, problem.values};
  x.indices.resize(pattern.rows > 0 ? pattern.offsets[1] : 0);
  x.values.real.resize(x.indices.size());
  x.values.imag.resize(x.values.is_complex() ? x.indices.size() : 0);
  const DeviceSparseVector device_x(x.size, x.indices, x.values, types.matrix, settings.format);

  const int64_t rows = kind == Kind::gemvi ? pattern.rows : 0;
  const bool plain = settings.op == SPARSE_OP_NONE;
  const Storage by_columns{.format = Format::dense, .order = SPARSE_ORDER_COLUMN};
  require_room_for({.rows = rows, .cols = x.size, .columns = {}}, by_columns);
  const DeviceMatrix a({.storage = by_columns,
                        .rows = plain ? rows : x.size,
                        .cols = plain ? x.size : rows,
                        .values = random_values(types.matrix, rows * x.size, 4)},
                       types.matrix);
  const DeviceVector y(types.output, kind == Kind::gemvi ? random_values(types.output, rows, 3)
                                     : problem.dense     ? round_to(types.output, problem.dense->values)
                                                         : random_values(types.output, x.size, 2));
  const auto alpha = encode_scalar(types.compute, settings.alpha, "--alpha");
  const auto beta = encode_scalar(types.compute, settings.beta, "--beta");
  const DeviceArray sum(types.compute, is_dot ? 1 : 0);
  const VectorOperands operands{stream, device_x, y, a, types.compute, alpha.data(), beta.data(), sum.data()};
  const Outcome expected = expect(settings, x, operands);
  const Snapshot before(stream, {&device_x.values, &y});

  const Handle handle = make_handle(stream);
  check(sparse_handle_set_scalar_mode(handle.get(), is_dot ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
  const auto mismatch = [&] {
    return reference::first_mismatch(expected.x, device_x.values.read(), types) +
           reference::first_mismatch(expected.y, y.read(), types) +
           reference::first_mismatch(expected.sum, sum.read(), Types::uniform(types.compute));
  };
  const auto restore = [&] {
    before.restore();
    stream.fill(sum.data(), 0xff, sum.bytes());
  };
  const int64_t touched = device_x.values.size() * std::max<int64_t>(rows, 1);
  const bool gathers = kind == Kind::gather || kind == Kind::gather_and_zero;
  return measure(
      stream, problem, settings,
      {.flops = gathers || kind == Kind::scatter ? 0 : 2 * touched,
       .bytes = device_x.indices.bytes() + device_x.values.bytes() + touched * element_info(types.output).bytes(),
       .ours = ready("no plan", [&] { check(run(handle, settings, operands)); }),
       .theirs = [&] { return cusparse_vector(operands, settings); },
       .restore = restore,
       .mismatch = mismatch,
       .output = [&] { write_vector(output, is_dot    ? sum
                                            : gathers ? device_x.values
                                                      : y); }});
}

}  // namespace client::bench
