#include "bench/operations/spgemm_inputs.hpp"

#include <algorithm>

#include "common/generators.hpp"

namespace client::bench {
namespace {

using reference::Csr;
using reference::CsrView;

/// The reference takes about this many terms, in up to so many stretches of rows.
constexpr int64_t kCheckedTerms = 1 << 22;
constexpr int64_t kStretches = 256;

/// As in smoothed aggregation: A's pattern times that of aggregates of 8 consecutive nodes.
Csr prolongator(const Problem& problem) {
  constexpr int64_t kAggregate = 8;
  Csr p{problem.pattern, problem.values};
  p.pattern.cols = (p.pattern.cols + kAggregate - 1) / kAggregate;
  for (int64_t& column : p.pattern.columns) column /= kAggregate;
  p = reference::summed(p);
  p.values = random_values(problem.types.matrix, p.pattern.nnz(), 2);
  return p;
}

int64_t length(const Pattern& a, int64_t row) { return a.offsets[row + 1] - a.offsets[row]; }

}  // namespace

SparseInputs::SparseInputs(const Problem& problem, const Settings& settings)
    : problem_(problem), settings_(settings), storage_(settings.storage_of(settings.function.from)) {
  const Kind kind = settings.function.kind;
  const Pattern& a = problem.pattern;
  const bool square = a.rows == a.cols;
  const bool same_ops = (settings.op == SPARSE_OP_NONE) == (settings.op_b == SPARSE_OP_NONE);
  if (kind == Kind::coarsen) {
    if (!square || settings.op != SPARSE_OP_NONE || settings.op_b != SPARSE_OP_NONE || settings.beta != 0.0)
      throw std::runtime_error("P^T A P needs a square A, and takes no op or beta");
    prolongator_ = prolongator(problem);
    transpose_ = reference::transposed(prolongator_->pattern, prolongator_->values);
  } else if (kind == Kind::spgeam ? square == same_ops : same_ops && (!square || settings.stored_transpose)) {
    transpose_ = reference::transposed(a, problem.values);
  }

  std::vector<CsrView> all;
  for (const CsrView stored : matrices())
    all.push_back(meaning(stored, all.empty() ? settings.op : all.size() == 1 ? settings.op_b : SPARSE_OP_NONE));
  const int64_t rows = all[0].pattern.rows;
  const int64_t cols = all.back().pattern.cols;
  if (kind == Kind::masked_spgemm || (kind == Kind::spgemm && settings.beta != 0.0)) {
    Pattern pattern = rows == a.rows && cols == a.cols ? a : uniform(rows, cols, 4);
    Values values = random_values(problem.types.matrix, pattern.nnz(), 3);
    term_ = {std::move(pattern), std::move(values)};
  }
  choose_rows(all[0].pattern, all[1].pattern);
  if (settings.verify) expect(all);
}

std::vector<CsrView> SparseInputs::matrices() const {
  const CsrView a(problem_.pattern, problem_.values);
  if (prolongator_ && transpose_) return {*transpose_, a, *prolongator_};
  return {a, transpose_ ? *transpose_ : a};
}

CsrView SparseInputs::meaning(CsrView stored, sparse_op op) {
  const bool blocked = storage_.is_blocked();
  const CsrView filled =
      blocked
          ? meanings_.emplace_back(reference::entries_of(reference::lay_out(stored.pattern, stored.values, storage_)))
          : stored;
  if (op == SPARSE_OP_NONE) return filled;
  return meanings_.emplace_back(
      reference::transposed(filled.pattern, filled.values, op == SPARSE_OP_CONJUGATE_TRANSPOSE));
}

void SparseInputs::choose_rows(const Pattern& left, const Pattern& right) {
  int64_t products = 0;
#pragma omp parallel for reduction(+ : products) if (left.nnz() > 10000)
  for (int64_t k = 0; k < left.nnz(); ++k)
    products += settings_.function.kind == Kind::spgeam ? 1 : length(right, left.columns[k]);
  work_ = products + (settings_.function.kind == Kind::spgeam ? right.nnz() : 0);

  const int64_t lines = (left.rows + storage_.block_rows - 1) / storage_.block_rows;
  const int64_t share = std::min(work_ * (prolongator_ ? 4 : 1) / kCheckedTerms + 1, std::max<int64_t>(lines / 16, 1));
  const int64_t stretch = std::max<int64_t>(lines / share / kStretches, 1);
  for (int64_t line = 0; line < lines; ++line) {
    if (line / stretch % share == 0 || line == lines - 1) checked_.push_back(line);
  }
}

Csr SparseInputs::checked_rows(CsrView a) const {
  Csr part = reference::no_entries(0, a.pattern.cols);
  for (const int64_t line : checked_) {
    const int64_t end = std::min((line + 1) * storage_.block_rows, a.pattern.rows);
    for (int64_t row = line * storage_.block_rows; row < end; ++row, ++part.pattern.rows) {
      for (int64_t k = a.pattern.offsets[row]; k < a.pattern.offsets[row + 1]; ++k) {
        part.pattern.columns.push_back(a.pattern.columns[k]);
        part.values.real.push_back(a.values[k].real());
        part.values.imag.push_back(a.values[k].imag());
      }
      part.pattern.offsets.push_back(part.pattern.nnz());
    }
  }
  return part;
}

void SparseInputs::expect(const std::vector<CsrView>& all) {
  const auto scalar = [&](Number value) { return constant_values(problem_.types.compute, 1, value)[0]; };
  const Number alpha = scalar(settings_.alpha);
  const Number beta = scalar(settings_.beta);
  const Csr left = checked_rows(all[0]);
  const Csr none = reference::no_entries(left.pattern.rows, 0);
  const Csr term = term_ ? checked_rows(meaning(*term_, SPARSE_OP_NONE)) : none;
  switch (settings_.function.kind) {
    case Kind::spgeam: expected_ = reference::spgeam(alpha, left, beta, checked_rows(all[1])); break;
    case Kind::masked_spgemm: expected_ = reference::spgemm_masked(alpha, left, all[1], beta, term); break;
    default: expected_ = reference::spgemm(alpha, left, all[1], beta, term);
  }
  if (all.size() == 2) return;
  // The error of a second product is bounded by the magnitudes of the first one's terms, which may have cancelled.
  const reference::ExpectedMatrix first = std::move(expected_);
  expected_ = reference::spgemm(alpha, {first.pattern, first.entries.values}, all[2], 0, none);
  expected_.entries.magnitude =
      reference::spgemm(alpha, {first.pattern, {first.entries.magnitude, {}}}, all[2], 0, none).entries.magnitude;
}

}  // namespace client::bench
