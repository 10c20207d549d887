#include "bench/driver/options.hpp"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <map>
#include <utility>

#include "common/generators.hpp"
#include "spmv/types.hpp"
#include "structured/types.hpp"

namespace client::bench {
namespace {

/// An option whose value is one of a table's names.
template <class T, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& flag, Target& target, const std::map<std::string, T>& choices,
                        const std::string& help) {
  const auto is_known = CLI::IsMember(choices);
  return app
      .add_option_function<std::string>(
          flag, [&target, choices](const std::string& name) { target = choices.at(name); }, help)
      ->check(is_known);
}

std::map<std::string, Types> type_names() {
  std::map<std::string, Types> names = {{"s", Types::uniform(SPARSE_F32)},
                                        {"d", Types::uniform(SPARSE_F64)},
                                        {"c", Types::uniform(SPARSE_C32)},
                                        {"z", Types::uniform(SPARSE_C64)},
                                        {"f16", {SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32}},
                                        {"bf16", {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32}},
                                        {"i8", {SPARSE_I8, SPARSE_I8, SPARSE_I32, SPARSE_I32}},
                                        {"e4m3", {SPARSE_E4M3, SPARSE_E4M3, SPARSE_F16, SPARSE_F32}}};
  for (const auto& [matrix, input, output, compute] :
       sparse::concatenate(sparse::kSpmvTypes, sparse::kStructuredTypes)) {
    const Types types{matrix, input, output, compute};
    names[types.name()] = types;
  }
  return names;
}

const std::map<std::string, sparse_op> kOps = {
    {"N", SPARSE_OP_NONE}, {"T", SPARSE_OP_TRANSPOSE}, {"C", SPARSE_OP_CONJUGATE_TRANSPOSE}};
const std::map<std::string, sparse_order> kOrders = {{"0", SPARSE_ORDER_ROW}, {"1", SPARSE_ORDER_COLUMN}};
const CLI::Range kSize(int64_t{0}, int64_t{1} << 32);

void add_operation(CLI::App& app, Options& options) {
  Settings& settings = options.settings;
  const auto set_function = [&settings](const std::string& name) {
    const std::optional<Function> function = find_function(name);
    if (!function) throw CLI::ValidationError("--function", name + " is not one of " + function_names());
    settings.function = *function;
  };
  app.add_option_function<std::string>("-f,--function", set_function, "What to run [spmv]: " + function_names());
  add_choice(app, "-r,--precision", options.types, type_names(),
             "One type, or matrix/input/output/compute [f64, or c64 for a complex file]");
  add_choice(app, "--transposeA", settings.op, kOps, "None, transpose or conjugate transpose [N]");
  add_choice<sparse_base>(app, "--indexbaseA", settings.format.base, {{"0", SPARSE_BASE_ZERO}, {"1", SPARSE_BASE_ONE}},
                          "Index base [0]");
  app.add_option_function<std::string>(
         "--indextype",
         [&settings](const std::string& name) {
           settings.format.offsets = name == "s" ? SPARSE_I32 : SPARSE_I64;
           settings.format.columns = name == "d" ? SPARSE_I64 : SPARSE_I32;
         },
         "32-bit, 64-bit, or 64-bit offsets with 32-bit columns [s]")
      ->check(CLI::IsMember({"s", "d", "m"}));
  app.add_option("--alpha", settings.alpha, "The factor of op(A) x, such as 2 or 1+2i [1]")
      ->type_size(1)
      ->type_name("NUMBER");
  app.add_option("--beta", settings.beta, "The factor of the old y [0]")->type_size(1)->type_name("NUMBER");
  add_choice<PlanMode>(app, "--plan", settings.plan,
                       {{"live", PlanMode::live}, {"constant", PlanMode::constant}, {"none", PlanMode::none}},
                       "A plan that reads the values live, one that may copy them, or no plan [live]");
}

void add_products_and_solvers(CLI::App& app, Settings& settings) {
  add_choice(app, "--transposeB", settings.op_b, kOps, "The same for a product's second operand [N]");
  add_choice(app, "--orderA", settings.order_a, kOrders, "A product's dense A is stored by rows or by columns [1]");
  add_choice(app, "--orderB", settings.order_b, kOrders, "The same for B [1]");
  add_choice(app, "--orderC", settings.order_c, kOrders, "The same for C [1]");
  add_choice<sparse_reduction>(app, "--reduce", settings.reduction,
                               {{"sum", SPARSE_REDUCE_SUM},
                                {"mean", SPARSE_REDUCE_MEAN},
                                {"max", SPARSE_REDUCE_MAX},
                                {"min", SPARSE_REDUCE_MIN}},
                               "What SpMM makes of a row's terms [sum]");
  app.add_flag("--bias_relu", settings.bias_relu, "Fuse a random bias and ReLU into SpMM or the 2:4 product");
  app.add_flag("--bias_gelu", settings.bias_gelu, "Fuse a random bias and GELU into the 2:4 product");
  app.add_flag("--dense_baseline", settings.dense_baseline, "Compare SpMM with cuBLAS on the matrix made dense");
  app.add_option("--batch_count,--batch_count_C", settings.batch_count,
                 "The systems of a banded batch, or the products of SpMM, SDDMM or the 2:4 product [1]")
      ->check(kSize);
  app.add_flag("--stored_transpose", settings.stored_transpose, "SpGEMM's B is a stored transpose of A, not A itself");
  add_choice<uint32_t>(app, "--gtsv_interleaved_alg", settings.interleaved_method,
                       {{"0", 0}, {"1", SPARSE_BANDED_NO_PIVOTING}, {"2", 0}, {"3", SPARSE_BANDED_QR}},
                       "The default, which is LU; Thomas; LU; or QR [0]");
  app.add_flag("--periodic", settings.periodic, "Tridiagonal systems wrap around");
}

/// In an m x k by k x n product, the sparse matrix has two of the sizes and leaves the third free.
void assign_sizes(Options& options) {
  int64_t& free_size = options.settings.columns;
  switch (options.settings.function.kind) {
    case Kind::spmm24:
    case Kind::spmm: free_size = std::exchange(options.cols, options.inner); break;
    case Kind::gemmi: free_size = std::exchange(options.rows, options.inner); break;
    case Kind::sddmm: free_size = options.inner; break;
    default: free_size = options.cols;
  }
  if (options.settings.function.is_solver()) options.cols = options.rows;
}

/// These must come after -f, whose formats they replace.
void add_formats(CLI::App& app, Function& function) {
  const std::map<std::string, Format> formats = {
      {"0", Format::coo}, {"1", Format::coo_pairs},   {"2", Format::csr}, {"3", Format::csc},
      {"4", Format::ell}, {"5", Format::blocked_ell}, {"6", Format::bsr}};
  const auto add = [&](const char* flag, Format Function::*which, const char* help) {
    const auto take = [&function, formats, which](const std::string& number) {
      if (function.is_generic) function.*which = formats.at(number);
    };
    app.add_option_function<std::string>(flag, take, help)->check(CLI::IsMember(formats));
  };
  add("--formatA,--format", &Function::from,
      "For a function whose name has none: coo, coo_aos, csr, csc, ell, bell or bsr [2]");
  add("--formatB", &Function::to, "The same for the result of sparse_to_sparse [2]");
}

/// Flags of rocsparse-bench for choices that libsparse makes by itself.
void add_unneeded(CLI::App& app) {
  for (const char* flag : {"--spmv_alg", "--spmm_alg", "--sddmm_alg", "--storage", "--apolicy"})
    app.add_option(flag)->description("Accepted, and has no effect");
}

void add_storage(CLI::App& app, Settings& settings) {
  const CLI::Range side(1, 1 << 15);
  app.add_option("--blockdim", settings.square_block, "The side of a block of bsr or bell [2]")->check(side);
  app.add_option("--row-blockdimA", settings.block[0], "The rows of a block of gebsr [2]")->check(side);
  app.add_option("--col-blockdimA", settings.block[1], "Its columns [2]")->check(side);
  app.add_option("--row-blockdimB", settings.result_block[0], "The same for the result of gebsr2gebsr [2]")
      ->check(side);
  app.add_option("--col-blockdimB", settings.result_block[1])->check(side);
  add_choice(app, "--direction", settings.block_order, kOrders, "Blocks are stored by rows or by columns [0]");
  add_choice(app, "--order", settings.dense_order, kOrders, "A dense matrix is stored by rows or by columns [1]");
  app.add_option("--slice", settings.slice_rows, "The rows of a slice of sell [32]")->check(side);
  app.add_option("--hybellwidth", settings.hyb_width, "The width of hyb; -1 for the mean row, -2 for the longest [-1]")
      ->check(CLI::Range(-2, INT32_MAX));
  const auto partition = [&settings](int choice) {
    if (choice != 1) settings.hyb_width = choice == 0 ? SPARSE_HYB_MEAN_WIDTH : SPARSE_HYB_LONGEST_WIDTH;
  };
  app.add_option_function<int>("--hybpart", partition, "That width is the mean row, --hybellwidth, or the longest [1]")
      ->check(CLI::Range(0, 2));
  add_choice<sparse_structure>(app, "--matrix_type", settings.structure,
                               {{"0", SPARSE_GENERAL},
                                {"1", SPARSE_SYMMETRIC},
                                {"2", SPARSE_HERMITIAN},
                                {"3", SPARSE_TRIANGULAR},
                                {"4", SPARSE_UNIT_TRIANGULAR}},
                               "General, symmetric, Hermitian, triangular, or that with a unit diagonal [0]");
  add_choice<sparse_fill>(app, "--uplo", settings.fill, {{"L", SPARSE_LOWER}, {"U", SPARSE_UPPER}}, "The triangle [L]");
  app.add_option_function<std::string>(
         "--diag",
         [&settings](const std::string& name) {
           settings.structure = name == "U" ? SPARSE_UNIT_TRIANGULAR : SPARSE_TRIANGULAR;
         },
         "A solve's diagonal is stored, or is a unit one [N]")
      ->check(CLI::IsMember({"N", "U"}));
  app.add_option("--threshold", settings.threshold, "For pruning [0.5]");
  app.add_option("--percentage", settings.percentage, "For pruning by percentage [50]")->check(CLI::Range(0.0, 100.0));
}

/// Returns the flags that name a file, of which one may be given.
std::vector<CLI::Option*> add_files(CLI::App& app, Options& options) {
  std::vector<CLI::Option*> flags;
  const auto add = [&](const char* flag, const FileFormat* format, const char* help) {
    const auto take = [&options, flag, format](const std::string& path) {
      options.file = path;
      options.file_flag = flag;
      options.file_format = format;
    };
    CLI::Option* added = app.add_option_function<std::string>(flag, take, help);
    for (CLI::Option* other : flags) added->excludes(other);
    flags.push_back(added);
  };
  add("--file", nullptr, "A matrix file in the format that its name tells. Any of these may be compressed");
  add("--mtx", find_file_format("mtx"), "A Matrix Market file");
  add("--smtx", find_file_format("smtx"), "A pattern in .smtx form");
  add("--bsmtx", find_file_format("bsmtx"), "A pattern of blocks in .bsmtx form");
  add("--rocalution", find_file_format("csr"), "A .csr file of rocALUTION's");
  add("--rocsparseio", find_file_format("bin"), "A rocsparseio file");
  std::map<std::string, const FileFormat*> formats;
  for (const FileFormat* format : file_formats()) formats[std::string(format->name)] = format;
  add_choice(app, "--file-format", options.file_format, formats, "That of --file, whatever its name")->needs(flags[0]);
  return flags;
}

void add_matrix(CLI::App& app, Options& options) {
  std::vector<std::string> names;
  for (const NamedPattern& pattern : named_patterns()) names.emplace_back(pattern.name);
  const std::vector<CLI::Option*> files = add_files(app, options);
  auto* generate = app.add_option("--generate", options.generate, "One of the benchmark's matrices");
  generate->check(CLI::IsMember(names));
  for (CLI::Option* file : files) generate->excludes(file);
  for (const std::string side : {"ll", "l", "u", "uu"}) {
    const auto add = [&options](int64_t offset) { options.diagonals.push_back(offset); };
    app.add_option_function<int64_t>("--diag_" + side, add, "Column minus row on a further diagonal of a band matrix")
        ->check(side[0] == 'l' ? CLI::Range(int64_t{INT32_MIN}, int64_t{0}) : kSize);
  }
  auto* dimx =
      app.add_option("--dimx", options.grid[0], "With --dimy, a 9-point Laplacian; with --dimz too, a 27-point one");
  auto* dimy = app.add_option("--dimy", options.grid[1])->needs(dimx)->check(kSize);
  dimx->needs(dimy)->check(kSize);
  app.add_option("--dimz", options.grid[2])->needs(dimy)->check(kSize);
  app.add_option("-m,--sizem", options.rows, "Rows of a random matrix [128]")->check(kSize);
  app.add_option("-n,--sizen", options.cols,
                 "Columns of a random matrix or of a product; right-hand sides of a solve [128]")
      ->check(kSize);
  app.add_option("-k,--sizek", options.inner, "The inner size of an m x n product of matrices [128]")->check(kSize);
  app.add_option_function<int64_t>(
         "-z,--sizennz", [&options](int64_t nnz) { options.nnz = nnz; },
         "Entries of a random matrix, roughly [16 a row]")
      ->check(CLI::Range(int64_t{0}, int64_t{1} << 40));
  app.add_option("--dense", options.dense, "The dense operand, as a Matrix Market file [random]");
}

void add_measurement(CLI::App& app, Options& options) {
  Settings& settings = options.settings;
  app.add_option("-i,--iters", settings.iterations, "Calls in each timed batch [20; 1 on the host target]")
      ->check(CLI::Range(1, 1'000'000));
  app.add_option("-v,--verify", settings.verify, "Check the result against the reference: 0 or 1 [1]");
  app.add_option("-d,--device", options.device, "The device to use [0]");
  app.add_option("--kernel", settings.kernel, "Force this kernel; or with \"all\", also check and time every one");
  const auto compare = [&options](const std::vector<std::string>& paths) {
    options.settings.compare = true;
    std::ranges::copy_if(paths, std::back_inserter(options.baseline_paths), [](auto& path) { return !path.empty(); });
  };
  app.add_option_function<std::vector<std::string>>(
         "--compare", compare,
         "Also check and time cuSPARSE, or on hip rocSPARSE: the installed one, or the best of these libraries")
      ->expected(0, -1)
      ->type_name("[LIBRARY ...]");
  app.add_flag("--drop-in", options.drop_in, "Like --compare, with libsparse's drop-in in the place of cuSPARSE")
      ->excludes("--compare");
  app.add_option("--output", options.output, "Write the result as a Matrix Market file");
  app.add_option("--json", options.json, "Write the measurements as JSON");
  app.add_option("--report", options.page,
                 "Write them, or those of --table, as a web page; or for FILE.svg as a chart");
  app.add_option("--table", options.table, "Print a file from --json as Markdown tables, and run nothing");
  app.add_option("--matrices-dir", options.matrices_dir, "The suite's real matrices [$SPARSE_TEST_DATA/matrices]")
      ->check(CLI::ExistingDirectory);

  auto* suite = app.add_option_function<std::string>(
      "--suite", [&options](const std::string& group) { options.suite = group; },
      "Run the benchmark suite, or the groups whose names start with one of a comma-separated list");
  suite->expected(0, 1)->type_name("[GROUP]");
  app.add_option("--seed", options.seed, "What the wide group draws its cases from [1]")->needs(suite);
  app.add_option("--cases", options.cases, "How many it runs [300]")->needs(suite)->check(CLI::Range(1, 1'000'000));
  app.add_option("--first-draw", options.first_draw, "The number of the draw that it starts with [0]")
      ->needs(suite)
      ->check(kSize);
  for (const char* fixed : {"-f",       "-r",        "--transposeA", "--plan",        "--file",     "--mtx",
                            "--smtx",   "--bsmtx",   "--rocalution", "--rocsparseio", "--diag_ll",  "--diag_l",
                            "--diag_u", "--diag_uu", "--formatA",    "--formatB",     "--generate", "--dimx",
                            "-m",       "-n",        "-z",           "--dense",       "--output"}) {
    suite->excludes(fixed);
  }
}

/// An unset shell variable leaves an empty value, which CLI11 would take for a default, or fill with the next argument.
void refuse_empty_values(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (word.empty() && argv[i - 1][0] == '-') throw CLI::ValidationError(argv[i - 1], "the value is empty");
    if (word.starts_with("--") && word.find('=') == word.size() - 1)
      throw CLI::ValidationError(word.substr(0, word.size() - 1), "the value is empty");
  }
}

}  // namespace

