#include "tests/structured/product.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "tests/harness/batch.hpp"

namespace client::test {
namespace {

constexpr float kThreshold = 1.5;
constexpr float kUpperBound = 20;

Values draw(sparse_type type, int64_t count, bool small_integers, uint64_t seed) {
  if (!small_integers) return random_values(type, count, seed);
  Values values{Array<double>(count), {}};
  for (int64_t i = 0; i < count; ++i) values.real[i] = static_cast<double>(Random(seed, i).below(7) - 3);
  return values;
}

/// A batch as the reference sees it, and on the device either that or its transpose.
struct Operand {
  Operand(sparse_type type, const DenseLayout& shape, Values given, bool transposed, Placement placement)
      : layout(shape),
        values(std::move(given)),
        device(type, turned(shape, transposed), turned(shape, values, transposed), placement) {}

  static DenseLayout turned(DenseLayout d, bool transposed) {
    if (!transposed) return d;
    return {d.cols, d.rows, d.order == SPARSE_ORDER_ROW ? SPARSE_ORDER_COLUMN : SPARSE_ORDER_ROW, d.count, d.padding};
  }

  static Values turned(const DenseLayout& d, const Values& all, bool transposed) {
    Values result;
    for (int64_t b = 0; b < d.count; ++b) {
      const Array<double> one = member_of(d, all, b, transposed ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE).values.real;
      result.real.insert(result.real.end(), one.begin(), one.end());
    }
    return result;
  }

  reference::DenseMatrix member(int64_t b) const { return member_of(layout, values, layout.count > 1 ? b : 0); }

  DenseLayout layout;
  Values values;
  DeviceDense device;
};

class Run {
 public:
  explicit Run(const Product24& product)
      : p_(product),
        a_(p_.types.matrix, {p_.m, p_.k, p_.order_c, count_of(0)},
           random_2_of_4(p_.types.matrix, p_.m, p_.k, count_of(0), p_.exact, p_.seed), p_.transposes_a != p_.right, {}),
        b_(operand(1, p_.types.input, p_.k, p_.n, p_.order_b, p_.transposes_b != p_.right)),
        d_(p_.types.output, {p_.m, p_.n, p_.order_d, p_.count, p_.padding},
           p_.in_place && p_.beta != 0 ? draw(p_.types.output, p_.m * p_.n * p_.count, p_.exact, p_.seed + 9)
                                       : constant_values(p_.types.output, p_.m * p_.n * p_.count, NAN),
           p_.right, {p_.mode.misaligned, true}) {
    if (p_.beta != 0 && !p_.in_place) c_ = operand(2, p_.types.output, p_.m, p_.n, p_.order_c, p_.right);
    scale_ = vector(3, SPARSE_F32, p_.scale);
    bias_ = vector(4, p_.bias_type, p_.bias);
  }

  Outcome24 multiply() const {
    const device::Stream stream;
    const Handle handle = make_handle(stream);
    // Junk shows a read of scratch that nothing wrote, which initcheck cannot, as it does not see the copy engine
    // write.
    CountingAllocator junk;
    if (!p_.mode.graph) junk.attach(handle);
    force(handle, "spmm24", p_.kernel);
    sparse_handle h = handle.get();
    check(sparse_handle_set_scalar_mode(h, p_.mode.device_scalars ? SPARSE_SCALARS_DEVICE : SPARSE_SCALARS_HOST));
    const Structured a = compress24(
        handle, p_.transposes_a != p_.right ? SPARSE_GROUPS_IN_COLUMNS : SPARSE_GROUPS_IN_ROWS, a_.device.get());
    const sparse_op structured = p_.transposes_a ? SPARSE_OP_TRANSPOSE : SPARSE_OP_NONE;
    const sparse_op dense = p_.transposes_b ? SPARSE_OP_CONJUGATE_TRANSPOSE : SPARSE_OP_NONE;
    sparse_dense b = b_.device.get();
    sparse_dense d = d_.device.get();
    sparse_plan raw = nullptr;
    if (p_.planned)
      check(p_.right ? sparse_gemmi24_plan(h, dense, structured, b, a.get(), d, p_.flags, &raw)
                     : sparse_spmm24_plan(h, structured, dense, a.get(), b, d, p_.flags, &raw));
    const Plan plan(raw);
    const Scalar alpha_scalar(SPARSE_F32, p_.alpha, p_.mode);
    const Scalar beta_scalar(SPARSE_F32, p_.beta, p_.mode);
    sparse_dense c = p_.in_place ? d : descriptor(c_);
    const auto* alpha = static_cast<const float*>(alpha_scalar.get());
    const auto* beta = c != nullptr ? static_cast<const float*>(beta_scalar.get()) : nullptr;
    const bool clips = p_.activation == SPARSE_ACTIVATION_CLIPPED_RELU;
    const sparse_epilogue epilogue{descriptor(scale_), descriptor(bias_), p_.activation, clips ? kThreshold : 0,
                                   clips ? kUpperBound : 0};
    const auto call = [&] {
      check(p_.right ? sparse_gemmi24(h, dense, structured, alpha, b, a.get(), beta, c, d, &epilogue, raw)
                     : sparse_spmm24(h, structured, dense, alpha, a.get(), b, beta, c, d, &epilogue, raw));
    };
    p_.mode.graph ? stream.capture(call)() : call();
    const Values result = Operand::turned(d_.device.layout(), d_.device.read(), p_.right);
    EXPECT_TRUE(d_.device.padding_intact());
    return {p_.planned ? kernel_of(plan) : "", result};
  }

