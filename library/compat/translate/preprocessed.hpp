// What a preprocess call leaves in a matrix's descriptor.
//
// Making a plan waits for the stream, and the vendors' preprocess does not. So the plan is made by the first call, this
// or a later product, that finds the stream idle. It lives in the library's pool, and is only ever a gain in speed.
#pragma once

#include <functional>
#include <mutex>

#include "translate/entry.hpp"

namespace compat {

class Preprocessed {
 public:
  using SharedPlan = std::shared_ptr<sparse_plan_s>;
  using MakePlan = std::function<sparse_status(sparse_plan*)>;

  enum class When {
    never,
    now,        ///< The vendor waits too.
    when_idle,  ///< Now, if the stream is.
    if_reused   ///< Once the stream is idle, from the second product on.
  };

  /// As in the vendors' libraries, the pattern is from now on fixed for calls with this buffer, and for no others.
  void start(void* stream, const void* buffer, When when, const MakePlan& make);
  /// The plan for a product, or null. One that is being captured gets none: the graph would keep it through a later
  /// preprocess of another pattern.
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
  /// A graph holds a preprocess, so the pattern may change at any time without the descriptor's knowing.
  bool is_in_graph_ = false;
};

}  // namespace compat
