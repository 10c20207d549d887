// The entries of a matrix in any format, and of the larger matrix that its structure makes it stand for.
#pragma once

#include "primitives/for_each.cuh"

namespace sparse {

/// A source says where a value comes from: its place in the array of values, -1 for a zero, kOneSource for a one, or
/// conjugate_source(place) for the conjugate of a value.
inline constexpr int kOneSource = -2;
template <class Source>
SPARSE_DEVICE Source conjugate_source(Source source) {
  return -3 - source;
}

template <Reuse kReuse = Reuse::likely, class T, class Source>
SPARSE_DEVICE T value_at(const T* values, Source source) {
  const bool conjugate = kIsComplex<T> && source < kOneSource;
  const Source place = conjugate ? conjugate_source(source) : source;
  return place >= 0 ? conjugate_if(conjugate, load<kReuse>(values + place)) : source == kOneSource ? one<T>() : T{};
}

/// The same for the sources that a range has.
template <Reuse kReuse, class T, class Source, int kCount>
SPARSE_DEVICE Registers<T, kCount> values_at(const T* values, const Registers<Source, kCount>& sources,
                                             StridedRange range) {
  if constexpr (kIsComplex<T>) {
    const auto place = [&](int i) { return sources[i] < kOneSource ? conjugate_source(sources[i]) : sources[i]; };
    const auto found = gather_where<kCount, kReuse>(
        values, [&](int i) { return range.has(i) && place(i) >= 0; }, place);
    return generate<kCount>([&](int i) {
      return choose(sources[i] == kOneSource, one<T>(), conjugate_if(sources[i] < kOneSource, found[i]));
    });
  } else {
    return fetch_each<kCount>(range, [&](int i) { return value_at<kReuse>(values, sources[i]); });
  }
}

struct Entry {
  int64_t row;
  int64_t column;  ///< This or the row is negative if there is no entry.
  int64_t source;

  SPARSE_DEVICE bool exists() const { return (row | column) >= 0; }
};

/// The line of a compressed pattern that holds an entry; or for the spare room past its last offset, a.rows.
SPARSE_DEVICE int64_t line_of(const CsrPattern& a, int64_t entry) {
  return binary_search<int64_t>(0, a.rows, [&](int64_t line) { return row_begin(a, line + 1) > entry; });
}

/// What a slot holds. Padding and spare room may come out past the matrix's edges.
SPARSE_DEVICE Entry slot_entry(const Layout& a, int64_t slot) {
  const auto index = [&](int64_t k) { return load(a.indices, k) - a.base; };
  const auto listed_row = [&](int64_t k) { return load(a.row_indices, k) - a.base; };
  const bool by_rows = a.order == SPARSE_ORDER_ROW;
  switch (a.format) {
    case Format::csr: return {line_of(a.lines(), slot), index(slot), slot};
    case Format::csc: return {index(slot), line_of(a.lines(), slot), slot};
    case Format::coo: return {listed_row(slot), index(slot), slot};
    case Format::coo_pairs: return {index(2 * slot), index(2 * slot + 1), slot};
    case Format::ell:
    case Format::hyb:
      return {slot < a.rows * a.width ? slot % a.rows : listed_row(slot - a.rows * a.width), index(slot), slot};
    case Format::sliced_ell: return {line_of(a.lines(), slot) * a.width + slot % a.width, index(slot), slot};
    case Format::bsr: {
      const int64_t block = slot / (a.block_rows * a.block_cols);
      const int64_t within = slot % (a.block_rows * a.block_cols);
      return {line_of(a.lines(), block) * a.block_rows + (by_rows ? within / a.block_cols : within % a.block_rows),
              index(block) * a.block_cols + (by_rows ? within % a.block_cols : within / a.block_rows), slot};
    }
    case Format::blocked_ell: {
      if (!by_rows) {
        const int64_t block = slot / a.block_rows / a.block_cols;
        return {block % a.lines().rows * a.block_rows + slot % a.block_rows,
                index(block) * a.block_cols + slot / a.block_rows % a.block_cols, slot};
      }
      const int64_t row = slot / a.block_cols / a.width;
      return {row,
              index(row / a.block_rows * a.width + slot / a.block_cols % a.width) * a.block_cols + slot % a.block_cols,
              slot};
    }
    default: {
      const int64_t line = slot / (by_rows ? a.cols : a.rows);
      const int64_t within = slot % (by_rows ? a.cols : a.rows);
      return {by_rows ? line : within, by_rows ? within : line, line * a.width + within};
    }
  }
}

/// Number t of possible_entries(a), if it exists. `first_value` is added to its source, for a member of a batch.
SPARSE_DEVICE Entry possible_entry(const Layout& a, int64_t t, bool complex, int64_t first_value = 0) {
  const bool implied = t >= a.slots();
  const int64_t slot = implied ? t - a.slots() : t;
  if (implied && !a.is_mirrored()) return {slot, slot, kOneSource};
  Entry e = slot_entry(a, slot);
  e.source += first_value;
  if (!e.exists() || e.row >= a.rows || e.column >= a.cols || !a.stored_band().has(e.row, e.column) ||
      (implied && e.row == e.column))
    return {0, -1, 0};
  if (!implied) return e;
  return {e.column, e.row, complex && a.structure == SPARSE_HERMITIAN ? conjugate_source(e.source) : e.source};
}

}  // namespace sparse
