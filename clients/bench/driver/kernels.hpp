// The library's kernels that --kernel can force. Their names come from the library itself.
#pragma once

#include <string>
#include <vector>

#include "bench/driver/functions.hpp"
#include "sparse/handle.h"

namespace client::bench {

inline constexpr std::string_view kAllKernels = "all";

struct Kernel {
  const char* operation;  ///< A function may have several, such as one for each phase.
  const char* name;

  std::string full_name() const { return std::string(operation) + ':' + name; }
};

/// Those of a function's kernels that `wanted` names: "all", a kernel's name, or its full name.
/// Throws if a name alone could mean several.
std::vector<Kernel> find_kernels(Kind kind, std::string_view wanted);

/// The same, but it throws if there is none, and says what there is.
std::vector<Kernel> require_kernels(const Function& function, std::string_view wanted);

/// Forces a kernel for as long as it lives.
class ForcedKernel {
 public:
  ForcedKernel(sparse_handle handle, const Kernel& kernel);
  ForcedKernel(const ForcedKernel&) = delete;
  ForcedKernel& operator=(const ForcedKernel&) = delete;
  ~ForcedKernel();

 private:
  sparse_handle handle_;
};

}  // namespace client::bench
