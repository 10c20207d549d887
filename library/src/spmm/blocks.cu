// The portable block kernel, for BSR and Blocked ELL, and for CSR as blocks of one. It needs no analysis.
//
// A lane owns a few rows of a block row and a few columns of C, and uses each piece of B that it fetches for all of
// them.
#include "primitives/stored_blocks.cuh"
#include "spmm/product.cuh"

namespace sparse::spmm {
namespace {

template <class Types>
struct BlockTask {
  using Input = typename Types::Input;
  using Compute = typename Types::Compute;
  static constexpr int kRows = 4;
  static constexpr int kWidth = std::min(Product<Types>::kVector, 4);
  using Sums = Registers<Compute, kWidth>;

  Product<Types> product;
  StoredBlocks a;
  int64_t rows;
  Band band;
  bool unit_diagonal;
  bool whole_vectors;
  int64_t vectors;  ///< Across C.
  int64_t parts;    ///< Of a block row.

  SPARSE_DEVICE Sums row_of_b(int64_t member, int64_t row, int64_t column) const {
    const Input* b = product.o.b.template at<Input>(member, row, column);
    const auto count = static_cast<int>(std::min<int64_t>(product.o.c.cols - column, kWidth));
    const auto input =
        whole_vectors ? load_vector<kWidth>(b) : fetch_each<kWidth>({0, 1, count}, [=](int j) { return load(b + j); });
    return map(input, [](Input v) { return Compute(convert<Compute>(v)); });
  }

  SPARSE_DEVICE void operator()(int64_t item) const {
    const int64_t job = divide(item, vectors);
    const int64_t column = (item - job * vectors) * kWidth;
    const int64_t batch_line = divide(job, parts);
    const int64_t member = divide(batch_line, a.lines);
    const int64_t line = batch_line - member * a.lines;
    const auto within = static_cast<int>(job - batch_line * parts) * kRows;
    const int64_t top = line * a.block_rows + within;
    const auto height = static_cast<int>(std::min<int64_t>({kRows, a.block_rows - within, rows - top}));
    if (height <= 0) return;

    const BlockRow blocks = a.at(member, line);
    Registers<Sums, kRows> sums{};
    SPARSE_NO_UNROLL
    for (int64_t k = 0; k < blocks.count; ++k) {
      const int64_t left = a.first_column(blocks, k);
      const int64_t slot = blocks.first_slot + k * a.block_stride + within * a.row_stride;
      const auto width = static_cast<int>(left < 0 ? 0 : std::min<int64_t>(a.block_cols, a.cols - left));
      for (int j = 0; j < width; ++j) {
        const Sums input = row_of_b(member, left + j, column);
        const auto value = fetch_each<kRows>({0, 1, height}, [&](int i) {
          return load(product.values_of(member) + slot + i * a.row_stride + j * a.column_stride);
        });
        SPARSE_UNROLL
        for (int i = 0; i < kRows; ++i) {
          if (band.has(top + i, left + j))
            sums[i] = generate<kWidth>([&](int v) { return sums[i][v] + product.factor(value[i]) * input[v]; });
        }
      }
    }
    SPARSE_NO_UNROLL
    for (int i = 0; i < height; ++i) {
      const Sums diagonal = unit_diagonal && top + i < a.cols ? row_of_b(member, top + i, column) : Sums{};
      product.write(member, top + i, {column}, generate<kWidth>([&](int v) { return sums[0][v] + diagonal[v]; }));
      sums = generate<kRows>([&](int r) { return sums[std::min(r + 1, kRows - 1)]; });
    }
  }
};

}  // namespace

void multiply_blocks(const Queue& queue, const Layout& a, const Operands& o) {
  with_types<kSpmmTypes>(o.types, [&]<class Types>(Types) {
    using Task = BlockTask<Types>;
    const StoredBlocks blocks(a);
    const int64_t vectors = ceil_div(o.c.cols, Task::kWidth);
    const int64_t parts = ceil_div(std::min(a.block_rows, a.rows), Task::kRows);
    for_each(queue, o.members() * blocks.lines * parts * vectors,
             Task{Product<Types>(o, Task::kWidth, a.lines()), blocks, a.rows, a.stored_band(),
                  a.structure == SPARSE_UNIT_TRIANGULAR, o.b.splits_into(Task::kWidth, sizeof(typename Types::Input)),
                  vectors, parts});
  });
}

}  // namespace sparse::spmm
