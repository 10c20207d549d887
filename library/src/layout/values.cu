// Writing a conversion's values.
#include "layout/conversion_map.hpp"
#include "primitives/entries.cuh"
#include "primitives/long_lines.cuh"

namespace sparse {
namespace {

template <class Types>
struct EntryValues {
  using T = typename Types::Matrix;
  using Compute = typename Types::Compute;

  const T* values;
  ValueMap map;
  int area = 1;  ///< The values in an entry. Only single values have sources that are not places.

  SPARSE_DEVICE T term(int64_t k, int element) const {
    const int64_t source = map.sources.data ? load(map.sources, k) : k;
    return value_at<Reuse::whole_line>(values, source * area + element);
  }

  /// One element of an entry, as a T or a Compute. A single term keeps its bits.
  template <class Result = T>
  SPARSE_DEVICE Result at(int64_t entry, int element = 0) const {
    const int64_t first = map.runs.data ? load(map.runs, entry) : entry;
    const int64_t end = map.runs.data ? load(map.runs, entry + 1) : entry + 1;
    Result value = convert<Result>(term(first, element));
    if (end - first > map.long_runs.limit) {
      value = convert<Result>(total_of_pieces<Compute>(map.long_runs, {.line = entry, .place = element}, {first, end}));
    } else if (end > first + 1) {
      Compute sum = convert<Compute>(value);
      for (int64_t k = first + 1; k < end; ++k) sum = sum + convert<Compute>(term(k, element));
      value = convert<Result>(sum);
    }
    return conjugate_if(map.conjugate, value);
  }
};

/// Sums a lane's share of some terms of a long run.
template <class Types>
struct RunTerms {
  using Compute = typename Types::Compute;
  static constexpr int kCount = 4;

  EntryValues<Types> values;

  SPARSE_DEVICE Compute operator()(const LineShare& share, Range<int64_t> steps) const {
    const int64_t first = load(values.map.runs, share.line);
    Compute sum{};
    SPARSE_NO_UNROLL
    for (int64_t k = steps.begin + share.lane; k < steps.end; k += kCount * share.lanes) {
      const StridedRange range{first + k, share.lanes, static_cast<int>(steps.end - k)};
      const auto terms = fetch_each<kCount>(
          range, [&](int i) { return values.term(range.first + i * range.stride, static_cast<int>(share.place)); });
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) sum = sum + convert<Compute>(terms[i]);
    }
    return sum;
  }
};

/// Comes before any kernel that reads the entries.
template <class Types>
void sum_long_runs(const Queue& queue, const EntryValues<Types>& values) {
  sum_pieces<typename Types::Compute>(queue, values.map.long_runs, RunTerms<Types>{values});
}

template <class Types>
void write_values_as(const Queue& queue, void* to, int64_t slots, const void* from, const ValueMap& map) {
  using T = typename Types::Matrix;
  const auto* values = static_cast<const T*>(from);
  const auto put = [to] SPARSE_LAMBDA(int64_t slot, T v) { static_cast<T*>(to)[slot] = v; };
  // The common case has no branch between its loads.
  if (!map.entry_of_slot.data && !map.runs.data && !map.sources.wide && map.sets == 1) {
    const auto* source = static_cast<const int32_t*>(map.sources.data);
    const auto fetch = [=] SPARSE_LAMBDA(int64_t k) {
      return conjugate_if(map.conjugate,
                          value_at<Reuse::whole_line>(values, source ? int64_t{load<Reuse::never>(source + k)} : k));
    };
    return transform(queue, slots, fetch, put);
  }
  if (slots > 0) sum_long_runs<Types>(queue, {values, map});
  for_each(queue, map.sets * slots, [=] SPARSE_LAMBDA(int64_t i) {
    const int64_t set = i < slots ? 0 : divide(i, slots);
    const int64_t slot = i - set * slots;
    const int64_t entry = map.entry_of_slot.data ? load(map.entry_of_slot, slot) : slot;
    put(i, entry < 0 ? T{} : EntryValues<Types>{values + set * map.stride, map}.at(entry));
  });
}

template <class Types>
void write_sums_as(const Queue& queue, typename Types::Compute* to, int64_t entries, const EntryValues<Types>& values) {
  sum_long_runs(queue, values);
  for_each(queue, entries * values.area, [=] SPARSE_LAMBDA(int64_t slot) {
    const int64_t entry = divide(slot, values.area);
    to[slot] = values.template at<typename Types::Compute>(entry, static_cast<int>(slot - entry * values.area));
  });
}

/// A wave builds a piece of one line in shared memory, so that the dense matrix is written once, in whole lines.
/// With kInOrder, each entry is the value at its own place.
template <class Types, bool kInOrder>
struct DenseKernel {
  using T = typename Types::Matrix;
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = sizeof(T) <= 4 ? 6 : 5;
  static constexpr int kPiece = 4096 / sizeof(T);
  static constexpr int kCount = 4;

