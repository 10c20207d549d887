// The legacy routines that work on patterns, and so have no S, D, C or Z variant: sorts, transposition and *Nnz.
#include "translate/bounds.hpp"
#include "translate/legacy/common.hpp"

namespace compat {

int blocks_bytes(Context handle, int64_t rows, int block_rows) {
  require(rows >= 0 && block_rows > 0, "a size is out of range");
  return to_int(sum_buffer(handle, nullptr, (rows + block_rows - 1) / block_rows, 0, 0).bytes);
}

int read_nnz(const Call& call, const SparseMatrix& a) {
  const int64_t lines = a.format == CONSTANT(FORMAT_CSC) ? a.cols : a.rows / a.block.rows;
  return a.rows > 0 && a.cols > 0 ? call.read(&deref(static_cast<const int*>(a.offsets)) + lines) - a.base : 0;
}

SparseMatrix with_arrays_checked(Context handle, SparseMatrix a) {
  const Call call(handle);
  if (a.nnz == 0 && (a.indices == nullptr || a.values == nullptr) && !sparse::is_capturing(call.stream()))
    require(read_nnz(call, a) == 0, "a matrix has entries, but no array for them");
  return a;
}

void count_blocks(Context handle, SparseMatrix a, const SparseMatrix& c, int* total, void* buffer) {
  const Call call(handle, {buffer, static_cast<size_t>(blocks_bytes(handle, c.rows, static_cast<int>(c.block.rows)))});
  const bool waits = total != nullptr && !call.has_device_scalars();
  if (a.rows > 0 && (waits || (a.indices == nullptr && !sparse::is_capturing(call.stream())))) {
    if (a.nnz == 0) a.nnz = read_nnz(call, a);
    check(sparse_matrix_check(call, a.describe()));
  }
  TwoPhase::converting(a).count_in_stream(call, c, total);
}

}  // namespace compat

using namespace compat;

size_t csru2csrInfo::bytes(const SparseMatrix& a) { return bound::sort(a, a.rows) + a.nnz * bytes_of(a.type); }

void csru2csrInfo::sort(Context handle, const SparseMatrix& a, void* buffer) {
  const Call call(handle, {buffer, bytes(a)});
  const Matrix matrix = a.describe();
  if (count != a.nnz) permutation = allocate(call.stream(), a.nnz * sizeof(int), ReleaseAfterUse{});
  count = static_cast<int>(a.nnz);
  check(sparse_sort(call, matrix, SPARSE_RAW_INDICES, permutation.get()));
  permutation.get_deleter().lifetime.note_use(call.stream());
}

void csru2csrInfo::unsort(Context handle, const SparseMatrix& a, void* buffer) const {
  require(count == a.nnz, "the matrix was not sorted with this info");
  const Call call(handle);
  void* copy = Buffer{buffer, bytes(a)}.take(count * bytes_of(a.type));
  for (const auto& [type, array] : {std::pair(SPARSE_I32, a.indices), std::pair(a.type, a.values)}) {
    const Vector sorted = SparseVector{type, copy, permutation.get(), count, count}.describe();
    const Dense original = DenseMatrix{type, array, count}.describe();
    call.copy(copy, array, count * bytes_of(type));
    check(sparse_scatter(call, sorted, original));
  }
  permutation.get_deleter().lifetime.note_use(call.stream());
}

namespace {

/// A matrix whose values are the caller's permutation, so that sorting it permutes that too.
SparseMatrix to_sort(API(Format_t) format, int m, int n, int nnz, const int* major = nullptr,
                     const int* minor = nullptr, const int* permutation = nullptr,
                     sparse_base base = SPARSE_BASE_ZERO) {
  require(std::min({m, n, nnz}) >= 0, "a size is negative");
  const int64_t room = format == CONSTANT(FORMAT_COO) ? 1 : 0;  // coosort has no base argument, so allow either.
  return {format, SPARSE_I32, m + room, n + room, nnz, major, minor, permutation, base};
}

size_t sort_bytes(const SparseMatrix& a) {
  return bound::sort(a, a.format == CONSTANT(FORMAT_CSR)   ? a.rows
                        : a.format == CONSTANT(FORMAT_CSC) ? a.cols
                                                           : std::min(std::max(a.rows, a.cols), a.nnz));
}

void sort(Context handle, const SparseMatrix& a, void* buffer, uint32_t flags = 0) {
  check(sparse_sort(Call(handle, {buffer, sort_bytes(a)}), a.describe(), flags | SPARSE_RAW_INDICES, nullptr));
}

size_t transposition_bytes(int m, int n, int nnz) {
  return bound::transposition(to_sort(CONSTANT(FORMAT_CSR), m, n, nnz));
}

}  // namespace

