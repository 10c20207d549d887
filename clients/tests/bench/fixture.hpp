// Runs sparse-bench as its users do, in a folder with a few small files.
#pragma once

#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "common/device.hpp"
#include "tests/files/fixture.hpp"

namespace client::test {

class Bench : public FileTest {
 protected:
  void SetUp() override {
    FileTest::SetUp();
    save(mtx("coordinate real general", "3 4 4\n1 1 1\n1 3 2\n3 2 3\n3 4 4\n"));
    save(mtx("array real general", "4 1\n1\n2\n3\n4\n"), "x.mtx");
    save(mtx("coordinate complex general", "2 2 3\n1 1 1 1\n2 1 0 2\n2 2 3 0\n"), "z.mtx");
  }

  int run(const std::string& arguments, const std::string& environment = "") {
    return run_program("sparse-bench", arguments, environment);
  }

  /// Runs it in the test's folder, and returns its exit status.
  int run_program(const char* program, const std::string& arguments, const std::string& environment = "") {
    const std::string command = fmt::format("cd '{}' && {} '{}/{}' {} >log 2>&1", path("").string(), environment,
                                            bin.string(), program, arguments);
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    printed = contents(path("log"));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  /// The file that a successful run writes with --output.
  std::string output_of(const std::string& arguments) {
    EXPECT_EQ(run(arguments + " --output y.mtx"), 0) << printed;
    return outcome(path("y.mtx"));
  }

  nlohmann::json json_of(const std::string& arguments) {
    EXPECT_EQ(run(arguments + " --json out.json"), 0) << printed;
    return nlohmann::json::parse(contents(path("out.json")));
  }

  void expect_refused(const std::string& arguments, const std::string& text) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_TRUE(says(text)) << printed;
  }

  bool says(const std::string& text) const { return printed.find(text) != std::string::npos; }

  const std::filesystem::path bin = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::string printed;
};

}  // namespace client::test
