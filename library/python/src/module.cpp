// libsparse._native: the library's calls, with the scalars that the package needs. _native.pyi lists them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include "handle.hpp"

namespace sparse::python {
namespace {

using namespace nb::literals;
using In = const Operand&;
using Matrix = const Sparse&;
using On = const Handle&;
using MaybePlan = std::optional<const Plan*>;

/// A transposed dense operand arrives in the other order, so none needs another op.
constexpr sparse_op kAsIs = SPARSE_OP_NONE;

sparse_plan or_null(MaybePlan plan) { return plan ? (*plan)->plan.get() : nullptr; }
Number one(In result) { return {1, result.compute_type()}; }
Number zero(In result) { return {0, result.compute_type()}; }

void bind_errors(nb::module_& module) {
  const nb::exception<Exception> error(module, "Error", PyExc_RuntimeError);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Exception& exception) {
      if (exception.status() != SPARSE_ERROR_OUT_OF_MEMORY) throw;
      PyErr_SetString(PyExc_MemoryError, exception.what());
    }
  });
}

void bind_objects(nb::module_& module) {
  nb::class_<Operand>(module, "Operand")
      .def_prop_ro("address", [](In self) { return reinterpret_cast<uintptr_t>(self.address()); })
      .def_prop_ro("layout", &Operand::layout);
  nb::class_<Sparse>(module, "Sparse")
      .def(nb::init<std::string_view, int64_t, int64_t, Operand, Operand, Operand, std::pair<int64_t, int64_t>>())
      .def("set_constant", [](Matrix self) { self.descriptor().set_hint(SPARSE_HINT_CONSTANT_VALUES, 1); })
      .def("set_triangle", [](Matrix self, bool lower, bool unit) {
        self.descriptor().set_structure(unit ? SPARSE_UNIT_TRIANGULAR : SPARSE_TRIANGULAR,
                                        lower == (self.op() == SPARSE_OP_NONE) ? SPARSE_LOWER : SPARSE_UPPER);
      });
  nb::class_<Handle>(module, "Handle")
      .def(nb::init<nb::callable>())
      .def("on", &Handle::on, "stream"_a, "owner"_a.none())
      .def("operand", &Handle::operand)
      .def_prop_ro("stream", &Handle::stream);
  nb::class_<Plan>(module, "Plan")
      .def_rw("used_elsewhere", &Plan::used_elsewhere)
      .def_prop_ro("entries", [](const Plan& self) { return self.plan.sizes().values; })
      .def("update_values", [](const Plan& self, On h, Matrix a) { self.plan.update_values(h, a); })
      .def("bad_pivot", [](const Plan& self, On h) {
        constexpr std::string_view kCauses[] = {"", "missing", "zero", "negative", "small"};  // By sparse_pivot_cause.
        const auto [row, cause] = self.plan.pivot(h);
        return row < 0 ? std::nullopt : std::optional(std::pair(row, kCauses[cause]));
      });
}

void bind_products(nb::module_& module) {
  nb::enum_<sparse_reduction>(module, "Reduction")
      .value("sum", SPARSE_REDUCE_SUM)
      .value("mean", SPARSE_REDUCE_MEAN)
      .value("max", SPARSE_REDUCE_MAX)
      .value("min", SPARSE_REDUCE_MIN);
  module.def("plan_spmv", [](On h, Matrix a, In x, In y) {
    return Plan(sparse_spmv_plan, h, a.op(), a, x.dense(), y.dense(), y.compute_type(), 0U);
  });
  module.def("spmv", [](On h, Matrix a, In x, In y, MaybePlan plan) {
    check(sparse_spmv(h, a.op(), one(y), a, x.dense(), zero(y), y.dense(), y.compute_type(), or_null(plan)));
  });
  module.def("plan_spmm", [](On h, Matrix a, In b, In c) {
    return Plan(sparse_spmm_plan, h, a.op(), kAsIs, a, b.dense(), c.dense(), c.compute_type(), 0U);
  });
  module.def("spmm", [](On h, Matrix a, In b, In c, MaybePlan plan) {
    check(sparse_spmm(h, a.op(), kAsIs, one(c), a, b.dense(), zero(c), c.dense(), c.compute_type(), or_null(plan)));
  });
  module.def("reduce", [](On h, Matrix a, In b, In c, sparse_reduction reduction,
                          const std::optional<Operand>& positions, MaybePlan plan) {
    const sparse_fusion fusion{reduction, nullptr, 0,
                               positions ? static_cast<int64_t*>(positions->address()) : nullptr};
    check(sparse_spmm_fused(h, a.op(), kAsIs, one(c), a, b.dense(), zero(c), c.dense(), c.compute_type(), &fusion,
                            or_null(plan)));
  });
  module.def("plan_sddmm", [](On h, Matrix c, In a, In b) {
    return Plan(sparse_sddmm_plan, h, kAsIs, kAsIs, a.dense(), b.dense(), c.untransposed(), c.values().compute_type());
  });
  module.def("sddmm", [](On h, Matrix c, In a, In b, MaybePlan plan) {
    check(sparse_sddmm(h, kAsIs, kAsIs, one(c.values()), a.dense(), b.dense(), zero(c.values()), c.untransposed(),
                       c.values().compute_type(), or_null(plan)));
  });
}

