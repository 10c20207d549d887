// The C entries that work on one matrix: sorting it, counting its entries, and setting some of its values.
#include <cmath>

#include "core/entry.hpp"
#include "layout/conversion_map.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/entries.cuh"
#include "sparse/convert.h"

using namespace sparse;

namespace {

/// For a call that waits for its stream, and checks its one matrix.
Profile checked(Context& context, const Profile::Request& request) {
  if (request.matrix->layout.batch.count != 1) fail(SPARSE_ERROR_NOT_SUPPORTED, "this operation does not take batches");
  require_not_capturing(context);
  return {context, request};
}

/// Moves the values to where the map says, by way of a copy.
void move_values(const Queue& queue, const sparse_matrix_s& a, const Bytes& copy, const ValueMap& map) {
  const int64_t count = copy.size() / info(a.type).bytes;
  write_values(queue, copy.data(), count, a.values, a.type, map);
  write_values(queue, a.values, count, copy.data(), a.type, {});
}

/// Gives the sizes of the result.
sparse_sizes sort(Context& context, const Profile& profile, uint32_t flags, IndexArray permutation) {
  sparse_matrix_s a = profile.matrix();
  a.layout.structure = SPARSE_GENERAL;
  const ConversionMap mapping = map_conversion(context, a, {.profile = &profile}, a, flags);
  const ValueMap map = mapping.value_map(false);
  const bool moves = a.values && (map.sources.data || map.runs.data);
  move_values(context, a, Bytes(context, moves ? mapping.sizes.values * info(a.type).bytes : 0), map);
  a.layout.resize(mapping.sizes);
  write_pattern(context, mapping, a.layout);
  if (permutation.data) copy_indices(context, permutation, map.sources, mapping.terms.pattern.nnz);
  return mapping.sizes;
}

/// Sorts COO's indices as the signed 32-bit numbers that they are, in memory that does not depend on the shape.
void sort_raw(Context& context, const sparse_matrix_s& a, bool by_column, IndexArray permutation) {
  constexpr uint64_t kSigns = 0x8000'0000'8000'0000;
  const Layout& layout = a.layout;
  const IndexArray major = by_column ? layout.indices : layout.row_indices;
  const IndexArray minor = by_column ? layout.row_indices : layout.indices;
  Buffer<int64_t> keys(context, layout.stored);
  Buffer<int32_t> sources(context, layout.stored);
  for_each(context, layout.stored, [=, key = keys.data(), source = sources.data()] SPARSE_LAMBDA(int64_t k) {
    key[k] = static_cast<int64_t>(
        (static_cast<uint64_t>(load(major, k)) << 32 | static_cast<uint32_t>(load(minor, k))) ^ kSigns);
    source[k] = static_cast<int32_t>(k);
  });
  sort_pairs(context, keys, sources, 64);
  move_values(context, a, Bytes(context, a.values ? layout.stored * info(a.type).bytes : 0),
              {.sources = {sources.data()}});
  for_each(context, layout.stored, [=, key = keys.data()] SPARSE_LAMBDA(int64_t k) {
    const uint64_t both = static_cast<uint64_t>(key[k]) ^ kSigns;
    store(major, k, static_cast<int32_t>(both >> 32));
    store(minor, k, static_cast<int32_t>(both));
  });
  if (permutation.data) copy_indices(context, permutation, {sources.data()}, layout.stored);
}

/// The profile for the usual sort, which is faster, if that gives the same result in about as much memory.
std::optional<Profile> for_usual_sort(Context& context, const sparse_matrix_s& a, bool by_column) {
  if ((by_column ? a.layout.cols : a.layout.rows) > a.layout.stored) return {};
  try {
    const Profile profile(context, a);
    return profile.layout().has_gaps ? std::nullopt : std::optional(profile);
  } catch (const Error& error) {
    if (error.status != SPARSE_ERROR_INVALID_MATRIX) throw;
    return {};
  }
}

void sort_any_indices(Context& context, const sparse_matrix_s& a, uint32_t flags, IndexArray permutation) {
  const Layout& layout = a.layout;
  if (layout.format != Format::coo || layout.indices.wide || layout.stored > INT32_MAX || layout.batch.count != 1)
    fail(SPARSE_ERROR_NOT_SUPPORTED,
         "SPARSE_RAW_INDICES is for one COO matrix with i32 indices and under 2^31 entries");
  require_not_capturing(context);
  const bool by_column = (flags & SPARSE_BY_COLUMN) != 0;
  const std::optional<Profile> profile = for_usual_sort(context, a, by_column);
  profile ? void(sort(context, *profile, flags, permutation)) : sort_raw(context, a, by_column, permutation);
}

void count_rows(const Queue& queue, const CsrPattern& a, IndexArray counts) {
  for_each(queue, a.rows,
           [=] SPARSE_LAMBDA(int64_t row) { store(counts, row, row_begin(a, row + 1) - row_begin(a, row)); });
}

template <class T>
void fill_diagonal(const Queue& queue, T* block, int64_t first, int64_t size, ScalarPair<T> value) {
  for_each(queue, size - first, [=] SPARSE_LAMBDA(int64_t i) { block[(first + i) * (size + 1)] = value.get().first; });
}

template <class T>
void sample(const Queue& queue, const DenseView& from, Band band, const Layout& b, T* values) {
  for_each(queue, b.slots(), [=] SPARSE_LAMBDA(int64_t slot) {
    const Entry e = possible_entry(b, slot, false);
    if (e.exists() && band.has(e.row, e.column)) values[e.source] = *from.at<T>(0, e.row, e.column);
  });
}

void pad_diagonal(Context& context, const sparse_matrix_s& a, const void* value) {
  const int64_t size = a.layout.block_rows;
  const CsrPattern blocks = a.layout.lines();
  if (a.layout.rows % size == 0) return;
  const int64_t last = blocks.rows - 1;
  const int64_t block = find_first(context, blocks.nnz, [=] SPARSE_LAMBDA(int64_t k) {
    return k >= row_begin(blocks, last) && column_of(blocks, k) == last;
  });
  if (block == blocks.nnz) fail(SPARSE_ERROR_INVALID_MATRIX, "the last diagonal block is not stored");
  with_types<kStorageTypes>(a.type, [&]<class Types>(Types) {
    using T = typename Types::Matrix;
    fill_diagonal<T>(context, static_cast<T*>(a.values) + block * size * size, a.layout.rows % size, size,
                     Scalars{value, value, context.scalar_mode});
  });
}

}  // namespace

