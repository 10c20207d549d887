// sparse-bench's functions, files and reports.
#include <algorithm>
#include <cmath>

#include "tests/bench/fixture.hpp"

namespace client::test {
namespace {

TEST_F(Bench, MultipliesFiles) {
  EXPECT_EQ(output_of("-f csrmv --mtx a.mtx --dense x.mtx"), "3x1 (0,0)=7 (1,0)=0 (2,0)=22");
  for (const char* text : {"GFLOP/s", "GB/s", "floor", "plan (ms)", "plan bytes", "rows-1", "passed"})
    EXPECT_TRUE(says(text)) << text;
  EXPECT_EQ(says("not a GPU's"), !device::info().is_gpu());
  EXPECT_EQ(
      output_of(
          "--mtx a.mtx --dense x.mtx -r i8 --alpha -2 --indexbaseA 1 --indextype m --plan none -i 2 -v 1 -d 0 -k 4"),
      "3x1 (0,0)=-14 (1,0)=0 (2,0)=-44");
  save(mtx("array integer general", "1 3\n1\n2\n3\n"), "x3.mtx");
  EXPECT_EQ(output_of("--mtx a.mtx --dense x3.mtx --transposeA T -r f16"), "4x1 (0,0)=1 (1,0)=9 (2,0)=2 (3,0)=12");
  save("2, 4, 3\n0 1 3\n3 0 1\n", "a.smtx");
  EXPECT_EQ(output_of("--smtx a.smtx --dense x.mtx"), "2x1 (0,0)=4 (1,0)=3");
}

TEST_F(Bench, WritesFullPrecision) {
  save(mtx("array real general", "1 1\n0.12345678901234568\n"));
  save(mtx("array real general", "1 1\n1\n"), "x.mtx");
  EXPECT_EQ(output_of("--mtx a.mtx --dense x.mtx"), "1x1 (0,0)=0.12345678901234568");
}

TEST_F(Bench, KeepsComplexFilesComplex) {
  save(mtx("array complex general", "2 1\n1 0\n0 1\n"), "v.mtx");
  EXPECT_EQ(output_of("--mtx z.mtx --dense v.mtx --transposeA C"), "2x1 (0,0)=3-1i (1,0)=0+3i");
  EXPECT_TRUE(says("c64"));
  EXPECT_EQ(output_of("--mtx a.mtx --dense x.mtx -r c --alpha 1+2i"), "3x1 (0,0)=7+14i (1,0)=0+0i (2,0)=22+44i");
  expect_refused("--mtx z.mtx -r d", "z.mtx is complex, but f64 is real");
  expect_refused("-f convert --mtx z.mtx -r s --output y.mtx", "z.mtx is complex");
  expect_refused("-m 2 -n 2 --dense v.mtx -r d", "v.mtx is complex");
  expect_refused("--mtx a.mtx --alpha 1+2i", "--alpha is not a value of the compute type");
}

TEST_F(Bench, ConvertsAsRead) {
  save(mtx("coordinate integer skew-symmetric", "2 2 1\n2 1 9007199254740993\n"));
  EXPECT_EQ(output_of("-f convert --mtx a.mtx"), "2x2 (0,1)=-9007199254740993 (1,0)=9007199254740993");
  EXPECT_EQ(output_of("-f convert --dimx 2 --dimy 1"), "2x2 (0,0)=8 (0,1)=-1 (1,0)=-1 (1,1)=8");
  expect_refused("-f convert --mtx a.mtx", "needs --output");
}

/// On cuda, each function that cuSPARSE has must also be compared, and both results right.
TEST_F(Bench, RunsEveryFunction) {
  const bool compare = device::info().target == "cuda";
  const std::vector<std::string> compared = {"cscmv",
                                             "coomv",
                                             "sellmv",
                                             "bsrmv",
                                             "bsrxmv",
                                             "csr2csc",
                                             "csr2coo",
                                             "coo2csr",
                                             "csr2gebsr",
                                             "bsr2csr",
                                             "gebsr2gebsr",
                                             "gebsr2gebsc",
                                             "dense2csr",
                                             "csc2dense",
                                             "csrsort",
                                             "cscsort",
                                             "coosort",
                                             "nnz",
                                             "prune_csr2csr",
                                             "prune_dense2csr",
                                             "prune_csr2csr_by_percentage",
                                             "prune_dense2csr_by_percentage",
                                             "axpby",
                                             "doti",
                                             "dotci",
                                             "gthr",
                                             "sctr",
                                             "roti",
                                             "gemvi",
                                             "csrmm",
                                             "cscmm",
                                             "coomm",
                                             "csrddmm",
                                             "gtsv",
                                             "gtsv_no_pivot",
                                             "gtsv_no_pivot_strided_batch",
                                             "gtsv_interleaved_batch",
                                             "gpsv_interleaved_batch"};
  const std::vector<std::string> ours_alone = {"coomv_aos",
                                               "ellmv",
                                               "hybmv",
                                               "bellmv",
                                               "gebsrmv",
                                               "csr2hyb",
                                               "sell2bell",
                                               "extract",
                                               "permute",
                                               "gthrz",
                                               "gebsrmm",
                                               "bellmm",
                                               "gemmi",
                                               "ellddmm",
                                               "cooaosddmm",
                                               "bsrddmm",
                                               "gtsv_strided_batch",
                                               "gpsv_strided_batch"};
  for (const auto* names : {&compared, &ours_alone}) {
    for (const std::string& name : *names) {
      const bool both = compare && names == &compared;
      const nlohmann::json result = json_of(fmt::format(
          "-f {} -m 60 -n 48 --col-blockdimA 3 --row-blockdimB 4 -k 36 --batch_count {} --alpha 2 --beta 3 {}", name,
          name.ends_with("batch") ? 3 : 1, both ? "--compare" : ""))["cases"][0];
      EXPECT_EQ(result["libsparse"]["check"], "passed") << name;
      EXPECT_EQ(result["baseline"]["check"], both ? "passed" : "skipped") << name;
    }
  }
}

TEST_F(Bench, MultipliesAndAddsSparseMatrices) {
  EXPECT_EQ(output_of("-f csrgemm --mtx a.mtx"), "3x3 (0,0)=5 (2,2)=25");
  EXPECT_TRUE(says("Peak memory beyond the inputs")) << printed;
  EXPECT_EQ(output_of("-f csrgeam --mtx z.mtx --beta 1"), "2x2 (0,0)=2+2i (0,1)=0+2i (1,0)=0+2i (1,1)=6+0i");
  for (const std::string name :
       {"csrgemm", "csrgemm_reuse", "csrgemm_ptap", "csrgeam", "csrgeam_reuse", "csrgemm_masked --beta 2",
        "bsrgemm --blockdim 3 --transposeA T --beta 2", "bsrgemm_reuse", "bsrgeam --beta 2"}) {
    const bool both = device::info().target == "cuda" && name.starts_with("csr") && name.find(' ') == std::string::npos;
    const nlohmann::json result =
        json_of(fmt::format("-f {} -m 61 -n 61 -z 200 {}", name, both ? "--compare" : ""))["cases"][0];
    EXPECT_EQ(result["libsparse"]["check"], "passed") << name;
    EXPECT_EQ(result["baseline"]["check"], both ? "passed" : "skipped") << name;
    EXPECT_GT(result["libsparse"]["peak_bytes"], 0) << name;
  }
  EXPECT_EQ(run("--table out.json"), 0);
  EXPECT_TRUE(says("Peak beyond it")) << printed;
  expect_refused("-f csrgemm_ptap --mtx a.mtx", "needs a square A");
}

TEST_F(Bench, RunsTheStructuredFunctions) {
  for (const char* arguments :
       {"spmm24 --bias_relu", "spmm24 -r i8/i8/i8/i32 --alpha 0.001 --beta 2 --transposeA T --orderC 0 --batch_count 2",
        "spmm24 -r e4m3 --bias_gelu --transposeB T --plan none", "prune24 --transposeA T", "prune24_tiles -r bf16",
        "compress24 -r i8"}) {
    EXPECT_EQ(json_of(fmt::format("-m 141 -n 9 -k 50 -f {}", arguments))["cases"][0]["libsparse"]["check"], "passed");
  }
  expect_refused("-f spmm24 --mtx a.mtx", "runs on random matrices");
  expect_refused("-f spmm24 -r d", "must be f16, bf16, i8 or e4m3");
}

TEST_F(Bench, WritesMatrixResults) {
  EXPECT_EQ(output_of("-f csr2ell --transposeA T --mtx a.mtx"), "4x3 (0,0)=1 (1,2)=3 (2,0)=2 (3,2)=4");
  EXPECT_EQ(output_of("-f prune_csr2csr --threshold 2 --mtx a.mtx"), "3x4 (2,1)=3 (2,3)=4");
  EXPECT_EQ(run("-f bsrpad_value --dimx 5 --dimy 1 --blockdim 4 --alpha 7"), 0) << printed;
  EXPECT_EQ(run("-f coomv --dimx 5 --dimy 4 --matrix_type 1 --uplo U"), 0) << printed;
}

TEST_F(Bench, MultipliesAndSolvesWithDenseFiles) {
  save(mtx("array real general", "4 2\n1\n2\n3\n4\n-1\n0\n0\n1\n"), "b.mtx");
  EXPECT_EQ(output_of("-f csrmm --mtx a.mtx --dense b.mtx --orderB 0"),
            "3x2 (0,0)=7 (0,1)=-1 (1,0)=0 (1,1)=0 (2,0)=22 (2,1)=4");
  EXPECT_EQ(output_of("-f csrmm --mtx a.mtx --dense b.mtx --reduce max"),
            "3x2 (0,0)=6 (0,1)=0 (1,0)=0 (1,1)=0 (2,0)=16 (2,1)=4");
  EXPECT_EQ(output_of("-f gemmi --mtx a.mtx --dense x.mtx --transposeA T --transposeB T"),
            "1x3 (0,0)=7 (0,1)=0 (0,2)=22");
  expect_refused("-f csrmm --mtx a.mtx --dense b.mtx --transposeB T", "the inner size is 4");
  EXPECT_EQ(run("-f csrmm -n 9 -r f16 --bias_relu --reduce mean"), 0) << printed;

  save(mtx("coordinate real general", "4 4 4\n1 4 1\n2 1 1\n3 2 1\n4 3 1\n"), "ring.mtx");
  EXPECT_EQ(output_of("-f gtsv --periodic --mtx ring.mtx --dense x.mtx"), "4x1 (0,0)=2 (1,0)=3 (2,0)=4 (3,0)=1");
  expect_refused("-f gtsv --mtx ring.mtx", "outside the band, at (1, 4)");
  EXPECT_EQ(run("-f gtsv_no_pivot --periodic --mtx ring.mtx"), 1);
}

TEST_F(Bench, SolvesAndFactors) {
  save(mtx("coordinate real symmetric", "3 3 5\n1 1 4\n2 1 2\n2 2 5\n3 2 2\n3 3 5\n"), "s.mtx");
  save(mtx("array real general", "3 1\n4\n4\n3\n"), "b.mtx");
  EXPECT_EQ(output_of("-f csric0 --mtx s.mtx"), "3x3 (0,0)=2 (0,1)=2 (1,0)=1 (1,1)=2 (1,2)=2 (2,1)=1 (2,2)=2");
  EXPECT_EQ(output_of("-f csrsv --mtx s.mtx --dense b.mtx --uplo U --diag U"), "3x1 (0,0)=8 (1,0)=-2 (2,0)=3");
  EXPECT_EQ(output_of("-f csrcolor --mtx s.mtx"), "3x1 (0,0)=0 (1,0)=1 (2,0)=0");
  const std::string compare = device::info().target == "cuda" ? " --compare" : "";
  for (const char* arguments :
       {"-f spsv -m 60 -r c --transposeA C", "-f coosv -m 60 --plan none", "-f sellsv -m 60", "-f bsrsv -m 60 --uplo U",
        "-f cscsm -m 60 -n 5 --transposeB T", "-f bsrsm -m 60 -n 5 --blockdim 3", "-f csrilu0 -m 60 -r z",
        "-f bsrilu0 -m 60 -r s", "-f bsric0 --dimx 6 --dimy 6", "-f csrcolor --dimx 6 --dimy 6",
        "-f ic0cg --dimx 9 --dimy 9"}) {
    EXPECT_EQ(run(arguments + compare), 0) << arguments << '\n' << printed;
    EXPECT_TRUE(says("passed")) << arguments;
  }
  save(mtx("coordinate real symmetric", "2 2 3\n1 1 1\n2 1 2\n2 2 1\n"), "n.mtx");
  expect_refused("-f csric0 --mtx n.mtx", "the pivot of row 2 is negative");
  expect_refused("-f csrsv --mtx a.mtx", "needs a square matrix");
}

TEST_F(Bench, TheSolverExamplesConverge) {
  save(mtx("coordinate real symmetric", "3 3 5\n1 1 4\n2 1 2\n2 2 5\n3 2 2\n3 3 5\n"), "exact.mtx");
  save(mtx("coordinate real general", "2 2 2\n1 1 1\n2 1 1\n"), "singular.mtx");
  ASSERT_EQ(run("-f convert --dimx 10 --dimy 10 --output grid.mtx"), 0);
  for (const char* example : {"example-cg", "example-bicgstab"}) {
    EXPECT_EQ(run_program(example, "exact.mtx"), 0) << printed;
    EXPECT_TRUE(printed.starts_with("1 iterations, residual ")) << printed;
    EXPECT_EQ(run_program(example, "grid.mtx"), 0) << printed;
    EXPECT_GT(std::stoi(printed), 3);
    EXPECT_LT(std::stoi(printed), 14);
    EXPECT_EQ(run_program(example, "singular.mtx"), 1);
    EXPECT_TRUE(says("the pivot of row 2 is missing")) << printed;
  }
}

TEST_F(Bench, GeneratesMatrices) {
  EXPECT_EQ(json_of("--dimx 4 --dimy 5")["cases"][0]["nnz"], 10 * 13);
  EXPECT_EQ(json_of("--dimx 3 --dimy 3 --dimz 3 --beta 0.5")["cases"][0]["nnz"], 7 * 7 * 7);
  const nlohmann::json random = json_of("-m 30 -n 0 -r s")["cases"][0];
  EXPECT_EQ(random["rows"], 30);
  EXPECT_EQ(random["types"], "f32");
  EXPECT_EQ(random["libsparse"]["check"], "passed");
}

TEST_F(Bench, RunsASuiteAndMakesItsTable) {
  std::filesystem::create_directory(path("real"));
  std::filesystem::copy(path("a.mtx"), path("real/one|\"two\xff.mtx"));
  const bool compare = device::info().target == "cuda";
  const nlohmann::json report =
      json_of(fmt::format("--suite spmv-real --matrices-dir real {}", compare ? "--compare" : ""));
  ASSERT_EQ(report["cases"].size(), 2U);
  EXPECT_EQ(report["cases"][0]["matrix"], "one|\"two\uFFFD");
  EXPECT_EQ(report["cases"][0]["baseline"]["check"], compare ? "passed" : "skipped");
  EXPECT_EQ(report["cases"][0]["speedup"] > 0, compare);
  EXPECT_EQ(run("--table out.json"), 0);
  EXPECT_TRUE(says(device::info().name) && says("| one\\|\"two")) << printed;
  EXPECT_EQ(says(" | - | - | "), !compare) << printed;
}

TEST_F(Bench, WritesAPageAndAChart) {
  nlohmann::json report = json_of("--dimx 32 --dimy 1 --report page.html");
  const std::string picture = report["pictures"][report["cases"][0]["matrix"].get<std::string>()];
  EXPECT_EQ(picture.substr(32, 36), "444" + std::string(29, '0') + "0444");
  EXPECT_NE(contents(path("page.html")).find("<use href=\"#m0\"/>"), std::string::npos);
  expect_refused("--table out.json --report chart.svg", "--compare");

  report["cases"] = {{{"group", "<b>&"}, {"matrix", "<i>"}, {"speedup", 0.5}}, {{"group", "<b>&"}, {"speedup", 18}}};
  save(report.dump(), "out.json");
  for (const std::string name : {"page.html", "chart.svg"}) {
    EXPECT_EQ(run("--table out.json --report " + name), 0) << printed;
    const std::string text = contents(path(name));
    for (const char* part : {">&#60;b&#62;&#38;<", ">3.00<"}) EXPECT_NE(text.find(part), std::string::npos) << part;
    for (const char* part : {"<b>", "<i>"}) EXPECT_EQ(text.find(part), std::string::npos) << part;
  }
  expect_refused("--table out.json --report missing/page.html", "cannot write");
}

TEST_F(Bench, ExitsWithOneOnAWrongResult) {
  const std::string preload =
      fmt::format("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}/../lib/libwrong-spmv.so'", bin.string());
  EXPECT_EQ(run("--mtx a.mtx", preload), 1);
  EXPECT_TRUE(says("FAILED: element 0")) << printed;
  EXPECT_EQ(run("--mtx a.mtx -v 0", preload), 0);
  EXPECT_EQ(run("--mtx a.mtx --kernel all", preload), 1);
  EXPECT_FALSE(says("passed") || says("The chooser's loss")) << printed;
}

TEST_F(Bench, ReadsTheFirstFormOfItsJson) {
  save(R"({"target": "cuda", "device": "A GPU", "cusparse_version": "12.6.3", "copy_bytes_per_second": 1e12,
           "pictures": {}, "cases": [{"group": "spmv-f64", "matrix": "toy", "speedup": 2.5,
           "libsparse": {"seconds": 2e-6, "check": "passed"}, "baseline": {"seconds": 5e-6, "check": "passed"}}]})",
       "old.json");
  EXPECT_EQ(run("--table old.json"), 0) << printed;
  EXPECT_TRUE(says("A GPU") && says("| toy |") && says("2.50")) << printed;
  expect_refused("--table a.mtx", "a.mtx is not a file from --json");
}

