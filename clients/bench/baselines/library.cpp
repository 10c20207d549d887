#include "bench/baselines/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

namespace client::bench {
namespace {

const LibraryInUse* in_use = nullptr;

}  // namespace

Library::Library(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(fmt::format("cannot load cuSPARSE: {}", dlerror()));
  auto* get_property = reinterpret_cast<int (*)(int, int*)>(find("cusparseGetProperty"));
  int parts[3] = {};
  for (int i = 0; i < 3; ++i) {
    if (get_property == nullptr || get_property(i, &parts[i]) != 0)
      throw std::runtime_error(fmt::format("{} is not a cuSPARSE library", file));
  }
  version_ = fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
  is_drop_in_ = find("sparse_handle_create") != nullptr;  // The search includes the libraries that it needs.
}

Library Library::installed() { return Library("libcusparse.so.12"); }

// Given a bare name, the loader would search its own folders, or return a copy that is already loaded.
Library Library::at(const std::string& path) { return Library(std::filesystem::absolute(path)); }

Library Library::drop_in() {
  return at(std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
            "lib/compat/libcusparse.so.12");
}

void* Library::find(const char* function) const {
  const auto [entry, is_new] = functions_.try_emplace(function);
  if (is_new) entry->second = dlsym(handle_, function);
  return entry->second;
}

LibraryInUse::LibraryInUse(const Library& chosen, Algorithms offered) : library(chosen), algorithms(offered) {
  in_use = this;
}

LibraryInUse::~LibraryInUse() { in_use = nullptr; }

const LibraryInUse& LibraryInUse::get() {
  if (in_use == nullptr) throw std::logic_error("no cuSPARSE is in use");
  return *in_use;
}

}  // namespace client::bench