sparse_status sparse_sort(sparse_handle handle, sparse_matrix a, uint32_t flags, void* permutation) {
  return guard(__func__, handle, [&](Context& context) {
    const Layout& layout = deref(a, "a").layout;
    require_flags(flags, SPARSE_SUM_DUPLICATES | SPARSE_BY_COLUMN | SPARSE_RAW_INDICES,
                  SPARSE_SUM_DUPLICATES | SPARSE_RAW_INDICES);
    if (!layout.is_coo() && !layout.is_compressed())
      fail(SPARSE_ERROR_NOT_SUPPORTED, "only CSR, CSC and COO can be sorted, not ", name_of(layout.format));
    require(layout.is_coo() || (flags & SPARSE_BY_COLUMN) == 0, "SPARSE_BY_COLUMN is for COO, not ",
            name_of(layout.format));
    const sparse_type type = layout.offsets.wide ? SPARSE_I64 : SPARSE_I32;
    if (permutation != nullptr) require_index_type(type, "the permutation's type", layout.stored - 1);
    require_array(permutation, permutation != nullptr, type, "permutation");
    require(!a->overlaps({permutation, layout.stored * info(type).bytes}), "permutation overlaps an array of A");
    const IndexArray order{permutation, layout.offsets.wide};
    if ((flags & SPARSE_RAW_INDICES) != 0 && layout.is_coo()) return sort_any_indices(context, *a, flags, order);
    const Negative negative = (flags & SPARSE_RAW_INDICES) != 0 ? Negative::refused : Negative::dropped;
    const Profile profile =
        checked(context, {.matrix = a, .negative = negative, .finds_order = layout.is_compressed()});
    a->layout.resize(sort(context, profile, flags, order));
  });
}

sparse_status sparse_count_entries(sparse_handle handle, sparse_op op, sparse_matrix a, double threshold, void* counts,
                                   sparse_type count_type, int64_t* total) {
  return guard(__func__, handle, [&](Context& context) {
    require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op");
    require(!std::isnan(threshold), "threshold is NaN");
    const bool wide = require_index_type(count_type, "count_type", 0);
    require_array(counts, counts != nullptr, count_type, "counts");
    if (threshold >= 0) deref(a, "a").require_values("A");
    const Profile profile = checked(context, {.matrix = &deref(a, "a"), .negative = Negative::dropped});
    const Compressed kept =
        compress(context, profile.matrix(), {.threshold = threshold, .transposed = op != SPARSE_OP_NONE}, false);
    if (!wide && kept.pattern.nnz > INT32_MAX)
      require_index_type(count_type, "count_type", longest_row(context, kept.pattern));
    if (counts != nullptr) count_rows(context, kept.pattern, {counts, wide});
    if (total != nullptr) *total = kept.pattern.nnz;
  });
}

sparse_status sparse_pad_diagonal(sparse_handle handle, sparse_matrix a, const void* value) {
  return guard(__func__, handle, [&](Context& context) {
    const Layout& layout = deref(a, "a").layout;
    if (layout.format != Format::bsr) fail(SPARSE_ERROR_NOT_SUPPORTED, "A is ", name_of(layout.format), ", not BSR");
    require(layout.rows == layout.cols && layout.block_rows == layout.block_cols, "A and its blocks must be square");
    require_array(value, 1, a->type, "value");
    a->require_values("A");
    pad_diagonal(context, checked(context, {a}).matrix(), value);
  });
}

sparse_status sparse_sample(sparse_handle handle, sparse_dense a, int64_t lowest, int64_t highest, sparse_matrix b) {
  return guard(__func__, handle, [&](Context& context) {
    const sparse_dense_s& from = deref(a, "a");
    const Layout& layout = deref(b, "b").layout;
    require(lowest <= highest, "lowest is ", lowest, ", above highest, ", highest);
    const bool is_diagonal =
        lowest == 0 && highest == 0 && from.cols == 1 && from.rows == std::min(layout.rows, layout.cols);
    require(is_diagonal || (from.rows == layout.rows && from.cols == layout.cols), "A is ", from.rows, " x ", from.cols,
            ", B is ", layout.rows, " x ", layout.cols);
    if (from.count != 1 || layout.batch.count != 1)
      fail(SPARSE_ERROR_NOT_SUPPORTED, "this operation does not take batches");
    if (from.type != b->type)
      fail(SPARSE_ERROR_NOT_SUPPORTED, "A has ", info(from.type).name, " values and B ", info(b->type).name);
    b->require_values("B");
    require(!b->overlaps(from.extent()), "B overlaps A");
    if (should_check(context)) check_matrix(context, *b);
    with_types<kStorageTypes>(b->type, [&]<class Types>(Types) {
      sample(context, from.view(), {lowest, highest}, layout, static_cast<typename Types::Matrix*>(b->values));
    });
  });
}
