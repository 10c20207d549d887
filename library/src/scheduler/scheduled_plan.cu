#include "scheduler/scheduled_plan.hpp"

#include "primitives/for_each.cuh"
#include "scheduler/scheduler.cuh"

using namespace sparse;

void sparse::report_missing_pivots(const Queue& queue, const Schedule& schedule, const Triangle& triangle) {
  for_each(queue, triangle.a.rows, [view = schedule.view(), diagonal = triangle.diagonal] SPARSE_LAMBDA(int64_t row) {
    if (load(diagonal, row) < 0) report_pivot(view, static_cast<int>(row), SPARSE_PIVOT_MISSING);
  });
}

sparse_status sparse_plan_get_pivot(sparse_handle handle, sparse_plan plan, int64_t* row, sparse_pivot_cause* cause) {
  return guard(__func__, handle, [&](Context& context) {
    const auto& planned = plan_cast<ScheduledPlan>(deref(plan, "plan"));
    int64_t& first = deref(row, "row");
    planned.require_device(context.device);
    require_not_capturing(context);
    const uint64_t packed = planned.schedule().read_state(context).pivot;
    const bool found = packed != UINT64_MAX;
    const Layout& a = planned.layout;
    first = found ? static_cast<int64_t>(packed >> PivotReport::kCauseBits) / a.block_rows + a.base : -1;
    if (cause != nullptr) *cause = static_cast<sparse_pivot_cause>(found ? packed % (1 << PivotReport::kCauseBits) : 0);
  });
}

sparse_status sparse_plan_move_to_copy(sparse_handle handle, sparse_plan plan, sparse_matrix a) {
  return guard(__func__, handle, [&](Context& context) {
    auto& planned = plan_cast<ScheduledPlan>(deref(plan, "plan"));
    const sparse_matrix_s& copy = deref(a, "a");
    const auto with_arrays_of = [](const Layout& source, Layout layout) {
      layout.offsets.data = source.offsets.data;
      layout.row_indices.data = source.row_indices.data;
      layout.indices.data = source.indices.data;
      return layout;
    };
    sparse_matrix_s original = copy;
    original.layout = with_arrays_of(planned.layout, copy.layout);
    planned.key.require_match(planned.key_for(context.device, original));
    planned.follow_copy(copy.layout);
    planned.layout = with_arrays_of(copy.layout, planned.layout);
    planned.key.overwrite(planned.key_for(context.device, copy));
  });
}
