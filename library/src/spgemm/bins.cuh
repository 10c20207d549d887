// Sorting C's rows into bins, so that each launch can be shaped to its rows. Only whole numbers decide a row's bin, so
// the order of its sums is the same on every run, though its place in the list is not.
#pragma once

#include <bit>

#include "spgemm/kernels/rows.cuh"

namespace sparse::spgemm {

/// A row's class: huge; long and deep; long; deep; then by size, from kLargestSize down by halves; and last tiny.
inline constexpr int kHugeClass = 0;
inline constexpr int kLongClass = 2;
inline constexpr int kDeepClass = 3;
inline constexpr int kSmallestSize = 16;
inline constexpr int kLargestSize = std::max(kMostHashedWords, kMostGroupEntries);
inline constexpr int kTinyClass = kDeepClass + 1 + std::bit_width<unsigned>(kLargestSize / kSmallestSize);
inline constexpr int kClasses = kTinyClass + 1;

/// A row's size is its entries once it has offsets, and until then its words.
struct Classifier {
  CsrPattern c;
  const RowWork* work;
  int largest;  ///< Rows that are larger are long.
  int piece_entries;
  int deep_terms;
  int deep_products;
  int tiny_products;  ///< Negative if no row is tiny.

  SPARSE_DEVICE int64_t size_of(int64_t row, const RowWork& own) const {
    return c.offsets.data ? row_begin(c, row + 1) - row_begin(c, row) : own.words;
  }

  SPARSE_DEVICE int class_of(int64_t size, const RowWork& own) const {
    if (own.huge) return kHugeClass;
    const bool deep = own.terms > deep_terms || own.products > deep_products;
    if (size > largest) return deep ? kLongClass - 1 : kLongClass;
    if (deep) return kDeepClass;
    if (own.terms <= kTinyTerms && own.products <= tiny_products) return kTinyClass;
    int smallest = kTinyClass - 1;
    for (int limit = kSmallestSize; limit < size; limit *= 2) --smallest;
    return smallest;
  }
};

/// What is gathered about a class: maxima, and then sums.
enum Figure { kSize, kWords, kRows, kTerms, kAlike, kProducts, kRuns, kPieces, kFigures };

struct Census {
  uint64_t figures[kClasses][kFigures];
  uint64_t end;  ///< The last offset, which saves a copy of its own.
  uint64_t listed[kClasses];
};

struct CensusKernel {
  static constexpr int kThreads = 256;
  static constexpr int kCount = 8;

  Classifier classifier;
  Census* census;

  template <class T>
  static SPARSE_DEVICE void combine(int figure, T* total, T value) {
    if (value > 0) figure < kRows ? atomic_max(total, value) : atomic_add(total, value);
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    auto* totals = shared_memory<uint32_t>();
    if (thread_index() < kClasses * kFigures) totals[thread_index()] = 0;
    const int64_t first = block * (kCount * kThreads) + thread_index();
    const StridedRange range{first, kThreads,
                             static_cast<int>(std::min<int64_t>(classifier.c.rows - first, INT32_MAX))};
    const auto work = load_strided<kCount, Reuse::likely>(classifier.work, range);
    const auto size =
        fetch_each<kCount>(range, [&](int i) { return classifier.size_of(first + i * kThreads, work[i]); });
    const auto classes = fetch_each<kCount>(
        range, [&](int i) { return classifier.class_of(size[i], work[i]); }, -1);
    sync_block();

    // A thread's rows are mostly of one class, and reach shared memory together.
    uint32_t own[kFigures] = {};
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (!range.has(i)) continue;
      own[kSize] = std::max<uint32_t>(own[kSize], std::min<int64_t>(size[i], kLargestSize));
      own[kWords] = std::max<uint32_t>(own[kWords], work[i].words);
      own[kRows] += 1;
      own[kTerms] += work[i].terms;
      own[kAlike] += work[i].alike;
      own[kProducts] += work[i].products;
      own[kRuns] += work[i].runs;
      if (classes[i] <= kLongClass) own[kPieces] += divide(size[i] - 1, classifier.piece_entries) + 1;
      if (i + 1 < kCount && classes[(i + 1) % kCount] == classes[i]) continue;
      SPARSE_UNROLL
      for (int figure = 0; figure < kFigures; ++figure) {
        combine(figure, totals + classes[i] * kFigures + figure, own[figure]);
        own[figure] = 0;
      }
    }
    sync_block();
    const int figure = thread_index() % kFigures;
    if (thread_index() < kClasses * kFigures)
      combine<uint64_t>(figure, &census->figures[thread_index() / kFigures][figure], totals[thread_index()]);
    if (first == 0 && classifier.c.offsets.data) census->end = row_begin(classifier.c, classifier.c.rows);
  }
};

