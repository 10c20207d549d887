// The type-independent part of the prune* routines. Pruning by a percentage is pruning by a threshold that the counting
// call finds and, as in cuSPARSE, leaves in the pruneInfo.
#include <bit>
#include <cmath>

#include "translate/legacy/common.hpp"

namespace compat {

Pruning::Pruning(Context handle, const DenseMatrix& a, void* buffer)
    : handle_(handle),
      dense_(a),
      a_{CONSTANT(FORMAT_CSR), a.type, a.rows, a.cols, 0, nullptr, nullptr, a.values},
      buffer_(buffer) {}

Pruning::Pruning(Context handle, const SparseMatrix& a, void* buffer) : handle_(handle), a_(a), buffer_(buffer) {}

Matrix Pruning::source() const { return dense_ ? dense_->describe_matrix() : a_.describe(); }

size_t Pruning::bytes() const {
  Placeholders placeholder;
  Matrix a = dense_ ? placeholder(*dense_).describe_matrix() : placeholder(a_).describe();
  return TwoPhase::pruning(std::move(a), 0).measure(handle_, a_);
}

double Pruning::percentile(double percentage) const {
  require(percentage >= 0 && percentage <= 100, "the percentage is not between 0 and 100");
  const Call call(handle_, {buffer_, bytes()});
  const Matrix a = source();
  if (!dense_) check(sparse_matrix_check(call, a));
  const auto entries = static_cast<double>(count_above(call, a, -1));
  const double dropped = std::max(std::ceil(entries * percentage / 100), 1.0);
  // Non-negative doubles are ordered as their bits are, so bisect on those, down to the last bit of A's mantissa.
  const int last_bit = a_.type == SPARSE_F64 ? 0 : a_.type == SPARSE_F32 ? 52 - 23 : 52 - 10;
  uint64_t bits = 0;
  for (int bit = 62; bit >= last_bit && entries > 0; --bit) {
    const auto trial = std::bit_cast<double>(bits | uint64_t{1} << bit);
    if (!std::isnan(trial) && entries - static_cast<double>(count_above(call, a, std::nextafter(trial, 0))) < dropped)
      bits = std::bit_cast<uint64_t>(trial);
  }
  return std::bit_cast<double>(bits);
}

void Pruning::count(double threshold, Descriptor result, int* offsets, int* total) const {
  TwoPhase::pruning(source(), threshold)
      .count_in_stream(Call(handle_, {buffer_, bytes()}), csr_like(a_, result, {a_.type, nullptr, offsets, nullptr}),
                       total);
}

void Pruning::fill(double threshold, Descriptor result, const Arrays& arrays) const {
  TwoPhase::pruning(source(), threshold).fill(Call(handle_, {buffer_, bytes()}), csr_like(a_, result, arrays));
}

}  // namespace compat
