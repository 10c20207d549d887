#include "core/plan.hpp"

#include "core/entry.hpp"
#include "core/handle.hpp"

using namespace sparse;

void sparse_plan_s::release_in(Stream stream) {
  context.stream = stream;
  if (delegate) delegate->context.stream = stream;
}

void sparse_plan_s::require_device(const Device& device) const {
  require_of_plan(device.id == context.device.id, "device ", context.device.id);
}

void MatrixPlan::require_matrix(const Device& device, const sparse_matrix_s& a) const {
  const Layout& given = a.layout;
  require_device(device);
  require_of_plan(given.format == layout.format, name_of(layout.format), ", not ", name_of(given.format));
  require_of_plan(given.rows == layout.rows && given.cols == layout.cols && given.stored == layout.stored, "a ",
                  layout.rows, " x ", layout.cols, " matrix with ", layout.stored, " entries, not ", given.rows, " x ",
                  given.cols, " with ", given.stored);
  require_of_plan(given.offsets == layout.offsets, "another array of offsets");
  require_of_plan(given.indices == layout.indices && given.row_indices == layout.row_indices,
                  "another array of indices");
  require_of_plan(given.base == layout.base, "base ", layout.base);
  require_of_plan(given == layout, "another block shape, width, structure or batch");
  require_of_plan(a.type == value_type, info(value_type).name, " values, not ", info(a.type).name);
}

sparse_status sparse_plan_destroy(sparse_plan plan) {
  return guard(__func__, [&] {
    if (plan == nullptr) return;
    // The streams that the plan was made and used on may be gone, so its memory cannot be released in their order.
    if (plan->bytes() > 0) wait_for_device(plan->context.device.id);
    plan->release_in(nullptr);
    delete plan;
  });
}

sparse_status sparse_plan_destroy_in_stream(sparse_handle handle, sparse_plan plan) {
  return guard(__func__, [&] {
    const Context& context = context_of(handle);
    if (plan == nullptr) return;
    plan->require_device(context.device);
    plan->release_in(context.stream);
    delete plan;
  });
}

sparse_status sparse_plan_get_bytes(sparse_plan plan, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes, "bytes") = deref(plan, "plan").bytes(); });
}

sparse_status sparse_plan_get_kernel(sparse_plan plan, const char** name) {
  return guard(__func__, [&] { deref(name, "name") = deref(plan, "plan").kernel.c_str(); });
}

sparse_status sparse_plan_update_values(sparse_handle handle, sparse_plan plan, sparse_matrix matrix) {
  return guard(__func__, [&] {
    const Context& context = context_of(handle);
    const sparse_matrix_s& a = deref(matrix, "matrix");
    const auto& planned = plan_cast<MatrixPlan>(deref(plan, "plan"));
    planned.require_matrix(context.device, a);
    a.require_values("matrix");
    planned.update_values(context, a.values);
  });
}
