// Greedy colouring in the order of the rows, which finds the two colours of a star stencil and the eight of a box.
#include "core/entry.hpp"
#include "layout/compress.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/entry_loop.cuh"
#include "scheduler/dependencies.hpp"
#include "sparse/incomplete.h"

using namespace sparse;

namespace {

/// Each entry goes to the lower triangle, where the later of its two rows sees it.
Labels color_rows(Context& context, const sparse_matrix_s& a) {
  const Compressed entries = compress(context, a, {.stored_only = true}, false);
  const CsrPattern& pattern = entries.pattern;
  const Buffer<int32_t> later(context, pattern.nnz);
  const Buffer<int32_t> earlier(context, pattern.nnz);
  EntryLoop(context, pattern)
      .for_each([=, high = later.data(), low = earlier.data()] SPARSE_LAMBDA(int64_t row, int64_t k) {
        high[k] = static_cast<int32_t>(std::max(row, column_of(pattern, k)));
        low[k] = static_cast<int32_t>(std::min(row, column_of(pattern, k)));
      });
  Layout folded{Format::coo, pattern.rows, pattern.rows, pattern.nnz};
  folded.row_indices = {later.data()};
  folded.indices = {earlier.data()};
  const Compressed lower = compress(context, {folded, nullptr, a.type}, {}, true);
  const Indices diagonal = find_diagonal(context, lower.pattern, false);
  return find_colors(context, {lower.pattern, diagonal.view(), false});
}

void write_order(Context& context, const Labels& colors, int64_t rows, IndexArray permutation, int base) {
  Buffer<int32_t> keys(context, rows);
  Buffer<int32_t> order(context, rows);
  copy_indices(context, {keys.data()}, {colors.of_row.data()}, rows);
  copy_indices(context, {order.data()}, {}, rows);
  sort_pairs(context, keys, order, bits_below(colors.count));
  copy_indices(context, permutation, {order.data()}, rows, base);
}

}  // namespace

sparse_status sparse_color(sparse_handle handle, sparse_matrix a, void* colors, void* permutation,
                           sparse_type index_type, int64_t* count) {
  return guard(__func__, handle, [&](Context& context) {
    const sparse_matrix_s& matrix = deref(a, "a");
    const int64_t rows = matrix.layout.rows;
    require_triangle_shape(matrix.layout);
    const bool wide = require_index_type(index_type, "index_type", rows);
    const Extent outputs[] = {{colors, rows * info(index_type).bytes}, {permutation, rows * info(index_type).bytes}};
    if (colors != nullptr) require_array(colors, rows, index_type, "colors");
    if (permutation != nullptr) require_array(permutation, rows, index_type, "permutation");
    require(!outputs[0].overlaps(outputs[1]), "colors overlaps permutation");
    require(!matrix.overlaps(outputs[0]) && !matrix.overlaps(outputs[1]), "a result overlaps A");
    require_not_capturing(context);

    const Labels labels = color_rows(context, check_matrix(context, matrix));
    if (permutation != nullptr) write_order(context, labels, rows, {permutation, wide}, matrix.layout.base);
    if (colors != nullptr) copy_indices(context, {colors, wide}, {labels.of_row.data()}, rows);
    if (count != nullptr) *count = labels.count;
  });
}
