// One pass over a matrix's offsets and indices, which validates them and measures its lines.
#pragma once

#include "core/context.hpp"
#include "core/layout.hpp"

namespace sparse {

/// What becomes of an entry of CSR, CSC or BSR that has a negative index. COO's is always dropped.
enum class Negative { refused, dropped };

struct Survey {
  Layout a;
  Negative negative = Negative::refused;
  bool finds_order = false;  ///< For CSR, CSC and BSR. It reads the indices at each line's start a second time.
  /// If not null, zeros in which it counts the entries of each row, or else of each column. For COO, and for whichever
  /// of those CSR or CSC has no offsets for.
  int32_t* counts = nullptr;
  bool counts_rows = false;

  bool operator==(const Survey&) const = default;
};

/// A survey's result, which starts as zeros. The rest means nothing if there is a fault.
struct Findings {
  uint64_t fault;  ///< Greater for an earlier array, and for an earlier place in it.
  uint64_t longest_line;
  uint64_t spare;      ///< The room past the last offset.
  uint64_t has_gaps;   ///< Some entry is dropped.
  uint64_t repeats;    ///< The indices that equal the one before them in their line.
  uint64_t falls;      ///< Those that are less than it.
  uint64_t row_falls;  ///< The same among COO's rows.
  uint64_t greatest_count;
};

/// Adds to findings in device memory, and does not wait. Bad offsets are never followed.
void run_survey(const Queue& queue, const Survey& survey, Findings* findings);

/// Fails with SPARSE_ERROR_INVALID_MATRIX and a message that names the fault.
[[noreturn]] void refuse_fault(Context& context, const Survey& survey, uint64_t fault);

/// `count` indices must lie in [base, base + limit), and if `distinct` must not repeat. Waits for the stream.
void check_list(Context& context, const char* name, IndexArray list, int64_t count, int64_t limit, int base,
                bool distinct);

}  // namespace sparse