TEST_F(Bench, ReadsEveryFieldOfTheFirstFormOfItsJson) {
  save(R"({"target": "cuda", "device": "A GPU", "cusparse_version": "12.6.3", "copy_bytes_per_second": 4e12,
           "pictures": {"toy": "4"}, "cases": [{"group": "spgemm-whole", "matrix": "toy", "operation": "csrgemm N",
           "types": "f64", "rows": 3, "cols": 3, "nnz": 5, "flops": 18, "bytes": 2000000, "result_bytes": 3000000,
           "libsparse": {"kernel": "merge", "check": "passed", "seconds": 2e-6, "plan_seconds": 1e-5,
                         "plan_bytes": 64, "peak_bytes": 1000000},
           "baseline_name": "cuSPARSE", "speedup": 2.5,
           "baseline": {"kernel": "ALG1", "check": "passed", "seconds": 5e-6, "plan_seconds": 0.0,
                        "plan_bytes": 0, "peak_bytes": 7000000}}]})",
       "old.json");
  EXPECT_EQ(run("--table old.json"), 0) << printed;
  EXPECT_TRUE(says("A GPU, copying at 4000 GB/s, with cuSPARSE 12.6.3")) << printed;
  EXPECT_TRUE(says("| spgemm-whole | 1 | 2.50 | 2.50 | toy |")) << printed;
  EXPECT_TRUE(says("| toy | 2.0 | 5.0 | 2.50 | 25% | merge | 3.00 | 1.00 | 7.00 |")) << printed;
  EXPECT_FALSE(says("Chooser")) << printed;
}

