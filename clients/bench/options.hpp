// The command line. Flags that rocsparse-bench also has keep its names and meanings.
#pragma once

#include <optional>
#include <string>

#include "common/operands.hpp"

namespace client::bench {

enum class Function { spmv, convert };
enum class PlanMode { live, constant, none };

/// How one operation is run and measured.
struct Settings {
  sparse_op op = SPARSE_OP_NONE;
  IndexFormat format;
  PlanMode plan = PlanMode::live;
  Number alpha = 1;
  Number beta = 0;
  int iterations = 0;  ///< Calls in a timed batch; 0 for the target's default.
  bool verify = true;
  bool compare = false;
};

struct Options {
  Function function = Function::spmv;
  Settings settings;
  std::optional<Types> types;
  int device = 0;

  // The matrix: the first of these that is given.
  int64_t grid[3] = {};
  std::string mtx;
  std::string smtx;
  std::string generate;
  int64_t rows = 128;
  int64_t cols = 128;
  std::optional<int64_t> nnz;

  std::optional<std::string> suite;  ///< The start of the names of the groups to run.
  std::string matrices_dir;
  std::string dense;
  std::string output;
  std::string json;
  std::string table;
};

/// Prints the help or the mistake and exits, unless the command line asks for work.
Options parse_options(int argc, char** argv);

}  // namespace client::bench
