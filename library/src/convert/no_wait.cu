#include "convert/conversion.hpp"

#include "layout/exact_add.cuh"
#include "layout/magnitude.cuh"
#include "layout/result.hpp"
#include "primitives/entry_loop.cuh"
#include "primitives/select.cuh"

namespace sparse {
namespace {

template <class T>
void add_to_dense(const Queue& queue, const Layout& a, const T* values, const Layout& b, T* dense) {
  const int64_t length = b.order == SPARSE_ORDER_ROW ? b.cols : b.rows;
  const int64_t ld = b.width;
  if (ld == length && queue.runs()) {
    fill_bytes(queue.stream, dense, 0, b.slots() * sizeof(T));
  } else {
    for_each(queue, b.slots(), [=] SPARSE_LAMBDA(int64_t i) { dense[i + divide(i, length) * (ld - length)] = T{}; });
  }
  const DenseLayout to =
      sparse_dense_s::of(b).view().transposed(a.format == Format::csc && a.structure == SPARSE_GENERAL);
  if (a.is_compressed() && a.structure == SPARSE_GENERAL) {
    return EntryLoop(queue, a.lines()).for_each([=, lines = a.lines()] SPARSE_LAMBDA(int64_t line, int64_t k) {
      const int64_t index = column_of(lines, k);
      if (index >= 0 && index < lines.cols) add_exactly(dense + to.place(0, line, index), values[k]);
    });
  }
  for_each(queue, possible_entries(a), [=] SPARSE_LAMBDA(int64_t t) {
    const Entry e = possible_entry(a, t, kIsComplex<T>);
    if (e.exists()) add_exactly(dense + to.place(0, e.row, e.column), value_at(values, e.source));
  });
}

template <class T>
void prune_rows(Context& context, const CsrPattern& a, const T* values, double threshold, const CsrPattern& b,
                T* kept_values) {
  const Selected kept(context, a.nnz, [=] SPARSE_LAMBDA(int64_t k) {
    return k < row_begin(a, a.rows) && column_of(a, k) >= 0 && survives(magnitude(values[k]), threshold);
  });
  for_each(context, b.offsets.data ? a.rows + 1 : 0, [=, bits = kept.bits()] SPARSE_LAMBDA(int64_t row) {
    store(b.offsets, row, (a.nnz > 0 ? bits.rank(row_begin(a, row)) : 0) + b.base);
  });
  if (kept_values == nullptr) return;
  kept.for_each(context, [=] SPARSE_LAMBDA(int64_t place, int64_t k) {
    store(b.columns, place, column_of(a, k) + b.base);
    kept_values[place] = values[k];
  });
}

/// Every element of a block is an entry, so each one's place follows from the offsets of the blocks. A thread takes a
/// column of a block. Only the device knows how many blocks there are, so a fixed number of threads take them in turn.
template <class T>
void expand_blocks(const Queue& queue, const BlockRows& a, const CsrPattern& b, T* values) {
  constexpr int kThreadsForRow = 64;
  const int64_t threads = std::min<int64_t>(b.rows * (values ? kThreadsForRow : 1),
                                            queue.device.multiprocessors * queue.device.threads_per_multiprocessor);
  for_each(queue, threads, [=] SPARSE_LAMBDA(int64_t thread) {
    const auto start_of = [&](int64_t line, int64_t i) {
      return (row_begin(a.pattern, line) * (a.rows - i) + row_begin(a.pattern, line + 1) * i) * a.cols;
    };
    if (thread == 0) store(b.offsets, 0, b.base);
    for (int64_t row = thread; row < b.rows; row += threads) {
      const int64_t line = divide(row, a.rows);
      store(b.offsets, row + 1, start_of(line, row - line * a.rows + 1) + b.base);
    }
    const int64_t columns = values ? row_begin(a.pattern, a.pattern.rows) * a.cols : 0;
    for (int64_t t = thread; t < columns; t += threads) {
      const int64_t block = divide(t, a.cols);
      const auto j = static_cast<int>(t - block * a.cols);
      const int64_t column = column_of(a.pattern, block) * a.cols + j + b.base;
      const int64_t line = line_of(a.pattern, block);
      const int64_t length = start_of(line, 1) - start_of(line, 0);
      int64_t place = start_of(line, 0) + t - row_begin(a.pattern, line) * a.cols;
      for (int i = 0; i < a.rows; ++i, place += length) {
        store(b.columns, place, column);
        store(values + place, load(static_cast<const T*>(a.values) + a.place(block, i, j)));
      }
    }
  });
}

}  // namespace

void convert_without_waiting(Context& context, const sparse_matrix_s& a, const Request& request,
                             const Selection& selection, const sparse_matrix_s& b, const Parts& parts) {
  const Layout& from = a.layout;
  const Layout& to = b.layout;
  const bool prunes = request.kind == Request::Kind::prune;
  const auto require_supported = [&](bool is_supported) {
    if (!is_supported)
      fail(SPARSE_ERROR_NOT_SUPPORTED, "SPARSE_NO_WAIT does not cover this conversion of ", name_of(from.format),
           " to ", name_of(to.format));
  };
  require_supported(request.op == SPARSE_OP_NONE && request.mode == SPARSE_PRUNE_THRESHOLD && request.flags == 0 &&
                    parts.offsets && parts.columns == parts.values && to.structure == SPARSE_GENERAL);
  require(to.has_offsets() ? to.offsets.data != nullptr || (parts.values && to.rows == 0) : parts.values,
          "B has no offsets");
  const auto with_values = [&](auto visit) {
    with_types<kStorageTypes>(a.type, [&]<class Types>(Types) {
      using T = typename Types::Matrix;
      visit(static_cast<const T*>(a.values), parts.values ? static_cast<T*>(b.values) : nullptr);
    });
  };
  if (to.format == Format::dense) {
    require_supported(!prunes && from.format != Format::dense);
    a.require_values("A");
    require(!a.overlaps(b.extents()[3]), "B overlaps A");
    return with_values([&](auto* values, auto* dense) { add_to_dense(context, from, values, to, dense); });
  }
  require_supported(from.structure == SPARSE_GENERAL);
  if (from.format == Format::dense) {
    require_supported(to.is_compressed() || to.format == Format::coo);
    const bool by_column = to.format == Format::csc;
    const auto result = parts.values ? DenseEntries::Result::in(to, by_column, b.values, false)
                                     : DenseEntries::Result{.offsets = to.offsets, .base = to.base};
    return DenseEntries(context, a, selection.threshold, by_column).write(context, a.values, result);
  }
  if (prunes) {
    require_supported(from.format == Format::csr && to.format == Format::csr);
    return with_values(
        [&](auto* values, auto* kept) { prune_rows(context, from.lines(), values, request.amount, to.lines(), kept); });
  }
  require_supported(from.format == Format::csr || from.format == Format::bsr);
  if (to.format == Format::bsr) return unite_lines(context, {&a, nullptr}, {}, b, parts.values);
  require(from.offsets.data != nullptr || from.rows == 0, "A has no offsets");
  require_supported(to.format == Format::csr && from.rows % from.block_rows == 0 && from.cols % from.block_cols == 0);
  if (to.rows == 0 && to.offsets.data) copy_indices(context, to.offsets, {}, 1, to.base);
  with_values([&](auto*, auto* values) { expand_blocks(context, block_rows_of(a), to.lines(), values); });
}

}  // namespace sparse
