#include "bench/driver/inputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "common/generators.hpp"
#include "common/random.hpp"
#include "reference/convert.hpp"

namespace client::bench {
namespace {

bool has_grid(const Options& options) { return options.grid[0] > 0 && options.grid[1] > 0; }
bool has_file(const Options& options) { return !has_grid(options) && !options.file.empty(); }

/// Refuses at once a problem that this machine's memory cannot hold, rather than filling it first.
void require_room(double rows, double cols, double nnz, double bytes_each = 16) {
  const double needed = 64 * (rows + cols) + bytes_each * nnz;
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (needed <= memory) return;
  throw std::runtime_error(
      fmt::format("a {} x {} matrix with {} entries needs {:.0f} GB of host memory, and there are {:.0f}", rows, cols,
                  nnz, needed / 1e9, memory / 1e9));
}

void require_room(int64_t rows, int64_t cols, int64_t nnz) {
  require_room(static_cast<double>(rows), static_cast<double>(cols), static_cast<double>(nnz));
}

/// The numbers that round to a finite value of the type.
ValueRange range_of(sparse_type type) {
  const ElementInfo& info = element_info(type);
  if (info.is_integer()) return {sparse_type_name(type), -info.highest - 1, info.highest, true};
  const double highest = std::nextafter(info.highest + std::ldexp(1, std::ilogb(info.highest) - info.precision), 0);
  return {sparse_type_name(type), -highest, highest, false};
}

/// Reads a file for a type, or as it stands if there is none.
FileMatrix read_as(const std::string& path, const FileFormat& format, std::optional<sparse_type> type) {
  if (!type) return format.read(path, {});
  const ElementInfo& info = element_info(*type);
  FileMatrix file = format.read(path, range_of(*type));
  if (file.field == Field::complex && !info.is_complex()) {
    throw FileError(
        fmt::format("{} is complex, but {} is real: use -r c or -r z, or leave -r out", path, sparse_type_name(*type)));
  }
  return file;
}

FileMatrix read_matrix(const Options& options) {
  const FileFormat* format = options.file_format != nullptr ? options.file_format : format_of(options.file);
  if (format == nullptr) throw FileError(options.file + ": the name does not tell the format; give --file-format");
  return read_as(options.file, *format, options.types ? std::optional(options.types->matrix) : std::nullopt);
}

Problem laplacian(const int64_t (&grid)[3], const Types& types) {
  const int64_t nz = std::max<int64_t>(grid[2], 1);
  const int points = grid[2] > 0 ? 27 : 9;
  const double rows = static_cast<double>(grid[0]) * static_cast<double>(grid[1]) * static_cast<double>(nz);
  require_room(rows, rows, points * rows);
  Pattern a = stencil(Stencil::box, grid[0], grid[1], nz);
  Values values = constant_values(types.matrix, a.nnz(), -1);
#pragma omp parallel for
  for (int64_t row = 0; row < a.rows; ++row) {
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (a.columns[k] == row) values.real[k] = points - 1;
    }
  }
  return {fmt::format("{}-point Laplacian", points), types, std::move(a), std::move(values), {}};
}

Problem generated_problem(const Options& options, const Types& types) {
  if (has_grid(options)) return laplacian(options.grid, types);
  for (const NamedPattern& named : named_patterns()) {
    if (named.name == options.generate) return random_problem(options.generate, named.make(), types);
  }
  if (!options.diagonals.empty()) {
    require_room(options.rows, options.cols, 5 * options.rows);
    return random_problem("band", band(options.rows, options.cols, options.diagonals), types);
  }
  if (options.settings.function.is_banded()) return {"random", types, {.rows = options.rows, .columns = {}}, {}, {}};
  if (options.settings.function.is_structured())
    return {"random", types, {.rows = options.rows, .cols = options.cols, .columns = {}}, {}, {}};
  if (options.settings.function.kind >= Kind::axpby) {  // -z counts the entries of the one row that is used.
    require_room(options.rows, options.cols, 2 * options.nnz.value_or(0));
    Pattern row = uniform(1, options.cols, options.nnz.value_or(32));
    row.rows = std::max<int64_t>(options.rows, 1);
    row.offsets.resize(row.rows + 1, row.nnz());
    return random_problem("random", std::move(row), types);
  }
  const int64_t per_row = options.nnz && options.rows > 0 ? (*options.nnz + options.rows - 1) / options.rows : 16;
  require_room(options.rows, options.cols, 2 * options.rows * per_row);
  return random_problem("random", uniform(options.rows, options.cols, per_row), types);
}

reference::DenseMatrix dense_operand(const FileMatrix& file, const Options& options, const Problem& problem) {
  const Settings& s = options.settings;
  const Pattern& a = problem.pattern;
  const bool plain_a = s.op == SPARSE_OP_NONE;
  const bool plain_b = s.op_b == SPARSE_OP_NONE;
  const auto require = [&](bool fits, const char* rule, int64_t size) {
    if (!fits)
      throw FileError(fmt::format("{} is {} x {}, but {} {}", options.dense, file.rows, file.cols, rule, size));
  };
  const int64_t inner = s.function.kind == Kind::gemmi ? (plain_b ? a.rows : a.cols) : plain_a ? a.cols : a.rows;
  if (s.function.is_banded()) {
    require(file.rows == a.rows, "its rows must number", a.rows);
  } else if (s.function.kind == Kind::spmm || s.function.kind == Kind::gemmi || s.function.kind == Kind::solve_many) {
    const bool inner_is_rows = s.function.kind == Kind::gemmi ? !plain_a : plain_b;
    require((inner_is_rows ? file.rows : file.cols) == inner, "the inner size is", inner);
  } else {
    require(std::minmax(file.rows, file.cols) == std::minmax<int64_t>(inner, 1), "x must be a vector of", inner);
  }
  require_room_for_dense(file.rows, file.cols);
  return {file.rows, file.cols, round_to(problem.types.input, to_dense(file))};
}

}  // namespace

