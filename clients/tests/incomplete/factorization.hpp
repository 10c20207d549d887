// One incomplete factorisation, with its matrix.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "tests/harness/square.hpp"

namespace client::test {

enum class Method { ilu0, ic0 };
inline constexpr Method kMethods[] = {Method::ilu0, Method::ic0};

class Factorization {
 public:
  Factorization(Method chosen, const Csr& matrix, sparse_type type = SPARSE_F64, const Storage& storage = {},
                const Mode& how = {})
      : method(chosen),
        mode(how),
        stored(reference::lay_out(matrix.pattern, round_to(type, matrix.values), storage, NAN)),
        a(stored, type, mode.format, {mode.misaligned, true}),
        plan((method == Method::ic0 ? plan_ic0 : plan_ilu0)(handle.get(), a.descriptor.get())) {}

  sparse_status call() const {
    return method == Method::ic0 ? sparse_ic0(handle.get(), a.descriptor.get(), options.tolerance, plan.get())
                                 : sparse_ilu0(handle.get(), a.descriptor.get(), &options, plan.get());
  }

  /// Starts from the matrix again, and gives the factors in the order of sorted rows.
  Values run() const {
    a.values.write(stored.values);
    const auto work = [&] { check(call()); };
    mode.graph&& plan ? stream.capture(work)() : work();
    return reference::sorted(reference::entries_of(a.read())).values;
  }

  Pivot pivot() const { return pivot_of(handle, plan); }

  /// Whether the factors multiply to the matrix on its pattern.
  testing::AssertionResult reproduces_matrix() const {
    const Csr matrix = reference::sorted(reference::entries_of(stored));
    const auto compare = method == Method::ic0 ? reference::ic0_mismatch : reference::ilu0_mismatch;
    std::string mismatch = compare(a.values.type(), matrix, run());
    if (!a.guards_intact()) mismatch = "it wrote outside the values";
    if (plan && pivot() != Pivot{}) mismatch = "a pivot is reported";
    if (mismatch.empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("{} in {} {}, {}: {}", method == Method::ic0 ? "IC0" : "ILU0",
                                                      sparse_type_name(a.values.type()), name_of(a.storage),
                                                      mode.name(), mismatch);
  }

  Method method;
  Mode mode;
  sparse_ilu0_options options{};
  device::Stream stream;
  Handle handle = make_handle(stream);
  Stored stored;
  DeviceMatrix a;
  Plan plan;
};

}  // namespace client::test
