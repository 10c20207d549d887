// The owning form of a compressed 2:4 matrix.
#pragma once

#include "common/operands.hpp"

namespace client {

using sparse::compress24;
using sparse::Structured;

}  // namespace client
