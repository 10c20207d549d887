// A pattern for kernels whose time goes into index arithmetic. Where every size fits in 32 bits they use int32_t for
// Index, whatever the arrays' widths, and an element is then one multiplication and one load away.
#pragma once

#include "core/views.cuh"

namespace sparse {

template <class Index>
class IndexView {
 public:
  IndexView(IndexArray array) : data_(static_cast<const char*>(array.data)), bytes_each_(array.element_bytes()) {}

  SPARSE_DEVICE bool exists() const { return data_ != nullptr; }

  template <Reuse kReuse = Reuse::likely>
  SPARSE_DEVICE Index at(Index i) const {
    const char* element = data_ + uint64_t{static_cast<std::make_unsigned_t<Index>>(i)} * bytes_each_;
    if (sizeof(Index) == 8 && bytes_each_ == 8) return load<kReuse>(reinterpret_cast<const Index*>(element));
    return load<kReuse>(reinterpret_cast<const int32_t*>(element));
  }

 private:
  const char* data_;
  uint32_t bytes_each_;
};

template <class Index>
struct Range {
  Index begin;
  Index end;

  constexpr Index size() const { return end - begin; }
};

template <class Index>
struct PatternView {
  PatternView(const CsrPattern& a) : offsets(a.offsets), columns(a.columns), base(a.base) {}

  SPARSE_DEVICE Range<Index> entries(Index row) const { return {offsets.at(row) - base, offsets.at(row + 1) - base}; }
  SPARSE_DEVICE Index column(Index entry) const { return columns.at(entry) - base; }

  IndexView<Index> offsets;
  IndexView<Index> columns;
  int base;
};

/// Whether a size needs int64_t. The margin lets a block step past the end.
constexpr bool needs_wide_index(int64_t size) { return size > INT32_MAX - (1 << 16); }

}  // namespace sparse
