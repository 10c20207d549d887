// Whether two arrays, which may be strided, share a byte.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/layout.hpp"

namespace sparse {
namespace {

int64_t step_of(const Extent::Repeat& repeat) { return repeat.count > 1 ? repeat.stride : 0; }
int64_t longest_step(const Extent& e) { return std::max(step_of(e.repeats[0]), step_of(e.repeats[1])); }

/// For extents that are not empty, with b's first byte `distance` after a's.
// NOLINTNEXTLINE(misc-no-recursion): each call but a swap removes one of the four repeats.
bool meet(Extent a, Extent b, int64_t distance) {
  if (distance >= a.span() || -distance >= b.span()) return false;
  int64_t period = 0;
  for (const auto& repeat : {a.repeats[0], a.repeats[1], b.repeats[0], b.repeats[1]})
    period = std::gcd(period, step_of(repeat));
  if (period == 0) return true;
  // All runs of one extent start at the same place in the period, which settles the common case of two views of one
  // array at once.
  const int64_t phase = (distance % period + period) % period;
  if (phase >= a.bytes && period - phase >= b.bytes) return false;

  // Otherwise the extent with the longest step is taken apart along it, where its parts come near the other.
  if (longest_step(b) > longest_step(a)) return meet(b, a, -distance);
  auto& outer = a.repeats[step_of(a.repeats[1]) > step_of(a.repeats[0]) ? 1 : 0];
  const auto [count, stride] = std::exchange(outer, {});
  for (int64_t i = std::max<int64_t>((distance - a.span()) / stride, 0); i < count && i * stride < distance + b.span();
       ++i) {
    if (meet(a, b, distance - i * stride)) return true;
  }
  return false;
}

}  // namespace

int64_t Extent::span() const {
  int64_t span = bytes;
  for (const Repeat& repeat : repeats)
    span = span == 0 || repeat.count == 0 ? 0 : span + (repeat.count - 1) * repeat.stride;
  return span;
}

bool Extent::overlaps(const Extent& other) const {
  if (data == nullptr || other.data == nullptr || span() == 0 || other.span() == 0) return false;
  return meet(*this, other,
              static_cast<int64_t>(reinterpret_cast<uintptr_t>(other.data) - reinterpret_cast<uintptr_t>(data)));
}

}  // namespace sparse
