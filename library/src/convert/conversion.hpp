// The one plan behind converting, pruning, extracting and permuting.
#pragma once

#include "layout/result.hpp"
#include "plan/plan.hpp"

namespace sparse {

/// What the caller asked for.
struct Request {
  enum class Kind { convert, prune, extract, permute };

  Kind kind;
  sparse_op op = SPARSE_OP_NONE;
  uint32_t flags = 0;  ///< Those that shape the result.
  sparse_prune_mode mode = SPARSE_PRUNE_THRESHOLD;
  double amount = -1;
  Band band{};
  IndexArray p{};
  IndexArray q{};
};

class Conversion final : public MatrixPlan {
 public:
  /// The profile is A's, from checked_source.
  Conversion(const Context& made_in, const Profile& profile, const Request& request, const sparse_matrix_s& b);

  sparse_sizes sizes() const override { return mapping_.sizes; }

  static PlanKey key_of(const Device& device, const sparse_matrix_s& a, const Request& request,
                        const sparse_matrix_s& b);

  /// Gives B the result's sizes and fills it. `flags` may leave out its pattern or its values.
  void run(const Queue& queue, const sparse_matrix_s& a, sparse_matrix_s& b, uint32_t flags) const;

  /// Loads the kernels that run() needs, and waits for any work that may still read A's values.
  void prepare(const sparse_matrix_s& a) const;

 private:
  void write_offsets(const Queue& queue, const sparse_matrix_s& a, const sparse_matrix_s& b) const;
  void write(const Queue& queue, const sparse_matrix_s& a, const sparse_matrix_s& b, uint32_t flags) const;

  Request request_;
  sparse_matrix_s result_;  ///< B without its arrays.
  ConversionMap mapping_;
};

/// Checks that B can be the result, and then A's offsets and indices. Waits for the stream.
Profile checked_source(Context& context, const sparse_matrix_s& a, const Request& request, const sparse_matrix_s& b);

/// A conversion that no plan is kept of. Waits for the stream, unless `flags` say not to.
void convert_once(Context& context, const sparse_matrix_s& given, const Request& request, sparse_matrix_s& b,
                  uint32_t flags);

/// The conversions that SPARSE_NO_WAIT allows. The host never learns the size of a result, so B's descriptor stays as
/// it is, and its arrays are trusted to have room.
void convert_without_waiting(Context& context, const sparse_matrix_s& a, const Request& request,
                             const Selection& selection, const sparse_matrix_s& b, const Parts& parts);

}  // namespace sparse
