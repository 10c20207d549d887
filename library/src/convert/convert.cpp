// The C entries that make one matrix from another.
#include "sparse/convert.h"

#include "convert/conversion.hpp"

using namespace sparse;

namespace {

constexpr uint32_t kShapingFlags = SPARSE_SUM_DUPLICATES | SPARSE_BY_COLUMN;

Request convert_request(sparse_op op, sparse_matrix a, uint32_t flags) {
  require_enum(op, SPARSE_OP_CONJUGATE_TRANSPOSE, "op");
  require_flags(flags, kShapingFlags | Parts::kFlags | SPARSE_NO_WAIT, Parts::kFlags);
  return {Request::Kind::convert, op_for(deref(a, "a").type, op), flags & kShapingFlags};
}

Request prune_request(sparse_prune_mode mode, double amount) {
  require_enum(mode, SPARSE_PRUNE_PERCENTAGE, "mode");
  require(amount >= 0 && (mode == SPARSE_PRUNE_THRESHOLD || amount <= 100), "amount is ", amount,
          mode == SPARSE_PRUNE_THRESHOLD ? ", not a magnitude" : ", not a percentage");
  return {.kind = Request::Kind::prune, .mode = mode, .amount = amount};
}

Request extract_request(int64_t lowest, int64_t highest) {
  require(lowest <= highest, "lowest is ", lowest, ", above highest, ", highest);
  return {.kind = Request::Kind::extract, .band = {lowest, highest}};
}

Request permute_request(const void* p, const void* q, sparse_type index_type) {
  const bool wide = require_index_type(index_type, "index_type", 0);
  require_array(p, p != nullptr, index_type, "p");
  require_array(q, q != nullptr, index_type, "q");
  return {.kind = Request::Kind::permute, .p = {p, wide}, .q = {q, wide}};
}

sparse_plan make_plan(Context& context, sparse_matrix a, const Request& request, sparse_matrix b) {
  auto made = std::make_unique<Conversion>(context, checked_source(context, deref(a, "a"), request, deref(b, "b")),
                                           request, deref(b, "b"));
  made->prepare(*a);
  log("  ", made->kernel);
  return deliver(std::move(made), a->hints);
}

void run(Context& context, sparse_matrix a, const Request& request, sparse_matrix b, uint32_t flags, sparse_plan plan) {
  const sparse_matrix_s& from = deref(a, "a");
  sparse_matrix_s& to = deref(b, "b");
  if (plan == nullptr) return convert_once(context, from, request, to, flags);
  const auto& planned = plan_for<Conversion>(*plan, Conversion::key_of(context.device, from, request, to));
  if (should_check(context)) check_matrix(context, from, Negative::dropped);
  planned.run(context, from, to, flags);
}

}  // namespace

sparse_status sparse_plan_get_sizes(sparse_plan plan, sparse_sizes* sizes) {
  return guard(__func__, [&] { deref(sizes, "sizes") = deref(plan, "plan").sizes(); });
}

sparse_status sparse_convert_plan(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_matrix b, uint32_t flags,
                                  sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return make_plan(context, a, convert_request(op, a, flags), b); });
}

sparse_status sparse_convert(sparse_handle handle, sparse_op op, sparse_matrix a, sparse_matrix b, uint32_t flags,
                             sparse_plan plan) {
  return guard(__func__, handle, plan,
               [&](Context& context) { run(context, a, convert_request(op, a, flags), b, flags, plan); });
}

sparse_status sparse_prune_plan(sparse_handle handle, sparse_matrix a, sparse_prune_mode mode, double amount,
                                sparse_matrix b, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return make_plan(context, a, prune_request(mode, amount), b); });
}

sparse_status sparse_prune(sparse_handle handle, sparse_matrix a, sparse_prune_mode mode, double amount,
                           sparse_matrix b, uint32_t flags, sparse_plan plan) {
  return guard(__func__, handle, plan, [&](Context& context) {
    require_flags(flags, Parts::kFlags | SPARSE_NO_WAIT, Parts::kFlags);
    run(context, a, prune_request(mode, amount), b, flags, plan);
  });
}

sparse_status sparse_extract_plan(sparse_handle handle, sparse_matrix a, int64_t lowest, int64_t highest,
                                  sparse_matrix b, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return make_plan(context, a, extract_request(lowest, highest), b); });
}

sparse_status sparse_extract(sparse_handle handle, sparse_matrix a, int64_t lowest, int64_t highest, sparse_matrix b,
                             sparse_plan plan) {
  return guard(__func__, handle, plan,
               [&](Context& context) { run(context, a, extract_request(lowest, highest), b, 0, plan); });
}

sparse_status sparse_permute_plan(sparse_handle handle, sparse_matrix a, const void* p, const void* q,
                                  sparse_type index_type, sparse_matrix b, sparse_plan* plan) {
  return guard_planning(__func__, handle, plan,
                        [&](Context& context) { return make_plan(context, a, permute_request(p, q, index_type), b); });
}

sparse_status sparse_permute(sparse_handle handle, sparse_matrix a, const void* p, const void* q,
                             sparse_type index_type, sparse_matrix b, sparse_plan plan) {
  return guard(__func__, handle, plan,
               [&](Context& context) { run(context, a, permute_request(p, q, index_type), b, 0, plan); });
}
