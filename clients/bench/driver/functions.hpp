// The names that -f takes.
#pragma once

#include <optional>
#include <string>

#include "common/stored.hpp"

namespace client::bench {

/// Products, then solvers, the 2:4 functions, then operations on matrices, then those on sparse vectors.
enum class Kind {
  spmv,
  masked_spmv,
  spmm,
  gemmi,
  sddmm,
  spgemm,
  masked_spgemm,
  coarsen,
  spgeam,
  tridiagonal,
  pentadiagonal,
  solve,
  solve_many,
  ilu0,
  ic0,
  color,
  cg,
  spmm24,
  prune24,
  prune24_tiles,
  compress24,
  rewrite_file,
  convert,
  prune,
  prune_percentage,
  extract,
  permute,
  sort,
  count,
  pad,
  axpby,
  dot,
  conjugate_dot,
  gather,
  gather_and_zero,
  scatter,
  rotate,
  gemvi
};

/// How banded systems are laid out. Shared ones are one matrix with many right-hand sides.
enum class Systems { shared, strided, interleaved };

struct Function {
  std::string name = "spmv";
  Kind kind = Kind::spmv;
  Format from = Format::csr;
  Format to = Format::csr;
  bool rectangular = false;  ///< Its name has gebsr, whose blocks need not be square.
  bool to_bsc = false;
  Systems systems = Systems::shared;
  uint32_t method = 0;      ///< A flag of sparse_tridiagonal.
  bool repeats = false;     ///< A sparse product or sum writes only its values.
  bool is_generic = false;  ///< Its name has no format, so flags may choose them.

  /// The row of the summary by operation that it counts in.
  const char* family() const;
  bool is_banded() const { return kind == Kind::tridiagonal || kind == Kind::pentadiagonal; }
  bool is_solver() const { return kind >= Kind::solve && kind <= Kind::cg; }
  bool is_structured() const { return kind >= Kind::spmm24 && kind <= Kind::compress24; }
};

std::optional<Function> find_function(const std::string& name);

/// For a message.
std::string function_names();

}  // namespace client::bench
