// The S, D, C and Z variants of the legacy routines that only hipSPARSE has. Each is written once, in typed/.
#include "hipsparse/legacy.hpp"

using namespace compat;

#define ROUTINES "hipsparse/typed/all.ipp"
#include "translate/legacy/each_type.ipp"
