#include "bench/baselines/library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

namespace client::bench {
namespace {

const LibraryInUse* in_use = nullptr;

}  // namespace

Library::Library(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(fmt::format("cannot load {}: {}", vendor().name, dlerror()));
  try {
    const LibraryInUse self(*this);
    version_ = version_in_use();
  } catch (const Unsupported&) {
    throw std::runtime_error(fmt::format("{} is not a library like {}", file, vendor().soname));
  }
  is_drop_in_ = find("sparse_handle_create") != nullptr;  // The search includes the libraries that it needs.
}

Library Library::installed() { return Library(vendor().soname); }

// Given a bare name, the loader would search its own folders, or return a copy that is already loaded.
Library Library::at(const std::string& path) { return Library(std::filesystem::absolute(path)); }

Library Library::drop_in() {
  return at(std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/compat" /
            vendor().soname);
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