TEST_F(Bench, ForcesAKernel) {
  for (const std::string name : {"tiles", "spmv:tiles"}) {
    const nlohmann::json result = json_of("--mtx a.mtx --kernel " + name)["cases"][0];
    EXPECT_EQ(result["forced_kernel"], "spmv:tiles");
    EXPECT_TRUE(result["libsparse"]["kernel"].get<std::string>().starts_with("tiles")) << result;
    EXPECT_EQ(result["libsparse"]["check"], "passed");
  }
  expect_refused("--mtx a.mtx --kernel nothing", "spmv:tiles");
  expect_refused("--mtx a.mtx --kernel stencil-ell", "cannot take");
  expect_refused("-f gthr --kernel all", "gthr has no choice of kernels");
  expect_refused("--suite spmv --kernel nothing", "none of these groups");
}

TEST_F(Bench, TriesEveryKernel) {
  const nlohmann::json result = json_of("--dimx 9 --dimy 9 --kernel all")["cases"][0];
  std::vector<double> seconds;
  for (const nlohmann::json& candidate : result["candidates"]) {
    EXPECT_EQ(candidate["run"]["check"], "passed") << candidate;
    EXPECT_NE(candidate["name"], "spmv:stencil-ell");
    seconds.push_back(candidate["run"]["seconds"]);
  }
  ASSERT_GT(seconds.size(), 2U);
  EXPECT_TRUE(std::ranges::is_sorted(seconds));
  EXPECT_DOUBLE_EQ(result["chooser_loss"], std::max(result["libsparse"]["seconds"].get<double>() / seconds[0], 1.0));
  EXPECT_TRUE(says("spmv:tiles") && says("The chooser's loss is")) << printed;
}

