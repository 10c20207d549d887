// The H variants of the legacy routines, which only pruning has.
#include "translate/legacy/common.hpp"

using namespace compat;

namespace {

double real_part(const __half& value) { return __half2float(value); }

}  // namespace

#define TYPED(name) cusparseH##name
#define VALUE __half
#define VALUE_TYPE SPARSE_F16
#include "translate/legacy/typed/pruning.ipp"
