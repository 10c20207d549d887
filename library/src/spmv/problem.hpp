// SpMV's candidates, each defined in kernels/: what they are asked, and what their executors are given.
#pragma once

#include "plan/chooser.hpp"
#include "plan/profile.hpp"
#include "primitives/indices.hpp"
#include "spmv/policy.hpp"
#include "spmv/types.hpp"

namespace sparse::spmv {

/// How many products there are, and the strides between their vectors.
struct Batched {
  int64_t count = 1;
  int64_t x = 0;
  int64_t y = 0;

  /// Of element i of all the results, which have `size` each.
  constexpr int64_t place_in_y(int64_t i, int64_t size) const { return count == 1 ? i : i / size * y + i % size; }
};

/// The block rows to compute, and where their blocks end. With null rows, all of them.
struct Mask {
  int64_t size = 0;
  IndexArray rows{};
  IndexArray ends{};
};

/// Of y = alpha op(A) x + beta y.
struct Operands {
  size_t types;  ///< A row of kSpmvTypes.
  bool conjugate = false;
  const void* values = nullptr;
  const void* sources = nullptr;  ///< Problem::sources.
  const void* x = nullptr;
  void* y = nullptr;
  Scalars scalars{};
  Batched batched{};
  Mask mask{};                         ///< Only for the direct kernel.
  const int32_t* condition = nullptr;  ///< Only for the scatter kernel, which does nothing if this word is 0.

  /// The same product with its plain sums left in an array of the compute type.
  Operands summing_into(void* sums) const;
  /// One product of the batch.
  Operands member(int64_t b, int64_t values_stride) const;
};

/// y = beta y, for the `size` elements of each product in the batch. Returns whether that took a launch.
bool scale(const Queue& queue, int64_t size, const Operands& operands);
/// y = alpha sums + beta y, for the `size` consecutive sums of each product in the batch.
void finish_sums(const Queue& queue, int64_t size, const void* sums, const Operands& operands);

/// op(A) in up to three forms. A candidate takes the one that its kernel reads, and cannot run if that is missing.
struct Problem {
  Problem(const Device& on, const TypeCombination& in, const Layout& a, bool transpose, int64_t products);

  const Device& device;
  Policy policy;
  TypeCombination types;
  int64_t count;  ///< Of the products that one run computes.

  /// As the caller stores A.
  Layout stored;
  bool transposed;

  /// If its rows can be walked where they lie, and its columns fit in an int.
  std::optional<Layout> by_rows;

  /// If it is stored as one general CSR matrix, or a plan has made it one.
  std::optional<CsrPattern> csr;
  IndexArray sources{};              ///< If not null, where each entry's value is. No wider than the columns.
  const Profile* profile = nullptr;  ///< Of `csr`, in a plan.

  // In a plan:
  const Hints* hints = nullptr;
  int64_t longest_stored = 0;  ///< The longest line of `stored`, if that has offsets.

  int64_t rows() const { return transposed ? stored.cols : stored.rows; }
  int value_bytes() const { return info(types.matrix).bytes; }
  int input_bytes() const { return info(types.input).bytes; }
  int compute_bytes() const { return info(types.compute).bytes; }

  /// Whether `stored`'s offsets and indices are those of op(A)'s transpose in CSR.
  bool is_stored_by_columns() const {
    return stored.is_compressed() && stored.structure == SPARSE_GENERAL && transposed != (stored.format == Format::csc);
  }

  // Of `csr`:
  bool is_large() const { return csr.value().nnz / device.multiprocessors >= policy.small_entries; }
  bool is_scattered() const { return is_large() && profile->is_scattered(input_bytes()); }
  /// Whether there is a `csr`, whose columns and sources fit in 32 bits.
  bool is_narrow() const { return csr && csr->cols - 1 + csr->base <= INT32_MAX && !sources.wide; }
};

class Executor : public sparse::Executor<Operands> {
 public:
  /// What it reads of Problem::csr when it runs. A plan releases the rest.
  struct Reads {
    bool offsets = true;  ///< False for a kernel of another form, which gets the values as they are stored.
    bool columns = true;
    bool sources = true;
  };

  virtual Reads reads() const { return {}; }
};

/// Estimates are in calls of the tile kernel.
using Candidate = CandidateFor<Problem, Executor>;

SPARSE_CANDIDATES("spmv", staged, stencil_rows, rows, panels, hot_columns, paged_tiles, whole_rows, tiles, stencil_ell,
                  ell, direct, runs, window, lists, entries, scatter)

}  // namespace sparse::spmv