TEST_F(Bench, TriesKernelsOverASuite) {
  std::filesystem::create_directory(path("real"));
  for (const char* name : {"a.mtx", "z.mtx"}) std::filesystem::copy(path(name), path("real"));
  EXPECT_EQ(json_of("--suite spmv-real --matrices-dir real --kernel rows")["cases"][0]["forced_kernel"], "spmv:rows");
  EXPECT_EQ(json_of("--suite spmv-real --matrices-dir real --kernel stencil-ell")["cases"].size(), 0U);
  EXPECT_TRUE(says("Skipping a in spmv-real")) << printed;

  nlohmann::json report = json_of("--suite spmv-real --matrices-dir real --kernel all");
  EXPECT_TRUE(says("Chooser's mean loss")) << printed;
  const double first = report["cases"][0]["chooser_loss"];
  const double second = report["cases"][2]["chooser_loss"];
  const nlohmann::json loss = report["groups"][0]["chooser_loss"];
  EXPECT_EQ(loss["cases"], 2);
  EXPECT_NEAR(loss["mean"], std::sqrt(first * second), 1e-9);
  EXPECT_EQ(loss["worst"], std::max(first, second));

  report["cases"][0]["chooser_loss"] = 1;
  report["cases"][2]["chooser_loss"] = 4;
  save(report.dump(), "out.json");
  EXPECT_EQ(run("--table out.json"), 0);
  EXPECT_TRUE(says("| spmv-real | 2 | 2.00 | 4.00 | z |") && says("| Chosen |")) << printed;
}

