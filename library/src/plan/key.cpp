#include "plan/key.hpp"

#include <string_view>

#include "core/entry.hpp"

namespace sparse {
namespace {

std::string print_type(int64_t type) { return sparse_type_name(static_cast<sparse_type>(type)); }
std::string print_format(int64_t format) { return name_of(static_cast<Format>(format)); }
std::string print_flags(int64_t flags) { return name_flags(static_cast<uint32_t>(flags)); }
std::string print_order(int64_t order) { return order == SPARSE_ORDER_ROW ? "by rows" : "by columns"; }
std::string print_fill(int64_t fill) { return fill == SPARSE_LOWER ? "lower" : "upper"; }
std::string print_op(int64_t op) { return std::array{"none", "transpose", "conjugate transpose"}.at(op); }
std::string print_structure(int64_t structure) {
  return std::array{"general", "symmetric", "Hermitian", "triangular", "unit triangular"}.at(structure);
}

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the first count_ fields are ever read.
PlanKey::PlanKey(const char* operation, const Device& device) : operation_(operation) {
  add(nullptr, "device", device.id);
}

PlanKey& PlanKey::add(const char* owner, const char* what, int64_t value, Printer printer) {
  fields_.at(count_++) = {owner, what, printer, value};
  return *this;
}

PlanKey& PlanKey::result(const char* name, const Layout& c) {
  const bool width_is_given = c.format == Format::sliced_ell || c.format == Format::dense;
  return add(name, "format", static_cast<int64_t>(c.format), print_format)
      .add(name, "rows", c.rows)
      .add(name, "columns", c.cols)
      .add(name, "slice height or ld", width_is_given ? c.width : 0)
      .add(name, "block rows", c.block_rows)
      .add(name, "block columns", c.block_cols)
      .add(name, "order", c.order, print_order)
      .add(name, "offset type", type_of(c.offsets), print_type)
      .add(name, "index type", type_of(c.indices), print_type)
      .add(name, "base", c.base)
      .add(name, "structure", c.structure, print_structure)
      .add(name, "fill", c.fill, print_fill)
      .add(name, "batch count", c.batch.count);
}

PlanKey& PlanKey::pattern(const char* name, const Layout& a) {
  return result(name, a)
      .add(name, "entries", a.stored + a.spare)
      .add(name, "width", a.width)
      .array(name, "offsets", a.offsets)
      .array(name, "row indices", a.row_indices)
      .array(name, "indices", a.indices)
      .add(name, "offsets' stride", a.batch.offsets_stride)
      .add(name, "indices' stride", a.batch.indices_stride)
      .add(name, "values' stride", a.batch.values_stride);
}

PlanKey& PlanKey::dense(const char* name, const DenseLayout& d) {
  return add(name, "rows", d.rows)
      .add(name, "columns", d.cols)
      .add(name, "row stride", d.row_stride)
      .add(name, "column stride", d.column_stride)
      .add(name, "batch count", d.count)
      .add(name, "batch stride", d.member_stride);
}

PlanKey& PlanKey::array(const char* owner, const char* what, IndexArray array) {
  return add(owner, what, reinterpret_cast<intptr_t>(array.data), nullptr);
}

PlanKey& PlanKey::type(const char* name, sparse_type type) { return add(name, "type", type, print_type); }
PlanKey& PlanKey::op(const char* name, sparse_op op) { return add(name, "op", op, print_op); }
PlanKey& PlanKey::flags(uint32_t flags) { return add(nullptr, "flags", flags, print_flags); }

PlanKey& PlanKey::types(const TypeCombination& types) {
  return type("the matrix", types.matrix)
      .type("the input", types.input)
      .type("the output", types.output)
      .add(nullptr, "compute type", types.compute, print_type);
}

void PlanKey::require_match(const PlanKey& given) const {
  constexpr sparse_status kMismatch = SPARSE_ERROR_PLAN_MISMATCH;
  if (std::string_view(operation_) != given.operation_)
    fail(kMismatch, "the plan was made for another operation, ", operation_);
  for (int i = 0; i < given.count_; ++i) {
    if (i == count_) fail(kMismatch, "the plan was made for a call with no ", given.fields_[i].owner);
    const auto& [owner, what, print, value] = fields_[i];
    if (value == given.fields_[i].value) continue;
    const std::string field = owner ? concat(owner, "'s ", what) : what;
    if (print == nullptr) fail(kMismatch, "the plan was made for another array of ", field);
    fail(kMismatch, "the plan was made for ", field, " = ", print(value), ", not ", print(given.fields_[i].value));
  }
}

void PlanKey::overwrite(const PlanKey& given) {
  for (int i = 0; i < given.count_; ++i) fields_[i].value = given.fields_[i].value;
}

}  // namespace sparse
