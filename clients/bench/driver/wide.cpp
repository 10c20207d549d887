#include "bench/driver/wide.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/driver/groups.hpp"
#include "bench/driver/job.hpp"
#include "bench/report/report.hpp"
#include "common/random.hpp"

namespace client::bench {
namespace {

/// A function's chance is in proportion to how often it is listed.
constexpr const char* kFunctions[] = {
    "csrmv",   "csrmv",   "csrmv",     "csrmv",     "csrmv",     "cscmv",     "coomv",     "coomv",
    "bsrmv",   "sellmv",  "csrmm",     "csrmm",     "csrmm",     "csrmm",     "cscmm",     "coomm",
    "coomm",   "bsrmm",   "bellmm",    "csrddmm",   "csrddmm",   "csrsv",     "csrsm",     "csrilu0",
    "csric0",  "csrgemm", "csrgeam",   "csrgeam",   "csr2csc",   "csr2csc",   "csr2coo",   "coo2csr",
    "csr2bsr", "bsr2csr", "csr2dense", "coo2dense", "csc2dense", "dense2csr", "dense2coo", "dense2csc",
    "csrsort", "coosort", "gtsv",      "doti",      "axpby",     "gthr",      "sctr"};

// The bounds on a case, which keep its reference brief.
constexpr double kMostDenseElements = 3e7;
constexpr double kMostProducts = 1e9;

enum class Shape { mesh, graph, layer, tall, flat, nearly_empty };

class Draw {
 public:
  Draw(const Options& options, int64_t number) : settings(options.settings), random_(options.seed, number) {
    const Function function = settings.function = find_function(one_of(kFunctions)).value_or(Function{});
    const Kind kind = function.kind;
    const bool has_dense = function.from == Format::dense || function.to == Format::dense;
    // The simulator is too slow for more.
    const int64_t entries = between(1e3, device::info().is_gpu() ? 1e7 : 3e3);

    const Types types = choose_settings();

    const bool needs_square = function.is_solver() || kind == Kind::spgeam;
    const auto shape = static_cast<Shape>(random_.below(needs_square ? 2 : 6));
    Pattern a = function.is_banded()  ? Pattern{.rows = entries / 3, .columns = {}}
                : kind >= Kind::axpby ? uniform(1, 10 * entries, entries)
                : has_dense           ? pruned(between(32, 8 * std::sqrt(entries)), entries)
                                      : matrix(shape, kind == Kind::spgemm ? entries / 10 : entries);
    choose_columns(a);
    const std::string title = fmt::format("{} {} ({})", number, name(types, a), shape_);
    problem = random_problem(title, std::move(a), types);
    if (function.is_banded()) problem.values = {};
  }

  Settings settings;
  Problem problem;

 private:
  /// All but the function and the sizes.
  Types choose_settings() {
    const Function& function = settings.function;
    const Kind kind = function.kind;
    const bool is_product = kind == Kind::spmv || kind == Kind::spmm || kind == Kind::sddmm;
    constexpr sparse_type kTypes[] = {SPARSE_F32, SPARSE_F32, SPARSE_F32, SPARSE_F64,
                                      SPARSE_F64, SPARSE_F64, SPARSE_C32, SPARSE_C64};
    Types types = Types::uniform(one_of(kTypes));
    if (is_product && chance(0.2)) {
      const sparse_type half = chance(0.7) ? SPARSE_F16 : SPARSE_BF16;
      types = {half, half, half, SPARSE_F32};
    }
    if (chance(0.3)) settings.format.offsets = settings.format.columns = SPARSE_I64;
    if (is_product || function.is_solver()) settings.plan = chance(0.5) ? PlanMode::live : PlanMode::none;
    if ((is_product || kind == Kind::solve || kind == Kind::solve_many) && kind != Kind::sddmm && chance(0.25))
      settings.op = SPARSE_OP_TRANSPOSE;
    settings.order_a = order();
    settings.order_b = order();
    settings.order_c = chance(0.8) ? settings.order_b : order();
    settings.dense_order = order();
    settings.beta = kind == Kind::spgeam || (is_product && chance(0.25)) ? 1 : 0;
    settings.stored_transpose = true;
    settings.square_block =
        one_of(function.from == Format::blocked_ell ? std::array{16, 16, 32, 32} : std::array{2, 3, 4, 16});
    return types;
  }

  bool chance(double p) { return random_.unit() < p; }
  sparse_order order() { return chance(0.6) ? SPARSE_ORDER_ROW : SPARSE_ORDER_COLUMN; }
  /// Uniform in its logarithm.
  int64_t between(double low, double high) { return std::llround(low * std::pow(high / low, random_.unit())); }
  template <class Choices>
  std::ranges::range_value_t<Choices> one_of(const Choices& choices) {
    return choices[random_.below(std::ssize(choices))];
  }

  /// One whose dense form fits the bounds.
  Pattern pruned(int64_t rows, int64_t entries) {
    const auto elements = std::min(kMostDenseElements, static_cast<double>(entries * between(3, 100)));
    shape_ = "layer";
    return client::pruned(rows, std::llround(elements / static_cast<double>(rows)) + 1,
                          static_cast<double>(entries) / elements);
  }

