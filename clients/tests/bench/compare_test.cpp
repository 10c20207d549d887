// sparse-bench beside a library with cuSPARSE's interface. The drop-in is one that every target but HIP has.
#include <set>

#include "tests/bench/fixture.hpp"

namespace client::test {
namespace {

class BenchCompare : public Bench {
 protected:
  void SetUp() override {
    Bench::SetUp();
    if (!std::filesystem::exists(drop_in)) GTEST_SKIP() << "this build has no drop-in for cuSPARSE";
  }

  std::vector<std::string> wide_cases(const std::string& arguments) {
    const nlohmann::json report = json_of("--suite wide " + arguments);
    std::vector<std::string> names;
    for (const nlohmann::json& one : report["cases"]) {
      names.push_back(one["matrix"]);
      EXPECT_EQ(one["libsparse"]["check"], "passed") << names.back();
      EXPECT_EQ(names.back().find("nnz 0"), std::string::npos) << names.back();
    }
    return names;
  }

  const std::filesystem::path drop_in = bin / "../lib/compat/libcusparse.so";
};

TEST_F(BenchCompare, TakesLibrariesByPath) {
  std::filesystem::create_symlink(drop_in, path("other.so"));
  const nlohmann::json result = json_of(fmt::format("--mtx a.mtx --compare '{}' ./other.so", drop_in.string()));
  EXPECT_EQ(result["cases"][0]["baseline"]["check"], "passed");
  EXPECT_GT(result["cases"][0]["speedup"], 0);
  EXPECT_TRUE(says("as libsparse's drop-in")) << printed;
  expect_refused("--mtx a.mtx --compare ./missing.so", "missing.so");
  expect_refused("--mtx a.mtx --compare ./a.mtx", "a.mtx");
}

TEST_F(BenchCompare, ChecksBatchesOnBothSides) {
  for (const std::string name : {"csrmm", "csrddmm"}) {
    const std::string arguments = fmt::format("-f {} -m 60 -n 9 -k 36 --beta 2 --drop-in --batch_count ", name);
    const nlohmann::json one = json_of(arguments + "1")["cases"][0];
    const nlohmann::json three = json_of(arguments + "3")["cases"][0];
    EXPECT_EQ(three["libsparse"]["check"], "passed") << name;
    EXPECT_EQ(three["baseline"]["check"], "passed") << name;
    EXPECT_EQ(three["flops"], 3 * one["flops"].get<int64_t>()) << name;
  }
  expect_refused("-f gemmi --batch_count 3", "a batch");
}

TEST_F(Bench, ComparesWithHipsparse) {
  constexpr const char* kProgram = "sparse-bench-hipsparse";
  if (!std::filesystem::exists(bin / kProgram)) GTEST_SKIP() << "only the host target builds it";
  for (const std::string function :
       {"csrmv", "csrmm", "csrddmm", "csrsv", "csrsm", "csric0", "csrgemm", "csrgeam --beta 1", "csr2bsr",
        "gebsr2gebsc", "prune_csr2csr_by_percentage", "gtsv_interleaved_batch"}) {
    ASSERT_EQ(run_program(kProgram, "-m 36 -n 36 -k 36 --drop-in --json out.json -f " + function), 0) << printed;
    const nlohmann::json result = nlohmann::json::parse(contents(path("out.json")))["cases"][0];
    EXPECT_EQ(result["baseline_name"], "rocSPARSE");
    EXPECT_EQ(result["baseline"]["check"], "passed") << function;
  }
  EXPECT_EQ(run("--table out.json"), 0);
  EXPECT_TRUE(says("with rocSPARSE under hipSPARSE 4.2.0")) << printed;
}

TEST_F(BenchCompare, TheWideGroupFollowsItsSeed) {
  const int count = device::info().is_gpu() ? 4 : 60;
  const std::vector<std::string> cases = wide_cases(fmt::format("--seed 7 --cases {}", count));
  ASSERT_EQ(std::set(cases.begin(), cases.end()).size(), count);
  // A case's name starts with its draw, by which it can be run alone.
  EXPECT_EQ(wide_cases(fmt::format("--seed 7 --cases 1 --first-draw {}", std::stoi(cases.back()))),
            std::vector{cases.back()});
  EXPECT_NE(wide_cases("--seed 8 --cases 1"), std::vector{cases.front()});
}

}  // namespace
}  // namespace client::test
