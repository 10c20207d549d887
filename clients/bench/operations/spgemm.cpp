#include "bench/operations/spgemm.hpp"

#include <array>
#include <numeric>

#include "bench/operations/spgemm_inputs.hpp"

namespace client::bench {
namespace {

/// Our product or sum, by the protocol: plan, sizes, arrays, call.
struct Ours {
  const Handle& handle;
  const Settings& settings;
  const SparseOperands& o;
  sparse_matrix term;  ///< D or null.

  struct Call {
    Matrix a;
    Matrix b;
    Matrix c;
    Plan plan;
  };

  Call prepare(const PooledMatrix& a, const PooledMatrix& b, PooledMatrix& c) const {
    const Kind kind = settings.function.kind;
    if (kind != Kind::masked_spgemm)
      c = a.like(o.pool, settings.op == SPARSE_OP_NONE ? a.rows : a.cols,
                 settings.op_b == SPARSE_OP_NONE ? b.cols : b.rows);
    Call call{a.describe(), b.describe(), c.describe(), {}};
    const auto make = [&](auto function, auto... terms) {
      sparse_plan plan = nullptr;
      check(function(handle.get(), settings.op, settings.op_b, call.a.get(), call.b.get(), terms..., call.c.get(),
                     &plan));
      call.plan.reset(plan);
    };
    kind == Kind::masked_spgemm ? make(sparse_spgemm_masked_plan)
    : kind == Kind::spgeam      ? make(sparse_spgeam_plan)
                                : make(sparse_spgemm_plan, term);
    if (kind == Kind::masked_spgemm) return call;
    sparse_sizes sizes{};
    check(sparse_plan_get_sizes(call.plan.get(), &sizes));
    c.make_room(o.pool, sizes.indices);
    check(sparse_matrix_set_arrays(call.c.get(), &sizes, c.offsets.get(), nullptr, c.columns.get(), c.values.get()));
    return call;
  }

  void run(const Call& call, uint32_t flags) const {
    sparse_handle h = handle.get();
    const auto [a, b, c] = std::array{call.a.get(), call.b.get(), call.c.get()};
    const Kind kind = settings.function.kind;
    check(kind == Kind::masked_spgemm
              ? sparse_spgemm_masked(h, settings.op, settings.op_b, o.alpha, a, b, o.beta, c, call.plan.get())
          : kind == Kind::spgeam
              ? sparse_spgeam(h, settings.op, settings.op_b, o.alpha, a, o.beta, b, c, flags, call.plan.get())
              : sparse_spgemm(h, settings.op, settings.op_b, o.alpha, a, b, o.beta, term, c, flags, call.plan.get()));
  }

