// What is known of a matrix's pattern, for choosing a kernel. One pass and one wait validate it and find its longest
// line. Other facts are measured when they are first asked for, which waits again.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/descriptors.hpp"
#include "plan/survey.hpp"

namespace sparse {

enum class RowOrder { unsorted, has_duplicates, strictly_sorted };

class Profile {
 public:
  struct Request {
    const sparse_matrix_s* matrix;
    const char* name = nullptr;  ///< For the message, if the call has several matrices.
    Negative negative = Negative::refused;
    bool finds_order = false;   ///< In the same pass. Only for one pattern of CSR, CSC or BSR.
    int32_t* counts = nullptr;  ///< These are as in Survey.
    bool counts_rows = false;
  };

  /// Fails for the first bad offset or index.
  Profile(Context& context, const sparse_matrix_s& matrix, Negative negative = Negative::refused);
  Profile(Context& context, const Request& request);
  /// The same for a product, which may go on to rearrange op(A) as CSR.
  static Profile for_product(Context& context, const sparse_matrix_s& matrix, bool transposed);
  /// The profile of that CSR. If the matrix is small, its longest line is known without another wait.
  Profile of_rearranged(Context& context, const CsrPattern& rows) const;
  /// The same for several matrices, with one wait.
  static std::vector<Profile> of_all(Context& context, std::span<const Request> requests);
  /// Of a pattern that is known to be valid. Nothing is measured yet.
  Profile(Context& context, const CsrPattern& valid) : context_(&context), matrix_{Layout::of(valid), nullptr, {}} {}

  /// As analyses should see it: unless it is a batch of several patterns, it has no room past its last offset.
  const sparse_matrix_s& matrix() const { return matrix_; }
  const Layout& layout() const { return matrix_.layout; }

  // These are of layout().lines(), for a format that has offsets.

  int64_t longest_line() const;
  RowOrder order() const;
  /// Whether gathers by index from an array of such elements would mostly miss L1, judged on a sample.
  bool is_scattered(int element_bytes) const;

 private:
  Profile(Context& context, const Request& request, const Findings& findings);

  Context* context_;
  sparse_matrix_s matrix_;
  mutable std::optional<int64_t> longest_line_;
  std::optional<int64_t> greatest_count_;
  mutable std::optional<RowOrder> order_;
  mutable std::optional<bool> is_scattered_[17];  ///< By the size of an element.
};

/// For a call that needs no more of the profile than this.
inline sparse_matrix_s check_matrix(Context& context, const sparse_matrix_s& a, Negative negative = Negative::refused) {
  return Profile(context, a, negative).matrix();
}

/// Whether SPARSE_CHECK is set, and the call can wait for its stream.
bool should_check(const Context& context);

/// A word in device memory that is 0 if all the patterns are valid and strictly sorted, with no spare room. Does not
/// wait.
Buffer<int32_t> flag_flaws(Context& context, std::span<const CsrPattern> patterns);

}  // namespace sparse
