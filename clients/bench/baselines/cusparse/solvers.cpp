// cuSPARSE's triangular solves, incomplete factorisations and colouring.
#include <fmt/format.h>

#include "bench/baselines/cusparse/wrap.hpp"

namespace client::bench {
namespace cusparse {
namespace {

template <class Object>
std::shared_ptr<Object> make(cusparseStatus_t (*create)(Object**), cusparseStatus_t (*destroy)(Object*)) {
  Object* raw = nullptr;
  check(create(&raw));
  return {raw, destroy};
}

/// With no plan, each call includes the analysis.
Contender contender(const char* name, const Settings& settings, const std::function<Routine()>& make_routine) {
  if (settings.plan != PlanMode::none) return analysed(name, make_routine);
  const Routine routine = make_routine();
  const auto whole = [routine] {
    routine.analyse();
    routine.run();
  };
  return {name, whole, 0, static_cast<int64_t>(routine.bytes)};
}

/// As ints, since the toolkit's header may know only the default.
std::vector<std::pair<int, const char*>> spsv_algorithms(bool all) {
  if (all && is_recent()) return {{2, "ALG2"}, {1, "ALG1"}, {0, "ALG_DEFAULT"}};
  return {{0, "ALG_DEFAULT"}};
}

/// One of SpSV's functions, with an int for its algorithm.
template <class... Arguments>
auto with_any_algorithm(cusparseStatus_t (*function)(Arguments...)) {
  using Loose = cusparseStatus_t(std::conditional_t<std::is_same_v<Arguments, cusparseSpSVAlg_t>, int, Arguments>...);
  return reinterpret_cast<Loose*>(reinterpret_cast<void (*)()>(function));
}

cusparseFillMode_t fill_of(sparse_fill fill) {
  return fill == SPARSE_LOWER ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
}
cusparseDiagType_t diagonal_of(sparse_structure structure) {
  return structure == SPARSE_UNIT_TRIANGULAR ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
}

std::shared_ptr<cusparseSpMatDescr> describe_triangle(const DeviceMatrix& a, sparse_structure structure,
                                                      sparse_fill fill) {
  auto matrix = describe(a);
  cusparseFillMode_t mode = fill_of(fill);
  cusparseDiagType_t diagonal = diagonal_of(structure);
  check(CUSPARSE(SpMatSetAttribute)(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &mode, sizeof mode));
  check(CUSPARSE(SpMatSetAttribute)(matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  return matrix;
}

/// invoke(function, last...) calls one of a generic solve's three functions.
template <class Invoke, class Size, class Analyse, class Solve>
Routine generic_routine(const Invoke& invoke, Size size, Analyse analyse, Solve solve) {
  size_t bytes = 0;
  invoke(size, &bytes);
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  return {[=] { invoke(analyse, buffer.get()); }, [invoke, solve, buffer] { invoke(solve); }, bytes};
}

Routine spsv(const std::shared_ptr<cusparseContext>& handle, const std::shared_ptr<cusparseSpMatDescr>& a, sparse_op op,
             const void* alpha, const DeviceArray& b, const DeviceArray& x, int algorithm) {
  const auto invoke = [=, type = x.type(), in = describe(b), out = describe(x),
                       state = make(CUSPARSE(SpSV_createDescr), CUSPARSE(SpSV_destroyDescr))](auto function,
                                                                                              auto*... last) {
    check(with_any_algorithm(function)(handle.get(), operation(op, type), alpha, a.get(), in.get(), out.get(),
                                       data_type(type), algorithm, state.get(), last...));
  };
  return generic_routine(invoke, CUSPARSE(SpSV_bufferSize), CUSPARSE(SpSV_analysis), CUSPARSE(SpSV_solve));
}

bool is_one_vector(const ProductOperands& o, const Settings& s) {
  return o.second.layout().cols == 1 && s.op_b == SPARSE_OP_NONE;
}

Routine generic_solve(const ProductOperands& o, const Settings& s, int spsv_algorithm) {
  const auto handle = make_handle(o.stream);
  const auto a = describe_triangle(o.sparse, s.structure, s.fill);
  if (is_one_vector(o, s)) return spsv(handle, a, s.op, o.alpha, o.first.array(), o.second.array(), spsv_algorithm);
  const auto invoke = [=, b = describe(o.first), x = describe(o.second),
                       state = make(CUSPARSE(SpSM_createDescr), CUSPARSE(SpSM_destroyDescr))](auto function,
                                                                                              auto*... last) {
    check(function(handle.get(), operation(s.op, o.compute), operation(s.op_b, o.compute), o.alpha, a.get(), b.get(),
                   x.get(), data_type(o.compute), CUSPARSE_SPSM_ALG_DEFAULT, state.get(), last...));
  };
  const auto solve = [function = CUSPARSE(SpSM_solve)](auto... arguments) {
    if constexpr (std::is_invocable_v<decltype(function), decltype(arguments)...>) {
      return function(arguments...);
    } else {
      return function(arguments..., nullptr);  // hipSPARSE's takes a buffer, which it does not use.
    }
  };
  return generic_routine(invoke, CUSPARSE(SpSM_bufferSize), CUSPARSE(SpSM_analysis), solve);
}

/// From a typed routine's three functions, with all but their last arguments bound.
template <class Size, class Analyse, class Run>
Routine legacy_routine(cusparseSolvePolicy_t policy, const Size& size, const Analyse& analyse, const Run& run) {
  int bytes = 0;
  size(&bytes);
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  return {[=] { analyse(policy, buffer.get()); }, [=] { run(policy, buffer.get()); }, static_cast<size_t>(bytes)};
}

Legacy whole_square_blocks(const DeviceMatrix& matrix) {
  const Legacy a(matrix);
  const Format format = matrix.storage.format;
  if ((format != Format::csr && format != Format::bsr) || !a.has_whole_square_blocks()) throw Unsupported();
  return a;
}

Routine block_solve(const ProductOperands& o, const Settings& s, cusparseSolvePolicy_t policy) {
  const Legacy a = whole_square_blocks(o.sparse);
  const int n = narrow(o.second.layout().cols);
  if (s.op_b != SPARSE_OP_NONE || (n > 1 && (s.order_b == SPARSE_ORDER_ROW || s.order_c == SPARSE_ORDER_ROW)))
    throw Unsupported();
  check(CUSPARSE(SetMatFillMode)(a.descriptor, fill_of(s.fill)));
  check(CUSPARSE(SetMatDiagType)(a.descriptor, diagonal_of(s.structure)));
  const auto handle = make_handle(o.stream);
  const auto order = direction(o.sparse.storage);
  const auto op = operation(s.op, a.type);
  const Legacy::Pointer alpha{o.alpha};
  const Legacy::Pointer b{o.first.array().data()};
  const Legacy::Pointer x{o.second.array().data()};
  if (n == 1) {
    const auto info = make(CUSPARSE(CreateBsrsv2Info), CUSPARSE(DestroyBsrsv2Info));
    const auto before_solving = [=](auto function) {
      return [=](auto... last) {
        function(handle.get(), order, op, a.mb, a.nnz, a.descriptor, a.values, a.offsets, a.indices, a.block_rows,
                 info.get(), last...);
      };
    };
    return legacy_routine(policy, before_solving(ALL_FORMS(a.type, bsrsv2_bufferSize)),
                          before_solving(ALL_FORMS(a.type, bsrsv2_analysis)), [=](auto... last) {
                            ALL_FORMS(a.type, bsrsv2_solve)
                            (handle.get(), order, op, a.mb, a.nnz, alpha, a.descriptor, a.values, a.offsets, a.indices,
                             a.block_rows, info.get(), b, x, last...);
                          });
  }
  const auto info = make(CUSPARSE(CreateBsrsm2Info), CUSPARSE(DestroyBsrsm2Info));
  constexpr auto kAsStored = CUSPARSE_OPERATION_NON_TRANSPOSE;
  const auto before_solving = [=](auto function) {
    return [=](auto... last) {
      function(handle.get(), order, op, kAsStored, a.mb, n, a.nnz, a.descriptor, a.values, a.offsets, a.indices,
               a.block_rows, info.get(), last...);
    };
  };
  return legacy_routine(policy, before_solving(ALL_FORMS(a.type, bsrsm2_bufferSize)),
                        before_solving(ALL_FORMS(a.type, bsrsm2_analysis)), [=](auto... last) {
                          ALL_FORMS(a.type, bsrsm2_solve)
                          (handle.get(), order, op, kAsStored, a.mb, n, a.nnz, alpha, a.descriptor, a.values, a.offsets,
                           a.indices, a.block_rows, info.get(), b, a.rows, x, a.rows, last...);
                        });
}

Routine factorization(const device::Stream& stream, const DeviceMatrix& matrix, bool cholesky,
                      cusparseSolvePolicy_t policy) {
  const Legacy a = whole_square_blocks(matrix);
  const auto handle = make_handle(stream);
  const auto of_rows = [=](const auto& info, auto... functions) {
    return legacy_routine(policy, [=](auto function) {
      return [=](auto... last) {
        function(handle.get(), a.rows, a.nnz, a.descriptor, a.values, a.offsets, a.indices, info.get(), last...);
      };
    }(functions)...);
  };
  const auto of_blocks = [=, order = direction(matrix.storage)](const auto& info, auto... functions) {
    return legacy_routine(policy, [=](auto function) {
      return [=](auto... last) {
        function(handle.get(), order, a.mb, a.nnz, a.descriptor, a.values, a.offsets, a.indices, a.block_rows,
                 info.get(), last...);
      };
    }(functions)...);
  };
#define THREE_STEPS(name) \
  ALL_FORMS(a.type, name##_bufferSize), ALL_FORMS(a.type, name##_analysis), ALL_FORMS(a.type, name)
  if (matrix.storage.format == Format::csr) {
    return cholesky ? of_rows(make(CUSPARSE(CreateCsric02Info), CUSPARSE(DestroyCsric02Info)), THREE_STEPS(csric02))
                    : of_rows(make(CUSPARSE(CreateCsrilu02Info), CUSPARSE(DestroyCsrilu02Info)), THREE_STEPS(csrilu02));
  }
  return cholesky ? of_blocks(make(CUSPARSE(CreateBsric02Info), CUSPARSE(DestroyBsric02Info)), THREE_STEPS(bsric02))
                  : of_blocks(make(CUSPARSE(CreateBsrilu02Info), CUSPARSE(DestroyBsrilu02Info)), THREE_STEPS(bsrilu02));
#undef THREE_STEPS
}

constexpr std::pair<cusparseSolvePolicy_t, const char*> kPolicies[] = {{CUSPARSE_SOLVE_POLICY_USE_LEVEL, "USE_LEVEL"},
                                                                       {CUSPARSE_SOLVE_POLICY_NO_LEVEL, "NO_LEVEL"}};

std::vector<Contender> with_each_policy(const Settings& settings,
                                        const std::function<Routine(cusparseSolvePolicy_t)>& make_routine) {
  std::vector<Contender> contenders;
  for (const auto& policy : kPolicies)
    offer(contenders, [&] { return contender(policy.second, settings, [&] { return make_routine(policy.first); }); });
  return contenders;
}

}  // namespace
}  // namespace cusparse

std::vector<Contender> cusparse_solve(const ProductOperands& operands, const Settings& settings) {
  using namespace cusparse;
  if (operands.sparse.storage.format == Format::bsr)
    return with_each_policy(settings,
                            [&](cusparseSolvePolicy_t policy) { return block_solve(operands, settings, policy); });
  std::vector<Contender> contenders;
  for (const auto& algorithm : spsv_algorithms(tries_all_algorithms(settings) && is_one_vector(operands, settings))) {
    const auto make_routine = [&] { return generic_solve(operands, settings, algorithm.first); };
    offer(contenders, [&] { return contender(algorithm.second, settings, make_routine); });
  }
  return contenders;
}

std::vector<Contender> cusparse_factorization(const device::Stream& stream, const DeviceMatrix& a,
                                              const Settings& settings) {
  const bool cholesky = settings.function.kind == Kind::ic0;
  return cusparse::with_each_policy(
      settings, [&](cusparseSolvePolicy_t policy) { return cusparse::factorization(stream, a, cholesky, policy); });
}

std::vector<Contender> cusparse_color(const device::Stream& stream, const DeviceMatrix& a, const DeviceArray& colors,
                                      const DeviceArray& permutation) {
  using namespace cusparse;
  std::vector<Contender> contenders;
  offer(contenders, [&] {
    if (a.storage.format != Format::csr) throw Unsupported();
    const sparse_type real = element_info(a.values.type()).part_bytes == 4 ? SPARSE_F32 : SPARSE_F64;
    // It reads its colours back without waiting for a non-blocking stream, and then crashes on them.
    const auto handle = make_handle(stream);
    check(CUSPARSE(SetStream)(handle.get(), nullptr));
    const auto count = [&, m = Legacy(a), handle, all = encode(real, constant_values(real, 1, 1)),
                        info = make(CUSPARSE(CreateColorInfo), CUSPARSE(DestroyColorInfo))] {
      int found = 0;
      const auto color = ALL_FORMS(m.type, csrcolor);
      color(handle.get(), m.rows, m.nnz, m.descriptor, m.values, m.offsets, m.indices, Legacy::Pointer{all.data()},
            &found, static_cast<int*>(colors.data()), static_cast<int*>(permutation.data()), info.get());
      return found;
    };
    return Contender{fmt::format("{} colours", count()), count};
  });
  return contenders;
}

std::vector<Contender> cusparse_ic0_solvers(const device::Stream& stream, const DeviceMatrix& a, const DeviceMatrix& l,
                                            const Iteration& iteration) {
  using namespace cusparse;
  static constexpr double kOne = 1;
  static constexpr double kZero = 0;
  const auto handle = make_handle(stream);
  const auto triangle = describe_triangle(l, SPARSE_TRIANGULAR, SPARSE_LOWER);
  const auto spmv = [=, matrix = describe(a), p = describe(iteration.p), z = describe(iteration.z)](auto function,
                                                                                                    auto* last) {
    check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne, matrix.get(), p.get(), &kZero, z.get(),
                   CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  size_t bytes = 0;
  spmv(CUSPARSE(SpMV_bufferSize), &bytes);
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  const auto solver = [&](cusparseSolvePolicy_t policy, int algorithm) {
    return [=, ic0 = factorization(stream, l, true, policy),
            forward = spsv(handle, triangle, SPARSE_OP_NONE, &kOne, iteration.r, iteration.z, algorithm),
            backward = spsv(handle, triangle, SPARSE_OP_TRANSPOSE, &kOne, iteration.z, iteration.z, algorithm)] {
      spmv(CUSPARSE(SpMV_preprocess), buffer.get());
      for (const Action& step : {ic0.analyse, ic0.run, forward.analyse, backward.analyse}) step();
      return iteration.run([&] { spmv(CUSPARSE(SpMV), buffer.get()); },
                           [&] {
                             forward.run();
                             backward.run();
                           });
    };
  };
  std::vector<Contender> contenders;
  for (const auto& algorithm : spsv_algorithms(true)) {
    for (const auto& policy : kPolicies) {
      offer_untried(contenders, [&] {
        const auto solve = solver(policy.first, algorithm.first);
        iteration.restore();
        return Contender{fmt::format("{}, {}, {} iterations", algorithm.second, policy.second, solve()), solve};
      });
    }
  }
  return contenders;
}

}  // namespace client::bench