TEST_F(Bench, ReadsTheFormatThatANameOrAFlagTells) {
  const std::string product = "4x1 (0,0)=0 (1,0)=0 (2,0)=0 (3,0)=7.5";
  save("3,2,2.5\n", "a.csv");
  EXPECT_EQ(output_of("--file a.csv --dense x.mtx"), product);
  EXPECT_EQ(output_of("--file-format edges --file /dev/stdin --dense x.mtx <a.csv"), product);
  expect_refused("--file /dev/stdin <a.csv", "give --file-format");
  expect_refused("--file a.csv -r i8", "a.csv:1: the value 2.5 does not fit i8");
  expect_refused("--rocalution a.csv", "neither rocALUTION's format nor rocsparseio");
  expect_refused("--file a.csv --json a.csv", "would overwrite --file a.csv");
  expect_refused("--file a.csv --mtx a.mtx", "excludes");
}

TEST_F(Bench, TakesTheNamesAndFlagsOfRocsparseBench) {
  const auto first_case = [&](const std::string& arguments) { return json_of(arguments)["cases"][0]; };
  const auto bytes = [&](const std::string& arguments) { return first_case("--mtx a.mtx " + arguments)["bytes"]; };
  EXPECT_EQ(first_case("-f csrmv -m 6 -n 5 --diag_l -2 --diag_u 1 --spmv_alg 2 --storage 1")["nnz"], 4 + 5 + 4);
  EXPECT_EQ(bytes("--format 0 -f sddmm"), bytes("-f cooddmm"));
  const std::string band = " -m 6 -n 5 --diag_l -2 --diag_u 1";  // Its rows take more room than its offsets.
  EXPECT_GT(first_case("--format 0 -f sddmm" + band)["bytes"], first_case("-f sddmm" + band)["bytes"]);
  EXPECT_EQ(bytes("-f sparse_to_sparse --formatA 3 --formatB 4"), bytes("-f csc2ell"));
  EXPECT_EQ(bytes("-f sparse_to_dense_coo"), bytes("-f coo2dense"));
  EXPECT_EQ(bytes("-f dense_to_sparse_csc"), bytes("-f dense2csc"));
  EXPECT_EQ(bytes("-f csrmm_batched --batch_count_C 3"), bytes("-f csrmm --batch_count 3"));
  EXPECT_EQ(bytes("-f csr2hyb --hybpart 2 --hybellwidth 0"), bytes("-f csr2hyb --hybellwidth -2"));
  EXPECT_EQ(output_of("-f axpyi --mtx a.mtx --dense x.mtx --alpha 2"), "4x1 (0,0)=3 (1,0)=2 (2,0)=7 (3,0)=4");
}

