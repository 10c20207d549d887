// SpMM's candidates, each defined in kernels/: what they are asked, and what their executors are given.
#pragma once

#include "layout/conversion_map.hpp"
#include "layout/pack.hpp"
#include "plan/chooser.hpp"
#include "sparse/spmm.h"
#include "spmm/policy.hpp"
#include "spmm/types.hpp"

namespace sparse::spmm {

struct Fusion {
  sparse_reduction reduction = SPARSE_REDUCE_SUM;
  const void* bias = nullptr;
  bool relu = false;
  int64_t* positions = nullptr;

  /// Whether it picks one term of each row, where the others add them all.
  constexpr bool picks() const { return reduction == SPARSE_REDUCE_MAX || reduction == SPARSE_REDUCE_MIN; }
  constexpr bool has_activation() const { return bias != nullptr || relu; }
};

/// C = alpha A B + beta C, with transpositions folded into the views and the pattern.
struct Operands {
  size_t types;  ///< A row of kSpmmTypes.
  const void* values = nullptr;
  int64_t values_stride = 0;
  bool conjugate_values = false;
  bool conjugate_sums = false;  ///< A conj(B) is conj(conj(A) B).
  DenseView b{};
  DenseView c{};
  bool stacked = false;  ///< The pattern has the whole batch, one matrix below another.
  Scalars scalars{};
  Fusion fusion{};

  /// The products that share the pattern.
  constexpr int64_t members() const { return stacked ? 1 : c.count; }
};

/// Whether op(A) is one general CSR pattern as it is stored, which mean, max and min need.
bool is_plain_csr(const Layout& a, bool transposed);

/// op(A) in up to three forms. A candidate takes the one that its kernel reads, and cannot run if that is missing.
struct Problem {
  Problem(const Device& on, const sparse_matrix_s& matrix, bool transpose, const Operands& call);

  const Device& device;
  Policy policy;
  Operands operands;  ///< A plan's have no scalars or fusion, and their arrays may change.
  bool packs;         ///< Kernels read a copy of B.

  const sparse_matrix_s& a;  ///< As the caller stores it.
  bool transposed;
  std::optional<Layout> by_rows;  ///< If its rows can be walked where they lie, or a plan has made it CSR.
  std::optional<CsrPattern> csr;  ///< If that is one general CSR pattern.
  IndexArray sources{};           ///< If not null, where each entry's value is in `a`.

  // In a plan:
  const Hints* hints = nullptr;
  const Profile* stored_profile = nullptr;
  const Profile* profile = nullptr;  ///< Of `csr`.

  const TypeCombination& types() const { return kSpmmTypes[operands.types]; }
  int input_bytes() const { return info(types().input).bytes; }
  bool has_constant_values() const { return hints != nullptr && hints->constant_values != 0; }
  /// As kernels will see it.
  DenseView b() const { return packs ? DenseView{Packed::layout_for(operands.b, input_bytes())} : operands.b; }
  /// Whether a kernel can number the rows of B and of `csr`, and step from one row of B to the next, in 32 bits.
  bool is_narrow() const;
};

/// Gives its kernel a copy of B if Problem::packs says so, and values in the order of Problem::by_rows.
class Executor : public sparse::Executor<Operands> {
 public:
  Executor(Context& context, const Problem& problem);

  void run(const Queue& queue, const Operands& operands) const final;
  void update_values(const Queue& queue, const void* values) const final;
  /// Whether it needs update_values before its first run.
  bool keeps_values() const { return keeps_values_ || (fallback_ && fallback_->keeps_values_); }

 protected:
  /// For one that hands the operands on as they are.
  Executor() = default;

  /// A plan's later calls may have a fusion, or arrays at other addresses. Those that the kernel does not take go to
  /// the best of the candidates below its own.
  void add_fallback(Context& context, Problem problem, std::string_view own_name);

  bool keeps_values_ = false;

 private:
  virtual void multiply(const Queue& queue, const Operands& operands) const = 0;
  /// For a kernel that has a layout of its own for the values. It sets keeps_values_.
  virtual void repack(const Queue& /*queue*/, const void* /*values*/) const {}
  /// For a kernel that has a fallback.
  virtual bool takes(const Operands& /*operands*/) const { return true; }

  const void* gather(const Queue& queue, const void* values) const;

  Packed packed_;
  bool stacked_ = false;
  sparse_type type_ = SPARSE_F32;
  int64_t entries_ = 0;
  ValueMap order_;
  Bytes values_;  ///< Gathered in each call, unless they are constant.
  bool gathers_once_ = false;
  std::unique_ptr<Executor> fallback_;
};

/// Estimates are in calls of the row kernel.
using Candidate = CandidateFor<Problem, Executor>;

// A kernel may leave work to those below it.
SPARSE_CANDIDATES("spmm", by_spmv, ordered_coo, dense_cores, block_cores, wide_rows, rows, blocks, runs, scatter)

/// The best of the candidates below this one in the table, whichever is forced.
Candidate::Built choose_below(std::string_view name, Context& context, const Problem& problem);

}  // namespace sparse::spmm
