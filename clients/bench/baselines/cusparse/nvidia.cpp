// What the bench knows of cuSPARSE before it calls a baseline.
#include <fmt/format.h>

#include "bench/baselines/cusparse/wrap.hpp"

namespace client::bench {

const Vendor& vendor() {
  static constexpr Vendor kVendor{kCusparse, "libcusparse.so.12", "cuda"};
  return kVendor;
}

std::string version_in_use() {
  int parts[3] = {};
  for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL})
    cusparse::check(CUSPARSE(GetProperty)(part, &parts[part]));
  return fmt::format("{}", fmt::join(parts, "."));
}

}  // namespace client::bench
