// The matrices that go with A in a sparse product or sum, and the reference for them.
#pragma once

#include <list>

#include "bench/driver/inputs.hpp"
#include "reference/spgemm.hpp"

namespace client::bench {

class SparseInputs {
 public:
  SparseInputs(const Problem& problem, const Settings& settings);

  /// The factors or the terms, as they are stored. The first two take the ops.
  std::vector<reference::CsrView> matrices() const;
  /// D, or the mask, which is A's pattern.
  const std::optional<reference::Csr>& term() const { return term_; }

  /// Multiplications of the last product, or entries of a sum.
  int64_t work() const { return work_; }
  /// The rows or block rows that are checked: all, or in a large result stretches of them at even distances.
  const std::vector<int64_t>& checked() const { return checked_; }
  const reference::ExpectedMatrix& expected() const { return expected_; }

 private:
  /// With the op applied, and for BSR with the zeros that fill its blocks.
  reference::CsrView meaning(reference::CsrView stored, sparse_op op);
  void choose_rows(const Pattern& left, const Pattern& right);
  reference::Csr checked_rows(reference::CsrView a) const;
  void expect(const std::vector<reference::CsrView>& all);

  const Problem& problem_;
  const Settings& settings_;
  Storage storage_;
  std::optional<reference::Csr> transpose_;  ///< Of A, or in P^T A P of P.
  std::optional<reference::Csr> prolongator_;
  std::optional<reference::Csr> term_;
  std::list<reference::Csr> meanings_;
  int64_t work_ = 0;
  std::vector<int64_t> checked_;
  reference::ExpectedMatrix expected_;
};

}  // namespace client::bench
