#include "reference/expected.hpp"

#include <fmt/format.h>

#include <cmath>

namespace client::reference {
namespace {

double rounding_error(const ElementInfo& type, double magnitude) {
  return type.is_integer()
             ? 0
             : std::ldexp(magnitude, -type.precision) + std::ldexp(1, type.min_exponent + 1 - type.precision);
}

double tolerance(const Expected& expected, int64_t i, const Types& types) {
  const double roundings = 8 + 4 * std::sqrt(static_cast<double>(expected.terms[i]));
  return roundings * rounding_error(element_info(types.compute), expected.magnitude[i]) +
         rounding_error(element_info(types.output), std::abs(expected.values[i]));
}

bool is_finite(Number v) { return std::isfinite(v.real()) && std::isfinite(v.imag()); }

bool matches(const Expected& expected, int64_t i, Number actual, const Types& types) {
  const Number exact = expected.values[i];
  const Number rounded{round_to(types.output, exact.real()), round_to(types.output, exact.imag())};
  if (actual == rounded) return true;
  if (!is_finite(exact))
    return element_info(types.output).is_complex() ? !is_finite(actual)
                                                   : std::isnan(exact.real()) && std::isnan(actual.real());
  // Terms that overflow the compute type may or may not cancel before they do.
  if (!is_finite(actual)) return expected.magnitude[i] > element_info(types.compute).highest;
  return std::abs(actual - exact) <= tolerance(expected, i, types);
}

std::string text(Number v) {
  return v.imag() == 0 ? fmt::format("{}", v.real()) : fmt::format("{}{:+}i", v.real(), v.imag());
}

}  // namespace

std::string first_mismatch(const Expected& expected, const Values& actual, const Types& types) {
  const int64_t size = expected.values.size();
  if (actual.size() != size) return fmt::format("{} elements, expected {}", actual.size(), size);
  int64_t first = size;
#pragma omp parallel for reduction(min : first) if (size > 10000)
  for (int64_t i = 0; i < size; ++i) {
    if (i < first && !matches(expected, i, actual[i], types)) first = i;
  }
  if (first == size) return "";
  return fmt::format("element {} is {}, expected {} within {:.3g}", first, text(actual[first]),
                     text(expected.values[first]), tolerance(expected, first, types));
}

}  // namespace client::reference
