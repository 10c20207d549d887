// Arrays of offsets and indices whose width is known only at run time.
#pragma once

#include "core/context.hpp"
#include "core/layout.hpp"

namespace sparse {

/// An array of offsets or indices that the library owns, whose width is known at run time.
class Indices {
 public:
  Indices() = default;
  Indices(Context& context, int64_t count, bool wide) : bytes_(context, count * (wide ? 8 : 4)), wide_(wide) {}
  template <class T>
  explicit Indices(Buffer<T>&& buffer) : bytes_(std::move(buffer)), wide_(sizeof(T) == 8) {}

  IndexArray view() const { return {bytes_.data(), wide_}; }

 private:
  Bytes bytes_;
  bool wide_ = false;
};

/// Waits for the stream, and gives one element.
int64_t read(const Queue& queue, IndexArray array, int64_t i);

/// Sets to[i * step] = from[i] + shift. A `from` that is null stands for 0, 1, 2...; if `padded`, a -1 stays as it is.
void copy_indices(const Queue& queue, IndexArray to, IndexArray from, int64_t count, int shift = 0, int step = 1,
                  bool padded = false);

/// If the pattern's columns are 64-bit, points it at a 32-bit copy, which they must fit, and gives that. Does not wait.
Indices narrow_columns(Context& context, CsrPattern& a);

/// The offsets, counted from `base`, of entries whose rows are listed in order. Does not wait.
Indices offsets_of_rows(Context& context, IndexArray rows_listed, int64_t count, int64_t rows, int base);
void write_offsets_of_rows(const Queue& queue, IndexArray to, IndexArray rows_listed, int64_t count, int64_t rows,
                           int base);

/// Waits for the stream.
int64_t longest_row(Context& context, const CsrPattern& a);

}  // namespace sparse