void bind_solvers(nb::module_& module) {
  module.def("plan_solve", [](On h, Matrix a) { return Plan(sparse_triangular_solve_plan, h, a.op(), a, nullptr); });
  module.def("solve", [](On h, Matrix a, In b, In x, MaybePlan plan) {
    check(sparse_triangular_solve(h, a.op(), kAsIs, one(x), a, b.dense(), x.dense(), or_null(plan)));
  });
  module.def("plan_ilu0", [](On h, Matrix a) { return Plan(sparse_ilu0_plan, h, a.untransposed()); });
  module.def("ilu0", [](On h, Matrix a, MaybePlan plan) { ilu0(h, a.untransposed(), or_null(plan)); });
  module.def("plan_ic0", [](On h, Matrix a) { return Plan(sparse_ic0_plan, h, a.untransposed()); });
  module.def("ic0", [](On h, Matrix a, MaybePlan plan) { ic0(h, a.untransposed(), or_null(plan)); });
}

void bind_sparse_results(nb::module_& module) {
  module.def("plan_convert", [](On h, Matrix a, Matrix c) {
    return Plan(sparse_convert_plan, h, a.op(), a, c, uint32_t{SPARSE_SUM_DUPLICATES});
  });
  module.def("convert", [](On h, Matrix a, Matrix c, const Plan& plan) {
    check(sparse_convert(h, a.op(), a, c, SPARSE_SUM_DUPLICATES, plan.plan));
  });
  module.def("plan_add",
             [](On h, Matrix a, Matrix b, Matrix c) { return Plan(sparse_spgeam_plan, h, a.op(), b.op(), a, b, c); });
  for (const auto& [name, sign] : {std::pair("add", 1), std::pair("subtract", -1)})
    module.def(name, [sign = sign](On h, Matrix a, Matrix b, Matrix c, const Plan& plan) {
      check(sparse_spgeam(h, a.op(), b.op(), one(c.values()), a, Number(sign, c.values().compute_type()), b, c, 0,
                          plan.plan));
    });
  module.def("plan_multiply", [](On h, Matrix a, Matrix b, Matrix c) {
    return Plan(sparse_spgemm_plan, h, a.op(), b.op(), a, b, nullptr, c);
  });
  module.def("multiply", [](On h, Matrix a, Matrix b, Matrix c, const Plan& plan) {
    check(sparse_spgemm(h, a.op(), b.op(), one(c.values()), a, b, zero(c.values()), nullptr, c, 0, plan.plan));
  });
}

void bind_structured(nb::module_& module) {
  module.def("prune24",
             [](On h, In dense, In pruned) { prune24(h, SPARSE_PRUNE24_ROW_STRIPS, dense.dense(), pruned.dense()); });
  nb::class_<Compressed>(module, "Compressed")
      .def("__init__",
           [](Compressed* self, On h, In dense) {
             new (self) Compressed{h.clone(), compress24(h, SPARSE_GROUPS_IN_ROWS, dense.dense())};
           })
      .def("multiply", [](const Compressed& self, On h, In b, const std::optional<Operand>& bias, In d) {
        const AnyDense added = bias ? bias->dense() : AnyDense();
        sparse_epilogue epilogue{};
        epilogue.bias = added;
        spmm24(h, 1, self.matrix, b.dense(), 0, nullptr, d.dense(), epilogue);
      });
}

}  // namespace
}  // namespace sparse::python

NB_MODULE(_native, module) {
  using namespace sparse::python;
  nb::set_leak_warnings(false);  // The frameworks' registries hold handles until the process ends.
  module.attr("target") = SPARSE_TARGET;
  bind_errors(module);
  bind_objects(module);
  bind_products(module);
  bind_solvers(module);
  bind_sparse_results(module);
  bind_structured(module);
}
