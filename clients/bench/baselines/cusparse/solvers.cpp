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

/// A routine with its buffer made, but not yet analysed.
struct Routine {
  Action analyse;
  Action run;
  size_t bytes = 0;
};

/// The first analysis only loads its kernels.
Contender analysed(const char* name, const std::function<Routine()>& make_routine) {
  make_routine().analyse();
  const Routine routine = make_routine();
  return {name, routine.run, time_on_host(routine.analyse), static_cast<int64_t>(routine.bytes)};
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
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &mode, sizeof mode));
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  return matrix;
}

std::shared_ptr<cusparseDnVecDescr> describe_vector(const DeviceArray& array) {
  cusparseDnVecDescr_t raw = nullptr;
  check(cusparseCreateDnVec(&raw, array.size(), array.data(), data_type(array.type())));
  return {raw, cusparseDestroyDnVec};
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
             const void* alpha, const DeviceArray& b, const DeviceArray& x) {
  const auto invoke = [=, type = x.type(), in = describe_vector(b), out = describe_vector(x),
                       state = make(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr)](auto function,
                                                                                          auto*... last) {
    check(function(handle.get(), operation(op, type), alpha, a.get(), in.get(), out.get(), data_type(type),
                   CUSPARSE_SPSV_ALG_DEFAULT, state.get(), last...));
  };
  return generic_routine(invoke, cusparseSpSV_bufferSize, cusparseSpSV_analysis, cusparseSpSV_solve);
}

Routine generic_solve(const ProductOperands& o, const Settings& s) {
  const auto handle = make_handle(o.stream);
  const auto a = describe_triangle(o.sparse, s.structure, s.fill);
  if (o.second.layout().cols == 1 && s.op_b == SPARSE_OP_NONE)
    return spsv(handle, a, s.op, o.alpha, o.first.array(), o.second.array());
  const auto invoke = [=, b = describe(o.first), x = describe(o.second),
                       state = make(cusparseSpSM_createDescr, cusparseSpSM_destroyDescr)](auto function,
                                                                                          auto*... last) {
    check(function(handle.get(), operation(s.op, o.compute), operation(s.op_b, o.compute), o.alpha, a.get(), b.get(),
                   x.get(), data_type(o.compute), CUSPARSE_SPSM_ALG_DEFAULT, state.get(), last...));
  };
  return generic_routine(invoke, cusparseSpSM_bufferSize, cusparseSpSM_analysis, cusparseSpSM_solve);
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
  if ((format != Format::csr && format != Format::bsr) || a.block_rows != a.block_cols || a.rows % a.block_rows != 0)
    throw Unsupported();
  return a;
}

Routine block_solve(const ProductOperands& o, const Settings& s, cusparseSolvePolicy_t policy) {
  const Legacy a = whole_square_blocks(o.sparse);
  const int n = narrow(o.second.layout().cols);
  if (s.op_b != SPARSE_OP_NONE || (n > 1 && (s.order_b == SPARSE_ORDER_ROW || s.order_c == SPARSE_ORDER_ROW)))
    throw Unsupported();
  check(cusparseSetMatFillMode(a.descriptor, fill_of(s.fill)));
  check(cusparseSetMatDiagType(a.descriptor, diagonal_of(s.structure)));
  const auto handle = make_handle(o.stream);
  const auto order = direction(o.sparse.storage);
  const auto op = operation(s.op, a.type);
  const Legacy::Pointer alpha{o.alpha};
  const Legacy::Pointer b{o.first.array().data()};
  const Legacy::Pointer x{o.second.array().data()};
  if (n == 1) {
    const auto info = make(cusparseCreateBsrsv2Info, cusparseDestroyBsrsv2Info);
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
  const auto info = make(cusparseCreateBsrsm2Info, cusparseDestroyBsrsm2Info);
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
    return cholesky ? of_rows(make(cusparseCreateCsric02Info, cusparseDestroyCsric02Info), THREE_STEPS(csric02))
                    : of_rows(make(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info), THREE_STEPS(csrilu02));
  }
  return cholesky ? of_blocks(make(cusparseCreateBsric02Info, cusparseDestroyBsric02Info), THREE_STEPS(bsric02))
                  : of_blocks(make(cusparseCreateBsrilu02Info, cusparseDestroyBsrilu02Info), THREE_STEPS(bsrilu02));
#undef THREE_STEPS
}