TEST_F(Bench, RefusesEmptyValues) {
  for (const std::string flag : {"--mtx", "--smtx", "--dense", "--output", "--json", "--report", "--table",
                                 "--matrices-dir", "--suite", "--sizem", "--alpha"}) {
    expect_refused(flag + " ''", flag + ": the value is empty");
    expect_refused(flag + "= --periodic", flag + ": the value is empty");
  }
  expect_refused("-n ''", "-n: the value is empty");
}

TEST_F(Bench, NeverOverwritesAnInput) {
  const std::string before = contents(path());
  std::filesystem::create_directory(path("real"));
  std::filesystem::create_symlink("../a.mtx", path("real/soft.mtx"));
  std::filesystem::create_hard_link(path(), path("hard.mtx"));
  for (const char* output : {"--output", "--json", "--report"}) {
    for (const char* input : {"--mtx", "--smtx", "--dense", "--table"})
      expect_refused(fmt::format("{} a.mtx {} a.mtx", input, output), fmt::format("would overwrite {} a.mtx", input));
    for (const char* name : {"real/../a.mtx", "real/soft.mtx", "hard.mtx", "\"$PWD\"/a.mtx"})
      expect_refused(fmt::format("--mtx a.mtx {} {}", output, name), "would overwrite --mtx");
  }
  expect_refused("-f convert --mtx /dev/stdin --output a.mtx <a.mtx", "would overwrite --mtx");
  expect_refused("--suite spmv-real --matrices-dir real --json a.mtx", "would overwrite the suite's matrix");
  EXPECT_EQ(contents(path()), before);
}

