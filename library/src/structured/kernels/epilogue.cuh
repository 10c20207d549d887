// From sums to elements of D, for every kernel. A thread finishes a patch of sums at a time, so that each choice made
// at run time costs one branch for many elements, and one kernel serves all output types and activations.
#pragma once

#include <numbers>

#include "core/views.cuh"
#include "primitives/strided_range.cuh"
#include "structured/problem.hpp"

namespace sparse::structured {

/// kHeight x kWidth elements of D: rows kDown apart, and runs of kRun columns that start kAcross apart.
template <int kHeight, int kWidth, int kDown, int kAcross, int kRun = 1>
struct Patch {
  static constexpr int kRows = kHeight;
  static constexpr int kColumns = kWidth;
  static constexpr int kCount = kRows * kColumns;
  using FirstRow = Patch<1, kWidth, kDown, kAcross, kRun>;

  int64_t member;
  int64_t top;
  int64_t left;

  /// How far element e is from the first. Elements are numbered row by row.
  static constexpr int down(int e) { return e / kColumns * kDown; }
  static constexpr int across(int e) { return e % kColumns / kRun * kAcross + e % kRun; }

  /// Calls visit(e, address) for the elements that lie inside a matrix.
  template <class T, class Visit>
  SPARSE_DEVICE void for_each(const DenseView& view, Visit visit) const {
    const auto height = static_cast<int>(std::min<int64_t>(view.rows - top, INT32_MAX));
    const auto width = static_cast<int>(std::min<int64_t>(view.cols - left, INT32_MAX));
    if (height <= 0 || width <= 0) return;
    T* first = view.at<T>(member, top, left);
    SPARSE_UNROLL
    for (int e = 0; e < kCount; ++e) {
      if (down(e) < height && across(e) < width)
        visit(e, first + down(e) * view.row_stride + across(e) * view.column_stride);
    }
  }

  /// Elements past an edge repeat the last one inside, which keeps branches from between the loads.
  template <class T>
  SPARSE_DEVICE Registers<T, kCount> read(const DenseView& view) const {
    const int64_t column = std::min(left, view.cols - 1);
    const auto last = static_cast<uint32_t>(std::min<int64_t>(view.cols - 1 - column, INT32_MAX));
    // Pinned, or the compiler would hold every element's offset in registers for as long as a kernel runs.
    const int64_t stride = pin(view.column_stride);
    const auto rows =
        generate<kRows>([&](int i) { return view.at<T>(member, std::min(top + i * kDown, view.rows - 1), column); });
    return generate<kCount>(
        [&](int e) { return load(rows[e / kColumns] + std::min<uint32_t>(across(e), last) * stride); });
  }
};

/// A finished word as an element of D's type.
template <class T>
SPARSE_DEVICE T narrow(uint32_t finished) {
  if constexpr (sizeof(T) == 4) {
    return bit_cast<T>(finished);
  } else if constexpr (std::is_integral_v<T>) {
    // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits, several times faster than a conversion.
    const auto v = bit_cast<float>(finished);
    return static_cast<T>(
        bit_cast<uint32_t>((std::isnan(v) ? 0 : std::fmin(std::fmax(v, -128.0F), 127.0F)) + 0x1.8p23F));
  } else {
    return convert<T>(bit_cast<float>(finished));
  }
}

/// A patch's sums become its results in place, as 32-bit words: floats, or for a D of i32 that.
/// Types is a row of kStructuredInputs.
template <class Types>
class Epilogue {
 public:
  using Sum = typename Types::Compute;
  using Scalars = ScalarPair<float>::Values;

  /// A row's scale and bias, unconverted, so that a kernel can issue their loads long before it uses them.
  struct Row {
    float scale;
    uint32_t bias;
  };

  explicit Epilogue(const Output& out)
      : out_(out),
        scalars_(out.scalars),
        row_scale_(out.scale.cols == 1),
        row_bias_(out.bias.cols == 1),
        column_scale_(out.scale.cols > 1),
        column_bias_(out.bias.cols > 1),
        has_c_(out.c.data != nullptr),
        has_extras_(out.scale.data != nullptr || out.bias.data != nullptr || out.activation != SPARSE_ACTIVATION_NONE),
        is_simple_(!column_scale_ && !column_bias_ && out.type != SPARSE_I32 &&
                   out.activation != SPARSE_ACTIVATION_CLIPPED_RELU),
        least_(out.activation == SPARSE_ACTIVATION_RELU ? 0 : -INFINITY) {}

  constexpr const DenseView& d() const { return out_.d; }
  SPARSE_DEVICE Scalars scalars() const { return scalars_.get(); }