/// A block's rows of one class stay together in the list, which keeps most of the matrix's locality.
struct ListKernel {
  static constexpr int kThreads = 512;

  struct Shared {
    int64_t first[kClasses];
    int count[kClasses];
  };

  Classifier classifier;
  Census* census;
  IndexArray list;

  SPARSE_DEVICE void operator()(int64_t block) const {
    Shared& shared = *shared_memory<Shared>();
    if (thread_index() < kClasses) shared.count[thread_index()] = 0;
    sync_block();
    const int64_t row = block * kThreads + thread_index();
    int own = 0;
    int rank = 0;
    if (row < classifier.c.rows) {
      const RowWork work = load(classifier.work + row);
      own = classifier.class_of(classifier.size_of(row, work), work);
      rank = atomic_add(shared.count + own, 1);
    }
    sync_block();
    if (thread_index() < kClasses && shared.count[thread_index()] > 0) {
      uint64_t first = atomic_add<uint64_t>(census->listed + thread_index(), shared.count[thread_index()]);
      for (int earlier = 0; earlier < thread_index(); ++earlier) first += census->figures[earlier][kRows];
      shared.first[thread_index()] = static_cast<int64_t>(first);
    }
    sync_block();
    if (row < classifier.c.rows) store(list, shared.first[own] + rank, row);
  }
};

/// Makes a bin of each class, and joins those that are not worth a launch of their own to the one before.
inline std::vector<Bin> bins_of(const Census& census, const Policy& policy, const Device& device) {
  std::vector<Bin> bins;
  for (int i = 0; i < kClasses; ++i) {
    const auto figure = [&](Figure which) { return static_cast<int64_t>(census.figures[i][which]); };
    const BinKind kind = i == kHugeClass   ? BinKind::huge
                         : i <= kLongClass ? BinKind::long_rows
                         : i == kDeepClass ? BinKind::deep
                         : i < kTinyClass  ? BinKind::grouped
                                           : BinKind::tiny;
    const int64_t rows = figure(kRows);
    if (rows == 0) continue;
    const auto fits = [&](const Bin& larger) {
      const bool is_few =
          rows <= std::max<int64_t>(larger.rows / policy.join_share, policy.few_rows * device.multiprocessors);
      return larger.kind == BinKind::grouped ? is_few : larger.kind == kind;
    };
    const bool joins = !bins.empty() && fits(bins.back());
    Bin& bin = joins ? bins.back() : bins.emplace_back(Bin{kind});
    bin.size = std::max(bin.size, static_cast<int>(figure(kSize)));
    bin.words = std::max(bin.words, static_cast<int>(figure(kWords)));
    bin.rows += rows;
    bin.terms += figure(kTerms);
    bin.alike += figure(kAlike);
    bin.products += figure(kProducts);
    bin.runs += figure(kRuns);
    bin.pieces += figure(kPieces);
  }
  return bins;
}

/// Sets the product's bins, and C's entries if the classifier has its offsets. Waits for the stream.
inline void sort_into_bins(Context& context, Analysis& product, const Classifier& classifier) {
  const int64_t rows = classifier.c.rows;
  product.list = {};
  const auto on_device = Buffer<Census>(context, 1).filled(0);
  launch(context, ceil_div(rows, CensusKernel::kCount * CensusKernel::kThreads), sizeof(uint32_t) * kClasses * kFigures,
         CensusKernel{classifier, on_device.data()});
  const Census census = on_device.read();
  product.c.nnz = static_cast<int64_t>(census.end);
  product.bins = bins_of(census, product.policy, context.device);
  if (product.bins.size() == 1) return;
  product.list = {context, rows, rows > INT32_MAX};
  launch(context, ceil_div(rows, ListKernel::kThreads), sizeof(ListKernel::Shared),
         ListKernel{classifier, on_device.data(), product.list.view()});
  int64_t first = 0;
  for (Bin& bin : product.bins) bin.list = product.list.view().from(std::exchange(first, first + bin.rows));
}

}  // namespace sparse::spgemm
