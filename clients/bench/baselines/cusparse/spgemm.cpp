// cuSPARSE's SpGEMM, SpGEMMreuse, csrgeam2 and SpGEAM. Each buffer comes from the pool, and goes back as soon as it
// may.
#include "bench/operations/spgemm.hpp"

#include <array>

#include "bench/baselines/cusparse/wrap.hpp"
#ifndef BASELINE_IS_HIPSPARSE
#include "cusparse/recent/api.hpp"
#endif

namespace client::bench {
namespace cusparse {
namespace {

/// The share of the products that ALG3 takes at a time, as in NVIDIA's sample.
constexpr float kChunkFraction = 0.2F;

using SharedHandle = std::shared_ptr<cusparseContext>;

void check_room(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES || status == CUSPARSE_STATUS_ALLOC_FAILED)
    throw std::bad_alloc();
  check(status);
}

std::shared_ptr<cusparseSpMatDescr> describe(const PooledMatrix& a) {
  const auto width = [](sparse_type type) { return type == SPARSE_I64 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I; };
  cusparseSpMatDescr_t m = nullptr;
  check(CUSPARSE(CreateCsr)(&m, a.rows, a.cols, a.entries, a.offsets.get(), a.columns.get(), a.values.get(),
                            width(a.format.offsets), width(a.format.columns), base_of(a.format.base),
                            data_type(a.type)));
  return {m, CUSPARSE(DestroySpMat)};
}

/// Gives a result the arrays for the entries that its descriptor has counted.
void attach(Pool& pool, cusparseSpMatDescr_t counted, PooledMatrix& result) {
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t entries = 0;
  check(CUSPARSE(SpMatGetSize)(counted, &rows, &cols, &entries));
  result.make_room(pool, entries);
  check(CUSPARSE(CsrSetPointers)(counted, result.offsets.get(), result.columns.get(), result.values.get()));
}

/// One product's descriptors, and the two forms that its calls take.
struct Product {
  Product(SharedHandle shared, const SparseOperands& operands, cusparseSpGEMMAlg_t chosen, const PooledMatrix& left,
          const PooledMatrix& right)
      : handle(std::move(shared)),
        o(operands),
        algorithm(chosen),
        result(left.like(o.pool, left.rows, right.cols)),
        a(describe(left)),
        b(describe(right)),
        c(describe(result)) {
    cusparseSpGEMMDescr_t raw = nullptr;
    check(CUSPARSE(SpGEMM_createDescr)(&raw));
    state = {raw, CUSPARSE(SpGEMM_destroyDescr)};
  }

  void numeric(auto function, auto... rest) const {
    check_room(function(handle.get(), kPlain, kPlain, o.alpha, a.get(), b.get(), o.beta, c.get(),
                        data_type(result.type), algorithm, state.get(), rest...));
  }
  void symbolic(auto function, auto... rest) const {
    check_room(function(handle.get(), kPlain, kPlain, a.get(), b.get(), c.get(), algorithm, state.get(), rest...));
  }

  /// Calls step(&bytes, buffer) for the size, and then with the buffer.
  std::shared_ptr<void> with_buffer(auto step) const {
    size_t bytes = 0;
    step(&bytes, nullptr);
    auto buffer = o.pool.take(bytes);
    step(&bytes, buffer.get());
    return buffer;
  }

