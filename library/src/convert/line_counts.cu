// The C entry that counts the entries of each row where they lie.
#include <cmath>

#include "core/entry.hpp"
#include "layout/magnitude.cuh"
#include "primitives/lanes.cuh"
#include "sparse/convert.h"

using namespace sparse;

namespace {

/// Each row is shared among `parts` threads. Those that are neighbours read neighbouring values.
struct RowCountKernel {
  static constexpr int kThreads = 256;

  CsrPattern a;  ///< For a dense matrix, only its shape.
  DenseLayout dense;
  const void* values;
  sparse_type type;
  double threshold;
  int64_t parts;
  IndexArray counts;
  IndexArray total;

  static SPARSE_DEVICE void add(IndexArray array, int64_t i, int64_t count) {
    void* to = const_cast<void*>(array.data);
    if (to == nullptr || count == 0) return;
    array.wide ? void(atomic_add<uint64_t>(static_cast<uint64_t*>(to) + i, count))
               : void(atomic_add(static_cast<int32_t*>(to) + i, static_cast<int32_t>(count)));
  }

  SPARSE_DEVICE int64_t count_part(int64_t row, int64_t part) const {
    const bool is_dense = a.offsets.data == nullptr;
    const int64_t first = is_dense ? row * dense.row_stride : row_begin(a, row);
    const int64_t length = is_dense ? dense.cols : row_begin(a, row + 1) - first;
    if (threshold < 0) return length;
    int64_t count = 0;
    for (int64_t j = part; j < length; j += parts)
      count += survives(magnitude_at(values, type, first + (is_dense ? j * dense.column_stride : j)), threshold);
    return count;
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t t = block * kThreads + thread_index();
    const bool along_rows = dense.has_consecutive_rows();
    const int64_t row = along_rows ? t / parts : t % a.rows;
    int64_t count = t < a.rows * parts ? count_part(row, along_rows ? t % parts : t / a.rows) : 0;
    add(counts, row, count);
    count = group_sum(count, wave_size());
    if (lane_index() == 0) add(total, 0, count);
  }
};

void require_countable_rows(const Layout& a, bool transposed) {
  const bool has_rows = a.format == Format::dense || a.format == (transposed ? Format::csc : Format::csr);
  if (a.structure != SPARSE_GENERAL || a.batch.count != 1 || !has_rows)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "op(A) must be one general matrix, either dense or CSR as it is stored");
}

}  // namespace

sparse_status sparse_count_stored(sparse_handle handle, sparse_op op, sparse_matrix a, double threshold, void* counts,
                                  sparse_type count_type, void* total) {
  return guard(__func__, handle, [&](Context& context) {
    const Layout& layout = deref(a, "a").layout;
    require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op");
    require(!std::isnan(threshold), "threshold is NaN");
    const bool wide = require_index_type(count_type, "count_type", 0);
    require_array(counts, counts != nullptr, count_type, "counts");
    require_array(total, total != nullptr, count_type, "total");
    const bool is_dense = layout.format == Format::dense;
    const bool transposed = op != SPARSE_OP_NONE;
    require_countable_rows(layout, transposed);
    if (threshold >= 0) a->require_values("A");
    const DenseLayout dense = is_dense ? sparse_dense_s::of(layout).view().transposed(transposed) : DenseView{};
    const CsrPattern rows = is_dense ? CsrPattern{.rows = dense.rows} : layout.lines();
    const int64_t parts = threshold < 0 ? 1 : is_dense ? std::clamp<int64_t>(dense.cols / 32, 1, 256) : 8;
    const int bytes = info(count_type).bytes;
    const bool to_host = total != nullptr && context.scalar_mode == SPARSE_SCALARS_HOST;
    if (to_host) require_not_capturing(context);
    if (!context.runs()) return;
    const Bytes own_total(context, to_host ? bytes : 0);
    void* sum = to_host ? own_total.data() : total;
    fill_bytes(context.stream, counts, 0, counts ? rows.rows * bytes : 0);
    fill_bytes(context.stream, sum, 0, sum ? bytes : 0);
    launch(context, ceil_div(rows.rows * parts, RowCountKernel::kThreads), 0,
           RowCountKernel{rows, dense, a->values, a->type, threshold, parts, {counts, wide}, {sum, wide}});
    if (to_host) copy_to_host(context.stream, total, sum, bytes);
  });
}
