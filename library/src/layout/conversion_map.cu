// From sorted CSR to each format's offsets and indices.
#include "layout/conversion_map.hpp"

#include "primitives/entries.cuh"
#include "primitives/entry_loop.cuh"
#include "primitives/select.cuh"
#include "sparse/convert.h"

namespace sparse {
namespace {

/// The pattern without its duplicates. Its sources are where each run of them starts.
Compressed without_duplicates(Context& context, const CsrPattern& a) {
  if (Profile(context, a).order() == RowOrder::strictly_sorted) return {a};
  const auto flags = Buffer<uint8_t>(context, a.nnz).filled(0);
  uint8_t* starts_row = flags.data();
  for_each(context, a.rows, [=] SPARSE_LAMBDA(int64_t row) {
    if (row_begin(a, row) < row_begin(a, row + 1)) starts_row[row_begin(a, row)] = 1;
  });
  const Selected firsts(
      context, a.nnz, [=] SPARSE_LAMBDA(int64_t k) { return starts_row[k] || column_of(a, k) != column_of(a, k - 1); });
  const int64_t nnz = firsts.size();
  const bool wide = std::max(a.nnz, a.cols) > INT32_MAX;
  Compressed c =
      Compressed::of(a.rows, a.cols, nnz, {context, a.rows + 1, wide}, {context, nnz, wide}, {context, nnz + 1, wide});
  for_each(context, a.rows + 1,
           [=, bits = firsts.bits(), offsets = c.pattern.offsets, runs = c.sources] SPARSE_LAMBDA(int64_t row) {
             store(offsets, row, bits.rank(row_begin(a, row)));
             if (row == a.rows) store(runs, nnz, a.nnz);
           });
  firsts.for_each(context, [a, columns = c.pattern.columns, runs = c.sources] SPARSE_LAMBDA(int64_t e, int64_t k) {
    store(columns, e, column_of(a, k));
    store(runs, e, k);
  });
  return c;
}

/// A thread adds up to this many duplicates by itself.
constexpr int64_t kLongRun = 1024;

SplitLines split_long_runs(Context& context, const ConversionMap& mapping, int64_t area, sparse_type type) {
  const int64_t terms = mapping.terms.pattern.nnz;
  const int64_t entries = mapping.entries.pattern.nnz;
  if (terms - entries < kLongRun) return {};
  const Lines runs{.count = entries, .steps = terms, .offsets = mapping.entries.sources, .height = area};
  return SplitLines::measured(context, runs, {kLongRun, kLongRun}, info(kStorageTypes[type].compute).bytes);
}

/// Offsets from the length(i) of each line.
template <class Length>
Indices offsets_from(Context& context, int64_t lines, Length length) {
  Buffer<int64_t> offsets(context, lines + 1);
  for_each(context, lines + 1,
           [=, offset = offsets.data()] SPARSE_LAMBDA(int64_t i) { offset[i] = i < lines ? length(i) : 0; });
  exclusive_scan(context, offsets);
  return Indices(std::move(offsets));
}

/// Fills in a ConversionMap for each format of result.
struct Builder {
  Context& context;
  ConversionMap& mapping;
  const CsrPattern a;  ///< The entries.
  Layout b;            ///< Gets the result's counts.
  int value_bytes;

  /// Refuses a result that its offsets or the device cannot hold. The counts are doubles, as they may not fit in 64
  /// bits.
  void require_room(double stored, double slots) const {
    const auto text = [](double count) { return count < 1e18 ? concat(static_cast<int64_t>(count)) : concat(count); };
    if (b.has_offsets() && !b.offsets.wide && stored + b.base > INT32_MAX)
      fail(SPARSE_ERROR_OVERFLOW, "the ", name_of(b.format), " result needs offsets up to ", text(stored),
           ", which i32 cannot hold");
    const double bytes = slots * value_bytes + stored * b.indices.element_bytes();
    if (bytes > static_cast<double>(context.device.memory_bytes))
      fail(SPARSE_ERROR_OUT_OF_MEMORY, "the ", name_of(b.format), " result needs ", text(slots), " slots and ",
           text(bytes), " bytes, and the device has ", context.device.memory_bytes);
  }

  /// Starts a result with `stored` indices and `slots` values, all padding.
  void start_padded(double stored, double slots) {
    require_room(stored, slots);
    b.stored = static_cast<int64_t>(stored);
    mapping.own_indices = padding(b.stored, b.cols);
    mapping.entry_of_slot = padding(static_cast<int64_t>(slots), a.nnz);
    mapping.lines = {.nnz = b.stored, .offsets = mapping.own_offsets.view(), .columns = mapping.own_indices.view()};
  }

  Indices padding(int64_t count, int64_t limit) const {
    return limit > INT32_MAX ? Indices(Buffer<int64_t>(context, count).filled(0xff))
                             : Indices(Buffer<int32_t>(context, count).filled(0xff));
  }

