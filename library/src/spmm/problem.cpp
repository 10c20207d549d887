#include "spmm/problem.hpp"

namespace sparse::spmm {

bool is_plain_csr(const Layout& a, bool transposed) {
  const std::optional<Layout> rows = a.by_rows(transposed);
  return rows && rows->format == Format::csr && a.structure == SPARSE_GENERAL && a.batch.patterns() <= 1;
}

Problem::Problem(const Device& on, const sparse_matrix_s& matrix, bool transpose, const Operands& call)
    : device(on),
      policy(policy_for(on)),
      operands(call),
      a(matrix),
      transposed(transpose),
      by_rows(a.layout.by_rows(transpose)) {
  if (is_plain_csr(a.layout, transposed)) csr = a.layout.lines();
  const DenseView& given = call.b;
  // Matrix cores need aligned rows, and gain more than the copy costs.
  const bool suits_cores = on.has_matrix_cores && by_rows && by_rows->block_cols >= 16 && input_bytes() <= 2;
  const int64_t entries = possible_entries(a.layout);
  const bool pays = suits_cores ||
                    (entries * policy.rows_per_entry_to_pack > given.rows &&
                     entries > policy.few_terms * on.multiprocessors / std::max<int64_t>(call.c.count * given.cols, 1));
  packs = (pays && !given.has_consecutive_rows()) || given.row_stride * input_bytes() > UINT32_MAX ||
          (suits_cores && (given.cols | given.row_stride | given.member_stride) * input_bytes() % 16 != 0);
}

bool Problem::is_narrow() const {
  return std::max(csr ? std::max(csr->rows, csr->cols) : operands.b.rows, b().row_stride * input_bytes()) <= UINT32_MAX;
}

Executor::Executor(Context& context, const Problem& problem)
    : stacked_(problem.operands.stacked), type_(problem.a.type) {
  const Operands& o = problem.operands;
  if (problem.packs) packed_ = {context, o.b, problem.input_bytes()};
  if (problem.sources.data == nullptr) return;
  entries_ = problem.csr.value().nnz;
  order_ = {.sources = problem.sources, .sets = o.values_stride != 0 ? o.members() : 1, .stride = o.values_stride};
  values_ = {context, order_.sets * entries_ * info(type_).bytes};
  keeps_values_ = gathers_once_ = problem.has_constant_values();
}

void Executor::add_fallback(Context& context, Problem problem, std::string_view own_name) {
  if (problem.hints == nullptr) return;
  // It gets the operands after this executor has prepared them.
  if (packed_.is_used()) problem.operands.b = problem.b();
  problem.packs &= !packed_.is_used();
  if (values_.size() > 0) problem.sources = {};
  fallback_ = choose_below(own_name, context, problem);
}

const void* Executor::gather(const Queue& queue, const void* values) const {
  write_values(queue, values_.data(), entries_, values, type_, order_);
  return values_.data();
}

// NOLINTBEGIN(misc-no-recursion): a fallback is always lower in the table.
void Executor::update_values(const Queue& queue, const void* values) const {
  if (gathers_once_) values = gather(queue, values);
  repack(queue, values);
  if (fallback_) fallback_->update_values(queue, values);
}

void Executor::run(const Queue& queue, const Operands& operands) const {
  Operands o = operands;
  o.b = packed_.of(queue, o.b);
  o.stacked = stacked_;
  if (values_.size() > 0) {
    o.values = gathers_once_ ? values_.data() : gather(queue, o.values);
    o.values_stride = order_.sets > 1 ? entries_ : 0;
  }
  const bool is_own = !fallback_ || takes(o);
  if (is_own) multiply(queue, o);
  if (fallback_ && (!is_own || queue.only_loads())) fallback_->run(queue, o);
}
// NOLINTEND(misc-no-recursion)

Candidate::Built choose_below(std::string_view name, Context& context, const Problem& problem) {
  auto below = candidates();
  below.operation = "spmm's fallback";
  for (Candidate& candidate : below.candidates) {
    candidate.estimate = [](const Problem&) { return std::optional<Estimate>(); };
    if (candidate.name == name) break;
  }
  return choose(context, below, problem, problem.hints);
}

}  // namespace sparse::spmm
