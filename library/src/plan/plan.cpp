#include "plan/plan.hpp"

using namespace sparse;

sparse_plan sparse::deliver(std::unique_ptr<sparse_plan_s> plan, const Hints& hints) {
  hints.require_room(plan->context.bytes_held());
  plan->note_made();
  return plan.release();
}

sparse_status sparse_plan_destroy(sparse_plan plan) {
  return guard(__func__, [&] { MemoryOwner::destroy(plan); });
}

sparse_status sparse_plan_destroy_in_stream(sparse_handle handle, sparse_plan plan) {
  return guard(__func__, handle, [&](Context& context) {
    if (plan == nullptr) return;
    plan->require_device(context.device);
    MemoryOwner::destroy_in(context.stream, plan);
  });
}

sparse_status sparse_plan_get_bytes(sparse_plan plan, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes, "bytes") = deref(plan, "plan").context.bytes_held(); });
}

sparse_status sparse_plan_get_kernel(sparse_plan plan, const char** name) {
  return guard(__func__, [&] { deref(name, "name") = deref(plan, "plan").kernel.c_str(); });
}

sparse_status sparse_plan_update_values(sparse_handle handle, sparse_plan plan, sparse_matrix matrix) {
  return guard(__func__, handle, plan, [&](Context& context) {
    const sparse_matrix_s& a = deref(matrix, "matrix");
    deref(plan, "plan").require_device(context.device);
    if (const auto* of_one = dynamic_cast<const MatrixPlan*>(plan))
      plan->key.require_match(of_one->key_for(context.device, a));
    a.require_values("matrix");
    plan->update_values(context, a);
  });
}