  /// Puts the pth entry of each row in slot_of(row, p).
  template <class SlotOf>
  void place_entries(SlotOf slot_of) const {
    EntryLoop(context, a)
        .for_each([a = a, slot_of, indices = mapping.own_indices.view(),
                   entries = mapping.entry_of_slot.view()] SPARSE_LAMBDA(int64_t row, int64_t k) {
          const int64_t slot = slot_of(row, k - row_begin(a, row));
          store(indices, slot, column_of(a, k));
          store(entries, slot, k);
        });
  }

  /// The line of each of a pattern's entries.
  void list_lines(const CsrPattern& of) const {
    mapping.line_of_entry = {context, of.nnz, of.rows > INT32_MAX};
    EntryLoop(context, of).for_each([to = mapping.line_of_entry.view()] SPARSE_LAMBDA(int64_t row, int64_t k) {
      store(to, k, row);
    });
  }

  void unpadded() {
    require_room(static_cast<double>(a.nnz), static_cast<double>(a.nnz));
    b.stored = a.nnz;
    mapping.lines = a;
    if (b.is_coo() && !mapping.dense) list_lines(a);
  }

  /// ELL is HYB that is as wide as its longest row.
  void hyb(int64_t rule) {
    const int64_t width = rule >= 0                          ? rule
                          : rule == SPARSE_HYB_LONGEST_WIDTH ? longest_row(context, a)
                                                             : ceil_div(a.nnz, std::max<int64_t>(a.rows, 1));
    const Indices offsets = offsets_from(context, a.rows, [a = a, width] SPARSE_LAMBDA(int64_t row) {
      return std::max<int64_t>(row_begin(a, row + 1) - row_begin(a, row) - width, 0);
    });
    const CsrPattern overflow{a.rows, a.cols, read(context, offsets.view(), a.rows), offsets.view()};
    const double slots = static_cast<double>(a.rows) * static_cast<double>(width) + static_cast<double>(overflow.nnz);
    b.width = a.rows > 0 ? width : 0;
    start_padded(slots, slots);
    place_entries([=] SPARSE_LAMBDA(int64_t row, int64_t p) {
      return p < width ? p * overflow.rows + row : width * overflow.rows + row_begin(overflow, row) + p - width;
    });
    if (overflow.nnz > 0) list_lines(overflow);
  }

  void sliced_ell() {
    const int64_t height = b.width;
    const int64_t slices = ceil_div(a.rows, height);
    const auto widths = Buffer<uint64_t>(context, slices).filled(0);
    uint64_t* width = widths.data();
    for_each(context, a.rows, [a = a, height, width] SPARSE_LAMBDA(int64_t row) {
      const auto length = static_cast<uint64_t>(row_begin(a, row + 1) - row_begin(a, row));
      if (length > atomic_load(width + row / height)) atomic_max(width + row / height, length);
    });
    const int64_t columns =
        reduce<Reduction::sum>(context, slices, [width] SPARSE_LAMBDA(int64_t s) { return width[s]; });
    const double slots = static_cast<double>(columns) * static_cast<double>(height);
    require_room(slots, slots);
    mapping.own_offsets =
        offsets_from(context, slices, [=] SPARSE_LAMBDA(int64_t s) { return static_cast<int64_t>(width[s]) * height; });
    start_padded(slots, slots);
    place_entries([height, offsets = mapping.own_offsets.view()] SPARSE_LAMBDA(int64_t row, int64_t p) {
      return load(offsets, row / height) + p * height + row % height;
    });
  }

  /// The blocks that hold entries: each block row's entries are a row of block columns, to be sorted and made distinct.
  CsrPattern find_blocks(Compressed& sorted, Compressed& distinct) const {
    const CsrPattern shape = b.lines();
    Compressed all = Compressed::of(shape.rows, shape.cols, a.nnz, {context, shape.rows + 1, true},
                                    {context, a.nnz, shape.cols > INT32_MAX}, {});
    for_each(context, shape.rows + 1,
             [a = a, height = b.block_rows, to = all.pattern.offsets] SPARSE_LAMBDA(int64_t i) {
               store(to, i, row_begin(a, std::min(i * height, a.rows)));
             });
    for_each(context, a.nnz, [a = a, length = b.block_cols, to = all.pattern.columns] SPARSE_LAMBDA(int64_t k) {
      store(to, k, column_of(a, k) / length);
    });
    if (a.nnz > 0) all.own_columns = sort_rows(context, Profile(context, all.pattern)).own_columns;
    all.pattern.columns = all.own_columns.view();
    distinct = without_duplicates(context, all.pattern);
    sorted = std::move(all);
    return distinct.pattern;
  }

