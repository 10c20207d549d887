#include <bit>

#include "core/entry.hpp"
#include "sparse/sparse.h"

namespace sparse {
namespace {

struct Flag {
  uint32_t bit;
  const char* name;
};

#define FLAG(name) \
  { name, #name }
constexpr Flag kFlags[] = {
    FLAG(SPARSE_PLAN_CONSTANT_VALUES), FLAG(SPARSE_SUM_DUPLICATES),  FLAG(SPARSE_BY_COLUMN),
    FLAG(SPARSE_PATTERN_ONLY),         FLAG(SPARSE_VALUES_ONLY),     FLAG(SPARSE_OFFSETS_ONLY),
    FLAG(SPARSE_BANDED_NO_PIVOTING),   FLAG(SPARSE_BANDED_QR),       FLAG(SPARSE_BANDED_PERIODIC),
    FLAG(SPARSE_SPMM24_NO_WARPGROUPS), FLAG(SPARSE_SPMM24_PORTABLE), FLAG(SPARSE_NO_WAIT),
    FLAG(SPARSE_RAW_INDICES)};
#undef FLAG

constexpr uint32_t kKnown = [] {
  uint32_t all = 0;
  for (const Flag& flag : kFlags) all |= flag.bit;
  return all;
}();
static_assert(std::popcount(kKnown) == std::ssize(kFlags), "two flags share a bit");

}  // namespace

std::string name_flags(uint32_t flags) {
  std::string names;
  for (const Flag& flag : kFlags) {
    if ((flags & flag.bit) != 0) names += concat(names.empty() ? "" : " | ", flag.name);
  }
  return names.empty() ? "no flags" : names;
}

void require_flags(uint32_t flags, uint32_t taken, uint32_t exclusive) {
  constexpr sparse_status kInvalid = SPARSE_ERROR_INVALID_ARGUMENT;
  if ((flags & ~kKnown) != 0) fail(kInvalid, "flags has the unknown value ", flags);
  if ((flags & ~taken) != 0)
    fail(kInvalid, "flags has ", name_flags(flags & ~taken), ", which this call does not take");
  if (std::popcount(flags & exclusive) > 1)
    fail(kInvalid, "flags has the contradictory ", name_flags(flags & exclusive));
}

}  // namespace sparse
