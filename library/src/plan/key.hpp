// What a plan was made for. A call builds the same key from its own arguments, and the plan refuses any difference.
#pragma once

#include <array>
#include <string>

#include "core/descriptors.hpp"
#include "platform/device.hpp"

namespace sparse {

/// A list of named numbers. Every planned call builds one, so it takes no heap memory, and all names are literals.
class PlanKey {
 public:
  /// How a message shows a value. Null is for an address, which it does not show.
  using Printer = std::string (*)(int64_t);

  PlanKey(const char* operation, const Device& device);

  /// An operand's format, shape, structure, batch and index arrays: all but its values.
  PlanKey& pattern(const char* name, const Layout& a);
  /// The same with the type of its values.
  PlanKey& matrix(const char* name, const sparse_matrix_s& a) { return pattern(name, a.layout).type(name, a.type); }
  /// A result's format, shape and index types, whatever arrays it has so far.
  PlanKey& result(const char* name, const Layout& c);
  PlanKey& dense(const char* name, const DenseLayout& d);
  PlanKey& array(const char* owner, const char* what, IndexArray array);
  PlanKey& type(const char* name, sparse_type type);
  PlanKey& types(const TypeCombination& types);
  PlanKey& op(const char* name, sparse_op op);
  PlanKey& flags(uint32_t flags);
  /// Anything else. `owner` is an operand's name, or null.
  PlanKey& add(const char* owner, const char* what, int64_t value, Printer printer = print_number);

  const char* operation() const { return operation_; }
  /// Fails with SPARSE_ERROR_PLAN_MISMATCH, naming the first difference, unless this key starts with the given one.
  void require_match(const PlanKey& given) const;
  /// Takes the given key's values for its own first ones.
  void overwrite(const PlanKey& given);

 private:
  struct Field {
    const char* owner;
    const char* what;
    Printer printer;
    int64_t value;
  };

  static std::string print_number(int64_t value) { return std::to_string(value); }

  const char* operation_;
  int count_ = 0;
  std::array<Field, 96> fields_;  ///< Enough for SpGEMM, with its three operands and a result.
};

}  // namespace sparse