  SPARSE_DEVICE Row row(int64_t member, int64_t i) const {
    Row terms{1, 0};
    i = std::min(i, out_.d.rows - 1);
    if (row_scale_) terms.scale = load(out_.scale.at<float>(member, i, 0));
    if (row_bias_ && out_.bias_type == SPARSE_F32) terms.bias = load(out_.bias.at<uint32_t>(member, i, 0));
    if (row_bias_ && out_.bias_type != SPARSE_F32) terms.bias = load(out_.bias.at<uint16_t>(member, i, 0));
    return terms;
  }

  /// Calls visit(T{}) with D's element type, instantiating it for those that go with the input's.
  template <size_t kRow = 0, class Visit>
  SPARSE_DEVICE void with_type(Visit visit) const {
    if constexpr (kRow < kTypeRows) {
      if constexpr (std::is_same_v<Element<kInputOf<kRow>>, typename Types::Input>) {
        if (out_.type == kOutputOf<kRow>) return visit(Element<kOutputOf<kRow>>{});
      }
      with_type<kRow + 1>(visit);
    }
  }

  /// Whether finish_simply and apply_gelu do all that `finish` would.
  SPARSE_DEVICE bool is_simple(Scalars scalars) const { return is_simple_ && scalars.first != 0 && !adds_c(scalars); }

  SPARSE_DEVICE uint32_t finish_simply(uint32_t sum, Scalars scalars, Row terms) const {
    return bit_cast<uint32_t>(
        max_or_nan(scalars.first * terms.scale * value_of<float>(sum) + bias_from(terms.bias), least_));
  }

  template <int kCount>
  SPARSE_DEVICE void apply_gelu(Registers<uint32_t, kCount>& words) const {
    if (out_.activation != SPARSE_ACTIVATION_GELU) return;
    SPARSE_UNROLL
    for (uint32_t& word : words.item)
      word = bit_cast<uint32_t>(bit_cast<float>(word) * gelu_factor(bit_cast<float>(word)));
  }

  template <class P>
  SPARSE_DEVICE void finish(const P& patch, Registers<uint32_t, P::kCount>& words, Scalars scalars,
                            const Registers<Row, P::kRows>& rows) const {
    if (changes_nothing(scalars)) return;
    if constexpr (std::is_integral_v<Sum>) {
      if (is_exact()) return finish_exactly(patch, words, scalars);
    }
    auto v = map(words, [](uint32_t sum) { return value_of<float>(sum); });
    const auto update = [&](auto function) { v = generate<P::kCount>([&](int e) { return function(v[e], e); }); };
    const typename P::FirstRow columns{patch.member, patch.top, patch.left};
    if (column_scale_) {
      const auto scale = columns.template read<float>(out_.scale);
      update([&](float x, int e) { return x * scale[e % P::kColumns]; });
    }
    update([&](float x, int e) {
      const Row terms = rows[e / P::kColumns];
      return scalars.first * terms.scale * (scalars.first == 0 ? 0 : x) + bias_from(terms.bias);
    });
    if (column_bias_) {
      const auto bias = out_.bias_type == SPARSE_F32
                            ? columns.template read<uint32_t>(out_.bias)
                            : map(columns.template read<uint16_t>(out_.bias), [](uint32_t bits) { return bits; });
      update([&](float x, int e) { return x + bias_from(bias[e % P::kColumns]); });
    }
    if (adds_c(scalars)) {
      with_type([&]<class T>(T) {
        if constexpr (!std::is_same_v<T, uint32_t>) {
          const auto c = patch.template read<T>(out_.c);
          update([&](float x, int e) { return x + scalars.second * convert<float>(c[e]); });
        }
      });
    }
    if (out_.activation == SPARSE_ACTIVATION_CLIPPED_RELU) update([&](float x, int) { return clipped(x); });
    words = map(v, [&](float x) { return bit_cast<uint32_t>(max_or_nan(x, least_)); });
    apply_gelu(words);
  }

  /// Finishes a patch and writes it to D.
  template <class P>
  SPARSE_DEVICE void write(const P& patch, const Registers<Sum, P::kCount>& sums, Scalars scalars,
                           const Registers<Row, P::kRows>& rows) const {
    auto words = map(sums, [](Sum sum) { return bit_cast<uint32_t>(sum); });
    finish(patch, words, scalars, rows);
    with_type(
        [&]<class T>(T) { patch.template for_each<T>(out_.d, [&](int e, T* p) { store(p, narrow<T>(words[e])); }); });
  }

  template <class P>
  SPARSE_DEVICE Registers<Row, P::kRows> rows_of(const P& patch) const {
    return generate<P::kRows>([&](int i) { return row(patch.member, patch.top + P::down(i * P::kColumns)); });
  }

 private:
  static constexpr size_t kTypeRows = kStructuredTypes.size();
  template <size_t kRow>
  static constexpr sparse_type kInputOf = kStructuredTypes[kRow].input;
  template <size_t kRow>
  static constexpr sparse_type kOutputOf = kStructuredTypes[kRow].output;