  std::string mismatch(int64_t b, const Values& all) const {
    const auto member = [b](const std::optional<Operand>& o) { return o ? o->member(b) : reference::DenseMatrix{}; };
    const reference::Finish finish{p_.alpha,       p_.beta,       p_.in_place ? d_.member(b) : member(c_),
                                   member(scale_), member(bias_), p_.activation,
                                   kThreshold,     kUpperBound};
    const reference::Expected expected = reference::spmm24(a_.member(b), b_.member(b), finish, p_.types.output);
    const Values actual = slice(all, b * p_.m * p_.n, p_.m * p_.n);
    if (!p_.exact || p_.activation == SPARSE_ACTIVATION_GELU)
      return reference::first_mismatch24(expected, actual, p_.types);
    for (int64_t i = 0; i < actual.size(); ++i) {
      const double exact = round_to(p_.types.output, expected.values.real[i]);
      if (actual.real[i] != exact)
        return fmt::format("({}, {}) is {}, not {}", i % p_.m, i / p_.m, actual.real[i], exact);
    }
    return "";
  }

 private:
  static sparse_dense descriptor(const std::optional<Operand>& o) { return o ? o->device.get() : nullptr; }

  int64_t count_of(int which) const { return (p_.shared >> which & 1) != 0 ? 1 : p_.count; }

  Operand operand(int which, sparse_type type, int64_t rows, int64_t cols, sparse_order order, bool transposed) const {
    const DenseLayout layout{rows, cols, order, count_of(which), p_.padding};
    return {type, layout, draw(type, layout.size(), p_.exact, p_.seed + which), transposed, {p_.mode.misaligned}};
  }

  std::optional<Operand> vector(int which, sparse_type type, Along along) const {
    if (along == Along::nothing) return {};
    return operand(which, type, along == Along::rows ? p_.m : 1, along == Along::rows ? 1 : p_.n, p_.order_c, p_.right);
  }

  Product24 p_;
  Operand a_;
  Operand b_;
  Operand d_;
  std::optional<Operand> c_;
  std::optional<Operand> scale_;
  std::optional<Operand> bias_;
};

}  // namespace

Values random_2_of_4(sparse_type type, int64_t rows, int64_t cols, int64_t count, bool small_integers, uint64_t seed) {
  constexpr unsigned kPairs[] = {3, 5, 6, 9, 10, 12};
  Values values = draw(type, rows * cols * count, small_integers, seed);
  for (int64_t e = 0; e < values.size(); ++e) {
    const int64_t column = e / rows % cols;
    const unsigned pair = kPairs[Random(~seed, e - column % 4 * rows).below(6)];
    if ((pair >> column % 4 & 1) == 0) values.real[e] = 0;
  }
  return values;
}

void Product24::vary(Random& random) {
  const auto coin = [&] { return random.below(2) == 1; };
  const auto order = [&] { return static_cast<sparse_order>(random.below(2)); };
  right = coin();
  transposes_a = coin();
  transposes_b = coin();
  order_b = order();
  order_c = order();
  order_d = order();
  padding = std::array{0, 0, 16, 3}[random.below(4)];
  shared = static_cast<unsigned>(random.below(32));
  alpha = std::array{1.0, 1.0, -2.0, 0.25}[random.below(4)];
  beta = std::array{0.0, 0.0, 1.0, -0.5}[random.below(4)];
  in_place = coin();
  scale = static_cast<Along>(random.below(4) % 3);
  bias = static_cast<Along>((random.below(4) + 1) % 3);
  bias_type = std::array{SPARSE_F32, SPARSE_F16, SPARSE_BF16}[random.below(3)];
  activation = static_cast<sparse_activation>(random.below(4));
  mode = {.device_scalars = coin(), .misaligned = random.below(4) == 0, .graph = coin()};
  seed = random.bits();
}

std::string Product24::name() const {
  return fmt::format(
      "{} {} x {} x {}, {} of them; flags {}, right {}, orders {} {}, padding {}, alpha {}, beta {}, scale {}, bias "
      "{}, activation {}, misaligned {}",
      types.name(), m, n, k, count, flags, right, int{order_b}, int{order_d}, padding, alpha, beta,
      static_cast<int>(scale), static_cast<int>(bias), int{activation}, mode.misaligned);
}

Outcome24 expect_right(const Product24& p) {
  SCOPED_TRACE(p.name());
  const Run run(p);
  Outcome24 outcome = run.multiply();
  // Of a long batch, 16 to 32 matrices, the last among them.
  for (int64_t b = p.count - 1; b >= 0; b -= p.count / 32 + 1)
    EXPECT_EQ(run.mismatch(b, outcome.d), "") << "matrix " << b << ", " << outcome.kernel;
  return outcome;
}

}  // namespace client::test
