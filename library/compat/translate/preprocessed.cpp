#include "translate/preprocessed.hpp"

#include <chrono>

#include "platform/runtime.hpp"

namespace compat {
namespace {

/// An iterative solver queues a short kernel just before each product, so its stream is seldom idle but soon will be.
/// The first few attempts poll it for this long.
constexpr std::chrono::milliseconds kPatience{1};
constexpr int kPatientTries = 3;

}  // namespace

void Preprocessed::start(void* stream, const void* buffer, When when, const MakePlan& make) {
  const std::scoped_lock lock(mutex_);
  plan_ = nullptr;
  buffer_ = buffer;
  is_in_graph_ |= sparse::is_capturing(stream);
  is_wanted_ = !is_in_graph_ && when != When::never;
  calls_to_skip_ = when == When::if_reused ? 1 : 0;
  patient_tries_ = kPatientTries;
  if (is_wanted_ && calls_to_skip_ == 0)
    succeeds_unless(SPARSE_ERROR_OUT_OF_MEMORY, when == When::now ? make_now(make) : make_if_idle(stream, make));
}

Preprocessed::SharedPlan Preprocessed::plan_for(void* stream, const void* buffer, const MakePlan& make) {
  const std::scoped_lock lock(mutex_);
  if (buffer != buffer_ || (!plan_ && !is_wanted_) || sparse::is_capturing(stream)) return nullptr;
  if (calls_to_skip_ > 0) {
    --calls_to_skip_;
  } else if (is_wanted_) {
    succeeds_unless(SPARSE_ERROR_OUT_OF_MEMORY, make_if_idle(stream, make));
  }
  return plan_;
}

void Preprocessed::keep(const void* buffer, Plan plan) {
  const std::scoped_lock lock(mutex_);
  buffer_ = buffer;
  plan_ = plan ? std::make_shared<Plan>(std::move(plan)) : nullptr;
  is_wanted_ = false;
}

sparse_status Preprocessed::make_if_idle(void* stream, const MakePlan& make) {
  const auto deadline = std::chrono::steady_clock::now() + (patient_tries_ > 0 ? 1 : 0) * kPatience;
  patient_tries_ -= patient_tries_ > 0;
  while (!sparse::is_idle(stream)) {
    if (std::chrono::steady_clock::now() >= deadline) return SPARSE_SUCCESS;
  }
  return make_now(make);
}

sparse_status Preprocessed::make_now(const MakePlan& make) {
  is_wanted_ = false;
  sparse_plan made = nullptr;
  const sparse_status status = make(&made);
  if (made != nullptr) plan_ = std::make_shared<Plan>(made);
  return status;
}

}  // namespace compat
