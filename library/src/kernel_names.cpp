// The C entries that list the operations' kernels and force one. It is the only file that knows every operation.
#include <string_view>

#include "banded/problem.hpp"
#include "sddmm/problem.hpp"
#include "spgeam/problem.hpp"
#include "spgemm/problem.hpp"
#include "spmm/problem.hpp"
#include "spmv/problem.hpp"
#include "structured/problem.hpp"
#include "triangular/problem.hpp"

using namespace sparse;

namespace {

struct Operation {
  template <class Table>
  explicit Operation(const Table& table) : name(table.operation) {
    for (const auto& candidate : table.candidates) kernels.at(count++) = candidate.name;
  }

  const char* name;
  int count = 0;
  std::array<const char*, 48> kernels{};
};

const auto& operations() {
  static const std::array kOperations{
      Operation(spmv::candidates()),   Operation(spmm::candidates()),       Operation(sddmm::candidates()),
      Operation(spgemm::candidates()), Operation(spgeam::candidates()),     Operation(triangular::candidates()),
      Operation(banded::candidates()), Operation(structured::candidates()),
  };
  return kOperations;
}

const Operation* find_operation(std::string_view name) {
  const auto* found = std::ranges::find(operations(), name, &Operation::name);
  return found == operations().end() ? nullptr : found;
}

}  // namespace

const char* sparse_operation_name(int i) {
  return i >= 0 && i < std::ssize(operations()) ? operations()[i].name : nullptr;
}

const char* sparse_kernel_name(const char* operation, int i) {
  const Operation* found = operation ? find_operation(operation) : nullptr;
  return found && i >= 0 && i < found->count ? found->kernels[i] : nullptr;
}

sparse_status sparse_handle_set_kernel(sparse_handle handle, const char* operation, const char* kernel) {
  return guard(__func__, [&] {
    ForcedKernel& forced = deref(handle, "handle").forced;
    if (operation == nullptr && kernel == nullptr) return void(forced = {});
    const Operation* found = find_operation(&deref(operation, "operation"));
    require(found != nullptr, "no operation called '", operation, "' has a choice of kernels");
    const std::string_view wanted = &deref(kernel, "kernel");
    std::string known;
    for (int i = 0; i < found->count; ++i) {
      if (wanted == found->kernels[i]) return void(forced = {found->name, found->kernels[i]});
      known += concat(i > 0 ? ", " : "", found->kernels[i]);
    }
    fail(SPARSE_ERROR_INVALID_ARGUMENT, operation, " has no kernel called '", kernel, "', only ", known);
  });
}