Status API(CreateIdentityPermutation)(Context handle, int size, int* permutation) {
  return guard(__func__, [&] {
    check(sparse_offsets_to_indices(Call(handle), size, size, nullptr, permutation, SPARSE_I32, SPARSE_I32,
                                    SPARSE_BASE_ZERO));
  });
}

Status API(Xcoo2csr)(Context handle, const int* rows, int nnz, int m, int* offsets, Base base) {
  return guard(__func__, [&] {
    if (m != 0 || offsets != nullptr)
      check(sparse_indices_to_offsets(Call(handle), m, nnz, rows, offsets, SPARSE_I32, SPARSE_I32, kBase(base)));
  });
}

Status API(Xcsr2coo)(Context handle, const int* offsets, int nnz, int m, int* rows, Base base) {
  return guard(__func__, [&] {
    if (nnz != 0)
      check(
          sparse_offsets_to_indices(Call(handle), m, nnz, &deref(offsets), rows, SPARSE_I32, SPARSE_I32, kBase(base)));
  });
}

Status API(Xcoosort_bufferSizeExt)(Context, int m, int n, int nnz, const int*, const int*, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = sort_bytes(to_sort(CONSTANT(FORMAT_COO), m, n, nnz)); });
}
Status API(Xcsrsort_bufferSizeExt)(Context, int m, int n, int nnz, const int*, const int*, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = sort_bytes(to_sort(CONSTANT(FORMAT_CSR), m, n, nnz)); });
}
Status API(Xcscsort_bufferSizeExt)(Context, int m, int n, int nnz, const int*, const int*, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = sort_bytes(to_sort(CONSTANT(FORMAT_CSC), m, n, nnz)); });
}

Status API(XcoosortByRow)(Context handle, int m, int n, int nnz, int* rows, int* columns, int* permutation,
                          void* buffer) {
  return guard(__func__,
               [&] { sort(handle, to_sort(CONSTANT(FORMAT_COO), m, n, nnz, rows, columns, permutation), buffer); });
}

Status API(XcoosortByColumn)(Context handle, int m, int n, int nnz, int* rows, int* columns, int* permutation,
                             void* buffer) {
  return guard(__func__, [&] {
    sort(handle, to_sort(CONSTANT(FORMAT_COO), m, n, nnz, rows, columns, permutation), buffer, SPARSE_BY_COLUMN);
  });
}

Status API(Xcsrsort)(Context handle, int m, int n, int nnz, MatDescr descriptor, const int* offsets, int* columns,
                     int* permutation, void* buffer) {
  return guard(__func__, [&] {
    sort(handle, to_sort(CONSTANT(FORMAT_CSR), m, n, nnz, offsets, columns, permutation, deref(descriptor).base),
         buffer);
  });
}

Status API(Xcscsort)(Context handle, int m, int n, int nnz, MatDescr descriptor, const int* offsets, int* rows,
                     int* permutation, void* buffer) {
  return guard(__func__, [&] {
    sort(handle, to_sort(CONSTANT(FORMAT_CSC), m, n, nnz, offsets, rows, permutation, deref(descriptor).base), buffer);
  });
}

Status API(Csr2cscEx2_bufferSize)(Context, int m, int n, int nnz, const void*, const int*, const int*, void*, int*,
                                  int*, DataType, Action, Base, API(Csr2CscAlg_t), size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = transposition_bytes(m, n, nnz); });
}

