// Finding each entry's mirror image, which transposes a symmetric pattern in one pass, with no atomics and no sorting.
#pragma once

#include "primitives/entries.cuh"
#include "primitives/entry_loop.cuh"

namespace sparse {

/// For a square pattern whose sizes fit in an int.
template <class Index>
class Mirror {
 public:
  struct Fetched {
    Index column;
    bool rises;  ///< Its column is greater than that of the entry before.
    int low;     ///< The range of entries in which its mirror image must be.
    int high;
  };

  explicit Mirror(const CsrPattern& a) : a_(a), columns_(static_cast<const Index*>(a.columns.data)) {}

  SPARSE_DEVICE Fetched operator()(int64_t k) const {
    const Index column = columns_[k];
    const NearbyIndices starts = row_starts(a_, column - a_.base, 0);
    return {column, columns_[std::max<int64_t>(k - 1, 0)] < column, starts.at(0), starts.at(1)};
  }

  /// The position of the entry's image if the row of that is sorted and has it, or -1.
  SPARSE_DEVICE int search(int64_t row, const Fetched& entry) const {
    const auto wanted = static_cast<Index>(row + a_.base);
    const int found = binary_search(entry.low, entry.high, [&](int k) { return columns_[k] >= wanted; });
    return found < entry.high && columns_[found] == wanted ? found : -1;
  }

  /// The same for a range's entries, and -1 too for one that is out of order. In a stencil an entry is as far from the
  /// start of its row as its image is from the end of its own, so that place is tried first.
  template <int kCount>
  SPARSE_DEVICE Registers<int, kCount> images(StridedRange range, const Registers<int64_t, kCount>& rows,
                                              const Registers<Fetched, kCount>& entries) const {
    const auto within = fetch_each<kCount>(
        range, [&](int i) { return -row_starts(a_, rows[i], range.first + i * range.stride).at(0); });
    const auto guessed = generate<kCount>([&](int i) { return entries[i].high - 1 - within[i]; });
    const auto seen = generate<kCount>([&](int i) { return guessed[i] >= entries[i].low ? columns_[guessed[i]] : -1; });
    return fetch_each<kCount>(range, [&](int i) {
      if (within[i] > 0 && !entries[i].rises) return -1;
      return seen[i] == static_cast<Index>(rows[i] + a_.base) ? guessed[i] : search(rows[i], entries[i]);
    });
  }

 private:
  CsrPattern a_;
  const Index* columns_;
};

/// Whether A is square, and a sample of its entries have images, mostly in rows so short that searching is faster than
/// sorting.
template <class Index>
bool suits_mirror(Context& context, const CsrPattern& a) {
  constexpr int kShortSearch = 256;
  if (a.rows != a.cols) return false;
  const Mirror<Index> mirror(a);
  const int64_t samples = std::min<int64_t>(a.nnz, 1024);
  const auto failures_and_cost = [=] SPARSE_LAMBDA(int64_t i) -> int64_t {
    const int64_t k = i * a.nnz / samples;
    const auto entry = mirror(k);
    if (mirror.search(line_of(a, k), entry) < 0) return samples;
    return entry.high - entry.low > kShortSearch;
  };
  return reduce<Reduction::sum>(context, samples, failures_and_cost) <= samples / 4;
}

template <class Index, class Sink>
struct Reflection {
  Mirror<Index> mirror;
  Sink sink;
  int base;
  int32_t* failed;

  template <class Fetched, int kCount>
  SPARSE_DEVICE void operator()(StridedRange range, const Registers<int64_t, kCount>& rows,
                                const Registers<Fetched, kCount>& entries) const {
    const auto images = mirror.images(range, rows, entries);
    const auto items = fetch_each<kCount>(range, [&](int i) { return sink.fetch(std::max(images[i], 0)); });
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (range.has(i)) sink.put(range.first + i * range.stride, entries[i].column - base, items[i]);
      if (images[i] < 0) raise_flag(failed);
    }
  }
};

/// Calls sink.put(k, column, sink.fetch(image)) for each entry k, and gives whether that was the transpose: if no row
/// repeats a column and every entry finds its image, the images are a permutation.
template <class Index, class Sink>
bool reflect(Context& context, const CsrPattern& a, const Sink& sink) {
  const Mirror<Index> mirror(a);
  const auto failed = Buffer<int32_t>(context, 1).filled(0);
  EntryLoop(context, a).for_each_range(Reflection<Index, Sink>{mirror, sink, a.base, failed.data()}, mirror);
  return failed.read() == 0;
}

}  // namespace sparse
