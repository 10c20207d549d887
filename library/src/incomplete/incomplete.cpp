// The incomplete factorisations' C entries.
#include "sparse/incomplete.h"

#include "incomplete/analysis.hpp"
#include "scheduler/scheduled_plan.hpp"

using namespace sparse;
using namespace sparse::incomplete;

namespace {

/// The only one, so there is no table of candidates.
constexpr const char* kKernel = "level-chunks";

const sparse_matrix_s& checked(sparse_matrix matrix, Method method) {
  const sparse_matrix_s& a = deref(matrix, "a");
  require_triangle_shape(a.layout);
  find_types(kUniformTypes, uniform(a.type));
  const sparse_structure structure = a.layout.structure;
  if (structure == SPARSE_GENERAL) return a;
  if (method == Method::ilu0)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "ILU0 needs both triangles, so A must be marked general");
  if (a.layout.fill == SPARSE_UPPER) fail(SPARSE_ERROR_NOT_SUPPORTED, "IC0 needs the lower triangle, not the upper");
  if (structure == SPARSE_UNIT_TRIANGULAR) fail(SPARSE_ERROR_NOT_SUPPORTED, "IC0 needs a diagonal that is stored");
  if (structure == SPARSE_SYMMETRIC && info(a.type).complex)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "IC0 needs a Hermitian matrix, not a complex symmetric one");
  return a;
}

PlanKey key_of(const Device& device, const sparse_matrix_s& a, Method method) {
  return PlanKey(method == Method::ilu0 ? "ilu0" : "ic0", device).matrix("A", a);
}

struct Plan final : ScheduledPlan {
  Plan(const Context& made_in, const sparse_matrix_s& a, Method method)
      : ScheduledPlan(made_in, key_of(made_in.device, a, method), a.layout), analysis(context, a, method) {
    kernel = kKernel;
    analysis.factor(context.only_loading(), a.values, {});
    wait_for(context.stream);
  }

  const Schedule& schedule() const override { return analysis.schedule(); }
  const Labels* levels() const override { return &analysis.levels(); }
  void follow_copy(const Layout& copy) override { analysis.follow_copy(layout, copy); }

  Analysis analysis;
};

sparse_plan make_plan(Context& context, sparse_matrix matrix, Method method) {
  const sparse_matrix_s& a = checked(matrix, method);
  return deliver(std::make_unique<Plan>(context, check_matrix(context, a), method), a.hints);
}

void factor(Context& context, sparse_matrix matrix, Method method, const sparse_ilu0_options& options, sparse_plan plan,
            DeviceBoost boost = {}) {
  const sparse_matrix_s& a = checked(matrix, method);
  require(options.tolerance >= 0, "tolerance is ", options.tolerance, ", but must be 0 or more");
  require_enum(options.boost, SPARSE_BOOST_MAGNITUDE, "boost");
  if (options.boost != SPARSE_BOOST_NONE) {
    require(options.boost_tolerance >= 0, "boost_tolerance is ", options.boost_tolerance, ", but must be 0 or more");
    require(options.boost_value[1] == 0 || info(a.type).complex, "boost_value is complex, but A is real");
  }
  a.require_values("A");
  const auto extents = a.extents();
  for (int i = 0; i < 3; ++i) require(!extents[3].overlaps(extents[i]), "A's values overlap its pattern");
  if (plan == nullptr) require_not_capturing(context);
  if (plan != nullptr && should_check(context)) check_matrix(context, a);
  const auto run = [&](const Analysis& analysis) {
    log("  ", name_of(a.layout.format), ' ', a.layout.rows, " rows, ", a.layout.stored, " entries, ", info(a.type).name,
        ": ", kKernel);
    analysis.factor(context, a.values, options, boost);
  };
  if (plan == nullptr) return run(Analysis(context, check_matrix(context, a), method));
  run(plan_for<Plan>(*plan, key_of(context.device, a, method)).analysis);
}

}  // namespace

sparse_status sparse_ilu0_plan(sparse_handle handle, sparse_matrix a, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) { return make_plan(context, a, Method::ilu0); });
}

sparse_status sparse_ilu0(sparse_handle handle, sparse_matrix a, const sparse_ilu0_options* options, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    factor(context, a, Method::ilu0, options ? *options : sparse_ilu0_options{}, plan);
  });
}

sparse_status sparse_ilu0_device_boost(sparse_handle handle, sparse_matrix a, const double* boost_tolerance,
                                       const void* boost_value, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    require_array(boost_tolerance, 1, SPARSE_F64, "boost_tolerance");
    require_array(boost_value, 1, deref(a, "a").type, "boost_value");
    factor(context, a, Method::ilu0, {0, SPARSE_BOOST_VALUE, 0, {}}, plan, {boost_tolerance, boost_value});
  });
}

sparse_status sparse_ic0_plan(sparse_handle handle, sparse_matrix a, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan, [&](Context& context) { return make_plan(context, a, Method::ic0); });
}

sparse_status sparse_ic0(sparse_handle handle, sparse_matrix a, double tolerance, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    factor(context, a, Method::ic0, {tolerance, SPARSE_BOOST_NONE, 0, {}}, plan);
  });
}

sparse_status sparse_ic0_by_magnitude(sparse_handle handle, sparse_matrix a, double tolerance, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    factor(context, a, Method::ic0, {tolerance, SPARSE_BOOST_MAGNITUDE, 0, {}}, plan);
  });
}
