// The banded solvers' candidates, each defined in kernels/, and what they are asked.
#pragma once

#include "banded/policy.hpp"
#include "core/dense_view.hpp"
#include "core/types.hpp"
#include "plan/chooser.hpp"

namespace sparse::banded {

enum class Method { pivoting, no_pivoting, qr };

/// A batch of systems: all that a plan depends on.
struct Problem {
  Device device;
  sparse_type type;
  int half;  ///< The diagonals on each side of the main one: 1 or 2.
  Method method;
  bool periodic;
  bool interleaved;  ///< Neighbouring systems, not neighbouring rows, are adjacent in x.
  int64_t rows;
  int64_t columns;  ///< The systems in each matrix of a batch.
  int64_t systems;
  Policy policy = policy_for(device);
};

struct Operands {
  DenseView inputs[6];  ///< The diagonals from the lowest up, then b.
  DenseView x;
};

/// Its second operand gets a byte for each system, which says whether that broke down. It may be null.
using Executor = sparse::Executor<Operands, uint8_t*>;
/// Estimates are in solves of one pass.
using Candidate = CandidateFor<Problem, Executor>;

SPARSE_CANDIDATES("banded", one_pass, two_pass, sweep)

}  // namespace sparse::banded