  void blocked() {
    Compressed sorted;
    Compressed distinct;
    const CsrPattern blocks = find_blocks(sorted, distinct);
    const bool is_bsr = b.format == Format::bsr;
    if (is_bsr) {
      mapping.own_offsets = {context, blocks.rows + 1, true};
      copy_indices(context, mapping.own_offsets.view(), blocks.offsets, blocks.rows + 1);
    } else {
      b.width = longest_row(context, blocks);
    }
    const double stored =
        is_bsr ? static_cast<double>(blocks.nnz) : static_cast<double>(blocks.rows) * static_cast<double>(b.width);
    const double lines = is_bsr ? stored * static_cast<double>(b.block_rows)
                                : static_cast<double>(b.rows) * static_cast<double>(b.width);
    start_padded(stored, lines * static_cast<double>(b.block_cols));
    const IndexArray indices = mapping.own_indices.view();
    EntryLoop(context, blocks).for_each([=, width = b.width] SPARSE_LAMBDA(int64_t row, int64_t k) {
      store(indices, is_bsr ? k : row * width + k - row_begin(blocks, row), column_of(blocks, k));
    });
    EntryLoop(context, a)
        .for_each([a = a, b = b, blocks, is_bsr, entries = mapping.entry_of_slot.view()] SPARSE_LAMBDA(int64_t row,
                                                                                                       int64_t k) {
          const int64_t block_row = row / b.block_rows;
          const int64_t block_column = column_of(a, k) / b.block_cols;
          const int64_t i = row - block_row * b.block_rows;
          const int64_t j = column_of(a, k) - block_column * b.block_cols;
          const int64_t first = row_begin(blocks, block_row);
          const int64_t block = binary_search(first, row_begin(blocks, block_row + 1),
                                              [&](int64_t t) { return column_of(blocks, t) >= block_column; });
          const int64_t within = b.order == SPARSE_ORDER_ROW ? i * b.block_cols + j : j * b.block_rows + i;
          store(entries,
                is_bsr ? block * b.block_rows * b.block_cols + within
                       : (row * b.width + block - first) * b.block_cols + j,
                k);
        });
  }
};

}  // namespace

ConversionMap map_conversion(Context& context, const sparse_matrix_s& a, Selection selection, const sparse_matrix_s& b,
                             uint32_t flags, int64_t area) {
  const Format format = b.layout.format;
  ConversionMap mapping;
  mapping.by_column = format == Format::csc || (flags & SPARSE_BY_COLUMN) != 0 ||
                      (format == Format::dense && b.layout.order == SPARSE_ORDER_COLUMN && !selection.one_column);
  selection.transposed = selection.transposed != mapping.by_column;
  if (a.layout.format == Format::dense && (b.layout.is_compressed() || format == Format::coo) &&
      selection.keeps_places_in(a.layout)) {
    mapping.dense.emplace(context, a, selection.threshold, selection.transposed);
    mapping.terms.pattern.nnz = mapping.dense->size();
    mapping.terms.known_distinct = true;
  } else {
    mapping.terms = compress(context, a, selection, true);
  }
  const bool sums = (flags & SPARSE_SUM_DUPLICATES) != 0 || format == Format::dense || b.layout.is_blocked();
  mapping.entries = sums && !mapping.terms.known_distinct ? without_duplicates(context, mapping.terms.pattern)
                                                          : Compressed{mapping.terms.pattern};
  mapping.long_runs = split_long_runs(context, mapping, area, a.type);

  Builder builder{context, mapping, mapping.entries.pattern, b.layout, info(b.type).bytes};
  if (format == Format::ell || format == Format::hyb) {
    builder.hyb(format == Format::ell ? int64_t{SPARSE_HYB_LONGEST_WIDTH} : b.hyb_width);
  } else if (format == Format::sliced_ell) {
    builder.sliced_ell();
  } else if (b.layout.is_blocked()) {
    builder.blocked();
  } else if (format != Format::dense) {
    builder.unpadded();
  }
  mapping.sizes = builder.b.sizes();
  return mapping;
}

void write_pattern(const Queue& queue, const ConversionMap& mapping, const Layout& b) {
  const CsrPattern& lines = mapping.lines;
  const int shift = b.base - lines.base;
  if (b.has_offsets() && b.offsets.data) copy_indices(queue, b.offsets, lines.offsets, mapping.sizes.offsets, shift);
  const bool pairs = b.format == Format::coo_pairs;
  IndexArray majors = pairs ? b.indices : b.row_indices;
  IndexArray minors = pairs ? b.indices.from(1) : b.indices;
  if (b.is_coo() && mapping.by_column) std::swap(majors, minors);
  copy_indices(queue, minors, lines.columns, lines.nnz, shift, pairs ? 2 : 1, b.has_padding());
  copy_indices(queue, majors, mapping.line_of_entry.view(), pairs ? lines.nnz : b.listed(), b.base, pairs ? 2 : 1);
}

}  // namespace sparse
