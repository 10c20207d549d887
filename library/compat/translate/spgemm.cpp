// SpGEMM. Most of the vendors' steps are called twice: with no buffer for its size, and then with the buffer to do the
// work. The step that must leave C's size behind makes the plan, and the later ones run it.
#include <algorithm>
#include <optional>

#include "translate/handle.hpp"

using namespace compat;

namespace {

using Op = API(Operation_t);
using Algorithm = API(SpGEMMAlg_t);
using Input = API(ConstSpMatDescr_t);
using Output = API(SpMatDescr_t);

/// Whether this is the call that asks for the size.
bool answers_size(size_t* bytes, const void* buffer) {
  if (buffer == nullptr) deref(bytes) = 128;
  return buffer == nullptr;
}

struct Factors {
  Factors(API(Handle_t) given, Op left_op, Op right_op, Input left, Input right)
      : handle(deref(given).get()),
        op_a(kOp(left_op)),
        op_b(kOp(right_op)),
        a(deref(left).describe()),
        b(deref(right).describe()) {}

  /// Sets C's size.
  Plan plan_for(SparseMatrix& c) const {
    auto plan = own<Plan>([&](sparse_plan* made) {
      return sparse_spgemm_plan(handle, op_a, op_b, a.get(), b.get(), nullptr, c.emptied().describe().get(), made);
    });
    set_size(plan, c);
    return plan;
  }

  static void set_size(const Plan& plan, SparseMatrix& c) {
    sparse_sizes sizes{};
    check(sparse_plan_get_sizes(plan.get(), &sizes));
    c.nnz = sizes.indices;
  }

  /// With a beta, the product is added to C, which has its pattern.
  void multiply(const Plan& plan, const void* alpha, const void* beta, const SparseMatrix& c, uint32_t flags) const {
    require(plan != nullptr, "an earlier step of the product is missing");
    const Matrix result = c.describe();
    check(sparse_spgemm(handle, op_a, op_b, alpha, a.get(), b.get(), beta, beta ? result.get() : nullptr, result.get(),
                        flags, plan.get()));
  }

  sparse_handle handle;
  sparse_op op_a;
  sparse_op op_b;
  Matrix a;
  Matrix b;
};

bool is_zero_on_host(const Handle& handle, const void* scalar, sparse_type type) {
  const auto* bytes = static_cast<const char*>(scalar);
  return scalar && !handle.has_device_scalars() &&
         std::all_of(bytes, bytes + bytes_of(type), [](char c) { return c == 0; });
}

}  // namespace

struct API(SpGEMMDescr) {
  std::optional<Factors> estimated;
  Plan plan;

  void start(Factors factors) {
    estimated = std::move(factors);
    plan.reset();
  }
};

Status API(SpGEMM_createDescr)(API(SpGEMMDescr_t) * product) { return create(__func__, product); }
Status API(SpGEMM_destroyDescr)(API(SpGEMMDescr_t) product) { return destroy(__func__, product); }

Status API(SpGEMM_workEstimation)(API(Handle_t) handle, Op op_a, Op op_b, const void*, Input a, Input b, const void*,
                                  Output, DataType, Algorithm, API(SpGEMMDescr_t) product, size_t* bytes,
                                  void* buffer) {
  return guard(__func__, [&] {
    if (!answers_size(bytes, buffer)) deref(product).start({handle, op_a, op_b, a, b});
  });
}

Status API(SpGEMM_getNumProducts)(API(SpGEMMDescr_t) product, int64_t* count) {
  return guard(__func__, [&] {
    const std::optional<Factors>& f = deref(product).estimated;
    if (!f) throw Failure("the work has not been estimated");
    check(sparse_count_products(f->handle, f->op_a, f->op_b, f->a.get(), f->b.get(), count));
  });
}

Status API(SpGEMM_estimateMemory)(API(Handle_t), Op, Op, const void*, Input, Input, const void*, Output, DataType,
                                  Algorithm, API(SpGEMMDescr_t), float, size_t* bytes, void* buffer,
                                  size_t* compute_bytes) {
  return guard(__func__, [&] {
    if (!answers_size(bytes, buffer) || compute_bytes != nullptr) answers_size(compute_bytes, nullptr);
  });
}

Status API(SpGEMM_compute)(API(Handle_t) handle, Op op_a, Op op_b, const void*, Input a, Input b, const void*, Output c,
                           DataType, Algorithm, API(SpGEMMDescr_t) product, size_t* bytes, void* buffer) {
  return guard(__func__, [&] {
    if (answers_size(bytes, buffer)) return;
    // Repeated with no new estimate, it is for new values.
    if (deref(product).plan) return Factors::set_size(product->plan, deref(c));
    product->plan = Factors(handle, op_a, op_b, a, b).plan_for(deref(c));
  });
}

Status API(SpGEMM_copy)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, Input a, Input b, const void* beta,
                        Output c, DataType, Algorithm, API(SpGEMMDescr_t) product) {
  return guard(__func__, [&] {
    const Factors factors(handle, op_a, op_b, a, b);
    const Plan& plan = deref(product).plan;
    if (is_zero_on_host(*handle, beta, deref(c).type)) return factors.multiply(plan, alpha, nullptr, *c, 0);
    factors.multiply(plan, nullptr, nullptr, *c, SPARSE_PATTERN_ONLY);
    factors.multiply(plan, alpha, beta, *c, SPARSE_VALUES_ONLY);
  });
}

Status API(SpGEMMreuse_workEstimation)(API(Handle_t) handle, Op op_a, Op op_b, Input a, Input b, Output, Algorithm,
                                       API(SpGEMMDescr_t) product, size_t* bytes, void* buffer) {
  return guard(__func__, [&] {
    if (!answers_size(bytes, buffer)) deref(product).start({handle, op_a, op_b, a, b});
  });
}

Status API(SpGEMMreuse_nnz)(API(Handle_t) handle, Op op_a, Op op_b, Input a, Input b, Output c, Algorithm,
                            API(SpGEMMDescr_t) product, size_t* bytes2, void* buffer2, size_t* bytes3, void* buffer3,
                            size_t* bytes4, void* buffer4) {
  return guard(__func__, [&] {
    const bool asks[] = {answers_size(bytes2, buffer2), answers_size(bytes3, buffer3), answers_size(bytes4, buffer4)};
    if (!asks[0] || !asks[1] || !asks[2]) deref(product).plan = Factors(handle, op_a, op_b, a, b).plan_for(deref(c));
  });
}

Status API(SpGEMMreuse_copy)(API(Handle_t) handle, Op op_a, Op op_b, Input a, Input b, Output c, Algorithm,
                             API(SpGEMMDescr_t) product, size_t* bytes, void* buffer) {
  return guard(__func__, [&] {
    if (answers_size(bytes, buffer)) return;
    Factors(handle, op_a, op_b, a, b).multiply(deref(product).plan, nullptr, nullptr, deref(c), SPARSE_PATTERN_ONLY);
  });
}

Status API(SpGEMMreuse_compute)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, Input a, Input b,
                                const void* beta, Output c, DataType, Algorithm, API(SpGEMMDescr_t) product) {
  return guard(__func__, [&] {
    const Factors factors(handle, op_a, op_b, a, b);
    const bool adds = !is_zero_on_host(*handle, beta, deref(c).type);
    factors.multiply(deref(product).plan, alpha, adds ? beta : nullptr, *c, SPARSE_VALUES_ONLY);
  });
}
