// Conversions to and from dense matrices. Blocked ELL's pattern is the caller's choice, so only its values are filled.
#include "translate/two_phase.hpp"

using namespace compat;

namespace {

/// Room for a bit mask of the nonzeros and its prefix sums, which DenseToSparse needs with or without a plan.
size_t from_dense_bytes(Context handle, const DenseMatrix& a) {
  SparseMatrix widest{CONSTANT(FORMAT_CSR), a.type, a.rows, a.cols, 0, nullptr, nullptr, nullptr};
  widest.offset_type = widest.index_type = SPARSE_I64;
  return TwoPhase::converting(Placeholders()(a)).measure(handle, widest);
}

}  // namespace

Status API(SparseToDense_bufferSize)(API(Handle_t), API(ConstSpMatDescr_t), API(DnMatDescr_t), API(SparseToDenseAlg_t),
                                     size_t* bytes) {
  return min_buffer_size(__func__, bytes);
}

/// sparse_convert's default path checks the indices and writes each element once, but it waits and may allocate. So it
/// is used only for many entries, if the stream is idle and there is memory.
Status API(SparseToDense)(API(Handle_t) handle, API(ConstSpMatDescr_t) a, API(DnMatDescr_t) b, API(SparseToDenseAlg_t),
                          void*) {
  return guard(__func__, [&] {
    const Call call(handle);
    const auto convert = [&, from = deref(a).describe(), to = deref(b).describe_matrix()](uint32_t flags) {
      return sparse_convert(call, SPARSE_OP_NONE, from, to, flags, nullptr);
    };
    constexpr int64_t kManyEntries = 1 << 21;
    if (a->value_count() < kManyEntries || !sparse::is_idle(call.stream()) ||
        !succeeds_unless(SPARSE_ERROR_OUT_OF_MEMORY, convert(0)))
      check(convert(SPARSE_NO_WAIT));
  });
}

Status API(DenseToSparse_bufferSize)(API(Handle_t) handle, API(ConstDnMatDescr_t) a, API(SpMatDescr_t),
                                     API(DenseToSparseAlg_t), size_t* bytes) {
  return guard(__func__, [&] { deref(bytes) = from_dense_bytes(handle, deref(a)); });
}

Status API(DenseToSparse_analysis)(API(Handle_t) handle, API(ConstDnMatDescr_t) a, API(SpMatDescr_t) b,
                                   API(DenseToSparseAlg_t), void* buffer) {
  return guard(__func__, [&] {
    if (deref(b).format == CONSTANT(FORMAT_BLOCKED_ELL)) return;
    // A plan saves reading the matrix twice, but waits once more.
    constexpr size_t kFewBytes = 48 << 20;
    const size_t bytes = deref(a).span_bytes();
    const bool is_compressed = b->format == CONSTANT(FORMAT_CSR) || b->format == CONSTANT(FORMAT_CSC);
    if (bytes == 0 || bytes >= kFewBytes || !is_compressed || b->offsets == nullptr)
      return a->analysis.keep(buffer,
                              TwoPhase::converting(*a).count(Call(handle, {buffer, from_dense_bytes(handle, *a)}), *b));
    a->analysis.keep(buffer, {});
    TwoPhase::converting(*a).count_unchecked(Call(handle, Buffer::as_measured(buffer)), *b);
  });
}

Status API(DenseToSparse_convert)(API(Handle_t) handle, API(ConstDnMatDescr_t) a, API(SpMatDescr_t) b,
                                  API(DenseToSparseAlg_t), void* buffer) {
  return guard(__func__, [&] {
    if (deref(b).format == CONSTANT(FORMAT_BLOCKED_ELL))
      return check(sparse_sample(Call(handle), deref(a).describe(), INT64_MIN, INT64_MAX, b->describe()));
    const Call call(handle, {buffer, from_dense_bytes(handle, deref(a))});
    TwoPhase::converting(*a).fill(call, *b, a->analysis.plan_for(call.stream(), buffer).get());
  });
}
