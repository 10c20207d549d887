// The names that -f takes.
#pragma once

#include <optional>
#include <string>

#include "common/stored.hpp"

namespace client::bench {

/// Products, then banded solvers, then operations on matrices, then those on sparse vectors.
enum class Kind {
  spmv,
  masked_spmv,
  spmm,
  gemmi,
  sddmm,
  tridiagonal,
  pentadiagonal,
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
  uint32_t method = 0;  ///< A flag of sparse_tridiagonal.

  bool is_banded() const { return kind == Kind::tridiagonal || kind == Kind::pentadiagonal; }
};

std::optional<Function> find_function(const std::string& name);

/// For a message.
std::string function_names();

}  // namespace client::bench
