#include "bench/driver/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace client::bench {
namespace {

constexpr Types kFloats = Types::uniform(SPARSE_F32);
constexpr Types kDoubles = Types::uniform(SPARSE_F64);
constexpr Types kHalves{SPARSE_F16, SPARSE_F16, SPARSE_F16, SPARSE_F32};

auto vector(PlanMode plan, sparse_op op = SPARSE_OP_NONE) {
  return [=](Settings& s) {
    s.plan = plan;
    s.op = op;
  };
}

auto columns(int64_t count, sparse_order order = SPARSE_ORDER_ROW, PlanMode plan = PlanMode::live) {
  return [=](Settings& s) {
    s.columns = count;
    s.order_b = s.order_c = order;
    s.plan = plan;
  };
}

void sampled(Settings& s) {
  s.columns = 64;
  s.order_a = SPARSE_ORDER_ROW;
  s.order_b = SPARSE_ORDER_COLUMN;
}

std::vector<Group> spmv_and_conversions() {
  return {{"spmv-f64", MatrixSet::large},
          {"spmv-no-plan", MatrixSet::large, "spmv", vector(PlanMode::none)},
          {"spmv-transposed", MatrixSet::large, "spmv", vector(PlanMode::live, SPARSE_OP_TRANSPOSE)},
          {"spmv-transposed-constant", MatrixSet::large, "spmv", vector(PlanMode::constant, SPARSE_OP_TRANSPOSE)},
          {"spmv-transposed-no-plan", MatrixSet::large, "spmv", vector(PlanMode::none, SPARSE_OP_TRANSPOSE)},
          {"spmv-medium", MatrixSet::medium},
          {"spmv-medium-no-plan", MatrixSet::medium, "spmv", vector(PlanMode::none)},
          {"spmv-real", MatrixSet::real},
          {"spmv-real-no-plan", MatrixSet::real, "spmv", vector(PlanMode::none)},
          {"formats-coo", MatrixSet::large, "coomv"},
          {"formats-csc", MatrixSet::large, "cscmv"},
          {"formats-sell", MatrixSet::grid, "sellmv"},
          {"formats-ell", MatrixSet::grid, "ellmv"},
          {"formats-hyb", MatrixSet::grid, "hybmv"},
          {"formats-bsr", MatrixSet::blocked, "bsrmv"},
          {"convert-csr2csc", MatrixSet::large, "csr2csc"},
          {"convert-dense2csr", MatrixSet::dense, "dense2csr"},
          {"convert-csr2dense", MatrixSet::dense, "csr2dense"},
          {"sort-coo", MatrixSet::large, "coosort"},
          {"sort-csr", MatrixSet::large, "csrsort"},
          {"spmv-f32", MatrixSet::large, "spmv", vector(PlanMode::live), kFloats}};
}

/// Calls with no plan that add to the output in any order, and types that are seldom timed.
void add_unplanned(std::vector<Group>& groups) {
  const auto unplanned = [](sparse_op op) {
    return [=](Settings& s) {
      columns(64, SPARSE_ORDER_ROW, PlanMode::none)(s);
      s.op = op;
    };
  };
  for (const MatrixSet set : {MatrixSet::large, MatrixSet::irregular}) {
    groups.insert(groups.end(), {{"scatter-spmv-coo", set, "coomv", vector(PlanMode::none)},
                                 {"scatter-spmv-csc", set, "cscmv", vector(PlanMode::none)}});
  }
  for (const MatrixSet set : {MatrixSet::product, MatrixSet::irregular_small}) {
    groups.insert(groups.end(), {{"scatter-spmm-coo", set, "coomm", unplanned(SPARSE_OP_NONE), kFloats},
                                 {"scatter-spmm-csc", set, "cscmm", unplanned(SPARSE_OP_NONE), kFloats},
                                 {"scatter-spmm-transposed", set, "csrmm", unplanned(SPARSE_OP_TRANSPOSE), kFloats}});
  }
  for (const sparse_type type : {SPARSE_C32, SPARSE_C64}) {
    const std::string label = fmt::format(" in {}", sparse_type_name(type));
    for (const MatrixSet set : {MatrixSet::large, MatrixSet::irregular}) {
      groups.insert(groups.end(),
                    {{"spmv-complex", set, "spmv", vector(PlanMode::live), Types::uniform(type), label},
                     {"spmv-complex-no-plan", set, "spmv", vector(PlanMode::none), Types::uniform(type), label}});
    }
  }
}

void add_irregular_and_values(std::vector<Group>& groups) {
  constexpr MatrixSet kLarge = MatrixSet::irregular;
  constexpr MatrixSet kSmall = MatrixSet::irregular_small;
  groups.insert(groups.end(),
                {{"spmv-irregular", kLarge},
                 {"spmv-irregular-no-plan", kLarge, "spmv", vector(PlanMode::none)},
                 {"spmv-transposed-irregular", kLarge, "spmv", vector(PlanMode::live, SPARSE_OP_TRANSPOSE)},
                 {"spmv-transposed-no-plan-irregular", kLarge, "spmv", vector(PlanMode::none, SPARSE_OP_TRANSPOSE)},
                 {"convert-csr2csc-irregular", kLarge, "csr2csc"},
                 {"sort-csr-irregular", kLarge, "csrsort"},
                 {"spgeam-irregular", kLarge, "csrgeam", [](Settings& s) { s.beta = 1; }},
                 {"spgemm-irregular", kSmall, "csrgemm"},
                 {"spmm-irregular-f32-32", kSmall, "csrmm", columns(32), kFloats},
                 {"sddmm-irregular", kSmall, "csrddmm", sampled, kFloats},
                 {"spmm-irregular-f16-128", kSmall, "csrmm", columns(128), kHalves}});
  const std::vector<std::string_view> meshes = {"poisson2d", "poisson3d", "box27", "elasticity", "mesh"};
  for (const MatrixSet set : {MatrixSet::large, kLarge}) {
    const auto constant = vector(PlanMode::constant);
    groups.insert(groups.end(),
                  {{"spmv-constant", set, "spmv", constant},
                   {.name = "spmv-symmetric",
                    .matrices = set,
                    .adjust = constant,
                    .only = set == kLarge ? decltype(meshes){} : meshes,
                    .values = ValueKind::symmetric},
                   {.name = "spmv-few-values", .matrices = set, .adjust = constant, .values = ValueKind::few}});
  }
}

/// Calls that a program makes once, on matrices so small that launches and waits take the time. The native ones check
/// their indices, which cuSPARSE's do not, so each is also timed through the drop-in.
void add_small(std::vector<Group>& groups) {
  for (const bool is_native : {true, false}) {
    const auto adjust = [is_native](Settings& s) {
      s.beta = 1;
      if (!is_native) s.drop_in = Library::drop_in();
    };
    for (const char* function :
         {"csr2csc", "csr2coo", "coo2csr", "csr2dense", "dense2csr", "csrsort", "coosort", "csrgeam"}) {
      groups.push_back({.name = is_native ? "small-native" : "small-drop-in",
                        .matrices = MatrixSet::real,
                        .function = function,
                        .adjust = adjust,
                        .label = fmt::format(", {}", function),
                        .most_entries = 100'000});
    }
  }
}

void add_dense_products(std::vector<Group>& groups) {
  groups.insert(
      groups.end(),
      {{"spmm-f64-8", MatrixSet::product, "csrmm", columns(8)},
       {"spmm-f64-32-column-major", MatrixSet::product, "csrmm", columns(32, SPARSE_ORDER_COLUMN)},
       {"spmm-f32-32", MatrixSet::product, "csrmm", columns(32), kFloats},
       {"spmm-f32-128", MatrixSet::product, "csrmm", columns(128), kFloats},
       {"spmm-f32-128-no-plan", MatrixSet::product, "csrmm", columns(128, SPARSE_ORDER_ROW, PlanMode::none), kFloats},
       {"sddmm-f32", MatrixSet::product, "csrddmm", sampled, kFloats},
       {"spmm-real", MatrixSet::real, "csrmm", columns(64), kFloats},
       {"sddmm-real", MatrixSet::real, "csrddmm", sampled, kFloats},
       {"spmm-f16-128", MatrixSet::product, "csrmm", columns(128), kHalves},
       {"spmm-f16-constant", MatrixSet::pruned, "csrmm", columns(128, SPARSE_ORDER_ROW, PlanMode::constant), kHalves},
       {"spmm-blocks", MatrixSet::tiled, "bsrmm", columns(512), kHalves, " as BSR"},
       {"spmm-blocks", MatrixSet::tiled, "bellmm", columns(512), kHalves, " as Blocked ELL"}});
  for (const int64_t count : {128, 2048}) {
    const auto against_dense = [count](Settings& s) {
      columns(count, SPARSE_ORDER_ROW, PlanMode::constant)(s);
      s.dense_baseline = true;
    };
    groups.push_back({"spmm-vs-dense", MatrixSet::layer, "csrmm", against_dense, kHalves, fmt::format(" x {}", count)});
  }
  for (int count = 1; count <= 33; ++count) {
    groups.push_back(
        {"sweep-row-major", MatrixSet::sweep, "csrmm", columns(count), kFloats, fmt::format(" x {}", count)});
    groups.push_back({"sweep-column-major", MatrixSet::sweep, "csrmm", columns(count, SPARSE_ORDER_COLUMN), kFloats,
                      fmt::format(" x {}", count)});
  }
}

void add_solvers(std::vector<Group>& groups) {
  const std::vector<std::string_view> factored = {"poisson2d-s", "poisson3d-s", "box27-s", "elasticity-s", "mesh-s"};
  std::vector<std::string_view> solved = factored;
  solved.emplace_back("rmat-s");
  const auto add = [&](std::string_view name, const std::vector<std::string_view>& matrices, const char* function,
                       int iterations = 5, sparse_fill fill = SPARSE_LOWER, sparse_op op = SPARSE_OP_NONE) {
    const auto adjust = [=](Settings& s) {
      columns(16)(s);
      s.fill = fill;
      s.op = op;
      s.iterations = std::min(s.iterations > 0 ? s.iterations : iterations, iterations);
    };
    groups.push_back({.name = name,
                      .matrices = matrices.empty() ? MatrixSet::real : MatrixSet::named,
                      .function = function,
                      .adjust = adjust,
                      .only = matrices});
  };
  add("solve-spsv", solved, "csrsv");
  add("solve-upper", solved, "csrsv", 5, SPARSE_UPPER);
  add("solve-transposed", solved, "csrsv", 5, SPARSE_LOWER, SPARSE_OP_TRANSPOSE);
  add("solve-spsm-16", solved, "csrsm");
  add("solve-extreme", {"poisson3d", "two-levels", "chain"}, "csrsv", 1);
  const std::vector<std::string_view> irregular = {"mesh-rcm-s", "fem3-s", "fem5-s", "holes-s", "coarse-s"};
  add("solve-irregular", irregular, "csrsv");
  add("factor-irregular-ilu0", irregular, "csrilu0");
  add("factor-irregular-ic0", irregular, "csric0");
  add("solve-real", {}, "csrsv");
  add("factor-ilu0", factored, "csrilu0");
  add("factor-ic0", factored, "csric0");
  add("factor-real-ilu0", {}, "csrilu0");
  add("factor-real-ic0", {}, "csric0");
}

void add_sparse_products(std::vector<Group>& groups) {
  std::vector<std::string_view> meshes = {"poisson2d-s", "poisson3d-s", "box27-s", "elasticity-s", "mesh-s"};
  std::vector<std::string_view> solver = meshes;
  solver.emplace_back("rmat-s");
  const std::vector<std::string_view> square = {"poisson2d", "poisson3d", "box27", "elasticity", "mesh",
                                                "road",      "circuit",   "rmat",  "uniform"};
  const auto sum = [](Settings& s) { s.beta = 1; };
  groups.insert(
      groups.end(),
      {{.name = "spgemm-whole", .matrices = MatrixSet::medium, .function = "csrgemm", .only = solver},
       {.name = "spgemm-numeric", .matrices = MatrixSet::medium, .function = "csrgemm_reuse", .only = solver},
       {.name = "spgemm-ptap", .matrices = MatrixSet::medium, .function = "csrgemm_ptap", .only = meshes},
       {"spgemm-real", MatrixSet::real, "csrgemm", [](Settings& s) { s.stored_transpose = true; }},
       {.name = "spgeam-whole", .matrices = MatrixSet::large, .function = "csrgeam", .adjust = sum, .only = square}});
}

void add_banded(std::vector<Group>& groups, std::string_view name, const Types& types, bool odd) {
  struct Systems {
    const char* function;
    int64_t rows;
    int64_t count;
    const char* label;
    uint32_t method = 0;
  };
  constexpr Systems kCases[] = {{"gtsv", 16777216, 1, "pivoting"},
                                {"gtsv", 4096, 4096, "one matrix"},
                                {"gtsv_no_pivot", 16777216, 1, "no pivoting"},
                                {"gtsv_no_pivot_strided_batch", 64, 262144, "strided"},
                                {"gtsv_no_pivot_strided_batch", 512, 32768, "strided"},
                                {"gtsv_no_pivot_strided_batch", 8192, 2048, "strided"},
                                {"gtsv_interleaved_batch", 256, 65536, "Thomas", SPARSE_BANDED_NO_PIVOTING},
                                {"gtsv_interleaved_batch", 256, 65536, "LU"},
                                {"gtsv_interleaved_batch", 256, 65536, "QR", SPARSE_BANDED_QR},
                                {"gpsv_interleaved_batch", 256, 65536, "pentadiagonal"}};
  for (const Systems& s : kCases) {
    const int64_t rows = odd ? (s.rows + s.rows / 16) | 1 : s.rows;
    const int64_t count = odd ? (s.count - s.count / 17) | 1 : s.count;
    const auto adjust = [=](Settings& settings) {
      settings.columns = settings.batch_count = count;
      settings.interleaved_method = s.method;
    };
    groups.push_back(
        {name, MatrixSet::none, s.function, adjust, types, fmt::format("{} x {}, {}", rows, count, s.label), rows});
  }
}

/// As in a linear layer, the inputs lie along the inner dimension and D is in column order.
void add_structured(std::vector<Group>& groups) {
  using Shapes = std::vector<std::array<int64_t, 3>>;
  const auto add = [&](std::string_view name, const Types& types, const Shapes& shapes,
                       bool Settings::*flag = nullptr) {
    for (const auto& [m, n, k] : shapes) {
      const auto adjust = [flag, count = n, scale = types.output == SPARSE_I8 ? 0x1p-13 : 1](Settings& s) {
        s.columns = count;
        s.order_a = SPARSE_ORDER_ROW;
        s.alpha = scale;
        if (flag != nullptr) s.*flag = true;
      };
      groups.push_back({name, MatrixSet::none, "spmm24", adjust, types, fmt::format("{} x {} x {}", m, n, k), m, k});
    }
  };
  const Shapes shapes{{8192, 8192, 8192}, {4096, 4096, 4096}, {1024, 1024, 1024}, {8192, 128, 8192}, {8192, 16, 8192}};
  const Types bytes{SPARSE_I8, SPARSE_I8, SPARSE_I8, SPARSE_I32};
  const Types fp8{SPARSE_E4M3, SPARSE_E4M3, SPARSE_F16, SPARSE_F32};
  add("structured-f16", kHalves, shapes);
  add("structured-bf16", {SPARSE_BF16, SPARSE_BF16, SPARSE_BF16, SPARSE_F32}, shapes);
  add("structured-i8", bytes, shapes);
  add("structured-e4m3", fp8, shapes);
  add("structured-relu", kHalves, shapes, &Settings::bias_relu);
  add("structured-gelu", kHalves, shapes, &Settings::bias_gelu);
  add("structured-vs-dense", kHalves, shapes, &Settings::dense_baseline);
  add("structured-layers", kHalves,
      {{11008, 2048, 4096},
       {3072, 4096, 768},
       {2048, 2048, 2048},
       {5120, 512, 5120},
       {4096, 64, 14336},
       {14336, 8, 4096},
       {1024, 32, 8192}});
  for (const Types& types : {kHalves, bytes, fp8}) {
    for (const char* function : {"prune24", "prune24_tiles", "compress24"}) {
      groups.push_back({"structured-pruning", MatrixSet::none, function,
                        [](Settings& s) { s.order_a = SPARSE_ORDER_ROW; }, types,
                        fmt::format("{}, {}", function, sparse_type_name(types.matrix)), 8192, 8192});
    }
  }
}

}  // namespace

std::vector<Group> select_groups(const std::string& list) {
  std::vector<Group> groups = spmv_and_conversions();
  add_unplanned(groups);
  add_irregular_and_values(groups);
  add_small(groups);
  add_dense_products(groups);
  add_solvers(groups);
  add_sparse_products(groups);
  add_banded(groups, "banded-f64", kDoubles, false);
  add_banded(groups, "banded-f32", kFloats, false);
  add_banded(groups, "banded-odd", kDoubles, true);
  add_structured(groups);
  if (!list.empty()) groups.push_back({kWide, MatrixSet::none});

  std::vector<std::string> prefixes(1);
  for (const char c : list) c == ',' ? void(prefixes.emplace_back()) : prefixes.back().push_back(c);
  std::string names = " ";
  for (const Group& group : groups) {
    if (names.find(fmt::format(" {} ", group.name)) == std::string::npos) names += fmt::format("{} ", group.name);
  }
  for (const std::string& prefix : prefixes) {
    if (names.find(' ' + prefix) == std::string::npos)
      throw std::runtime_error(fmt::format("no group starts with \"{}\"; there are:{}", prefix, names));
  }
  std::erase_if(groups, [&](const Group& group) {
    return std::ranges::none_of(prefixes, [&](const std::string& prefix) { return group.name.starts_with(prefix); });
  });
  return groups;
}

bool takes(const Group& group, MatrixSet set, std::string_view matrix) {
  if (!group.only.empty() && std::ranges::find(group.only, matrix) == group.only.end()) return false;
  switch (group.matrices) {
    case MatrixSet::large: return set == MatrixSet::large || set == MatrixSet::grid;
    case MatrixSet::medium: return set == MatrixSet::medium || set == MatrixSet::product || set == MatrixSet::pruned;
    case MatrixSet::product: return set == MatrixSet::product || set == MatrixSet::pruned;
    case MatrixSet::layer: return set == MatrixSet::layer || set == MatrixSet::pruned;
    case MatrixSet::sweep: return set == MatrixSet::medium && matrix == "poisson2d-s";
    case MatrixSet::named: return set != MatrixSet::real;
    default: return set == group.matrices;
  }
}

}  // namespace client::bench