  SPARSE_DEVICE bool is_exact() const { return std::is_integral_v<Sum> && out_.type == SPARSE_I32; }
  SPARSE_DEVICE bool adds_c(Scalars scalars) const { return has_c_ && scalars.second != 0; }

  SPARSE_DEVICE bool changes_nothing(Scalars scalars) const {
    return scalars.first == 1 && !adds_c(scalars) && !has_extras_ && is_exact() == std::is_integral_v<Sum>;
  }

  template <class Real>
  static SPARSE_DEVICE Real value_of(uint32_t sum) {
    return static_cast<Real>(as_signed(bit_cast<Sum>(sum)));
  }

  SPARSE_DEVICE float bias_from(uint32_t bits) const {
    return out_.bias_type == SPARSE_F16 ? half_to_float(static_cast<uint16_t>(bits))
                                        : bit_cast<float>(out_.bias_type == SPARSE_BF16 ? bits << 16 : bits);
  }

  template <class Real>
  SPARSE_DEVICE Real clipped(Real x) const {
    return x <= out_.threshold ? 0 : x > out_.upper_bound ? out_.upper_bound : x;
  }

  /// (1 + tanh(u)) / 2 is the logistic function of 2 u, which unlike that sum keeps its precision for negative x.
  static SPARSE_DEVICE float gelu_factor(float x) {
    constexpr float kLinear = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * std::numbers::log2e;
    return logistic_base2(x * (kLinear + 0.044715F * kLinear * (x * x)));
  }

  /// A float cannot hold every i32, so these results are worked out in double. That is rare enough to take the elements
  /// one at a time. Registers cannot be indexed, so the array is rotated.
  template <class P>
  SPARSE_DEVICE void finish_exactly(const P& patch, Registers<uint32_t, P::kCount>& words, Scalars scalars) const {
    SPARSE_NO_UNROLL
    for (int e = 0; e < P::kCount; ++e) {
      const int64_t i = std::min(patch.top + P::down(e), out_.d.rows - 1);
      const int64_t j = std::min(patch.left + P::across(e), out_.d.cols - 1);
      double x = scalars.first * value_of<double>(words[0]);
      if (row_scale_ || column_scale_) x *= load(out_.scale.at<float>(patch.member, i, j));
      if (row_bias_ || column_bias_)
        x += bias_from(out_.bias_type == SPARSE_F32 ? load(out_.bias.at<uint32_t>(patch.member, i, j))
                                                    : load(out_.bias.at<uint16_t>(patch.member, i, j)));
      if (adds_c(scalars)) x += scalars.second * static_cast<double>(load(out_.c.at<int32_t>(patch.member, i, j)));
      if (out_.activation == SPARSE_ACTIVATION_RELU && x < 0) x = 0;
      if (out_.activation == SPARSE_ACTIVATION_CLIPPED_RELU) x = clipped(x);
      if (out_.activation == SPARSE_ACTIVATION_GELU) x *= gelu_factor(static_cast<float>(x));
      const auto result =
          static_cast<int32_t>(std::isnan(x) ? 0 : std::rint(std::fmin(std::fmax(x, -0x1p31), 0x1p31 - 1)));
      words = generate<P::kCount>(
          [&](int k) { return k + 1 < P::kCount ? words[(k + 1) % P::kCount] : static_cast<uint32_t>(result); });
    }
  }

  Output out_;
  ScalarPair<float> scalars_;
  bool row_scale_;
  bool row_bias_;
  bool column_scale_;
  bool column_bias_;
  bool has_c_;
  bool has_extras_;
  bool is_simple_;
  float least_;  ///< ReLU is a maximum with this.
};

/// A block writes a kRows x kColumns tile of D, with neighbouring threads along D's lines. fetch(patch, row, column)
/// gives the sums of the patch that starts there within the tile.
template <int kRows, int kColumns, int kThreads, class Types, class Fetch>
SPARSE_DEVICE void write_tile(const Epilogue<Types>& epilogue, int64_t member, int64_t top, int64_t left, Fetch fetch) {
  constexpr int kDown = kRows / 2;
  constexpr int kAcross = kColumns / 4;
  const bool by_rows = epilogue.d().has_consecutive_rows();
  SPARSE_NO_UNROLL
  for (int i = thread_index(); i < kDown * kAcross; i += kThreads) {
    const int row = by_rows ? i / kAcross : i % kDown;
    const int column = by_rows ? i % kAcross : i / kDown;
    const Patch<2, 4, kDown, kAcross> patch{member, top + row, left + column};
    if (patch.top < epilogue.d().rows && patch.left < epilogue.d().cols) {
      const auto rows = epilogue.rows_of(patch);
      const auto scalars = epilogue.scalars();
      epilogue.write(patch, fetch(patch, row, column), scalars, rows);
    }
  }
}

}  // namespace sparse::structured
