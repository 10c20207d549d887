// Validation of a matrix's offsets and indices.
#include "primitives/check.hpp"

#include "core/entry.hpp"
#include "core/handle.hpp"
#include "core/views.cuh"
#include "primitives/for_each.cuh"

namespace sparse {
namespace {

int64_t read(const Context& context, IndexArray array, int64_t i) {
  const auto element = [&]<class T>(T value) {
    copy_to_host(context.stream, &value, static_cast<const T*>(array.data) + i, sizeof(T));
    return value;
  };
  return array.wide ? element(int64_t{}) : element(int32_t{});
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(SPARSE_ERROR_INVALID_MATRIX, parts...);
}

void check_offsets(Context& context, const CsrPattern& a) {
  const int64_t last = a.nnz + a.base;
  const int64_t bad = find_first(context, a.rows + 1, [=] SPARSE_LAMBDA(int64_t i) {
    const int64_t offset = load(a.offsets, i);
    if (i == 0) return offset != a.base;
    return offset < load(a.offsets, i - 1) || offset > last || (i == a.rows && offset != last);
  });
  if (bad > a.rows) return;
  const int64_t offset = read(context, a.offsets, bad);
  if (bad == 0) refuse("offsets[0] is ", offset, ", not the base, ", a.base);
  const int64_t before = read(context, a.offsets, bad - 1);
  if (offset < before) refuse("offsets[", bad, "] is ", offset, ", less than the ", before, " before it");
  refuse("offsets[", bad, "] is ", offset, ", but the offsets must end at nnz + base, ", last);
}

void check_columns(Context& context, const CsrPattern& a) {
  const int64_t bad = find_first(context, a.nnz, [=] SPARSE_LAMBDA(int64_t k) {
    const int64_t column = load(a.columns, k);
    return column < a.base || column >= a.cols + a.base;
  });
  if (bad == a.nnz) return;
  const int64_t row = find_first(context, a.rows, [=] SPARSE_LAMBDA(int64_t i) { return row_begin(a, i + 1) > bad; });
  refuse("columns[", bad, "], in row ", row + a.base, ", is ", read(context, a.columns, bad), ", outside ", a.base,
         " to ", a.cols - 1 + a.base);
}

}  // namespace

void check_pattern(Context& context, const CsrPattern& a) {
  if (a.offsets.data == nullptr) return;
  check_offsets(context, a);
  check_columns(context, a);
}

void check_pattern_if_asked(Context& context, const CsrPattern& a) {
  if (checking_enabled() && !is_capturing(context.stream)) check_pattern(context, a);
}

}  // namespace sparse

sparse_status sparse_matrix_check(sparse_handle handle, sparse_matrix matrix) {
  using namespace sparse;
  return guard(__func__, [&] {
    Context& context = context_of(handle);
    const CsrPattern& a = deref(matrix, "matrix").pattern;
    require_not_capturing(context);
    check_pattern(context, a);
  });
}