  SharedHandle handle;
  const SparseOperands& o;
  cusparseSpGEMMAlg_t algorithm;
  PooledMatrix result;
  std::shared_ptr<cusparseSpMatDescr> a;
  std::shared_ptr<cusparseSpMatDescr> b;
  std::shared_ptr<cusparseSpMatDescr> c;
  std::shared_ptr<cusparseSpGEMMDescr> state;
};

PooledMatrix multiply(Product p) {
  const auto first =
      p.with_buffer([&](size_t* bytes, void* buffer) { p.numeric(CUSPARSE(SpGEMM_workEstimation), bytes, buffer); });
  size_t size = 0;
  if (p.algorithm == CUSPARSE_SPGEMM_ALG1) {
    p.numeric(CUSPARSE(SpGEMM_compute), &size, nullptr);
  } else {
    p.with_buffer([&](size_t* bytes, void* buffer) {
      p.numeric(CUSPARSE(SpGEMM_estimateMemory), kChunkFraction, bytes, buffer, buffer ? &size : nullptr);
    });
  }
  const auto second = p.o.pool.take(size);
  p.numeric(CUSPARSE(SpGEMM_compute), &size, second.get());
  attach(p.o.pool, p.c.get(), p.result);
  p.numeric(CUSPARSE(SpGEMM_copy));
  return p.result;
}

Action prepare_reuse(Product p, PooledMatrix& c) {
  auto first = p.with_buffer(
      [&](size_t* bytes, void* buffer) { p.symbolic(CUSPARSE(SpGEMMreuse_workEstimation), bytes, buffer); });
  size_t size[3] = {};
  p.symbolic(CUSPARSE(SpGEMMreuse_nnz), size, nullptr, size + 1, nullptr, size + 2, nullptr);
  auto second = p.o.pool.take(size[0]);
  const auto third = p.o.pool.take(size[1]);
  const auto fourth = p.o.pool.take(size[2]);
  p.symbolic(CUSPARSE(SpGEMMreuse_nnz), size, second.get(), size + 1, third.get(), size + 2, fourth.get());
  first = second = nullptr;
  attach(p.o.pool, p.c.get(), p.result);
  const auto fifth =
      p.with_buffer([&](size_t* bytes, void* buffer) { p.symbolic(CUSPARSE(SpGEMMreuse_copy), bytes, buffer); });
  c = p.result;
  return [p, kept = std::array{fourth, fifth}] { p.numeric(CUSPARSE(SpGEMMreuse_compute)); };
}

/// Counts the sum's entries and makes room for them. Returns the call that fills them.
Action prepare_sum(const SharedHandle& handle, const SparseOperands& o, const PooledMatrix& a, const PooledMatrix& b,
                   PooledMatrix& c) {
  using Pointer = Legacy::Pointer;
  if (a.format.offsets != SPARSE_I32) throw Unsupported();
  cusparseMatDescr_t m = nullptr;
  check(CUSPARSE(CreateMatDescr)(&m));
  const std::shared_ptr<cusparseMatDescr> shape(m, CUSPARSE(DestroyMatDescr));
  check(CUSPARSE(SetMatIndexBase)(m, base_of(a.format.base)));
  const auto invoke = [=, &o](auto function, const PooledMatrix& sum, auto last) {
    function(handle.get(), narrow(a.rows), narrow(a.cols), Pointer{o.alpha}, shape.get(), narrow(a.entries),
             Pointer{a.values.get()}, Pointer{a.offsets.get()}, Pointer{a.columns.get()}, Pointer{o.beta}, m,
             narrow(b.entries), Pointer{b.values.get()}, Pointer{b.offsets.get()}, Pointer{b.columns.get()}, m,
             Pointer{sum.values.get()}, Pointer{sum.offsets.get()}, Pointer{sum.columns.get()}, last);
  };
  c = a.like(o.pool, a.rows, a.cols);
  size_t bytes = 0;
  invoke(ALL_FORMS(a.type, csrgeam2_bufferSizeExt), c, &bytes);
  const auto buffer = o.pool.take(bytes);
  int entries = 0;
  check(CUSPARSE(Xcsrgeam2Nnz)(handle.get(), narrow(a.rows), narrow(a.cols), m, narrow(a.entries),
                               Pointer{a.offsets.get()}, Pointer{a.columns.get()}, m, narrow(b.entries),
                               Pointer{b.offsets.get()}, Pointer{b.columns.get()}, m, Pointer{c.offsets.get()},
                               &entries, buffer.get()));
  c.make_room(o.pool, entries);
  return [=] { invoke(ALL_FORMS(c.type, csrgeam2), c, buffer.get()); };
}

#ifndef BASELINE_IS_HIPSPARSE
/// The same by the generic SpGEAM of the newer versions.
Action prepare_generic_sum(const SharedHandle& handle, const SparseOperands& o, const PooledMatrix& a,
                           const PooledMatrix& b, PooledMatrix& c) {
  constexpr int kDefaultAlgorithm = 0;
  compat::recent::Sum* raw = nullptr;
  check(RECENT(SpGEAM_createDescr, create_sum)(&raw));
  const std::shared_ptr<compat::recent::Sum> state(raw, RECENT(SpGEAM_destroyDescr, destroy_sum));
  c = a.like(o.pool, a.rows, a.cols);
  const auto sum = describe(c);
  const auto invoke = [=, &o, left = describe(a), right = describe(b), type = data_type(a.type)](auto function,
                                                                                                 auto* last) {
    check_room(function(handle.get(), kPlain, kPlain, o.alpha, left.get(), o.beta, right.get(), sum.get(), type,
                        kDefaultAlgorithm, state.get(), last));
  };
  size_t bytes = 0;
  invoke(RECENT(SpGEAM_bufferSize, size_sum), &bytes);
  const auto buffer = o.pool.take(bytes);
  invoke(RECENT(SpGEAM_nnz, count_entries), buffer.get());
  attach(o.pool, sum.get(), c);
  return [=] { invoke(RECENT(SpGEAM, add), buffer.get()); };
}
#endif

bool takes(const SparseOperands& o, const Settings& settings) {
  return o.matrices[0].storage.format == Format::csr && settings.op == SPARSE_OP_NONE &&
         settings.op_b == SPARSE_OP_NONE;
}

/// Making a contender runs it, so there is no need for offer()'s trial.
void offer_if_it_fits(std::vector<Contender>& contenders, const std::function<Contender()>& make) {
  try {
    offer_untried(contenders, make);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it does not compete.
  }
}

}  // namespace
}  // namespace cusparse

