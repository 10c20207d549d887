// The magnitude at a given rank, by radix selection: magnitudes order as their bits do, and each pass fixes 11 of them.
#include <algorithm>
#include <bit>
#include <cmath>

#include "layout/compress.hpp"
#include "layout/magnitude.cuh"

namespace sparse {
namespace {

constexpr int kDigitBits = 11;
constexpr int kDigits = 1 << kDigitBits;

struct Histogram {
  uint64_t count[kDigits];
};

/// Counts the digit at `shift` of the magnitudes whose higher bits are `prefix`.
struct DigitKernel {
  static constexpr int kThreads = 256;
  static constexpr int kItems = 1 << 15;

  Layout a;
  const void* values;
  sparse_type type;
  bool every_slot;  ///< Each slot is an entry, so that there is no need to find where it lies.
  int shift;
  uint64_t prefix;
  Histogram* histogram;

  SPARSE_DEVICE void operator()(int64_t block) const {
    int* counts = shared_memory<int>();
    for (int digit = thread_index(); digit < kDigits; digit += kThreads) counts[digit] = 0;
    sync_block();
    const int64_t end = std::min(possible_entries(a), (block + 1) * kItems);
    for (int64_t t = block * kItems + thread_index(); t < end; t += kThreads) {
      const Entry e = every_slot ? Entry{0, 0, t} : possible_entry(a, t, false);
      if (!e.exists()) continue;
      const uint64_t bits = (bit_cast<uint64_t>(magnitude_at(values, type, e.source)) & INT64_MAX) >> shift;
      if (bits >> kDigitBits == prefix) atomic_add(counts + bits % kDigits, 1);
    }
    sync_block();
    for (int digit = thread_index(); digit < kDigits; digit += kThreads) {
      if (counts[digit] > 0) atomic_add<uint64_t>(histogram->count + digit, counts[digit]);
    }
  }
};

}  // namespace

double threshold_for(Context& context, const sparse_matrix_s& a, double percentage) {
  const Layout& layout = a.layout;
  const bool packed = layout.format == Format::dense && a.extents()[3].span() == layout.slots() * info(a.type).bytes;
  const bool every_slot =
      layout.structure == SPARSE_GENERAL && !layout.has_gaps && (layout.is_compressed() || layout.is_coo() || packed);
  constexpr int kFirstShift = 5 * kDigitBits;
  uint64_t prefix = 0;
  uint64_t rank = 0;
  for (int shift = kFirstShift; shift >= 0; shift -= kDigitBits) {
    const auto counts = Buffer<Histogram>(context, 1).filled(0);
    launch(context, ceil_div(possible_entries(layout), DigitKernel::kItems), kDigits * sizeof(int),
           DigitKernel{layout, a.values, a.type, every_slot, shift, prefix, counts.data()});
    const Histogram histogram = counts.read();
    if (shift == kFirstShift) {
      double entries = 0;
      for (const uint64_t count : histogram.count) entries += static_cast<double>(count);
      if (entries == 0) return 0;
      rank = static_cast<uint64_t>(std::clamp(std::ceil(entries * percentage / 100) - 1, 0.0, entries - 1));
    }
    int digit = 0;
    while (digit < kDigits - 1 && rank >= histogram.count[digit]) rank -= histogram.count[digit++];
    prefix = prefix << kDigitBits | digit;
  }
  const auto threshold = std::bit_cast<double>(prefix);
  return std::isnan(threshold) ? INFINITY : threshold;
}

}  // namespace sparse
