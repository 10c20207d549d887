// Reporting a bad pivot.
#pragma once

#include "core/number.cuh"
#include "scheduler/scheduled_plan.hpp"

namespace sparse {

SPARSE_DEVICE void report_pivot(const ScheduleView& schedule, int row, sparse_pivot_cause cause) {
  const uint64_t report = PivotReport{row, cause}.packed();
  if (report < atomic_load(&schedule.state->pivot)) atomic_min(&schedule.state->pivot, report);
}

}  // namespace sparse
