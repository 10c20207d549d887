// What sparse products and sums share: the checks of their arguments, and the life of a plan that writes a sparse C.
#pragma once

#include <array>
#include <vector>

#include "layout/operand.hpp"
#include "plan/chooser.hpp"
#include "sparse/convert.h"

namespace sparse {

/// The arrays of C that a call writes.
struct Parts {
  bool offsets = true;
  bool columns = true;
  bool values = true;

  /// The flags that choose among them.
  static constexpr uint32_t kFlags = SPARSE_OFFSETS_ONLY | SPARSE_PATTERN_ONLY | SPARSE_VALUES_ONLY;
  static Parts of(uint32_t flags);
};

/// What an operation analyses. All rows are sorted and distinct, except those of a left factor.
struct ResultProblem {
  CsrPattern a{};
  CsrPattern b{};
  CsrPattern d{};  ///< D or the mask. Its offsets are null if there is neither.
  bool masked = false;
  sparse_type type{};    ///< That C's values are written in.
  bool blocked = false;  ///< The entries of A or of B are blocks.
  int64_t area = 1;      ///< Of an entry of C.

  // These last only as long as the analysis:
  const Hints* hints = nullptr;  ///< Null for a call with no plan.
  /// Whether the patterns are known to be valid and sorted. If not, no kernel may trust their offsets or indices.
  bool is_checked = true;
  /// C, if a call with no plan asks only for its offsets. The analysis may write them before it waits.
  CsrPattern offsets_only{};

  /// A word in device memory that is 0 unless a pattern is flawed, or null if they are checked. Does not wait.
  Buffer<int32_t> flag_flaws(Context& context) const;
};

struct ResultOperands {
  sparse_type type{};
  Scalars scalars{};
  Parts parts{};
  BlockRows a{};
  BlockRows b{};
  BlockRows c{};
  BlockRows d{};  ///< Its values are null if it is absent.
};

struct ResultExecutor : Executor<ResultOperands> {
  int64_t entries = 0;  ///< Of C.
};

/// Waits for the stream. Gives null only if the patterns may be flawed, and is then called again with checked ones.
using Analyse = std::unique_ptr<ResultExecutor>(Context&, const ResultProblem&);

/// The arguments of a product, a sum, or the function that plans one.
struct ResultCall {
  ResultCall(const char* name, Analyse& analysis, sparse_op op_a, sparse_op op_b, sparse_matrix result);

  /// Checks that the matrix goes with C. The inputs are A, B, and then D or the mask if there is one.
  const Argument& add(const char* name, const sparse_matrix_s& matrix, sparse_op op, Role role);
  /// A scalar that is not needed may be null.
  void set_scalars(const Context& context, const void* alpha, bool needs_alpha, const void* beta, bool needs_beta);

  sparse_plan make_plan(Context& context) const;
  /// With a null plan, it makes one for this call alone. Returns the result's number of entries, which `c` gets
  /// too unless only its offsets are written.
  int64_t run(Context& context, sparse_plan plan);

  const char* operation;
  Analyse* analyse;
  Argument c;
  std::vector<Argument> inputs;
  Parts parts;
  Scalars scalars;
  bool accumulates = false;  ///< C stands for D, whatever the plan was made with.
};

BlockRows block_rows_of(const sparse_matrix_s& a);

/// C = alpha terms[0] + beta terms[1], for CSR or BSR in blocks of any shape, with no analysis and no wait. The second
/// term may be null, and so may the scalars, for a plain copy. The offsets alone say how many entries a matrix has.
///
/// Without `entries` it writes C's offsets, which takes scratch. With them it reads those, and writes the columns and
/// values. C may have the arrays of a term that is sorted and has its whole pattern.
///
/// It does nothing if the word at `condition` is 0 when its turn comes.
void unite_lines(Context& context, std::array<const sparse_matrix_s*, 2> terms, const Scalars& scalars,
                 const sparse_matrix_s& c, bool entries, const int32_t* condition = nullptr);

}  // namespace sparse
