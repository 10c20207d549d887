// What SpGEMM's candidates are asked. The analysis sorts C's rows into bins of similar work, and the chooser then picks
// a kernel for each bin in each phase.
#pragma once

#include "layout/result.hpp"
#include "spgemm/policy.hpp"

namespace sparse::spgemm {

/// B's rows as runs of columns that lie in one word of a bitmap.
struct PackedRows {
  Buffer<int32_t> offsets{};
  Bytes runs{};
};

/// What is known of a row before its sums are taken. The counts stop at their type's limit, and those of a deep row
/// are of its first terms only.
struct alignas(8) RowWork {
  uint16_t terms : 14;  ///< Entries of A.
  uint16_t alike : 1;   ///< Two of them, next to each other, name rows of B that match or are one column apart.
  uint16_t huge : 1;    ///< It is too much for one block.
  uint16_t products;
  uint16_t runs;
  uint16_t words;  ///< Those of the row's bitmap that are not empty: a bound until the row is counted.
};

/// From the heaviest to the lightest. A long row has too many entries for a group of lanes to hold, a deep one has few
/// entries but much work, and a tiny one needs only a thread.
enum class BinKind { huge, long_rows, deep, grouped, tiny };

struct Bin {
  BinKind kind;
  int64_t rows = 0;
  IndexArray list{};  ///< Of the rows. Null for all the rows in order.
  // The most that any row has, unless they are long: entries, or words before they are counted; and words.
  int size = 0;
  int words = 0;
  // Sums over the rows:
  int64_t terms = 0;
  int64_t alike = 0;
  int64_t products = 0;
  int64_t runs = 0;
  int64_t pieces = 0;

  /// Of the rows of B that the terms name.
  double mean_length() const {
    return static_cast<double>(products) / static_cast<double>(std::max<int64_t>(terms, 1));
  }
};

struct ListedRows;

/// What all the bins of a product share.
struct Analysis : ResultProblem {
  Policy policy;
  const int32_t* flawed = nullptr;  ///< From flag_flaws(), while the rows are binned.
  bool is_small = false;
  bool is_wide = false;  ///< The operands need 64-bit index arithmetic.
  CsrPattern c{};        ///< With the plan's own offsets or the mask's, and no columns.
  int piece_entries = 0;
  Buffer<int64_t> own_offsets{};
  Buffer<RowWork> work{};  ///< Only until the rows are counted and binned.
  PackedRows packed{};
  std::shared_ptr<const ListedRows> listed{};  ///< The sorted products of the huge rows, which every phase reads.
  std::vector<Bin> bins{};
  Indices list{};  ///< The rows of each bin in turn.
};

/// The first leaves each row's entries in own_offsets, and its words in `work`. A masked product has only the last.
enum class Phase { count, columns, values };

/// One phase of one bin.
struct Problem {
  const Analysis& product;
  const Device& device;
  Phase phase;
  Bin bin;
  std::string_view lighter;  ///< The kernel of the next lighter bin, if there is one.

  bool finds_pattern() const { return phase != Phase::values; }
  bool sums_scalars() const { return phase == Phase::values && !product.blocked; }
};

struct Executor : sparse::Executor<ResultOperands>, Problem {  // NOLINT(misc-multiple-inheritance)
  Executor(Context& /*context*/, const Problem& problem) : Problem(problem) {}

  /// Takes the next heavier bin into its own launch, if it can.
  virtual bool absorb(const Executor& /*heavier*/) { return false; }
};

/// Estimates are in launches of the hash kernel for the pattern, and of the group kernel for the values.
using Candidate = CandidateFor<Problem, Executor>;

// A kernel's estimate says which phases it has.
SPARSE_CANDIDATES("spgemm", merge, hash, bitmap, groups, followers, split_k, pieces, blocks, listed)

/// The executors of one phase, from the heaviest bin to the lightest.
std::vector<Candidate::Built> choose_kernels(Context& context, const Analysis& product, Phase phase);

// These wait for the stream.

Analyse analyse;
/// Counts C's entries and bins its rows. A `lean` analysis makes nothing that only saves time. Returns false if the
/// patterns are flawed.
bool bin_rows(Context& context, Analysis& product, bool lean);
/// Null if the list would be slower than the other kernels, or take too much memory.
std::shared_ptr<const ListedRows> list_huge_rows(Context& context, const Analysis& product);

}  // namespace sparse::spgemm
