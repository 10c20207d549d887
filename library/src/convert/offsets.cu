// The C entries that go between offsets and the indices that they compress.
#include "core/entry.hpp"
#include "primitives/entry_loop.cuh"
#include "primitives/indices.hpp"
#include "sparse/convert.h"

using namespace sparse;

namespace {

/// The two arrays, checked. `columns` holds the indices.
CsrPattern arrays_of(int64_t lines, int64_t nnz, const void* offsets, const void* indices, sparse_type offset_type,
                     sparse_type index_type, sparse_base base) {
  require_size(lines, "lines");
  require_size(nnz, "nnz");
  require_enum(base, SPARSE_BASE_ONE, "base");
  require(lines > 0 || nnz == 0, "there are ", nnz, " entries, but no lines");
  const CsrPattern a{.rows = lines,
                     .nnz = nnz,
                     .offsets = {offsets, require_index_type(offset_type, "offset_type", nnz + base)},
                     .columns = {indices, require_index_type(index_type, "index_type", lines - 1 + base)},
                     .base = base};
  require_array(offsets, offsets != nullptr, offset_type, "offsets");
  require_array(indices, nnz, index_type, "indices");
  require(
      !Extent{offsets, (lines + 1) * a.offsets.element_bytes()}.overlaps({indices, nnz * a.columns.element_bytes()}),
      "offsets overlaps indices");
  return a;
}

void write_lines(const Queue& queue, const CsrPattern& a) {
  EntryLoop(queue, a).for_each([a] SPARSE_LAMBDA(int64_t line, int64_t k) { store(a.columns, k, line + a.base); });
}

}  // namespace

sparse_status sparse_indices_to_offsets(sparse_handle handle, int64_t lines, int64_t nnz, const void* indices,
                                        void* offsets, sparse_type offset_type, sparse_type index_type,
                                        sparse_base base) {
  return guard(__func__, handle, [&](Context& context) {
    const CsrPattern a = arrays_of(lines, nnz, offsets, indices, offset_type, index_type, base);
    require(offsets != nullptr, "offsets is null");
    write_offsets_of_rows(context, a.offsets, a.columns, nnz, lines, base);
  });
}

sparse_status sparse_offsets_to_indices(sparse_handle handle, int64_t lines, int64_t nnz, const void* offsets,
                                        void* indices, sparse_type offset_type, sparse_type index_type,
                                        sparse_base base) {
  return guard(__func__, handle, [&](Context& context) {
    const CsrPattern a = arrays_of(lines, nnz, offsets, indices, offset_type, index_type, base);
    require(offsets != nullptr || nnz == lines || nnz == 0, "offsets is null, but there are ", nnz, " entries in ",
            lines, " lines");
    offsets != nullptr ? write_lines(context, a) : copy_indices(context, a.columns, {}, nnz, base);
  });
}