  Contender contender(const std::optional<DeviceMatrix>& mask) const {
    const auto latest = std::make_shared<Contender>();
    const auto analyse = [*this, latest](const PooledMatrix& a, const PooledMatrix& b, PooledMatrix& c) {
      Call call = prepare(a, b, c);
      latest->kernel = kernel_of(call.plan);
      latest->plan_bytes = static_cast<int64_t>(bytes_of(call.plan));
      return call;
    };
    const auto whole = [*this, analyse](const PooledMatrix& a, const PooledMatrix& b) {
      PooledMatrix c;
      run(analyse(a, b, c), 0);
      return c;
    };
    const auto repeated = [&](PooledMatrix& c) -> Action {
      if (mask) c = PooledMatrix::borrowed(*mask);
      const auto call = std::make_shared<Call>(analyse(o.matrices[0], o.matrices[1], c));
      if (!mask) run(*call, SPARSE_PATTERN_ONLY);
      return [*this, call] { run(*call, SPARSE_VALUES_ONLY); };
    };
    const auto make = [&] { return settings.function.repeats ? o.repeated("", repeated) : o.whole("", whole); };
    const int64_t peak = make().peak_bytes;  // This also fills the pool.
    Contender made = make();
    return {latest->kernel, made.call, made.plan_seconds, latest->plan_bytes, peak};
  }
};

DeviceMatrix upload(reference::CsrView a, sparse_type type, const Settings& settings) {
  const Storage storage = settings.storage_of(settings.function.from);
  if (storage.format == Format::csr) return {a.pattern, a.values, type, settings.format};
  return {reference::lay_out(a.pattern, a.values, storage), type, settings.format};
}

std::string mismatch(const SparseInputs& inputs, const PooledMatrix& result) {
  const std::optional<Stored> part = result.read(inputs.checked());
  if (!part) return "the offsets are not valid";
  return reference::first_mismatch(inputs.expected(), reference::entries_of(*part), result.type);
}

void write_result(const std::string& path, const PooledMatrix& result) {
  if (path.empty()) return;
  std::vector<int64_t> all(result.lines());
  std::iota(all.begin(), all.end(), 0);
  reference::Csr entries = reference::entries_of(result.read(all).value_or(Stored{{}, 0, 0, {0}}));
  write_matrix_market(path, as_file(std::move(entries.pattern), std::move(entries.values)));
}

}  // namespace

Contender SparseOperands::whole(const char* name, const Whole& combine) const {
  Contender contender{name, [this, combine] {
                        result = {};
                        PooledMatrix right = matrices.back();
                        for (size_t i = matrices.size() - 1; i-- > 0;) right = combine(matrices[i], right);
                        result = right;
                      }};
  result = {};
  contender.peak_bytes = pool.peak_during(contender.call);
  contender.peak_bytes -= result.bytes();
  return contender;
}

Contender SparseOperands::repeated(const char* name, const std::function<Action(PooledMatrix&)>& prepare) const {
  PooledMatrix c;
  Action call;
  Contender contender{name, {}};
  result = {};
  contender.peak_bytes = pool.peak_during([&] { contender.plan_seconds = time_on_host([&] { call = prepare(c); }); });
  contender.peak_bytes -= c.is_borrowed ? 0 : c.bytes();
  contender.call = [this, c, call] {
    call();
    result = c;
  };
  return contender;
}

Case bench_spgemm(const device::Stream& stream, const Problem& problem, const Settings& settings,
                  const std::string& output) {
  const sparse_type type = problem.types.matrix;
  const Kind kind = settings.function.kind;
  if (settings.structure != SPARSE_GENERAL || settings.plan != PlanMode::live || problem.types.input != type ||
      problem.types.compute != type)
    throw std::runtime_error("sparse products and sums take one type, and no --matrix_type or --plan");
  const auto alpha = encode_scalar(type, settings.alpha, "--alpha");
  const auto beta = encode_scalar(type, settings.beta, "--beta");
  const SparseInputs inputs(problem, settings);
  Pool pool;
  PooledMatrix result;
  SparseOperands o{stream, pool, {}, alpha.data(), beta.data(), result};
  std::map<const Pattern*, DeviceMatrix> uploaded;
  int64_t bytes = 0;
  for (const reference::CsrView a : inputs.matrices()) {
    if (!uploaded.contains(&a.pattern))
      bytes += uploaded.emplace(&a.pattern, upload(a, type, settings)).first->second.bytes();
    o.matrices.push_back(PooledMatrix::borrowed(uploaded.at(&a.pattern)));
  }
  std::optional<DeviceMatrix> d;
  std::optional<DeviceMatrix> mask;
  if (const auto& term = inputs.term()) (kind == Kind::masked_spgemm ? mask : d) = upload(*term, type, settings);
  const Snapshot old_mask(stream, mask ? std::vector{&std::as_const(mask->values)} : std::vector<const DeviceArray*>{});

  const Handle handle = make_handle(stream, pool);
  int64_t result_bytes = 0;
  const auto ours = [&] {
    Contender contender = Ours{handle, settings, o, d ? d->descriptor.get() : nullptr}.contender(mask);
    contender.call();
    result_bytes = result.bytes();
    return contender;
  };
  // The pool hands the last result's arrays to the next call, so they are spoiled first.
  const auto restore = [&] {
    stream.fill(result.values.get(), 0xff, result.value_bytes());
    if (!settings.function.repeats) stream.fill(result.columns.get(), 0xff, result.entries * 4);
    old_mask.restore();
  };
  Case measured =
      measure(stream, problem, settings,
              {.flops = inputs.work() * (element_info(type).is_complex() ? 8 : 2),
               .bytes = bytes + (d ? d->bytes() : 0),
               .handle = handle.get(),
               .ours = ours,
               .theirs = [&] { return (kind == Kind::spgeam ? cusparse_spgeam : cusparse_spgemm)(o, settings); },
               .restore = restore,
               .mismatch = [&] { return mismatch(inputs, result); },
               .output = [&] { write_result(output, result); },
               .waits = !settings.function.repeats});
  measured.bytes += result_bytes;
  measured.result_bytes = result_bytes;
  return measured;
}

}  // namespace client::bench