constexpr std::pair<cusparseSolvePolicy_t, const char*> kPolicies[] = {{CUSPARSE_SOLVE_POLICY_USE_LEVEL, "USE_LEVEL"},
                                                                       {CUSPARSE_SOLVE_POLICY_NO_LEVEL, "NO_LEVEL"}};

std::vector<Contender> with_each_policy(const std::function<Routine(cusparseSolvePolicy_t)>& make_routine) {
  std::vector<Contender> contenders;
  for (const auto& policy : kPolicies)
    offer(contenders, [&] { return analysed(policy.second, [&] { return make_routine(policy.first); }); });
  return contenders;
}

}  // namespace
}  // namespace cusparse

std::vector<Contender> cusparse_solve(const ProductOperands& operands, const Settings& settings) {
  using namespace cusparse;
  if (settings.plan == PlanMode::none) return {};
  if (operands.sparse.storage.format == Format::bsr)
    return with_each_policy([&](cusparseSolvePolicy_t policy) { return block_solve(operands, settings, policy); });
  std::vector<Contender> contenders;
  offer(contenders, [&] { return analysed("ALG_DEFAULT", [&] { return generic_solve(operands, settings); }); });
  return contenders;
}

std::vector<Contender> cusparse_factorization(const device::Stream& stream, const DeviceMatrix& a, bool cholesky) {
  return cusparse::with_each_policy(
      [&](cusparseSolvePolicy_t policy) { return cusparse::factorization(stream, a, cholesky, policy); });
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
    check(cusparseSetStream(handle.get(), nullptr));
    const auto count = [&, m = Legacy(a), handle, all = encode(real, constant_values(real, 1, 1)),
                        info = make(cusparseCreateColorInfo, cusparseDestroyColorInfo)] {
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

std::vector<std::function<int()>> cusparse_ic0_solvers(const device::Stream& stream, const DeviceMatrix& a,
                                                       const DeviceMatrix& l, const Iteration& iteration) {
  using namespace cusparse;
  static constexpr double kOne = 1;
  static constexpr double kZero = 0;
  const auto handle = make_handle(stream);
  const auto triangle = describe_triangle(l, SPARSE_TRIANGULAR, SPARSE_LOWER);
  const auto product = [=, matrix = describe(a), p = describe(iteration.p), z = describe(iteration.z)](auto function,
                                                                                                       auto* last) {
    check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne, matrix.get(), p.get(), &kZero, z.get(),
                   CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  size_t bytes = 0;
  product(cusparseSpMV_bufferSize, &bytes);
  const std::shared_ptr<void> buffer = device::allocate(bytes);
  std::vector<std::function<int()>> solvers;
  for (const auto& policy : kPolicies) {
    solvers.emplace_back([=, ic0 = factorization(stream, l, true, policy.first),
                          forward = spsv(handle, triangle, SPARSE_OP_NONE, &kOne, iteration.r, iteration.z),
                          backward = spsv(handle, triangle, SPARSE_OP_TRANSPOSE, &kOne, iteration.z, iteration.z)] {
      product(cusparseSpMV_preprocess, buffer.get());
      for (const Action& step : {ic0.analyse, ic0.run, forward.analyse, backward.analyse}) step();
      return iteration.run([&] { product(cusparseSpMV, buffer.get()); },
                           [&] {
                             forward.run();
                             backward.run();
                           });
    });
  }
  return solvers;
}

}  // namespace client::bench