TEST_F(Bench, RefusesTwoOutputsInOneFile) {
  std::filesystem::create_symlink("new", path("link"));
  expect_refused("--output new --json ./new", "--json ./new would overwrite --output new");
  expect_refused("--json link --report new", "--report new would overwrite --json link");
  expect_refused("--output x.mtx --report x.mtx", "would overwrite");
  EXPECT_FALSE(std::filesystem::exists(path("new")));
  EXPECT_EQ(run("--mtx a.mtx --output x.mtx --json /dev/null --report /dev/null"), 0) << printed;
}

TEST_F(Bench, NamesWhatItCannotDo) {
  expect_refused("-f nothing", "nothing");
  expect_refused("--generate nothing", "poisson2d");
  expect_refused("--suite nothing", "spmv-f64");
  expect_refused("--mtx missing.mtx", "missing.mtx: cannot open");
  expect_refused("--mtx a.mtx --dense x.mtx --transposeA T", "x must be a vector of 3");
  expect_refused("--dimx 1000000 --dimy 1000000", "GB of host memory");
  save(mtx("coordinate real general", "1 1 1\n1 1 1e39\n"));
  expect_refused("--mtx a.mtx -r s", "a.mtx:3:");
  save(mtx("coordinate real general", "1 1 1\n1 1 3.4028235e38\n"));
  EXPECT_EQ(run("--mtx a.mtx -r s"), 0) << printed;
  save(mtx("coordinate real general", "900000000000 900000000000 0\n"));
  expect_refused("--mtx a.mtx", "GB of host memory");
}

}  // namespace
}  // namespace client::test