Status API(Csr2cscEx2)(Context handle, int m, int n, int nnz, const void* values, const int* offsets,
                       const int* columns, void* to_values, int* to_offsets, int* to_rows, DataType value_type,
                       Action action, Base base, API(Csr2CscAlg_t), void* buffer) {
  return guard(__func__, [&] {
    // Values are only moved, so a pair of 16-bit floats, which both vendors number 6 or 15, can go as one word.
    const int number = number_of(value_type);
    const sparse_type type = number == 6 || number == 15 ? SPARSE_I32 : kValueType(value_type);
    const SparseMatrix from{CONSTANT(FORMAT_CSR), type, m, n, nnz, offsets, columns, values, kBase(base)};
    const SparseMatrix to{CONSTANT(FORMAT_CSC), type, m, n, nnz, to_offsets, to_rows, to_values, kBase(base)};
    check(sparse_convert(Call(handle, {buffer, transposition_bytes(m, n, nnz)}), SPARSE_OP_NONE, from.describe(),
                         to.describe(), action == CONSTANT(ACTION_SYMBOLIC) ? SPARSE_PATTERN_ONLY : 0, nullptr));
  });
}

Status API(Xcsrgeam2Nnz)(Context handle, int m, int n, MatDescr of_a, int nnz_a, const int* offsets_a,
                         const int* columns_a, MatDescr of_b, int nnz_b, const int* offsets_b, const int* columns_b,
                         MatDescr of_c, int* offsets_c, int* total, void* buffer) {
  return guard(__func__, [&] {
    const SparseMatrix a = general(csr(m, n, nnz_a, of_a, pattern(offsets_a, columns_a)), of_a);
    const SparseMatrix b = general(csr(m, n, nnz_b, of_b, pattern(offsets_b, columns_b)), of_b);
    SparseMatrix c = csr(m, n, 0, of_c, pattern(offsets_c));
    const Buffer room = sum_buffer(handle, buffer, m, nnz_a, nnz_b);
    if (const Call call(handle, room); total == nullptr || call.has_device_scalars())
      return TwoPhase::adding(SPARSE_OP_NONE, SPARSE_OP_NONE, nullptr, a, nullptr, b).count_in_stream(call, c, total);
    // No plan is kept, since the patterns may change before csrgeam2.
    count_sum(handle, SPARSE_OP_NONE, SPARSE_OP_NONE, a, b, c, room);
    *total = to_int(c.nnz);
  });
}

Status API(Xcsr2gebsrNnz)(Context handle, Direction direction, int m, int n, MatDescr of_a, const int* offsets,
                          const int* columns, MatDescr of_c, int* offsets_c, int block_rows, int block_cols, int* total,
                          void* buffer) {
  return guard(__func__, [&] {
    const SparseMatrix a = csr(m, n, 0, of_a, pattern(offsets, columns));
    count_blocks(handle, a, bsr_like(a, direction, of_c, pattern(offsets_c), block_rows, block_cols), total, buffer);
  });
}

Status API(Xcsr2bsrNnz)(Context handle, Direction direction, int m, int n, MatDescr of_a, const int* offsets,
                        const int* columns, int side, MatDescr of_c, int* offsets_c, int* total) {
  return API(Xcsr2gebsrNnz)(handle, direction, m, n, of_a, offsets, columns, of_c, offsets_c, side, side, total,
                            nullptr);
}

Status API(Xgebsr2gebsrNnz)(Context handle, Direction direction, int mb, int nb, int blocks, MatDescr of_a,
                            const int* offsets, const int* columns, int rows_a, int cols_a, MatDescr of_c,
                            int* offsets_c, int rows_c, int cols_c, int* total, void* buffer) {
  return guard(__func__, [&] {
    const SparseMatrix a = bsr(direction, mb, nb, blocks, of_a, pattern(offsets, columns), rows_a, cols_a);
    count_blocks(handle, a, bsr_like(a, direction, of_c, pattern(offsets_c), rows_c, cols_c), total, buffer);
  });
}
