// The plan that a preprocess call leaves in a matrix's descriptor.
//
// Planning waits for the stream, and the vendors' preprocess does not. So planning is put off until a call, the
// preprocess or a later product, finds the stream idle. The plan only affects speed: products also run without it.
#pragma once

#include <functional>
#include <mutex>

#include "translate/entry.hpp"

namespace compat {

class Preprocessed {
 public:
  using SharedPlan = std::shared_ptr<const Plan>;
  using MakePlan = std::function<sparse_status(sparse_plan*)>;

  enum class When {
    never,
    now,        ///< In the preprocess, where the vendor's waits too.
    when_idle,  ///< In the first call that finds the stream idle.
    if_reused   ///< Likewise, but not before the second product.
  };

  /// The preprocess call. As in the vendors' libraries, the caller promises a fixed pattern only for calls that pass
  /// this same buffer.
  void start(void* stream, const void* buffer, When when, const MakePlan& make);
  /// The plan for a call with this buffer, or null. During graph capture it is null, since the graph would go on using
  /// the plan after another pattern had been preprocessed.
  SharedPlan plan_for(void* stream, const void* buffer, const MakePlan& make = {});
  /// Stores a plan that has already been made.
  void keep(const void* buffer, Plan plan);
  void forget() { keep(nullptr, {}); }

 private:
  sparse_status make_if_idle(void* stream, const MakePlan& make);
  sparse_status make_now(const MakePlan& make);

  std::mutex mutex_;
  const void* buffer_ = nullptr;
  SharedPlan plan_;
  bool is_wanted_ = false;
  int calls_to_skip_ = 0;
  int patient_tries_ = 0;
  /// A preprocess was captured. Any replay may then follow a change of pattern, unseen here, so never plan again.
  bool is_in_graph_ = false;
};

}  // namespace compat
