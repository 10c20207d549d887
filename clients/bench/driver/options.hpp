// The command line. Flags that rocsparse-bench also has keep its names and meanings.
#pragma once

#include <optional>
#include <string>

#include "bench/baselines/library.hpp"
#include "bench/driver/kernels.hpp"
#include "common/matrix_file.hpp"
#include "common/operands.hpp"

namespace client::bench {

enum class PlanMode { live, constant, none };

/// How one operation is run and measured.
struct Settings {
  Function function{.is_generic = true};
  sparse_op op = SPARSE_OP_NONE;
  IndexFormat format;
  PlanMode plan = PlanMode::live;
  Number alpha = 1;
  Number beta = 0;
  int iterations = 0;  ///< Calls in a timed batch; 0 for the target's default.
  bool verify = true;
  bool compare = false;
  std::vector<Library> baselines;  ///< The fastest of all their algorithms is the one compared with.
  std::optional<Library> drop_in;  ///< If there is one, our calls go through it, with its default algorithms.
  std::string kernel;              ///< One to force, kAllKernels, or empty.

  int64_t columns = 128;  ///< The dense size that the sparse matrix does not fix.
  sparse_op op_b = SPARSE_OP_NONE;
  sparse_order order_a = SPARSE_ORDER_COLUMN;
  sparse_order order_b = SPARSE_ORDER_COLUMN;
  sparse_order order_c = SPARSE_ORDER_COLUMN;
  sparse_reduction reduction = SPARSE_REDUCE_SUM;
  bool bias_relu = false;
  bool stored_transpose = false;
  bool bias_gelu = false;
  bool dense_baseline = false;  ///< A pruned layer meets cuBLAS, and not cuSPARSE or cuSPARSELt.

  int64_t batch_count = 1;
  uint32_t interleaved_method = 0;
  bool periodic = false;

  sparse_structure structure = SPARSE_GENERAL;
  sparse_fill fill = SPARSE_LOWER;
  int64_t square_block = 2;
  int64_t block[2] = {2, 2};
  int64_t result_block[2] = {2, 2};  ///< For gebsr2gebsr.
  sparse_order block_order = SPARSE_ORDER_ROW;
  sparse_order dense_order = SPARSE_ORDER_COLUMN;
  int64_t slice_rows = 32;
  int64_t hyb_width = SPARSE_HYB_MEAN_WIDTH;
  double threshold = 0.5;
  double percentage = 50;

  bool forces_kernel() const { return !kernel.empty() && kernel != kAllKernels; }
  Storage storage_of(Format chosen) const;
  Storage result_storage() const;
};

struct Options {
  Settings settings;
  std::optional<Types> types;
  int device = 0;
  std::vector<std::string> baseline_paths;
  bool drop_in = false;

  // The matrix: the first of these that is given.
  int64_t grid[3] = {};
  std::string file;
  std::string file_flag;                    ///< The one that gave it.
  const FileFormat* file_format = nullptr;  ///< Null if the file's name must tell.
  std::string generate;
  std::vector<int64_t> diagonals;  ///< Those beside the main one, of a band matrix.
  int64_t rows = 128;
  int64_t cols = 128;
  int64_t inner = 128;
  std::optional<int64_t> nnz;

  std::optional<std::string> suite;  ///< The start of the names of the groups to run.
  uint64_t seed = 1;                 ///< This and the next two are for the wide group.
  int cases = 300;
  int64_t first_draw = 0;
  std::string matrices_dir;
  std::string dense;
  std::string output;
  std::string json;
  std::string table;
  std::string page;
};

/// Prints the help or the mistake and exits, unless the command line asks for work.
Options parse_options(int argc, char** argv);

}  // namespace client::bench
