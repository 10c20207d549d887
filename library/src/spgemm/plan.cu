// A planned product: a kernel for the columns of each bin, and one for its values.
#include "layout/operand.cuh"
#include "primitives/for_each.cuh"
#include "spgemm/problem.hpp"

namespace sparse::spgemm {
namespace {

void round_into(const Queue& queue, const ValueView<AnyFloat>& to, const float* sums, int64_t count) {
  transform(
      queue, count, [sums] SPARSE_LAMBDA(int64_t i) { return load<Reuse::never>(sums + i); },
      [to] SPARSE_LAMBDA(int64_t i, float sum) { to.set(i, sum); });
}

std::string joined(const std::vector<Candidate::Built>& kernels) {
  std::string text;
  for (const auto& kernel : kernels) {
    if (!text.ends_with(kernel->name())) text += concat(text.empty() ? "" : "+", kernel->name());
  }
  return text;
}

struct Product final : ResultExecutor {
  Product(const ResultProblem& problem, const Device& device) : analysis{problem, policy_for(device)} {}

  void run(const Queue& queue, const ResultOperands& o) const override {
    const CsrPattern& c = o.c.pattern;
    if (o.parts.offsets) copy_indices(queue, c.offsets, analysis.c.offsets, c.rows + 1, c.base);
    if (o.parts.columns) {
      for (const auto& kernel : columns) kernel->run(queue, o);
    }
    if (!o.parts.values) return;
    ResultOperands unrounded = o;
    if (block_sums.size() > 0) {
      unrounded.c.values = block_sums.data();
      unrounded.c.type = SPARSE_F32;
    }
    for (const auto& kernel : values) kernel->run(queue, unrounded);
    round_into(queue, o.c, block_sums.data(), block_sums.size());
  }

  std::string name() const override {
    const char* packed = analysis.packed.offsets.size() > 0 ? "+packed" : "";
    return joined(columns) + packed + (columns.empty() ? "" : ", ") + joined(values);
  }

  Analysis analysis;
  Buffer<float> block_sums;  ///< C's values before they are rounded, if they are blocks of 16-bit values.
  std::vector<Candidate::Built> columns;
  std::vector<Candidate::Built> values;
};

std::unique_ptr<ResultExecutor> make_product(Context& context, const ResultProblem& problem, bool lean) {
  auto product = std::make_unique<Product>(problem, context.device);
  if (!bin_rows(context, product->analysis, lean)) return nullptr;
  product->entries = product->analysis.c.nnz;
  if (problem.blocked && compute_type_of(problem.type) != problem.type)
    product->block_sums = {context, product->entries * problem.area};
  if (!problem.masked) product->columns = choose_kernels(context, product->analysis, Phase::columns);
  product->values = choose_kernels(context, product->analysis, Phase::values);

  const auto is_forced = [&](const auto& kernel) { return context.forced.kernel == kernel->candidate; };
  if (candidates().is_forced(context) && product->entries > 0 && std::ranges::none_of(product->columns, is_forced) &&
      std::ranges::none_of(product->values, is_forced))
    fail(SPARSE_ERROR_NOT_SUPPORTED, "the forced kernel, ", context.forced.kernel,
         ", cannot take any row of this call");
  return product;
}

}  // namespace

std::vector<Candidate::Built> choose_kernels(Context& context, const Analysis& product, Phase phase) {
  const Hints* plan = phase == Phase::count ? nullptr : product.hints;  // A plan keeps nothing of the count.
  std::vector<Candidate::Built> kernels;
  for (auto bin = product.bins.rbegin(); bin != product.bins.rend(); ++bin) {
    if (phase == Phase::values && bin->size == 0) continue;
    const Problem problem{product, context.device, phase, *bin, kernels.empty() ? "" : kernels.front()->candidate};
    Candidate::Built kernel = choose(context, candidates(), problem, plan, true);
    if (kernels.empty() || !kernels.front()->absorb(*kernel)) kernels.insert(kernels.begin(), std::move(kernel));
  }
  return kernels;
}

/// What a plan will hold is known only once its rows are counted, so one that passes its limit is made again.
std::unique_ptr<ResultExecutor> analyse(Context& context, const ResultProblem& problem) {
  if (problem.hints == nullptr || problem.hints->plan_bytes == 0) return make_product(context, problem, false);
  auto fastest = if_memory_allows([&] { return make_product(context, problem, false); });
  return fastest ? std::move(*fastest) : make_product(context, problem, true);
}

}  // namespace sparse::spgemm