Storage Settings::storage_of(Format chosen) const {
  Storage storage{.format = chosen, .slice_rows = slice_rows, .hyb_width = hyb_width};
  if (chosen == Format::dense) storage.order = dense_order;
  if (chosen == Format::bsr) storage.order = block_order;
  if (storage.is_blocked()) {
    const bool rectangular = function.rectangular && chosen == Format::bsr;
    storage.block_rows = rectangular ? block[0] : square_block;
    storage.block_cols = rectangular ? block[1] : square_block;
  }
  return storage;
}

Storage Settings::result_storage() const {
  Storage storage = storage_of(function.to);
  if (function.to_bsc) {
    std::swap(storage.block_rows, storage.block_cols);
    storage.order = block_order == SPARSE_ORDER_ROW ? SPARSE_ORDER_COLUMN : SPARSE_ORDER_ROW;
  } else if (function.from == Format::bsr && function.to == Format::bsr) {
    storage.block_rows = result_block[0];
    storage.block_cols = result_block[1];
  }
  return storage;
}

Options parse_options(int argc, char** argv) {
  Options options;
  CLI::App app("Runs, checks and times libsparse's operations. Defaults are in brackets.", "sparse-bench");
  add_operation(app, options);
  add_products_and_solvers(app, options.settings);
  add_formats(app, options.settings.function);
  add_storage(app, options.settings);
  add_matrix(app, options);
  add_measurement(app, options);
  add_unneeded(app);
  try {
    refuse_empty_values(argc, argv);
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
  options.settings.compare |= options.drop_in;
  if (options.settings.function.name == "axpyi") options.settings.beta = 1;
  assign_sizes(options);
  if (options.settings.function.is_structured() && !options.types) options.types = type_names().at("f16");
  return options;
}

}  // namespace client::bench
