// What SpMM's kernels share: the typed operands, and the step from a row's sums to C.
#pragma once

#include <bit>

#include "primitives/entries.cuh"
#include "spmm/problem.hpp"

namespace sparse::spmm {

/// The elements of B that a lane reads at once, where its rows allow.
constexpr int vector_width(size_t input_bytes) { return input_bytes == 1 ? 8 : static_cast<int>(16 / input_bytes); }

/// Reads kWidth columns of any row of B. There are fewer than 2^32 rows, fewer than 2^32 bytes apart.
template <class Input, int kWidth>
struct LaneOfB {
  const char* first;
  uint32_t row_bytes;

  SPARSE_DEVICE const Input* address(uint32_t row) const {
    return reinterpret_cast<const Input*>(first + uint64_t{row} * row_bytes);
  }
  SPARSE_DEVICE Registers<Input, kWidth> operator()(uint32_t row) const { return load_vector<kWidth>(address(row)); }
};

/// A lane's columns of C.
struct Columns {
  int64_t first;
  int step = 1;

  constexpr int64_t operator[](int j) const { return first + j * step; }
};

template <class Types>
class Product {
 public:
  using Matrix = typename Types::Matrix;
  using Input = typename Types::Input;
  using Output = typename Types::Output;
  using Compute = typename Types::Compute;
  static constexpr int kVector = vector_width(sizeof(Input));

  /// `width` is how many adjacent columns a lane has, or 0. The pattern is needed only for a mean.
  Product(const Operands& operands, int width, const CsrPattern& pattern = {})
      : o(operands),
        offsets_(pattern.nnz > 0 ? pattern.offsets : IndexArray{}),
        row_bytes_(static_cast<uint32_t>(o.b.row_stride * sizeof(Input))),
        scalars_(o.scalars),
        whole_vectors_(width > 0 && o.c.splits_into(width, sizeof(Output))),
        is_plain_sum_(!o.stacked && !o.conjugate_sums && o.fusion.reduction == SPARSE_REDUCE_SUM &&
                      !o.fusion.has_activation()) {}

  SPARSE_DEVICE const Matrix* values_of(int64_t member) const {
    return static_cast<const Matrix*>(o.values) + member * o.values_stride;
  }

  template <int kWidth>
  SPARSE_DEVICE LaneOfB<Input, kWidth> lane_of_b(int64_t member, int64_t column) const {
    return {pin(reinterpret_cast<const char*>(static_cast<const Input*>(o.b.data) + o.b.place(member, 0, column))),
            row_bytes_};
  }

  SPARSE_DEVICE Compute alpha() const { return scalars_.get().first; }
  SPARSE_DEVICE Compute factor(Matrix stored) const {
    return convert<Compute>(conjugate_if(o.conjugate_values, stored));
  }

  /// For writing many rows. Usually C is just alpha times the sums, which is_simple says.
  struct Writer {
    Output* first;
    Compute alpha;
    bool is_simple;
  };

  SPARSE_DEVICE Writer writer(int64_t member, int64_t row, Columns columns) const {
    const auto scalars = scalars_.get();
    return {pin(o.c.template at<Output>(member, row, columns.first)), scalars.first,
            is_plain_sum_ && is_zero(scalars.second) && !is_zero(scalars.first)};
  }

  /// For a simple writer. `row` counts from its first; the columns are `step` apart, and only `across` are left in C.
  template <int kWidth>
  SPARSE_DEVICE void write_simply(const Writer& writer, int row, int step, int across,
                                  const Registers<Compute, kWidth>& sums) const {
    put(writer.first + row * o.c.row_stride, {0, step, across},
        map(sums, [&](Compute sum) { return writer.alpha * sum; }));
  }

  /// Updates C from the sums of kWidth columns, of which any past its edge are left out.
  template <int kWidth>
  SPARSE_DEVICE void write(int64_t member, int64_t row, Columns columns, Registers<Compute, kWidth> sums) const {
    const auto scalars = scalars_.get();
    const int64_t below = o.stacked ? divide(row, o.c.rows) : 0;
    Output* c = o.c.template at<Output>(member + below, row - below * o.c.rows, columns.first);
    // A term whose scalar is zero is left out, so that it cannot bring in a NaN.
    sums = map(sums, [&](Compute sum) {
      return is_zero(scalars.first) ? Compute{} : scalars.first * conjugate_if(o.conjugate_sums, sum);
    });
    const StridedRange inside{columns.first, columns.step,
                              static_cast<int>(std::min<int64_t>(o.c.cols - columns.first, INT32_MAX))};
    if (o.fusion.reduction == SPARSE_REDUCE_MEAN && offsets_.data) sums = over_length(sums, row);
    if (!is_zero(scalars.second)) {
      const auto old = get<kWidth>(c, inside);
      sums = generate<kWidth>([&](int j) { return sums[j] + scalars.second * convert<Compute>(old[j]); });
    }
    if (o.fusion.has_activation()) sums = activate(sums, inside);
    put(c, inside, sums);
  }

  Operands o;

 private:
  template <int kWidth>
  SPARSE_DEVICE Registers<Output, kWidth> get(const Output* c, StridedRange columns) const {
    if constexpr (std::has_single_bit<unsigned>(kWidth)) {
      if (whole_vectors_) return load_vector<kWidth>(c);
    }
    const int64_t step = columns.stride * o.c.column_stride;
    return fetch_each<kWidth>(columns, [&](int j) { return load(c + j * step); });
  }

  template <int kWidth>
  SPARSE_DEVICE void put(Output* c, StridedRange columns, const Registers<Compute, kWidth>& values) const {
    const auto result = map(values, [](Compute v) { return convert<Output>(v); });
    if constexpr (std::has_single_bit<unsigned>(kWidth)) {
      if (whole_vectors_) return store_vector(c, result);
    }
    SPARSE_UNROLL
    for (int j = 0; j < kWidth; ++j, c = pin(c + columns.stride * o.c.column_stride)) {
      if (columns.has(j)) store(c, result[j]);
    }
  }

  template <int kWidth>
  SPARSE_DEVICE Registers<Compute, kWidth> over_length(const Registers<Compute, kWidth>& sums, int64_t row) const {
    if constexpr (std::is_floating_point_v<Compute>) {
      const auto length = static_cast<Compute>(std::max<int64_t>(load(offsets_, row + 1) - load(offsets_, row), 1));
      return map(sums, [share = 1 / length](Compute sum) { return sum * share; });
    }
    return sums;
  }

  template <int kWidth>
  SPARSE_DEVICE Registers<Compute, kWidth> activate(const Registers<Compute, kWidth>& sums,
                                                    StridedRange columns) const {
    if constexpr (!kIsComplex<Compute>) {
      const auto* bias = static_cast<const Output*>(o.fusion.bias);
      return generate<kWidth>([&](int j) {
        const Compute v =
            sums[j] +
            convert<Compute>(bias && columns.has(j) ? load(bias + columns.first + j * columns.stride) : Output{});
        return o.fusion.relu && as_signed(v) < 0 ? Compute{} : v;
      });
    }
    return sums;
  }

  IndexArray offsets_;
  uint32_t row_bytes_;
  ScalarPair<Compute> scalars_;
  bool whole_vectors_;
  bool is_plain_sum_;
};

}  // namespace sparse::spmm