Problem random_problem(std::string name, Pattern pattern, const Types& types, ValueKind kind) {
  Values values = random_values(types.matrix, pattern.nnz(), 1);
  if (kind != ValueKind::random) {
    const Values drawn = random_values(types.matrix, kind == ValueKind::few ? 2 : pattern.nnz(), 4);
#pragma omp parallel for
    for (int64_t i = 0; i < pattern.rows; ++i) {
      for (int64_t k = pattern.offsets[i]; k < pattern.offsets[i + 1]; ++k) {
        const auto [low, high] = std::minmax(i, pattern.columns[k]);
        values.set(k, drawn[kind == ValueKind::few ? low == high : Random(low, high).below(drawn.size())]);
      }
    }
  }
  return {std::move(name), types, std::move(pattern), std::move(values), {}, true};
}

Problem load_problem(const Options& options) {
  std::optional<FileMatrix> matrix;
  std::optional<FileMatrix> dense;
  if (has_file(options)) matrix = read_matrix(options);
  if (!options.dense.empty())
    dense = read_as(options.dense, *find_file_format("mtx"),
                    options.types ? std::optional(options.types->input) : std::nullopt);
  const bool complex = (matrix && matrix->field == Field::complex) || (dense && dense->field == Field::complex);
  const Types types = options.types.value_or(Types::uniform(complex ? SPARSE_C64 : SPARSE_F64));

  if (matrix) require_room(matrix->rows, matrix->cols, matrix->values.size());
  Problem problem = matrix
                        ? Problem{options.file, types, to_pattern(*matrix), round_to(types.matrix, matrix->values), {}}
                        : generated_problem(options, types);
  if (dense) problem.dense = dense_operand(*dense, options, problem);
  return problem;
}

FileMatrix load_for_conversion(const Options& options) {
  if (has_file(options)) {
    FileMatrix file = read_matrix(options);
    if (options.types && (file.field == Field::real || file.field == Field::complex)) {
      file.values = round_to(options.types->matrix, file.values);
      if (file.values.is_complex()) file.field = Field::complex;
    }
    return file;
  }
  Problem problem = generated_problem(options, options.types.value_or(Types::uniform(SPARSE_F64)));
  return as_file(std::move(problem.pattern), std::move(problem.values));
}

FileMatrix as_file(Pattern a, Values values) {
  Array<int64_t> rows(a.nnz());
  for (int64_t row = 0; row < a.rows; ++row)
    std::fill(rows.begin() + a.offsets[row], rows.begin() + a.offsets[row + 1], row);
  const Field field = values.is_complex() ? Field::complex : Field::real;
  return {a.rows, a.cols, field, std::move(rows), std::move(a.columns), std::move(values), {}};
}

void require_room_for(const Pattern& a, const Storage& storage) {
  const Format format = storage.format;
  int64_t across = format == Format::dense ? a.cols : format == Format::hyb ? storage.hyb_width : 0;
  if (format == Format::ell || format == Format::blocked_ell || across == SPARSE_HYB_LONGEST_WIDTH) {
    for (int64_t row = 0; row < a.rows; ++row) across = std::max(across, a.offsets[row + 1] - a.offsets[row]);
  }
  const auto rows = static_cast<double>(a.rows);
  require_room(rows, static_cast<double>(a.cols), 2 * rows * static_cast<double>(across));
}

void require_room_for_dense(int64_t rows, int64_t cols) {
  require_room(static_cast<double>(rows), static_cast<double>(cols),
               static_cast<double>(rows) * static_cast<double>(cols), 64);
}

DeviceMatrix upload(const Problem& problem, const Settings& settings) {
  const Storage storage = settings.storage_of(settings.function.from);
  require_room_for(problem.pattern, storage);
  DeviceMatrix a = storage.format == Format::csr
                       ? DeviceMatrix(problem.pattern, problem.values, problem.types.matrix, settings.format)
                       : DeviceMatrix(reference::lay_out(problem.pattern, problem.values, storage),
                                      problem.types.matrix, settings.format);
  check(sparse_matrix_set_structure(a.descriptor.get(), settings.structure, settings.fill));
  return a;
}

}  // namespace client::bench
