// From a solve's run-time types and shapes to its kernel.

#include "triangular/substitution.cuh"

namespace sparse::triangular {

template <class T, class Offset, int kColumns>
void Analysis::solve_slabs(const Queue& queue, const Operands& o) const {
  using Work = Substitution<T, Offset, kColumns>;
  // The board is sized as a mailbox, and as flags has room for this many columns at a time.
  constexpr int64_t kMostColumns = 8 * sizeof(T) * kColumns;
  for (int64_t member = 0; member < o.x.count; ++member) {
    for (int64_t first = 0; first < o.x.cols; first += kMostColumns) {
      const int64_t columns = std::min(kMostColumns, o.x.cols - first);
      const auto part_of = [&](const DenseView& d) {
        return Slabs<T, kColumns>({{d.rows, columns, 1, d.row_stride, d.column_stride, 0}, d.at<T>(member, 0, first)});
      };
      const Work work{schedule_.view(),
                      reinterpret_cast<const RowRecord<Offset>*>(records_.data()),
                      dependencies_.data(),
                      static_cast<const Offset*>(sources_.view().data),
                      static_cast<const T*>(o.values),
                      upper_,
                      unit_,
                      o.conjugate_a,
                      o.conjugate_b,
                      {o.alpha, o.alpha, o.scalar_mode},
                      part_of(o.b),
                      part_of(o.x)};
      const int64_t slabs = ceil_div(columns, kColumns);
      const auto board_bytes = kColumns == 1 ? sizeof(T) : ceil_div(slabs, Flags::kPerWord) * sizeof(Flags::Item);
      sweep(queue, schedule_, work, o.x.rows * static_cast<int64_t>(board_bytes), static_cast<int>(slabs));
    }
  }
}

void Analysis::solve(const Queue& queue, const Operands& operands) const {
  if (operands.x.rows == 0) return;
  with_types<kUniformTypes>(operands.type, [&]<class Types>(Types) {
    using T = typename Types::Matrix;

    const auto with_offsets = [&]<class Offset>(Offset) {
      operands.x.cols == 1 ? solve_slabs<T, Offset, 1>(queue, operands)
                           : solve_slabs<T, Offset, kSlabBytes / sizeof(T)>(queue, operands);
    };
    wide_ ? with_offsets(int64_t{}) : with_offsets(int32_t{});
  });
}

}  // namespace sparse::triangular
