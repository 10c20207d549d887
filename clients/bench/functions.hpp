// The names that -f takes.
#pragma once

#include <optional>
#include <string>

#include "common/stored.hpp"

namespace client::bench {

/// Products, then operations on matrices, then those on sparse vectors.
enum class Kind {
  spmv,
  masked_spmv,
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

struct Function {
  std::string name = "spmv";
  Kind kind = Kind::spmv;
  Format from = Format::csr;
  Format to = Format::csr;
  bool rectangular = false;  ///< Its name has gebsr, whose blocks need not be square.
  bool to_bsc = false;
};

std::optional<Function> find_function(const std::string& name);

/// For a message.
std::string function_names();

}  // namespace client::bench
