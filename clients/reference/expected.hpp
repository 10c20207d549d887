// A reference result, and the test of a computed one against it.
#pragma once

#include <string>

#include "common/elements.hpp"

namespace client::reference {

/// Sums taken in long double, with what is needed to bound the rounding error of each.
struct Expected {
  Values values;
  Array<double> magnitude;  ///< The sum of the magnitudes of each result's terms.
  Array<int64_t> terms;
};

/// Describes the first element that is further from its expected value than rounding explains, or returns "".
///
/// A sum of n terms may be off by (8 + 4 sqrt(n)) roundings of its magnitude in the compute type, plus its own rounding
/// to the output type. Integers must be exact, and results that are not finite must be so in both.
std::string first_mismatch(const Expected& expected, const Values& actual, const Types& types);

}  // namespace client::reference
