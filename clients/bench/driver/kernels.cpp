#include "bench/driver/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "common/operands.hpp"

namespace client::bench {
namespace {

/// The first words of the names that the library may have for a function's operations.
std::vector<std::string_view> operation_words(Kind kind) {
  switch (kind) {
    case Kind::spmv: return {"spmv"};
    case Kind::spmm:
    case Kind::gemmi: return {"spmm"};
    case Kind::sddmm: return {"sddmm"};
    case Kind::spgemm:
    case Kind::masked_spgemm:
    case Kind::coarsen: return {"spgemm"};
    case Kind::spgeam: return {"spgeam"};
    case Kind::tridiagonal: return {"banded", "tridiagonal"};
    case Kind::pentadiagonal: return {"banded", "pentadiagonal"};
    case Kind::solve:
    case Kind::solve_many: return {"triangular"};
    case Kind::ilu0: return {"incomplete", "ilu0"};
    case Kind::ic0: return {"incomplete", "ic0"};
    case Kind::spmm24: return {"spmm24"};
    case Kind::convert: return {"convert"};
    case Kind::sort: return {"sort"};
    default: return {};
  }
}

bool serves(std::string_view operation, Kind kind) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0; };
  const std::string_view first_word(operation.begin(), std::ranges::find_if_not(operation, is_in_word));
  return std::ranges::count(operation_words(kind), first_word) > 0;
}

std::string list_of(const std::vector<Kernel>& kernels) {
  std::string text;
  for (const Kernel& kernel : kernels) text += (text.empty() ? "" : ", ") + kernel.full_name();
  return text;
}

}  // namespace

std::vector<Kernel> find_kernels(Kind kind, std::string_view wanted) {
  std::vector<Kernel> found;
  for (int i = 0; const char* operation = sparse_operation_name(i); ++i) {
    if (!serves(operation, kind)) continue;
    for (int j = 0; const char* name = sparse_kernel_name(operation, j); ++j) {
      const Kernel kernel{operation, name};
      if (wanted == kAllKernels || wanted == name || wanted == kernel.full_name()) found.push_back(kernel);
    }
  }
  if (wanted != kAllKernels && found.size() > 1)
    throw std::runtime_error(fmt::format("--kernel {} could be any of {}", wanted, list_of(found)));
  return found;
}

std::vector<Kernel> require_kernels(const Function& function, std::string_view wanted) {
  std::vector<Kernel> found = find_kernels(function.kind, wanted);
  if (!found.empty()) return found;
  const std::vector<Kernel> all = find_kernels(function.kind, kAllKernels);
  if (all.empty()) throw std::runtime_error(function.name + " has no choice of kernels");
  throw std::runtime_error(fmt::format("{} has no kernel called {}, only {}", function.name, wanted, list_of(all)));
}

ForcedKernel::ForcedKernel(sparse_handle handle, const Kernel& kernel) : handle_(handle) {
  check(sparse_handle_set_kernel(handle, kernel.operation, kernel.name));
}

ForcedKernel::~ForcedKernel() { sparse_handle_set_kernel(handle_, nullptr, nullptr); }

}  // namespace client::bench
