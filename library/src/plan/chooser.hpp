// How an operation that has several kernels picks one.
//
// Each kernel is a candidate in the operation's table. It estimates its time for a problem, which is the operation's
// own struct of profile, policy and operands. The chooser has the one with the least estimate build an executor.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>

#include "core/context.hpp"
#include "core/descriptors.hpp"

namespace sparse {

/// Times, in any unit that an operation's candidates share.
struct Estimate {
  double call;
  double build = 0;
};

/// For a kernel that would give the right result, but slowly. It is chosen only when it is forced or the last left.
inline constexpr Estimate kUnsuited{1e30};

/// A kernel that is ready to run, with whatever layout of indices and values it has made for itself.
template <class... Operands>
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  /// Neither allocates nor waits.
  virtual void run(const Queue& queue, const Operands&... operands) const = 0;
  /// Refreshes its copy of the values, if it keeps one.
  virtual void update_values(const Queue& /*queue*/, const void* /*values*/) const {}
  /// The candidate's, to which an executor may add its variant.
  virtual std::string name() const { return candidate; }

  const char* candidate = "";
};

/// The calls that a candidate is offered. One with no plan has no profile, and cannot wait for the device.
enum class Serves { plans, single_calls, both };

template <class ProblemType, class ExecutorType>
struct CandidateFor {
  using Problem = ProblemType;
  using Built = std::unique_ptr<ExecutorType>;
  using Definition = CandidateFor();

  const char* name;
  Serves serves;
  /// Nothing if the kernel cannot take the problem.
  std::optional<Estimate> (*estimate)(const Problem&);
  /// Null if its own analysis shows that it cannot after all, or, unless it is forced, that it would not pay.
  Built (*build)(Context&, const Problem&);

  /// The `build` of an executor that can always be made.
  template <class Made>
  static Built construct(Context& context, const Problem& problem) {
    return std::make_unique<Made>(context, problem);
  }
};

template <class Candidate, size_t kCount>
struct CandidateTable {
  const char* operation;
  std::array<Candidate, kCount> candidates;  ///< Of equal estimates, the earlier wins.

  bool is_forced(const Context& context) const { return context.forced.operation == operation; }
};

template <class... Definitions>
auto make_table(const char* operation, Definitions... definitions) {
  const std::array candidates{definitions()...};
  return CandidateTable<typename decltype(candidates)::value_type, sizeof...(Definitions)>{operation, candidates};
}

/// Declares the functions that define an operation's candidates, one in each kernel's file, and candidates() to list
/// them.
#define SPARSE_CANDIDATES(operation, ...)                          \
  Candidate::Definition __VA_ARGS__;                               \
  inline const auto& candidates() {                                \
    static const auto kTable = make_table(operation, __VA_ARGS__); \
    return kTable;                                                 \
  }

/// Builds the best executor. `plan` has the hints of the plan that it is for, or is null for a call with no plan. If
/// the problem `is_part` of a call, a forced kernel that cannot take it leaves it to the others.
template <class Candidate, size_t kCount>
typename Candidate::Built choose(Context& context, const CandidateTable<Candidate, kCount>& table,
                                 const typename Candidate::Problem& problem, const Hints* plan, bool is_part = false) {
  const auto takes_part = [&](const Candidate& c) { return context.forced.kernel == c.name && c.estimate(problem); };
  const bool is_forced = table.is_forced(context) && (!is_part || std::ranges::any_of(table.candidates, takes_part));
  const int64_t calls = plan ? plan->expected_calls : 1;
  std::array<std::optional<double>, kCount> times;
  std::ranges::transform(table.candidates, times.begin(), [&](const Candidate& candidate) -> std::optional<double> {
    if (candidate.serves == (plan ? Serves::single_calls : Serves::plans)) return {};
    if (is_forced && context.forced.kernel != candidate.name) return {};
    const std::optional<Estimate> estimate = candidate.estimate(problem);
    if (!estimate) return {};
    return estimate->call + (calls > 0 ? estimate->build / static_cast<double>(calls) : 0);
  });

  size_t least_bytes = SIZE_MAX;
  for (size_t tries = 0; tries < kCount; ++tries) {
    const auto best = std::ranges::min_element(times, [](auto a, auto b) { return a && (!b || *a < *b); });
    if (!std::exchange(*best, std::nullopt)) break;
    const Candidate& candidate = table.candidates[best - times.begin()];
    typename Candidate::Built executor = candidate.build(context, problem);
    if (executor == nullptr) continue;
    executor->candidate = candidate.name;
    if (plan == nullptr || plan->allow(context.bytes_held())) return executor;
    least_bytes = std::min(least_bytes, context.bytes_held());
  }
  if (least_bytes != SIZE_MAX) plan->require_room(least_bytes);
  if (is_forced)
    fail(SPARSE_ERROR_NOT_SUPPORTED, "the forced kernel, ", context.forced.kernel, ", cannot take this call");
  fail(SPARSE_ERROR_NOT_SUPPORTED, "no kernel takes this call on this device");
}

}  // namespace sparse
