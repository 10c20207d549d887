// A copy of a dense operand whose rows are consecutive, aligned, and padded with zeros to whole 16-byte words.
#pragma once

#include "core/context.hpp"
#include "core/layout.hpp"

namespace sparse {

class Packed {
 public:
  /// Holds nothing, and leaves operands as they are.
  Packed() = default;
  Packed(Context& context, const DenseLayout& layout, int element_bytes);

  /// The layout of the copy.
  static DenseLayout layout_for(const DenseLayout& from, int element_bytes);
  /// The operand to use in place of `from`. The copy's columns include its padding, and its matrices follow one
  /// another. Does not allocate or wait.
  DenseView of(const Queue& queue, const DenseView& from) const;

  bool is_used() const { return memory_.size() > 0; }

 private:
  DenseLayout layout_;
  int element_bytes_ = 0;
  Bytes memory_;
};

}  // namespace sparse