std::vector<Contender> cusparse_spgemm(const SparseOperands& o, const Settings& settings) {
  using namespace cusparse;
  if (!takes(o, settings) || settings.beta != 0.0 || settings.function.kind == Kind::masked_spgemm ||
      o.matrices[0].format.offsets != o.matrices[0].format.columns)
    return {};
  const SharedHandle handle = cusparse::make_handle(o.stream);
  std::vector<Contender> contenders;
  const auto add = [&](cusparseSpGEMMAlg_t algorithm, const char* name) {
    const auto whole = [=, &o](const PooledMatrix& a, const PooledMatrix& b) {
      return multiply({handle, o, algorithm, a, b});
    };
    const auto repeated = [&](PooledMatrix& c) {
      return prepare_reuse({handle, o, algorithm, o.matrices[0], o.matrices[1]}, c);
    };
    offer_if_it_fits(contenders,
                     [&] { return settings.function.repeats ? o.repeated(name, repeated) : o.whole(name, whole); });
  };
  if (settings.function.repeats) {
    add(CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC, "NONDETERMINITIC");
    add(CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC, "DETERMINITIC");
  } else {
    add(CUSPARSE_SPGEMM_ALG1, "ALG1");
    if (!tries_all_algorithms(settings)) return contenders;
    add(CUSPARSE_SPGEMM_ALG2, "ALG2");
    add(CUSPARSE_SPGEMM_ALG3, "ALG3");
  }
  return contenders;
}

std::vector<Contender> cusparse_spgeam(const SparseOperands& o, const Settings& settings) {
  using namespace cusparse;
  if (!takes(o, settings) || o.matrices[0].format.offsets != o.matrices[0].format.columns) return {};
  const SharedHandle handle = cusparse::make_handle(o.stream);
  std::vector<Contender> contenders;
  const auto add = [&](decltype(&prepare_sum) prepare, const char* name) {
    const auto whole = [=, &o](const PooledMatrix& a, const PooledMatrix& b) {
      PooledMatrix c;
      prepare(handle, o, a, b, c)();
      return c;
    };
    const auto repeated = [&](PooledMatrix& c) { return prepare(handle, o, o.matrices[0], o.matrices[1], c); };
    offer_if_it_fits(contenders,
                     [&] { return settings.function.repeats ? o.repeated(name, repeated) : o.whole(name, whole); });
  };
  add(prepare_sum, "csrgeam2");
#ifndef BASELINE_IS_HIPSPARSE
  if (is_recent()) add(prepare_generic_sum, "SpGEAM");
#endif
  return contenders;
}

}  // namespace client::bench
