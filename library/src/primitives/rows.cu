#include "primitives/rows.hpp"

#include "core/views.cuh"
#include "primitives/for_each.cuh"

namespace sparse {
namespace {

/// A block counts the 128-byte lines that a run of entries touches, in a hashed bitmap.
struct LineCountKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 1;
  static constexpr int kEntries = 2048;
  static constexpr int kSlotBits = 13;

  CsrPattern a;
  int64_t spacing;
  int per_line;
  uint64_t* lines;

  SPARSE_DEVICE void operator()(int64_t block) const {
    int* touched = shared_memory<int>();
    for (int i = thread_index(); i < 1 << kSlotBits; i += kThreads) touched[i] = 0;
    sync_block();
    uint64_t count = 0;
    for (int k = thread_index(); k < kEntries; k += kThreads) {
      const auto line = static_cast<uint32_t>(column_of(a, block * spacing + k) / per_line);
      count += atomic_max(touched + (line * 0x9e3779b1U >> (32 - kSlotBits)), 1) == 0;
    }
    if (count > 0) atomic_add(lines, count);
  }
};

/// The neighbours whose second column is less than the first plus `gap`: all of them, less those that straddle two
/// rows.
template <class Index>
int64_t count_steps_below(Context& context, const CsrPattern& a, int gap) {
  const auto* column = static_cast<const Index*>(a.columns.data);
  const auto is_below = [=] SPARSE_LAMBDA(int64_t k) { return column[k + 1] - column[k] < gap; };
  const auto straddles = [=] SPARSE_LAMBDA(int64_t row) {
    const int64_t begin = row_begin(a, row);
    return begin > 0 && begin < row_begin(a, row + 1) && is_below(begin - 1) ? -1 : 0;
  };
  return Tally<Reduction::sum>(context).add(a.nnz - 1, is_below).add(a.rows, straddles).read();
}

template <class Index>
void copy_from(const Queue& queue, IndexArray to, const void* from, int64_t count, int shift, int step, bool padded) {
  transform(
      queue, count, [=] SPARSE_LAMBDA(int64_t i) { return static_cast<const Index*>(from)[i]; },
      [=] SPARSE_LAMBDA(int64_t i, int64_t index) {
        store(to, i * step, padded && index < 0 ? index : index + shift);
      });
}

}  // namespace

int64_t read(const Queue& queue, IndexArray array, int64_t i) {
  const auto element = [&]<class T>(T value) {
    copy_to_host(queue.stream, &value, array.from(i).data, sizeof(T));
    return value;
  };
  return array.wide ? element(int64_t{}) : element(int32_t{});
}

void copy_indices(const Queue& queue, IndexArray to, IndexArray from, int64_t count, int shift, int step, bool padded) {
  if (from.data == nullptr)
    return for_each(queue, count, [=] SPARSE_LAMBDA(int64_t i) { store(to, i * step, i + shift); });
  if (to == from && shift == 0 && step == 1) return;
  (from.wide ? copy_from<int64_t> : copy_from<int32_t>)(queue, to, from.data, count, shift, step, padded);
}

void write_offsets_of_rows(const Queue& queue, IndexArray to, IndexArray rows_listed, int64_t count, int64_t rows,
                           int base) {
  for_each(queue, rows + 1, [=] SPARSE_LAMBDA(int64_t row) {
    store(to, row,
          base + binary_search<int64_t>(0, count, [&](int64_t k) { return load(rows_listed, k) >= row + base; }));
  });
}

Indices offsets_of_rows(Context& context, IndexArray rows_listed, int64_t count, int64_t rows, int base) {
  Indices offsets(context, rows + 1, count + base > INT32_MAX);
  write_offsets_of_rows(context, offsets.view(), rows_listed, count, rows, base);
  return offsets;
}

RowOrder order_of_rows(Context& context, const CsrPattern& a) {
  const auto steps_below = a.columns.wide ? count_steps_below<int64_t> : count_steps_below<int32_t>;
  if (a.nnz < 2 || steps_below(context, a, 1) == 0) return RowOrder::strictly_sorted;
  return steps_below(context, a, 0) == 0 ? RowOrder::has_duplicates : RowOrder::unsorted;
}

bool is_scattered(Context& context, const CsrPattern& a, int element_bytes) {
  constexpr double kScatteredShare = 0.35;  // Of the entries, that are the first of their sample to touch a line.
  using Kernel = LineCountKernel;
  const int64_t samples = std::min<int64_t>(a.nnz / Kernel::kEntries, 128);
  if (samples == 0) return false;
  const auto lines = Buffer<uint64_t>(context, 1).filled(0);
  launch(context, samples, sizeof(int) << Kernel::kSlotBits,
         Kernel{a, a.nnz / samples, 128 / element_bytes, lines.data()});
  return static_cast<double>(lines.read()) > kScatteredShare * static_cast<double>(samples * Kernel::kEntries);
}

int64_t longest_row(Context& context, const CsrPattern& a) {
  return reduce<Reduction::max>(context, a.rows,
                                [a] SPARSE_LAMBDA(int64_t i) { return row_begin(a, i + 1) - row_begin(a, i); });
}

}  // namespace sparse