  CsrPattern entries;
  EntryValues<Types> value;
  T* dense;
  int64_t ld;
  int64_t pieces_in_line;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int wave = thread_index() / wave_size();
    const int64_t piece = block * (kThreads / wave_size()) + wave;
    const int64_t row = divide(piece, pieces_in_line);
    if (row >= entries.rows) return;
    const int64_t low = (piece - row * pieces_in_line) * kPiece;
    const int size = static_cast<int>(std::min<int64_t>(kPiece, entries.cols - low));
    T* built = shared_memory<T>() + wave * kPiece;
    for (int j = lane_index(); j < size; j += wave_size()) built[j] = T{};
    const int64_t begin = row_begin(entries, row);
    const int64_t end = row_begin(entries, row + 1);
    const int64_t first = first_from(begin, end, low);
    const int count = static_cast<int>(first_from(first, std::min(end, first + size), low + size) - first);
    sync_wave();

    for (int k = lane_index(); k < count; k += kCount * wave_size()) {
      const StridedRange range{first + k, wave_size(), count - k};
      const NearbyIndices columns(entries.columns, range.first, low + entries.base);
      const auto column = fetch_each<kCount>(range, [&](int i) { return columns.at(i * range.stride); });
      const auto entry =
          kInOrder ? load_strided<kCount, Reuse::never>(value.values, range)
                   : fetch_each<kCount>(range, [&](int i) { return value.at(range.first + i * range.stride); });
      range.for_each<kCount>([&](int i) { built[column[i]] = entry[i]; });
    }
    sync_wave();
    T* line = dense + row * ld + low;
    for (int j = lane_index(); j < size; j += wave_size()) line[j] = built[j];
  }

  /// The first of the entries from `first` to `end` whose column is `low` or more. Every lane probes at each step.
  SPARSE_DEVICE int64_t first_from(int64_t first, int64_t end, int64_t low) const {
    while (first < end) {
      const int64_t step = (end - first) / wave_size() + 1;
      const int64_t probe = first + (lane_index() + 1) * step - 1;
      first += step * lane_count(ballot(probe < end && column_of(entries, probe) < low));
      end = std::min(end, first + step - 1);
    }
    return first;
  }
};

}  // namespace

void write_values(const Queue& queue, void* to, int64_t slots, const void* from, sparse_type type,
                  const ValueMap& map) {
  with_types<kStorageTypes>(type, [&]<class Types>(Types) { write_values_as<Types>(queue, to, slots, from, map); });
}

void write_sums(const Queue& queue, void* to, int64_t entries, int area, const void* from, sparse_type type,
                const ValueMap& map) {
  with_types<kFloatTypes>(type, [&]<class Types>(Types) {
    write_sums_as<Types>(queue, static_cast<typename Types::Compute*>(to), entries,
                         {static_cast<const typename Types::Matrix*>(from), map, area});
  });
}

void write_dense(const Queue& queue, const sparse_matrix_s& b, const CsrPattern& entries, const void* from,
                 const ValueMap& map) {
  // A diagonal goes into one column, row by row, whichever the order.
  const int64_t ld =
      b.layout.cols == 1 && b.layout.order == SPARSE_ORDER_COLUMN && entries.cols == 1 ? 1 : b.layout.width;
  with_types<kStorageTypes>(b.type, [&]<class Types>(Types) {
    using T = typename Types::Matrix;
    const EntryValues<Types> values{static_cast<const T*>(from), map};
    sum_long_runs(queue, values);
    const auto launch_as = [&]<bool kInOrder>(std::bool_constant<kInOrder>) {
      using Kernel = DenseKernel<Types, kInOrder>;
      const int64_t pieces = ceil_div(entries.cols, Kernel::kPiece);
      launch(queue, ceil_div(entries.rows * pieces * queue.device.wave_size, Kernel::kThreads),
             Kernel::kThreads / queue.device.wave_size * Kernel::kPiece * sizeof(T),
             Kernel{entries, values, static_cast<T*>(b.values), ld, pieces});
    };
    map.runs.data || map.sources.data || map.conjugate ? launch_as(std::false_type{}) : launch_as(std::true_type{});
  });
}

}  // namespace sparse
