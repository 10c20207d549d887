// Writing a conversion's values.
#include "convert/recipe.hpp"
#include "primitives/entries.cuh"

namespace sparse {
namespace {

template <class Types>
struct EntryValues {
  using T = typename Types::Matrix;
  using Compute = typename Types::Compute;

  const T* values;
  ValueMap map;

  SPARSE_DEVICE T term(int64_t k) const {
    return value_at<Reuse::whole_line>(values, map.sources.data ? load(map.sources, k) : k);
  }

  /// A single term keeps its bits.
  SPARSE_DEVICE T operator()(int64_t entry) const {
    const int64_t first = map.runs.data ? load(map.runs, entry) : entry;
    const int64_t end = map.runs.data ? load(map.runs, entry + 1) : entry + 1;
    T value = term(first);
    if (end > first + 1) {
      Compute sum = convert<Compute>(value);
      for (int64_t k = first + 1; k < end; ++k) sum = sum + convert<Compute>(term(k));
      value = convert<T>(sum);
    }
    return conjugate_if(map.conjugate, value);
  }
};

template <class Types>
void write_values_as(const Queue& queue, void* to, int64_t slots, const void* from, const ValueMap& map) {
  using T = typename Types::Matrix;
  const EntryValues<Types> value{static_cast<const T*>(from), map};
  const auto put = [to] SPARSE_LAMBDA(int64_t slot, T v) { static_cast<T*>(to)[slot] = v; };
  if (!map.entry_of_slot.data && !map.runs.data &&
      !map.sources.wide) {  // The common case, with no branch between loads.
    const auto* source = static_cast<const int32_t*>(map.sources.data);
    const auto fetch = [=] SPARSE_LAMBDA(int64_t k) {
      return conjugate_if(map.conjugate, value_at<Reuse::whole_line>(
                                             value.values, source ? int64_t{load<Reuse::never>(source + k)} : k));
    };
    return transform(queue, slots, fetch, put);
  }
  for_each(queue, slots, [=] SPARSE_LAMBDA(int64_t slot) {
    const int64_t entry = map.entry_of_slot.data ? load(map.entry_of_slot, slot) : slot;
    put(slot, entry < 0 ? T{} : value(entry));
  });
}

/// A wave zeroes a piece of one line and then writes its entries over that. The two meet in the cache, so memory is
/// written once and never read.
template <class Types>
struct DenseKernel {
  using T = typename Types::Matrix;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 1;
  static constexpr int kPiece = 512;

  CsrPattern entries;
  EntryValues<Types> value;
  T* dense;
  int64_t ld;
  int64_t pieces_in_line;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t piece = block * (kThreads / wave_size()) + thread_index() / wave_size();
    const int64_t row = piece / pieces_in_line;
    if (row >= entries.rows) return;
    const int64_t low = (piece - row * pieces_in_line) * kPiece;
    const int64_t high = std::min(low + kPiece, entries.cols);
    const int64_t end = row_begin(entries, row + 1);
    const int64_t first =
        binary_search(row_begin(entries, row), end, [&](int64_t k) { return column_of(entries, k) >= low; });
    T* line = dense + row * ld;
    for (int64_t column = low + lane_index(); column < high; column += wave_size()) line[column] = T{};
    sync_wave();
    for (int64_t k = first + lane_index(); k < end; k += wave_size()) {
      const int64_t column = column_of(entries, k);
      const T entry = value(k);
      if (column >= high) break;
      line[column] = entry;
    }
  }
};

}  // namespace

void write_values(const Queue& queue, void* to, int64_t slots, const void* from, sparse_type type,
                  const ValueMap& map) {
  with_types<kStorageTypes>(type, [&]<class Types>(Types) { write_values_as<Types>(queue, to, slots, from, map); });
}

void write_dense(const Queue& queue, const sparse_matrix_s& b, const CsrPattern& entries, const void* from,
                 const ValueMap& map) {
  // A diagonal goes into one column, row by row, whichever the order.
  const int64_t ld =
      b.layout.cols == 1 && b.layout.order == SPARSE_ORDER_COLUMN && entries.cols == 1 ? 1 : b.layout.width;
  with_types<kStorageTypes>(b.type, [&]<class Types>(Types) {
    using Kernel = DenseKernel<Types>;
    using T = typename Kernel::T;
    const int64_t pieces = ceil_div(entries.cols, Kernel::kPiece);
    launch(queue, ceil_div(entries.rows * pieces * queue.device.wave_size, Kernel::kThreads), 0,
           Kernel{entries, {static_cast<const T*>(from), map}, static_cast<T*>(b.values), ld, pieces});
  });
}

}  // namespace sparse