  Pattern single_entries(Shape shape, int64_t entries) {
    const int64_t few = between(16, 256);
    constexpr const char* kNames[] = {"mesh", "graph", "layer", "tall", "flat", "nearly empty"};
    shape_ = kNames[static_cast<int>(shape)];
    switch (shape) {
      case Shape::mesh: return mesh(entries / 15 + 16);
      case Shape::graph: {
        const int scale = std::ilogb(entries / between(8, 32) + 16);
        return rmat(scale, static_cast<int>(entries >> scale) / 2 + 1);
      }
      case Shape::layer: return pruned(between(std::sqrt(entries), 6 * std::sqrt(entries)), entries);
      case Shape::tall: return uniform(entries / 4 + 1, few, 4);
      case Shape::flat: return uniform(few, 8 * entries / few + 64, entries / few + 1);
      default: {  // One row in a hundred has entries.
        Pattern a = uniform(entries / 200 + 1, entries / 2 + 1, 8);
        Array<int64_t> offsets(100 * a.rows + 1);
        for (int64_t row = 0; row < std::ssize(offsets); ++row) offsets[row] = a.offsets[row / 100];
        return {100 * a.rows, a.cols, std::move(offsets), std::move(a.columns)};
      }
    }
  }

  /// The blocked formats get full blocks, and the padded ones rows of about one length.
  Pattern matrix(Shape shape, int64_t entries) {
    const Function& function = settings.function;
    const int64_t side = settings.square_block;
    if (function.from == Format::sliced_ell) return single_entries(Shape::mesh, entries);
    if (function.from == Format::blocked_ell) {
      shape_ = "layer";
      return pruned_blocks(std::llround(std::sqrt(10 * entries) / static_cast<double>(side)) + 10, side, 0.1);
    }
    if (function.from != Format::bsr && function.to != Format::bsr) return single_entries(shape, entries);
    return with_unknowns(single_entries(shape, entries / (side * side) + 64), static_cast<int>(side));
  }

  /// From 1 to 1,000 columns, as far as the bounds allow, and sometimes a batch.
  void choose_columns(const Pattern& a) {
    const Kind kind = settings.function.kind;
    const double most = std::min(kMostDenseElements / static_cast<double>(std::max(a.rows, a.cols)),
                                 kMostProducts / static_cast<double>(a.nnz() + 1));
    const double allowed = std::clamp(most, 1.0,
                                      !device::info().is_gpu()   ? 20.0
                                      : kind == Kind::solve_many ? 64.0
                                                                 : 1000.0);
    settings.columns = kind == Kind::tridiagonal ? 1 : between(1, allowed);
    if (chance(0.5)) settings.columns = static_cast<int64_t>(std::bit_floor<uint64_t>(settings.columns));
    const bool takes_batch = (kind == Kind::spmm || kind == Kind::sddmm) && settings.function.from == Format::csr;
    const int64_t count = between(2, 32);
    if (takes_batch && chance(0.2) && static_cast<double>(count * settings.columns) <= most &&
        count * a.nnz() < 30'000'000)
      settings.batch_count = count;
  }

  std::string name(const Types& types, const Pattern& a) const {
    const Function& function = settings.function;
    std::string text = fmt::format("{}{} {} {}", function.name, settings.op == SPARSE_OP_NONE ? "" : " T",
                                   sparse_type_name(types.matrix), a.rows);
    text += function.is_banded() ? " rows" : fmt::format("x{} nnz {}", a.cols, a.nnz());
    const auto add = [&](bool applies, const std::string& words) { text += applies ? ", " + words : ""; };
    const bool is_sddmm = function.kind == Kind::sddmm;
    add(settings.format.columns == SPARSE_I64, "i64");
    add(settings.storage_of(function.from).is_blocked() || function.to == Format::bsr,
        fmt::format("blocks of {}", settings.square_block));
    add(is_sddmm || function.kind == Kind::spmm || function.kind == Kind::solve_many,
        fmt::format("{} {}{}", settings.columns, "RC"[is_sddmm ? settings.order_a : settings.order_b],
                    "RC"[is_sddmm ? settings.order_b : settings.order_c]));
    add(function.from == Format::dense || function.to == Format::dense, {"RC"[settings.dense_order]});
    add(settings.batch_count > 1, fmt::format("batch {}", settings.batch_count));
    add(settings.plan == PlanMode::none, "no plan");
    return text;
  }

  Random random_;
  const char* shape_ = "vector";
};

}  // namespace

void run_wide(const device::Stream& stream, const Options& options, Report& report) {
  const Library drop_in = Library::drop_in();
  int done = 0;
  for (int64_t number = options.first_draw; done < options.cases; ++number) {
    Draw draw(options, number);
    draw.settings.drop_in = drop_in;
    Case result = bench(stream, draw.problem, draw.settings);
    // With no baseline to say so, what the drop-in refuses is taken to be refused by cuSPARSE too.
    const Measurement& judge = options.settings.compare ? result.baseline : result.libsparse;
    if (judge.check == kUnsupported) continue;
    result.group = kWide;
    print_row(report, report.cases.emplace_back(std::move(result)));
    ++done;
  }
}

}  // namespace client::bench
