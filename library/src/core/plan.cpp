#include "core/plan.hpp"

#include "core/entry.hpp"
#include "core/handle.hpp"

using namespace sparse;

void sparse_plan_s::require_match(const Device& device, const sparse_matrix_s& a) const {
  const CsrPattern& given = a.pattern;
  require_of_plan(device.id == context.device.id, "device ", context.device.id);
  require_of_plan(given.rows == pattern.rows && given.cols == pattern.cols && given.nnz == pattern.nnz, "a ",
                  pattern.rows, " x ", pattern.cols, " matrix with ", pattern.nnz, " entries, not ", given.rows, " x ",
                  given.cols, " with ", given.nnz);
  require_of_plan(given.offsets == pattern.offsets, "another array of offsets");
  require_of_plan(given.columns == pattern.columns, "another array of columns");
  require_of_plan(given.base == pattern.base, "base ", pattern.base);
  require_of_plan(a.type == value_type, info(value_type).name, " values, not ", info(a.type).name);
}

sparse_status sparse_plan_destroy(sparse_plan plan) {
  return guard(__func__, [&] {
    if (plan == nullptr) return;
    // The streams that the plan was made and used on may be gone, so its memory cannot be released in their order.
    if (plan->context.bytes_held() > 0) wait_for_device(plan->context.device.id);
    plan->context.stream = nullptr;
    delete plan;
  });
}

sparse_status sparse_plan_get_bytes(sparse_plan plan, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes, "bytes") = deref(plan, "plan").context.bytes_held(); });
}

sparse_status sparse_plan_get_kernel(sparse_plan plan, const char** name) {
  return guard(__func__, [&] { deref(name, "name") = deref(plan, "plan").kernel.c_str(); });
}

sparse_status sparse_plan_update_values(sparse_handle handle, sparse_plan plan, sparse_matrix matrix) {
  return guard(__func__, [&] {
    const Context& context = context_of(handle);
    const sparse_matrix_s& a = deref(matrix, "matrix");
    deref(plan, "plan").require_match(context.device, a);
    plan->update_values(context, a.values);
  });
}
